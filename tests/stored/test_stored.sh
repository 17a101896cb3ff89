#!/bin/sh
# Model files of each released format still load, give the answers that they gave, and update.
stored=$(realpath "$(dirname "$0")")
# shellcheck source=tests/cli/common.sh
. "$stored/../cli/common.sh"

# gives_expected MODEL EXPECTED. Numbers may differ in their last digits on another processor.
gives_expected() {
    sh "$stored/answers.sh" dynemb "$1" | tr '\t' '\n' >actual
    tr '\t' '\n' <"$2" | paste - actual | awk -F '\t' '
        $1 == $2 || ($1 == $1 + 0 && $2 == $2 + 0 && ($1 - $2) ^ 2 < 1e-6 * (1 + $1 ^ 2)) { next }
        { print "cell " NR ": expected " $1 ", and got " $2; exit 1 }' || fail "$1 has changed"
}

printf 'source,target,time,weight\nn1,first,1036800,1\nn2,second,1040000,1\n' >later.csv
echo nobody >nobody
for model in "$stored"/*.dynemb; do
    gives_expected "$model" "${model%.dynemb}.expected"

    # Saved again with no change, it is in the present format, and still the same.
    saved=$(basename "$model")
    side=$([ "$(property bipartite "$model")" = false ] || echo --side=source)
    # shellcheck disable=SC2086 # no word, or one
    dynemb update "$model" --remove nobody $side -o "$saved" 2>/dev/null
    head -c 100 "$saved" | grep -aq '"dynemb.format":"2"' || fail "$saved is not in format 2"
    gives_expected "$saved" "${model%.dynemb}.expected"

    dynemb update "$model" later.csv --refresh -o advanced 2>/dev/null
    same "$(property nodes advanced)" $(($(property nodes "$model") + 2))
    same "$(property snapshots advanced)" 13
done

# A batch from before the migration is still known, in whole and in part.
sh "$stored/rows.sh" groups >groups.csv
dynemb update format1-open.dynemb groups.csv 2>&1 | grep -q already || fail "a retry counted"
(head -n 1 groups.csv && tail -n 3 groups.csv && echo n1,n2,999999,1) >overlap.csv
bad_data "repeats one" dynemb update format1-open.dynemb overlap.csv
dynemb update format1-open.dynemb overlap.csv --late drop 2>/dev/null
same "$(property rows format1-open.dynemb)" 185

# Links in the crowd stay within groups, whose names are alike modulo 6, and so do its forecasts.
same "$(dynemb predict "$stored/format1-cosine.dynemb" --top 100 | sed 1d | tr -d n |
    awk '$1 % 6 == $2 % 6' | wc -l)" 100
