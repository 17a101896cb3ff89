#!/bin/sh
# Makes the models of format 1 and their answers, with release 0.1: sh tests/stored/make.sh BUILD
# Files of a released format must never be made again: they stand for those that users hold.
set -eu
dynemb=$(realpath "$1/dynemb")
cd "$(dirname "$0")"
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# fit NAME FLAGS...: from the rows on standard input.
fit() {
    name=format1-$1.dynemb
    shift
    "$dynemb" fit - --every 1d --set window=2 -o "$name" "$@"
}
printf 'node,x,y\nn0,1,0.5\nn1,0,2\nn2,1,-1\n' >"$scratch/features"
echo n8 >"$scratch/gone"

sh rows.sh groups | fit dylfg --set epochs=20 --set dims=8,8,8 --features "$scratch/features"
sh rows.sh groups | fit rnne --set epochs=20 --set dims=8 --model rnne
sh rows.sh groups | fit open --set dims=8,8,8
sh rows.sh groups | fit paper --set dims=8,8,8 --set preset=paper --until 950400
sh rows.sh groups | fit rnne-paper --set dims=8 --model RNNE --set preset=Paper --until 950400
sh rows.sh groups | fit features --set dims=8 --model rnne --features "$scratch/features"
sh rows.sh purchases | fit bipartite --set dims=8,8,8 --bipartite
sh rows.sh crowd | fit cosine --set dims=8,8,8 --until 950400
sh rows.sh groups | fit removal --set dims=8,8,8
"$dynemb" update format1-removal.dynemb --remove "$scratch/gone"

for model in format1-*.dynemb; do
    sh answers.sh "$dynemb" "$model" >"${model%.dynemb}.expected"
done
