/* Updates as a user sees them (docs/updates.md), for both models. */
#include "stream.h"
#include "support/model_bytes.h"

static bool file_holds(const dynemb_model *model, const char *text) {
    model_file file = file_of(model);
    bool holds = memmem(file.bytes, (size_t)file.size, text, strlen(text)) != NULL;
    free(file.bytes);
    return holds;
}

static double score_of(const dynemb_model *model, int32_t source, int32_t target) {
    double score = NAN;
    assert_ok(dynemb_model_score(model, NULL, 1, &source, &target, &score));
    return score;
}

/* In their files, and in what the files leave to be worked out. */
static bool are_same(const dynemb_model *a, const dynemb_model *b) {
    model_file file = file_of(b);
    bool same = saves_as(a, file);
    for (int32_t row = 1; same && row < node_count(a); row += 7) {
        same = score_of(a, 0, row) == score_of(b, 0, row);
    }
    free(file.bytes);
    return same;
}

static dynemb_edges *with_row(dynemb_edges *edges, const char *source, const char *target,
                              double time) {
    add_timed(edges, source, target, time);
    return edges;
}

static dynemb_edges *untimed_triangle(int64_t third) {
    dynemb_edges *edges = NULL;
    assert_ok(dynemb_edges_create(NULL, &edges));
    assert_ok(dynemb_edges_add_ids(edges, 3, (int64_t[]){1, 2, third}, (int64_t[]){2, third, 1},
                                   NULL, NULL, NULL));
    return edges;
}

static void remove_named(dynemb_model *model, const char *name) {
    assert_ok(dynemb_model_remove(model, NULL, 1, (int32_t[]){row_of(model, name)}));
}

/* ---- Memory and files ---- */

START_TEST(saving_between_updates_changes_nothing) {
    static const struct {
        int32_t begin, end;
        const char *settings;
    } steps[] = {{40, 50, "until=50"},   {50, 53, ""},           {53, 54, ""}, {54, 67, ""},
                 {35, 37, "late=merge"}, {0, 0, "until=70"},     {90, 95, ""}, {0, 2, "late=merge"},
                 {95, 150, "epochs=1"},  {150, 160, "until=160"}};
    dynemb_model *kept = fit_stream(_i);
    dynemb_model *reloaded = copy_of(kept);
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        char settings[64];
        (void)snprintf(settings, sizeof settings, "%s threads=3", steps[i].settings);
        update(kept, stream_rows(steps[i].begin, steps[i].end), steps[i].settings);
        ck_assert_msg(!are_same(kept, reloaded), "step %zu changed nothing", i);
        update(reloaded, stream_rows(steps[i].begin, steps[i].end), settings);
        if (i == 3) {
            remove_named(kept, "member-4");
            remove_named(reloaded, "member-4");
        }
        dynemb_model *used = reloaded;
        reloaded = copy_of(used);
        dynemb_model_free(used);
        ck_assert_msg(are_same(kept, reloaded), "they differ after step %zu", i);
    }
    dynemb_model_free(kept);
    dynemb_model_free(reloaded);
}

/* The slack is for the forecaster's random samples, and the digests that recognise a retry. */
START_TEST(a_model_of_the_same_pairs_does_not_grow) {
    dynemb_model *model = fit_rows(_i, untimed_triangle(3), "");
    int64_t sizes[2] = {0};
    int64_t edges[2] = {0};
    for (int32_t step = 1; step <= 50; step++) {
        update(model, untimed_triangle(3 + step % 2), "");
        assert_ok(dynemb_model_to_bytes(model, NULL, 0, &sizes[step > 30]));
        edges[step > 30] = described(model, "edges");
    }
    ck_assert_int_le(sizes[1], sizes[0] + sizes[0] / 25);
    ck_assert_int_eq(edges[1], edges[0]);
    ck_assert_int_eq(described(model, "window_first"), 51 - WINDOW);
    dynemb_model_free(model);
}

/* ---- Failure ---- */

