/* The pairs on which a forecast of one snapshot is tested (docs/evaluation.md). They lie among the
 * nodes that had an edge before it, and across the sides of a bipartite network.
 *
 * A directed network is tested in its directed view, where the nodes that send and those that
 * receive are two sides. trial_node gives the node that the model knows. */
#ifndef DYNEMB_EVALUATE_TRIAL_H
#define DYNEMB_EVALUATE_TRIAL_H

#include "base/random.h"
#include "sequence/sequence.h"

enum { MOST_PAIRS = 3000, MOST_CONTESTS = 1000, RIVALS = 100, MOST_LISTS = 1000 };

typedef struct {
    int64_t count;
    int32_t *sources, *targets;
} pair_list;

typedef struct {
    snapshot past;   /* every pair that was linked before */
    snapshot future; /* the links to be forecast */
    snapshot_view view;
    int32_t node_count;                   /* in that view */
    uint8_t *sides;                       /* of each of them */
    bool has_sides;                       /* then the source of every pair is on side 0 */
    int32_t *members[2], member_count[2]; /* the nodes of `past` on each side, ascending */
    int32_t *places;                      /* by node: its position in `members`, or -1 */

    /* Samples of up to MOST_PAIRS, in random order. */
    pair_list links;  /* of `future` */
    pair_list absent; /* distinct pairs that are not in `future`; no more than there are links */
    pair_list lapsed; /* in `past` and not in `future` */

    /* Runs of 1 + RIVALS pairs with one source: a link, then pairs that are not in `future`. */
    pair_list contests;

    /* Up to MOST_LISTS sources of links, to make lists for. There are no targets. */
    pair_list listed;

    keyed_item *items, *scratch;
    memory_pool pool;
} trial;

static inline int32_t trial_node(const trial *test, int32_t node) {
    return test->view == DIRECTED_VIEW ? node_of_half(node) : node;
}

static inline bool trial_is_loop(const trial *test, int32_t source, int32_t target) {
    return trial_node(test, source) == trial_node(test, target);
}

/* For sequence->snapshots[t]. Release it after a failure too. Cost: O(edges up to t). */
dynemb_status trial_prepare(trial *test, const dynemb_sequence *sequence, int32_t t);
void trial_release(trial *test);

/* Draws the samples afresh. */
void trial_draw(trial *test, random_stream random);

#endif
