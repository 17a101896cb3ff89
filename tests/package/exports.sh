#!/bin/sh
# Both libraries export the header's functions, and nothing else. Usage: exports.sh BUILD
set -eu
build=$1
${CC:-cc} -E -P include/dynemb.h | grep -o 'dynemb_[a-z0-9_]*(' | tr -d '(' | sort >"$build/declared"
test -s "$build/declared"
nm -D --defined-only "$build/libdynemb.so" | awk '$2 != "A" { sub(/@.*/, "", $3); print $3 }' |
    sort | diff "$build/declared" -
nm -g --defined-only "$build/libdynemb.a" | awk 'NF == 3 { print $3 }' |
    sort | diff "$build/declared" -

# Neither asks the host for a BLAS, which could then be any that the host has loaded.
if { nm -u "$build/libdynemb.so" "$build/libdynemb.a" && readelf -d "$build/libdynemb.so"; } |
    grep -iE 'blas|lapack|fortran'; then
    exit 1
fi
