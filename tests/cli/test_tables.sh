#!/bin/sh
# Tables through the whole command. tests/table covers each form of a table in detail.
# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

printf '1 2 100\n2 2 200\n2 3 300\n' >plain
bad_data "plain, line 1: '1 2 100' has 3 columns" dynemb info plain
gzip -c plain | dynemb info - --columns source,target,time --every 100 --json -o facts
same "$(grep -E '"(nodes|snapshots|rows|self_loops)"' facts | tr -d ' \n')" \
    '"nodes":3,"snapshots":3,"rows":3,"self_loops":1,'
printf 'src,dst,created_at\na,b,2024-01-01\nb,c,2024-02-01\n' >created.csv
bad_data "give --time created_at" dynemb info created.csv
same "$(property snapshots created.csv --time created_at --every 1mo)" 2
printf 'from,to,date\na,b,03/04/2021\nb,c,05/06/2021\n' >unclear.csv
bad_data "--date-order" dynemb info unclear.csv --every 1mo
same "$(property oldest unclear.csv --every 1mo --date-order dmy)" 2021-04-03
bad_data "line 2: the weight -1" dynemb info - --columns source,target,weight <<END
a b 1
b c -1
END

# Names that other tools spoil come back from both forms of output as the same nodes.
printf '%s\n' source,target 007,7 NA,1e5 '#general,=1+1' 9007199254740993,9007199254740992 \
    '"a ""b""","c,d"' '"two' 'lines",-5' "$(printf '"tab\there",\033[2J')" >names.csv
quick_fit names.csv -o model
same "$(property nodes model)" 14
dynemb score model names.csv -o scores.tsv
dynemb score model names.csv -o scores.csv
same "$(dynemb score model scores.csv)" "$(cat scores.tsv)"
same "$(dynemb score model scores.tsv)" "$(cat scores.tsv)"
grep -q ",'=1+1," scores.csv && grep -q ',-5,' scores.csv || fail "a formula is not guarded"
bad_data "unknown node '?[2J?'" dynemb similar model --node "$(printf '\033[2J\302\233')"

# The time zone changes nothing. tests/reliability/test_locale.c tries a locale.
messages 1 5 >edges.csv
TZ=UTC quick_fit edges.csv --every 1d -o here
TZ=XYZ-13 quick_fit edges.csv --every 1d -o there
same_file here there

printf 'node,size\nn0,1\nn1,2\nloner,3\n' >features.csv
quick_fit edges.csv --every 1d --features features.csv -o model
same "$(property features model) $(property nodes model)" "1 13"
[ -n "$(dynemb embed model | grep loner | cut -f 2- | tr -d '\t0')" ] ||
    fail "a node with only features has no vector"

# A model reads later files as it read its first, and says how many rows it skipped.
printf 'what;who;day\ntea;ann;2024-01-01\njam;bo;2024-01-02\n;bo;2024-01-02\n' >sales.csv
printf 'node,age\nann,30\nbo,40\n' >people.csv
printf 'node,side,price\ntea,target,2\njam,target,3\n' >goods.csv
ends_with 0 "missing source or target: 1" quick_fit sales.csv --every 1d --bipartite --source who \
    --target what --time day --missing skip --features people.csv --features goods.csv -o shop
printf 'what;who;day\ntea;bo;2024-01-03\n' | dynemb update shop -
same "$(property nodes shop) $(property features shop)" "4 2"
