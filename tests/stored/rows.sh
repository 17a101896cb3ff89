#!/bin/sh
# The rows that the stored models were fitted on, over eleven and a half days: sh rows.sh KIND
#   groups     ten nodes in two groups, with a row every 90 minutes
#   purchases  the same, with the targets renamed to make a second side
#   crowd      sixty nodes in six groups, with a row every 20 minutes
awk -v kind="$1" 'BEGIN {
    print "source,target,time,weight"
    for (i = 0; kind != "crowd" && i < 184; i++) {
        a = 3 * i % 10
        b = (a + 2 + 2 * (int(i / 7) % 3) + (i % 9 == 0)) % 10
        printf "n%d,%s%d,%d,%d\n", a, kind == "purchases" ? "item" : "n", b, 5400 * i, 1 + i % 3
    }
    for (i = 0; kind == "crowd" && i < 828; i++) {
        state = (75 * state + 74) % 65537
        a = state % 60
        printf "n%d,n%d,%d,1\n", a, (a + 6 * (1 + int(state / 60) % 9)) % 60, 1200 * i
    }
}'
