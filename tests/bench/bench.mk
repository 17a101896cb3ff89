# make figures DATA=folder   reruns the README's table, or those of its rows that ROWS names
# make bench                 bench-features, then bench-bindings
# make bench-features        bench-times, then bench-instructions
# make bench-times           times every feature through C, the command and Python
# make bench-instructions    counts their instructions with Valgrind, and fails if any grows too fast
#
# The last three take the flags of features.py, such as BENCH="--nodes 1000 10000 --features drift".
# docs/performance.md describes them all.

BENCH_PYTHON = $(TOOLS)/bench/bin/python
COUNTED := $(BUILD)/counted

# Python, with the package of the build folder $(1).
bench_python = PYTHONPATH=$(abspath $(1))/bench PYTHONDONTWRITEBYTECODE=1 $(BENCH_PYTHON)

.PHONY: figures bench bench-features bench-times bench-instructions bench-programs bench-python

bench-python:
	@cmp -s tests/bench/requirements.txt $(TOOLS)/bench/ready || { \
	    python3 -m venv --clear $(TOOLS)/bench && \
	    $(BENCH_PYTHON) -m pip install --quiet --requirement tests/bench/requirements.txt && \
	    cp tests/bench/requirements.txt $(TOOLS)/bench/ready; }

bench-programs: $(BUILD)/dynemb $(BUILD)/libdynemb.so $(addprefix $(BUILD)/tests/bench/,feature generate)
	@rm -rf $(BUILD)/bench && mkdir -p $(BUILD)/bench/dynemb
	@cp src/python/dynemb/*.py $(BUILD)/libdynemb.so $(BUILD)/bench/dynemb

figures: bench-programs bench-python
	@$(call bench_python,$(BUILD)) tests/bench/figures.py $(BUILD) "$(DATA)" $(ROWS) $(BENCH)

# One after the other, so that -j cannot make them compete.
bench: bench-features
	@$(MAKE) --no-print-directory bench-bindings

bench-features: bench-times
	@$(MAKE) --no-print-directory bench-instructions

bench-times: bench-programs bench-python
	@$(call bench_python,$(BUILD)) tests/bench/features.py $(BUILD) $(BENCH)

# Valgrind is very slow at fused multiply-adds, so this build has none.
bench-instructions: bench-python
	@$(MAKE) --silent BUILD=$(COUNTED) CFLAGS="$(CFLAGS) -ffp-contract=off" bench-programs
	@$(call bench_python,$(COUNTED)) tests/bench/features.py $(COUNTED) --ways c $(BENCH) \
	    --measure instructions --threads 1
