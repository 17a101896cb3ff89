/* The default DyLFG's vectors stay comparable through updates, and newcomers get theirs at once. */
#include "embedding/groups.h"

START_TEST(after_many_updates_old_classes_hold_and_a_refit_is_no_better) {
    enum { FIRST = 6, LAST = 20 };
    dynemb_model *model = fit_edges(group_rows(0, FIRST, NODES, 1, ""), "window=4");
    vector sums[GROUPS];
    sum_groups(sums, model, DYNEMB_SOURCE_SIDE);
    int32_t right = rightly_grouped(sums, model);
    for (int64_t snapshot = FIRST; snapshot < LAST; snapshot++) {
        update_edges(model, group_rows(snapshot, snapshot + 1, NODES, 1, ""));
    }
    ck_assert_int_ge(rightly_grouped(sums, model), right - 2);
    dynemb_model *refit = fit_edges(group_rows(0, LAST, NODES, 1, ""), "window=4");
    ck_assert_double_gt(mean_reciprocal_rank(model), mean_reciprocal_rank(refit) - 0.015);
    dynemb_model_free(model);
    dynemb_model_free(refit);
}
END_TEST

START_TEST(a_silent_node_turns_little_and_then_not_at_all) {
    enum { ACTIVE = 150, WINDOW = 3 };
    dynemb_model *model = fit_edges(group_rows(0, 6, NODES, 1, ""), "window=3");
    for (int64_t silence = 1; silence <= WINDOW + 1; silence++) {
        vector before[NODES];
        for (int32_t id = ACTIVE; id < NODES; id++) {
            before[id] = vector_at(model, id);
        }
        update_edges(model, group_rows(5 + silence, 6 + silence, ACTIVE, 1, ""));
        for (int32_t id = ACTIVE; id < NODES; id++) {
            double kept = cosine(before[id], vector_at(model, id));
            ck_assert_double_gt(kept, silence < WINDOW ? 0.969 : 1 - 1e-9);
        }
    }
    dynemb_model_free(model);
}
END_TEST

static dynemb_model *saved_and_loaded(dynemb_model *model) {
    int64_t size = 0;
    assert_ok(dynemb_model_to_bytes(model, NULL, 0, &size));
    void *bytes = malloc((size_t)size);
    assert_ok(dynemb_model_to_bytes(model, bytes, size, &size));
    dynemb_model_free(model);
    assert_ok(dynemb_model_from_bytes(bytes, size, &model));
    free(bytes);
    return model;
}

/* Newcomer NODES + g meets two members of group g, and two more newcomers meet only each other. */
static dynemb_edges *newcomer_rows(int64_t snapshot) {
    dynemb_edges *edges = NULL;
    assert_ok(dynemb_edges_create(NULL, &edges));
    for (int64_t group = 0; group < GROUPS; group++) {
        add_link(edges, NODES + group, group, snapshot, 1);
        add_link(edges, GROUPS + group, NODES + group, snapshot, 1);
    }
    add_link(edges, 2 * NODES, 2 * NODES + 1, snapshot, 1);
    return edges;
}

static void assert_newcomers_are_placed(const dynemb_model *model) {
    vector sums[GROUPS];
    sum_groups(sums, model, DYNEMB_SOURCE_SIDE);
    for (int32_t group = 0; group < GROUPS; group++) {
        ck_assert_double_gt(cosine(vector_at(model, NODES + group), sums[group]), 0.5);
    }
    const dynemb_nodes *nodes = dynemb_model_nodes(model);
    int32_t nearest = 0;
    int32_t found = 0;
    double similarity = 0;
    assert_ok(dynemb_model_similar(model, network_node(nodes, 2 * NODES), 1, &nearest, &similarity,
                                   &found));
    ck_assert_int_eq(network_id(nodes, nearest), 2 * NODES + 1);
}

START_TEST(newcomers_have_vectors_at_once_and_keep_them_through_saving_and_removal) {
    dynemb_model *model = fit_edges(group_rows(0, 6, NODES, 1, ""), "");
    dynemb_edges *edges = newcomer_rows(6);
    assert_ok(dynemb_model_observe(model, edges, NULL));
    dynemb_edges_free(edges);
    assert_newcomers_are_placed(model);
    vector before = vector_at(model, NODES + 1);
    model = saved_and_loaded(model);
    int32_t gone = network_node(dynemb_model_nodes(model), 50);
    assert_ok(dynemb_model_remove(model, NULL, 1, &gone));
    ck_assert_mem_eq(vector_at(model, NODES + 1).x, before.x, sizeof before.x);
    update_edges(model, group_rows(7, 8, NODES, 1, ""));
    assert_newcomers_are_placed(model);
    dynemb_model_free(model);
}
END_TEST

START_TEST(hindsight_is_aligned_with_the_present) {
    enum { SNAPSHOTS = 6 };
    static vector past[SNAPSHOTS][NODES];
    dynemb_model *model = fit_edges(group_rows(0, SNAPSHOTS, NODES, 1, ""), "");
    ck_assert_int_eq(dynemb_nodes_count(dynemb_model_nodes(model)), NODES);
    int64_t first = 0;
    int32_t count = 0;
    assert_ok(dynemb_model_hindsight(model, NULL, (float *)past, sizeof past / sizeof(float),
                                     &first, &count));
    vector sums[GROUPS];
    sum_groups(sums, model, DYNEMB_SOURCE_SIDE);
    for (int32_t t = 2; t < SNAPSHOTS; t++) {
        int32_t right = 0;
        for (int32_t node = 0; node < NODES; node++) {
            int64_t id = network_id(dynemb_model_nodes(model), node);
            right += nearest_group(sums, past[t][node]) == id % GROUPS;
        }
        ck_assert_int_ge(right, 0.9 * NODES);
    }
    dynemb_model_free(model);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, after_many_updates_old_classes_hold_and_a_refit_is_no_better);
    tcase_add_test(tests, a_silent_node_turns_little_and_then_not_at_all);
    tcase_add_test(tests, newcomers_have_vectors_at_once_and_keep_them_through_saving_and_removal);
    tcase_add_test(tests, hindsight_is_aligned_with_the_present);
}
