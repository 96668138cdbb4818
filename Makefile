PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint benchmark

run: .venv/app-installed
	$(BIN)/siftdesk

test: .venv/dev-installed
	$(BIN)/pytest -n 2 --dist loadfile

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: .venv/dev-installed
	$(BIN)/python -m tools.benchmarks --write $(DATA)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Siftdesk needs Python 3.11 or newer. Try: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/app-installed: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --editable .
	touch $@

.venv/dev-installed: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --editable '.[dev]'
	touch $@ .venv/app-installed
