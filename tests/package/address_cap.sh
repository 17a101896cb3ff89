#!/bin/sh
# Under each cap on address space, a fit runs out of memory or gives the usual model, and never
# spins. The sanitizers cannot run under a cap. Usage: address_cap.sh BUILD
# shellcheck disable=SC3045 # dash and bash both have ulimit -v
set -eu
dynemb=$(realpath "$1/dynemb")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
awk 'BEGIN { print "source,target,snapshot"
             for (i = 0; i < 30000; i++) print i % 5003 "," i * 7 % 4999 "," i % 3 }' >edges.csv
fit() { timeout 60 "$dynemb" fit edges.csv --threads 4 --set epochs=1 -o "$1"; }

fit expected
refused=0 fitted=0
for megabytes in 48 56 72 100 150 300 600; do
    (ulimit -v $((megabytes * 1024)) && timeout 60 "$dynemb" --version >/dev/null)
    if (ulimit -v $((megabytes * 1024)) && fit model 2>message); then
        cmp expected model
        fitted=$((fitted + 1))
    else
        grep -q "out of memory" message || { echo "under $megabytes MB:" && cat message && exit 1; }
        refused=$((refused + 1))
    fi
done
echo "address caps: $refused out of memory, $fitted fitted"
test $refused -gt 0 && test $fitted -gt 0
