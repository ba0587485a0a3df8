"""The declarative bases, with the schema name, the constraint naming convention and the column factories."""

from datetime import datetime
from typing import Annotated, Any, ClassVar, TypeAlias

from sqlalchemy import ARRAY, DateTime, Double, ForeignKey, Identity, Integer, LargeBinary, MetaData, Text, func
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.orm import DeclarativeBase, MappedColumn, mapped_column, relationship

SCHEMA = "eventdb"

Json: TypeAlias = dict[str, Any]
IdentityKey = Annotated[int, mapped_column(Identity(), primary_key=True, comment="Local to this database.")]
CreationTime = Annotated[
    datetime, mapped_column(server_default=func.now(), comment="Start of the transaction that wrote the row.")
]


class Base(DeclarativeBase):
    """The base class of the tables. Alembic compares its `metadata` with the database, including comments."""

    metadata = MetaData(
        schema=SCHEMA,
        naming_convention={
            "pk": "%(table_name)s_pkey",
            "fk": "%(table_name)s_%(column_0_N_name)s_fkey",
            "uq": "%(table_name)s_%(column_0_N_name)s_key",
            "ck": "%(table_name)s_%(constraint_name)s",
        },
    )
    type_annotation_map: ClassVar = {
        str: Text(collation="C"),  # Bytewise comparison is fast, and gives the same order on every server.
        float: Double,
        bytes: LargeBinary,
        datetime: DateTime(timezone=True),
        Json: JSONB(none_as_null=True),
        list[int]: ARRAY(Integer),
        list[float]: ARRAY(Double),
        list[str]: ARRAY(Text),
    }


class ViewBase(DeclarativeBase):
    """The base class of the views. Its `metadata` is separate, so Alembic does not try to create them as tables."""

    metadata = MetaData(schema=SCHEMA)
    type_annotation_map: ClassVar = Base.type_annotation_map


def map_column(comment: str, *arguments: Any, **options: Any) -> MappedColumn[Any]:
    """Return a column with the SQL comment `comment`. `arguments` and `options` are those of `mapped_column`."""
    return mapped_column(*arguments, comment=comment, **options)


def map_primary_key(comment: str, *arguments: Any) -> MappedColumn[Any]:
    """Return a primary key column with the SQL comment `comment`, whose values the application supplies."""
    return map_column(comment, *arguments, primary_key=True, autoincrement=False)


def map_owner_id(table: str, **options: Any) -> MappedColumn[Any]:
    """Return a foreign key to `table` with ON DELETE CASCADE."""
    return map_column(f"Its row of {table}.", ForeignKey(f"{table}.id", ondelete="CASCADE"), **options)


def map_reference_id(table: str, comment: str, **options: Any) -> MappedColumn[Any]:
    """Return a foreign key to `table`, with the SQL comment `comment`, that prevents deletion of the referenced row."""
    return map_column(comment, ForeignKey(f"{table}.id"), **options)


def map_collection(back_populates: str, **options: Any) -> Any:
    """Return the one-to-many inverse of the relationship `back_populates`, with deletion left to the database.

    The ORM must neither delete nor update the children, even if they are loaded: triggers reject any change to a row
    whose owner still exists.
    """
    return relationship(back_populates=back_populates, passive_deletes="all", **options)
