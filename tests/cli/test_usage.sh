#!/bin/sh
# Help, exit statuses, and the checks on flags and output paths.
# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

for command in info fit update observe embed score predict similar drift surprise curvature evaluate options; do
    dynemb $command --help | grep -q "^  dynemb $command" || fail "$command has no example"
    dynemb --help | grep -q "^  $command " || fail "the overview lacks $command"
done
same "$(dynemb help fit)" "$(dynemb fit -h)"
dynemb --version | grep -q '^dynemb [0-9]*\.[0-9]*\.[0-9]*$' || fail "no version"
for option in preset epochs dims window curvature; do
    dynemb options | grep -q "^ *$option" || fail "options lacks $option"
    dynemb options --markdown | grep -q "\`$option\`" || fail "the page lacks $option"
done

messages 1 5 >edges.csv
bad_usage Usage dynemb
bad_usage "no command 'fti'" dynemb fti
bad_usage "needs MODEL PAIRS" dynemb score model
bad_usage "did not expect 'more'" dynemb embed model more
bad_usage "-o MODEL" dynemb fit edges.csv --every 1d
bad_usage "no flag '--nonsense'" dynemb info edges.csv --nonsense
bad_usage "--set epochs=VALUE" dynemb fit edges.csv --epochs 3
bad_usage "'epochs'" dynemb fit edges.csv --set epoch=3
bad_usage "NAME=VALUE" dynemb fit edges.csv --set epochs
bad_usage "needs a value" dynemb info edges.csv --every --json
bad_usage "takes no value" dynemb info edges.csv --json=yes
bad_usage "does not apply" dynemb embed model --every 1d
bad_usage "does not apply" dynemb update model edges.csv --set dims=8
bad_usage "error|nan" dynemb score model edges.csv --unknown zero
bad_usage "--top" dynemb predict model --top 0
bad_usage "--node" dynemb similar model
bad_usage "--labels" dynemb evaluate edges.csv --every 1d --task classify
bad_usage "--at needs --next" dynemb score model edges.csv --at 2024-01-09
bad_usage "--next needs --node" dynemb predict model --next
bad_usage "--checkpoint FILE" dynemb fit edges.csv -o model --checkpoint-every 1
bad_data "absent.csv: No such file" dynemb info absent.csv
bad_data "edges.csv: not a model" dynemb embed edges.csv
: >empty.csv
bad_data "no rows in empty.csv" dynemb info empty.csv

# An output that cannot be written, or that would destroy an input, is refused before any work.
cp edges.csv copy.csv
bad_data "cannot write absent/model" dynemb fit edges.csv -o absent/model
bad_data "directory" dynemb fit edges.csv -o .
bad_usage "overwrite the input" dynemb curvature edges.csv --every 1d -o ./edges.csv
bad_usage "looks like an input" dynemb fit --every 1d -o copy.csv edges.csv
same_file edges.csv copy.csv
bad_data "No space left" dynemb curvature edges.csv --every 1d -o /dev/full
bad_data "No space left" dynemb info edges.csv --every 1d --json -o /dev/full
for ending in parquet XLSX csv.zst npy json; do
    bad_usage "cannot write table.$ending" dynemb curvature absent.csv -o table.$ending
done

# JSON replaces a file whole, so a second link to the old one keeps its contents.
echo old >facts.json
ln facts.json earlier
dynemb info edges.csv --every 1d --json -o facts.json
same "$(cat earlier) $(head -c 1 facts.json)" "old {"

# A reader that leaves early is no error to report.
awk 'BEGIN { for (i = 0; i < 20000; i++) print i, i + 1 }' >path
same "$(env --default-signal=PIPE dynemb curvature path 2>stderr | head -n 1 | wc -l)$(cat stderr)" 1
