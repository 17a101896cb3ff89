/* What the forecaster learns, on networks whose rules are known. */
#include "traces/forecasts.h"

#include <stdio.h>

/* Among the nodes that `f` has seen an edge of. */
static double expected_over_linked(const trace_forecaster *f, const snapshot *next) {
    double *scores = all_scores(f);
    double expected = 0;
    double linked = 0;
    for (int32_t a = 0; a < f->view.nodes; a++) {
        for (int32_t b = 0; b < a; b++) {
            if (outlook_degree(&f->view, a) > 0 && outlook_degree(&f->view, b) > 0) {
                expected += scores[a * f->view.nodes + b];
                linked += snapshot_weight(next, a, b) > 0;
            }
        }
    }
    free(scores);
    return expected / linked;
}

/* The largest has more links and more lapsed pairs than a lesson takes. */
START_TEST(scores_sum_to_the_links_that_follow) {
    static const planted_network shapes[] = {
        {.nodes = 200, .turnover = NO_SHARE},
        {.nodes = 150, .turnover = NO_SHARE, .bipartite = true},
        {.nodes = 400, .turnover = NO_SHARE, .degree = 30}};
    dynemb_sequence *sequence = network_planted(shapes[_i]);
    trace_forecaster *f = fitted(sequence, 5);
    ck_assert_double_eq_tol(expected_over_linked(f, &sequence->snapshots[5]), 1, 0.12);
    trace_forecaster_free(f);
    dynemb_sequence_free(sequence);
}
END_TEST

START_TEST(a_fresh_link_scores_the_rate_at_which_links_return) {
    double recurrence = (const double[]){0.2, 0.8}[_i];
    dynemb_sequence *sequence = network_planted(
        (planted_network){.nodes = 600, .recurrence = recurrence, .turnover = NO_SHARE});
    trace_forecaster *f = fitted(sequence, sequence->count);
    double sum = 0;
    double count = 0;
    for (int64_t pair = 0; pair < f->present.count; pair++) {
        uint64_t key = f->present.keys[pair];
        if (f->present.spans[pair].last == f->present.now) {
            sum += score_of(f, pair_lower(key), pair_higher(key));
            count++;
        }
    }
    ck_assert_double_eq_tol(sum / count, recurrence, 0.06);
    trace_forecaster_free(f);
    dynemb_sequence_free(sequence);
}
END_TEST

/* With one snapshot to learn from, and with five; with sides and without. */
START_TEST(communities_and_returns_are_found) {
    int32_t t = _i % 2 == 0 ? 1 : 5;
    dynemb_sequence *sequence =
        network_planted((planted_network){.nodes = 200, .communities = 10, .bipartite = _i / 2});
    trace_forecaster *f = fitted(sequence, t);
    forecast_measures measures = judged(f, sequence, t);
    ck_assert_double_gt(measures.auc, 0.9);
    ck_assert_double_gt(measures.new_auc, 0.75);
    ck_assert(t == 1 || measures.historical_auc > 0.8);
    trace_forecaster_free(f);
    dynemb_sequence_free(sequence);
}
END_TEST

/* With so few links, the history cannot tell the communities. The vectors do, or are noise. */
START_TEST(vectors_count_as_far_as_they_predict) {
    enum { COMMUNITIES = 16, LAST = 3 };
    bool are_telling = _i == 0;
    dynemb_sequence *sequence = network_planted((planted_network){
        .nodes = 2000, .communities = COMMUNITIES, .snapshots = LAST + 1, .degree = 1});
    dynemb_sequence *past = sliced(sequence, 0, LAST);
    memory_pool pool = {0};
    matrix vectors = matrix_take(&pool, dynemb_nodes_count(past->nodes), COMMUNITIES);
    for (int32_t node = 0; node < vectors.rows; node++) {
        uint64_t id = (uint64_t)network_id(past->nodes, node);
        matrix_row(vectors, node)[(are_telling ? id : random_mix(id)) % COMMUNITIES] = 3;
        matrix_row(vectors, node)[0] += 0.01F;
    }
    trace_forecaster *with = trace_forecaster_create(1);
    for (int32_t t = 0; t <= LAST; t++) { /* the first and the last can give no lesson */
        assert_ok(trace_forecaster_learn(with, past, t, vectors, alone()));
    }
    assert_ok(trace_forecaster_finish(with, past, 0, vectors, alone()));
    ck_assert_int_eq(with->lessons, LAST - 1);
    trace_forecaster *without = fitted(sequence, LAST);
    double gain = judged(with, sequence, LAST).new_auc - judged(without, sequence, LAST).new_auc;
    ck_assert_msg(are_telling ? gain > 0.2 : fabs(gain) < 0.03, "the gain is %g", gain);
    trace_forecaster_free(with);
    trace_forecaster_free(without);
    pool_release(&pool);
    dynemb_sequence_free(past);
    dynemb_sequence_free(sequence);
}
END_TEST

START_TEST(updates_with_a_short_window_equal_one_fit) {
    enum { SNAPSHOTS = 8 };
    dynemb_sequence *sequence = network_planted((planted_network){.snapshots = SNAPSHOTS});
    trace_forecaster *f = fitted(sequence, 1);
    for (int32_t end = 2, begin = 0; end <= SNAPSHOTS; begin = end++ - 1) {
        dynemb_sequence *window = sliced(sequence, begin, end);
        trace_forecaster *next = trace_forecaster_copy(f);
        assert_ok(trace_forecaster_finish(next, window, window->count - 1, (matrix){0}, alone()));
        trace_forecaster_free(f);
        f = next;
        dynemb_sequence_free(window);
    }
    trace_forecaster *whole = fitted(sequence, SNAPSHOTS);
    assert_same_scores(f, whole);
    trace_forecaster_free(f);
    trace_forecaster_free(whole);
    dynemb_sequence_free(sequence);
}
END_TEST

