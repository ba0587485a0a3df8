"""The feature tree and the selected features of a linear recogniser."""

from eventdb.models.linear import repository
from eventdb.models.linear.repository import FeatureRow, TreeNodeRow
from eventdb.models.registry import LINEAR_FAMILY, require_family
from eventdb.provenance.versions import ModelReference
from eventdb.rows import Rows
from eventdb.services.context import ServiceContext
from eventdb.services.lookup import resolve_version


def list_tree_nodes(
    context: ServiceContext, model: ModelReference, task: str, root: str | None, depth: int, limit: int
) -> Rows[TreeNodeRow]:
    """Return `depth` levels of the tree of `task` below `root`, with up to `limit` children of each node."""
    version = require_family(resolve_version(context, model), LINEAR_FAMILY)
    return repository.list_tree_nodes(context.connection, version, task, root, depth, limit)


def list_selected_features(context: ServiceContext, model: ModelReference, task: str, limit: int) -> Rows[FeatureRow]:
    """Return the top `limit` selected features of `task`."""
    version = require_family(resolve_version(context, model), LINEAR_FAMILY)
    return repository.list_selected_features(context.connection, version, task, limit)
