"""The tables of model versions, with their inputs and parents."""

from sqlalchemy import CheckConstraint, ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, relationship

from eventdb.db.tables.base import (
    SCHEMA,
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
from eventdb.db.tables.corpus import Snapshot
from eventdb.db.tables.runs import Run


class ModelName(Base):
    """The last version number of a model. It persists after deletions, so that no number is reused."""

    __tablename__ = "model_names"
    __table_args__ = ({"comment": "Outlives its versions, so that a number is never used twice."},)

    name: Mapped[str] = map_primary_key("A model's name.")
    last_version: Mapped[int] = map_column("The highest number given out.")


class Model(Base):
    """One immutable version of a model. Other classes refer to it as `version`.

    Attributes:
        run: The run that built or imported it.
        inputs: The snapshots that it was built on, each with its role.
        parents: The versions that it revises or uses, oldest first.
        parent_links: The same versions, each with its role.
    """

    __tablename__ = "models"
    __table_args__ = (
        UniqueConstraint("name", "version"),
        CheckConstraint("family IN ('bootstrapped', 'trained')", name="family"),
        {"comment": "A finished version. It is written whole in one transaction, and never changes."},
    )

    id: Mapped[IdentityKey]
    name: Mapped[str] = map_column("The model's name.", ForeignKey("model_names.name"))
    version: Mapped[int] = map_column("1, 2, 3 and so on under each name.")
    family: Mapped[str] = map_column("bootstrapped or trained.")
    parser: Mapped[str] = map_column("The spaCy pipeline whose parses it learned from.")
    parameters: Mapped[Json] = map_column("The recipe, with every option resolved.")
    summary: Mapped[Json] = map_column("Its sizes, and what was chosen while it was built.")
    digests: Mapped[Json] = map_column("A hash of each input and each discrete result.")
    fingerprint: Mapped[str] = map_column("Hash of the digests.")
    run_id: Mapped[int] = map_reference_id("runs", "The run that built or imported it.")
    origin: Mapped[Json | None] = map_column("For an imported version, its first name and the run that built it.")
    created_at: Mapped[CreationTime]

    run: Mapped[Run] = relationship()
    inputs: Mapped[list["ModelInput"]] = map_collection("version", order_by="ModelInput.number")
    parent_links: Mapped[list["ModelParent"]] = map_collection(
        "version", foreign_keys="ModelParent.model_id", order_by="ModelParent.parent_id"
    )
    parents: Mapped[list["Model"]] = relationship(
        secondary=f"{SCHEMA}.model_parents",
        primaryjoin="Model.id == ModelParent.model_id",
        secondaryjoin="Model.id == ModelParent.parent_id",
        order_by="Model.id",
        viewonly=True,
    )


class ModelInput(Base):
    """A snapshot that a version was built on, with its role."""

    __tablename__ = "model_inputs"
    __table_args__ = ({"comment": "The data that a version was built on."},)

    model_id: Mapped[int] = map_owner_id("models", primary_key=True)
    number: Mapped[int] = map_primary_key("Its place among the version's inputs.")
    role: Mapped[str] = map_column("corpus, validate or candidates.")
    snapshot_id: Mapped[int] = map_reference_id("snapshots", "The pinned data.")

    version: Mapped[Model] = relationship(back_populates="inputs")
    snapshot: Mapped[Snapshot] = relationship()


class ModelParent(Base):
    """The dependency of a version on a parent version, with the parent's role."""

    __tablename__ = "model_parents"
    __table_args__ = ({"comment": "The versions that a version was derived from, or uses."},)

    model_id: Mapped[int] = map_owner_id("models", primary_key=True)
    role: Mapped[str] = map_primary_key("revises, or lexicon.")
    parent_id: Mapped[int] = map_reference_id("models", "The other version.")

    version: Mapped[Model] = relationship(back_populates="parent_links", foreign_keys=model_id)
    parent: Mapped[Model] = relationship(foreign_keys=parent_id)
