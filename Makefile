# make            the libraries, the command and the examples, in build/
# make setup      installs the Debian packages that the build needs
# make demo       fits a generated network and queries it
# make test       the tests; `make sanitize` runs them under AddressSanitizer and UBSan
# make install    under PREFIX, staged in DESTDIR; `make uninstall` takes it out again
# make wheel      the Python package, for machines with no compiler and no BLAS
# make dist       the committed sources, as build/dynemb-VERSION.tar.gz
# make lint       clang-format, clang-tidy and shellcheck; `make format` applies the first
# make docs       regenerates docs/options.md

BUILD ?= build
CFLAGS ?= -O3 -g
NM ?= nm
OBJCOPY ?= objcopy
PKG_CONFIG ?= pkg-config
LDCONFIG ?= ldconfig

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
INCLUDEDIR ?= $(PREFIX)/include
LIBDIR ?= $(PREFIX)/lib

VERSION := $(shell sed -n 's/^.define VERSION "\(.*\)"/\1/p' lib/base/version.c)
MAJOR := $(firstword $(subst ., ,$(VERSION)))
SONAME := libdynemb.so.$(MAJOR)
PACKAGES := gcc libc6-dev pkg-config libopenblas-dev liblapacke-dev zlib1g-dev libjansson-dev check \
            time

# Deferred, so that `make setup test` asks pkg-config only after it is installed.
DEPENDENCIES := zlib jansson
DEPENDENCY_FLAGS = $(patsubst -I%,-isystem %, \
                     $(shell $(PKG_CONFIG) --cflags openblas lapacke $(DEPENDENCIES)))
LIBS = $(shell $(PKG_CONFIG) --libs $(DEPENDENCIES)) -lm -pthread

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
            -Wmissing-prototypes -Wvla -Wno-psabi
