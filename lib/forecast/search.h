/* The search for one source's likeliest targets, under either head.
 *
 * Candidates come in groups: the source's partners, the nodes in its reach, those three steps away,
 * the targets of most appeal, and the latest ones. Each group is ordered by a rough measure and
 * scored a block at a time, until its blocks fall well short of the best so far. */
#ifndef DYNEMB_FORECAST_SEARCH_H
#define DYNEMB_FORECAST_SEARCH_H

#include "forecast/next_scorer.h"
#include "forecast/state.h"

enum { GROUP_CAPACITY = MAX_REACH > 4096 ? MAX_REACH : 4096 }; /* and more for a long list */

/* What one worker needs. */
typedef struct {
    next_scorer scorer; /* its reach serves the period head too */
    real rows[PERCEPTRON_BLOCK * PERIOD_COLUMNS];
    int32_t source, side; /* the side of its targets */
    double floor;
    uint64_t *tried; /* a bit by node */
    int32_t *trail;  /* the nodes whose bit is set */
    int64_t trail_length;
    keyed_item *group, *scratch; /* candidates, with keys that sort the most promising first */
    int32_t *queue;
    top_k best, finalists;
} searcher;

typedef struct {
    int32_t *nodes;
    int64_t count;
} node_list;

typedef struct {
    const forecaster *f;
    const forecast_context *context;
    forecast_query query;
    period_view view;
    double time, shift;
    bool is_exhaustive;     /* there are so few targets that all are scored */
    uint64_t *allowed;      /* a bit by node; NULL for all */
    node_list appealing[2]; /* by side: allowed targets, by falling appeal */
    node_list latest;       /* the targets of the last events, newest first */
    node_list newcomers[2]; /* by side: allowed targets that are negative */
    int64_t group_capacity;
    searcher *searchers; /* by worker */
    memory_pool pool;
} search;

/* A failure shows in the pool, which the caller releases.
 * Cost: O(query.among_count + FAVOURITES), and O(nodes) for a long list. */
search search_open(const forecaster *f, const forecast_context *context, forecast_query query,
                   int32_t workers);

/* Leaves the source's best targets in own->best, unsorted and with their logits. It may pass over
 * those below `floor`. */
void search_from(const search *job, searcher *own, int32_t source, double floor);

/* The period head's log odds for a pair that can link. */
double search_log_odds(const search *job, searcher *own, int32_t source, int32_t target);

/* A key that sorts greater amounts, which are positive, first. */
INLINED uint64_t falling_key(float amount) {
    uint32_t bits = 0;
    memcpy(&bits, &amount, sizeof bits);
    return (~bits >> 20) & 0x7ffU; /* the exponent and three more bits: one pass of the sort */
}

/* A rough measure of how likely an old pair is to link again; above 0. */
float pair_promise(const history *past, int32_t pair, double time);

INLINED void set_bit(uint64_t *bits, int32_t node) {
    bits[node / 64] |= (uint64_t)1 << (node % 64);
}

INLINED bool has_bit(const uint64_t *bits, int32_t node) {
    return (bits[node / 64] >> (node % 64) & 1U) != 0;
}

INLINED bool search_allows(const search *job, int32_t node) {
    return job->allowed == NULL || has_bit(job->allowed, node);
}

INLINED int32_t search_side(const search *job, int32_t node) {
    return job->view.sides == NULL ? 0 : node < 0 ? ~node & 1 : job->view.sides[node];
}

#endif
