PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
INSTALL = $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: demo docs test

demo: $(VENV)/.package
	$(BIN)/spacy-sdp parse en_dm docs/sample.txt
	$(BIN)/spacy-sdp parse zh_dialogue docs/chat.txt

docs: $(VENV)/.tools
	$(BIN)/mkdocs build --strict

test: $(VENV)/.tools docs
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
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
