/* Backtests and forecasts through the public interface, with both models. */
#include "base/integers.h"
#include "base/random.h"
#include "evaluate/figures.h"
#include "support/networks.h"
#include "support/testing.h"

#include <math.h>
#include <stdio.h>

static const char *const models[] = {"dylfg", "rnne"};

/* Small and brief, but trained in stages as by default. */
static dynemb_options *quick_options(int32_t model, const char *more) {
    char settings[160];
    (void)snprintf(settings, sizeof settings,
                   "model=%s dims=%s max_epochs=6 update_epochs=2 threads=1 %s", models[model],
                   model == 0 ? "16,16,16" : "16", more);
    return options_from(settings);
}

static dynemb_report *backtest(const dynemb_sequence *sequence, int32_t model, const char *more) {
    dynemb_options *options = quick_options(model, more);
    dynemb_report *report = NULL;
    assert_ok(dynemb_evaluate(sequence, NULL, options, NULL, NULL, &report));
    dynemb_options_free(options);
    return report;
}

enum { NODES = 60, SNAPSHOTS = 6, ROWS = 150, CHANGED = 4 };

/* Rows within six groups. Another `future` changes the snapshots from CHANGED on, and their nodes.
 */
static dynemb_edges *rows_with_future(int64_t future) {
    dynemb_edges *edges = NULL;
    assert_ok(dynemb_edges_create(NULL, &edges));
    for (int64_t t = SNAPSHOTS - 1; t >= 0; t--) { /* so that later rows name nodes first */
        int64_t variant = t >= CHANGED ? future : 0;
        random_stream random = random_seeded(t + 100 * variant);
        for (int32_t i = 0; i < ROWS; i++) {
            int64_t source = random_below(&random, NODES + 6 * variant);
            int64_t target = source % 6 + 6 * random_below(&random, NODES / 6);
            double weight = 1 + 50 * (double)variant;
            assert_ok(dynemb_edges_add_ids(edges, 1, &source, &target, NULL, &t, &weight));
        }
    }
    return edges;
}

static dynemb_sequence *cut(const dynemb_edges *edges, const char *settings) {
    dynemb_options *options = options_from(settings);
    dynemb_sequence *sequence = NULL;
    assert_ok(dynemb_sequence_create(edges, options, &sequence));
    dynemb_options_free(options);
    return sequence;
}

static void score_all(int32_t model, int64_t future, const char *until,
                      double scores[NODES * NODES]) {
    dynemb_edges *edges = rows_with_future(future);
    dynemb_sequence *sequence = cut(edges, until);
    dynemb_options *options = quick_options(model, "");
    dynemb_model *fit = NULL;
    assert_ok(dynemb_fit(sequence, options, NULL, NULL, &fit));
    int32_t sources[NODES * NODES];
    int32_t targets[NODES * NODES];
    for (int32_t i = 0; i < NODES * NODES; i++) {
        sources[i] = network_node(dynemb_model_nodes(fit), i / NODES);
        targets[i] = network_node(dynemb_model_nodes(fit), i % NODES);
    }
    assert_ok(dynemb_model_score(fit, options, COUNT_OF(sources), sources, targets, scores));
    dynemb_model_free(fit);
    dynemb_options_free(options);
    dynemb_sequence_free(sequence);
    dynemb_edges_free(edges);
}

START_TEST(a_snapshot_and_those_after_it_change_no_score_made_for_it) {
    static double scores[2][NODES * NODES];
    for (int32_t is_later = 0; is_later < 2; is_later++) {
        score_all(_i, 0, is_later ? "until=5" : "until=4", scores[0]);
        score_all(_i, 1, is_later ? "until=5" : "until=4", scores[1]);
        int32_t changed = 0;
        for (int32_t i = 0; i < NODES * NODES; i++) {
            changed += scores[0][i] != scores[1][i];
        }
        ck_assert_int_eq(changed, is_later ? NODES * (NODES - 1) : 0);
    }
}
END_TEST

START_TEST(later_snapshots_change_no_earlier_figure) {
    dynemb_report *reports[2];
    for (int32_t future = 0; future < 2; future++) {
        dynemb_edges *edges = rows_with_future(future);
        dynemb_sequence *sequence = cut(edges, "");
        reports[future] = backtest(sequence, _i, "");
        dynemb_sequence_free(sequence);
        dynemb_edges_free(edges);
    }
    int64_t i = 0;
    for (; reports[0]->rows[i].snapshot < CHANGED; i++) {
        ck_assert_double_eq(reports[0]->rows[i].percent, reports[1]->rows[i].percent);
    }
    ck_assert_int_eq(i, 58); /* two snapshots of four methods, seven measures and the probe */
    ck_assert_double_ne(reports[0]->rows[i].percent, reports[1]->rows[i].percent);
    dynemb_report_free(reports[0]);
    dynemb_report_free(reports[1]);
}
END_TEST

/* Any leak from a snapshot into its own forecast would show here. */
START_TEST(fresh_random_edges_cannot_be_forecast) {
    dynemb_sequence *sequence = network_planted((planted_network){
        .nodes = 400, .communities = 1, .recurrence = NO_SHARE, .turnover = NO_SHARE});
    dynemb_report *report = backtest(sequence, _i, "last=2");
    ck_assert_double_eq_tol(figure(report, REPORT_MEAN, models[_i], "auc"), 50, 2.5);
    ck_assert_double_eq_tol(figure(report, REPORT_MEAN, models[_i], "probe_auc"), 50, 2.5);
    ck_assert_double_eq_tol(figure(report, REPORT_MEAN, "no_vectors", "auc"), 50, 2.5);
    dynemb_report_free(report);
    dynemb_sequence_free(sequence);
}
END_TEST

