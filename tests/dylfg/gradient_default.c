/* The whole loss, with its prior, for each of the shared weights. */
#include "base/integers.h"
#include "dylfg/training.h"
#include "support/gradient_check.h"
#include "support/networks.h"

#include <stdio.h>

typedef struct {
    dylfg_training training;
    dylfg_weights weights, spare;
} checked_model;

static double loss_of(void *context) {
    checked_model *checked = context;
    return training_gradient(&checked->training, &checked->spare, &checked->weights,
                             random_seeded(3));
}

static void check_weights(checked_model *checked, const dylfg_weights *slopes,
                          const dynemb_options *options) {
    const dylfg_weights *weights = &checked->weights;
#define CHECK(part) assert_gradient(#part, weights->part, slopes->part, loss_of, checked)
    CHECK(scalars);
    CHECK(node.first);
    CHECK(node.second);
    CHECK(node.bias);
    CHECK(tie.first);
    CHECK(tie.second);
    CHECK(tie.bias);
    for (int32_t gate = 0; gate < GRU_GATES && options->rgru; gate++) {
        CHECK(recurrence.input[gate]);
        CHECK(recurrence.state[gate]);
    }
}

/* Any values will do for a curvature. */
static float **some_curvature(memory_pool *pool, const dynemb_sequence *sequence) {
    float **curvature = pool_take(pool, sequence->count, sizeof *curvature);
    for (int32_t t = 0; t < sequence->count; t++) {
        curvature[t] = pool_take(pool, sequence->snapshots[t].arcs, sizeof(float));
        for (int64_t arc = 0; arc < sequence->snapshots[t].arcs; arc++) {
            curvature[t][arc] = (float)sin((double)arc);
        }
    }
    return curvature;
}

static const struct {
    const char *settings;
    planted_network shape;
} CASES[] = {{"", {.snapshots = 4}},
             {"rgru=true hyperbolic=true", {.snapshots = 4, .features = 3}},
             {"activity=false temporal_attention=false", {.snapshots = 1}},
             {"graph_attention=false hyperbolic=true activity=false", {.snapshots = 2}},
             {"dims=9", {.snapshots = 3, .bipartite = true}}};

START_TEST(the_gradient_is_that_of_the_loss) {
    char settings[128];
    (void)snprintf(settings, sizeof settings, "dims=4,3,6 %s", CASES[_i].settings);
    dynemb_options *options = options_from(settings);
    planted_network shape = CASES[_i].shape;
    shape.nodes = 24;
    shape.degree = 3;
    dynemb_sequence *sequence = network_planted(shape);
    memory_pool pool = {0};
    thread_team team;
    team_start(&team, 1);
    dylfg_history history;
    checked_model checked;
    int64_t links = 0;
    assert_ok(dylfg_history_open(&history, sequence, (older_ties){0},
                                 some_curvature(&pool, sequence), options));
    assert_ok(training_open(&checked.training, &history, 2));
    assert_ok(training_prepare(&checked.training, sequence->count, &team, &links));
    ck_assert_int_gt(links, 0);

    random_stream random = random_seeded(7);
    matrix flat = random_matrix(&pool, checked.training.start.flat.rows, FLAT_WIDTH, 0.4, &random);
    checked.weights = dylfg_weights_in(flat.data, options);
    checked.spare = dylfg_weights_in(copy_of(&pool, flat).data, options);
    loss_of(&checked);
    dylfg_weights slopes = dylfg_weights_in(copy_of(&pool, checked.spare.flat).data, options);
    check_weights(&checked, &slopes, options);

    training_close(&checked.training);
    dylfg_history_close(&history);
    team_stop(&team);
    pool_release(&pool);
    dynemb_sequence_free(sequence);
    dynemb_options_free(options);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_gradient_is_that_of_the_loss, 0, COUNT_OF(CASES));
}
