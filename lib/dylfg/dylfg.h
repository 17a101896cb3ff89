/* The default DyLFG: computed inputs, and shared weights that learn to rank the next snapshot's
 * links. docs/dylfg.md gives the design and the derivations.
 *
 *     contacts -> ties -> spectral basis -> views and profile -> node layers -> tie fit -> vectors
 *                    \------------------------------------------> tie layers ----^
 */
#ifndef DYNEMB_DYLFG_DYLFG_H
#define DYNEMB_DYLFG_DYLFG_H

#include "dylfg/older_ties.h"
#include "dylfg/weights.h"
#include "nn/encoder.h"

/* It has no table, and so only a `shape`. */
extern const encoder dylfg_encoder;

/* A sequence, indexed. {0} is closed, and it must stay in place while it is open. */
typedef struct {
    const dynemb_options *options;
    const dynemb_sequence *sequence;
    snapshot older;
    contact_index index;
    matrix rooms[2]; /* for one set of inputs at a time: fresh pages cost more than a product */
    memory_pool pool;
} dylfg_history;

/* `curvature` is as in a contact_source. Close the history even if this fails. */
dynemb_status dylfg_history_open(dylfg_history *history, const dynemb_sequence *sequence,
                                 older_ties older, float *const *curvature,
                                 const dynemb_options *options);
void dylfg_history_close(dylfg_history *history);

/* inputs_compute for the steps of `index` before `end`, as the history's options say. */
dynemb_status dylfg_inputs(node_inputs *inputs, const dylfg_history *history,
                           const contact_index *index, int32_t end, thread_team *team);

/* About the most bytes that a history, its inputs and a forward pass work in. */
int64_t dylfg_memory(const dynemb_sequence *sequence, const dynemb_options *options);

#endif
