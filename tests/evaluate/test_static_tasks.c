/* The tasks classify, reconstruct and hidden, through the public header. */
#include "base/random.h"
#include "support/networks.h"
#include "support/testing.h"

#include <math.h>
#include <stdio.h>

enum { NODES = 240, COMMUNITIES = 8, MEAN = -1, MOST_ROWS = 400 };

static const char *const models[] = {"rnne", "dylfg"};

typedef struct {
    dynemb_status status;
    int64_t count, snapshots[MOST_ROWS];
    const char *methods[MOST_ROWS], *measures[MOST_ROWS];
    double values[MOST_ROWS];
    dynemb_report *report;
} outcome;

typedef enum { NO_LABELS, COMMUNITY, COMMUNITY_AND_HALF, RANDOM_LABELS, OTHER_NODES } labelling;

static dynemb_edges *labels_of(labelling kind) {
    dynemb_options *sides = options_from("bipartite=true");
    dynemb_edges *labels = NULL;
    assert_ok(dynemb_edges_create(sides, &labels));
    dynemb_options_free(sides);
    random_stream random = random_seeded(1);
    for (int64_t id = 0; id < NODES; id++) {
        int64_t nodes[2] = {kind == OTHER_NODES ? NODES + id : id, id};
        int64_t held[2] = {kind == RANDOM_LABELS ? random_below(&random, COMMUNITIES)
                                                 : id % COMMUNITIES,
                           COMMUNITIES};
        int64_t count = kind == COMMUNITY_AND_HALF && id % 2 == 0 ? 2 : 1;
        assert_ok(dynemb_edges_add_ids(labels, count, nodes, held, NULL, NULL, NULL));
    }
    return labels;
}

static dynemb_sequence *communities(bool bipartite) {
    return network_planted((planted_network){.nodes = NODES,
                                             .communities = COMMUNITIES,
                                             .snapshots = 1,
                                             .degree = 16,
                                             .turnover = NO_SHARE,
                                             .features = bipartite ? 0 : 2,
                                             .bipartite = bipartite});
}

/* Frees `sequence`. */
static outcome evaluate(dynemb_sequence *sequence, labelling kind, const char *model,
                        const char *settings, dynemb_progress progress) {
    char all[256];
    (void)snprintf(all, sizeof all, "model=%s %s series=2 threads=1 %s", model,
                   model == models[0] ? "dims=16" : "dims=16,16,16 max_epochs=30", settings);
    dynemb_options *options = options_from(all);
    dynemb_edges *labels = kind == NO_LABELS ? NULL : labels_of(kind);
    outcome got = {0};
    got.status = dynemb_evaluate(sequence, labels, options, progress, NULL, &got.report);
    if (got.status == DYNEMB_OK) {
        got.count = dynemb_report_count(got.report);
        assert_ok(dynemb_report_rows(got.report, got.snapshots, got.methods, got.measures,
                                     got.values, MOST_ROWS));
    }
    dynemb_edges_free(labels);
    dynemb_options_free(options);
    dynemb_sequence_free(sequence);
    return got;
}

/* NaN if the report has no such row. */
static double value_of(const outcome *got, int64_t step, const char *method, const char *measure) {
    assert_ok(got->status);
    for (int64_t i = 0; i < got->count; i++) {
        if (got->snapshots[i] == step && strcmp(got->methods[i], method) == 0 &&
            strcmp(got->measures[i], measure) == 0) {
            return got->values[i];
        }
    }
    return NAN;
}

START_TEST(communities_are_classified) {
    const char *model = models[0];
    outcome got = evaluate(communities(false), _i ? COMMUNITY_AND_HALF : COMMUNITY, model,
                           "task=classify last=1", NULL);
    ck_assert_double_gt(value_of(&got, MEAN, model, "micro_f1_50"), 90);
    ck_assert_double_gt(value_of(&got, MEAN, model, "macro_f1_50"), 90);
    ck_assert_double_gt(value_of(&got, MEAN, "neighbour_vote", "micro_f1_90"), 90);
    ck_assert_double_lt(value_of(&got, MEAN, "neighbour_vote", "micro_f1_10"), 90);
    ck_assert_double_nan(value_of(&got, 0, model, "micro_f1_50"));
    dynemb_report_free(got.report);
}
END_TEST

START_TEST(dylfg_is_judged_too) {
    outcome got = evaluate(communities(false), COMMUNITY, models[1], "task=classify last=1", NULL);
    ck_assert_double_gt(value_of(&got, MEAN, "dylfg", "micro_f1_50"), 200.0 / COMMUNITIES);
    dynemb_report_free(got.report);
}
END_TEST

