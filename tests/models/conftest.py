"""Fixtures for the tests of `eventdb.models`."""

import pytest

import eventdb


@pytest.fixture(scope="module")
def module_db(template_factory, populated_template):
    """A copy of `db` that a module's tests share. They must commit nothing that another test depends on."""
    return eventdb.connect(template_factory.create(populated_template))


@pytest.fixture
def connection(module_db):
    """A connection to `module_db`, which is rolled back after the test."""
    with module_db.connection() as connection:
        yield connection
        connection.rollback()