# The -f flags let loops vectorise; unlike -ffast-math, they keep NaN, infinity and the order of sums.
LANGUAGE := -std=c11 -D_GNU_SOURCE -pthread -fopenmp-simd -fno-math-errno -fno-trapping-math \
            -ffp-contract=fast
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) -Iinclude $(DEPENDENCY_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP
LINK = $(CC) $(CFLAGS) $(LDFLAGS)

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
LIB_OBJECTS := $(call objects,$(sort $(wildcard lib/*/*.c))) $(BUILD)/obj/openblas.o
CLI_OBJECTS := $(call objects,$(sort $(wildcard src/cli/*.c)))
SUPPORT_OBJECTS := $(call objects,$(filter-out %/main.c,$(wildcard tests/support/*.c)))
EXAMPLES := $(patsubst %.c,$(BUILD)/%,$(wildcard examples/*.c))
TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/*/test_*.c))
GRADIENT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/*/gradient_*.c))
SCRIPT_TESTS := $(wildcard tests/*/test_*.sh)
BENCHMARKS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/bench/*.c))
C_FILES = $(wildcard include/*.h lib/*/*.[ch] src/cli/*.[ch] examples/*.[ch] tests/*/*.[ch])
FORMATTED_FILES = $(C_FILES) $(wildcard examples/cpp/*.cpp)

.PHONY: all setup demo test unit-tests gradient-tests sanitize benchmarks install uninstall dist \
        version docs lint format clean FORCE
.SECONDARY:

all: $(BUILD)/libdynemb.so $(BUILD)/libdynemb.a $(BUILD)/dynemb $(EXAMPLES)

setup:
	@dpkg -s $(PACKAGES) >/dev/null 2>&1 || { \
	    echo "Installing $(PACKAGES)"; \
	    sudo=$$([ "$$(id -u)" = 0 ] || echo sudo); $$sudo apt-get update -qq && \
	    $$sudo env DEBIAN_FRONTEND=noninteractive \
	        apt-get install -qq --no-install-recommends $(PACKAGES) >/dev/null; }

# Under -j too, nothing compiles until a requested `setup` is done.
AFTER_SETUP := $(filter setup,$(MAKECMDGOALS))

# The demo shows its results, and of the build only one line and any errors.
ifneq ($(filter demo,$(MAKECMDGOALS)),)
.SILENT:
.PHONY: announce-build
announce-build: | $(AFTER_SETUP)
	test -e $(BUILD)/dynemb || echo "Building the library and the command in $(BUILD)/"
AFTER_SETUP += announce-build
endif

$(BUILD)/obj/lib/%.o: lib/%.c | $(AFTER_SETUP)
	@mkdir -p $(@D)
	$(COMPILE) -Ilib -fPIC -fvisibility=hidden -c $< -o $@

$(BUILD)/obj/openblas.o: lib/math/bundle_openblas.sh | $(AFTER_SETUP)
	@mkdir -p $(@D)
	CC="$(CC)" NM="$(NM)" OBJCOPY="$(OBJCOPY)" PKG_CONFIG="$(PKG_CONFIG)" sh $< $@

$(BUILD)/obj/tests/%.o: tests/%.c | $(AFTER_SETUP)
	@mkdir -p $(@D)
	$(COMPILE) -Ilib -Itests -c $< -o $@

# The command and the examples see the public header alone.
$(BUILD)/obj/%.o: %.c | $(AFTER_SETUP)
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

$(BUILD)/$(SONAME): $(LIB_OBJECTS) lib/dynemb.map
	$(LINK) -shared -Wl,-soname,$(SONAME),--version-script,lib/dynemb.map,--no-undefined \
	    $(LIB_OBJECTS) $(LIBS) -o $@

$(BUILD)/libdynemb.so: $(BUILD)/$(SONAME)
	ln -sf $(SONAME) $@

# One object whose internal symbols are local, so that they cannot clash with a host's.
$(BUILD)/libdynemb.a: $(LIB_OBJECTS)
	$(CC) -r -nostdlib $^ -o $(BUILD)/obj/dynemb.o
	$(OBJCOPY) --wildcard --keep-global-symbol='dynemb_*' $(BUILD)/obj/dynemb.o
	@rm -f $@
	$(AR) rcs $@ $(BUILD)/obj/dynemb.o

$(BUILD)/dynemb: $(CLI_OBJECTS) $(BUILD)/libdynemb.a
	$(LINK) $^ $(LIBS) -o $@

$(BUILD)/examples/%: $(BUILD)/obj/examples/%.o $(BUILD)/libdynemb.so
	@mkdir -p $(@D)
	$(LINK) $< -L$(BUILD) -ldynemb -Wl,-rpath,'$$ORIGIN/..' -lm -o $@

# Tests reach internal functions through this archive.
$(BUILD)/obj/internal.a: $(LIB_OBJECTS) $(SUPPORT_OBJECTS)
	@rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/tests/bench/%: $(BUILD)/obj/tests/bench/%.o $(BUILD)/obj/internal.a
	@mkdir -p $(@D)
	$(LINK) $^ $(LIBS) -o $@

$(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(BUILD)/obj/tests/support/main.o $(BUILD)/obj/internal.a
	@mkdir -p $(@D)
	$(LINK) $^ $(shell $(PKG_CONFIG) --libs check) $(LIBS) -o $@

demo: all
	@sh examples/demo.sh $(BUILD)

benchmarks: $(BENCHMARKS)

test: unit-tests
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/float64 \
	    CPPFLAGS="$(CPPFLAGS) -DDYNEMB_FLOAT64" gradient-tests

# Each test is a target, so that -j runs them side by side: make build/tests/table/test_frame.run
unit-tests: $(TESTS:=.run) $(SCRIPT_TESTS:=.run)
gradient-tests: $(GRADIENT_TESTS:=.run)

%.sh.run: %.sh all FORCE
	@sh $< $(BUILD)

%.run: % FORCE
	@$<

FORCE:

# Every fit trains the heads, whose dense loops run 40 times slower when each access is checked. So
# the unit and thread tests leave that one file unchecked, and the gradient tests check it.
UNCHECKED := -O3 -fno-sanitize=all
SANITIZED := -O1 -g1 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
$(BUILD)/obj/lib/nn/perceptron.o: override CFLAGS += $(PERCEPTRON_FLAGS)

sanitize: | $(AFTER_SETUP)
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/sanitize unit-tests CFLAGS="$(SANITIZED)" \
	    PERCEPTRON_FLAGS="$(UNCHECKED)"
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/sanitize/float64 gradient-tests \
	    CFLAGS="$(SANITIZED)" CPPFLAGS="$(CPPFLAGS) -DDYNEMB_FLOAT64"

FILL_IN = sed -e 's|@PREFIX@|$(PREFIX)|; s|@INCLUDEDIR@|$(INCLUDEDIR)|; s|@LIBDIR@|$(LIBDIR)|' \
              -e 's|@VERSION@|$(VERSION)|; s|@MAJOR@|$(MAJOR)|; s|@DEPENDENCIES@|$(DEPENDENCIES)|'
install_filled = install -D -m 644 /dev/null "$(DESTDIR)$(LIBDIR)/$(2)/$(1)" && \
                 $(FILL_IN) pkgconfig/$(1).in >"$(DESTDIR)$(LIBDIR)/$(2)/$(1)"
REFRESH_LOADER = if [ -z "$(DESTDIR)" ] && [ "$$(id -u)" = 0 ]; then $(LDCONFIG); fi

install: $(BUILD)/$(SONAME) $(BUILD)/libdynemb.a $(BUILD)/dynemb
	$(if $(filter-out /%,$(firstword $(PREFIX))),$(error PREFIX must be an absolute path))
	install -D -m 755 -t "$(DESTDIR)$(BINDIR)" $(BUILD)/dynemb
	install -D -m 644 -t "$(DESTDIR)$(INCLUDEDIR)" include/dynemb.h
	install -D -m 644 -t "$(DESTDIR)$(LIBDIR)" $(BUILD)/libdynemb.a
	$(call install_filled,dynemb.pc,pkgconfig)
	$(call install_filled,dynemb-config.cmake,cmake/dynemb)
	$(call install_filled,dynemb-config-version.cmake,cmake/dynemb)
	install -m 755 $(BUILD)/$(SONAME) "$(DESTDIR)$(LIBDIR)/libdynemb.so.$(VERSION)"
	ln -sf libdynemb.so.$(VERSION) "$(DESTDIR)$(LIBDIR)/$(SONAME)"
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/libdynemb.so"
	@$(REFRESH_LOADER)

uninstall:
	rm -f "$(DESTDIR)$(BINDIR)/dynemb" "$(DESTDIR)$(INCLUDEDIR)/dynemb.h"
	rm -f $(addprefix "$(DESTDIR)$(LIBDIR)"/,libdynemb.a libdynemb.so $(SONAME) \
	    libdynemb.so.$(VERSION) pkgconfig/dynemb.pc)
	rm -rf "$(DESTDIR)$(LIBDIR)/cmake/dynemb"
	@$(REFRESH_LOADER)

dist:
	@mkdir -p $(BUILD)
	git archive --prefix=dynemb-$(VERSION)/ -o $(BUILD)/dynemb-$(VERSION).tar.gz HEAD

version:
	@echo $(VERSION)

docs: $(BUILD)/dynemb
	$< options --markdown >docs/options.md

lint: $(patsubst %,%.tidy,$(filter %.c,$(C_FILES)))
	clang-format --dry-run --Werror $(FORMATTED_FILES)
	shellcheck --external-sources --severity=warning .ci/run \
	    $(wildcard lib/*/*.sh examples/*.sh tests/*/*.sh)

# Following paths is nine tenths of clang-tidy's time. So it has a budget for each function, and
# leaves out the tests, whose paths all run under the sanitizers.
%.tidy: % FORCE
	@clang-tidy --quiet $(if $(filter tests/%,$<),'--checks=-clang-analyzer-*') $< -- \
	    $(LANGUAGE) $(WARNINGS) -fno-caret-diagnostics -Iinclude -Ilib -Itests $(DEPENDENCY_FLAGS) \
	    -Xclang -analyzer-config -Xclang max-nodes=30000

format:
	clang-format -i $(FORMATTED_FILES)

clean:
	rm -rf $(BUILD)

-include tests/package/package.mk tests/fuzz/fuzz.mk tests/bench/bench.mk src/bindings.mk
-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d)
