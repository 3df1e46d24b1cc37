PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo quick test lowest lint bench

demo: .venv/.use
	mkdir -p build
	$(BIN)/pith2rdf convert examples/records -o build/examples.ttl
	$(BIN)/pith2rdf validate build/examples.ttl
	$(BIN)/pith2rdf ask who-cites 1802.04799 -d examples/records

quick: .venv/.dev
	$(BIN)/pytest -n auto --dist loadfile -m "not slow"

test: .venv/.dev
	$(BIN)/python -m compileall -q pith2rdf
	$(BIN)/pytest -n auto --dist loadfile

lowest: .venv/.dev
	PATH="$(CURDIR)/$(BIN):$$PATH" .ci/lowest

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict pith2rdf

bench: .venv/.use
	$(BIN)/python -m benchmarks.run $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.use: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode --editable '.[dev]'
	touch $@ .venv/.use
