PYTHON ?= $(shell for p in python3 python3.13 python3.12 python3.11; do \
	$$p -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$p && break; done)
BIN := .venv/bin
INSTALLED := .venv/installed

export DEEPEVAL_TELEMETRY_OPT_OUT := 1
export HF_HUB_DISABLE_TELEMETRY := 1
export PIP_DISABLE_PIP_VERSION_CHECK := 1

.PHONY: demo test lint setup lock

demo: setup
	$(BIN)/python examples/demo.py

test: setup lint
	$(BIN)/pytest

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

setup: $(INSTALLED)
	$(BIN)/python scripts/ensure_chromium.py

$(INSTALLED): pyproject.toml requirements.lock
	@test -n "$(PYTHON)" || { echo "Python 3.11 or newer is needed. Install it, or set PYTHON."; exit 2; }
	$(PYTHON) -m venv .venv
	sh scripts/install_torch.sh $(BIN)/python
	$(BIN)/python -m pip install -c requirements.lock -e '.[all,dev]'
	touch $@

# Pin whatever is installed in .venv now.
lock:
	$(BIN)/python -m pip freeze --exclude-editable | sed 's/+cpu$$//' > requirements.lock
