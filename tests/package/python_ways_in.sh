#!/bin/sh
# Runs the main job from the wheel, from `python -m build` and from the Git repository's last commit,
# in a new virtual environment outside the checkout. Usage: python_ways_in.sh WHEEL PYTHON_WITH_BUILD
set -eu
wheel=$1 builder=$2 checkout=$PWD
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
trap 'exit 1' INT TERM
cd "$outside"

runs_the_main_job() {
    venv/bin/python -I - <<'END'
import sys, dynemb
rows = [(i % 20, (i * 7 + i // 20) % 23, i % 3) for i in range(180)]
model = dynemb.DyLFG(columns="source,target,snapshot", epochs=2).fit(rows)
assert len(model.embed()) == 23 and len(model.predict()) == 10
libraries = [line for line in open("/proc/self/maps") if "libdynemb" in line]
assert libraries and all(sys.prefix in line for line in libraries)
END
    venv/bin/pip uninstall --quiet --yes dynemb 2>/dev/null
}

echo "ways in: the wheel"
case $wheel in *-py3-none-manylinux_*) ;; *) exit 1 ;; esac
test "$(python3 -m zipfile --list "$wheel" | grep -c 'licenses/LICENSE')" = 4
python3 -m venv venv
venv/bin/pip install --quiet --no-compile "$wheel"
runs_the_main_job

export BUILD=build CFLAGS=-O0 # optimising only costs time here

echo "ways in: python -m build"
"$builder" -m build --outdir dist "$checkout/src/python" >log 2>&1 || { cat log; exit 1; }
venv/bin/pip install --quiet dist/*.whl
runs_the_main_job

echo "ways in: pip, from Git"
venv/bin/pip install --quiet --no-cache-dir "git+file://$checkout#subdirectory=src/python"
runs_the_main_job
