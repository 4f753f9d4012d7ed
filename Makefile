PYTHON ?= python3
CORES ?= all
BIN := .venv/bin

.PHONY: demo test lint benchmark

demo: .venv/.installed
	$(BIN)/snakemake --cores $(CORES)
	@echo "Open results/report.html. Its data is simulated."

test: .venv/.installed-test
	$(BIN)/pytest -n auto --dist loadfile

lint: .venv/.installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/snakefmt --check Snakefile rules
	$(BIN)/snakemake --lint

benchmark: .venv/.installed-test
	$(BIN)/python tests/benchmarks/nested_ccars.py

# pip compiles the libraries' bytecode as it installs them; ours is compiled here.
.venv/.installed: pyproject.toml envs/constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint envs/constraints.txt --editable .
	$(BIN)/python -m compileall -q scripts/leukoflow
	touch $@

.venv/.installed-%: .venv/.installed
	$(BIN)/pip install --quiet --constraint envs/constraints.txt --editable '.[$*]'
	touch $@
