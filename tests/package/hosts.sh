#!/bin/sh
# Runs the wheel in a fresh Debian with no compiler and no BLAS, and in a conda environment with MKL.
# Both are kept in BUILD/hosts for the next run. Usage, as root: hosts.sh BUILD WHEEL
set -eu
build=$(realpath "$1") wheel=$2
debian=$build/hosts/debian conda=$build/hosts/conda
mkdir -p "$build/hosts"

echo "hosts: a fresh Debian"
[ -x "$debian/usr/bin/python3" ] ||
    debootstrap --variant=minbase --include=python3-venv bookworm "$debian" >/dev/null
test -z "$(find "$debian/usr" -name 'lib*blas*' -o -name 'lib*lapack*' -o -name cc -o -name gcc -type l)"
rm -rf "$debian/job"
mkdir -p "$debian/job/build"
cp -r "$build/demo" "$debian/job/build"
awk '/^```/ { inside = /python$/; next } inside' README.md >"$debian/job/readme.py"
test -s "$debian/job/readme.py"
# The wheels are fetched out here, so that the new system needs no network.
python3 -m pip download --quiet --only-binary :all: --python-version 3.11 \
    --dest "$debian/job/wheels" "${wheel}[plot]"
env -i PATH=/usr/sbin:/usr/bin chroot "$debian" sh -ec 'cd /job && python3 -m venv venv
    venv/bin/pip install --quiet --no-compile --no-index --find-links wheels "dynemb[plot]"
    venv/bin/python readme.py'

echo "hosts: conda, with MKL"
[ -x "$conda/bin/python" ] || micromamba create --quiet --yes --prefix "$conda" \
    --channel conda-forge python pip numpy pandas 'libblas=*=*mkl'
"$conda/bin/python" -m pip install --quiet --root-user-action ignore --force-reinstall --no-deps "$wheel"
timeout -s KILL 300 "$conda/bin/python" tests/package/beside_mkl.py "$build"
