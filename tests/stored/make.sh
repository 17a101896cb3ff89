#!/bin/sh
# Makes the models of one format and their answers: sh tests/stored/make.sh BUILD FORMAT
# BUILD is one of release 0.1 for format 1, and of 0.2 for format 2.
# Files of a released format must never be made again: they stand for those that users hold.
set -eu
dynemb=$(realpath "$1/dynemb")
format=$2
cd "$(dirname "$0")"
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# fit NAME FLAGS...: from the rows on standard input.
fit() {
    name=format$format-$1.dynemb
    shift
    "$dynemb" fit - --every 1d --set window=2 -o "$name" "$@"
}
printf 'node,x,y\nn0,1,0.5\nn1,0,2\nn2,1,-1\n' >"$scratch/features"
echo n8 >"$scratch/gone"

if [ "$format" = 1 ]; then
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
else
    sh rows.sh groups | fit rnne --set dims=8 --model rnne
    sh rows.sh groups | fit paper --set dims=8,8,8 --set preset=paper --until 950400
    sh rows.sh purchases | fit bipartite-none --model none --bipartite
    sh rows.sh groups | fit live --set dims=8 --directed --features "$scratch/features"
    "$dynemb" update format2-live.dynemb --remove "$scratch/gone"
    printf 'source,target,time,weight\nn1,late,990000,1\n' | "$dynemb" observe format2-live.dynemb -
fi

for model in "format$format"-*.dynemb; do
    sh answers.sh "$dynemb" "$model" >"${model%.dynemb}.expected"
done
