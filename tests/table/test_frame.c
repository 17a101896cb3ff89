#include "table/tables.h"

#define TEXTS(...) ((const char *const[]){__VA_ARGS__})

START_TEST(columns_are_found_as_in_a_file) {
    int32_t found[5];
    assert_ok(dynemb_columns_find(NULL, 4, TEXTS("Date", "note", "to", "from"), 0, found));
    ck_assert_int_eq(memcmp(found, ((int32_t[]){3, 2, 0, -1, -1}), sizeof found), 0);
    assert_ok(dynemb_columns_find(NULL, 3, TEXTS("src", "dst", "created_at"), 1, found));
    ck_assert_int_eq(memcmp(found, ((int32_t[]){0, 1, -1, -1, -1}), sizeof found), 0);
    assert_fails(dynemb_columns_find(NULL, 3, TEXTS("src", "dst", "created_at"), 0, found),
                 DYNEMB_BAD_DATA, "'src,dst,created_at' has no known time column");
    assert_fails(dynemb_columns_find(NULL, 3, NULL, 0, found), DYNEMB_BAD_DATA, "`columns=");
    dynemb_options *options = options_from("columns=snapshot,target,source");
    assert_ok(dynemb_columns_find(options, 3, NULL, 0, found));
    ck_assert_int_eq(memcmp(found, ((int32_t[]){2, 1, -1, 0, -1}), sizeof found), 0);
    assert_fails(dynemb_columns_find(options, 2, NULL, 0, found), DYNEMB_BAD_DATA, "needs 3");
    assert_fails(dynemb_columns_find(NULL, 2, TEXTS("a", NULL), 0, found), DYNEMB_BAD_ARGUMENT,
                 "NULL");
    assert_fails(dynemb_columns_find(NULL, 2, NULL, 0, NULL), DYNEMB_BAD_ARGUMENT, "NULL");
    dynemb_options_free(options);
}
END_TEST

enum { TIME = 2, SNAPSHOT = 3, WEIGHT = 4 };

static const int64_t wholes[] = {3, 4};
static const double halves[] = {3, 4.5};
static const char *const dates[] = {"01/02/1970", "13/01/1970"};
static const char *const doubtful_dates[] = {"01/02/1970", "03/01/1970"};
static const char *const amounts[] = {"1.234", "0,5"};
static const char *const gaps[] = {"1", NULL};

/* One column beside the names. */
static const struct {
    int32_t role, type;
    const void *values;
    dynemb_status status;
    row_clock clock;
    const char *expected; /* rows, or words of the message */
} frames[] = {
    {TIME, DYNEMB_INT64, wholes, DYNEMB_OK, ROWS_TIMED, "a>3@3 007>4@4"},
    {TIME, DYNEMB_DATE, halves, DYNEMB_OK, ROWS_DATED, "a>3@3 007>4@4.5"},
    {TIME, DYNEMB_TEXT, dates, DYNEMB_OK, ROWS_DATED, "a>3@2678400 007>4@1036800"},
    {SNAPSHOT, DYNEMB_INT64, wholes, DYNEMB_OK, ROWS_NUMBERED, "a>3@3 007>4@4"},
    {WEIGHT, DYNEMB_TEXT, amounts, DYNEMB_OK, ROWS_UNTIMED, "a>3*1234 007>4*0.5"},
    {TIME, DYNEMB_TEXT, doubtful_dates, DYNEMB_BAD_DATA, 0, "at index 0: the date '01/02/1970'"},
    {SNAPSHOT, DYNEMB_DOUBLE, halves, DYNEMB_BAD_DATA, 0, "at index 1: the snapshot '4.5'"},
    {WEIGHT, DYNEMB_DATE, halves, DYNEMB_BAD_DATA, 0, "is not a number"},
    {WEIGHT, 9, halves, DYNEMB_BAD_ARGUMENT, 0, "weight column cannot have the type"},
    {1, DYNEMB_DOUBLE, halves, DYNEMB_BAD_DATA, 0, "at index 1: the target 4.5 is not an exact"},
    {1, DYNEMB_TEXT, gaps, DYNEMB_BAD_DATA, 0, "at index 1: the target is missing"},
    {TIME, DYNEMB_TEXT, gaps, DYNEMB_BAD_DATA, 0, "at index 1: the time is missing"},
    {0, DYNEMB_TEXT, NULL, DYNEMB_BAD_ARGUMENT, 0, "source column is NULL"},
};

