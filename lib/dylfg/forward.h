/* Every node's vector, from the inputs and the shared weights. */
#ifndef DYNEMB_DYLFG_FORWARD_H
#define DYNEMB_DYLFG_FORWARD_H

#include "dylfg/dylfg.h"

/* Writes every row of `vectors`. A node with no tie gets what its features predict, or else zeros.
 * Afterwards the inputs can only be released. Errors: DYNEMB_NO_MEMORY. */
dynemb_status dylfg_forward(matrix vectors, node_inputs *inputs, const dylfg_weights *weights,
                            const dynemb_options *options, thread_team *team);

#endif
