/* The coordinate for activity, beside the vectors of an encoder that does not learn one. It counts
 * the node's recent neighbours, discounted by age, on a logarithmic scale that is the same for
 * every network and update. */
#ifndef DYNEMB_EMBEDDING_ACTIVITY_H
#define DYNEMB_EMBEDDING_ACTIVITY_H

#include "sequence/sequence.h"

/* Writes width + 1 values: the direction of `structure` at a fixed length, and the node's activity
 * before snapshots[end]. Zeros stay zeros. Cost: a search in each snapshot. */
void activity_append(real *vector, const real *structure, int32_t width,
                     const dynemb_sequence *sequence, int32_t end, int32_t node);

#endif
