PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test wheel-test bench

run: .venv/base
	$(BIN)/python -m choc_sim run experiments/power_cost.toml

test: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m pytest -n auto

wheel-test: .venv/dev
	rm -rf .venv/wheel
	$(BIN)/python -m build --outdir .venv/wheel
	$(PYTHON) -m venv .venv/wheel/env
	.venv/wheel/env/bin/python -m pip install --quiet .venv/wheel/*.whl
	trial=$$(mktemp -d) && trap 'rm -rf "$$trial"' EXIT && cd "$$trial" \
		&& "$(CURDIR)/.venv/wheel/env/bin/choc-sim" init . \
		&& "$(CURDIR)/.venv/wheel/env/bin/choc-sim" run experiments/power_cost.toml --games 20 \
		&& test -s results/power_cost/characters.csv

bench: .venv/peers
	$(BIN)/python -m benchmarks

.venv/base: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/dev .venv/peers: .venv/base
	$(BIN)/python -m pip install --quiet --editable ".[$(@F)]"
	touch $@
