/* Live events through the public interface: how they meet updates, files and bad input. */
#include "model/stream.h"
#include "support/model_bytes.h"

enum { MOST_ROWS = 512 };

static const char *const KINDS[] = {"model=none", "model=none directed=true", "directed=true"};

static dynemb_model *fit_kind(int32_t kind) {
    char settings[64];
    (void)snprintf(settings, sizeof settings, "every=10 %s", KINDS[kind]);
    return fit_rows(RNNE, stream_rows(0, 43), settings);
}

static dynemb_status observe_one(dynemb_model *model, const char *source, const char *target,
                                 double time) {
    return dynemb_model_observe_names(model, NULL, 1, &source, &target, &time, NULL);
}

static void observe_ticks(dynemb_model *model, int32_t begin, int32_t end) {
    dynemb_edges *edges = stream_rows(begin, end);
    assert_ok(dynemb_model_observe(model, edges, NULL));
    dynemb_edges_free(edges);
}

static double next_score(const dynemb_model *model, const char *source, const char *target) {
    double score = 0;
    assert_ok(dynemb_model_score_next(model, NULL, NAN, 1, &(int32_t){row_of(model, source)},
                                      &(int32_t){row_of(model, target)}, &score));
    return score;
}

static void assert_same_answers(const dynemb_model *a, const dynemb_model *b) {
    ck_assert_int_eq(node_count(a), node_count(b));
    for (int32_t source = 0; source < node_count(a); source += 3) {
        for (int32_t target = 0; target < node_count(a); target += 2) {
            double scores[4];
            assert_ok(dynemb_model_score_next(a, NULL, NAN, 1, &source, &target, &scores[0]));
            assert_ok(dynemb_model_score_next(b, NULL, NAN, 1, &source, &target, &scores[1]));
            assert_ok(dynemb_model_score(a, NULL, 1, &source, &target, &scores[2]));
            assert_ok(dynemb_model_score(b, NULL, 1, &source, &target, &scores[3]));
            ck_assert(scores[0] == scores[1] && scores[2] == scores[3]);
        }
    }
}

START_TEST(singly_in_batches_and_across_files_give_the_same) {
    dynemb_model *whole = fit_kind(_i);
    dynemb_model *singly = copy_of(whole);
    dynemb_edges *edges = stream_rows(43, 75);
    assert_ok(dynemb_model_observe(whole, edges, NULL));
    static int32_t sources[MOST_ROWS];
    static int32_t targets[MOST_ROWS];
    static const char *names[MOST_ROWS];
    assert_ok(dynemb_edges_pairs(edges, sources, targets, MOST_ROWS));
    assert_ok(dynemb_nodes_names(dynemb_edges_nodes(edges), names, MOST_ROWS));
    for (int32_t i = 0; i < dynemb_edges_count(edges); i++) {
        int32_t tick = 43 + i / ROWS_PER_TICK;
        assert_ok(observe_one(singly, names[sources[i]], names[targets[i]], tick));
        if (i % 50 == 0) {
            dynemb_model *used = singly;
            singly = copy_of(used);
            dynemb_model_free(used);
        }
    }
    assert_same_answers(whole, singly);
    update(whole, NULL, "");
    update(singly, NULL, "");
    model_file file = file_of(whole);
    ck_assert(saves_as(singly, file));
    free(file.bytes);
    dynemb_edges_free(edges);
    dynemb_model_free(whole);
    dynemb_model_free(singly);
}

static int64_t judged_snapshot(const dynemb_model *model) {
    double scores[64];
    int32_t flagged[64];
    int64_t snapshot = -1;
    assert_ok(dynemb_model_drift(model, NULL, scores, flagged, 64, &snapshot));
    return snapshot;
}

START_TEST(periods_that_close_wait_for_an_update) {
    dynemb_model *observed = fit_kind(_i);
    dynemb_model *updated = copy_of(observed);
    observe_ticks(observed, 43, 65);
    update(updated, stream_rows(43, 65), "");
    ck_assert_int_eq(judged_snapshot(observed), 3);
    static const char *const counts[] = {"nodes", "snapshots", "rows", "empty_snapshots", "open"};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        ck_assert_int_eq(described(observed, counts[i]), described(updated, counts[i]));
    }
    int64_t edges = described(observed, "edges");
    ck_assert_int_eq(update(observed, NULL, "").taken, 0);
    ck_assert_int_eq(judged_snapshot(observed), 5);
    ck_assert(described(observed, "edges") == edges && described(updated, "edges") == edges);
    dynemb_model_free(observed);
    dynemb_model_free(updated);
}

START_TEST(an_event_is_never_a_retry_but_an_update_knows_it) {
    dynemb_model *model = fit_kind(_i);
    observe_ticks(model, 43, 45);
    observe_ticks(model, 43, 45);
    assert_ok(observe_one(model, "member-0", "member-1", 2));
    ck_assert_int_eq(described(model, "rows"), 47 * ROWS_PER_TICK + 1);
    assert_fails(try_update(model, stream_rows(43, 47), "").status, DYNEMB_BAD_DATA, "overlap");
    ck_assert_int_eq(update(model, stream_rows(43, 47), "late=drop").taken, 2 * ROWS_PER_TICK);
    dynemb_model_free(model);
}

