/* A stable radix sort on 64-bit keys. */
#ifndef DYNEMB_BASE_SORT_H
#define DYNEMB_BASE_SORT_H

#include <stdint.h>
#include <string.h>

typedef struct {
    uint64_t key;
    union {
        double weight;
        int64_t index;
    };
} keyed_item;

/* Keys that are in the order of the numbers. */
static inline uint64_t number_key(double number) {
    uint64_t bits = 0;
    number += 0.0; /* turns -0 into 0 */
    memcpy(&bits, &number, sizeof bits);
    return bits >> 63 ? ~bits : bits | (uint64_t)1 << 63;
}

/* Sorts by ascending key; `scratch` holds `count` items too.
 * Cost: O(count) for every 11 bits in which the keys differ. */
void sort_by_key(keyed_item *items, keyed_item *scratch, int64_t count);

#endif
