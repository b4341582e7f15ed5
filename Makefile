PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
LOWEST := build/lowest
QUICK := tests/explain/test_plans.py tests/linear/test_lp.py tests/proofs/test_solve.py \
	tests/theories/test_algebraic.py tests/theories/test_floats.py tests/unsat/test_claims.py \
	tests/fuzz/test_python.py tests/web/test_server.py

.PHONY: demo test lint test-compiled test-lowest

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

# The tests again, on a wheel that comes first on the path: compiled code enforces its types.
test-compiled: $(VENV)/installed-dev
	rm -rf build
	$(BIN)/python -m pip install --quiet --no-deps --target build/installed .
	PYTHONPATH=$(CURDIR)/build/installed $(BIN)/referee --version | grep compiled
	PYTHONPATH=$(CURDIR)/build/installed $(BIN)/python -m pytest \
		--numprocesses=auto --dist=worksteal -q --ignore=tests/web --ignore=tests/runs

# A quick part of the tests, on the oldest version of each library that pyproject.toml allows.
test-lowest:
	$(PYTHON) -m venv --clear $(LOWEST)
	$(PYTHON) .ci/lowest.py > $(LOWEST)/constraints.txt
	$(LOWEST)/bin/python -m pip install --quiet --disable-pip-version-check --no-compile \
		--constraint $(LOWEST)/constraints.txt --editable '.[all]' playwright pytest scipy
	$(LOWEST)/bin/python -m pytest -q $(QUICK)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

$(VENV)/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	# python-mip brings a `cbc` of its own, which would hide the system's from the tests.
	rm -f $(BIN)/cbc
	touch $@ $(VENV)/installed
