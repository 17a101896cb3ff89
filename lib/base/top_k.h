/* The best few of many pairs, whatever the order in which they are offered. */
#ifndef DYNEMB_BASE_TOP_K_H
#define DYNEMB_BASE_TOP_K_H

#include "base/memory.h"

#include <math.h>

/* Equal scores rank by source, then by target. */
typedef struct {
    double score;
    int32_t source, target;
} ranked_pair;

typedef struct {
    ranked_pair *pairs; /* a heap with the worst on top, until it is sorted */
    int64_t count, capacity;
} top_k;

/* `capacity` is at least 1. */
top_k top_k_take(memory_pool *pool, int64_t capacity);

/* Cost: O(log capacity), and O(1) for a pair that is turned away. */
void top_k_offer(top_k *best, ranked_pair pair);

/* The score that a pair must reach to get in. */
static inline double top_k_bar(const top_k *best) {
    return best->count < best->capacity ? -INFINITY : best->pairs[0].score;
}

/* Offers all the pairs of `other`, and empties it. */
void top_k_absorb(top_k *best, top_k *other);

/* Puts the best first. Set `count` to 0 before offering more. */
void top_k_sort(top_k *best);

#endif
