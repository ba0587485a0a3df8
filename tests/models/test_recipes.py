"""The resolution of a recipe from its name, a TOML file and overrides."""

import pytest

from eventdb.errors import InputError, UsageError
from eventdb.models.recipes import Recipe, resolve_recipe


class SampleRecipe(Recipe):
    rounds: int = 1
    smoothing: float = 0.1
    label: str = "A"


RECIPES = {"default": SampleRecipe(), "paper": SampleRecipe(rounds=2, smoothing=0.2, label="B")}


def test_overrides_take_precedence_over_the_file_and_its_base(write_file):
    path = write_file("r.toml", '\ufeffbase = "paper"\nrounds = 3\nsmoothing = 0.3')
    recipe = resolve_recipe(RECIPES, path, {"rounds": 4, "smoothing": None})
    assert recipe.to_json() == {"rounds": 4, "smoothing": 0.3, "label": "B"}


def test_file_without_a_base_modifies_the_default(write_file):
    assert resolve_recipe(RECIPES, write_file("r.toml", "rounds = 3"), {}) == SampleRecipe(rounds=3)


@pytest.mark.parametrize(
    ("content", "error_type", "message"),
    [
        ("rounds =", InputError, "not valid TOML"),
        (b"label = '\xff'", InputError, "not valid TOML in UTF-8"),
        ('recipe = "paper"', UsageError, "Use the key 'base'"),
        ('base = "other"', UsageError, "no recipe 'other'. Choose default, paper"),
        ("round = 3", UsageError, "no parameter 'round'. Choose from rounds, smoothing, label"),
        ('rounds = "many"', UsageError, "rounds cannot be 'many'"),
        ("smoothing = nan", UsageError, "smoothing cannot be nan"),
    ],
)
def test_invalid_recipe_file_is_rejected(write_file, content, error_type, message):
    with pytest.raises(error_type, match=message):
        resolve_recipe(RECIPES, write_file("r.toml", content), {})
