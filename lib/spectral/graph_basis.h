/* Spectral coordinates of a weighted graph's nodes. With A its weights, D their row sums and d the
 * mean of those, the operator is
 *
 *     S = (D + d)^-1/2 A (D + d)^-1/2 + I / 2
 *
 * Adding d keeps small components and dangling paths from taking the leading eigenvectors (Qin and
 * Rohe, NIPS 2013), and I / 2 puts positive eigenvalues ahead of negative ones.
 *
 * The iteration stops long before it converges, on purpose. What remains of the random start gives
 * each neighbourhood a direction of its own, in graphs with far more communities than columns. */
#ifndef DYNEMB_SPECTRAL_GRAPH_BASIS_H
#define DYNEMB_SPECTRAL_GRAPH_BASIS_H

#include "base/parallel.h"
#include "base/random.h"
#include "math/sparse.h"

/* basis = S^3 Q, for orthonormal columns Q near the leading eigenvectors. A node with no entry gets
 * zeros. Each node's start depends on `random` and its number alone, so like graphs give like
 * bases. `graph` is symmetric, and its values are used up, as is `spare`, which is shaped like
 * `basis`. Errors: DYNEMB_NO_MEMORY. Cost: nine sparse products. */
dynemb_status graph_basis(matrix basis, matrix spare, const sparse_matrix *graph,
                          random_stream random, thread_team *team);

#endif
