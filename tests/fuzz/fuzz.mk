# make fuzz         each parser under libFuzzer, for FUZZ_SECONDS; or fuzz-table, -date or -model
# make tsan         the tests of threads, under ThreadSanitizer
# make check-blas   the tests that call OpenBLAS, on its oldest and newest kernels
# make coverage     the share of lib/'s lines that the tests run; fails below 95%

FUZZ_SECONDS ?= 600
FUZZ_FLAGS := -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all \
              -Wno-pass-failed -DMAX_LINE_BYTES=256
FUZZ_ARGUMENTS_table := -max_len=1200 -len_control=10 -dict=$(CURDIR)/tests/fuzz/text.dict
FUZZ_ARGUMENTS_date := -max_len=80 -dict=$(CURDIR)/tests/fuzz/text.dict
FUZZ_ARGUMENTS_model := -max_len=200000 $(CURDIR)/tests/stored
THREAD_TESTS := reliability/test_threads

.PHONY: fuzz fuzzers tsan check-blas coverage

fuzz: fuzz-table fuzz-date fuzz-model

fuzzers:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/fuzz CC=clang CFLAGS="$(FUZZ_FLAGS)" \
	    $(patsubst %.c,$(BUILD)/fuzz/%,$(wildcard tests/fuzz/*.c))

$(BUILD)/tests/fuzz/%: $(BUILD)/obj/tests/fuzz/%.o $(BUILD)/obj/internal.a
	@mkdir -p $(@D)
	$(LINK) -fsanitize=fuzzer $^ $(LIBS) -o $@

# The corpus grows from run to run, and a finding is left beside it.
fuzz-%: fuzzers
	@mkdir -p $(BUILD)/fuzz/corpus/$*
	cd $(BUILD)/fuzz && tests/fuzz/fuzz_$* -max_total_time=$(FUZZ_SECONDS) -timeout=30 \
	    -verbosity=0 -print_final_stats=1 corpus/$* $(FUZZ_ARGUMENTS_$*)

# This test stands between the library and the allocator. Static zlib and Jansson go the same way.
$(BUILD)/tests/reliability/test_allocation: $(BUILD)/obj/tests/reliability/test_allocation.o \
        $(BUILD)/obj/tests/support/main.o $(BUILD)/obj/internal.a
	@mkdir -p $(@D)
	$(LINK) $^ -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free,--wrap=strdup \
	    -Wl,--wrap=pthread_create -l:libz.a -l:libjansson.a \
	    $(shell $(PKG_CONFIG) --libs check) $(LIBS) -o $@

tsan:
	@TSAN_OPTIONS="halt_on_error=1 die_after_fork=0" \
	    $(MAKE) --no-print-directory BUILD=$(BUILD)/tsan CFLAGS="-O1 -g1 -fsanitize=thread" \
	    PERCEPTRON_FLAGS="$(UNCHECKED)" $(THREAD_TESTS:%=$(BUILD)/tsan/tests/%.run)

# With no name, the library takes the widest set that the processor has.
check-blas: $(BUILD)/tests/math/test_blas $(BUILD)/tests/math/test_logistic
	for test in $^; do OPENBLAS_CORETYPE=Prescott $$test && OPENBLAS_CORETYPE= $$test || exit; done

coverage:
	@mkdir -p $(BUILD)/coverage && find $(BUILD)/coverage -name '*.gcda' -delete
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/coverage --keep-going unit-tests \
	    CFLAGS="-O1 -fno-inline --coverage -fprofile-update=prefer-atomic"
	@sh tests/reliability/coverage.sh $(BUILD)/coverage
