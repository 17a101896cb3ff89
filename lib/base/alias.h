/* Draws from a fixed distribution in constant time (Walker's alias method). */
#ifndef DYNEMB_BASE_ALIAS_H
#define DYNEMB_BASE_ALIAS_H

#include "base/random.h"

typedef struct {
    uint32_t keep; /* the chance, out of 2^32, of this slot's own outcome */
    int32_t alias; /* the other outcome */
} alias_slot;

/* From `count` positive weights, which are used up. */
void alias_build(alias_slot *slots, double *weights, int32_t count);

/* An outcome from 0 to count - 1. */
static inline int32_t alias_draw(const alias_slot *slots, int32_t count, random_stream *random) {
    uint64_t bits = random_bits(random);
    int32_t slot = (int32_t)(((bits >> 32) * (uint64_t)count) >> 32);
    int32_t alias = slots[slot].alias;
    return (uint32_t)bits < slots[slot].keep ? slot : alias;
}

#endif
