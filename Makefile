PYTHON ?= python3
BIN := .venv/bin
TRANSLATIONS := config/locale/ja/LC_MESSAGES/django.mo
COMPILE := uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate --group dev pyproject.toml

.PHONY: install neural run test lint lock

install: .venv/installed $(TRANSLATIONS)

neural: install .venv/neural

run: install
	$(BIN)/miwake serve $(ARGS)

test: install
	$(BIN)/pytest $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Needs uv. The locks hold names and versions only, for every system and supported Python, and keep each
# version that still fits. The second has what the extra `neural` adds to the first, less PyTorch's CUDA packages.
lock:
	$(COMPILE) -o requirements.lock
	$(COMPILE) --extra neural -c requirements.lock -o requirements-neural.lock
	added=$$(grep -vxFf requirements.lock requirements-neural.lock | grep -vE '^(cuda-|nvidia-|triton=)') \
		&& echo "$$added" > requirements-neural.lock

.venv/installed: requirements.lock pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-deps -r requirements.lock
	$(BIN)/pip install --quiet --no-deps --no-build-isolation -e .
	touch $@

# With dependencies: PyTorch's CUDA packages differ from system to system, so the lock leaves them to pip.
.venv/neural: requirements-neural.lock .venv/installed
	$(BIN)/pip install --quiet -r requirements-neural.lock -c requirements.lock
	touch $@

$(TRANSLATIONS): $(wildcard config/locale/ja/*.po) | .venv/installed
	$(BIN)/python hatch_build.py
