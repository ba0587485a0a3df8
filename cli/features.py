"""The `features` commands."""

from typing import Annotated, TypeAlias

from typer import Option

from . import options
from .registration import Invocation, create_group, register_command

app = create_group("Read a trained version's feature tree and selection.")
Task: TypeAlias = Annotated[str, Option(help="recognition, or the name of a class.")]
Limit: TypeAlias = Annotated[int, Option(min=1, help="The maximum number of features; in the tree, under each node.")]


@register_command(app, "tree")
def show_tree(
    invocation: Invocation,
    model: options.Model,
    task: Task = "recognition",
    root: Annotated[str | None, Option(help="Start from this feature, such as event.n.01.")] = None,
    depth: Annotated[int, Option(min=1, help="The number of levels to show.")] = 3,
    limit: Limit = 5,
) -> None:
    """Show the top of the feature tree, the most frequent branches first."""
    nodes = invocation.db.features.tree(model, task=task, root=root, depth=depth, limit=limit)
    if invocation.output_format == "text":
        nodes.columns = [name for name in nodes.columns if name not in ("depth", "parent")]
        for row in nodes:
            row["feature"] = "  " * row["depth"] + row["feature"]
    invocation.print_result(nodes)


@register_command(app, "selected")
def list_selected_features(
    invocation: Invocation, model: options.Model, task: Task = "recognition", limit: Limit = 50
) -> None:
    """List the selected features, the highest chi-square first."""
    invocation.print_result(invocation.db.features.selected(model, task=task, limit=limit))
