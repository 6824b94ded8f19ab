# Each target installs what it needs into .venv. PYTHON names the interpreter, which must be 3.11 or newer.
PYTHON ?= python3
BIN := .venv/bin
DEMO := build/demo

.PHONY: demo test test-browser lint docs bench clean

demo: .venv/installed
	@mkdir -p $(DEMO)
	$(BIN)/python -m scripts.demo_corpus > $(DEMO)/docstrings.jsonl
	$(BIN)/embedtool count $(DEMO)/docstrings.jsonl --text-field text --id-field name -o $(DEMO)/docstrings.counts
	$(BIN)/embedtool train-glove $(DEMO)/docstrings.counts -o $(DEMO)/docstrings.glove
	$(BIN)/embedtool similar $(DEMO)/docstrings.glove socket
	$(BIN)/embedtool train-lsa $(DEMO)/docstrings.counts -o $(DEMO)/docstrings.lsa
	$(BIN)/embedtool search $(DEMO)/docstrings.lsa "delete a folder and everything in it" --top 5
	$(BIN)/embedtool train-plsa $(DEMO)/docstrings.counts -o $(DEMO)/docstrings.plsa
	$(BIN)/embedtool train-lda $(DEMO)/docstrings.counts -o $(DEMO)/docstrings.lda
	$(BIN)/embedtool topics $(DEMO)/docstrings.lda --distinctive --top 8
	$(BIN)/embedtool evaluate $(DEMO)/docstrings.plsa $(DEMO)/docstrings.lda
	$(BIN)/embedtool report $(DEMO)/docstrings.lda --corpus $(DEMO)/docstrings.jsonl -o $(DEMO)/report.html

test: .venv/group-test
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist loadfile $(ARGS)

# Needs Chromium on PATH, or its path in CHROMIUM.
test-browser: .venv/group-test
	$(BIN)/pytest -q -m browser $(ARGS)

lint: .venv/group-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/installed
	$(BIN)/python -m scripts.command_reference > docs/commands.md

# make bench ARGS="glove lsa --corpus FILE --work DIR"; ARGS=--help lists the suites and peers.
bench: .venv/group-bench
	$(BIN)/python -m scripts.bench $(ARGS)

clean:
	rm -rf .venv build

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet "pip>=25.1"
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/group-%: .venv/installed
	$(BIN)/python -m pip install --quiet --editable ".[cluster]" --group $*
	@touch $@
