/* DyLFG's loss (eq. 24). Each active node u draws contexts c from random walks, and negatives n:
 *
 *     L = sum_t w_t mean over u and draws of [softplus(-y_u . y_c) + gamma softplus(y_u . y_n)]
 *
 * w_t is proportional to delta^(steps after t), and sums to 1. A drawn node that is silent at t is
 * represented by its latest y. A node that draws itself adds nothing. */
#ifndef DYNEMB_DYLFG_PAPER_WALK_LOSS_H
#define DYNEMB_DYLFG_PAPER_WALK_LOSS_H

#include "dylfg_paper/network.h"

typedef struct walk_loss walk_loss;

/* NULL if the pool has failed. */
walk_loss *walk_loss_take(memory_pool *pool, const paper_network *network);

/* Prepares one step's walks from a weight for each arc, which is used up, as is `scratch`, with one
 * value for each row. Steps may be prepared in parallel. */
void walk_loss_prepare(walk_loss *loss, int32_t step, double *weights, double *scratch);

/* Returns L, and turns the network's output from y into dL/dy. */
double walk_loss_gradient(walk_loss *loss, thread_team *team, random_stream random);

#endif
