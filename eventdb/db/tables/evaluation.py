"""The tables of evaluation results."""

from sqlalchemy.orm import Mapped, relationship

from eventdb.db.tables.base import (
    Base,
    CreationTime,
    IdentityKey,
    Json,
    map_collection,
    map_column,
    map_owner_id,
    map_primary_key,
    map_reference_id,
)
from eventdb.db.tables.provenance import Model
from eventdb.db.tables.runs import Run


class Evaluation(Base):
    """The result of an evaluation, a cross-validation or an experiment. Only the first has a `version`."""

    __tablename__ = "evaluations"
    __table_args__ = ({"comment": "The result of evaluate, crossval or an experiment."},)

    id: Mapped[IdentityKey]
    run_id: Mapped[int] = map_reference_id("runs", "The run that measured it.")
    model_id: Mapped[int | None] = map_owner_id("models")
    name: Mapped[str] = map_column("evaluate, crossval, or the experiment's name.")
    corpora: Mapped[list[str]] = map_column("The labelled corpora.")
    documents_sha256: Mapped[str] = map_column("Hash of the hashes of the documents that were scored.")
    parameters: Mapped[Json] = map_column("All that is needed to measure it again.")
    figures: Mapped[Json] = map_column("What the command printed with --json.")
    created_at: Mapped[CreationTime]

    run: Mapped[Run] = relationship()
    version: Mapped[Model | None] = relationship()
    folds: Mapped[list["Fold"]] = map_collection("evaluation", order_by="Fold.fold")


class Fold(Base):
    """The held-out data and the metrics of one fold of a cross-validation."""

    __tablename__ = "folds"
    __table_args__ = ({"comment": "One fold of a cross-validation."},)

    evaluation_id: Mapped[int] = map_owner_id("evaluations", primary_key=True)
    fold: Mapped[int] = map_primary_key("From 1.")
    document_ids: Mapped[list[int]] = map_column("The held-out documents, or each held-out token's document.")
    start_chars: Mapped[list[int]] = map_column("Each held-out token's offset; empty when folds are by document.")
    figures: Mapped[Json] = map_column("Its scores, and what was chosen on its training part.")

    evaluation: Mapped[Evaluation] = relationship(back_populates="folds")
