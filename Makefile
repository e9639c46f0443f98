# Each target first adds to .venv the extras of pyproject.toml that it needs, at the
# versions in requirements.txt. `make help` lists them. PYTHON=... chooses the Python.
BIN := .venv/bin
BOOK := book data run
export OUTER_PATH := $(PATH)
ENVIRONMENT := PATH="$$OUTER_PATH" sh tools/environment.sh
install = @$(ENVIRONMENT) .venv requirements.txt -e ".[$$(echo $1 | tr ' ' ,)]"
# Compiling every module would add 250 MB, so Python must keep what it compiles on use.
unexport PYTHONDONTWRITEBYTECODE

# Notebooks run side by side, and their matrices are small: one BLAS thread each.
export OMP_NUM_THREADS ?= 1
export OPENBLAS_NUM_THREADS ?= $(OMP_NUM_THREADS)
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: help book preview slides pdf notebooks lab edit diffs refresh embeddings clean
.PHONY: test lint test-site test-floors test-downloads mutate seeds bench
.PHONY: assignments new-set collect grade gradescope
.NOTPARALLEL: # The targets share one environment.

help:
	@sed -n 's/^\([a-z-]*\):.*## /\1|/p' Makefile | awk -F'|' '{printf "%-13s%s\n", $$1, $$2}'

book: ## Execute the chapters that a change reaches, and build _build/html
	$(call install,$(BOOK))
	$(BIN)/python -m tools.site

preview: ## Build the site from stored outputs, executing nothing
	$(call install,$(BOOK))
	REPLEARN_STORED=1 $(BIN)/jupyter-book build . -W --keep-going

slides: book ## Build the site, with a deck for each chapter in _build/html/slides
	@echo "The slides start at _build/html/slides/index.html"

test: ## Test the library, and re-execute every chapter under nbval
	$(call install,$(BOOK) fast teach test)
	$(BIN)/pytest --nbval --nbval-current-env -n 2 --dist loadscope

lint: ## Run ruff and mypy
	$(call install,book lint run teach)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

JUPYTERLAB := $(BIN)/jupyter lab --MappingKernelManager.transport_encryption=auto
lab: ## Open your own copies of the chapters, kept in lab/, in JupyterLab
	$(call install,data lab run)
	$(BIN)/python -m tools.plain.folders lab
	JUPYTER_CONFIG_PATH="$(CURDIR)/tools/plain/jupyter" $(JUPYTERLAB) lab

edit: ## Open the chapters' sources in JupyterLab
	$(call install,data lab run)
	$(JUPYTERLAB) chapters

diffs: ## Have git show and merge notebooks cell by cell, in this clone
	$(call install,lab)
	git config diff.jupyternotebook.command '"$(CURDIR)/$(BIN)/git-nbdiffdriver" diff'
	git config merge.jupyternotebook.driver \
		'"$(CURDIR)/$(BIN)/git-nbmergedriver" merge %O %A %B %L %P'

notebooks: ## Write what Colab and Binder open to _build/notebooks
	$(call install,run)
	$(BIN)/python -m tools.plain.folders branch

test-downloads: ## Run the downloads on Colab's versions; takes CHAPTERS
	$(call install,run)
	$(BIN)/python -m tools.plain.trial $(CHAPTERS)

refresh: ## Re-execute and store outputs; CHAPTERS="05 07" picks some
	$(call install,data run)
	$(BIN)/python -m tools.refresh $(CHAPTERS)

pdf: ## Typeset _build/latex/book.pdf; needs TeX
	$(call install,$(BOOK))
	$(BIN)/python -m tools.site.printing

test-site: _build/html/claims.json ## Try the built site in Chromium
	$(call install,$(BOOK) site teach)
	$(BIN)/pytest -m site -n 2 tests/site

# Built again only if a source has changed since.
_build/html/claims.json: requirements.txt pyproject.toml _config.yml _toc.yml \
		$(shell find chapters replearn_lib tools -type f -not -name '*.pyc')
	$(MAKE) book

# An environment of its own, locked as .venv is but for the floors in pyproject.toml.
FLOORS := _build/floors
FLOOR_TESTS ?= replearn_lib tests/checks/test_chains.py tests/plotting tests/neighbours/test_spectral.py tests/comparison/test_compare.py
test-floors: ## Test the library on its lowest declared versions; needs Python 3.11 or 3.12
	@mkdir -p _build
	@sed -n '/^dependencies/,/^]/s/ *"\(.*\)>=\(.*\)",/\1==\2/p' pyproject.toml \
		| cat - requirements.txt | awk -F== '!seen[$$1]++' >$(FLOORS).txt
	@$(ENVIRONMENT) $(FLOORS) $(FLOORS).txt --only-binary :all: -e . pytest
	$(FLOORS)/bin/pytest -q --disable-warnings $(FLOOR_TESTS)

mutate: ## Plant faults and see that checks catch them; takes CHAPTERS
	$(call install,data fast run)
	$(BIN)/python -m tools.sweeps.mutate $(CHAPTERS) $(if $(SAMPLE),--sample $(SAMPLE))

seeds: ## Run the checks on 20 other seeds; takes CHAPTERS and SEEDS
	$(call install,data run)
	$(BIN)/python -m tools.sweeps.seeds $(CHAPTERS) $(if $(SEEDS),--seeds $(SEEDS))

embeddings: ## Recompute the stored sentence embeddings and compare; SAMPLE=50 picks some
	$(call install,embeddings)
	$(BIN)/python -m tools.embeddings $(if $(SAMPLE),--sample $(SAMPLE))

bench: ## Time the library beside its peers; ONLY="svm" picks some
	$(call install,bench fast run teach)
	$(BIN)/python -m benchmarks $(ONLY)

assignments: ## Write handouts to assignments/release
	$(call install,run teach)
	$(BIN)/python -m tools.course.handouts

new-set: ## Start a private problem set; takes ASSIGNMENT and PRIVATE_SETS
	$(call install,run teach)
	$(BIN)/python -m tools.course.private

collect: ## Unpack an LMS's download; takes ASSIGNMENT, ZIP and ROSTER
	$(call install,run teach)
	$(BIN)/python -m tools.course.lms.collect

grade: ## Grade assignments/submitted
	$(call install,run teach)
	$(BIN)/python -m tools.course.grade

gradescope: ## Write autograders to assignments/gradescope; takes ASSIGNMENT
	$(call install,run teach)
	$(BIN)/python -m tools.course.gradescope.pack

clean: ## Remove what the build wrote
	rm -rf _build
