PYTHON ?= python3
BIN := .venv/bin
LOWEST := $(BIN)/uv pip install --quiet --python .venv/lowest

.PHONY: run tui test lint pytest lowest benchmark

run: .venv/installed
	$(BIN)/btcwolf run --decomp all --model all

tui: .venv/installed
	$(BIN)/btcwolf tui

test: .venv/installed-dev
	$(MAKE) --no-print-directory -j 2 lint pytest

lint:
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Many tests start a Python of their own, which should not compile every library anew.
unexport PYTHONDONTWRITEBYTECODE
pytest:
	$(BIN)/pytest -q -n auto --dist worksteal

# The tests again, on the lowest versions that pyproject.toml allows. Pictures differ between them.
lowest: .venv/installed-dev
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv/lowest
	$(LOWEST) --resolution lowest-direct --editable '.[report,cluster]'
	$(LOWEST) --editable '.[dev]'
	.venv/lowest/bin/pytest -q -n auto --ignore tests/tui/test_pictures.py

benchmark: .venv/installed-dev
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip install --quiet --python .venv --editable '.[dev]' \
		|| $(BIN)/python -m pip install --quiet --editable '.[dev]'  # slower, but it reads pip's settings
	touch $@ .venv/installed
