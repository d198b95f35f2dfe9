PYTHON ?= python3
BIN := .venv/bin
LOWEST := .venv/lowest
# Without the random searches, and with one screen in a real terminal.
QUICK := tests/rules tests/sessions tests/tui --ignore-glob='*fuzz*' --ignore-glob='*properties*' \
	--ignore-glob='*random*' --ignore=tests/tui/test_shell.py tests/terminal/test_accounts.py \
	tests/terminal/test_faults.py::test_a_file_removed_or_replaced_under_the_screen

.PHONY: run test test-lowest lint bench docs messages

run: .venv/installed
	@$(BIN)/pasch $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest -n 2 $(ARGS)

# The tools come at their newest. Then pasch's own libraries go down to their declared bounds.
test-lowest: .venv/installed-dev
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip install --quiet --python $(LOWEST) --editable '.[dev]'
	$(BIN)/uv pip install --quiet --python $(LOWEST) --upgrade --resolution lowest-direct --editable .
	$(LOWEST)/bin/pytest -n 2 $(QUICK) $(ARGS)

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
