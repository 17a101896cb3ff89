/* A stable radix sort on 64-bit keys. */
#ifndef DYNEMB_BASE_SORT_H
#define DYNEMB_BASE_SORT_H

#include <stdint.h>

typedef struct {
    uint64_t key;
    union {
        double weight;
        int64_t index;
    };
} keyed_item;

/* Sorts by ascending key; `scratch` holds `count` items too.
 * Cost: O(count) for every 11 bits in which the keys differ. */
void sort_by_key(keyed_item *items, keyed_item *scratch, int64_t count);

#endif
