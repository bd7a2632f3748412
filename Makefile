PYTHON ?= python3.11
BIN := .venv/bin

.PHONY: test demo picture refit

test: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -q

demo: .venv/installed
	$(BIN)/specbound run examples/tool-library.md --out out/demo --assume

picture: .venv/installed
	$(BIN)/python docs/images/retake.py out/demo/report.html

refit: .venv/installed
	$(BIN)/python -m benchmarks.deciders_fit

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[local,files,dev]"
	touch $@
