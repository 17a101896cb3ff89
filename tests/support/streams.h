/* Seeded streams of events, and histories of them, for the tests of histories and features. */
#ifndef DYNEMB_TESTS_STREAMS_H
#define DYNEMB_TESTS_STREAMS_H

#include "history/history.h"
#include "support/testing.h"

enum { STREAM_NODES = 150, STREAM_EVENTS = 3000, STREAM_PERIOD = 128 };

enum { UNDIRECTED, DIRECTED, BIPARTITE, STREAM_KINDS };

typedef struct {
    int32_t kind;
    timeline line;
    uint8_t sides[STREAM_NODES];
    edge_row events[STREAM_EVENTS];
    int64_t count;
} stream;

/* Low numbers are hubs, with more partners than they keep as ties. Some events tie, and some are
 * loops. In a bipartite stream, odd nodes are the targets. It spans about 35 periods. */
static inline void stream_make(stream *made, int32_t kind) {
    *made = (stream){.kind = kind, .line = timeline_begin(ROWS_TIMED, 0), .count = STREAM_EVENTS};
    made->line.length.ticks = STREAM_PERIOD;
    for (int32_t node = 0; node < STREAM_NODES; node++) {
        made->sides[node] = kind == BIPARTITE && node % 2 == 1;
    }
    random_stream random = random_seeded(kind);
    double time = 0;
    for (int32_t i = 0; i < STREAM_EVENTS; i++) {
        int32_t source = (int32_t)(STREAM_NODES * pow(random_unit(&random), 3));
        int32_t target = (int32_t)(STREAM_NODES * pow(random_unit(&random), 3));
        time += (double)random_below(&random, 4);
        made->events[i] = (edge_row){kind == BIPARTITE ? source / 2 * 2 : source,
                                     kind == BIPARTITE ? target / 2 * 2 + 1 : target, time,
                                     0.25 + 4 * random_unit(&random)};
    }
}

/* The history of `count` events, with the scales of the whole stream. Release it. */
static inline void stream_history(const stream *whole, const edge_row *events, int64_t count,
                                  history *past) {
    history_begin(past, whole->kind == DIRECTED, whole->kind == BIPARTITE, &whole->line,
                  whole->events, whole->count);
    assert_ok(history_reserve(past, STREAM_NODES, count));
    history_observe(past, &whole->line, events, count, NULL);
}

enum { ANYONE = -1 };

/* Whether an event counts as one from `source` to `target`. */
static inline bool stream_matches(const stream *whole, edge_row event, int32_t source,
                                  int32_t target) {
    bool forward = (source == ANYONE || event.source == source) &&
                   (target == ANYONE || event.target == target);
    bool backward = (source == ANYONE || event.target == source) &&
                    (target == ANYONE || event.source == target);
    return whole->kind == DIRECTED ? forward
                                   : (forward || backward) && event.source != event.target;
}

/* The trace of the matching events, from its definition. */
static inline trace stream_trace(const stream *whole, const history *past, int32_t source,
                                 int32_t target) {
    trace made = {0};
    double sums[RATES] = {0};
    for (int64_t i = whole->count - 1; i >= 0; i--) {
        if (!stream_matches(whole, whole->events[i], source, target)) {
            continue;
        }
        double time = whole->events[i].time / STREAM_PERIOD;
        made.last = made.count++ == 0 ? time : made.last;
        made.span = (float)(made.last - time);
        made.gap = made.gap > 0 ? made.gap : made.span;
        double periods_ago = floor(made.last) - floor(time);
        made.periods |= periods_ago < 32 ? 1U << (31 - (int32_t)periods_ago) : 0;
        for (int32_t k = 0; k < RATES; k++) {
            sums[k] += log2(1 + whole->events[i].weight / past->unit) *
                       exp(-past->rates[k] * (made.last - time));
            made.sums[k] = (float)sums[k];
        }
    }
    return made;
}

#define assert_near(found, expected) \
    ck_assert_double_eq_tol(found, expected, 1e-5 + 1e-4 * fabs((double)(expected)))

#endif
