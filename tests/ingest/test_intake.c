/* Later rows, retries and removals, by the rules of docs/updates.md. */
#include "base/integers.h"
#include "support/written_rows.h"

#define OPEN "a b @0; b c @13", "every=10"
#define CLOSED "a b @0; b c @13", "every=10 until=20"
#define DAYS "a b @2024-01-01; b c @2024-01-09", "every=1w"
#define NUMBERED "a b #7; b c #8", ""
#define FILES "a b|b c", ""
#define TOTALS "a b =2|a b =5", "totals=true"

static const struct {
    const char *fit_rows, *fit_settings, *rows, *settings, *edges;
    int64_t added;
} updates[] = {
    {OPEN, "c d @14", "", "a-b|b-c c-d", 1},
    {OPEN, "b c @19; c d @41", "every=10", "a-b|b-c=2|||c-d", 2},
    {OPEN, "c b @13; b c @13 =2; b d @13", "", "a-b|b-c=4 b-d", 3},
    {OPEN, "a c @5; a d @12; b c @13; c d @20", "late=merge", "a-b a-c|a-d b-c=2|c-d", 4},
    {OPEN, "a x @5; a c @12; b c @13; c d @20", "late=drop", "a-b|a-c b-c|c-d", 2},
    {OPEN, "a c @-50", "late=merge", "a-b a-c|b-c", 1},
    {OPEN, "a c @5; c d @20; d e @30", "start=14 until=30", "a-b|b-c|c-d", 1},
    {OPEN, "", "", "a-b|b-c", 0},
    {OPEN, "a c @12", "", "a-b|a-c b-c", 1},
    {OPEN, "b c @13; a c @13", "", "a-b|a-c b-c=2", 2},
    {OPEN, "b c @13; c d @14", "batch=new", "a-b|b-c=2 c-d", 2},
    {OPEN, "b c @13; b c @13; c d @14", "late=drop", "a-b|b-c=2 c-d", 2},
    {DAYS, "b c @2024-01-09; a c @2024-01-09", "late=drop", "a-b|a-c b-c=2", 2},
    {OPEN, "c d @43", "max_gap=30", "a-b|b-c|||c-d", 1},
    {"a b @1; a b @2; a b @3", "snapshots=3", "b c @4; c d @5", "", "a-b|a-b|a-b|b-c|c-d", 2},
    {"a b @2021-01-01; a b @2022-01-01; a b @2023-01-01", "snapshots=3",
     "b c @2024-01-01; c d @2025-01-01", "", "a-b|a-b|a-b|b-c|c-d", 2},
    {CLOSED, "c d @20", "", "a-b|b-c|c-d", 1},
    {"a b @0; b c @10", "snapshots=2", "c d @11; d e @15", "", "a-b|b-c|c-d|d-e", 2},
    {"a b @2024-01-31; b c @2024-02-01", "every=1mo time_unit=ms", "c d @1709251200000", "",
     "a-b|b-c|c-d", 1},
    {"a b @0; b c @86400000", "every=1d time_unit=ms", "c d @1970-01-03", "", "a-b|b-c|c-d", 1},
    {NUMBERED, "c d #10", "", "a-b|b-c||c-d", 1},
    {NUMBERED, "c d", "", "a-b|b-c|c-d", 1},
    {NUMBERED, "b c", "snapshot=9", "a-b|b-c|b-c", 1},
    {FILES, "a b||c d", "", "a-b|b-c|a-b||c-d", 2},
    {FILES, "", "", "a-b|b-c|", 0},
    {FILES, "b c =2", "", "a-b|b-c|b-c=2", 1},
    {FILES, "c d", "snapshot=3", "a-b|b-c||c-d", 1},
    {FILES, "c d", "snapshot=0 late=merge", "a-b c-d|b-c", 1},
    {"1 1|1 2", "bipartite=true", "2 1", "bipartite=true", "1-1|1-2|2-1", 1},
    {TOTALS, "a b =6; b c||a b =8; b c", "", "a-b=2|a-b=3|a-b b-c||a-b=2", 4},
    {TOTALS, "a b #1; a b #2 =10", "late=merge", "a-b=2|a-b=4|a-b=4", 2},
    {"a b @0 =2; a b @13 =5", "every=10 totals=true", "b c @14", "", "a-b=2|a-b=3 b-c", 1},
};

