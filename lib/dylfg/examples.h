/* A sample of one transition: some links of a step, some nodes drawn evenly, and the inputs of all
 * these nodes as they stood before that step. Its size is bounded, so training costs the same on
 * any network. */
#ifndef DYNEMB_DYLFG_EXAMPLES_H
#define DYNEMB_DYLFG_EXAMPLES_H

#include "dylfg/inputs.h"

/* Only nodes that had a tie take part. Each has a slot. */
typedef struct {
    tie_view view;
    int32_t *nodes;         /* by slot */
    real *levels;           /* by slot */
    matrix profiles, views; /* by slot */

    bool is_bipartite;
    int32_t link_count;
    int32_t (*links)[SIDES]; /* the slots of the ends; by side, if the network is bipartite */
    int32_t drawn_count[SIDES];
    int32_t *drawn[SIDES]; /* slots, by ascending node; one list twice, unless it is bipartite */
    memory_pool pool;
} transition_examples;

/* For the step at which `inputs` end. They borrow only the contact index, and must be released even
 * if this fails. */
dynemb_status examples_draw(transition_examples *examples, const node_inputs *inputs,
                            thread_team *team);
void examples_release(transition_examples *examples);

/* The most bytes that they take. */
int64_t examples_memory(int64_t nodes, int32_t width);

#endif