START_TEST(a_refused_batch_leaves_nothing) {
    dynemb_model *model = fit_kind(_i);
    model_file before = file_of(model);
    const char *sources[] = {"stranger", "member-0"};
    const char *targets[] = {"member-1", "member-2"};
    assert_fails(dynemb_model_observe_names(model, NULL, 2, sources, (const char *[]){"a", ""},
                                            (double[]){50, 51}, NULL),
                 DYNEMB_BAD_DATA, "index 1: a node's name is empty");
    assert_fails(
        dynemb_model_observe_names(model, NULL, 2, sources, targets, (double[]){50, NAN}, NULL),
        DYNEMB_BAD_DATA, "index 1: the time");
    assert_fails(dynemb_model_observe_names(model, NULL, 2, sources, targets, (double[]){50, 51},
                                            (double[]){1, -1}),
                 DYNEMB_BAD_DATA, "weight");
    assert_fails(
        dynemb_model_observe_names(model, NULL, 2, sources, targets, (double[]){50, 5000}, NULL),
        DYNEMB_BAD_DATA, "`max_gap=none`");
    assert_fails(observe_one(model, "member-0", "member-1", -5000), DYNEMB_BAD_DATA, "jumps");
    assert_fails(dynemb_model_observe_names(model, NULL, 2, sources, targets, NULL, NULL),
                 DYNEMB_BAD_DATA, "no times");
    assert_fails(
        dynemb_model_observe_ids(model, NULL, -1, &(int64_t){0}, &(int64_t){0}, NULL, NULL),
        DYNEMB_BAD_ARGUMENT, "negative");
    ck_assert(saves_as(model, before) && row_of(model, "stranger") == -1);
    dynemb_options *options = options_from("max_gap=none");
    assert_ok(dynemb_model_observe_names(model, options, 2, sources, targets, (double[]){50, 5000},
                                         NULL));
    update(model, NULL, "");
    ck_assert_int_eq(described(model, "snapshots"), 501);
    dynemb_options_free(options);
    free(before.bytes);
    dynemb_model_free(model);
}

START_TEST(the_next_answer_knows_the_event_and_its_direction) {
    dynemb_model *model = fit_kind(_i);
    double before = next_score(model, "member-0", "member-1");
    assert_ok(observe_one(model, "member-0", "member-1", 43));
    ck_assert_double_ne(next_score(model, "member-0", "member-1"), before);
    int32_t ends[] = {row_of(model, "member-0"), row_of(model, "member-1"),
                      row_of(model, "member-0")};
    double scores[2];
    assert_ok(dynemb_model_score(model, NULL, 2, ends, ends + 1, scores));
    ck_assert((scores[0] != scores[1]) == (described(model, "directed") == 1));
    assert_fails(dynemb_model_score_next(model, NULL, 42, 1, ends, ends + 1, scores),
                 DYNEMB_BAD_OPTION, "not before the newest one read, 43");
    dynemb_model_free(model);
}

START_TEST(an_unknown_node_is_refused_skipped_or_new) {
    dynemb_model *model = fit_kind(_i);
    int32_t asked[] = {-1, 0};
    int32_t sources[4];
    int32_t targets[4];
    double scores[4];
    int64_t found = 0;
    assert_fails(dynemb_model_predict_next(model, NULL, NAN, 2, 2, asked, 0, NULL, sources, targets,
                                           scores, 4, &found),
                 DYNEMB_UNKNOWN_NODE, "-1");
    for (int32_t is_new = 0; is_new < 2; is_new++) {
        dynemb_options *options = options_from(is_new ? "unknown=new" : "unknown=nan");
        assert_ok(dynemb_model_predict_next(model, options, NAN, 2, 2, asked, 0, NULL, sources,
                                            targets, scores, 4, &found));
        ck_assert(found == 2 + 2 * is_new && sources[0] == -is_new);
        assert_ok(dynemb_model_score(model, options, 1, asked, asked + 1, scores));
        ck_assert(is_new ? scores[0] > 0 : isnan(scores[0]));
        dynemb_options_free(options);
    }
    dynemb_model_free(model);
}

START_TEST(a_removal_takes_the_rows_that_wait_too) {
    dynemb_model *model = fit_kind(_i);
    assert_ok(observe_one(model, "leaver", "member-1", 44));
    assert_ok(observe_one(model, "stayer", "member-2", 55));
    assert_ok(dynemb_model_remove(model, NULL, 1, &(int32_t){row_of(model, "leaver")}));
    dynemb_model *loaded = copy_of(model);
    ck_assert_int_eq(described(loaded, "rows"), 43 * ROWS_PER_TICK + 1);
    update(loaded, NULL, "");
    ck_assert(row_of(loaded, "leaver") == -1 && row_of(loaded, "stayer") == node_count(loaded) - 1);
    dynemb_model_free(loaded);
    dynemb_model_free(model);
}

void add_tests(TCase *tests) {
    const TTest *all[] = {singly_in_batches_and_across_files_give_the_same,
                          periods_that_close_wait_for_an_update,
                          an_event_is_never_a_retry_but_an_update_knows_it,
                          a_refused_batch_leaves_nothing,
                          the_next_answer_knows_the_event_and_its_direction,
                          an_unknown_node_is_refused_skipped_or_new,
                          a_removal_takes_the_rows_that_wait_too};
    for (size_t i = 0; i < sizeof all / sizeof all[0]; i++) {
        tcase_add_loop_test(tests, all[i], 0, sizeof KINDS / sizeof *KINDS);
    }
}