START_TEST(rows_are_taken) {
    dynemb_sequence *sequence = cut(updates[_i].fit_rows, updates[_i].fit_settings);
    append_report report = advance(&sequence, updates[_i].rows, updates[_i].settings);
    assert_edges(sequence, updates[_i].edges);
    ck_assert_int_eq(report.rows_added, updates[_i].added);
    ck_assert(!report.already_applied);
    ck_assert_int_eq(nodes_find(sequence->nodes, 0, node_name_of("x")), -1);
    dynemb_sequence_free(sequence);
}
END_TEST

static const struct {
    const char *fit_rows, *fit_settings, *rows, *settings;
    dynemb_status status;
    const char *words;
} refusals[] = {
    {OPEN, "c d @20; a c @9", "", DYNEMB_BAD_DATA, "'a', 'c' at 9 is late: its snapshot is closed"},
    {OPEN, "b c @13; c d @14", "", DYNEMB_BAD_DATA, "it repeats one"},
    {CLOSED, "c d @19", "", DYNEMB_BAD_DATA, "`late=merge` or `late=drop`"},
    {NUMBERED, "c d #8", "", DYNEMB_BAD_DATA, "at snapshot 8 is late"},
    {FILES, "c d", "snapshot=1", DYNEMB_BAD_DATA, "is late"},
    {TOTALS, "c d #0", "late=merge", DYNEMB_BAD_DATA, "only into the newest"},
    {OPEN " totals=true", "c b @14 =2", "", DYNEMB_BAD_DATA, "at 14 and another"},
    {OPEN " totals=true", "a b @20; c d @21; a b @31; a b @22", "", DYNEMB_BAD_DATA,
     "at 22 and another"},

    {FILES, "c b", "", DYNEMB_BAD_DATA, "`snapshot=2`"},
    {FILES, "a b|b c", "", DYNEMB_BAD_DATA, "may be a retry"},
    {FILES, "b c|c d", "", DYNEMB_BAD_DATA, "may be a retry"},
    {NUMBERED, "b c", "", DYNEMB_BAD_DATA, "`snapshot=9`"},

    {OPEN, "c d @13000", "", DYNEMB_BAD_DATA, "jumps from 13 to 13000"},
    {OPEN, "c d @1e308", "max_gap=none", DYNEMB_OVER_LIMIT, "snapshots are more"},
    {DAYS, "c d @1924-01-10", "late=merge", DYNEMB_BAD_DATA, "to 1924-01-10"},
    {OPEN, "c d @44", "max_gap=30", DYNEMB_BAD_DATA, "`max_gap` allows 30"},
    {OPEN, "c d @14", "max_gap=soon", DYNEMB_BAD_OPTION, "auto, none, or a length"},
    {DAYS, "a c @2024-01-10; c d @2025-01-10", "", DYNEMB_BAD_DATA, "by 366 days"},
    {OPEN, "c d @20", "directed=true", DYNEMB_BAD_OPTION, "`directed` differs"},
    {"a b @1704067200; b c @1704153600", "every=1d", "c d @1704240000000", "", DYNEMB_BAD_DATA,
     "milliseconds"},
    {"a b #202403; a b #202404; a b #202405; a b #202406; a b #202407; a b #202408; a b #202409;"
     "a b #202410; a b #202411; a b #202412",
     "", "a b #202501", "", DYNEMB_BAD_DATA, "look like months"},
    {"a b @5", "snapshots=1", "b c @6", "", DYNEMB_BAD_DATA, "fit again with `every`"},

    {OPEN, "c d", "", DYNEMB_BAD_DATA, "these rows have no times"},
    {FILES, "c d @5", "", DYNEMB_BAD_DATA, "these rows have numeric times"},
    {OPEN, "c d @20", "every=5", DYNEMB_BAD_OPTION, "as the fit did, every 10"},
    {OPEN, "c d @20", "snapshots=2", DYNEMB_BAD_OPTION, "leave `snapshots` out"},
    {OPEN, "c d @20", "time_unit=ms", DYNEMB_BAD_OPTION, "`time_unit` differs"},
    {OPEN, "c d @20", "totals=true", DYNEMB_BAD_OPTION, "`totals` differs"},
    {OPEN, "c d @20", "bipartite=true", DYNEMB_BAD_OPTION, "without `bipartite`"},
    {OPEN, "c d @20", "snapshot=2", DYNEMB_BAD_OPTION, "a file that has no times"},
    {FILES, "c d", "snapshot=1e99", DYNEMB_BAD_OPTION, "a snapshot's number"},
};

