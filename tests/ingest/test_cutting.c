/* From rows to snapshots, by the rules of docs/updates.md. */
#include "base/integers.h"
#include "support/written_rows.h"

static const struct {
    const char *rows, *settings, *edges;
} cuts[] = {
    /* snapshot numbers and files */
    {"a b", "", "a-b"},
    {"a b|b c||a c", "", "a-b|b-c||a-c"},
    {"a b|b c|", "", "a-b|b-c|"},
    {"a b|||||||||||", "", "a-b|||||||||||"},
    {"a b|b c|a c", "start=1 until=2", "b-c"},
    {"b c #2003; a b #2000", "", "a-b|||b-c"},
    {"a b #-1|b c #0; a c #-1", "", "a-b a-c|b-c"},
    {"a b #5; b c #6; c d #7", "until=7", "a-b|b-c"},
    {"a b #202411; b c #202412", "", "a-b|b-c"},
    {"a b #0; b c #18", "", "a-b||||||||||||||||||b-c"},

    /* lengths */
    {"a b @15; b c @24.9; c d @25", "every=10", "a-b b-c|c-d"},
    {"a b @0; b c @0.1; c d @0.3", "every=0.1", "a-b|b-c||c-d"},
    {"a b @2021; b c @2022", "every=1", "a-b|b-c"},
    {"a b @15; b c @20", "every=10 start=0", "|a-b|b-c"},
    {"a b @1; b c @10; c d @20; d e @30", "every=10 start=10 until=30", "b-c|c-d"},
    {"a b @1; b c @30", "every=10 until=5", "a-b"},
    {"a b @59; b c @60", "every=1m", "a-b|b-c"},
    {"a b @-1; b c @0", "every=1h", "a-b|b-c"},
    {"a b @1.5; b c @31", "every=30s", "a-b|b-c"},
    {"a b @1704153599999; b c @1704153600000", "every=1d time_unit=ms", "a-b|b-c"},
    {"a b @1704067200; b c @1704153600", "every=1d until=2024-01-02", "a-b"},

    /* calendar units; 2024-01-01 was a Monday */
    {"a b @2024-01-01T23:59; b c @2024-01-02T00:00", "every=1d", "a-b|b-c"},
    {"a b @2024-01-02T01:00+02:00; b c @2024-01-02", "every=1d", "a-b|b-c"},
    {"a b @2024-01-07; b c @2024-01-08; c d @2024-01-14", "every=1w", "a-b|b-c c-d"},
    {"a b @2024-01-07T12:00; b c @2024-01-08; c d @2024-01-14", "every=7d", "a-b b-c|c-d"},
    {"a b @2024-01-07; b c @2024-01-08", "every=1W", "a-b|b-c"},
    {"a b @2024-01-07; b c @2024-01-07", "every=1w", "a-b b-c"},
    {"a b @2024-01-07; b c @2024-01-08", "every=1h", "a-b||||||||||||||||||||||||b-c"},
    {"a b @2024-01-31; b c @2024-02-29; c d @2024-03-01", "every=1mo", "a-b|b-c|c-d"},
    {"a b @2024-02-15; b c @2024-04-30; c d @2024-05-01", "every=3mo", "a-b b-c|c-d"},
    {"a b @1969-12-31; b c @1970-01-01; c d @1972-06-01", "every=1y", "a-b|b-c||c-d"},
    {"a b @2024-01-05; b c @2024-01-20; c d @2024-02-01", "every=1mo start=2024-01-15", "b-c|c-d"},

    /* equal parts */
    {"a b @0; b c @4.9; c d @5; d e @10", "snapshots=2", "a-b b-c|c-d d-e"},
    {"a b @7; b c @7", "snapshots=1", "a-b b-c"},
    {"a b @1; b c @12", "snapshots=3 start=0 until=30", "a-b|b-c|"},

    /* the network */
    {"a b =2; b a =0.5; a a; c d =0", "", "a-b=2.5"},
    {"a a", "", ""},
    {"a b =1e-300; b c =1e300", "", "a-b=1e-300 b-c=1e+300"},
    {"1 1; 1 2|0 1", "bipartite=true", "1-1 1-2|0-1"},
    {"a b; b a", "bipartite=true", "a-b b-a"},

    /* running totals */
    {"a b =2|a b =5; b c|a b =5; b c =3", "totals=true", "a-b=2|a-b=3 b-c|b-c=2"},
    {"a b =2||a b =3", "totals=true", "a-b=2||a-b"},
    {"a b =5|a b =3|a b =4", "totals=true", "a-b=5||a-b"},
};

START_TEST(rows_are_cut) {
    dynemb_sequence *sequence = cut(cuts[_i].rows, cuts[_i].settings);
    assert_edges(sequence, cuts[_i].edges);
    dynemb_sequence_free(sequence);
}
END_TEST