START_TEST(a_refused_update_changes_nothing) {
    dynemb_model *model = fit_stream(_i);
    dynemb_model *before = copy_of(model);
    update_result late = try_update(model, with_row(stream_rows(40, 50), "a", "b", 39), "");
    assert_fails(late.status, DYNEMB_BAD_DATA, "'a', 'b' at 39 is late");
    ck_assert(late.taken == -1 && late.repeated == -1);
    assert_fails(try_update(model, stream_rows(40, 50), "window=9").status, DYNEMB_BAD_OPTION,
                 "window=3");
    assert_fails(try_update(model, stream_rows(40, 50), "every=5").status, DYNEMB_BAD_OPTION,
                 "as the fit did");
    assert_fails(try_update(model, stream_rows(40, 50), "memory_limit=1 until=50").status,
                 DYNEMB_OVER_LIMIT, "memory_limit");
    assert_fails(try_update(model, stream_rows(40000, 40001), "").status, DYNEMB_BAD_DATA, "jumps");
    /* Were these left to wait, their period could never close. */
    dynemb_edges *heavy = stream_rows(40, 41);
    assert_ok(dynemb_edges_add_ids(heavy, 2, (int64_t[]){1, 1}, (int64_t[]){2, 2},
                                   (double[]){41, 42}, NULL, (double[]){1e308, 1e308}));
    assert_fails(try_update(model, heavy, "").status, DYNEMB_BAD_DATA, "scale them down");
    ck_assert(are_same(model, before));
    dynemb_model_free(model);
    dynemb_model_free(before);
}

static int32_t cancel_when_due(void *context, const char *stage, int64_t done, int64_t total) {
    (void)stage;
    (void)done;
    (void)total;
    int32_t *calls_left = context;
    return (*calls_left)-- == 0;
}

START_TEST(an_update_can_be_cancelled_at_any_report_and_run_again) {
    dynemb_model *model = fit_stream(_i);
    dynemb_model *expected = copy_of(model);
    dynemb_edges *edges = stream_rows(40, 65);
    int32_t cancelled = 0;
    for (;; cancelled++) {
        int32_t calls_left = cancelled;
        dynemb_status status =
            dynemb_model_update(model, edges, NULL, cancel_when_due, &calls_left, NULL, NULL);
        if (calls_left >= 0) {
            assert_ok(status);
            break;
        }
        ck_assert_int_eq(status, DYNEMB_CANCELLED);
        ck_assert(are_same(model, expected));
    }
    ck_assert_int_ge(cancelled, 4);
    update(expected, edges, "");
    ck_assert(are_same(model, expected));
    dynemb_model_free(model);
    dynemb_model_free(expected);
}

/* ---- Late rows and retries ---- */

START_TEST(late_rows_are_dropped_or_merged_on_request) {
    dynemb_model *punctual = fit_stream(_i);
    dynemb_model *dropped = copy_of(punctual);
    dynemb_model *merged = copy_of(punctual);
    const char *a = "member-0";
    const char *b = "member-1"; /* of another team */
    ck_assert_int_eq(update(punctual, stream_rows(40, 45), "").taken, 40);
    ck_assert_int_eq(update(dropped, with_row(stream_rows(40, 45), a, b, 35), "late=drop").taken,
                     40);
    ck_assert_int_eq(update(merged, with_row(stream_rows(40, 45), a, b, 35), "late=merge").taken,
                     41);
    double usual = score_of(punctual, row_of(punctual, a), row_of(punctual, b));
    ck_assert_double_eq(score_of(dropped, row_of(dropped, a), row_of(dropped, b)), usual);
    ck_assert_double_gt(score_of(merged, row_of(merged, a), row_of(merged, b)), usual);
    ck_assert_int_eq(described(merged, "edges"), described(punctual, "edges") + 1);
    dynemb_model_free(punctual);
    dynemb_model_free(dropped);
    dynemb_model_free(merged);
}

START_TEST(a_retried_batch_changes_nothing) {
    dynemb_model *model = fit_stream(_i);
    ck_assert_int_eq(update(model, stream_rows(40, 45), "").repeated, 0);
    ck_assert_int_eq(update(model, stream_rows(45, 58), "").repeated, 0);
    dynemb_model *before = copy_of(model);
    const int32_t batches[][2] = {{45, 58}, {40, 45}, {0, 40}};
    for (int32_t i = 0; i < 3; i++) {
        update_result again =
            update(model, stream_rows(batches[i][0], batches[i][1]), "late=merge");
        ck_assert(again.repeated == 1 && again.taken == 0);
    }
    /* A batch that overlaps the last one by its newest tick. */
    assert_fails(try_update(model, stream_rows(57, 60), "").status, DYNEMB_BAD_DATA, "repeats");
    ck_assert(are_same(model, before));
    ck_assert_int_eq(update(model, stream_rows(57, 60), "late=drop").taken, 16);
    ck_assert_int_eq(described(model, "rows"), 480);
    dynemb_model_free(model);
    dynemb_model_free(before);
}

