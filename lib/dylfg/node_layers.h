/* From a node's profile p and views v_k to its vector z:
 *
 *     o = two layers on p's summary, and with `rgru` on a recurrent state of its recent steps
 *     m = sum_k share_k exp(o_k) v_k                  attention over its own past
 *     z = (length m / |m|,  activity)
 *
 * The length and the activity come from two more outputs. With `hyperbolic`, one output is a radius
 * r, and they are multiples of sinh r and cosh r: the point of a hyperboloid. */
#ifndef DYNEMB_DYLFG_NODE_LAYERS_H
#define DYNEMB_DYLFG_NODE_LAYERS_H

#include "dylfg/recurrence.h"

/* Room for some nodes. The caller fills `profiles` and `views`. */
typedef struct {
    const dynemb_options *options;
    matrix profiles, views; /* rows x PROFILE_WIDTH, and rows x (NODE_VIEWS structure width) */
    two_layers_rows values, slopes;
    recurrence_rows recurrence;
} node_rows;

node_rows node_rows_take(memory_pool *pool, const dynemb_options *options, int32_t rows);

/* Writes the vectors of the first z.rows nodes. One whose views are all 0 gets zeros. */
void node_layers_forward(matrix z, node_rows *room, const dylfg_weights *weights);

/* Adds to `gradient`, given dL/dz for the last forward pass. It overwrites both dz and z. */
void node_layers_backward(const dylfg_weights *gradient, matrix dz, matrix z, node_rows *room,
                          const dylfg_weights *weights);

#endif
