/* The network as it looks at one moment: a history, indexed by node. */
#ifndef DYNEMB_TRACES_OUTLOOK_H
#define DYNEMB_TRACES_OUTLOOK_H

#include "traces/history.h"

/* Paths leave a node by its STRONG strongest ties alone, so that a hub costs no more than that. */
enum { STRONG = 64 };

/* The numbers that describe one node. The first few all grow with its activity. */
enum { PROFILE = 16, ACTIVITY_COLUMNS = TRACES + RATES };

/* One direction of a pair that was ever linked. */
typedef struct {
    real step[RATES]; /* trace / sqrt(the product of both ends' summed traces) */
    int32_t node;
    bool mutual; /* among the strongest ties of both ends */
} tie;

typedef struct {
    const pair_traces *history;
    int32_t nodes;
    const uint8_t *sides; /* nodes; NULL unless the network is bipartite */
    int64_t *first_pair;  /* nodes + 1: the pairs of the history whose lower end is each node */
    int64_t *first_tie;   /* nodes + 1 */
    tie *ties;            /* by node, strongest first */
    matrix roots;         /* nodes x RATES: the square root of the summed traces */
    matrix profiles;      /* nodes x PROFILE: the features of one node */
    matrix directions;    /* the vectors at unit length; later nodes have none */
    memory_pool pool;
} outlook;

/* Over the first `count` of `nodes`. Borrows only the history. It must be released even if this
 * fails. Cost: O(pairs + nodes x width). */
dynemb_status outlook_open(outlook *view, const pair_traces *history, const dynemb_nodes *nodes,
                           int32_t count, matrix vectors);
void outlook_release(outlook *view);

/* The pair's place in the history, or -1. Cost: O(log degree). */
int64_t outlook_find_pair(const outlook *view, int32_t a, int32_t b);

INLINED int64_t outlook_degree(const outlook *view, int32_t node) {
    return view->first_tie[node + 1] - view->first_tie[node];
}

INLINED const tie *outlook_ties(const outlook *view, int32_t node) {
    return view->ties + view->first_tie[node];
}

INLINED int32_t outlook_strong_ties(const outlook *view, int32_t node) {
    int64_t degree = outlook_degree(view, node);
    return degree < STRONG ? (int32_t)degree : STRONG;
}

/* Asks the cache for what describing a node will read. Its ties can be found only once that has
 * come, so a loop asks for them a few turns later. */
INLINED void outlook_prefetch_node(const outlook *view, int32_t node) {
    __builtin_prefetch(&view->first_tie[node]);
    __builtin_prefetch(&view->first_pair[node]);
    __builtin_prefetch(matrix_row(view->roots, node));
    __builtin_prefetch(matrix_row(view->profiles, node));
    if (node < view->directions.rows) {
        reals_prefetch(matrix_row(view->directions, node), view->directions.width);
    }
}

INLINED void outlook_prefetch_ties(const outlook *view, int32_t node) {
    const char *ties = (const char *)outlook_ties(view, node);
    size_t bytes = (size_t)outlook_strong_ties(view, node) * sizeof(tie);
    for (size_t offset = 0; offset < bytes; offset += 64) {
        __builtin_prefetch(ties + offset);
    }
}

INLINED int32_t outlook_side(const outlook *view, int32_t node) {
    return view->sides != NULL ? view->sides[node] : 0;
}

INLINED bool outlook_can_link(const outlook *view, int32_t a, int32_t b) {
    return view->sides != NULL ? view->sides[a] != view->sides[b] : a != b;
}

/* ln x for x > 0, within 1e-6, in a form that vectorises. With x = 2^n m and m near 1, it sums the
 * series of ln m = 2 atanh((m - 1) / (m + 1)). */
INLINED real quick_log(real x) {
    float mantissa = (float)x;
    int32_t bits = 0;
    memcpy(&bits, &mantissa, sizeof bits);
    int32_t exponent = (bits - 0x3f3504f3) >> 23; /* those bits are sqrt(1/2) */
    bits -= exponent * (1 << 23);
    memcpy(&mantissa, &bits, sizeof bits);
    real z = (mantissa - 1) / (mantissa + 1);
    real series = 2 + z * z * (2.0F / 3 + z * z * (2.0F / 5 + z * z * (2.0F / 7)));
    return (real)exponent * 0.69314718F + z * series;
}

#endif
