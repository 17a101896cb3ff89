/* What the forecaster's tests share. */
#ifndef DYNEMB_TESTS_FORECASTS_H
#define DYNEMB_TESTS_FORECASTS_H

#include "base/integers.h"
#include "evaluate/measures.h"
#include "support/networks.h"
#include "support/testing.h"
#include "traces/state.h"

#include <stdlib.h>

/* A team of the calling thread alone, which never needs stopping. */
static inline thread_team *alone(void) {
    static thread_team team;
    if (team.size == 0) {
        team_start(&team, 1);
    }
    return &team;
}

static inline void *zeros(int64_t count, size_t size) {
    void *made = memory_zeroed(count, size);
    ck_assert_ptr_nonnull(made);
    return made;
}

static inline dynemb_sequence *sliced(const dynemb_sequence *sequence, int32_t begin, int32_t end) {
    dynemb_sequence *slice = NULL;
    assert_ok(sequence_slice(sequence, begin, end, &slice));
    return slice;
}

/* From the snapshots before `end`, with no vectors. */
static inline trace_forecaster *fitted(const dynemb_sequence *sequence, int32_t end) {
    dynemb_sequence *past = sliced(sequence, 0, end);
    trace_forecaster *f = trace_forecaster_create(1);
    assert_ok(trace_forecaster_finish(f, past, 0, (matrix){0}, alone()));
    dynemb_sequence_free(past);
    return f;
}

static inline dynemb_status score_list(const void *f, pair_list pairs, double *scores) {
    return trace_forecaster_score(f, pairs.count, pairs.sources, pairs.targets, scores, alone());
}

static inline double score_of(const trace_forecaster *f, int32_t source, int32_t target) {
    double score = 0;
    assert_ok(score_list(f, (pair_list){1, &source, &target}, &score));
    return score;
}

/* nodes x nodes; the caller frees it. */
static inline double *all_scores(const trace_forecaster *f) {
    int64_t nodes = f->view.nodes;
    pair_list pairs = {nodes * nodes, zeros(nodes * nodes, sizeof(int32_t)),
                       zeros(nodes * nodes, sizeof(int32_t))};
    for (int64_t i = 0; i < pairs.count; i++) {
        pairs.sources[i] = (int32_t)(i / nodes);
        pairs.targets[i] = (int32_t)(i % nodes);
    }
    double *scores = zeros(pairs.count, sizeof *scores);
    assert_ok(score_list(f, pairs, scores));
    free(pairs.sources);
    free(pairs.targets);
    return scores;
}

static inline void assert_same_scores(const trace_forecaster *a, const trace_forecaster *b) {
    ck_assert_int_eq(a->view.nodes, b->view.nodes);
    double *first = all_scores(a);
    double *second = all_scores(b);
    int64_t different = 0;
    for (int64_t i = 0; i < (int64_t)a->view.nodes * a->view.nodes; i++) {
        different += first[i] != second[i];
    }
    ck_assert_int_eq(different, 0);
    free(first);
    free(second);
}

/* How well `f` forecasts snapshots[t]. */
static inline forecast_measures judged(const trace_forecaster *f, const dynemb_sequence *sequence,
                                       int32_t t) {
    trial test;
    forecast_measures measures;
    assert_ok(trial_prepare(&test, sequence, t));
    trial_draw(&test, random_seeded(1));
    assert_ok(measure_forecast(&test, score_list, f, &measures));
    trial_release(&test);
    return measures;
}

#endif
