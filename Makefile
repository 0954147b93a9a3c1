PYTHON ?= python3
VENV ?= .venv
# The extra `bench` adds OpenSpiel, without which the tests of one benchmark are skipped.
EXTRAS ?= dev
BIN := $(VENV)/bin

HAND := BJ LJ S:AK92 H:AKQQ9952 C:A864 D:KJ87332
KITTY := S:A5 H:K10 C:K3 D:106

.PHONY: demo test test-all lint site test-site

demo: $(VENV)/installed
	$(BIN)/baopen evaluate "$(HAND)"
	$(BIN)/baopen bid "$(HAND)" --auction "85 pass 90"
	$(BIN)/baopen bury "$(HAND)" --kitty "$(KITTY)" --bid 110

test: $(VENV)/installed-$(EXTRAS)
	$(BIN)/python -m pytest -n auto --dist worksteal -m "not slow"

test-all: test
	$(BIN)/python -m pytest -n auto --dist worksteal -m slow

site: $(VENV)/linker
	$(BIN)/python -m baopen_site.building

test-site: $(VENV)/installed-$(EXTRAS) site
	$(BIN)/python -m pytest --site

lint: $(VENV)/installed-$(EXTRAS) web/node_modules/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	npm --prefix web run --silent lint

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "baopen needs Python 3.11 or later. Name one, as in: make demo PYTHON=python3.11"; exit 1; }
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(VENV)/installed-$(EXTRAS): pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[$(EXTRAS)]"
	@touch $@ $(VENV)/installed

$(VENV)/linker: $(VENV)/installed
	$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[site]"
	@touch $@

web/node_modules/installed: web/package.json
	cd web && npm install --silent --no-package-lock --no-audit --no-fund
	@touch $@