START_TEST(rows_are_refused) {
    dynemb_sequence *sequence = cut(refusals[_i].fit_rows, refusals[_i].fit_settings);
    const dynemb_sequence *before = sequence;
    assert_refused(&sequence, refusals[_i].rows, refusals[_i].settings, refusals[_i].status,
                   refusals[_i].words);
    ck_assert_ptr_eq(sequence, before);
    dynemb_sequence_free(sequence);
}
END_TEST

static const struct {
    const char *fit_rows, *fit_settings, *rows, *settings, *again, *later;
} retries[] = {
    {OPEN, "c d @14; d e @25", "", "d e @25; c d @14", "a e @30"},
    {OPEN, "c d @14", "until=20", "c d @14", "a e @30"},
    {OPEN, "c d @2", "late=merge", "c d @2", "a e @30"},
    {OPEN, "c d @2; d e @14", "late=drop", "c d @2; d e @14", "a e @30"},
    {OPEN, "c d @14", "", "b c @13; a b @0", "a e @30"},
    {NUMBERED, "c d #9; d e #11", "", "d e #11; c d #9", "a e #12"},
    {NUMBERED, "c d #9; d e #11", "", "c d #9", "a e #12"},
    {FILES, "c d", "snapshot=2", "d c", "a e #3"},
};

START_TEST(a_retry_changes_nothing) {
    dynemb_sequence *sequence = cut(retries[_i].fit_rows, retries[_i].fit_settings);
    ck_assert(advance(&sequence, retries[_i].rows, retries[_i].settings).changed);
    for (int32_t round = 0; round < 2; round++) {
        char *before = strdup(edges_of(sequence));
        append_report report = advance(&sequence, retries[_i].again, retries[_i].settings);
        ck_assert(report.already_applied && !report.changed && report.rows_added == 0);
        assert_edges(sequence, before);
        free(before);
        ck_assert_int_eq(advance(&sequence, retries[_i].later, "").already_applied, round == 1);
    }
    dynemb_sequence_free(sequence);
}
END_TEST

START_TEST(a_period_fills_and_closes) {
    dynemb_sequence *sequence = cut(OPEN);
    ck_assert_int_eq(advance(&sequence, "c d @13", "").first_changed, 1);
    assert_refused(&sequence, "b c @13; c d @13; a d @14", "", DYNEMB_BAD_DATA, "repeats");
    advance(&sequence, "b c @15", "");
    ck_assert_double_eq_tol(sequence->elapsed, 0.6, 1e-12);
    advance(&sequence, "c d @15", "");
    ck_assert(advance(&sequence, NULL, "until=18").changed);
    ck_assert_double_eq_tol(sequence->elapsed, 0.8, 1e-12);
    ck_assert(!advance(&sequence, NULL, "until=17").changed);

    append_report report = advance(&sequence, "c d @15", "until=20");
    ck_assert(report.changed && report.rows_added == 0 && report.first_changed == 2);
    ck_assert(sequence->elapsed == 1);
    advance(&sequence, NULL, "until=90");
    ck_assert(sequence->time.now == 90 && !advance(&sequence, NULL, "until=9000").changed);
    assert_edges(sequence, "a-b|b-c=2 c-d=2");
    dynemb_sequence_free(sequence);
}
END_TEST

