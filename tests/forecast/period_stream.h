/* A generated stream with known rules, and a forecaster that follows it. Periods are days. */
#ifndef DYNEMB_TESTS_PERIOD_STREAM_H
#define DYNEMB_TESTS_PERIOD_STREAM_H

#include "forecast/state.h"
#include "support/testing.h"

#include <stdlib.h>

enum { DAY = 86400, COMMUNITY = 20, MOST_EVENTS = 200000 };

typedef enum { UNDIRECTED, DIRECTED, BIPARTITE, NETWORK_KINDS } network_kind;

typedef struct {
    network_kind kind;
    int32_t nodes; /* in communities of consecutive numbers; odd ones are on side 1 */
    edge_row *events;
    int64_t count, last_day_start;
    int32_t days;
    random_stream random;

    timeline line;
    forecast_context context;
    forecaster *f;
    int64_t taken;
    thread_team team;
    memory_pool pool;
} stream;

static inline stream *stream_create(network_kind kind, int32_t nodes, int32_t threads) {
    stream *s = calloc(1, sizeof *s);
    ck_assert_ptr_nonnull(s);
    *s = (stream){kind, nodes, .random = random_seeded(nodes), .f = forecaster_create(1)};
    s->events = pool_take(&s->pool, MOST_EVENTS, sizeof *s->events);
    uint8_t *sides = pool_take(&s->pool, nodes, sizeof *sides);
    for (int32_t node = 0; node < nodes; node++) {
        sides[node] = (uint8_t)(node % 2);
    }
    s->line = timeline_begin(ROWS_DATED, 0);
    s->line.origin = 0;
    s->line.length.ticks = DAY;
    s->context = (forecast_context){&s->line, kind == BIPARTITE ? sides : NULL, nodes,
                                    .directed = kind == DIRECTED, .bipartite = kind == BIPARTITE};
    team_start(&s->team, threads);
    return s;
}

static inline void stream_free(stream *s) {
    forecaster_free(s->f);
    team_stop(&s->team);
    pool_release(&s->pool);
    free(s);
}

static inline bool can_link(const stream *s, int32_t a, int32_t b) {
    return s->kind == BIPARTITE ? a % 2 != b % 2 : a != b;
}

/* True for one order of each pair that can link. */
static inline bool is_listed(const stream *s, int32_t a, int32_t b) {
    return can_link(s, a, b) && (s->kind == BIPARTITE ? a % 2 == 0 : s->kind == DIRECTED || a < b);
}

static inline int earlier_first(const void *a, const void *b) {
    double gap = ((const edge_row *)a)->time - ((const edge_row *)b)->time;
    return (gap > 0) - (gap < 0);
}

static inline void add_event(stream *s, int32_t source, int32_t target, double time) {
    ck_assert_int_lt(s->count, MOST_EVENTS);
    s->events[s->count++] = (edge_row){source, target, time, 1};
}

/* On each day, yesterday's events return at the rate `returning`, and `fresh` others come. Of
 * those, the share `local` stay within a community, and all favour low numbers. */
static inline void stream_add_days(stream *s, int32_t days, int32_t fresh, double returning,
                                   double local) {
    for (int32_t end = s->days + days; s->days < end; s->days++) {
        int64_t start = s->count;
        for (int64_t i = s->last_day_start; i < start; i++) {
            if (random_unit(&s->random) < returning) {
                add_event(s, s->events[i].source, s->events[i].target, s->events[i].time + DAY);
            }
        }
        for (int32_t added = 0; added < fresh;) {
            int32_t a = (int32_t)(s->nodes * pow(random_unit(&s->random), 1.5));
            int32_t b =
                random_unit(&s->random) < local
                    ? a / COMMUNITY * COMMUNITY + (int32_t)random_below(&s->random, COMMUNITY)
                    : (int32_t)(s->nodes * pow(random_unit(&s->random), 1.5));
            if (is_listed(s, a, b)) {
                add_event(s, a, b, (s->days + random_unit(&s->random)) * DAY);
                added++;
            }
        }
        qsort(s->events + start, (size_t)(s->count - start), sizeof *s->events, earlier_first);
        s->last_day_start = start;
    }
}

/* Moves the context to a day, and returns the number of events that have come since. */
static inline int64_t stream_advance(stream *s, double day) {
    int64_t first = s->taken;
    while (s->taken < s->count && s->events[s->taken].time < day * DAY) {
        s->taken++;
    }
    if (s->context.now == 0) {
        s->line.oldest = s->events[first].time;
    }
    s->line.newest = s->events[s->taken - 1].time;
    s->context.now = day * DAY;
    s->context.closed = (int64_t)day;
    return s->taken - first;
}

static inline void stream_update(stream *s, double day) {
    int64_t count = stream_advance(s, day);
    past_vectors earlier = {-INFINITY, s->context.vectors};
    assert_ok(forecaster_update(s->f, &s->context, s->events + s->taken - count, count, &earlier, 1,
                                &s->team, (progress_sink){0}));
}

static inline void stream_observe(stream *s, double day) {
    int64_t count = stream_advance(s, day);
    assert_ok(forecaster_observe(s->f, &s->context, s->events + s->taken - count, count, NULL));
}

static inline double score_of(stream *s, int32_t source, int32_t target) {
    double score = 0;
    assert_ok(forecaster_score(s->f, &s->context, 1, &source, &target, &score, &s->team));
    return score;
}

/* By target. */
static inline double *scores_from(stream *s, int32_t source, bool next) {
    int32_t *ends = pool_take(&s->pool, s->nodes, 2 * sizeof *ends);
    double *scores = pool_take(&s->pool, s->nodes, sizeof *scores);
    for (int32_t node = 0; node < s->nodes; node++) {
        ends[node] = source;
        ends[s->nodes + node] = node;
    }
    assert_ok(next ? forecaster_score_next(s->f, &s->context, s->context.now, s->nodes, ends,
                                           ends + s->nodes, scores, &s->team)
                   : forecaster_score(s->f, &s->context, s->nodes, ends, ends + s->nodes, scores,
                                      &s->team));
    return scores;
}

static inline bool was_linked(const stream *s, int32_t a, int32_t b) {
    return history_find(forecaster_history(s->f), a, b).forward >= 0;
}

#endif
