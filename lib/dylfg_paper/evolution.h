/* The RGRU, which evolves the second GAT layer's weights from step to step (eq. 17 and 18).
 *
 * Its input is S = h' P h / n, a summary of the step's n rows of h through the curvature-weighted
 * operator P. S is F1 x F1, whatever the number and order of the nodes. An empty step, or the
 * option rgru=false, leaves the weights as they are. */
#ifndef DYNEMB_DYLFG_PAPER_EVOLUTION_H
#define DYNEMB_DYLFG_PAPER_EVOLUTION_H

#include "dylfg_paper/network.h"
#include "math/sparse.h"

typedef struct weight_evolution weight_evolution;

/* NULL if the pool has failed. */
weight_evolution *evolution_take(memory_pool *pool, const paper_network *network);

/* Call for each step, oldest first. */
void evolution_forward(weight_evolution *evolution, thread_team *team, int32_t step,
                       const sparse_matrix *mixed, matrix h);

/* The transposed weights once `steps` steps are done. */
matrix evolution_state(const weight_evolution *evolution, int32_t steps);

/* Going back through each step, newest first, takes three parts:
 * 1. blocks of its rows add dL/dstate to their shard's evolution_state_gradient;
 * 2. evolution_backward adds to `dweights`;
 * 3. evolution_backward_rows adds to each block of dL/dh. */
matrix evolution_state_gradient(const weight_evolution *evolution, int32_t shard);
void evolution_backward(weight_evolution *evolution, thread_team *team, int32_t step,
                        const sparse_matrix *mixed, matrix h, const paper_weights *dweights);
void evolution_backward_rows(const weight_evolution *evolution, matrix dh, row_block block);

#endif
