PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench docs messages

run: .venv/installed
	@$(BIN)/pasch $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest -n 2 $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev
	$(BIN)/python -m tests.bench $(ARGS)

docs: .venv/installed-dev
	$(BIN)/python -m tests.tools.reference
	$(BIN)/python -m tests.tools.picture

messages: .venv/installed-dev
	$(BIN)/python -m tests.tools.messages

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@ .venv/installed
