PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
INSTALL = $(BIN)/python -m pip install --quiet --constraint constraints.txt
EDITOR_JS = spacy_sdp/review/editor
export DENO_NO_UPDATE_CHECK = 1

.PHONY: demo docs test

demo: $(VENV)/.package
	$(BIN)/spacy-sdp parse en_dm docs/sample.txt
	$(BIN)/spacy-sdp parse zh_dialogue docs/chat.txt
	$(BIN)/spacy-sdp parse en_dialogue docs/group-chat.txt
	$(BIN)/spacy-sdp parse en_dialogue docs/group-chat.txt --extract pairs

docs: $(VENV)/.tools
	$(BIN)/mkdocs build --strict

test: $(VENV)/.tools docs
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/deno fmt --check $(EDITOR_JS)
	$(BIN)/deno lint $(EDITOR_JS)
	$(BIN)/deno check $(EDITOR_JS)
	$(BIN)/lint-imports
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses 2 --dist loadfile

$(VENV)/.package: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) torch==2.13.0
	$(INSTALL) --editable .
	touch $@

$(VENV)/.tools: $(VENV)/.package requirements-dev.txt
	$(INSTALL) --requirement requirements-dev.txt
	touch $@
