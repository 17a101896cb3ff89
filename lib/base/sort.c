#include "base/sort.h"

#include <string.h>

enum { FEW_ITEMS = 48, MANY_ITEMS = 2048, NARROW_DIGIT = 7, WIDE_DIGIT = 11 };

static void insertion_sort(keyed_item *items, int64_t count) {
    for (int64_t i = 1; i < count; i++) {
        keyed_item item = items[i];
        int64_t place = i;
        for (; place > 0 && items[place - 1].key > item.key; place--) {
            items[place] = items[place - 1];
        }
        items[place] = item;
    }
}

/* One counting sort, by the digit (key >> shift) & mask. */
static void distribute(keyed_item *to, const keyed_item *from, int64_t count, int32_t shift,
                       uint64_t mask) {
    int64_t next[1 << WIDE_DIGIT];
    memset(next, 0, (mask + 1) * sizeof *next);
    for (int64_t i = 0; i < count; i++) {
        next[(from[i].key >> shift) & mask]++;
    }
    int64_t total = 0;
    for (uint64_t digit = 0; digit <= mask; digit++) {
        int64_t size = next[digit];
        next[digit] = total;
        total += size;
    }
    for (int64_t i = 0; i < count; i++) {
        to[next[(from[i].key >> shift) & mask]++] = from[i];
    }
}

void sort_by_key(keyed_item *items, keyed_item *scratch, int64_t count) {
    if (count <= FEW_ITEMS) {
        insertion_sort(items, count);
        return;
    }
    uint64_t unsorted_bits = 0;
    for (int64_t i = 1; i < count; i++) {
        unsorted_bits |= items[i].key ^ items[0].key;
    }
    uint64_t mask = ((uint64_t)1 << (count < MANY_ITEMS ? NARROW_DIGIT : WIDE_DIGIT)) - 1;
    keyed_item *from = items;
    keyed_item *to = scratch;
    while (unsorted_bits != 0) {
        int32_t shift = __builtin_ctzll(unsorted_bits);
        distribute(to, from, count, shift, mask);
        unsorted_bits &= ~(mask << shift);
        keyed_item *filled = to;
        to = from;
        from = filled;
    }
    if (from != items) {
        memcpy(items, from, (size_t)count * sizeof *items);
    }
}
