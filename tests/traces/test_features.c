/* The history and the features, against their definitions. */
#include "traces/forecasts.h"

static const double keeps[RATES] = {0.1, 0.5, 0.8, 1};

static pair_traces history_of(const dynemb_sequence *sequence) {
    pair_traces history = {0};
    assert_ok(traces_extend(&history, &(pair_traces){0}, sequence, sequence->count));
    return history;
}

/* Every weight is the unit, so each link has the value 1. Snapshot 2 is a gap, and no tick. */
START_TEST(traces_are_decayed_sums_over_ticks) {
    double unit = (const double[]){1, 1e-30, 1e30}[_i];
    dynemb_sequence *sequence =
        NETWORK({0, 1, 0, unit}, {1, 2, 1, unit}, {0, 1, 3, unit}, {1, 2, 4, unit});
    pair_traces history = history_of(sequence);
    ck_assert(history.count == 2 && history.now == 4);
    ck_assert(history.spans[0].first == 1 && history.spans[0].last == 3);
    real traces[TRACES];
    traces_recall(&history, 0, traces);
    for (int32_t k = 0; k < TRACES; k++) {
        ck_assert_double_eq_tol(traces[k], pow(keeps[k % RATES], 3) + keeps[k % RATES], 1e-4);
    }
    traces_release(&history);
    dynemb_sequence_free(sequence);
}
END_TEST

START_TEST(a_link_counts_by_the_logarithm_of_its_relative_weight) {
    dynemb_sequence *sequence = NETWORK({0, 1, 0, 70}, {1, 2, 0, 10.0 / 7});
    pair_traces history = history_of(sequence); /* the geometric mean is 10 */
    ck_assert_double_eq_tol(matrix_row(history.traces, 0)[LASTING], 3, 1e-6);
    ck_assert_double_eq_tol(matrix_row(history.traces, 0)[RATES + LASTING], 1, 1e-6);
    traces_release(&history);
    dynemb_sequence_free(sequence);
}
END_TEST

START_TEST(a_history_is_the_same_however_it_was_split) {
    dynemb_sequence *sequence = network_planted((planted_network){0});
    pair_traces whole = history_of(sequence);
    pair_traces early = {0};
    pair_traces joined = {0};
    assert_ok(traces_extend(&early, &(pair_traces){0}, sequence, _i));
    assert_ok(traces_extend(&joined, &early, sequence, sequence->count));
    ck_assert_int_eq(joined.count, whole.count);
    ck_assert_mem_eq(joined.keys, whole.keys, (size_t)whole.count * sizeof *whole.keys);
    ck_assert_mem_eq(joined.spans, whole.spans, (size_t)whole.count * sizeof *whole.spans);
    ck_assert_mem_eq(joined.traces.data, whole.traces.data,
                     (size_t)whole.count * TRACES * sizeof(real));
    traces_release(&whole);
    traces_release(&early);
    traces_release(&joined);
    dynemb_sequence_free(sequence);
}
END_TEST

enum { NODES = 30 };

/* The matrix of traces at one rate, scaled by `roots` on both sides, from the snapshots. */
static void find_steps(const dynemb_sequence *sequence, double keep, double steps[NODES][NODES],
                       double roots[NODES]) {
    for (int32_t a = 0; a < NODES; a++) {
        double sum = 0;
        for (int32_t b = 0; b < NODES; b++) {
            steps[a][b] = 0;
            for (int32_t t = 0; t < sequence->count; t++) {
                steps[a][b] = keep * steps[a][b] + snapshot_weight(&sequence->snapshots[t], a, b);
            }
            sum += steps[a][b];
        }
        roots[a] = sqrt(sum + 0.2);
    }
    for (int32_t i = 0; i < NODES * NODES; i++) {
        steps[i / NODES][i % NODES] /= roots[i / NODES] * roots[i % NODES];
    }
}

