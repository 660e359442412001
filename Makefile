BIN := .venv/bin
# Empty if that Python is missing or too old.
version = $(shell $(1) -c 'import sys; sys.version_info < (3, 11) or sys.stdout.write(sys.version)' 2>/dev/null)
PRESENT := $(call version,$(BIN)/python)
PYTHON ?= $(if $(PRESENT),$(BIN)/python,python3)
WANTED := $(call version,$(PYTHON))
# The newest Numba has no wheel for some machines, where an earlier one has.
INSTALL := $(BIN)/python -m pip install --quiet --prefer-binary

.PHONY: run test wheel-test bench other-python

run: .venv/base
	$(BIN)/python -m choc_sim run experiments/power_cost.toml

test: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m pytest -n auto --dist worksteal

wheel-test: .venv/dev
	rm -rf .venv/wheel
	$(BIN)/python -m build --outdir .venv/wheel
	$(PYTHON) -m venv .venv/wheel/env
	.venv/wheel/env/bin/python -m pip install --quiet --prefer-binary .venv/wheel/*.whl
	trial=$$(mktemp -d) && trap 'rm -rf "$$trial"' EXIT && cd "$$trial" \
		&& "$(CURDIR)/.venv/wheel/env/bin/choc-sim" init . \
		&& "$(CURDIR)/.venv/wheel/env/bin/choc-sim" run experiments/skill.toml --games 20 \
		&& test -s results/skill/characters.csv

bench: .venv/dev .venv/peers
	$(BIN)/python -m benchmarks

ifneq ($(or $(WANTED),none),$(PRESENT))
.venv/base: other-python
endif

other-python:
	$(if $(WANTED),,$(error choc-sim needs Python 3.11 or later, and "$(PYTHON)" is older or \
		missing. Name another, as in: make run PYTHON=python3.12))
	$(PYTHON) -m venv --clear --without-pip .venv

.venv/base: pyproject.toml
	$(PYTHON) -m venv .venv
	$(INSTALL) --editable .
	touch $@

.venv/dev .venv/peers: .venv/base
	$(INSTALL) --editable ".[$(@F)]"
	touch $@
