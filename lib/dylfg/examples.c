#include "dylfg/examples.h"

#include "base/integers.h"
#include "math/blocks.h"

#include <stdlib.h>

enum { MOST_LINKS = 8192, MOST_DRAWN = 4096, MOST_SLOTS = 2 * MOST_LINKS + SIDES * MOST_DRAWN };

typedef struct {
    transition_examples *examples;
    const node_inputs *inputs;
    const uint8_t *sides;
    int32_t *slot_after; /* by node: its slot + 1, or 0 */
    int32_t slots;
} sampling;

static int32_t slot_of(sampling *job, int32_t node) {
    if (job->slot_after[node] == 0) {
        job->examples->nodes[job->slots] = node;
        job->slot_after[node] = ++job->slots;
    }
    return job->slot_after[node] - 1;
}

static int32_t side_of(const sampling *job, int32_t node) {
    return job->sides[node] == DYNEMB_TARGET_SIDE;
}

/* Whether item `seen` of `total` is among `most` evenly spaced ones. No item is if `total` is 0,
 * which lets one loop first count and then choose. */
static bool is_chosen(int64_t seen, int64_t total, int64_t most) {
    return total > 0 && seen * most % total < most;
}

static int64_t choose_links(sampling *job, int64_t total) {
    transition_examples *examples = job->examples;
    const snapshot *graph = examples->view.index->graphs[examples->view.end];
    int64_t seen = 0;
    for (int32_t row = 0; row < graph->rows; row++) {
        int32_t node = graph->nodes[row];
        for (int64_t arc = graph->offsets[row];
             inputs_has_ties(job->inputs, node) && arc < graph->offsets[row + 1]; arc++) {
            int32_t other = graph->nodes[graph->neighbours[arc]];
            if (other > node && inputs_has_ties(job->inputs, other) &&
                is_chosen(seen++, total, MOST_LINKS)) {
                int32_t *ends = examples->links[examples->link_count++];
                ends[side_of(job, node)] = slot_of(job, node);
                ends[1 - side_of(job, node)] = slot_of(job, other);
            }
        }
    }
    return seen;
}

static int64_t choose_nodes(sampling *job, int32_t side, int64_t total) {
    transition_examples *examples = job->examples;
    int64_t seen = 0;
    for (int32_t node = 0; node < job->inputs->ties.rows; node++) {
        if (side_of(job, node) == side && inputs_has_ties(job->inputs, node) &&
            is_chosen(seen++, total, MOST_DRAWN)) {
            examples->drawn[side][examples->drawn_count[side]++] = slot_of(job, node);
        }
    }
    return seen;
}

static void choose(sampling *job) {
    transition_examples *examples = job->examples;
    choose_links(job, choose_links(job, 0));
    for (int32_t side = 0; side < SIDES; side++) {
        choose_nodes(job, side, choose_nodes(job, side, 0));
    }
    if (!examples->is_bipartite) {
        examples->drawn[1] = examples->drawn[0];
        examples->drawn_count[1] = examples->drawn_count[0];
    }
}

static void describe_slots(void *context, row_block block) {
    const sampling *job = context;
    const transition_examples *examples = job->examples;
    for (int64_t slot = block.first; slot < block.first + block.count; slot++) {
        int32_t node = examples->nodes[slot];
        examples->levels[slot] = job->inputs->levels[node];
        inputs_describe(job->inputs, node, matrix_row(examples->profiles, slot),
                        matrix_row(examples->views, slot));
    }
}

dynemb_status examples_draw(transition_examples *examples, const node_inputs *inputs,
                            thread_team *team) {
    const dynemb_nodes *names = inputs->features.sequence->nodes;
    const contact_index *index = inputs->view.index;
    *examples = (transition_examples){.is_bipartite = nodes_are_bipartite(names)};
    memory_pool *pool = &examples->pool;
    examples->view = tie_view_take(pool, index, inputs->view.end);
    examples->nodes = pool_take(pool, min32(index->nodes, MOST_SLOTS), sizeof(int32_t));
    examples->links = pool_take(pool, min64(index->graphs[inputs->view.end]->arcs, MOST_LINKS),
                                sizeof *examples->links);
    for (int32_t side = 0; side < SIDES; side++) {
        examples->drawn[side] = pool_take(pool, min32(index->nodes, MOST_DRAWN), sizeof(int32_t));
    }
    sampling job = {examples, inputs, nodes_sides(names), NULL, 0};
    job.slot_after = pool->failed ? NULL : memory_zeroed(index->nodes, sizeof(int32_t));
    if (job.slot_after == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    choose(&job);
    free(job.slot_after);
    examples->levels = pool_take(pool, job.slots, sizeof(real));
    examples->profiles = matrix_take(pool, job.slots, PROFILE_WIDTH);
    examples->views = matrix_take(pool, job.slots, NODE_VIEWS * inputs->basis.width);
    if (!pool->failed) {
        for_each_block(team, job.slots, describe_slots, &job);
    }
    return pool_status(pool);
}

void examples_release(transition_examples *examples) {
    pool_release(&examples->pool);
    *examples = (transition_examples){0};
}

int64_t examples_memory(int64_t nodes, int32_t width) {
    return min64(nodes, MOST_SLOTS) * (PROFILE_WIDTH + NODE_VIEWS * width + 4) *
           (int64_t)sizeof(real);
}
