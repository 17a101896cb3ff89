/* What is remembered of every pair that was ever linked, in a fixed size for each pair.
 *
 * Time is counted in ticks: snapshots that have an edge. So a gap erases no memory. */
#ifndef DYNEMB_TRACES_HISTORY_H
#define DYNEMB_TRACES_HISTORY_H

#include "sequence/sequence.h"

/* A trace is the sum over a pair's links of value x keep^age. For each rate of decay there is one
 * whose value grows with the link's weight, and then one whose value is 1. */
enum { RATES = 4, TRACES = 2 * RATES };
enum { BRIEF, SHORT, LONG, LASTING };

typedef struct {
    int32_t first, last; /* the ticks at which a pair was linked, counted from 1 */
} pair_span;

/* Start from {0}. */
typedef struct {
    int64_t end;     /* the number of the first snapshot that is not in it */
    int32_t now;     /* the latest tick */
    double pending;  /* the share of that tick's period that is still to come */
    int64_t links;   /* summed over the closed ticks */
    double log_unit; /* their mean log weight */

    int64_t count;
    uint64_t *keys; /* count: pair_key, ascending */
    pair_span *spans;
    matrix traces; /* count x TRACES, as they stood at each pair's last tick */
    memory_pool pool;
} pair_traces;

void traces_release(pair_traces *history);

/* `past`, followed by the snapshots from its end up to snapshots[end - 1]. The result is the same
 * however the snapshots are split among calls. Nothing can follow an open snapshot.
 * Cost: O(pairs + new edges). */
dynemb_status traces_extend(pair_traces *next, const pair_traces *past,
                            const dynemb_sequence *sequence, int32_t end);

/* A copy of the pairs that are `kept`, or of all if that is NULL. */
dynemb_status traces_select(pair_traces *copy, const pair_traces *history, const bool *kept);

/* As trace_forecaster_remove_nodes. */
void traces_renumber(pair_traces *history, const int32_t *renumbered);

/* `sequence` holds the snapshots that follow. */
void traces_store(const pair_traces *history, archive *store);
void traces_restore(pair_traces *history, archive *store, const dynemb_sequence *sequence);

/* The periods that have passed since `tick`. */
INLINED real traces_age(const pair_traces *history, int32_t tick) {
    return real_max(0, (real)(history->now - tick) - (real)history->pending);
}

/* keep^age for each trace. */
INLINED void trace_decay(real decay[TRACES], real age) {
    /* The logarithms of 0.1, 0.5, 0.8 and 1. */
    static const real log_keep[TRACES] = {-2.302585F, -0.693147F, -0.223144F, 0,
                                          -2.302585F, -0.693147F, -0.223144F, 0};
#pragma omp simd
    for (int32_t k = 0; k < TRACES; k++) {
        decay[k] = real_exp(age * log_keep[k]);
    }
}

/* A pair's traces as they stand now. */
INLINED void traces_recall(const pair_traces *history, int64_t pair, real traces[TRACES]) {
    const real *stored = matrix_row(history->traces, pair);
    trace_decay(traces, traces_age(history, history->spans[pair].last));
#pragma omp simd
    for (int32_t k = 0; k < TRACES; k++) {
        traces[k] *= stored[k];
    }
}

#endif
