/* Rows, names and features given as arrays. */
#include "support/written_rows.h"

#define NAMES(...) ((const char *const[]){__VA_ARGS__})

START_TEST(an_id_is_its_decimal_text) {
    dynemb_edges *edges = rows_from("7 007", NULL);
    const int64_t ids[] = {7, INT64_MIN, INT64_MAX, 8};
    assert_ok(dynemb_edges_add_ids(edges, 2, ids, ids + 1, NULL, NULL, NULL));
    const dynemb_nodes *nodes = dynemb_edges_nodes(edges);
    ck_assert_str_eq(names_of(nodes), "7 007 -9223372036854775808 9223372036854775807");
    int32_t rows[4];
    assert_fails(dynemb_nodes_find_ids(nodes, 0, 4, ids, rows), DYNEMB_UNKNOWN_NODE, "node '8'");
    ck_assert(memcmp(rows, (int32_t[]){0, 2, 3, -1}, sizeof rows) == 0);
    assert_fails(dynemb_nodes_find(nodes, 5, 3, NAMES("x", "007", ""), rows), DYNEMB_UNKNOWN_NODE,
                 "'x', and 1 more");
    ck_assert_int_eq(rows[1], 1);
    int32_t targets[3];
    assert_ok(dynemb_edges_pairs(edges, rows, targets, 3));
    ck_assert(memcmp(rows, (int32_t[]){0, 0, 2}, sizeof targets) == 0);
    ck_assert(memcmp(targets, (int32_t[]){1, 2, 3}, sizeof targets) == 0);
    dynemb_edges_free(edges);
}
END_TEST

START_TEST(sides_keep_names_apart) {
    dynemb_options *options = options_from("bipartite=true");
    dynemb_edges *edges = rows_from("1 1; 1 2", options);
    const char *names[3];
    int32_t sides[3];
    int32_t row = 0;
    assert_ok(dynemb_nodes_names(edges->nodes, names, 3));
    assert_ok(dynemb_nodes_sides(edges->nodes, sides, 3));
    ck_assert_str_eq(names[1], "1");
    ck_assert(memcmp(sides, (int32_t[]){0, 1, 1}, sizeof sides) == 0);
    assert_ok(dynemb_nodes_find(edges->nodes, DYNEMB_TARGET_SIDE, 1, NAMES("1"), &row));
    ck_assert_int_eq(row, 1);
    assert_fails(dynemb_nodes_find(edges->nodes, 0, 1, NAMES("2"), &row), DYNEMB_UNKNOWN_NODE,
                 "source node '2'");
    assert_fails(dynemb_nodes_find(edges->nodes, 2, 1, NAMES("2"), &row), DYNEMB_BAD_ARGUMENT,
                 "not 2");
    dynemb_edges_free(edges);
    dynemb_options_free(options);
}
END_TEST

/* Names of every length up to the limit, which differ in a single byte. */
START_TEST(long_names_stay_distinct) {
    static char source[MAX_NAME_BYTES + 2];
    static char target[MAX_NAME_BYTES + 2];
    dynemb_edges *edges = rows_from("", NULL);
    edges_mark mark = edges_begin(edges);
    memset(source, 'n', MAX_NAME_BYTES + 1);
    for (int64_t length = 1; length <= MAX_NAME_BYTES; length++) {
        memcpy(target, source, sizeof target);
        target[length * 5 / 7] = 'm';
        assert_ok(
            edges_append(edges, (node_name){source, length}, (node_name){target, length}, 0, 1));
    }
    assert_ok(edges_commit(edges, mark, ROWS_UNTIMED));
    for (int32_t i = 0; i < MAX_NAME_BYTES; i++) {
        ck_assert(edges->rows[i].source == 2 * i && edges->rows[i].target == 2 * i + 1 &&
                  nodes_find(edges->nodes, 0, (node_name){source, i + 1}) == 2 * i);
    }
    assert_fails(dynemb_edges_add(edges, 1, NAMES(source), NAMES("b"), NULL, NULL, NULL),
                 DYNEMB_OVER_LIMIT, "4096 bytes");
    assert_fails(edges_append(edges, node_name_of("a"), (node_name){"a\0b", 3}, 0, 1),
                 DYNEMB_BAD_DATA, "NUL");
    dynemb_edges_free(edges);
}
END_TEST

