PYTHON ?= python3
BIN := .venv/bin
PACKAGES := agents_lib campus_lib core_lib eval rag_lib tutor_app
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode --constraint constraints.txt

.PHONY: demo serve test quick lint notebooks weights pins

demo: .venv/has-core ## Index the sample course and ask it a few questions.
	$(BIN)/tutor demo

serve: .venv/has-serve ## Run the web app, with the sample course if the home is empty.
	$(BIN)/tutor serve --sample

test: lint ## Run every check, test and notebook.
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

quick: .venv/has-dev ## Lint, and run the quick tier of the tests.
	$(BIN)/ruff check
	$(BIN)/pytest --quiet @tests/quick.txt

lint: .venv/has-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

notebooks: .venv/has-dev ## Run the notebooks and save their outputs.
	$(BIN)/python -m eval.refresh

weights: .venv/has-dev ## Fit every weight again. MATERIAL holds the outside courses.
	@test -d "$(MATERIAL)" || { echo "Name the outside courses: make weights MATERIAL=folder" >&2; exit 2; }
	$(BIN)/python -m eval.fitting.reader
	$(BIN)/python -m eval.tune "$(MATERIAL)/evalsets"
	$(BIN)/python -m eval.fitting.answers "$(MATERIAL)"

pins: $(BIN)/uv ## Bring constraints.txt into line with pyproject.toml.
	$(BIN)/uv pip compile --quiet pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --output-file constraints.txt

.venv/has-%: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) --editable '.$(if $(filter core,$*),,[$*])'
	$(BIN)/python -m compileall -q $(PACKAGES)
	touch $@

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=...")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv==0.14.0
