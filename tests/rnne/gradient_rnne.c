/* The whole model against the dense formulas: its loss, and its gradient by finite differences. */
#include "base/integers.h"
#include "rnne/dense_model.h"
#include "support/gradient_check.h"

#include <stdio.h>

static const char *const variants[] = {"dims=5",
                                       "dims=5 beta=1 alpha=0 gamma=0",
                                       "dims=6,4 dropout=0.3",
                                       "dims=4,6,3 window=3",
                                       "preset=paper dims=5",
                                       "preset=paper dims=6,4 dropout=0.3",
                                       "preset=paper dims=4,6,3 window=3"};

typedef struct {
    opened_model opened;
    dense_model dense;
    matrix dshared, dtable; /* shaped as the weights are */
} checked_model;

/* Takes the library's gradient, and asserts that its loss is the dense one. */
static void open_checked(checked_model *checked, dynemb_sequence *sequence, const char *settings) {
    char all[256];
    (void)snprintf(all, sizeof all, "model=rnne alpha=0.3 beta=3 gamma=2 dropout=0 %s", settings);
    opened_model *opened = &checked->opened;
    dense_model *dense = &checked->dense;
    *dense = open_dense(opened, sequence, all);
    const embedding_session *session = &opened->session;
    const encoder_task *task = &dense->network->task;
    endanger_rows(opened);

    random_stream random = random_seeded(3);
    gradients gradient = {.shared = copy_of(&opened->pool, task->shared),
                          .table = random_matrix(&opened->pool, session->view.members,
                                                 task->table.width, 1, &random)};
    double loss = session->encoder->gradient(session->state, &opened->team, random, 0, gradient);
    checked->dshared = gradient.shared;
    checked->dtable = matrix_take(&opened->pool, task->table.rows, task->table.width);
    matrix_scatter(checked->dtable, gradient.table, session->view.member_node);

    dense->dropout = (dropout_mask){task->options->dropout, random_branch(random, 0)};
    dense_forward(dense);
    matrix_copy(dense->targets, dense->states);
    double expected = dense_total_loss(dense);
    ck_assert_double_eq_tol(loss + dense_constant(dense, 0, session->view.rows), expected,
                            1e-11 * expected);
}

/* The table is small by default, so it is checked in units that suit the differences' step. */
typedef struct {
    dense_model *dense;
    matrix scaled;
    real unit;
} scaled_table;

static double loss_of_scaled_table(void *context) {
    const scaled_table *table = context;
    matrix_scale(table->dense->network->task.table, table->unit, table->scaled);
    return dense_total_loss(table->dense);
}

static void check_every_weight(dynemb_sequence *sequence, const char *settings) {
    checked_model checked;
    open_checked(&checked, sequence, settings);
    dense_model *dense = &checked.dense;
    const encoder_task *task = &dense->network->task;
    const rnne_weights *weights = &dense->network->weights;
    rnne_weights slopes =
        rnne_weights_in(checked.dshared.data, task->options, task->features.width);
    for (int32_t layer = 0; layer < weights->layers; layer++) {
        assert_gradient("links", weights->links[layer], slopes.links[layer], dense_total_loss,
                        dense);
        assert_gradient("biases", weights->biases[layer], slopes.biases[layer], dense_total_loss,
                        dense);
    }
    if (task->features.width > 0) {
        assert_gradient("attributes", weights->attributes, slopes.attributes, dense_total_loss,
                        dense);
    }
    scaled_table table = {dense, copy_of(&checked.opened.pool, task->table), (real)0.1};
    matrix_scale(table.scaled, 1 / table.unit, table.scaled);
    matrix_scale(checked.dtable, table.unit, checked.dtable);
    assert_gradient("table", table.scaled, checked.dtable, loss_of_scaled_table, &table);
    close_model(&checked.opened);
}

START_TEST(with_features_and_nodes_that_come_and_go) {
    planted_network shape = {
        .nodes = 14, .communities = 2, .snapshots = 4, .degree = 4, .turnover = 0.5, .features = 3};
    check_every_weight(network_planted(shape), variants[_i]);
}
END_TEST

/* Snapshots 2 and 5 are empty, node 3 returns after a gap, and nodes 5 and 6 leave for good. */
START_TEST(with_empty_snapshots_and_uneven_weights) {
    check_every_weight(NETWORK({0, 1, 0, 3}, {1, 2, 0, 0.2}, {2, 3, 0, 1}, {5, 6, 0, 1},
                               {0, 2, 1, 1e-9}, {1, 2, 1, 7}, {0, 1, 3, 2}, {1, 2, 3, 1},
                               {0, 2, 3, 5}, {0, 3, 4, 1}, {4, 1, 4, 9}, {2, 1, 4, 2},
                               {0, 0, 5, 1}),
                       variants[_i]);
}
END_TEST

enum { DIRECTIONS = 6 };

/* Weights that are a start plus a mixture of random directions. */
typedef struct {
    dense_model *dense;
    matrix weights, start, directions, mixture;
} mixed_weights;

static double loss_of_mixture(void *context) {
    const mixed_weights *mixed = context;
    matrix_copy(mixed->weights, mixed->start);
    add_product(mixed->weights.data, mixed->mixture.data, mixed->directions);
    double loss = dense_total_loss(mixed->dense);
    matrix_copy(mixed->weights, mixed->start);
    return loss;
}

static void check_directions(checked_model *checked, matrix weights, matrix gradient) {
    memory_pool *pool = &checked->opened.pool;
    random_stream random = random_seeded(5);
    int32_t size = (int32_t)matrix_size(weights);
    mixed_weights mixed = {&checked->dense, weights, copy_of(pool, weights),
                           random_matrix(pool, DIRECTIONS, size, 0.05, &random),
                           matrix_take(pool, 1, DIRECTIONS)};
    matrix slopes = matrix_take(pool, 1, DIRECTIONS);
    for (int32_t i = 0; i < DIRECTIONS; i++) {
        slopes.data[i] = reals_dot(gradient.data, matrix_row(mixed.directions, i), size);
    }
    assert_gradient("directions", mixed.mixture, slopes, loss_of_mixture, &mixed);
}

/* Rows that span several blocks and shards, and are wide enough for the vector kernels. */
START_TEST(on_several_blocks_of_wide_rows) {
    checked_model checked;
    open_checked(&checked, network_planted((planted_network){.nodes = 150, .snapshots = 3}),
                 _i == 0 ? "dims=75 dropout=0.2" : "dims=75 preset=paper");
    check_directions(&checked, checked.dense.network->task.shared, checked.dshared);
    check_directions(&checked, checked.dense.network->task.table, checked.dtable);
    close_model(&checked.opened);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, with_features_and_nodes_that_come_and_go, 0, COUNT_OF(variants));
    tcase_add_loop_test(tests, with_empty_snapshots_and_uneven_weights, 0, COUNT_OF(variants));
    tcase_add_loop_test(tests, on_several_blocks_of_wide_rows, 0, 2);
}
