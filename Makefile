PYTHON ?= python3
VENV ?= .venv
PEERS ?= .peers
FLOORS ?= .floors
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check --quiet
SOURCE := seeds envs agents eval train app examples/levels

.PHONY: demo web test test-slow test-browser docs test-ray test-installed test-libraries test-floors lint lint-web benchmark results install clean FORCE

demo: install
	$(BIN)/pyragym train tripeaks

web: install
	$(BIN)/pyragym web

test: install
	$(BIN)/pytest -n 2 --dist loadgroup

test-slow: install
	$(BIN)/pytest -n 2 --dist loadgroup -m slow

test-browser: install
	$(BIN)/pytest -n 2 -m browser tests/app/web/browser

docs: install
	$(BIN)/sphinx-build --quiet --fresh-env --fail-on-warning docs docs/_build

test-ray: install
	$(BIN)/pytest -m cluster tests/test_cluster.py

test-installed: install
	$(BIN)/pytest -m installed tests/test_installed.py

test-libraries: install
	$(PIP) install -c constraints.txt tianshou torchrl "ray[tune]" dm-tree lz4 ormsgpack
	$(BIN)/pytest -m libraries tests/test_libraries.py
	$(BIN)/pytest -m libraries tests/test_rllib.py

# Every dependency at the lowest version that pyproject.toml allows.
test-floors:
	$(PYTHON) -m venv $(FLOORS)
	sed -nE '/^requires/d; s/.*"([a-z0-9-]+)(\[.*\])?>=([0-9.]+).*/\1==\3/p' pyproject.toml \
		> $(FLOORS)/floors.txt
	rm -rf build/lib
	$(FLOORS)/bin/pip install --disable-pip-version-check --quiet -c $(FLOORS)/floors.txt ".[dev]"
	$(FLOORS)/bin/pytest -n 2 --dist loadgroup
	$(FLOORS)/bin/pytest -n 2 --dist loadgroup -m slow

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy -p pyragym
	$(BIN)/lint-imports

lint-web:
	npx --yes @biomejs/biome@2.6.12 ci --error-on-warnings

benchmark: install $(PEERS)/installed
	$(BIN)/python benchmarks/env_speed.py $(PEERS)/bin/python
	$(BIN)/python benchmarks/batch_scaling.py
	$(BIN)/python benchmarks/scaling.py
	$(BIN)/python benchmarks/jax_speed.py
	$(BIN)/python benchmarks/ppo_speed.py
	$(BIN)/python benchmarks/training_speed.py
	$(BIN)/python benchmarks/value_scaling.py
	$(BIN)/python benchmarks/solver_speed.py
	$(BIN)/python benchmarks/optimum_speed.py
	$(BIN)/python benchmarks/agent_speed.py
	$(BIN)/python benchmarks/exact_speed.py
	$(BIN)/python benchmarks/web_speed.py

results: install
	$(BIN)/python benchmarks/results

install: $(VENV)/installed

clean:
	rm -rf $(VENV) build docs/_build *.egg-info

# The benchmark's peers are never dependencies, so they get a venv of their own.
$(PEERS)/installed: benchmarks/peers.txt
	$(PYTHON) -m venv $(PEERS)
	$(PEERS)/bin/python -m pip --disable-pip-version-check --quiet install -r $<
	@touch $@

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

# A strict editable install lets mypy and editors follow the folder mapping. It links each file,
# so it must be redone whenever the list of files changes.
$(VENV)/installed: pyproject.toml constraints.txt $(VENV)/files
	@echo "Installing into $(VENV); the first time takes a few minutes."
	$(PIP) install -c constraints.txt -e ".[dev]" --config-settings editable_mode=strict
	@touch $@

$(VENV)/files: FORCE | $(BIN)/python
	@find $(SOURCE) -type f -not -path "*/__pycache__/*" | sort > $@.new
	@if test -d build && cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi
