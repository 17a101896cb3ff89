#!/bin/sh
# A stored model of 0.1's default DyLFG moves to the new design at its first update, and says so.
stored=$(realpath "$(dirname "$0")/../stored")
# shellcheck source=tests/cli/common.sh
. "$stored/../cli/common.sh"

dynemb embed "$stored/format1-cosine.dynemb" >before
printf 'source,target,time\nn1,n7,950500\n' >first.csv
dynemb update "$stored/format1-cosine.dynemb" first.csv -o moved 2>said
grep -q "new design" said || fail "the move was silent"
dynemb embed moved >after

# The mean cosine of a node's eight structural coordinates, before and after. Unaligned, it is
# near 0.
cosine=$(paste before after | awk 'NR > 1 {
    ab = aa = bb = 0
    for (i = 2; i <= 9; i++) { ab += $i * $(i + 10); aa += $i ^ 2; bb += $(i + 10) ^ 2 }
    sum += ab / sqrt(aa * bb)
} END { print int(100 * sum / (NR - 1)) }')
[ "$cosine" -ge 50 ] || fail "the mean cosine is $cosine%"
[ "$cosine" -lt 100 ] || fail "the vectors did not move"
! grep -aq table.values moved || fail "the trained rows are still stored"

printf 'source,target,time\nn1,n7,1040000\n' >second.csv
dynemb update moved second.csv 2>said
! grep -q "new design" said || fail "it moved twice"
