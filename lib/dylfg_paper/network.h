/* What DyLFG's layers share while they work on one window.
 *
 *     node table -> GAT -> GAT -> two hyperbolic layers -> temporal attention -> y
 *                     \     ^ weights                  H
 *                      RGRU
 *
 * structure.h takes each snapshot up to H, temporal.h takes each node from H to y, and walk_loss.h
 * gives dL/dy. */
#ifndef DYNEMB_DYLFG_PAPER_NETWORK_H
#define DYNEMB_DYLFG_PAPER_NETWORK_H

#include "dylfg_paper/weights.h"
#include "nn/encoder.h"

typedef struct {
    encoder_task task;
    paper_weights weights;
    matrix hidden; /* window rows x F: H */
    matrix output; /* window rows x F: y, which a backward pass turns into dL/dy and then dL/dH */
    real *spare;   /* for the loss, members x F; then for the backward pass, a step's rows x F1 */

    /* Each shard's gradient for the weights' `summed` part. */
    partial_sums sums;
    paper_weights shard_gradients[MAX_SHARDS];
} paper_network;

#endif
