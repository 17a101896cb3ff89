/* Exact search for the highest cosines, which reads a quarter of the vectors' bytes. Each direction
 * is also held in 8 bits, with a bound on what rounding changed. A row is measured exactly only if
 * that bound lets it reach the best so far. */
#ifndef DYNEMB_EMBEDDING_SIMILARITY_H
#define DYNEMB_EMBEDDING_SIMILARITY_H

#include "base/matrix.h"
#include "base/top_k.h"

typedef struct similarity_index similarity_index;

/* Borrows `vectors`, of which only the first `width` columns count. */
dynemb_status similarity_create(matrix vectors, int32_t width, similarity_index **index);
void similarity_free(similarity_index *index);

/* Offers `best` the cosine of `vector`, which is that of `row`, with the other rows that have the
 * same entry in `sides`, as the targets of pairs. Rows of zeros are like no other. */
void similarity_search(const similarity_index *index, const uint8_t *sides, int32_t row,
                       const real *vector, top_k *best);

/* The same for one candidate, which need not be in the index. */
void similarity_offer(const similarity_index *index, int32_t row, const real *vector, int32_t other,
                      const real *candidate, top_k *best);

#endif