START_TEST(paths_match_powers_of_the_step_matrix) {
    listed_edge edges[3 * NODES]; /* three rings, so that every weight is 1 */
    for (int32_t i = 0; i < 3 * NODES; i++) {
        int32_t t = i / NODES;
        int32_t a = i % NODES;
        edges[i] = (listed_edge){a, (a + 1 + t * (a % 4)) % NODES, t, 1};
    }
    dynemb_sequence *sequence = network_from_list(edges, COUNT_OF(edges));
    trace_forecaster *f = fitted(sequence, sequence->count);
    double steps[NODES][NODES];
    double roots[NODES];
    find_steps(sequence, keeps[_i], steps, roots);
    memory_pool pool = {0};
    reach *from = trace_reaches_take(&pool, &f->view, 1);
    for (int32_t pair = 0; pair < NODES * NODES; pair++) {
        int32_t a = pair / NODES;
        int32_t b = pair % NODES;
        double two = 0;
        double three = 0;
        for (int32_t x = 0; x < NODES; x++) {
            two += steps[a][x] * steps[x][b] * roots[a] * roots[b];
            for (int32_t y = 0; y < NODES; y++) {
                three += steps[a][x] * steps[x][y] * steps[y][b];
            }
        }
        pair_features features;
        trace_describe_pair(from, a, b, &features);
        ck_assert_int_eq(features.kind, steps[a][b] > 0 ? OLD_PAIR : NEW_PAIR);
        ck_assert_double_eq_tol(features.values[_i], log1p(100 * two), 1e-3);
        ck_assert_double_eq_tol(features.values[RATES + _i], log1p(10000 * three), 1e-3);
    }
    pool_release(&pool);
    trace_forecaster_free(f);
    dynemb_sequence_free(sequence);
}
END_TEST

START_TEST(scores_are_symmetric_beside_hubs) {
    dynemb_sequence *sequence = network_power_law(200, 6000, 3, 1);
    trace_forecaster *f = fitted(sequence, sequence->count);
    int32_t nodes = f->view.nodes;
    memory_pool pool = {0};
    reach *from = trace_reaches_take(&pool, &f->view, 2);
    int32_t hubs = 0;
    double widest_gap = 0;
    for (int32_t a = 0; a < nodes; a++) {
        hubs += outlook_degree(&f->view, a) > STRONG;
        for (int32_t b = a % 20; b < a; b += 20) {
            pair_features forth;
            pair_features back;
            trace_describe_pair(&from[0], a, b, &forth);
            trace_describe_pair(&from[1], b, a, &back);
            widest_gap =
                fmax(widest_gap, fabs(forecast_margin(f, &forth) - forecast_margin(f, &back)));
        }
    }
    ck_assert_int_ge(hubs, 3);
    ck_assert_double_lt(widest_gap, 1e-6);
    pool_release(&pool);
    trace_forecaster_free(f);
    dynemb_sequence_free(sequence);
}
END_TEST

START_TEST(probabilities_keep_their_ranks_far_out) {
    static const double margins[] = {-1e6, -800, -40, -20, -1, 0, 1, 20, 40, 41, 800, 1e6};
    for (int32_t i = 1; i < COUNT_OF(margins); i++) {
        ck_assert_double_gt(trace_margin_probability(margins[i]),
                            trace_margin_probability(margins[i - 1]));
    }
    ck_assert(trace_margin_probability(-1e6) > 0 && trace_margin_probability(1e6) < 1);
    ck_assert_double_eq_tol(trace_margin_probability(log(3)), 0.75, 1e-12);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, traces_are_decayed_sums_over_ticks, 0, 3);
    tcase_add_test(tests, a_link_counts_by_the_logarithm_of_its_relative_weight);
    tcase_add_loop_test(tests, a_history_is_the_same_however_it_was_split, 1, 6);
    tcase_add_loop_test(tests, paths_match_powers_of_the_step_matrix, 0, RATES);
    tcase_add_test(tests, scores_are_symmetric_beside_hubs);
    tcase_add_test(tests, probabilities_keep_their_ranks_far_out);
}
