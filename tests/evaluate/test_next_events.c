/* The task "next", and what a backtest makes of direction and of lists. */
#include "evaluate/figures.h"
#include "support/testing.h"

#include "base/random.h"

enum { NODES = 30, EVENTS = 3000 };

typedef int64_t (*target_rule)(int64_t source, int64_t turn, random_stream *random);

/* Sources take turns, and `together` events share each time. */
static dynemb_report *evaluate_batches(target_rule rule, int64_t together, const char *settings) {
    dynemb_options *options = options_from(settings);
    dynemb_edges *edges = NULL;
    assert_ok(dynemb_edges_create(options, &edges));
    random_stream random = random_seeded(1);
    for (int64_t i = 0; i < EVENTS; i++) {
        int64_t source = i % NODES;
        int64_t target = rule(source, i / NODES, &random);
        assert_ok(dynemb_edges_add_ids(edges, 1, &source, &target,
                                       &(double){(double)(i - i % together)}, NULL, NULL));
    }
    dynemb_sequence *sequence = NULL;
    dynemb_report *report = NULL;
    assert_ok(dynemb_sequence_create(edges, options, &sequence));
    assert_ok(dynemb_evaluate(sequence, NULL, options, NULL, NULL, &report));
    dynemb_sequence_free(sequence);
    dynemb_edges_free(edges);
    dynemb_options_free(options);
    return report;
}

static dynemb_report *evaluate_stream(target_rule rule, const char *settings) {
    return evaluate_batches(rule, 1, settings);
}

static int64_t three_in_turn(int64_t source, int64_t turn, random_stream *random) {
    (void)random;
    return (source + 1 + turn % 3) % NODES;
}

static int64_t anyone(int64_t source, int64_t turn, random_stream *random) {
    (void)source, (void)turn;
    return random_below(random, NODES);
}

static int64_t the_first(int64_t source, int64_t turn, random_stream *random) {
    (void)source, (void)turn, (void)random;
    return 0;
}

#define NEXT "model=none task=next every=300 threads=1 "

/* The true target is always the one of its three that the source went to longest ago. */
START_TEST(recency_is_always_third_in_a_rotation_that_the_model_learns) {
    dynemb_report *report =
        evaluate_stream(three_in_turn, _i ? NEXT "bipartite=true" : NEXT "directed=true");
    ck_assert_double_eq_tol(figure(report, REPORT_MEAN, "recency", "mrr"), 100.0 / 3, 1e-9);
    ck_assert_double_eq_tol(figure(report, REPORT_MEAN, "recency", "ndcg_at_10"), 50, 1e-9);
    ck_assert_double_eq(figure(report, REPORT_MEAN, "recency", "recall_at_10"), 100);
    ck_assert_double_nan(figure(report, REPORT_MEAN, "recency", "new_mrr"));
    ck_assert_double_gt(figure(report, REPORT_MEAN, "none", "mrr"), 90);
    dynemb_report_free(report);
}
END_TEST

/* Each source goes to all its partners at once, so none of them is another's rival. */
START_TEST(targets_of_one_time_are_no_rivals) {
    dynemb_report *report = evaluate_batches(three_in_turn, 300, _i ? NEXT : NEXT "directed=true");
    ck_assert_double_eq(figure(report, REPORT_MEAN, "recency", "mrr"), 100);
    dynemb_report_free(report);
}
END_TEST

/* Any leak from an event into its own score would show here. Chance is H(30) / 30. */
START_TEST(random_targets_cannot_be_forecast) {
    dynemb_report *report = evaluate_stream(anyone, NEXT "directed=true");
    static const char *const methods[] = {"none", "recency", "popular"};
    for (int32_t i = 0; i < 3; i++) {
        ck_assert_double_eq_tol(figure(report, REPORT_MEAN, methods[i], "mrr"), 13.3, 3);
    }
    dynemb_report_free(report);
}
END_TEST

START_TEST(popularity_finds_a_hub) {
    dynemb_report *events = evaluate_stream(the_first, NEXT "directed=true");
    dynemb_report *periods =
        evaluate_stream(the_first, "model=none every=300 last=1 directed=true");
    ck_assert_double_eq(figure(events, REPORT_MEAN, "popular", "mrr"), 100);
    ck_assert_double_eq(figure(periods, REPORT_MEAN, "popular", "ndcg_at_10"), 100);
    dynemb_report_free(events);
    dynemb_report_free(periods);
}
END_TEST

/* A node sends to three and hears from three others, so only direction leaves its list no slack. */
START_TEST(a_directed_backtest_tells_sending_from_receiving) {
    dynemb_report *report =
        evaluate_stream(three_in_turn, "model=none every=300 last=2 directed=true");
    static const char *const measures[] = {"auc", "mrr", "recall_at_10", "ndcg_at_10"};
    for (int32_t i = 0; i < 4; i++) {
        ck_assert_double_eq_tol(figure(report, REPORT_MEAN, "none", measures[i]), 100, 1e-9);
        ck_assert_double_eq_tol(figure(report, REPORT_MEAN, "edgebank", measures[i]), 100, 1e-9);
    }
    ck_assert_double_lt(figure(report, REPORT_MEAN, "popular", "recall_at_10"), 40);
    dynemb_report_free(report);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, recency_is_always_third_in_a_rotation_that_the_model_learns, 0, 2);
    tcase_add_loop_test(tests, targets_of_one_time_are_no_rivals, 0, 2);
    tcase_add_test(tests, random_targets_cannot_be_forecast);
    tcase_add_test(tests, popularity_finds_a_hub);
    tcase_add_test(tests, a_directed_backtest_tells_sending_from_receiving);
}
