# make check-package     uses the installed library, the archive and a vendored copy from outside
# make check-abi         compares the exports with the header, and the ABI with its baseline
# make abi-baseline      records the present ABI; run it only to add to the ABI, or for a new soname
# make check-compilers   builds without warnings on clang, for aarch64, and with musl

ABI_BASELINE := tests/package/libdynemb.abi
ABI_SCOPE := --drop-private-types --exported-interfaces-only

.PHONY: check-package check-abi abi-baseline check-compilers objects

check-package: all dist
	MAKE="$(MAKE)" sh tests/package/ways_in.sh $(BUILD) $(VERSION)
	sh tests/package/address_cap.sh $(BUILD)

$(BUILD)/libdynemb.abi: $(BUILD)/$(SONAME)
	abidw --headers-dir include $(ABI_SCOPE) --no-corpus-path --no-comp-dir-path --no-show-locs \
	    --no-elf-needed --no-architecture --out-file $@ $<

abi-baseline: $(BUILD)/libdynemb.abi
	cp $< $(ABI_BASELINE)

check-abi: $(BUILD)/libdynemb.abi $(BUILD)/libdynemb.a $(BUILD)/libdynemb.so
	$(CC) -std=c11 $(WARNINGS) -Werror -Iinclude -fsyntax-only tests/package/constants.c
	$(CXX) -std=c++17 -Wall -Wextra -Wpedantic -Wold-style-cast -Werror -Iinclude -fsyntax-only \
	    -x c++ tests/package/constants.c
	sh tests/package/exports.sh $(BUILD)
	abidiff $(ABI_BASELINE) $< || { echo "If this is meant, run make abi-baseline."; false; }

# Nothing is linked, so another target needs only the dependencies' headers, after its own. The
# build for aarch64 optimises, since some loops make GCC 12's vectoriser crash there.
ELSEWHERE = DEPENDENCY_FLAGS="$(subst -isystem,-idirafter,$(DEPENDENCY_FLAGS)) \
            -idirafter /usr/include -idirafter /usr/include/$(shell $(CC) -print-multiarch)"

objects: $(filter-out %/openblas.o,$(LIB_OBJECTS)) $(CLI_OBJECTS)

check-compilers:
	$(MAKE) BUILD=$(BUILD)/clang CC=clang CFLAGS="-O0 -Werror" all
	$(MAKE) BUILD=$(BUILD)/aarch64 CC=aarch64-linux-gnu-gcc CFLAGS="-O3 -Werror" $(ELSEWHERE) objects
	$(MAKE) BUILD=$(BUILD)/musl CC=musl-gcc CFLAGS="-O0 -Werror" $(ELSEWHERE) objects
