/* Reasons, roles and stories through the public header, where the history is longer than the
 * snapshots that are kept. */
#include "support/networks.h"
#include "support/testing.h"

#include <math.h>

enum { RING = 300, REACH = 6, PERIOD = 10, JUDGED = 15, MANY = 60 };

/* Each acts in the period JUDGED. The first three are in the ring. */
enum { SPAMMER = 10, COLLECTOR = 40, QUITTER = 70, SLEEPER = RING, RETURNER, NEWCOMER, NODES };

static void add_row(dynemb_edges *edges, int64_t source, int64_t target, int32_t period) {
    double time = period * PERIOD + (double)((source + target) % PERIOD);
    assert_ok(dynemb_edges_add_ids(edges, 1, &source, &target, &time, NULL, NULL));
}

static void add_period(dynemb_edges *edges, int32_t period) {
    for (int32_t i = 0; i < RING * REACH; i++) {
        if (period < JUDGED || i % RING != QUITTER) {
            add_row(edges, i % RING, (i + 1 + i / RING) % RING, period);
        }
    }
    if (period == 1) {
        add_row(edges, SLEEPER, 0, period);
    }
    for (int32_t i = 0; i < MANY && (period == 1 || period >= JUDGED); i++) {
        add_row(edges, RETURNER, 100 + i, period);
    }
    for (int32_t i = 0; i < MANY && period >= JUDGED; i++) {
        add_row(edges, SPAMMER, 100 + i, period);
        add_row(edges, 160 + i, COLLECTOR, period);
        add_row(edges, SLEEPER, 220 + i, period);
        add_row(edges, NEWCOMER, 130 + i, period);
    }
}

static dynemb_model *fit_through_judged(const char *directed) {
    dynemb_options *options = options_from("model=none every=10 start=0 until=160 threads=1");
    dynemb_edges *edges = NULL;
    dynemb_sequence *sequence = NULL;
    dynemb_model *model = NULL;
    assert_ok(dynemb_options_set(options, "directed", directed));
    assert_ok(dynemb_edges_create(options, &edges));
    for (int32_t period = 0; period <= JUDGED; period++) {
        add_period(edges, period);
    }
    assert_ok(dynemb_sequence_create(edges, options, &sequence));
    assert_ok(dynemb_fit(sequence, options, NULL, NULL, &model));
    dynemb_sequence_free(sequence);
    dynemb_edges_free(edges);
    dynemb_options_free(options);
    return model;
}

typedef struct {
    double scores[NODES], expected[NODES], seen[NODES];
    int32_t reasons[NODES], measures[NODES], roles[NODES];
} explanation;

static explanation explain(const dynemb_model *model) {
    explanation why;
    int64_t judged = 0;
    double threshold = 0;
    assert_ok(dynemb_model_explain_drift(model, NULL, why.scores, why.reasons, why.measures,
                                         why.expected, why.seen, why.roles, NODES, &judged,
                                         &threshold));
    ck_assert_int_eq(judged, JUDGED);
    for (int32_t row = 0; row < NODES; row++) {
        ck_assert_int_eq(why.reasons[row] != DYNEMB_DRIFT_NONE, why.scores[row] > threshold);
    }
    return why;
}

static int32_t row_of(const dynemb_model *model, int64_t id) {
    int32_t row = 0;
    while (network_id(dynemb_model_nodes(model), row) != id) {
        row++;
    }
    return row;
}

static void assert_finding(const explanation *why, int32_t row, const char *reason,
                           const char *role, double seen) {
    ck_assert_str_eq(dynemb_drift_word(why->reasons[row]), reason);
    ck_assert_str_eq(dynemb_drift_word(why->roles[row]), role);
    ck_assert_double_eq(why->seen[row], seen);
}

static void assert_later_events_change_nothing(dynemb_model *model, const explanation *why) {
    dynemb_edges *edges = NULL;
    assert_ok(dynemb_edges_create(NULL, &edges));
    add_period(edges, JUDGED + 1);
    add_period(edges, JUDGED + 2);
    assert_ok(dynemb_model_observe(model, edges, NULL));
    explanation later = explain(model);
    for (int32_t row = 0; row < NODES; row++) {
        ck_assert(later.scores[row] == why->scores[row] &&
                  later.expected[row] == why->expected[row]);
        ck_assert(later.reasons[row] == why->reasons[row] && later.seen[row] == why->seen[row]);
    }
    dynemb_edges_free(edges);
}