START_TEST(an_id_settles_whether_a_batch_is_a_retry) {
    dynemb_sequence *sequence = cut("a b @0; b c @13", "every=10 batch=first");
    ck_assert(advance(&sequence, "c d @14", "batch=first").already_applied);
    ck_assert_int_eq(advance(&sequence, "c d @14", "batch=second").rows_added, 1);
    ck_assert_int_eq(advance(&sequence, "c d @14", "batch=third").rows_added, 1);
    remove_named(&sequence, "a");
    ck_assert(advance(&sequence, "c d @14", "batch=second").already_applied);
    assert_edges(sequence, "|b-c c-d=2");
    dynemb_sequence_free(sequence);
}
END_TEST

/* As a day's export is, when it is taken again in the evening. */
START_TEST(a_stretch_sent_again_with_more_rows_is_an_overlap) {
    char rows[512] = "";
    dynemb_sequence *sequence = cut(DAYS);
    for (int32_t i = 0, used = 0; i < 9; i++) {
        if (i == 8) {
            advance(&sequence, rows, "");
        }
        used += snprintf(rows + used, sizeof rows - (size_t)used, "a n%d @2024-01-10;", i);
    }
    assert_refused(&sequence, rows, "", DYNEMB_BAD_DATA, "overlap");
    ck_assert_int_eq(advance(&sequence, rows, "late=drop").rows_added, 1);
    dynemb_sequence_free(sequence);
}
END_TEST

START_TEST(a_straggler_does_not_hide_an_overlap) {
    char rows[512] = "";
    size_t used = 0;
    dynemb_sequence *sequence = cut(DAYS);
    for (int32_t i = 0; i < 8; i++) {
        used += (size_t)snprintf(rows + used, sizeof rows - used, "a n%d @2024-01-10;", i);
    }
    advance(&sequence, rows, "");
    advance(&sequence, "a c @2024-01-11", "");
    (void)snprintf(rows + used, sizeof rows - used, "c d @2024-01-08");
    assert_refused(&sequence, rows, "", DYNEMB_BAD_DATA, "overlap");
    ck_assert_int_eq(advance(&sequence, rows, "late=drop").rows_added, 1);
    dynemb_sequence_free(sequence);
}
END_TEST

START_TEST(a_holiday_passes_and_a_stray_year_in_a_fit_does_not) {
    dynemb_sequence *sequence = cut(DAYS);
    advance(&sequence, "a c @2024-04-20", "");
    advance(&sequence, "a c @2034-04-20", "max_gap=11y");
    dynemb_sequence_free(sequence);
    char rows[4096] = "a b @2025-01-20";
    for (int32_t i = 0, used = (int32_t)strlen(rows); i < 120; i++) {
        used += snprintf(rows + used, sizeof rows - (size_t)used, ";a b @2024-0%d-10", 1 + i % 3);
    }
    assert_fails(try_cut(rows, "every=1mo", &sequence), DYNEMB_BAD_DATA, "to 2025-01-20");
    dynemb_sequence_free(cut(rows, "every=1mo max_gap=none"));
}
END_TEST

START_TEST(a_directed_view_keeps_each_direction) {
    dynemb_sequence *sequence =
        cut("a b =2; b a; c c|a b =5; b a; b c", "directed=true totals=true");
    assert_edges(sequence, "a-b=3|a-b=3 b-c");
    remove_named(&sequence, "c");
    growing_array rows = {0};
    assert_ok(sequence_increases(sequence, NULL, 0, &rows));
    const edge_row expected[] = {{0, 1, 0, 2}, {1, 0, 0, 1}, {0, 1, 1, 3}};
    ck_assert_int_eq(rows.count, COUNT_OF(expected));
    ck_assert_mem_eq(rows.data, expected, sizeof expected);
    growing_release(&rows);
    dynemb_sequence_free(sequence);
}
END_TEST

