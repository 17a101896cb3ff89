#!/bin/sh
# Direction, next events, unknown names, and the example of a service.
# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

score_of() { echo "$1" | dynemb score "$2" - --next | cells 3; }
is_above() { awk -v a="$1" -v b="$2" 'BEGIN { exit !(a > b) }' || fail "$1 is not above $2"; }

messages 1 9 >edges.csv
dynemb fit edges.csv --every 1d --model none --directed -o model
is_above "$(score_of n0,n1 model)" "$(score_of n1,n0 model)"
dynemb predict model --next --node n0 --top 3 --at 2024-01-09 >best
same "$(cells 1,2 <best | cut -d '|' -f 1)" "n0 n1"
same "$(dynemb score model best --next --at 2024-01-09 | cells 1,2)" "$(cells 1,2 <best)"
bad_usage "--at" dynemb score model best --next --at 2024-01-02

printf 'from,to,date\nn0,n6,2024-01-09T08:00\nn0,n6,2024-01-09T07:00\nn0,new,2024-01-10\n' >live.csv
dynemb observe model live.csv -o seen
is_above "$(score_of n0,n6 seen)" "$(score_of n0,n6 model)"
dynemb update seen
same "$(property nodes seen) $(property snapshots seen)" "13 10"

# n0 wrote to n1 on each of eight days, and n1 on to n2.
echo n1 >near
echo n2 >>near
dynemb predict model --node n0 --among near --why >why
same "$(header <why)" "source target score events reverse_events last_time target_popularity steps via"
same "$(cells 2,4-6 <why)" "n1 8 0 2024-01-08|n2 0 0 "
same "$(sed 2d why | cells 8,9)" "2 n1"

printf 'from,to,date\nn3,n4,2024-01-09T08:00\nn3,n9,2024-01-09T09:00\n' >today.csv
cp model before
dynemb surprise model today.csv >surprises
same_file model before
same "$(header <surprises): $(sed 3d surprises | cells 1-3)" \
    "source target time surprise: n3 n4 2024-01-09T08:00:00Z"
is_above "$(sed 2d surprises | cells 4)" "$(sed 3d surprises | cells 4)"

printf 'from,to,date\nn0,n1,2025-01-09\n' >far.csv
bad_data "--max-gap" dynemb observe model far.csv
dynemb observe model far.csv --max-gap none -o later
bad_usage "--batch" dynemb observe model live.csv --batch monday
bad_usage "--until" dynemb surprise model live.csv --until 2024-01-10
dynemb update model live.csv --batch monday
ends_with 0 "already applied" dynemb update model live.csv --batch monday

printf 'stranger\nn0\nother\n' >asked
bad_data "asked, line 1: unknown node 'stranger', and 1 more; --unknown nan" \
    dynemb predict model --nodes asked
same "$(dynemb predict model --nodes asked --top 1 --unknown nan 2>left | cells 1)" n0
grep -q "left out: 2" left || fail "unknown nodes were left out in silence"
same "$(dynemb predict model --nodes asked --top 1 --unknown new | cells 1)" "stranger|n0|other"
same "$(dynemb predict model --node n1 --among asked --unknown new --next | row_count)" 3

# A list for an item, known or new, scores the same when it is read back as pairs.
printf 'user,item,snapshot\n1,1,0\n1,2,0\n2,2,0\n3,3,1\n2,1,1\n1,1,2\n3,2,2\n' >ratings.csv
dynemb fit ratings.csv --bipartite --model none -o shop
dynemb predict shop --node 1 --node 8 --side target --unknown new -o best.tsv
same "$(cells 4 <best.tsv)" "target|target|target|target|target|target"
rounded() { awk 'NR > 1 { printf "%.4g ", $3 }'; }
same "$(dynemb score shop best.tsv --unknown new | rounded)" "$(rounded <best.tsv)"
dynemb predict shop --node 1 --side target --next -o best.tsv
same "$(dynemb score shop best.tsv --next | rounded)" "$(rounded <best.tsv)"
same "$(dynemb score shop best.tsv --next | cells 1,2,4)" "$(cells 1,2,4 <best.tsv)"
echo 1,2.0 >floats
bad_data "--ids integers" dynemb score shop floats --unknown new

# Under the usual headings, only the names show that the sides are swapped.
printf 'source,target\nann,tea\nbo,jam\n' >bought.csv
printf 'source,target\ntea,cy\njam,ann\n' >swapped.csv
dynemb fit bought.csv --bipartite --model none -o grocer
bad_data "seem swapped" dynemb update grocer swapped.csv
bad_data "seem swapped" dynemb observe grocer swapped.csv
dynemb update grocer swapped.csv --source target --target source
same "$(property nodes grocer)" 5

seq 1704880000 60 1704900000 | sed 's/^/n0 n7 /' | "$(dirname "$(command -v dynemb)")/examples/service" model >served
grep -q "^334 events observed" served && grep -q "goes to n7 " served || fail "$(cat served)"
