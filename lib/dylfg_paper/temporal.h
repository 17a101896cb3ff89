/* DyLFG's last layer, over each member's active steps: y = attention(H) (eq. 21 to 23). */
#ifndef DYNEMB_DYLFG_PAPER_TEMPORAL_H
#define DYNEMB_DYLFG_PAPER_TEMPORAL_H

#include "dylfg_paper/network.h"

typedef struct temporal_layer temporal_layer;

/* NULL if the pool has failed. */
temporal_layer *temporal_take(memory_pool *pool, const paper_network *network);

void temporal_forward(temporal_layer *layer, thread_team *team);

/* Turns the network's output from dL/dy into dL/dH, and adds to the shards' gradients. */
void temporal_backward(temporal_layer *layer, thread_team *team);

/* After a forward pass: writes y at `step` for each member active by then, to its node's row. */
void temporal_read(temporal_layer *layer, thread_team *team, int32_t step, matrix vectors);

#endif
