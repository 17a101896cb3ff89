/* The whole model and its loss, for each of its weights. */
#include "dylfg_paper/opened_model.h"
#include "dylfg_paper/weights.h"
#include "support/gradient_check.h"

#include <stdio.h>

typedef struct {
    opened_model opened;
    gradients spare;
} checked_model;

static gradients gradients_take(opened_model *opened) {
    const encoder_shape *shape = &opened->model->shape;
    gradients taken = {.shared = matrix_take(&opened->pool, shape->shared_rows, FLAT_WIDTH)};
    taken.table = matrix_take(&opened->pool, opened->session.view.members, shape->table_width);
    return taken;
}

static double evaluate(opened_model *opened, gradients gradient) {
    const embedding_session *session = &opened->session;
    return session->encoder->gradient(session->state, &opened->team, random_seeded(3), 0, gradient);
}

static double loss_of(void *context) {
    checked_model *checked = context;
    return evaluate(&checked->opened, checked->spare);
}

static void check_shared(checked_model *checked, matrix gradient) {
    const embedding *model = checked->opened.model;
    const dynemb_options *options = &model->options;
    int32_t features = model->sequence->features.width;
    paper_weights weights = paper_weights_in(model->learned.shared.values.data, options, features);
    paper_weights slopes = paper_weights_in(gradient.data, options, features);
#define CHECK_IF(is_used, part)                                              \
    if (is_used) {                                                           \
        assert_gradient(#part, weights.part, slopes.part, loss_of, checked); \
    }
    CHECK_IF(features > 0, features)
    for (int32_t layer = 0; layer < 2; layer++) {
        CHECK_IF(options->graph_attention, attention[layer])
        CHECK_IF(true, hyperbolic[layer])
    }
    CHECK_IF(options->temporal_attention, temporal)
    CHECK_IF(true, first_state)
    for (int32_t gate = 0; gate < GRU_GATES; gate++) {
        CHECK_IF(options->rgru, rgru.input[gate])
        CHECK_IF(options->rgru, rgru.state[gate])
        CHECK_IF(options->rgru, rgru.bias[gate])
    }
}

static void check_model(dynemb_sequence *sequence, const char *settings) {
    char all[256];
    (void)snprintf(all, sizeof all, "preset=paper dims=8,5,8 heads=2 samples=3 %s", settings);
    checked_model checked;
    opened_model *opened = &checked.opened;
    open_model(opened, sequence, all);
    matrix table = opened->model->learned.table.values;
    /* Near zero, yet further from the kinks of LeakyReLU than the step of the differences. */
    matrix_scale(matrix_rows(table, 1, 1), (real)0.003, matrix_rows(table, 1, 1));

    checked.spare = gradients_take(opened);
    gradients gradient = gradients_take(opened);
    evaluate(opened, gradient);
    matrix dtable = matrix_take(&opened->pool, table.rows, table.width);
    matrix_scatter(dtable, gradient.table, opened->session.view.member_node);
    assert_gradient("table", table, dtable, loss_of, &checked);
    check_shared(&checked, gradient.shared);
    close_model(opened);
}

static const char *const SETTINGS[] = {"",
                                       "dropout=0.3",
                                       "window=3",
                                       "heads=8 activation_memory=0 dropout=0.5",
                                       "rgru=false hyperbolic=false",
                                       "graph_attention=false temporal_attention=false"};

/* Snapshots 1 and 4 are empty. Nodes 0 and 5 leave, 6 and 7 arrive, and 4 leaves and returns. */
START_TEST(with_empty_snapshots_and_nodes_that_come_and_go) {
    check_model(NETWORK({0, 1, 0, 1}, {1, 2, 0, 2}, {2, 0, 0, 1}, {2, 3, 0, 1}, {4, 5, 0, 3},
                        {1, 2, 2, 1}, {2, 3, 2, 0.5}, {3, 6, 2, 1}, {1, 3, 3, 1}, {6, 2, 3, 1},
                        {6, 1, 3, 4}, {4, 7, 5, 1}, {7, 1, 5, 1}, {1, 2, 5, 2}, {2, 7, 5, 1}),
                SETTINGS[_i]);
}
END_TEST

START_TEST(with_features_and_several_blocks_of_rows) {
    check_model(
        network_planted((planted_network){.nodes = 90, .snapshots = 2, .degree = 3, .features = 3}),
        "");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, with_empty_snapshots_and_nodes_that_come_and_go, 0,
                        COUNT_OF(SETTINGS));
    tcase_add_test(tests, with_features_and_several_blocks_of_rows);
}
