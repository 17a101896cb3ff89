/* Subspace iteration (Halko, Martinsson and Tropp, SIAM Review 53, 2011): from random columns X,
 *
 *     X <- an orthonormal basis of S X
 *
 * turns towards the leading eigenvectors of a symmetric S. Columns are made orthonormal through the
 * Cholesky factor of X'X, which takes two passes over X and no pivoting. */
#ifndef DYNEMB_SPECTRAL_SUBSPACE_H
#define DYNEMB_SPECTRAL_SUBSPACE_H

#include "base/matrix.h"
#include "base/parallel.h"

/* Replaces `basis` by S times it. */
typedef void (*symmetric_map)(void *context, matrix basis, thread_team *team);

/* Leaves basis' basis = I, but for directions that S all but removes, which stay short. So the
 * basis may have more columns than rows. Errors: DYNEMB_NO_MEMORY. */
dynemb_status subspace_iterate(matrix basis, int32_t rounds, symmetric_map map, void *context,
                               thread_team *team);

#endif