static const struct {
    const char *rows, *settings;
    dynemb_status status;
    const char *words;
} refusals[] = {
    {"", "", DYNEMB_BAD_DATA, "no rows"},
    {"a b @1; b c @2", "every=1 start=5", DYNEMB_BAD_DATA, "leave no rows: they run from 1 to 2"},
    {"a b =1e308; a b =1e308", "", DYNEMB_BAD_DATA, "scale them down"},

    /* no cut was chosen */
    {"a b @2024-01-01; b c @2024-06-01", "", DYNEMB_BAD_DATA, "2024-01-01 to 2024-06-01 (152 d"},
    {"a b @2024-01-01; b c @2024-06-01", "", DYNEMB_BAD_DATA, "`every=7d`"},
    {"a b @5", "", DYNEMB_BAD_DATA, "`snapshots=1`"},
    {"a b @2023-01-01; a b @2023-02-01; a b @2023-03-01", "", DYNEMB_BAD_DATA, "`every=1mo`"},
    {"a b @1704067200000; b c @1714067200000", "", DYNEMB_BAD_DATA, "`time_unit=ms`"},

    /* nine in ten empty */
    {"a b #0; b c #19", "", DYNEMB_BAD_DATA, "nine in ten"},
    {"a b @2024-01-01; b c @2025-01-08", "every=1w", DYNEMB_BAD_DATA, "nine in ten"},
    {"a b @2024-01-01; b c @2024-01-02", "every=1m", DYNEMB_BAD_DATA, "a longer `every`, or"},
    {"a b #0; a b #0; a c #0; b c #19", "", DYNEMB_BAD_DATA, "nine in ten"},
    {"a b #202412; b c #202501", "", DYNEMB_BAD_DATA, "look like months"},
    {"a b #20240131; b c #20240201", "", DYNEMB_BAD_DATA, "look like days"},
    {"a b #-4e15; b c #4e15", "", DYNEMB_BAD_DATA, "role time"},
    {"a b @1704067200000; b c @1714067200000", "every=7d", DYNEMB_BAD_DATA, "milliseconds"},
    {"a b @1.7e18; b c @1.71e18", "every=1mo", DYNEMB_BAD_DATA, "nanoseconds"},
    {"a b @0; b c @1", "snapshots=100", DYNEMB_BAD_DATA, "fewer `snapshots`"},
    {"a b @0; b c @1e300", "every=1e-300", DYNEMB_BAD_DATA, "nine in ten"},
    {"a b @-1e308; b c @1e308", "every=1", DYNEMB_BAD_DATA, "nine in ten"},
    {"a b @-1e308; b c @1e308", "snapshots=2", DYNEMB_OVER_LIMIT, "scale them down"},

    /* all in one snapshot */
    {"a b @2001; b c @2020", "every=1y", DYNEMB_BAD_DATA, "look like years"},
    {"a b @20240131; b c @20240301", "every=7d", DYNEMB_BAD_DATA, "look like days"},
    {"a b @20211231; b c @20240301", "every=1d", DYNEMB_BAD_DATA, "look like days"},
    {"a b @2024-01-01; b c @2024-01-02", "every=1mo", DYNEMB_BAD_DATA, "a shorter `every`"},
    {"a b @1.7e9; b c @1.7001e9", "every=1y time_unit=ms", DYNEMB_BAD_DATA, "`time_unit=s`"},
    {"a b @7; b c @7", "snapshots=2", DYNEMB_BAD_DATA, "every row has the time 7"},

    /* options */
    {"a b @1; b c @9", "every=2 snapshots=2", DYNEMB_BAD_OPTION, "conflict"},
    {"a b #1", "every=2", DYNEMB_BAD_OPTION, "the rows have snapshot numbers"},
    {"a b", "snapshots=2", DYNEMB_BAD_OPTION, "the rows have no times"},
    {"a b @1", "every=0", DYNEMB_BAD_OPTION, "positive"},
    {"a b @1", "every=-1d", DYNEMB_BAD_OPTION, "positive"},
    {"a b @1", "every=1.5mo", DYNEMB_BAD_OPTION, "whole months"},
    {"a b @1", "every=1e308w", DYNEMB_BAD_OPTION, "'1e308w'"},
    {"a b @1", "every=week", DYNEMB_BAD_OPTION, "'week'"},
    {"a b @1", "every=1M", DYNEMB_BAD_OPTION, "m (minutes)"},
    {"a b @1", "every=1 until=soon", DYNEMB_BAD_OPTION, "'soon'"},
    {"a b @1", "every=1 start=2 until=2", DYNEMB_BAD_OPTION, "must come before"},
    {"a b #1", "until=2024-01-01", DYNEMB_BAD_OPTION, "a snapshot's number"},
    {"a b @2024-01-01", "every=1d until=2025", DYNEMB_BAD_OPTION, "write it as a date"},
};

START_TEST(cuts_are_refused) {
    dynemb_sequence *sequence = NULL;
    assert_fails(try_cut(refusals[_i].rows, refusals[_i].settings, &sequence), refusals[_i].status,
                 refusals[_i].words);
    ck_assert_ptr_null(sequence);
}
END_TEST