/* A method that saw the labels it is asked for would do better. */
START_TEST(random_labels_are_guessed_by_chance) {
    outcome got = evaluate(communities(false), RANDOM_LABELS, models[0], "task=classify", NULL);
    ck_assert_double_eq_tol(value_of(&got, MEAN, "rnne", "micro_f1_50"), 100.0 / COMMUNITIES, 5);
    ck_assert_double_eq_tol(value_of(&got, MEAN, "neighbour_vote", "micro_f1_50"),
                            100.0 / COMMUNITIES, 5);
    dynemb_report_free(got.report);
}
END_TEST

/* Within a community, about 4 in 10 pairs are linked, or half as many across two sides. */
START_TEST(links_are_reconstructed) {
    outcome got = evaluate(communities(_i), NO_LABELS, models[0], "task=reconstruct", NULL);
    double mean = value_of(&got, MEAN, "rnne", "precision_at_100");
    ck_assert_double_gt(mean, 60);
    ck_assert_double_eq_tol(2 * mean,
                            value_of(&got, 0, "rnne", "precision_at_100") +
                                value_of(&got, 1, "rnne", "precision_at_100"),
                            1e-9);
    ck_assert_double_gt(
        value_of(&got, MEAN, _i ? "degree_product" : "adamic_adar", "precision_at_1000"), 0);
    ck_assert_double_nan(value_of(&got, MEAN, "rnne", "precision_at_100000"));
    dynemb_report_free(got.report);
}
END_TEST

/* About 1% of all unlinked pairs are hidden links, and 9% of those within a community. */
START_TEST(hidden_links_are_found_but_not_leaked) {
    outcome one = evaluate(communities(false), NO_LABELS, models[0], "task=hidden", NULL);
    outcome three =
        evaluate(communities(false), NO_LABELS, models[0], "task=hidden threads=3", NULL);
    ck_assert_double_eq_tol(value_of(&one, MEAN, "rnne", "precision_at_1000"), 9, 4);
    ck_assert_int_eq(one.count, three.count);
    for (int64_t i = 0; i < one.count; i++) {
        ck_assert_double_eq(one.values[i], three.values[i]);
    }
    dynemb_report_free(one.report);
    dynemb_report_free(three.report);
}
END_TEST

static int32_t cancel_in_second_step(void *context, const char *stage, int64_t done,
                                     int64_t total) {
    (void)context;
    ck_assert_str_eq(stage, "series");
    ck_assert_int_eq(total, 2);
    return done > 0;
}

START_TEST(direction_and_gaps_change_nothing) {
    const char *rnne = models[0];
    outcome plain = evaluate(communities(false), NO_LABELS, rnne, "task=hidden epochs=2", NULL);
    outcome got = evaluate(
        communities(false), NO_LABELS, rnne,
        _i ? "task=hidden epochs=2 directed=true" : "task=hidden epochs=2 max_gap=30d", NULL);
    ck_assert_double_eq(value_of(&got, MEAN, rnne, "precision_at_1000"),
                        value_of(&plain, MEAN, rnne, "precision_at_1000"));
    dynemb_report_free(plain.report);
    dynemb_report_free(got.report);
}
END_TEST

START_TEST(failures_name_their_cause) {
    const char *rnne = models[0];
    assert_fails(evaluate(communities(false), NO_LABELS, rnne, "task=classify", NULL).status,
                 DYNEMB_BAD_ARGUMENT, "needs labels");
    assert_fails(evaluate(communities(false), OTHER_NODES, rnne, "task=classify", NULL).status,
                 DYNEMB_BAD_DATA, "no node of the network");
    assert_fails(evaluate(NETWORK({0, 1, 0, 1}), NO_LABELS, rnne, "task=reconstruct", NULL).status,
                 DYNEMB_BAD_DATA, "ten pairs");
    assert_fails(evaluate(NETWORK({0, 0, 0, 1}), NO_LABELS, rnne, "task=hidden", NULL).status,
                 DYNEMB_BAD_DATA, "no edge");
    outcome got =
        evaluate(communities(false), NO_LABELS, rnne, "task=hidden", cancel_in_second_step);
    ck_assert_int_eq(got.status, DYNEMB_CANCELLED);
    ck_assert_ptr_null(got.report);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, communities_are_classified, 0, 2);
    tcase_add_test(tests, dylfg_is_judged_too);
    tcase_add_test(tests, random_labels_are_guessed_by_chance);
    tcase_add_loop_test(tests, links_are_reconstructed, 0, 2);
    tcase_add_test(tests, hidden_links_are_found_but_not_leaked);
    tcase_add_loop_test(tests, direction_and_gaps_change_nothing, 0, 2);
    tcase_add_test(tests, failures_name_their_cause);
}
