/* Folds the ties' bonuses into the vectors, so that a plain dot product gives what training scored.
 * From vectors x and a bonus g for each tie, taken as 0 if it is less, it seeks
 *
 *     z = argmin  sum over ties of (z_u . z_v - x_u . x_v - g_uv)^2
 *                 + STIFFNESS sum over nodes of (z_u - x_u) C (z_u - x_u)'
 *
 * C is the mean of x_v' x_v over the ends of the ties, so the second sum is what the move does to
 * a node's scores with everybody else. In each pass, every node takes half of the best step along
 * its gradient times C^-1, since its partners are moving too. */
#ifndef DYNEMB_DYLFG_TIE_FIT_H
#define DYNEMB_DYLFG_TIE_FIT_H

#include "base/parallel.h"
#include "math/sparse.h"

/* The leading columns of `vectors` hold x and receive z. `ties` holds g, and the two `rooms` are
 * nodes x that many columns; all three are used up. Errors: DYNEMB_NO_MEMORY. */
dynemb_status tie_fit(matrix vectors, const sparse_matrix *ties, const matrix rooms[2],
                      thread_team *team);

#endif