START_TEST(an_untimed_repeat_needs_its_number) {
    dynemb_model *model = fit_rows(_i, untimed_triangle(3), "");
    update(model, untimed_triangle(4), "");
    assert_fails(try_update(model, untimed_triangle(4), "").status, DYNEMB_BAD_DATA, "snapshot=2");
    ck_assert_int_eq(update(model, untimed_triangle(4), "snapshot=1").repeated, 1);
    ck_assert_int_eq(update(model, untimed_triangle(4), "snapshot=2").taken, 3);
    ck_assert_int_eq(update(model, untimed_triangle(4), "snapshot=2").repeated, 1);
    ck_assert_int_eq(described(model, "snapshots"), 3);
    dynemb_model_free(model);
}

/* ---- Open periods ---- */

static int64_t drift_snapshot(const dynemb_model *model) {
    double scores[64];
    int32_t flagged[64];
    int64_t snapshot = -1;
    assert_ok(dynemb_model_drift(model, NULL, scores, flagged, 64, &snapshot));
    return snapshot;
}

START_TEST(a_period_stays_open_until_something_closes_it) {
    dynemb_model *model = fit_stream(_i);
    update(model, stream_rows(40, 50), "");
    ck_assert(described(model, "open") == 1 && drift_snapshot(model) == 3);
    update(model, NULL, "until=50");
    ck_assert(described(model, "open") == 0 && drift_snapshot(model) == 4);
    update(model, stream_rows(50, 52), "");
    update(model, NULL, "until=57");
    ck_assert(described(model, "open") == 1 && drift_snapshot(model) == 4);
    update(model, stream_rows(60, 61), "");
    ck_assert(described(model, "open") == 1 && drift_snapshot(model) == 5);
    dynemb_model_free(model);
}

START_TEST(one_more_tick_does_not_upset_the_forecasts) {
    dynemb_model *model = fit_stream(_i);
    for (int32_t tick = 40; tick < 46; tick++) {
        dynemb_model *before = copy_of(model);
        update(model, stream_rows(tick, tick + 1), "");
        double total = 0;
        double change = 0;
        for (int32_t a = 0; a < TEAMS * TEAM_SIZE; a++) {
            for (int32_t b = a % 2; b < a; b += 2) {
                total += score_of(before, a, b);
                change += fabs(score_of(model, a, b) - score_of(before, a, b));
            }
        }
        ck_assert_msg(change < 0.25 * total, "at %d, by %g of %g", tick, change, total);
        dynemb_model_free(before);
    }
    dynemb_model_free(model);
}

/* ---- Nodes ---- */

START_TEST(one_more_tick_hardly_moves_an_rnne_vector) {
    dynemb_model *model = fit_stream(RNNE);
    int32_t count = node_count(model);
    float *before = vectors_of(model);
    update(model, stream_rows(40, 41), "refresh=true");
    float *after = vectors_of(model);
    for (int32_t row = 0; row < count; row++) {
        ck_assert(!(cosine(vector_at(model, before, row), vector_at(model, after, row)) < 0.95));
    }
    free(before);
    free(after);
    dynemb_model_free(model);
}
END_TEST

START_TEST(nodes_keep_their_rows_and_comparable_vectors) {
    dynemb_model *model = fit_stream(_i);
    int32_t count = node_count(model);
    int32_t row = row_of(model, "newcomer-3");
    float *before = vectors_of(model);
    update(model, stream_rows(40, 50), "until=50");
    float *after = vectors_of(model);
    ck_assert(row_of(model, "newcomer-3") == row && row_of(model, "newcomer-4") == count);
    double sum = 0;
    for (int32_t node = 0; node < count; node++) {
        if (node != row_of(model, "hermit")) {
            sum += cosine(vector_at(model, before, node), vector_at(model, after, node));
        }
    }
    ck_assert_double_gt(sum / (count - 1), 0.8);
    ck_assert(!have_same_structure(vector_at(model, before, row), vector_at(model, after, row)));
    ck_assert(!isnan(cosine(vector_at(model, after, count), vector_at(model, after, count))));
    free(before);
    free(after);
    dynemb_model_free(model);
}

