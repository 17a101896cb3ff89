#!/bin/sh
# Model files of each released format still load, give the answers that they gave, and update.
stored=$(realpath "$(dirname "$0")")
# shellcheck source=tests/cli/common.sh
. "$stored/../cli/common.sh"

printf 'source,target,time\nn1,first,1036800\nn2,second,1040000\n' >later.csv
for model in "$stored"/*.dynemb; do
    sh "$stored/answers.sh" dynemb "$model" | tr '\t' '\n' >actual
    # Numbers may differ in their last digits on another processor or BLAS.
    tr '\t' '\n' <"${model%.dynemb}.expected" | paste - actual | awk -F '\t' '
        $1 == $2 || ($1 == $1 + 0 && $2 == $2 + 0 && ($1 - $2) ^ 2 < 1e-8 * (1 + $1 ^ 2)) { next }
        { print "cell " NR ": expected " $1 ", and got " $2; exit 1 }' || fail "$model has changed"
    dynemb update "$model" later.csv -o advanced
    same "$(property nodes advanced)" $(($(property nodes "$model") + 2))
    same "$(property snapshots advanced)" 13
done