START_TEST(new_nodes_follow_the_old) {
    dynemb_sequence *sequence = cut("y z", "");
    advance(&sequence, "z c|b a", "");
    ck_assert_str_eq(names_of(sequence->nodes), "y z c a b");
    ck_assert_mem_eq(sequence->known, ((int32_t[]){2, 3, 5}), 3 * sizeof(int32_t));
    dynemb_sequence_free(sequence);
}
END_TEST

START_TEST(a_slice_forgets_later_snapshots) {
    dynemb_sequence *sequence = cut("a b @0; b c @13; c d @25", "every=10");
    dynemb_sequence *unused = NULL;
    assert_fails(sequence_slice(sequence, 1, 4, &unused), DYNEMB_BAD_ARGUMENT, "3 held");
    keep_only(&sequence, 1, 2);
    ck_assert_str_eq(names_of(sequence->nodes), "a b c");
    ck_assert(sequence->first == 1 && sequence->elapsed == 1);
    advance(&sequence, "a c @3; c d @20", "late=merge");
    assert_edges(sequence, "a-c b-c|c-d");
    dynemb_sequence_free(sequence);

    sequence = cut(TOTALS);
    keep_only(&sequence, 0, 1);
    assert_refused(&sequence, "a b =9", "", DYNEMB_BAD_ARGUMENT, "running totals");
    dynemb_sequence_free(sequence);
}
END_TEST

START_TEST(a_long_stream_holds_a_bounded_state) {
    enum { STEPS = MAX_DIGESTS + 100 };
    dynemb_sequence *sequence = cut(OPEN);
    char rows[64];
    for (int32_t step = 2; step < STEPS; step++) {
        (void)snprintf(rows, sizeof rows, "a b @%d; c c @%d", 10 * step, 10 * step + 1);
        advance(&sequence, rows, "");
        keep_only(&sequence, 1, 3);
    }
    ck_assert(sequence->first == STEPS - 2 && sequence->count == 2);
    ck_assert(sequence->batches.digest_count == MAX_DIGESTS && sequence->log.rows.count == 4);
    row_tally tally = sequence_tally(sequence, 2);
    ck_assert(tally.rows == 2 * STEPS - 2 && tally.loops == STEPS - 2 && tally.filled == STEPS);
    ck_assert(advance(&sequence, "a b @2000; c c @2001", "").already_applied);
    assert_refused(&sequence, "a b @20; c c @21", "", DYNEMB_BAD_DATA, "is late");
    dynemb_sequence_free(sequence);
}
END_TEST

START_TEST(removal_closes_the_gap) {
    dynemb_sequence *sequence = cut("a b; a c|a b; a c =3; b d; c d", "totals=true");
    remove_named(&sequence, "b");
    ck_assert_str_eq(names_of(sequence->nodes), "a c d");
    ck_assert(sequence->known[0] == 2 && sequence->known[1] == 3);
    advance(&sequence, "a b; a c =4; c d", "");
    assert_edges(sequence, "a-c|a-c=2 c-d|a-c a-b");
    dynemb_sequence_free(sequence);
}
END_TEST

START_TEST(retries_are_told_from_new_rows_after_a_removal) {
    dynemb_sequence *sequence = cut(OPEN);
    advance(&sequence, "a x @14; b c @14", "");
    remove_named(&sequence, "x");
    ck_assert(advance(&sequence, "a x @14; b c @14", "").already_applied);
    ck_assert_str_eq(names_of(sequence->nodes), "a b c");
    assert_refused(&sequence, "b c @14", "", DYNEMB_BAD_DATA, "repeats");
    ck_assert_int_eq(advance(&sequence, "a c @14; a b @14", "").rows_added, 2);
    ck_assert_int_eq(advance(&sequence, "a p @14; a q @14", "").rows_added, 2);
    dynemb_sequence_free(sequence);

    sequence = cut(OPEN);
    advance(&sequence, "c d @14", "");
    remove_named(&sequence, "a");
    assert_refused(&sequence, "b new @14", "", DYNEMB_BAD_DATA, "either new or removed");
    ck_assert(advance(&sequence, "b new @14", "late=drop").already_applied);
    ck_assert_int_eq(advance(&sequence, "b c @14", "").rows_added, 1);
    ck_assert_int_eq(advance(&sequence, "b new @14", "late=merge").rows_added, 1);
    dynemb_sequence_free(sequence);

    sequence = cut("a b|a x; b c", "");
    remove_named(&sequence, "x");
    assert_refused(&sequence, "a b|a x; b c|a c", "", DYNEMB_BAD_DATA, "may be a retry");
    ck_assert_int_eq(advance(&sequence, "a c; b c", "").rows_added, 2);
    dynemb_sequence_free(sequence);
}
END_TEST

