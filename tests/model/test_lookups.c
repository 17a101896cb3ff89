/* Names to rows and back, and the other steps around a query. */
#include "support/testing.h"

#include <math.h>

static dynemb_edges *rows_of(int64_t count, const char *const *sources,
                             const char *const *targets) {
    dynemb_options *options = options_from("bipartite=true");
    dynemb_edges *edges = NULL;
    assert_ok(dynemb_edges_create(options, &edges));
    assert_ok(dynemb_edges_add(edges, count, sources, targets, NULL, NULL, NULL));
    dynemb_options_free(options);
    return edges;
}

/* The users 1 and 2, and two items, of which one is 007. */
static dynemb_model *shop_with(const char *item) {
    dynemb_edges *edges = rows_of(2, (const char *[]){"1", "2"}, (const char *[]){item, "007"});
    dynemb_options *options = options_from("model=none");
    dynemb_sequence *sequence = NULL;
    dynemb_model *model = NULL;
    assert_ok(dynemb_sequence_create(edges, NULL, &sequence));
    assert_ok(dynemb_fit(sequence, options, NULL, NULL, &model));
    dynemb_sequence_free(sequence);
    dynemb_options_free(options);
    dynemb_edges_free(edges);
    return model;
}

static int32_t side_given_to(const dynemb_model *model, const char *name) {
    int32_t row = 0;
    int32_t side = 0;
    const char *found = NULL;
    assert_ok(dynemb_model_find(model, NULL, DYNEMB_EITHER_SIDE, 1, DYNEMB_TEXT, &name, &row));
    assert_ok(dynemb_nodes_pick(dynemb_model_nodes(model), 1, &row, &found, &side));
    ck_assert_str_eq(found, name);
    return side;
}

START_TEST(a_name_with_no_side_is_a_target_only_if_no_name_is_shared) {
    dynemb_model *apart = shop_with("9");
    ck_assert_int_eq(side_given_to(apart, "1"), DYNEMB_SOURCE_SIDE);
    ck_assert_int_eq(side_given_to(apart, "007"), DYNEMB_TARGET_SIDE);
    dynemb_model *sharing = shop_with("1");
    ck_assert_int_eq(side_given_to(sharing, "1"), DYNEMB_SOURCE_SIDE);
    int32_t row = 0;
    assert_fails(dynemb_model_find(sharing, NULL, DYNEMB_EITHER_SIDE, 1, DYNEMB_TEXT,
                                   (const char *[]){"007"}, &row),
                 DYNEMB_UNKNOWN_NODE, "the target side has that name");
    dynemb_model_free(sharing);
    dynemb_model_free(apart);
}
END_TEST

START_TEST(each_unknown_name_has_a_row_of_its_own) {
    dynemb_model *model = shop_with("9");
    const int64_t ids[] = {5, 2, 6};
    int32_t rows[3];
    dynemb_options *options = options_from("");
    assert_fails(dynemb_model_find(model, options, 0, 3, DYNEMB_INT64, ids, rows),
                 DYNEMB_UNKNOWN_NODE, "'5', and 1 more; `unknown=nan`");
    assert_ok(dynemb_options_set(options, "unknown", "new"));
    assert_ok(dynemb_model_find(model, options, 0, 3, DYNEMB_INT64, ids, rows));
    ck_assert(rows[0] == -1 && rows[1] >= 0 && rows[2] == -5);

    dynemb_edges *pairs = rows_of(2, (const char *[]){"9", "2"}, (const char *[]){"9", "1"});
    int32_t sources[2];
    int32_t targets[2];
    assert_fails(dynemb_model_find_pairs(model, NULL, pairs, sources, targets, 2),
                 DYNEMB_UNKNOWN_NODE, "source node '9'");
    assert_ok(dynemb_model_find_pairs(model, options, pairs, sources, targets, 2));
    ck_assert(sources[0] < 0 && targets[0] >= 0 && sources[1] == rows[1] && targets[1] < 0);
    ck_assert(sources[0] % 2 != 0 && targets[1] % 2 == 0);
    dynemb_edges_free(pairs);
    dynemb_options_free(options);
    dynemb_model_free(model);
}
END_TEST

START_TEST(only_the_text_of_an_id_comes_back_as_one) {
    dynemb_model *model = shop_with("-9");
    const dynemb_nodes *nodes = dynemb_model_nodes(model);
    int32_t rows[2];
    int64_t ids[2];
    assert_ok(dynemb_nodes_find(nodes, 1, 2, (const char *[]){"-9", "007"}, rows));
    assert_ok(dynemb_nodes_pick_ids(nodes, 1, rows, ids));
    ck_assert_int_eq(ids[0], -9);
    assert_fails(dynemb_nodes_pick_ids(nodes, 2, rows, ids), DYNEMB_BAD_DATA, "'007'");
    assert_fails(dynemb_nodes_pick(nodes, 1, (int32_t[]){4}, NULL, rows), DYNEMB_UNKNOWN_NODE,
                 "no row 4");
    dynemb_model_free(model);
}
END_TEST

START_TEST(top_is_limited_to_what_a_list_can_hold) {
    dynemb_model *model = shop_with("9");
    ck_assert_int_eq(dynemb_model_limit_top(model, 3, 0, 0), 3);
    ck_assert_int_eq(dynemb_model_limit_top(model, INT64_MAX, 0, 0), 4);
    ck_assert_int_eq(dynemb_model_limit_top(model, INT64_MAX, 0, 7), 7);
    ck_assert_int_eq(dynemb_model_limit_top(model, INT64_MAX, 1, 0), 16);
    dynemb_model_free(model);
}
END_TEST

START_TEST(ranks_fall_and_keep_the_order_of_equals) {
    const double scores[] = {-0.0, 2.5, -INFINITY, 0, -1, 2.5, 1e-300, -2};
    const int32_t expected[] = {1, 5, 6, 0, 3, 4, 7, 2};
    int32_t order[8];
    assert_ok(dynemb_rank(8, scores, order));
    ck_assert_mem_eq(order, expected, sizeof expected);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_name_with_no_side_is_a_target_only_if_no_name_is_shared);
    tcase_add_test(tests, each_unknown_name_has_a_row_of_its_own);
    tcase_add_test(tests, only_the_text_of_an_id_comes_back_as_one);
    tcase_add_test(tests, top_is_limited_to_what_a_list_can_hold);
    tcase_add_test(tests, ranks_fall_and_keep_the_order_of_equals);
}
