#!/bin/sh
# Cutting time, and the rules of `update`.
# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

messages 1 6 >edges.csv
bad_data "--every" dynemb info edges.csv
bad_data "one snapshot" dynemb info edges.csv --every 1y
bad_data "empty" dynemb info edges.csv --every 1m
same "$(property snapshots edges.csv --snapshots 4)" 4
same "$(property rows edges.csv --every 1d --start 2024-01-02 --until 2024-01-04)" 24
printf 'from,to,snapshot\na,b,202412\nb,c,202501\n' >months.csv
bad_data "empty" dynemb info months.csv
printf 'from,to,snapshot,weight\na,b,7,1\na,b,8,1\nb,c,8,2\n' >totals.csv
same "$(dynemb curvature totals.csv --totals | cells 1-3)" "a b 0|b c 1"

update() { dynemb update --threads 1 "$@"; }
state() { echo "$(property rows "$1") $(property snapshots "$1") $(property open "$1")"; }

quick_fit edges.csv --every 1d -o model
same "$(state model)" "60 5 true"
messages 6 8 >next.csv
cp model before
update model next.csv -o advanced
same_file model before
update model next.csv
same_file model advanced
same "$(state model)" "84 7 true"

ends_with 0 "already applied" update model next.csv
printf 'from,to,date\nn1,n5,2024-01-06T12:30\nn1,new,2024-01-07T20:00\n' >late.csv
bad_data "--late" update model late.csv
same_file model advanced
ends_with 0 "took 1 of 2 rows" update model late.csv --late drop -o dropped
update model late.csv --late merge -o merged
same "$(state dropped), $(state merged)" "85 7 true, 86 7 true"
update model --until 2024-01-08
same "$(state model)" "84 7 false"

echo n3 >leaver
update model --remove leaver
same "$(property nodes model)" 11
bad_data "unknown node 'n3'" dynemb similar model --node n3
ends_with 0 "already removed" update model --remove leaver

# Files with no times are one snapshot each.
printf 'a b\nb c\n' >monday
printf 'a c\nc d\n' >tuesday
quick_fit monday --model rnne -o daily
update daily tuesday
bad_data "--snapshot" update daily tuesday
update daily tuesday --snapshot 2
same "$(state daily)" "6 3 false"

# Two updates at once. The first holds the model while it waits on a pipe for its rows.
mkfifo slow
dynemb update daily slow &
first=$!
exec 3>slow
dynemb update daily monday 2>waiting 3>&- &
second=$!
await grep -q "waiting for another update" waiting
printf 'd e\n' >&3
exec 3>&-
wait $first
wait $second
same "$(state daily)" "9 5 false"

# Users and items may be kept apart only by chance, until an update makes item 7 a user too.
printf 'user,item,snapshot\n1,7,0\n2,8,1\n' >first-purchases.csv
printf 'user,item,snapshot\n1,8,2\n' >same-roles.csv
printf 'user,item,snapshot\n7,9,3\n' >other-role.csv
dynemb fit first-purchases.csv --model none -o purchases
dynemb update purchases same-roles.csv
bad_data "'7' has now been both" dynemb update purchases other-role.csv
bad_data "'7' has now been both" dynemb observe purchases other-role.csv
dynemb update purchases other-role.csv --no-bipartite
same "$(property nodes purchases)" 5
