/* The two sparse operators that DyLFG applies to one snapshot, on one pattern: its arcs and the
 * diagonal. With norm(X) = D^-1/2 X D^-1/2 for D the row sums of X,
 *
 *     adjacency = norm(A + I)                                                     (eq. 15)
 *     mixed     = norm(lambda1 adjacency + lambda2 norm(sigmoid(curvature) + I))  (eq. 18)
 */
#ifndef DYNEMB_DYLFG_PAPER_OPERATORS_H
#define DYNEMB_DYLFG_PAPER_OPERATORS_H

#include "graph/snapshot.h"
#include "math/sparse.h"
#include "options/options.h"

typedef struct {
    sparse_matrix adjacency, mixed;
    int32_t *mirror; /* for entry (i, j), the entry (j, i) */
} snapshot_operators;

snapshot_operators operators_take(memory_pool *pool, const snapshot *graph);

/* `curvature` has a value for each arc; NULL counts as 0. `scratch` has
 * one for each row. */
void operators_fill(const snapshot_operators *operators, const snapshot *graph,
                    const float *curvature, const dynemb_options *options, double *scratch);

#endif