static const struct {
    const char *rows, *settings;
    double elapsed;
} periods[] = {
    {"a b #0; b c #1", "", 1},
    {"a b @0; b c @12.5", "snapshots=2", 1},
    {"a b @0.5; b c @13", "every=10", 0.25},
    {"a b @0.5; b c @13", "every=10 until=15.5", 0.5},
    {"a b @0.5; b c @13", "every=10 until=20.5", 1},
    {"a b @0.5; b c @13", "every=10 until=500", 1},
    {"a b @0.5; a c @1.7; b c @10.5", "every=10", 0.001},

    /* A time stands for the whole step of the coarsest grid that every row is on. */
    {"a b @0; b c @13", "every=10", 0.4},
    {"a b @2024-01-01; b c @2024-01-10", "every=7d", 3.0 / 7},
    {"a b @2024-01-01; b c @2024-01-02T05:00", "every=1d", 0.25},
    {"a b @2024-01-01; b c @2024-02-14", "every=1mo", 14.0 / 29},
    {"a b @2023-01; b c @2024-02", "every=1y", 60.0 / 366},
    {"a b @2024-01-01; b c @2024-01-02", "every=1d", 0.999},
};

START_TEST(the_last_period_may_be_open) {
    dynemb_sequence *sequence = cut(periods[_i].rows, periods[_i].settings);
    ck_assert_int_eq(sequence->count, 2);
    ck_assert_double_eq_tol(sequence->elapsed, periods[_i].elapsed, 1e-12);
    dynemb_sequence_free(sequence);
}
END_TEST

START_TEST(nodes_are_numbered_by_snapshot_side_and_name) {
    dynemb_sequence *sequence =
        cut("b 10 #0; 0 a #1; 9 \xc3\xa9 #0; long-name-21 long-name-12 #0; lone-name-99 b #0", "");
    ck_assert_str_eq(names_of(sequence->nodes),
                     "9 b 10 \xc3\xa9 lone-name-99 long-name-12 long-name-21 0 a");
    ck_assert(sequence->known[0] == 7 && sequence->known[1] == 9);
    dynemb_sequence_free(sequence);

    sequence = cut("z a; y b|x a", "bipartite=true");
    ck_assert_str_eq(names_of(sequence->nodes), "y z a b x");
    ck_assert_mem_eq(nodes_sides(sequence->nodes), ((uint8_t[]){0, 0, 1, 1, 0}), 5);
    dynemb_sequence_free(sequence);
}
END_TEST

START_TEST(the_description_counts_loops_and_their_nodes) {
    dynemb_sequence *sequence =
        cut("a b @0; b a @5; c c @172800; d e @172801 =0; f g @999999", "every=1d until=200000");
    char json[1024];
    int64_t size = 0;
    assert_ok(dynemb_sequence_describe(sequence, json, sizeof json, &size));
    ck_assert_int_eq(size, (int64_t)strlen(json) + 1);
    const char *const members[] = {
        "\"nodes\": 5,",         "\"snapshots\": 3,", "\"rows\": 4,",
        "\"self_loops\": 1,",    "\"edges\": 1,",     "\"empty_snapshots\": 1,",
        "\"rows_left_out\": 1,", "\"every\": \"1d\"", "\"oldest_date\": \"1970",
        "\"open\": true"};
    for (int32_t i = 0; i < COUNT_OF(members); i++) {
        ck_assert_msg(strstr(json, members[i]) != NULL, "%s is not in %s", members[i], json);
    }
    ck_assert_int_eq(dynemb_sequence_describe(sequence, json, size - 1, NULL), DYNEMB_SHORT_BUFFER);
    ck_assert_int_eq(dynemb_sequence_edges(sequence, NULL, NULL, NULL, NULL, 0),
                     DYNEMB_SHORT_BUFFER);
    dynemb_sequence_free(sequence);
}
END_TEST

/* Cuts rows a-b at 0, step, 2 step and so on. */
static dynemb_status cut_steps(int64_t count, int64_t step) {
    dynemb_edges *edges = rows_from("", NULL);
    edges_mark mark = edges_begin(edges);
    dynemb_status status = DYNEMB_OK;
    for (int64_t i = 0; status == DYNEMB_OK && i < count; i++) {
        status = edges_append(edges, node_name_of("a"), node_name_of("b"), (double)(i * step), 1);
    }
    assert_ok(edges_commit(edges, mark, ROWS_NUMBERED));
    dynemb_sequence *sequence = NULL;
    status = dynemb_sequence_create(edges, NULL, &sequence);
    dynemb_sequence_free(sequence);
    dynemb_edges_free(edges);
    return status;
}

START_TEST(too_many_snapshots_are_refused) {
    assert_ok(cut_steps(2000, 5));
    assert_fails(cut_steps(MAX_SNAPSHOTS / 5 + 1, 5), DYNEMB_OVER_LIMIT, "1000001 snapshots");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, rows_are_cut, 0, COUNT_OF(cuts));
    tcase_add_loop_test(tests, cuts_are_refused, 0, COUNT_OF(refusals));
    tcase_add_loop_test(tests, the_last_period_may_be_open, 0, COUNT_OF(periods));
    tcase_add_test(tests, nodes_are_numbered_by_snapshot_side_and_name);
    tcase_add_test(tests, the_description_counts_loops_and_their_nodes);
    tcase_add_test(tests, too_many_snapshots_are_refused);
}