static dynemb_status add_two(dynemb_edges *edges, const char *last, const double *times,
                             const int64_t *snapshots, double weight) {
    return dynemb_edges_add(edges, 2, NAMES("p", "q"), NAMES("q", last), times, snapshots,
                            (double[]){1, weight});
}

START_TEST(a_refused_batch_leaves_nothing) {
    dynemb_edges *edges = rows_from("a b @1", NULL);
    const double times[] = {2, 3, NAN};
    const int64_t numbers[] = {2, 3, INT64_MIN};
    assert_fails(add_two(edges, "r", times, NULL, -1), DYNEMB_BAD_DATA, "index 1: the weight -1");
    assert_fails(add_two(edges, "r", times, NULL, INFINITY), DYNEMB_BAD_DATA, "the weight inf");
    assert_fails(add_two(edges, "r", times, NULL, NAN), DYNEMB_BAD_DATA, "the weight nan");
    assert_fails(add_two(edges, "r", times + 1, NULL, 1), DYNEMB_BAD_DATA, "the time nan");
    assert_fails(add_two(edges, "", times, NULL, 1), DYNEMB_BAD_DATA, "empty");
    assert_fails(add_two(edges, NULL, times, NULL, 1), DYNEMB_BAD_ARGUMENT, "NULL");
    assert_fails(add_two(edges, "r", NULL, numbers, 1), DYNEMB_BAD_DATA, "the same form");
    assert_fails(add_two(edges, "r", NULL, numbers + 1, 1), DYNEMB_OVER_LIMIT, "past the limit");
    assert_fails(add_two(edges, "r", times, numbers, 1), DYNEMB_BAD_ARGUMENT, "not both");
    assert_fails(dynemb_edges_add_ids(edges, INT64_MAX, numbers, numbers, times, NULL, NULL),
                 DYNEMB_OVER_LIMIT, "more rows");
    assert_fails(dynemb_edges_add_ids(edges, -1, numbers, numbers, times, NULL, NULL),
                 DYNEMB_BAD_ARGUMENT, "negative");
    ck_assert_int_eq(dynemb_edges_count(edges), 1);
    ck_assert_str_eq(names_of(edges->nodes), "a b");
    assert_ok(add_two(edges, "a", times, NULL, 0));
    ck_assert_str_eq(names_of(edges->nodes), "a b p q");
    dynemb_edges_free(edges);
}
END_TEST

START_TEST(refused_features_leave_nothing) {
    dynemb_edges *edges = rows_from("a b", NULL);
    const float values[] = {1, 2, 3, 4, INFINITY};
    assert_fails(dynemb_edges_add_features(edges, 0, 2, NAMES("c", "a"), 2, values + 1),
                 DYNEMB_BAD_DATA, "index 1: the feature inf");
    assert_fails(dynemb_edges_add_features(edges, 0, 2, NAMES("a", "a"), 2, values),
                 DYNEMB_BAD_DATA, "has features already");
    assert_fails(dynemb_edges_add_features(edges, 0, 1, NAMES("a"), MAX_FEATURE_WIDTH + 1, values),
                 DYNEMB_OVER_LIMIT, "16384");
    assert_fails(dynemb_edges_add_features(edges, 0, 1, NAMES("a"), 0, values), DYNEMB_BAD_ARGUMENT,
                 "not positive");
    assert_ok(dynemb_edges_add_features(edges, 0, 1, NAMES("b"), 3, values));
    assert_fails(dynemb_edges_add_features(edges, 0, 1, NAMES("a"), 2, values), DYNEMB_BAD_DATA,
                 "earlier ones have 3");
    ck_assert_str_eq(names_of(edges->nodes), "a b");
    ck_assert_ptr_null(edges_features(edges, 0));
    for (int32_t i = 0; i < 3; i++) {
        ck_assert_float_eq(edges_features(edges, 1)[i], values[i]);
    }
    dynemb_edges_free(edges);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, an_id_is_its_decimal_text);
    tcase_add_test(tests, sides_keep_names_apart);
    tcase_add_test(tests, long_names_stay_distinct);
    tcase_add_test(tests, a_refused_batch_leaves_nothing);
    tcase_add_test(tests, refused_features_leave_nothing);
}
