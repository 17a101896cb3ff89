#!/bin/sh
# A job that is given just the memory that it asks for stays within it.
# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

if grep -q __asan_init "$(command -v dynemb)"; then
    exit # a sanitizer's own memory would count too
fi

# stays_within ARGUMENTS...
stays_within() {
    bad_data memory_limit dynemb "$@" --set memory_limit=1
    asked=$(sed 's/.*needs about \([0-9]*\) MB.*/\1/' stderr)
    /usr/bin/time -f %M -o peak dynemb "$@" --set memory_limit="$asked"
    [ $(($(cat peak) / 1024)) -le "$asked" ] || fail "$*: $(cat peak) KB is past $asked MB"
}

awk 'BEGIN {
    print "source,target,time"
    for (i = 0; i < 40000; i++) printf "%d,%d,%d\n", i * 7919 % 20011, i * i % 20011, i
}' >rows.csv
for model in dylfg rnne; do
    set -- fit rows.csv --every 17000 --model $model --set max_epochs=1 --threads 2 -o model
    stays_within "$@"
    stays_within "$@" --checkpoint checkpoint --checkpoint-every 0
    stays_within update model --until 51000 --threads 2 -o next
done
