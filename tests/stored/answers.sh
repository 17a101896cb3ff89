#!/bin/sh
# What a stored model answers: sh answers.sh DYNEMB MODEL
set -eu
case $2 in
*bipartite*) target=item ;;
*) target=n ;;
esac
"$1" embed "$2"
"$1" embed "$2" --hindsight
printf 'n0 @2\nn0 @1\nn3 @9\nn4 @7\n' | sed "s/@/$target/" | "$1" score "$2" -
"$1" predict "$2" --node n1 --top 3
"$1" similar "$2" --node n1 --top 3
"$1" drift "$2" | LC_ALL=C sort
