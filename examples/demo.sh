#!/bin/sh
# The main job, on a generated company of four teams. Usage: demo.sh [BUILD]
set -eu
build=$(realpath "${1:-build}")
mkdir -p "$build/demo"
cd "$build/demo"

# People write mostly to a few close colleagues. In the last week ops7 starts to work with sales.
awk 'function below(n) { seed = seed * 16807 % 2147483647; return seed % n }
function date(day) {
    if (day > 60) return sprintf("2024-03-%02d", day - 60)
    return day > 31 ? sprintf("2024-02-%02d", day - 31) : sprintf("2024-01-%02d", day)
}
BEGIN {
    seed = 1
    split("design legal ops sales", teams)
    print "from,to,date" >"messages.csv"
    print "from,to,date" >"week9.csv"
    for (day = 1; day <= 63; day++)
        for (message = 0; message < 200; message++) {
            team = 1 + below(4)
            sender = below(30)
            from = teams[team] sender
            to = teams[below(30) ? team : 1 + below(4)] (sender + 1 + below(1 + below(8))) % 30
            file = day <= 56 ? "messages.csv" : "week9.csv"
            if (day > 56 && to == "ops7") continue
            if (day > 56 && from == "ops7") to = "sales" below(30)
            print from "," to "," date(day) >file
        }
}'

# Lines up the columns and rounds the numbers, as the command does when it has a terminal.
as_on_a_terminal() {
    LC_ALL=C awk -F '\t' '{
        for (i = 1; i <= NF; i++) {
            cell[NR, i] = $i ~ /^-?[0-9]+[.][0-9e-]+$/ ? sprintf("%.4g", $i) : $i
            if ($i == "\"\"") cell[NR, i] = ""
            if (length(cell[NR, i]) > width[i]) width[i] = length(cell[NR, i])
        }
    }
    END {
        for (row = 1; row <= NR; row++)
            for (i = 1; i <= NF; i++)
                printf(i < NF ? "%-" width[i] "s  " : "%s\n", cell[row, i])
    }'
}

show() {
    printf '\n# %s\n$ dynemb' "$1"
    shift
    printf ' %s' "$@"
    echo
    "$build/dynemb" "$@" >result
    head -n 7 result | as_on_a_terminal
}

show "Fit eight weeks of messages." fit messages.csv --every 1w -o company.dynemb
show "Whose place is most like that of ops7?" similar company.dynemb --node ops7 --top 3
show "To whom will ops7 write next week, and why?" predict company.dynemb --node ops7 --top 3 --why
show "Add the ninth week." update company.dynemb week9.csv --until 2024-03-04
show "Who has just changed?" drift company.dynemb
show "Does the model beat its baselines here?" evaluate messages.csv week9.csv --every 1w --last 1
printf '\nThe files are in %s.\n' "$PWD"
