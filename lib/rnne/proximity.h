/* One snapshot's second-order features, which are never stored as a matrix:
 *
 *     X = diag(scales) (A + second A A)
 *
 * In the paper, A is the adjacency with each row divided by its largest entry, `second` is 1/2, and
 * the scales bring each row's largest entry to 1. By default, A is the adjacency with loops,
 * divided on both sides by the square roots of regularised degrees, and X is symmetric. */
#ifndef DYNEMB_RNNE_PROXIMITY_H
#define DYNEMB_RNNE_PROXIMITY_H

#include "graph/snapshot.h"
#include "math/sparse.h"

/* All on the snapshot's pattern. */
typedef struct {
    sparse_matrix adjacency;  /* A */
    sparse_matrix transposed; /* A', which shares all that it can with A */
    real second;
    real *scales;     /* rows */
    int32_t *mirrors; /* entries: the entry (j, i) for each entry (i, j) */
    real *pulls;   /* entries: the weights m_ij of the first-order loss, which by default are A */
    real *targets; /* entries: X on the edges; NULL unless it was asked for */
} proximity;

proximity proximity_take(memory_pool *pool, const snapshot *graph, bool paper, bool with_targets);

/* `scratch` has a zero for each row, and is left so.
 * Cost: O(arcs), but for the paper O(sum of squared degrees), and with targets O(sum over edges of
 * the lower degree). */
void proximity_fill(proximity *features, const snapshot *graph, bool paper, real *scratch);

/* Adds one row of A + second A A to `sums`, which has an entry for each row. */
void proximity_add_row(real *sums, const proximity *features, int32_t row);

/* 0 for an empty snapshot. */
double largest_weight(const snapshot *graph);

#endif
