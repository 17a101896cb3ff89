#!/bin/sh
# The columns, rows and order of each command's output, for both models.
# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

is_descending() { sed 1d | cut -f "$1" | LC_ALL=C sort -c -s -g -r || fail "not best first"; }

messages 1 7 >edges.csv
printf 'n3 n4\nn0 n6\nn3 n4\n' >pairs
printf 'source,target\nn0,n1\n\nn1,stranger\n' >strangers.csv
printf 'n5\nn7\n' >few
for model in dylfg rnne; do
    quick_fit edges.csv --every 1d --model $model --set window=3 -o model
    same "$(property model model) $(property nodes model) $(property rows model)" "$model 12 72"
    same "$(dynemb embed model | cells 1)" "n0|n1|n2|n3|n4|n5|n6|n7|n8|n9|n10|n11"
    same "$(dynemb embed model | header | wc -w)" $(($(property width model) + 1))
    same "$(dynemb embed model --hindsight | header | cut -d ' ' -f 1,2)" "node snapshot"
    same "$(dynemb embed model --hindsight | row_count)" 36
    dynemb embed model -o vectors.csv
    same "$(tr , '\t' <vectors.csv)" "$(dynemb embed model)"
    dynemb embed model -o vectors.w2v
    same "$(header <vectors.w2v)" "12 $(property width model)"
    dynemb embed model -o vectors.npy
    same "$(head -c 6 vectors.npy | tail -c 5) $(row_count <vectors.names.tsv)" "NUMPY 12"

    dynemb score model pairs >scores
    same "$(header <scores): $(cells 1,2 <scores)" "source target score: n3 n4|n0 n6|n3 n4"
    awk 'NR == 2 { usual = $3 } NR == 3 { exit !(usual > $3) }' scores || fail "n0 n6 is likelier"
    bad_data "strangers.csv, line 4: unknown node 'stranger'; --unknown nan" \
        dynemb score model strangers.csv
    same "$(dynemb score model strangers.csv --unknown nan | sed 2d | cells 2,3)" "stranger nan"

    dynemb predict model --top 7 >top
    same "$(header <top) $(row_count <top)" "source target score 7"
    is_descending 3 <top
    same "$(dynemb score model top)" "$(cat top)"
    same "$(dynemb predict model --node n3 --node n0 --top 1 | cells 1)" "n3|n0"
    same "$(dynemb predict model --nodes few --top 1 | cells 1)" "n5|n7"
    same "$(dynemb predict model --node n6 --among few | sed 1d | cut -f 2 | sort)" "$(cat few)"
    same "$(dynemb predict model --node n6 --among few --new | row_count)" 0
    same "$(dynemb predict model --top 99999999999 | row_count)" 66
    bad_data "unknown node 'stranger'" dynemb predict model --node stranger

    dynemb similar model --node n3 --top 20 >alike
    same "$(header <alike) $(row_count <alike)" "node similarity 11"
    is_descending 2 <alike

    dynemb drift model >changes
    same "$(header <changes) $(row_count <changes)" "node snapshot score flagged reason measure expected seen role 12"
    same "$(sed 1d changes | cut -f 2 | uniq)" 4 # the sixth day is still open
    is_descending 3 <changes
done

# A model with no encoder does everything but give vectors.
dynemb fit edges.csv --every 1d --model none -o plain
messages 7 9 | dynemb update plain -
echo n5 | dynemb update plain --remove -
same "$(property model plain) $(property nodes plain) $(property rows plain)" "none 11 96"
same "$(dynemb predict plain --node n0 --top 1 | cells 1) $(dynemb drift plain | row_count)" "n0 11"
same "$(dynemb score plain pairs | row_count)" 3
bad_data "no vectors" dynemb embed plain
bad_data "no vectors" dynemb similar plain --node n0

# In a triangle, each edge has curvature 1/2.
same "$(printf 'a b\nb c\nc a\nb a\n' | dynemb curvature - | tr '\t\n' ' |')" \
    "source target snapshot curvature|a b 0 0.5|a c 0 0.5|b c 0 0.5|"

evaluate() { dynemb evaluate edges.csv --threads 1 --set dims=8,8,8 --set epochs=1 "$@"; }
same "$(evaluate --every 1d --last 2 | sed 1d | cut -f 1 | uniq | paste -sd ' ')" "3 4 mean"
evaluate --every 1d --last 1 --json | grep -q '"mean": \[' || fail "no mean in the JSON"
seq 0 11 | awk '{ print "n" $1, ($1 < 6 ? "east" : "west") }' >labels
evaluate --every 1d --model rnne --task classify --labels labels | grep -q '^mean' ||
    fail "no mean for classify"

# User 1 is not item 1.
printf 'user,item,snapshot\n1,1,0\n1,2,0\n2,2,0\n3,3,1\n2,1,1\n1,1,2\n3,2,2\n' >ratings.csv
quick_fit ratings.csv --bipartite -o sides
same "$(property nodes sides) $(property self_loops sides)" "6 0"
same "$(dynemb predict sides --top 99 | row_count)" 9
same "$(dynemb similar sides --node 1 | cells 3)" "source|source"
same "$(dynemb similar sides --node 1 --side target | cells 3)" "target|target"
for query in embed drift predict; do
    dynemb $query sides | header | grep -qw side || fail "$query does not say the side"
done

# One rule for a name with no side, whether it comes from --node or from --nodes.
asked_side() {
    echo "$2" >asked
    same "$(dynemb predict "$1" --nodes asked)" "$(dynemb predict "$1" --node "$2")"
    dynemb predict "$1" --nodes asked --top 1 | cells 4
}
same "$(asked_side sides 1)" source
printf 'user,item,snapshot\nann,tea,0\nbo,jam,0\nann,jam,1\n' >shop.csv
quick_fit shop.csv --bipartite -o shop
same "$(asked_side shop ann) $(asked_side shop jam)" "source target"
echo 3,9,2 >>ratings.csv
quick_fit ratings.csv --bipartite -o sides
bad_data "the target side has that name" dynemb predict sides --node 9