START_TEST(nodes_silent_for_the_whole_window_keep_their_vectors) {
    dynemb_model *model = fit_stream(_i);
    float *before = vectors_of(model);
    update(model, stream_rows(40, 55), "");
    update(model, stream_rows(55, 100), "");
    float *after = vectors_of(model);
    int32_t one = row_of(model, "sleeper-0");
    int32_t other = row_of(model, "sleeper-1");
    ck_assert(have_same_structure(vector_at(model, before, one), vector_at(model, after, one)));
    ck_assert_double_lt(cosine(vector_at(model, after, one), vector_at(model, after, other)), 0.95);
    double score = score_of(model, one, row_of(model, "member-0"));
    ck_assert(0 < score && score < 0.5);
    for (int32_t i = 0; i < dynemb_model_width(model); i++) {
        ck_assert_float_eq(vector_at(model, after, row_of(model, "hermit"))[i], 0);
    }
    free(before);
    free(after);
    dynemb_model_free(model);
}

START_TEST(a_removed_node_leaves_no_trace_of_its_name) {
    dynemb_model *model = fit_stream(_i);
    update(model, stream_rows(40, 45), "");
    dynemb_model *before = copy_of(model);
    ck_assert(file_holds(model, "member-17") && file_holds(model, "sleeper-1"));
    int32_t gone[] = {row_of(model, "member-17"), row_of(model, "sleeper-1"),
                      row_of(model, "member-17")};
    assert_ok(dynemb_model_remove(model, NULL, 3, gone));
    ck_assert(!file_holds(model, "member-17") && !file_holds(model, "sleeper-1"));
    ck_assert_int_eq(node_count(model), node_count(before) - 2);
    ck_assert_int_lt(described(model, "edges"), described(before, "edges"));
    float *old = vectors_of(before);
    float *kept = vectors_of(model);
    for (int32_t node = 0, row = 0; node < node_count(before); node++) {
        if (node != gone[0] && node != gone[1]) {
            ck_assert(
                have_same_structure(vector_at(before, old, node), vector_at(model, kept, row++)));
        }
    }
    /* A retry does not bring it back. A new row does, as a newcomer. */
    ck_assert_int_eq(update(model, stream_rows(0, 40), "late=merge").repeated, 1);
    ck_assert(!file_holds(model, "member-17"));
    update(model, with_row(stream_rows(0, 0), "member-17", "member-2", 46), "");
    ck_assert_int_eq(row_of(model, "member-17"), node_count(model) - 1);
    free(old);
    free(kept);
    dynemb_model_free(model);
    dynemb_model_free(before);
}

START_TEST(a_model_outlives_the_removal_of_every_node) {
    dynemb_model *model = fit_rows(_i, untimed_triangle(3), "");
    assert_fails(dynemb_model_remove(model, NULL, 2, (int32_t[]){0, 3}), DYNEMB_UNKNOWN_NODE, "3");
    ck_assert_int_eq(node_count(model), 3);
    assert_ok(dynemb_model_remove(model, NULL, 3, (int32_t[]){0, 1, 2}));
    dynemb_model *empty = copy_of(model);
    ck_assert_int_eq(node_count(empty), 0);
    update(empty, untimed_triangle(4), "snapshot=1");
    ck_assert_int_eq(node_count(empty), 3);
    ck_assert_double_gt(score_of(empty, 0, 1), 0);
    dynemb_model_free(model);
    dynemb_model_free(empty);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, one_more_tick_hardly_moves_an_rnne_vector);
    const TTest *all[] = {saving_between_updates_changes_nothing,
                          a_model_of_the_same_pairs_does_not_grow,
                          a_refused_update_changes_nothing,
                          an_update_can_be_cancelled_at_any_report_and_run_again,
                          late_rows_are_dropped_or_merged_on_request,
                          a_retried_batch_changes_nothing,
                          an_untimed_repeat_needs_its_number,
                          a_period_stays_open_until_something_closes_it,
                          one_more_tick_does_not_upset_the_forecasts,
                          nodes_keep_their_rows_and_comparable_vectors,
                          nodes_silent_for_the_whole_window_keep_their_vectors,
                          a_removed_node_leaves_no_trace_of_its_name,
                          a_model_outlives_the_removal_of_every_node};
    for (size_t i = 0; i < sizeof all / sizeof all[0]; i++) {
        tcase_add_loop_test(tests, all[i], 0, MODEL_KINDS);
    }
}