START_TEST(columns_are_read_as_cells_are) {
    int32_t types[5] = {DYNEMB_TEXT, DYNEMB_INT64};
    const void *columns[5] = {TEXTS("a", "007"), wholes};
    types[frames[_i].role] = frames[_i].type;
    columns[frames[_i].role] = frames[_i].values;
    dynemb_edges *edges = new_edges("");
    dynemb_status status = dynemb_edges_add_columns(edges, NULL, 2, types, columns);
    if (frames[_i].status == DYNEMB_OK) {
        assert_ok(status);
        ck_assert_str_eq(show_rows(edges), frames[_i].expected);
    } else {
        assert_fails(status, frames[_i].status, frames[_i].expected);
        ck_assert_int_eq(dynemb_nodes_count(edges->nodes), 0);
    }
    ck_assert_int_eq(edges->clock, frames[_i].clock);
    dynemb_edges_free(edges);
}
END_TEST

START_TEST(a_frame_is_read_by_its_headers) {
    const char *const *headers = TEXTS("user", "note", "item", "date", "time");
    const int32_t types[] = {DYNEMB_INT64, 0, DYNEMB_DOUBLE, DYNEMB_DATE, DYNEMB_TEXT};
    const void *columns[] = {wholes, NULL, (double[]){NAN, 4}, (double[]){0, 86400},
                             TEXTS("9:00", "00:01:00+01:00")};
    dynemb_options *options = options_from("source=user target=item time=date,time missing=skip");
    dynemb_edges *edges = new_edges("");
    int32_t roles[5];
    assert_ok(dynemb_edges_column_roles(edges, options, 5, headers, 0, roles));
    ck_assert_int_eq(memcmp(roles, ((int32_t[]){0, -1, 1, TIME, TIME}), sizeof roles), 0);
    assert_fails(dynemb_edges_add_frame(edges, options, 5, headers, types, columns, 2),
                 DYNEMB_BAD_DATA, "'4' is both a source and a target");
    assert_ok(dynemb_options_set(options, "bipartite", "false"));
    assert_ok(dynemb_edges_add_frame(edges, options, 5, headers, types, columns, 2));
    ck_assert_str_eq(show_rows(edges), "4>4@82860");
    ck_assert(dynemb_edges_skipped(edges) == 1 && edges->offsets[0] == 60);
    dynemb_edges_free(edges);
    dynemb_options_free(options);
}
END_TEST

START_TEST(misuse_is_refused) {
    const int32_t types[5] = {DYNEMB_INT64, DYNEMB_INT64, DYNEMB_INT64, DYNEMB_INT64};
    const void *columns[5] = {wholes, wholes, wholes, wholes};
    dynemb_edges *edges = new_edges("");
    assert_fails(dynemb_edges_add_columns(edges, NULL, 2, types, columns), DYNEMB_BAD_ARGUMENT,
                 "not both");
    columns[SNAPSHOT] = NULL;
    assert_fails(dynemb_edges_add_columns(edges, NULL, -1, types, columns), DYNEMB_BAD_ARGUMENT,
                 "negative");
    assert_fails(dynemb_edges_add_columns(edges, NULL, 2, NULL, columns), DYNEMB_BAD_ARGUMENT,
                 "NULL");
    dynemb_edges_free(edges);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, columns_are_found_as_in_a_file);
    tcase_add_loop_test(tests, columns_are_read_as_cells_are, 0, COUNT_OF(frames));
    tcase_add_test(tests, a_frame_is_read_by_its_headers);
    tcase_add_test(tests, misuse_is_refused);
}