static dynemb_edges *with_feature(const char *rows, const char *name, int32_t width, float value) {
    dynemb_edges *edges = rows_from(rows, NULL);
    assert_ok(dynemb_edges_add_features(edges, 0, 1, &name, width, (float[]){value, value}));
    return edges;
}

START_TEST(features_follow_their_nodes) {
    dynemb_edges *batches[] = {with_feature("b c #0", "a", 1, 1), with_feature("c d #1", "d", 1, 2),
                               with_feature("b d #2", "a", 1, 3), with_feature("b d #2", "e", 1, 4),
                               with_feature("b d #3", "a", 2, 5)};
    dynemb_sequence *steps[4];
    append_report report;
    assert_fails(dynemb_sequence_create(batches[0], NULL, &steps[0]), DYNEMB_BAD_DATA,
                 "none of the nodes that have rows (the first is 'a')");
    assert_ok(dynemb_edges_add_features(batches[0], 0, 1, (const char *[]){"c"}, 1, (float[]){0}));
    assert_ok(dynemb_sequence_create(batches[0], NULL, &steps[0]));
    for (int32_t i = 1; i < 4; i++) {
        assert_ok(sequence_append(steps[i - 1], batches[i], NULL, &steps[i], &report));
    }
    assert_fails(sequence_append(steps[3], batches[4], NULL, &steps[0], &report), DYNEMB_BAD_DATA,
                 "2 features, but the fit's had 1");
    const real *values = steps[1]->features.data;
    ck_assert(values[0] == 0 && values[1] == 0 && values[2] == 1 && values[3] == 2);
    remove_named(&steps[3], "c");
    ck_assert_str_eq(names_of(steps[3]->nodes), "b a d");
    values = steps[3]->features.data;
    ck_assert(values[0] == 0 && values[1] == 3 && values[2] == 2);
    for (int32_t i = 0; i < 5; i++) {
        dynemb_sequence_free(i < 4 ? steps[i] : NULL);
        dynemb_edges_free(batches[i]);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, rows_are_taken, 0, COUNT_OF(updates));
    tcase_add_loop_test(tests, rows_are_refused, 0, COUNT_OF(refusals));
    tcase_add_loop_test(tests, a_retry_changes_nothing, 0, COUNT_OF(retries));
    tcase_add_test(tests, a_period_fills_and_closes);
    tcase_add_test(tests, an_id_settles_whether_a_batch_is_a_retry);
    tcase_add_test(tests, a_stretch_sent_again_with_more_rows_is_an_overlap);
    tcase_add_test(tests, a_straggler_does_not_hide_an_overlap);
    tcase_add_test(tests, a_holiday_passes_and_a_stray_year_in_a_fit_does_not);
    tcase_add_test(tests, a_directed_view_keeps_each_direction);
    tcase_add_test(tests, new_nodes_follow_the_old);
    tcase_add_test(tests, a_slice_forgets_later_snapshots);
    tcase_add_test(tests, a_long_stream_holds_a_bounded_state);
    tcase_add_test(tests, removal_closes_the_gap);
    tcase_add_test(tests, retries_are_told_from_new_rows_after_a_removal);
    tcase_add_test(tests, features_follow_their_nodes);
}
