# make wheel         a manylinux wheel in build/wheel/, which needs no compiler and no BLAS
# make check-wheel   installs it, and the package from its sources and from Git, elsewhere
# make check-hosts   runs it in a fresh Debian and beside MKL; needs root, debootstrap, micromamba

WHEEL_TOOLS := $(TOOLS)/wheel/bin
WHEEL_PARTS := $(BUILD)/wheel-parts
WHEEL = $(abspath $(BUILD))/wheel/*.whl

# The Debian packages whose code is inside the wheel's library.
BUNDLED := libopenblas-dev liblapacke-dev libjansson-dev

.PHONY: wheel check-wheel check-hosts

$(WHEEL_TOOLS)/auditwheel:
	python3 -m venv --clear $(TOOLS)/wheel
	$(WHEEL_TOOLS)/pip install --quiet --no-compile 'setuptools>=77' build patchelf auditwheel

# Jansson is linked in too. manylinux promises zlib.
$(WHEEL_PARTS)/libdynemb.so: $(LIB_OBJECTS) lib/dynemb.map
	@mkdir -p $(@D)
	$(LINK) -shared -s -Wl,--version-script,lib/dynemb.map,--no-undefined $(LIB_OBJECTS) \
	    $(subst -ljansson,-l:libjansson.a,$(LIBS)) -o $@
	for name in $(BUNDLED); do cp /usr/share/doc/$$name/copyright $(@D)/LICENSE.$${name%-dev} || exit; done

# auditwheel checks what the library needs of a system, and names the oldest that will do.
wheel: $(WHEEL_PARTS)/libdynemb.so $(WHEEL_TOOLS)/auditwheel
	rm -rf $(BUILD)/wheel $(WHEEL_PARTS)/*.whl src/python/build
	MAKEFLAGS= BUILD=$(BUILD) DYNEMB_WHEEL_PARTS=$(WHEEL_PARTS) $(WHEEL_TOOLS)/pip wheel --quiet \
	    --no-deps --no-build-isolation --wheel-dir $(WHEEL_PARTS) src/python/
	PATH="$(WHEEL_TOOLS):$$PATH" auditwheel repair --wheel-dir $(BUILD)/wheel $(WHEEL_PARTS)/*.whl \
	    2>$(WHEEL_PARTS)/audit || { cat $(WHEEL_PARTS)/audit; false; }
	@echo $(WHEEL)

check-wheel: wheel
	MAKEFLAGS= sh tests/package/python_ways_in.sh $(WHEEL) $(abspath $(WHEEL_TOOLS))/python

check-hosts: all wheel
	sh examples/demo.sh $(BUILD) >/dev/null
	sh tests/package/hosts.sh $(BUILD) $(WHEEL)
