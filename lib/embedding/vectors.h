/* How the files of this folder read one node's vector. */
#ifndef DYNEMB_EMBEDDING_VECTORS_H
#define DYNEMB_EMBEDDING_VECTORS_H

#include "embedding/embedding.h"

/* Its row of the table, or a newcomer's; NULL if it has neither. */
const real *vector_of(const embedding *state, int64_t node);

/* Writes embedding_width values from such a row, which may be NULL, as of the time before
 * snapshots[end]. */
void vector_write(float *vector, const embedding *state, const real *row, int32_t end,
                  int32_t node);

/* A newcomer's row is its vector, followed by the number of rows that went into it. */
static inline matrix newcomer_rows(const embedding *state) {
    return (matrix){state->newcomers.data, state->newcomers.count, state->vectors.width + 1};
}

#endif
