#!/bin/sh
# The answers that a stored model must go on giving: sh answers.sh DYNEMB MODEL
set -eu
"$1" info "$2" | grep -E '^(nodes|snapshots|rows|self_loops|newest|open|bipartite|features|width)\s'
case $2 in
*none*) ;;
*)
    "$1" embed "$2"
    "$1" similar "$2" --node n1 --top 3
    ;;
esac
"$1" predict "$2" --node n1 --new --top 100 | cut -f 2 | LC_ALL=C sort # the pairs never linked
case $2 in
*format2-*) # format 1 holds no head that still runs, so its forecasts are made anew
    "$1" predict "$2" --node n1 --top 3
    "$1" predict "$2" --node n1 --top 3 --next
    ;;
esac
case $2 in
*paper* | *rnne* | *features*) "$1" embed "$2" --hindsight ;;
esac
