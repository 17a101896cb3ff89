/* The loss on the next snapshot, for one mini-batch. A pair scores
 *
 *     s(u, v) = z_u . z_v + the bonus of their tie, if they have one
 *
 * Each link (u, v) is ranked against rivals r that are drawn evenly from v's side. Strangers w,
 * drawn from u's side, make scores comparable from node to node:
 *
 *     L = mean of  ln(1 + sum_r exp(s(u, r) - s(u, v)))
 *       + LEVEL_WEIGHT (mean of softplus(-s(u, v) - b) + 10 mean of softplus(s(w, r) + b))
 *
 * A pair that is linked in the next snapshot never counts as a rival's. */
#ifndef DYNEMB_DYLFG_LOSS_H
#define DYNEMB_DYLFG_LOSS_H

#include "dylfg/examples.h"
#include "dylfg/node_layers.h"

/* The memory of one batch. */
typedef struct link_batch link_batch;

/* Check the pool before use. */
link_batch *link_batch_take(memory_pool *pool, const dynemb_options *options, int32_t nodes);
int64_t link_batch_memory(const dynemb_options *options, int64_t nodes);

/* Draws a batch from `examples`, which must have a link. Adds to `gradient`, and returns the loss.
 * Allocates nothing. */
double link_loss(const dylfg_weights *gradient, link_batch *batch, const dylfg_weights *weights,
                 const transition_examples *examples, random_stream random);

#endif
