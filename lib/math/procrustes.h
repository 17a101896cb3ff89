/* The rotation that brings one set of vectors closest to another (Schönemann, Psychometrika 1966):
 *
 *     R = argmin |moved R - target| over orthogonal R  =  U V',  where moved' target = U S V'
 *
 * Directions that the vectors leave undecided stay as they are. */
#ifndef DYNEMB_MATH_PROCRUSTES_H
#define DYNEMB_MATH_PROCRUSTES_H

#include "base/matrix.h"
#include "base/parallel.h"

/* rotation: width x width, of which only the first `turned` columns mix. A row of zeros on either
 * side has no say, and `target` may have more rows. Errors: DYNEMB_DIVERGED if the vectors are not
 * finite, DYNEMB_NO_MEMORY. */
dynemb_status procrustes_rotation(matrix rotation, int32_t turned, matrix moved, matrix target,
                                  thread_team *team);

/* Each row of `vectors` that is not zero in `moved` becomes that row of moved R. */
void procrustes_apply(matrix vectors, matrix moved, matrix rotation, thread_team *team);

#endif
