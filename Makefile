PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PIP ?= $(BIN)/python -m pip install --quiet --disable-pip-version-check
CORE := $(addprefix tests/,edges formats linear proofs replies rules smt theories) \
	$(addprefix tests/,explain/test_plans.py unsat/test_checker.py unsat/test_rules.py) \
	-k 'not test_limits and not test_tool_files and not looping'
QUICK := $(addprefix tests/,explain/test_plans.py proofs/test_solve.py proofs/test_large.py \
	linear/test_bulk.py theories/test_algebraic.py theories/test_floats.py unsat/test_checker.py \
	fuzz/test_python.py runs/test_workers.py web/test_server.py) -k 'not looping'

.PHONY: demo test lint test-compiled test-lowest mutants

# The second answer of each pair is wrong, so exit status 1 is what must happen.
demo: $(VENV)/installed
	$(BIN)/referee check examples/plan.lp examples/plan.sol
	$(BIN)/referee check examples/plan.lp examples/plan.wrong.sol; test $$? -eq 1
	$(BIN)/referee check examples/shifts.smt2 examples/shifts.out
	$(BIN)/referee check examples/shifts.smt2 examples/shifts.wrong.out; test $$? -eq 1

test: $(VENV)/installed-dev
	$(BIN)/python -m pytest --numprocesses=auto --dist=worksteal -q -rs

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict src
	$(BIN)/lint-imports

# The core's tests on a wheel that comes first on the path: compiled code enforces its types.
test-compiled: $(VENV)/installed-dev
	rm -rf build/installed build/lib.* build/temp.*
	MYPYC_OPT_LEVEL=0 $(PIP) --no-deps --target build/installed .
	PYTHONPATH=$(CURDIR)/build/installed $(BIN)/referee --version | grep compiled
	PYTHONPATH=$(CURDIR)/build/installed REFEREE_CORPUS=none $(BIN)/python -m pytest -q $(CORE)

# A quick part of the tests, on the oldest version of each library that pyproject.toml allows.
test-lowest: $(VENV)/installed-dev
	rm -rf build/lowest
	$(PIP) --no-compile --target build/lowest $$($(BIN)/python .ci/lowest.py) scipy
	PYTHONPATH=$(CURDIR)/build/lowest REFEREE_CORPUS=none $(BIN)/python -m pytest -q $(QUICK)

# Mutation testing of the trusted code, which is too slow for CI. PARTS=vipr runs one part.
mutants: $(VENV)/installed-dev
	$(PIP) 'mutmut>=3.10'
	$(BIN)/python benchmarks/mutants.py $(PARTS)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(BIN)/python
	$(PIP) --editable .
	touch $@

$(VENV)/installed-dev: pyproject.toml | $(BIN)/python
	$(PIP) --no-compile --editable '.[dev]'
	# python-mip brings a `cbc` of its own, which would hide the system's from the tests.
	rm -f $(BIN)/cbc
	touch $@ $(VENV)/installed
