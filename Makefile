# `make demo` and `make test` need only Python 3.11 or later. They set up .venv themselves.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
LOWEST_VENV := $(VENV)/lowest

.PHONY: demo test test-slow test-lowest lint format faults

demo: $(VENV)/.installed
	$(BIN)/eventdb tag examples/texts --corpus examples
	$(BIN)/eventdb sql - < examples/seed_history.sql

test: $(VENV)/.installed-dev
	$(BIN)/pytest -n 2 --dist loadfile

# Real corpora (EVENTDB_TEST_DATA), a Dask cluster, PgBouncer, Chromium, killed processes and the built wheel.
test-slow: $(VENV)/.installed-dev
	$(BIN)/pytest -n 2 --dist loadfile -m slow

# The lowest version of each direct dependency, with an empty cache, so that the first-use downloads run too.
test-lowest: $(VENV)/.installed-dev
	rm -rf $(LOWEST_VENV)
	$(BIN)/uv venv --quiet --python $(BIN)/python $(LOWEST_VENV)
	$(BIN)/uv pip install --quiet --python $(LOWEST_VENV) --compile-bytecode --resolution lowest-direct --editable '.[dask]'
	$(BIN)/uv pip install --quiet --python $(LOWEST_VENV) --constraint constraints.txt hypothesis pytest pytest-xdist
	EVENTDB_CACHE="$(abspath $(LOWEST_VENV))/cache" $(LOWEST_VENV)/bin/pytest -n 2 --dist loadfile

faults: $(VENV)/.installed-dev
	EVENTDB_TEST_KILLS=20 $(BIN)/pytest -m slow tests/end_to_end/test_faults.py

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: $(VENV)/.installed-dev
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable .
	touch $@

$(VENV)/.installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@ $(VENV)/.installed
