/* The search for one source's likeliest targets, among a bounded set of candidates: its strongest
 * ties, the nodes within two steps, the ties of the nearest of those, and the nodes of most appeal.
 */
#ifndef DYNEMB_TRACES_SEARCH_H
#define DYNEMB_TRACES_SEARCH_H

#include "base/top_k.h"
#include "traces/state.h"

/* A group of candidates has BREADTH members, and BREADTH_PER_RESULT more for each result. */
enum { BREADTH = 512, BREADTH_PER_RESULT = 8 };

/* What one worker needs. */
typedef struct {
    reach *from;
    uint8_t *tried; /* by node */
    int32_t *trail; /* the nodes that were tried */
    int32_t trail_length;
    top_k best, leads;
} searcher;

typedef struct {
    const trace_forecaster *f;
    bool only_new, whole_network;
    uint8_t *allowed;       /* by node; NULL for all */
    const int32_t *targets; /* those allowed, by appeal */
    int32_t target_count;
    int64_t breadth;
    searcher *searchers;
    memory_pool pool;
} search;

/* Each worker keeps `kept` pairs. A failure shows in the pool, and in the status of closing. */
search trace_search_open(const trace_forecaster *f, forecast_query query, int64_t kept,
                         int32_t workers);
dynemb_status trace_search_close(search *job);

/* Offers each candidate to own->best. */
void trace_search_from(const search *job, searcher *own, int32_t source);

/* Offers one pair to own->best. */
void trace_search_offer(const search *job, searcher *own, int32_t source, int32_t target);

static inline bool trace_search_allows(const search *job, int32_t node) {
    return job->allowed == NULL || job->allowed[node] != 0;
}

#endif
