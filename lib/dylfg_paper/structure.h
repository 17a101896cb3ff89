/* The layers that DyLFG applies to each snapshot, from the node table to H (eq. 15 to 20). */
#ifndef DYNEMB_DYLFG_PAPER_STRUCTURE_H
#define DYNEMB_DYLFG_PAPER_STRUCTURE_H

#include "dylfg_paper/network.h"
#include "dylfg_paper/operators.h"

typedef struct structure_layers structure_layers;

/* Activations are kept for the backward pass while they fit in `activation_memory`. Past that,
 * all steps share one set and the backward pass recomputes it, with the same results.
 * `operators` has an entry for each step. NULL if the pool has failed. */
structure_layers *structure_take(memory_pool *pool, const paper_network *network,
                                 const snapshot_operators *operators);

/* About how many bytes structure_take asks for. */
int64_t structure_memory(const encoder_task *task);

/* Fills the network's H for the first `steps` steps. `dropout` is a rate. */
void structure_forward(structure_layers *layers, thread_team *team, int32_t steps, double dropout,
                       random_stream random);

/* After a forward pass over all steps: from dL/dH, adds to `dweights` and to `dtable`, which has a
 * row for each member. It also collects the shards' gradients into `dweights`. */
void structure_backward(structure_layers *layers, thread_team *team, const paper_weights *dweights,
                        matrix dtable);

/* After a forward pass: the second GAT layer's transposed weights once `steps` steps are done. */
matrix structure_state(const structure_layers *layers, int32_t steps);

#endif
