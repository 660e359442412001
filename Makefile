PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test bench

run: .venv/base
	$(BIN)/python -m choc_sim run experiments/power_cost.toml

test: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/python -m pytest -n auto

bench: .venv/peers
	$(BIN)/python -m benchmarks

.venv/base: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/dev .venv/peers: .venv/base
	$(BIN)/python -m pip install --quiet --editable ".[$(@F)]"
	touch $@