/* Weekly snapshots as rows with times, read up to `hours` into the sixth week. */
static trace_forecaster *fitted_until_hour(const dynemb_sequence *weeks, int32_t hours) {
    enum { WEEK = 7 * 24, ROOM = 4000 };
    static int32_t sources[ROOM];
    static int32_t targets[ROOM];
    static int64_t snapshots[ROOM];
    assert_ok(dynemb_sequence_edges(weeks, sources, targets, snapshots, NULL, ROOM));
    dynemb_edges *edges = NULL;
    assert_ok(dynemb_edges_create(NULL, &edges));
    random_stream random = random_seeded(1);
    for (int64_t i = 0; i < dynemb_sequence_edge_count(weeks); i++) {
        double time = ((double)snapshots[i] + random_unit(&random)) * WEEK;
        int64_t ends[] = {sources[i], targets[i]};
        assert_ok(dynemb_edges_add_ids(edges, 1, &ends[0], &ends[1], &time, NULL, NULL));
    }
    char settings[64];
    (void)snprintf(settings, sizeof settings, "every=%d start=0 until=%d", WEEK, 5 * WEEK + hours);
    dynemb_options *options = options_from(settings);
    dynemb_sequence *sequence = NULL;
    assert_ok(dynemb_sequence_create(edges, options, &sequence));
    trace_forecaster *f = fitted(sequence, sequence->count);
    dynemb_sequence_free(sequence);
    dynemb_options_free(options);
    dynemb_edges_free(edges);
    return f;
}

/* At the start of a week, in its middle, and in the hour that closes it and so brings a lesson. */
START_TEST(one_more_hour_upsets_nothing) {
    int32_t hour = (const int32_t[]){0, 84, 167}[_i];
    dynemb_sequence *weeks = network_planted((planted_network){.turnover = NO_SHARE});
    trace_forecaster *before = fitted_until_hour(weeks, hour);
    trace_forecaster *after = fitted_until_hour(weeks, hour + 1);
    ck_assert_int_eq(before->lessons, 4);
    ck_assert_int_eq(after->lessons, hour == 167 ? 5 : 4);
    double *earlier = all_scores(before);
    double *later = all_scores(after);
    double total = 0;
    double moved = 0;
    for (int32_t i = 0; i < before->view.nodes * before->view.nodes; i++) {
        total += earlier[i];
        moved += fabs(later[i] - earlier[i]);
    }
    ck_assert_double_gt(moved, 0);
    ck_assert_double_lt(moved / total, hour == 167 ? 0.15 : 0.03);
    free(earlier);
    free(later);
    trace_forecaster_free(before);
    trace_forecaster_free(after);
    dynemb_sequence_free(weeks);
}
END_TEST

START_TEST(pairs_that_cannot_link_score_zero_and_unknown_nodes_nan) {
    dynemb_sequence *sequence = network_planted((planted_network){.nodes = 20, .bipartite = true});
    trace_forecaster *f = fitted(sequence, sequence->count);
    const uint8_t *sides = nodes_sides(sequence->nodes);
    for (int32_t node = 0; node < f->view.nodes; node++) {
        ck_assert_int_eq(score_of(f, 0, node) > 0, sides[node] != sides[0]);
    }
    ck_assert(isnan(score_of(f, -1, 0)) && isnan(score_of(f, 0, -1)));
    trace_forecaster_free(f);
    dynemb_sequence_free(sequence);
}
END_TEST

/* No lesson shows a pair that lapses, or a new one that links. */
START_TEST(a_network_that_never_changes_is_forecast_to_stay) {
    listed_edge edges[5 * 40];
    for (int32_t i = 0; i < COUNT_OF(edges); i++) {
        edges[i] = (listed_edge){i % 40, (i + 1) % 40, i / 40, 1};
    }
    dynemb_sequence *sequence = network_from_list(edges, COUNT_OF(edges));
    trace_forecaster *f = fitted(sequence, sequence->count);
    int32_t first = network_node(sequence->nodes, 0);
    double stays = score_of(f, first, network_node(sequence->nodes, 1));
    double appears = score_of(f, first, network_node(sequence->nodes, 2));
    ck_assert(stays > 0.99 && stays < 1);
    ck_assert(appears > 1e-7 && appears < 0.01);
    trace_forecaster_free(f);
    dynemb_sequence_free(sequence);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, scores_sum_to_the_links_that_follow, 0, 3);
    tcase_add_loop_test(tests, a_fresh_link_scores_the_rate_at_which_links_return, 0, 2);
    tcase_add_loop_test(tests, communities_and_returns_are_found, 0, 4);
    tcase_add_loop_test(tests, vectors_count_as_far_as_they_predict, 0, 2);
    tcase_add_test(tests, updates_with_a_short_window_equal_one_fit);
    tcase_add_loop_test(tests, one_more_hour_upsets_nothing, 0, 3);
    tcase_add_test(tests, pairs_that_cannot_link_score_zero_and_unknown_nodes_nan);
    tcase_add_test(tests, a_network_that_never_changes_is_forecast_to_stay);
}
