PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH)

.PHONY: setup test test-all test-cpus lint demo bench docs lock
.DELETE_ON_ERROR:

setup: .venv/installed

.venv/installed: pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	"$(BIN)/python" -m pip install --quiet --require-hashes -r requirements.lock
	"$(BIN)/python" -m pip install --quiet --no-deps --editable .
	touch $@

PYTEST := "$(BIN)/pytest" -q --numprocesses=auto --maxprocesses=4

test: setup
	$(PYTEST)

# The second tier also needs Chromium on the PATH.
test-all: test
	"$(BIN)/python" -m pip install --quiet --require-hashes --no-deps -r requirements-heavy.lock
	"$(BIN)/python" -m pip install --quiet torch==2.13.0
	$(PYTEST) --heavy

# The kernels and the files, with numba held to a generic CPU and, where this one has it, to AVX2.
CPU_TESTS := $(PYTEST) tests/kernels tests/formats tests/topk \
	tests/training/test_resuming.py tests/text/test_word_table.py tests/counting/test_windows.py \
	tests/senses/test_clustering.py tests/alignment/test_methods.py
test-cpus: setup
	NUMBA_CPU_NAME=generic $(CPU_TESTS)
	if grep -qsw avx2 /proc/cpuinfo; then \
		NUMBA_CPU_NAME=haswell NUMBA_CPU_FEATURES=+avx2,+fma,+bmi,+bmi2 $(CPU_TESTS); fi

lint: setup
	"$(BIN)/ruff" check
	"$(BIN)/ruff" format --check
	"$(BIN)/mypy"
	"$(BIN)/lint-imports" --no-cache

# CORPUS=file trains on your own text.
demo: setup
	$(MAKE) --no-print-directory -C examples/demo $(if $(CORPUS),CORPUS="$(abspath $(CORPUS))")

# docs/performance.md lists the arguments.
bench: setup
	"$(BIN)/python" -m pip install --quiet --editable ".[bench]"
	"$(BIN)/python" -m benchmarks $(ARGS)

docs: setup
	"$(BIN)/python" -m tests.reference_page > docs/commands.md

# Needs uv.
LOCK := uv pip compile --quiet --universal --python-version 3.11 --generate-hashes --no-header pyproject.toml
lock:
	$(LOCK) --extra dev -o requirements.lock
	$(LOCK) --extra heavy-tests --constraint requirements.lock -o requirements-heavy.lock \
		$$(sed -n 's/==.*//; s/^[a-z].*/--no-emit-package &/p' requirements.lock)