START_TEST(the_head_beats_edgebank_with_sides_and_without) {
    int32_t model = _i % 2;
    dynemb_sequence *sequence = network_planted((planted_network){.bipartite = _i / 2});
    dynemb_report *report = backtest(sequence, model, "last=2");
    static const char *const measures[] = {
        "auc", "average_precision", "new_auc",   "historical_auc",
        "mrr", "recall_at_10",      "ndcg_at_10"};
    for (int32_t k = 0; k < COUNT_OF(measures); k++) {
        double mean = figure(report, REPORT_MEAN, models[model], measures[k]);
        double sum = figure(report, 4, models[model], measures[k]) +
                     figure(report, 5, models[model], measures[k]);
        ck_assert_double_eq_tol(mean, sum / 2, 1e-9);
        ck_assert_double_gt(mean, figure(report, REPORT_MEAN, "edgebank", measures[k]) + 4);
        ck_assert_double_eq_tol(mean, figure(report, REPORT_MEAN, "no_vectors", measures[k]), 4);
    }
    ck_assert_double_eq(figure(report, REPORT_MEAN, "edgebank", "historical_auc"), 50);
    ck_assert_double_nan(figure(report, 3, "edgebank", "auc"));
    dynemb_report_free(report);
    dynemb_sequence_free(sequence);
}
END_TEST

START_TEST(parts_make_up_the_whole) {
    dynemb_sequence *sequence = network_planted((planted_network){.nodes = 40});
    dynemb_report *whole = backtest(sequence, 0, "");
    dynemb_report *parts[] = {backtest(sequence, 0, "parts=2 part=0"),
                              backtest(sequence, 0, "parts=2 part=1")};
    for (int64_t t = 2; t < 6; t++) {
        ck_assert_double_eq(figure(parts[t % 2], t, "dylfg", "mrr"),
                            figure(whole, t, "dylfg", "mrr"));
        ck_assert_double_nan(figure(parts[1 - t % 2], t, "dylfg", "mrr"));
    }
    dynemb_report_free(whole);
    dynemb_report_free(parts[0]);
    dynemb_report_free(parts[1]);
    dynemb_sequence_free(sequence);
}
END_TEST

START_TEST(an_open_period_and_a_gap_are_not_judged) {
    dynemb_edges *edges = NULL;
    assert_ok(dynemb_edges_create(NULL, &edges));
    random_stream random = random_seeded(1);
    for (int32_t step = 0; step < 550; step++) {
        int64_t ends[] = {random_below(&random, 30), random_below(&random, 30)};
        double time = step;
        int64_t count = step / 100 != 3;
        assert_ok(dynemb_edges_add_ids(edges, count, &ends[0], &ends[1], &time, NULL, NULL));
    }
    dynemb_sequence *sequence = cut(edges, "every=100");
    dynemb_report *report = backtest(sequence, 0, "");
    for (int64_t t = 0; t < 6; t++) {
        ck_assert_int_eq(!isnan(figure(report, t, "dylfg", "auc")), t == 2 || t == 4);
    }
    dynemb_report_free(report);
    dynemb_sequence_free(sequence);
    dynemb_edges_free(edges);
}
END_TEST

/* Cancels once `*context` snapshots are done. */
static int32_t cancel_after(void *context, const char *stage, int64_t done, int64_t total) {
    ck_assert_str_eq(stage, "backtest");
    ck_assert_int_eq(total, 4);
    return done >= *(int32_t *)context;
}

START_TEST(a_backtest_can_be_cancelled) {
    dynemb_sequence *sequence = network_planted((planted_network){.nodes = 40});
    dynemb_options *options = quick_options(0, "");
    dynemb_report *report = NULL;
    int32_t snapshots = _i;
    ck_assert_int_eq(dynemb_evaluate(sequence, NULL, options, cancel_after, &snapshots, &report),
                     DYNEMB_CANCELLED);
    ck_assert_ptr_null(report);
    dynemb_options_free(options);
    dynemb_sequence_free(sequence);
}
END_TEST

START_TEST(what_cannot_be_judged_is_refused) {
    dynemb_sequence *single = NETWORK({0, 1, 0, 1});
    dynemb_sequence *strangers = NETWORK({0, 1, 0, 1}, {2, 3, 1, 1});
    dynemb_options *options = options_from("parts=2 part=2");
    dynemb_report *report = NULL;
    assert_fails(dynemb_evaluate(single, NULL, NULL, NULL, NULL, &report), DYNEMB_BAD_DATA,
                 "two closed snapshots");
    assert_fails(dynemb_evaluate(strangers, NULL, NULL, NULL, NULL, &report), DYNEMB_BAD_DATA,
                 "nothing can be judged");
    assert_fails(dynemb_evaluate(strangers, NULL, options, NULL, NULL, &report), DYNEMB_BAD_OPTION,
                 "below `parts`");
    dynemb_options_free(options);
    dynemb_sequence_free(single);
    dynemb_sequence_free(strangers);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_snapshot_and_those_after_it_change_no_score_made_for_it, 0, 2);
    tcase_add_loop_test(tests, later_snapshots_change_no_earlier_figure, 0, 2);
    tcase_add_loop_test(tests, fresh_random_edges_cannot_be_forecast, 0, 2);
    tcase_add_loop_test(tests, the_head_beats_edgebank_with_sides_and_without, 0, 4);
    tcase_add_test(tests, parts_make_up_the_whole);
    tcase_add_test(tests, an_open_period_and_a_gap_are_not_judged);
    tcase_add_loop_test(tests, a_backtest_can_be_cancelled, 0, 2);
    tcase_add_test(tests, what_cannot_be_judged_is_refused);
}
