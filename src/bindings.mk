# make check-bindings   lints and tests the Python, Julia and Rust bindings, and compares their vectors
# make check-docs       runs the code in README.md and docs/, or in PAGES
# make bench-bindings   times each binding beside C
#
# They need python3-venv, cargo, and julia or micromamba. Other tools are installed in TOOLS.

TOOLS ?= $(abspath $(BUILD))/tools
PYTHON := $(TOOLS)/python/bin/python
JULIA := $(or $(shell command -v julia),$(TOOLS)/julia/bin/julia)
STAGE := $(abspath $(BUILD))/stage
PAGES ?= $(wildcard README.md docs/*.md)

# The bindings find the library as they would after `make install`.
AS_INSTALLED = env PATH="$(STAGE)/bin:$(dir $(PYTHON)):$(dir $(JULIA)):$$PATH" MAKEFLAGS= \
    PKG_CONFIG_PATH="$(STAGE)/lib/pkgconfig" LD_LIBRARY_PATH="$(STAGE)/lib" \
    PYTHONPATH="$(STAGE)/python" MPLBACKEND=agg CARGO_TARGET_DIR="$(STAGE)/cargo" \
    JULIA_LOAD_PATH="$(CURDIR)/src/julia:@stdlib" JULIA_DEPOT_PATH="$(STAGE)/julia:"
CRATE := --quiet --manifest-path src/rust/Cargo.toml
JOB_CRATE := --quiet --manifest-path tests/bindings/Cargo.toml

.PHONY: binding-tools stage check-bindings check-python check-pandas2 check-julia check-rust \
        check-agreement check-docs lint-python lint-rust binding-jobs bench-bindings

binding-tools: $(TOOLS)/pandas2/ready $(JULIA)

$(TOOLS)/python/ready: src/python/requirements-dev.txt
	python3 -m venv --clear $(@D)
	$(PYTHON) -m pip install --quiet --no-compile --requirement $<
	@touch $@

# Only pandas itself, to go before the newest one on the path.
$(TOOLS)/pandas2/ready: $(TOOLS)/python/ready
	rm -rf $(@D)
	$(PYTHON) -m pip install --quiet --no-compile --no-deps --target $(@D) 'pandas==2.*' pytz
	@touch $@

$(TOOLS)/julia/bin/julia:
	$(if $(shell command -v micromamba),,$(error Put julia on the PATH, or micromamba to fetch it))
	micromamba create --quiet --yes --prefix $(TOOLS)/julia --channel conda-forge 'julia=1.12'

stage: all wheel $(TOOLS)/python/ready
	$(MAKE) install PREFIX=$(STAGE) DESTDIR= LDCONFIG=true
	rm -rf $(STAGE)/python
	$(PYTHON) -m zipfile --extract $(WHEEL) $(STAGE)/python

check-bindings: check-python check-pandas2 check-julia check-rust check-agreement lint-python lint-rust

check-python: stage
	$(AS_INSTALLED) pytest --quiet -p no:cacheprovider -W error src/python/tests tests/bindings

check-pandas2: stage $(TOOLS)/pandas2/ready
	$(AS_INSTALLED) PYTHONPATH="$(TOOLS)/pandas2:$(STAGE)/python" pytest --quiet -p no:cacheprovider \
	    -W error src/python/tests --ignore-glob '*/test_dask.py' --ignore-glob '*/test_process.py'

check-julia: stage $(JULIA)
	$(AS_INSTALLED) julia --optimize=0 --threads=2 src/julia/test/runtests.jl

check-rust: stage
	$(AS_INSTALLED) cargo test $(CRATE)

lint-python: $(TOOLS)/python/ready
	$(PYTHON) -m ruff check --no-cache --config src/python/pyproject.toml .
	$(PYTHON) -m ruff format --no-cache --config src/python/pyproject.toml --check --exclude '*.md' .
	cd src/python && $(PYTHON) -m mypy --cache-dir $(STAGE)/mypy dynemb

lint-rust: stage
	for crate in "$(CRATE)" "$(JOB_CRATE)"; do cargo fmt $$crate --check && \
	    $(AS_INSTALLED) cargo clippy $$crate --all-targets -- --deny warnings || exit; done

binding-jobs: stage $(JULIA)
	$(AS_INSTALLED) sh -c '$(CC) -O2 tests/bindings/job.c $$(pkg-config --cflags --libs dynemb) \
	    -o $(STAGE)/bin/c-job'
	$(AS_INSTALLED) cargo build $(JOB_CRATE) --release

check-agreement: binding-jobs
	$(AS_INSTALLED) python tests/bindings/compare.py $(STAGE) --rows 2000 --rounds 1

bench-bindings: binding-jobs
	$(AS_INSTALLED) python tests/bindings/compare.py $(STAGE) --rows 500000 --rounds 3 --times

check-docs: stage $(JULIA)
	$(BUILD)/dynemb options --markdown | diff docs/options.md - || { echo "Run make docs."; false; }
	sh examples/demo.sh $(BUILD) >/dev/null
	$(AS_INSTALLED) python tests/package/run_docs.py $(BUILD) $(PAGES)

include src/python/wheel.mk
