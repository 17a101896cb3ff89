/* The numbers that describe a pair to the head (docs/forecasts.md). */
#ifndef DYNEMB_TRACES_FEATURES_H
#define DYNEMB_TRACES_FEATURES_H

#include "traces/outlook.h"

/* A pair that was never linked is new, and any other is old. */
typedef enum { NEW_PAIR, OLD_PAIR, PAIR_KINDS } pair_kind;

/* Where each group of features starts. Only an old pair has the last. */
enum {
    PATH_FEATURES = 0,                             /* of two steps, then of three, at each rate */
    NODE_FEATURES = 2 * RATES,                     /* both profiles */
    MEMORY_FEATURES = NODE_FEATURES + 2 * PROFILE, /* the pair's own links */
    MAX_FEATURES = MEMORY_FEATURES + 2 * TRACES
};

INLINED int32_t feature_count(pair_kind kind) {
    return kind == NEW_PAIR ? MEMORY_FEATURES : MAX_FEATURES;
}

typedef struct {
    pair_kind kind;
    real cosine; /* of the two vectors, or NO_COSINE */
    real values[MAX_FEATURES];
} pair_features;

#define NO_COSINE ((real)-2)

/* The summed products of steps along paths from one node to another. They are doubles so that the
 * direction in which a path is walked does not show in the features. */
typedef struct {
    double one[RATES], two[RATES];
} path_sums;

/* The nodes within two steps of a source. One thread describes pairs through it, and pairs that
 * share their source share the work. */
typedef struct {
    const outlook *view;
    int32_t source;  /* or -1 */
    int32_t count;   /* entries 1 .. count are in use; entry 0 is all zeros */
    uint16_t *entry; /* by node */
    int32_t *nodes;  /* by entry */
    path_sums *sums; /* by entry */
} reach;

enum { MAX_REACH = STRONG * (STRONG + 1) };

/* One for each of `count` workers; NULL if the pool has failed. */
reach *trace_reaches_take(memory_pool *pool, const outlook *view, int32_t count);

/* Cost: O(STRONG^2) at most, and nothing if it is there already. */
void trace_reach_move(reach *from, int32_t source);

/* The same in either order. Cost: trace_reach_move, and O(STRONG + the vectors' width). */
void trace_describe_pair(reach *from, int32_t source, int32_t target, pair_features *features);

/* As if the two had no path between them and no vectors. `pair` is their place in the history, or
 * -1 to take them for a new pair. Cost: O(1). */
void describe_roughly(const outlook *view, int32_t a, int32_t b, int64_t pair,
                      pair_features *features);

#endif
