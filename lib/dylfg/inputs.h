/* What the layers learn of a node. All of it is computed, from the contacts before some step.
 *
 * A node's views are vectors in one spectral basis. Its profile is a row of numbers that no turn of
 * that basis changes, so weights that were learned under one basis serve under any other. */
#ifndef DYNEMB_DYLFG_INPUTS_H
#define DYNEMB_DYLFG_INPUTS_H

#include "base/random.h"
#include "dylfg/feature_map.h"
#include "dylfg/ties.h"

/* The mean row of its partners for each term; its own row; and what its features predict of that.
 */
enum { OWN_VIEW = TERMS, FEATURE_VIEW, NODE_VIEWS };

/* A profile is a summary, followed by the activity of each recent step, oldest first. Both end in a
 * constant 1. */
enum { SUMMARY_WIDTH = 21, RECENT_STEPS = 8, STEP_WIDTH = 4 };
enum { PROFILE_WIDTH = SUMMARY_WIDTH + RECENT_STEPS * STEP_WIDTH };

/* A summary opens with three levels for each term: of weight, of degree and of the partners. */
enum { RECENT_DEGREE_COLUMN = 3 * MEDIUM_TERM + 1 };

typedef struct {
    tie_view view;
    sparse_matrix ties; /* its values are free for the caller's use */
    matrix basis;       /* nodes x width: unit rows, or zeros for a node with no tie */
    matrix spare;       /* shaped like the basis, and free too */
    real *levels;       /* by node: see level_of */
    real *prominence;   /* by node: from its row's length before it was made 1 */
    feature_map features;
    memory_pool pool;
} node_inputs;

/* From the steps before `end`. The basis and its spare lie in the two `rooms`. Release the inputs
 * even if this fails. */
dynemb_status inputs_compute(node_inputs *inputs, const contact_index *index, int32_t end,
                             const dynemb_sequence *sequence, const matrix rooms[2],
                             random_stream random, thread_team *team);
void inputs_release(node_inputs *inputs);

static inline bool inputs_has_ties(const node_inputs *inputs, int64_t node) {
    return inputs->ties.offsets[node + 1] > inputs->ties.offsets[node];
}

/* Writes a node's profile, and its views one after another; zeros if it has no tie. Also sets the
 * value of each of its ties to the cosine of the two ends' rows. */
void inputs_describe(const node_inputs *inputs, int32_t node, real *profile, real *views);

#endif
