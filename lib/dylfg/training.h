/* What DyLFG learns from: the last few transitions, each from the inputs before a closed snapshot
 * to that snapshot's links. With no transition, it hides some edges of the one snapshot that there
 * is. A prior pulls the weights towards their start, the more so the fewer links there are. */
#ifndef DYNEMB_DYLFG_TRAINING_H
#define DYNEMB_DYLFG_TRAINING_H

#include "dylfg/dylfg.h"
#include "dylfg/loss.h"

enum { MOST_TRANSITIONS = 5 };

typedef struct {
    int32_t step; /* whose links are to be ranked */
    bool is_drawn;
    transition_examples examples;
} transition;

/* {0} is closed, and it must stay in place while it is open. */
typedef struct {
    const dylfg_history *history;
    int32_t count;
    transition transitions[MOST_TRANSITIONS]; /* oldest first */
    int32_t in_use;                           /* the first this many */

    snapshot parts[2]; /* of a lone snapshot: what is shown, and what is asked for */
    contact_index split;

    link_batch *batch;
    dylfg_weights start;
    memory_pool pool;
} dylfg_training;

/* Chooses at least `fewest` transitions, if there are as many, and more if they have few links.
 * Close the training even if this fails. */
dynemb_status training_open(dylfg_training *training, const dylfg_history *history, int32_t fewest);
void training_close(dylfg_training *training);

/* Draws the examples of the transition that starts from these inputs, if there is one. */
dynemb_status training_draw(dylfg_training *training, const node_inputs *inputs, thread_team *team);

/* Puts to use the transitions into the snapshots before snapshots[end]. `links` receives how many
 * they have. */
dynemb_status training_prepare(dylfg_training *training, int32_t end, thread_team *team,
                               int64_t *links);

/* Overwrites `gradient` for one mini-batch, and returns the loss. There must be a link. */
double training_gradient(dylfg_training *training, const dylfg_weights *gradient,
                         const dylfg_weights *weights, random_stream random);

#endif
