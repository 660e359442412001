BIN := .venv/bin
# Empty if that Python is missing or too old.
version = $(shell $(1) -c 'import sys; sys.version_info < (3, 11) or sys.stdout.write(sys.version)' 2>/dev/null)
PRESENT := $(call version,$(BIN)/python)
PYTHON ?= $(if $(PRESENT),$(BIN)/python,python3)
WANTED := $(call version,$(PYTHON))
# The newest Numba has no wheel for some machines, where an earlier one has.
INSTALL := $(BIN)/python -m pip install --quiet --prefer-binary

.PHONY: run test page-test wheel-test bench other-python

run: .venv/base
	$(BIN)/python -m choc_sim run experiments/power_cost.toml

test: .venv/dev page-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m pytest -n auto --dist worksteal
	@command -v chromium >/dev/null || command -v chromium-browser >/dev/null \
		|| echo "Chromium is missing, so the report and the studio were NOT tested in a browser."

# The studio's page has no build step. Node only checks its types and its style.
ifeq ($(shell command -v npm),)
page-test:
	@echo "Node's npm is missing, so the types and the style of the studio's page are NOT checked."
else
page-test: .venv/node/installed
	.venv/node/node_modules/.bin/tsc --project choc_sim/_studio
	cd choc_sim/_studio && ../../.venv/node/node_modules/.bin/biome check --error-on-warnings
endif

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

.venv/node/installed: Makefile | .venv/base
	npm install --silent --prefix $(@D) --no-package-lock typescript@7.1.2 @biomejs/biome@2.6.11
	touch $@

.venv/base: pyproject.toml
	$(PYTHON) -m venv .venv
	$(INSTALL) --editable .
	touch $@

.venv/dev .venv/peers: .venv/base
	$(INSTALL) --editable ".[$(@F)]"
	touch $@
