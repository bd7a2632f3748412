PYTHON ?= python3.11
BIN := .venv/bin
EDITABLE := --config-settings editable_mode=strict --editable

.PHONY: install test demo picture refit gates-page agents-page compile-local notebooks lab

test: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -q

demo: install
	$(BIN)/specbound run examples/tool-library.md --out out/demo --assume

picture: install
	$(BIN)/python docs/images/retake.py out/demo/report.html

refit: install
	$(BIN)/python -m benchmarks.fit_classifiers

.PHONY: peers serve spark

# Guardrails AI needs an older typer and tokenizers, so the peers get an environment of their own.
peers:
	$(PYTHON) -m venv out/peers
	out/peers/bin/pip install --quiet ".[local]"
	out/peers/bin/pip install --quiet --no-warn-conflicts "instructor==1.18.0" "guardrails-ai==0.11.0"
	out/peers/bin/pip install --quiet --no-warn-conflicts "tokenizers>=1,<2"
	out/peers/bin/python -m benchmarks.peers
	out/peers/bin/python -m benchmarks.peers_facts

# Only these two need torch, which no user installs.
.PHONY: entailment-graph entailment-speed

entailment-graph: out/torch install
	PYTHONPATH=$(wildcard build/__editable__*) out/torch/bin/python tools/entailment_graph.py

entailment-speed: out/torch install
	$(BIN)/python -m benchmarks.entailment_speed out/torch/bin/python

out/torch:
	$(PYTHON) -m venv $@
	$@/bin/pip install --quiet torch==2.13.0 transformers onnx platformdirs pydantic

serve: install
	$(BIN)/python -m benchmarks.production_engines serve

spark:
	$(PYTHON) -m venv out/spark
	out/spark/bin/pip install --quiet . pyspark
	out/spark/bin/python -m benchmarks.production_engines spark

.PHONY: openspec

openspec: install
	npm install --silent --no-audit --no-fund --prefix out/openspec @fission-ai/openspec@1.13.2
	OPENSPEC="$(abspath out/openspec/node_modules/.bin/openspec)" $(BIN)/pytest -q tests/chain/test_export.py

compile-local: install
	$(BIN)/python -m benchmarks.compile_local

NOTEBOOKS ?= notebooks/*.ipynb
# tqdm's warning about widgets would save this machine's paths in the output.
notebooks: export PYTHONWARNINGS = ignore:IProgress
notebooks: export TQDM_DISABLE = 1
notebooks: install
	for each in $(NOTEBOOKS); do PATH="$(abspath $(BIN)):$$PATH" jupyter-execute --inplace $$each || exit; done

lab: install
	$(BIN)/pip install --quiet $(EDITABLE) ".[notebooks]"
	$(BIN)/jupyter lab notebooks

gates-page: install
	$(BIN)/python -m tests.gates.reference

agents-page: install
	$(BIN)/python -m tests.writing.reference

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet $(EDITABLE) ".[local,files,mcp,dev]"
	touch $@

# A strict editable install links each file, so it is made again when the list of files changes.
install: .venv/installed
	@find src program signatures metrics datasets -type f -not -path '*__pycache__*' | sort > .venv/files.now
	@cmp -s .venv/files.now .venv/files && test -d build || $(BIN)/pip install --quiet --no-deps $(EDITABLE) .
	@mv .venv/files.now .venv/files