START_TEST(each_change_is_named_whatever_came_later) {
    bool directed = _i == 1;
    const char *sending = directed ? "sending" : "";
    dynemb_model *model = fit_through_judged(directed ? "true" : "false");
    explanation why = explain(model);
    assert_finding(&why, row_of(model, SPAMMER), "fan_out", sending, MANY);
    assert_finding(&why, row_of(model, COLLECTOR), "fan_out", directed ? "receiving" : "", MANY);
    assert_finding(&why, row_of(model, SLEEPER), "woke", sending, MANY);
    assert_finding(&why, row_of(model, NEWCOMER), "newcomer", sending, MANY);
    assert_finding(&why, row_of(model, RETURNER), "woke", sending, MANY);
    ck_assert_int_eq(why.measures[row_of(model, SLEEPER)], DYNEMB_DRIFT_NEW_PARTNERS);
    ck_assert_int_eq(why.measures[row_of(model, RETURNER)], DYNEMB_DRIFT_WEIGHT); /* no strangers */
    if (directed) { /* it still receives */
        assert_finding(&why, row_of(model, QUITTER), "silent", sending, 0);
        ck_assert_double_eq_tol(why.expected[row_of(model, QUITTER)], REACH, 1e-9);
    }
    int32_t flags = 0;
    for (int32_t row = 0; row < NODES; row++) {
        flags += why.reasons[row] != DYNEMB_DRIFT_NONE;
    }
    ck_assert_int_eq(flags, 5 + directed);
    assert_later_events_change_nothing(model, &why);
    dynemb_model_free(model);
}
END_TEST

START_TEST(a_story_reaches_past_the_kept_snapshots) {
    int32_t partners[DYNEMB_STORY_SNAPSHOTS];
    int32_t strangers[DYNEMB_STORY_SNAPSHOTS];
    double weights[DYNEMB_STORY_SNAPSHOTS];
    int64_t first = -1;
    int32_t count = 0;
    dynemb_model *model = fit_through_judged("true");
    int32_t row = row_of(model, RETURNER);
    assert_ok(dynemb_model_story(model, row, DYNEMB_DRIFT_SENDING, partners, strangers, weights,
                                 &first, &count));
    ck_assert(first == 0 && count == JUDGED + 1);
    for (int32_t t = 0; t < count; t++) {
        ck_assert_int_eq(partners[t], t == 1 || t == JUDGED ? MANY : 0);
        ck_assert_int_eq(strangers[t], t == 1 ? MANY : 0);
        ck_assert(t <= JUDGED - 9 ? isnan(weights[t]) : weights[t] == partners[t]);
    }
    assert_ok(dynemb_model_story(model, row, DYNEMB_DRIFT_RECEIVING, partners, strangers, weights,
                                 &first, &count));
    ck_assert(partners[JUDGED] == 0 && weights[JUDGED] == 0);

    assert_fails(dynemb_model_story(model, row, DYNEMB_DRIFT_NONE, partners, strangers, weights,
                                    &first, &count),
                 DYNEMB_BAD_ARGUMENT, "role");
    assert_fails(dynemb_model_story(model, NODES, DYNEMB_DRIFT_SENDING, partners, strangers,
                                    weights, &first, &count),
                 DYNEMB_UNKNOWN_NODE, "no row");
    double start = 0;
    int32_t is_date = 1;
    assert_ok(dynemb_model_snapshot_start(model, JUDGED, &start, &is_date));
    ck_assert(start == JUDGED * PERIOD && !is_date);
    assert_fails(dynemb_model_snapshot_start(model, -1, &start, &is_date), DYNEMB_BAD_ARGUMENT,
                 "no snapshot");
    ck_assert(*dynemb_drift_word(-1) == '\0' && *dynemb_drift_word(1000) == '\0');
    dynemb_model_free(model);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, each_change_is_named_whatever_came_later, 0, 2);
    tcase_add_test(tests, a_story_reaches_past_the_kept_snapshots);
}
