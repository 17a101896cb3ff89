/* Drift through the public header, for both models. */
#include "support/networks.h"
#include "support/testing.h"

enum { RING = 100, REACH = 3, PERIOD = 10, MOVER = 7, TRADE_PERIOD = 4 };

static const char *const models[] = {"dims=8,8,8 epochs=1 window=1 every=10 threads=1",
                                     "model=rnne dims=8 epochs=1 window=1 every=10 threads=1"};

/* A ring, whose rows come at the start of each period. From TRADE_PERIOD on, MOVER and the node
 * opposite have traded places. */
static dynemb_edges *ring_rows(int32_t begin, int32_t end) {
    dynemb_edges *edges = NULL;
    assert_ok(dynemb_edges_create(NULL, &edges));
    for (int32_t period = begin; period < end; period++) {
        for (int32_t i = 0; i < RING * REACH; i++) {
            int64_t ends[2] = {i % RING, (i + 1 + i / RING) % RING};
            for (int64_t *id = ends; id < ends + 2; id++) {
                *id += period >= TRADE_PERIOD && *id % (RING / 2) == MOVER ? RING / 2 : 0;
                *id %= RING;
            }
            double time = period * PERIOD;
            assert_ok(dynemb_edges_add_ids(edges, 1, &ends[0], &ends[1], &time, NULL, NULL));
        }
    }
    return edges;
}

static dynemb_model *fit_ring(const char *settings, int32_t periods) {
    dynemb_options *options = options_from(settings);
    dynemb_edges *edges = ring_rows(0, periods);
    dynemb_sequence *sequence = NULL;
    dynemb_model *model = NULL;
    assert_ok(dynemb_sequence_create(edges, options, &sequence));
    assert_ok(dynemb_fit(sequence, options, NULL, NULL, &model));
    dynemb_sequence_free(sequence);
    dynemb_edges_free(edges);
    dynemb_options_free(options);
    return model;
}

static void add_period(dynemb_model *model, int32_t period) {
    dynemb_edges *edges = ring_rows(period, period + 1);
    assert_ok(dynemb_model_update(model, edges, NULL, NULL, NULL, NULL, NULL));
    dynemb_edges_free(edges);
}

static void assert_flags(const dynemb_model *model, int64_t period) {
    double scores[RING];
    int32_t flagged[RING];
    int64_t judged = -1;
    assert_ok(dynemb_model_drift(model, NULL, scores, flagged, RING, &judged));
    ck_assert_int_eq(judged, period);
    for (int32_t node = 0; node < RING; node++) {
        bool trades = network_id(dynemb_model_nodes(model), node) % (RING / 2) == MOVER;
        ck_assert_int_eq(flagged[node], trades && period == TRADE_PERIOD);
        ck_assert_int_eq(flagged[node], scores[node] > 2.6);
    }
}

START_TEST(a_trade_is_flagged_once_its_period_closes_and_only_then) {
    dynemb_model *model = fit_ring(models[_i], TRADE_PERIOD + 1);
    for (int32_t open = TRADE_PERIOD; open < TRADE_PERIOD + 3; open++) {
        assert_flags(model, open - 1);
        add_period(model, open + 1);
    }
    dynemb_model_free(model);
}
END_TEST

START_TEST(bad_calls_name_their_cause) {
    double scores[RING];
    int32_t flagged[RING];
    int64_t judged = -1;
    dynemb_model *model = fit_ring(models[_i], 2);
    assert_fails(dynemb_model_drift(model, NULL, scores, flagged, RING, &judged), DYNEMB_BAD_DATA,
                 "`until` closes");
    add_period(model, 2);
    ck_assert_int_ne(dynemb_model_drift(model, NULL, scores, flagged, RING - 1, &judged),
                     DYNEMB_OK);
    assert_fails(dynemb_model_drift(model, NULL, NULL, flagged, RING, &judged), DYNEMB_BAD_ARGUMENT,
                 "scores");
    ck_assert_int_eq(judged, -1);
    dynemb_model_free(model);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_trade_is_flagged_once_its_period_closes_and_only_then, 0, 2);
    tcase_add_loop_test(tests, bad_calls_name_their_cause, 0, 2);
}
