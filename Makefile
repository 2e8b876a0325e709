PYTHON ?= python3
# gensim has no build for Python 3.14.
GENSIM_PYTHON ?= python3.13
BIN := $(CURDIR)/.venv/bin
GENSIM_BIN := $(CURDIR)/.venv-gensim/bin
export PATH := $(BIN):$(PATH)

.PHONY: setup test test-all test-gensim test-cpus lint demo bench docs lock
.DELETE_ON_ERROR:

setup: .venv/installed

# The old environment goes first, since its Python is first on the PATH.
.venv/installed: .python-version pyproject.toml requirements.lock
	rm -rf .venv
	$(PYTHON) -m venv .venv
	"$(BIN)/python" -m pip install --quiet --require-hashes -r requirements.lock
	"$(BIN)/python" -m pip install --quiet --no-deps --editable .
	touch $@

# pyenv would follow .python-version, and hide 3.13.
.venv-gensim/installed: pyproject.toml requirements-gensim.lock
	PYENV_VERSION=3.13 "$(GENSIM_PYTHON)" -m venv --clear .venv-gensim
	"$(GENSIM_BIN)/python" -m pip install --quiet --require-hashes -r requirements-gensim.lock
	"$(GENSIM_BIN)/python" -m pip install --quiet --no-deps --ignore-requires-python --editable .
	touch $@

PYTEST := "$(BIN)/pytest" -q --numprocesses=auto --maxprocesses=4

test: setup
	$(PYTEST)

# The second tier also needs Chromium and fastText on the PATH, and fetches one model from the Hugging Face Hub.
test-all: test test-gensim
	"$(BIN)/python" -m pip install --quiet --require-hashes --no-deps -r requirements-heavy.lock
	"$(BIN)/python" -m pip install --quiet torch==2.16.0
	$(PYTEST) --heavy

test-gensim: .venv-gensim/installed
	"$(GENSIM_BIN)/pytest" -q tests/gensim

# The kernels and the files, with numba held to a generic CPU and, where this one has it, to AVX2.
CPU_TESTS := $(PYTEST) tests/kernels tests/formats tests/topk \
	tests/training/test_resuming.py tests/text/test_word_table.py tests/counting/test_windows.py \
	tests/classification/test_features.py tests/senses/test_clustering.py tests/alignment/test_methods.py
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
bench: setup .venv-gensim/installed
	"$(BIN)/python" -m pip install --quiet --editable ".[bench]"
	"$(BIN)/python" -m benchmarks $(ARGS)

docs: setup
	"$(BIN)/python" -m tests.reference_page > docs/commands.md

# Needs uv. The second tier replaces tokenizers by the earlier release that transformers needs.
LOCK := uv pip compile --quiet --universal --upgrade --generate-hashes --no-header pyproject.toml
lock:
	$(LOCK) --python-version 3.14 --extra dev -o requirements.lock
	mkdir -p build; echo torch > build/excluded.txt
	sed -n '/^tokenizers=/d; s/ \\$$//; /^[a-z]/p' requirements.lock > build/shared.txt
	$(LOCK) --python-version 3.14 --extra heavy-tests --constraint build/shared.txt --excludes build/excluded.txt \
		-o requirements-heavy.lock $$(sed 's/==.*//; s/^/--no-emit-package /' build/shared.txt)
	$(LOCK) --python-version 3.13 --group gensim --constraint requirements.lock \
		-o requirements-gensim.lock
