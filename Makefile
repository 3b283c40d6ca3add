PYTHON ?= $(shell for p in python3 python3.13 python3.12 python3.11; do \
	$$p -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$p && break; done)
BIN := .venv/bin
INSTALLED := .venv/installed
TOOLS := .venv/tools
LLAMA := .venv/llama
GECKO := .venv/gecko
FRAMEWORKS := .venv/ui
AGENTS := .venv/agents
LOWEST := .venv/lowest
ORACLES := tests/oracles/node_modules/.package-lock.json
DEEP_CHAT := tests/ui/node_modules/.package-lock.json
WORKFLOWS := $(filter-out %/gitlab-ci.yml,$(wildcard .github/workflows/*.yml examples/workflows/*.yml))
# Between them, these use every dependency. The two with slow imports stand apart, to get a worker each.
LOWEST_TESTS := tests/checks/test_local_scores.py::test_a_score_does_not_depend_on_its_batch \
	tests/spec tests/scaffold/test_command.py tests/scaffold/test_project.py tests/scaffold/test_reply_paths.py \
	tests/suites/tables tests/suites/test_behave.py tests/suites/gherkin/test_features.py tests/checks/test_rules.py \
	tests/text/test_words.py tests/targets/replies tests/datasets/test_question_sections.py \
	tests/reports/test_pdf.py tests/reports/test_junit.py tests/reports/test_console.py \
	tests/checks/test_judge.py::test_every_metric_on_offer_runs_and_none_passes_without_a_verdict \
	tests/cli/test_run.py::test_a_filter_selects_cases_and_is_named_in_the_reports \
	tests/runner/test_limits.py::test_a_second_run_stays_out_of_the_folder \
	tests/suites/fixtures/test_reader.py::test_a_folder_or_a_glob_names_several_files \
	tests/targets/test_websocket.py tests/targets/http/test_agents.py tests/checks/test_language.py \
	tests/end_to_end/test_dependencies.py

export DEEPEVAL_TELEMETRY_OPT_OUT := 1
export HF_HUB_DISABLE_TELEMETRY := 1
export PIP_DISABLE_PIP_VERSION_CHECK := 1
# The tests start many interpreters, each of which would compile our source again.
unexport PYTHONDONTWRITEBYTECODE
export PATH := $(PATH):$(CURDIR)/$(TOOLS)/bin:$(CURDIR)/$(LLAMA)/bin:$(CURDIR)/$(GECKO)/bin

# `make run SPEC=mine.yml ARGS="-m smoke"`. Without a spec of yours, the example bot is started and asked.
SPEC ?= $(wildcard chatbot-eval.yml)
ASK = $(if $(SPEC),$(BIN)/chatbot-eval,$(BIN)/python examples/with_bot.py) $(1) "$(or $(SPEC),examples)" $(ARGS)
# The last two runs in reports/, oldest first.
RUNS ?= $(shell ls -d reports/[0-9]* 2>/dev/null | tail -n 2)
RUN ?= $(lastword $(RUNS))

.PHONY: run headed chat analyze compare demo docs test test-fast test-lowest test-ui agents-test firefox-test image-test llama-test lint setup tools lock

demo: setup
	$(BIN)/python examples/demo.py

run: setup
	$(call ASK,run)

headed: setup
	$(call ASK,run --headed)

chat: $(INSTALLED)
	$(call ASK,chat)

analyze: $(INSTALLED)
	$(BIN)/chatbot-eval analyze $(RUN) --all $(ARGS)

compare: $(INSTALLED)
	$(BIN)/chatbot-eval compare $(RUNS) $(ARGS)

# The linters leave a core free, on which the rest is installed.
test: setup tools
	$(MAKE) --jobs 2 lint $(LOWEST)/installed $(ORACLES)
	$(MAKE) test-lowest
	$(BIN)/pytest --numprocesses 2 --dist worksteal

test-fast: tools $(ORACLES)
	$(BIN)/pytest --numprocesses 2 --dist worksteal -m "not (browser or model or slow)"

test-lowest: setup $(LOWEST)/installed
	$(LOWEST)/bin/python -m pytest --numprocesses 2 --dist worksteal $(LOWEST_TESTS)

test-ui: setup $(FRAMEWORKS)/installed $(DEEP_CHAT)
	$(BIN)/pytest tests/ui

# With RECORD=1, it also renews the recordings that `make test` replays.
agents-test: $(AGENTS)/installed
	$(BIN)/pytest tests/agents

# In a network of its own, so that the image's gateway is the tests' server and nothing can be downloaded.
image-test: $(INSTALLED) $(ORACLES)
	sh scripts/build_test_images.sh
	unshare --net --mount $(BIN)/pytest tests/image

firefox-test: $(INSTALLED)
	sh scripts/ensure_tools.sh $(GECKO) geckodriver geckodriver
	$(BIN)/pytest tests/firefox

llama-test: $(INSTALLED)
	sh scripts/ensure_tools.sh $(LLAMA) llama-server 'llama.cpp=*=cpu*'
	$(BIN)/pytest tests/llama

lint: tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	env actionlint $(WORKFLOWS)
	$(BIN)/zizmor --offline --quiet --strict-collection action.yml $(WORKFLOWS)
	$(BIN)/check-jsonschema --builtin-schema vendor.github-actions action.yml
	$(BIN)/check-jsonschema --builtin-schema vendor.gitlab-ci examples/workflows/gitlab-ci.yml

docs: demo
	$(BIN)/python scripts/write_steps.py
	$(BIN)/python scripts/draw_comment.py

setup: $(INSTALLED)
	$(BIN)/python scripts/ensure_chromium.py

tools: $(INSTALLED)
	sh scripts/ensure_tools.sh $(TOOLS) actionlint actionlint=1.7.12 npm nodejs

tests/%/node_modules/.package-lock.json: tests/%/package-lock.json | tools
	cd tests/$* && npm ci --loglevel=error

# Apart from ours, because their pins differ.
.venv/%/installed: tests/%/requirements.txt | $(INSTALLED)
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install -r $<
	touch $@

$(LOWEST)/installed: $(INSTALLED) scripts/install_lowest.py
	$(BIN)/python scripts/install_lowest.py $(LOWEST)
	touch $@

$(INSTALLED): pyproject.toml requirements.lock
	@test -n "$(PYTHON)" || { echo "Python 3.11 or newer is needed. Install it, or set PYTHON."; exit 2; }
	$(PYTHON) -m venv .venv
	sh scripts/install_torch.sh $(BIN)/python
	$(BIN)/python -m pip install -c requirements.lock -e '.[all,dev]'
	touch $@

# Pin whatever is installed in .venv now.
lock:
	$(BIN)/python -m pip freeze --exclude-editable | sed 's/+cpu$$//' > requirements.lock
