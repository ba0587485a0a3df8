"""Recipes: named sets of parameters, which a TOML file or individual values can override."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from eventdb.errors import InputError, UsageError
from eventdb.provenance.versions import JsonObject
from eventdb.remedies import Remedy

DEFAULT_MIN_DOCUMENT_COUNT = 3
"""The `min_document_count` of the built-in recipes that omit private words."""


class Recipe(BaseModel):
    """The base class of each family's parameters. Field names and defaults are stored, and affect fingerprints."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    def override_parameters(self, /, **overrides: Any) -> Self:
        """Return a validated copy with `overrides` applied.

        Raises:
            UsageError: A parameter is unknown, or its value is invalid.
        """
        recipe_type = type(self)
        try:
            return recipe_type(**(self.model_dump() | overrides))
        except ValidationError as validation_error:
            error = validation_error.errors()[0]
            name = error["loc"][0]
            if error["type"] == "extra_forbidden":
                remedy = Remedy(f"Choose from {', '.join(recipe_type.model_fields)}.")
                raise UsageError(f"There is no parameter '{name}'.", remedy) from None
            raise UsageError(f"The parameter {name} cannot be {error['input']!r}. {error['msg']}.") from None

    def to_json(self) -> JsonObject:
        """Return the parameters as `Version.parameters` stores them."""
        return self.model_dump(mode="json")


class WordFilterRecipe(Recipe):
    """The base class of the recipes of models that store words of their training documents."""

    min_document_count: int = Field(default=1, ge=1)
    """A word that WordNet lacks is omitted unless this many distinct texts have it. At 1, no word is omitted."""

    def to_json(self) -> JsonObject:
        """Omit `min_document_count` if it is 1, as in the versions that were stored before it existed."""
        return self.model_dump(mode="json", exclude={"min_document_count"} if self.min_document_count == 1 else None)


def get_min_document_count(parameters: JsonObject) -> int:
    """Return the `min_document_count` of a version of any family, from its stored `parameters`."""
    return int(parameters.get("min_document_count", 1))


RecipeT = TypeVar("RecipeT", bound=Recipe)


def resolve_recipe(
    built_in_recipes: Mapping[str, RecipeT], recipe: str | Path, overrides: Mapping[str, Any]
) -> RecipeT:
    """Return a built-in recipe or the recipe in a TOML file, with `overrides` applied.

    Args:
        built_in_recipes: The family's recipes by name.
        recipe: A key of `built_in_recipes`, or the path of a TOML file. The file's `base` key names the recipe that
            it modifies, by default `default`.
        overrides: Parameter values. A value of `None` is ignored.

    Raises:
        InputError: The file is not valid TOML.
        UsageError: The recipe or a parameter is unknown, or a value is invalid.
    """
    file_parameters: dict[str, Any] = {}
    name = str(recipe)
    if name not in built_in_recipes and Path(recipe).is_file():
        try:
            file_parameters = tomllib.loads(Path(recipe).read_text(encoding="utf-8-sig"))
        except ValueError as error:
            raise InputError(f"The recipe {recipe} is not valid TOML in UTF-8: {error}.") from None
        if "recipe" in file_parameters:
            raise UsageError(f"{recipe} has the key 'recipe'.", Remedy("Use the key 'base' for the recipe to modify."))
        name = str(file_parameters.pop("base", "default"))
    if name not in built_in_recipes:
        raise UsageError(
            f"There is no recipe '{name}'.", Remedy(f"Choose {', '.join(built_in_recipes)}, or a TOML file.")
        )
    explicit_overrides = {key: value for key, value in overrides.items() if value is not None}
    return built_in_recipes[name].override_parameters(**(file_parameters | explicit_overrides))
