/* What the default DyLFG's vectors are good for, from little history or from none. */
#include "embedding/groups.h"

/* Knowing the groups alone would give about 0.1. */
START_TEST(the_dot_product_ranks_later_links_and_the_tie_fit_helps) {
    dynemb_model *whole = fit_edges(group_rows(0, 8, NODES, 1, ""), "");
    dynemb_model *plain = fit_edges(group_rows(0, 8, NODES, 1, ""), "graph_attention=false");
    ck_assert_double_gt(mean_reciprocal_rank(whole), 0.19);
    ck_assert_double_gt(mean_reciprocal_rank(whole), mean_reciprocal_rank(plain) + 0.005);
    dynemb_model_free(whole);
    dynemb_model_free(plain);
}
END_TEST

START_TEST(one_or_two_snapshots_already_rank_links) {
    dynemb_model *model = fit_edges(group_rows(0, _i, NODES, 1, ""), "");
    ck_assert_double_gt(mean_reciprocal_rank(model), 0.09); /* chance gives 0.03 */
    dynemb_model_free(model);
}
END_TEST

static const char *const PARTS[] = {"rgru=true", "hyperbolic=true", "curvature=auto",
                                    "temporal_attention=false", "epochs=0"};

START_TEST(every_choice_of_parts_finds_the_groups) {
    dynemb_model *model = fit_edges(group_rows(0, 5, NODES, 1, ""), PARTS[_i]);
    vector sums[GROUPS];
    sum_groups(sums, model, DYNEMB_SOURCE_SIDE);
    ck_assert_int_ge(rightly_grouped(sums, model), 0.95 * NODES);
    dynemb_model_free(model);
}
END_TEST

START_TEST(the_unit_of_the_weights_does_not_matter) {
    dynemb_model *small = fit_edges(group_rows(0, 3, NODES, 1e-9, ""), "");
    dynemb_model *large = fit_edges(group_rows(0, 3, NODES, 1e9, ""), "");
    for (int32_t id = 0; id < 20; id++) {
        ck_assert_double_gt(cosine(vector_at(small, id), vector_at(large, id)), 0.999);
    }
    dynemb_model_free(small);
    dynemb_model_free(large);
}
END_TEST

START_TEST(each_of_many_components_has_a_direction_of_its_own) {
    enum { PATHS = 300 };
    dynemb_edges *edges = NULL;
    assert_ok(dynemb_edges_create(NULL, &edges));
    for (int64_t first = 0; first < 3 * PATHS; first += 3) {
        add_link(edges, first, first + 1, 0, 1);
        add_link(edges, first + 1, first + 2, 0, 1);
    }
    dynemb_model *model = fit_edges(edges, "");
    const dynemb_nodes *nodes = dynemb_model_nodes(model);
    for (int32_t node = 0; node < 3 * PATHS; node++) {
        int32_t nearest = 0;
        int32_t found = 0;
        double similarity = 0;
        assert_ok(dynemb_model_similar(model, node, 1, &nearest, &similarity, &found));
        ck_assert_int_eq(network_id(nodes, nearest) / 3, network_id(nodes, node) / 3);
    }
    dynemb_model_free(model);
}
END_TEST

/* Sources have a column for each group. Targets have two more, and their groups in reverse. */
static void add_group_features(dynemb_edges *edges, int32_t side, int64_t id) {
    char name[24];
    (void)snprintf(name, sizeof name, "%lld", (long long)id);
    const char *names[] = {name};
    float values[GROUPS + 2] = {0};
    values[side == DYNEMB_SOURCE_SIDE ? id % GROUPS : GROUPS - id % GROUPS] = 1;
    assert_ok(dynemb_edges_add_features(edges, side, 1, names, GROUPS + 2 * side, values));
}

START_TEST(a_node_with_only_features_lies_with_its_group_on_either_side) {
    dynemb_edges *edges = group_rows(0, 6, NODES, 1, "bipartite=true");
    for (int64_t id = 0; id < NODES + GROUPS; id++) {
        add_group_features(edges, DYNEMB_SOURCE_SIDE, id);
        add_group_features(edges, DYNEMB_TARGET_SIDE, id);
    }
    dynemb_model *model = fit_edges(edges, "bipartite=true");
    for (int32_t side = 0; side < 2; side++) {
        vector partners[GROUPS];
        sum_groups(partners, model, 1 - side);
        for (int32_t id = NODES; id < NODES + GROUPS; id++) {
            ck_assert_double_gt(cosine(vector_on(model, side, id), partners[id % GROUPS]), 0.9);
        }
    }
    dynemb_model_free(model);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_dot_product_ranks_later_links_and_the_tie_fit_helps);
    tcase_add_loop_test(tests, one_or_two_snapshots_already_rank_links, 1, 3);
    tcase_add_loop_test(tests, every_choice_of_parts_finds_the_groups, 0, COUNT_OF(PARTS));
    tcase_add_test(tests, the_unit_of_the_weights_does_not_matter);
    tcase_add_test(tests, each_of_many_components_has_a_direction_of_its_own);
    tcase_add_test(tests, a_node_with_only_features_lies_with_its_group_on_either_side);
}
