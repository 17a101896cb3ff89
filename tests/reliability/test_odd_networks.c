/* Odd networks give finite answers in each model and preset, or an error that names the cause. */
#include "model/model.h"
#include "reliability/tiny.h"

#include <math.h>

enum { SIZE = 12, STEPS = 4 };

static void join(dynemb_edges *edges, int64_t a, int64_t b, int64_t t, double weight) {
    assert_ok(dynemb_edges_add_ids(edges, 1, &a, &b, NULL, &t, &weight));
}

static void ring(dynemb_edges *edges, int64_t first, int64_t t, double weight) {
    for (int64_t i = 0; i < SIZE; i++) {
        join(edges, first + i, first + (i + 1 + t % 2) % SIZE, t, weight);
    }
}

typedef enum {
    ONE_EDGE,
    ONE_PAIR_THROUGHOUT,
    ONE_SNAPSHOT,
    STAR,
    CLIQUE,
    ISOLATED_NODES,
    LONG_GAP,
    EMPTY_WINDOW,
    EMPTY_START,
    TURNOVER,
    TINY_WEIGHTS,
    HUGE_WEIGHTS,
    MIXED_WEIGHTS,
    EXTREME_FEATURES,
    SHAPES
} shape;

static void add_snapshot(dynemb_edges *edges, shape kind, int64_t t) {
    for (int64_t i = 1; i < SIZE; i++) {
        for (int64_t j = 0; j < (kind == CLIQUE ? i : kind == STAR); j++) {
            join(edges, i, j, t, 1);
        }
        if (kind == ISOLATED_NODES) {
            join(edges, 20 + i, 20 + i + i % 2, t, i % 2 == 0); /* loops, and weights of 0 */
        } else if (kind == MIXED_WEIGHTS) {
            join(edges, i, (3 * i + t) % SIZE, t, (i + t) % 2 == 0 ? 1e-30 : 1e30);
        }
    }
    switch (kind) {
    case ONE_PAIR_THROUGHOUT:
    case ISOLATED_NODES:
        join(edges, 0, 1, t, 1);
        break;
    case LONG_GAP:
        ring(edges, 0, t < STEPS - 1 ? t : 30, 1);
        break;
    case EMPTY_WINDOW:
    case EMPTY_START:
        ring(edges, 0, t, t == (kind == EMPTY_WINDOW ? 0 : STEPS - 1));
        break;
    case TURNOVER:
        ring(edges, t * SIZE, t, 1);
        break;
    case TINY_WEIGHTS:
    case HUGE_WEIGHTS:
    case EXTREME_FEATURES:
        ring(edges, 0, t, kind == TINY_WEIGHTS ? 1e-30 : kind == HUGE_WEIGHTS ? 1e30 : 1);
        break;
    default:
        break;
    }
}

static dynemb_sequence *odd_network(shape kind, int64_t *next_snapshot) {
    dynemb_edges *edges = NULL;
    dynemb_sequence *sequence = NULL;
    assert_ok(dynemb_edges_create(NULL, &edges));
    for (int64_t t = 0; t < STEPS; t++) {
        add_snapshot(edges, kind, t);
    }
    if (kind == ONE_EDGE) {
        join(edges, 0, 1, 0, 1);
    } else if (kind == ONE_SNAPSHOT) {
        ring(edges, 0, 0, 1);
    } else if (kind == EXTREME_FEATURES) {
        assert_ok(dynemb_edges_add_features(edges, 0, 2, (const char *[]){"0", "1"}, 3,
                                            (float[]){3e38F, 1e-38F, 7, -3e38F, 0, 7}));
    }
    assert_ok(dynemb_sequence_create(edges, NULL, &sequence));
    dynemb_edges_free(edges);
    *next_snapshot = kind == ONE_EDGE || kind == ONE_SNAPSHOT ? 1 : kind == LONG_GAP ? 31 : STEPS;
    return sequence;
}

static void check_survives_a_file(const dynemb_model *model) {
    model_file file = file_of(model);
    dynemb_model *loaded = NULL;
    assert_ok(dynemb_model_from_bytes(file.bytes, file.size, &loaded));
    ck_assert_uint_eq(sound_answers(loaded), sound_answers(model));
    dynemb_model_free(loaded);
    free(file.bytes);
}

static void check_evaluation(const dynemb_sequence *sequence, dynemb_options *options,
                             const char *task) {
    dynemb_report *report = NULL;
    assert_ok(dynemb_options_set(options, "task", task));
    dynemb_status status = dynemb_evaluate(sequence, NULL, options, NULL, NULL, &report);
    ck_assert_msg(status == DYNEMB_OK || status == DYNEMB_BAD_DATA, "%s", dynemb_last_error());
    double values[256];
    if (status == DYNEMB_OK) {
        assert_ok(dynemb_report_rows(report, (int64_t[256]){0}, (const char *[256]){0},
                                     (const char *[256]){0}, values, 256));
    }
    for (int64_t i = 0; status == DYNEMB_OK && i < dynemb_report_count(report); i++) {
        ck_assert_msg(isfinite(values[i]), "%s: measure %d is not finite", task, (int)i);
    }
    dynemb_report_free(report);
}

START_TEST(odd_networks_give_finite_answers) {
    int64_t next = 0;
    dynemb_sequence *sequence = odd_network((shape)(_i / DESIGNS), &next);
    dynemb_options *options =
        tiny_options(_i % DESIGNS, "epochs=auto max_epochs=3 update_epochs=1 last=1 series=2");
    dynemb_edges *later = later_rows(next);
    dynemb_model *model = NULL;
    assert_ok(dynemb_fit(sequence, options, NULL, NULL, &model));
    check_survives_a_file(model);
    assert_ok(dynemb_model_update(model, later, options, NULL, NULL, NULL, NULL));
    check_survives_a_file(model);
    assert_ok(dynemb_model_remove(model, options, 2, (int32_t[]){0, 1}));
    check_survives_a_file(model);
    check_evaluation(sequence, options, "forecast");
    check_evaluation(sequence, options, _i % 2 == 0 ? "hidden" : "reconstruct");
    dynemb_model_free(model);
    dynemb_edges_free(later);
    dynemb_options_free(options);
    dynemb_sequence_free(sequence);
}
END_TEST

START_TEST(a_network_of_loops_is_refused) {
    dynemb_sequence *sequence = NETWORK({0, 0, 0, 1}, {1, 1, 1, 1});
    dynemb_options *options = tiny_options(_i, "");
    dynemb_model *model = NULL;
    assert_fails(dynemb_fit(sequence, options, NULL, NULL, &model), DYNEMB_BAD_DATA, "edge");
    dynemb_options_free(options);
    dynemb_sequence_free(sequence);
}
END_TEST

START_TEST(a_model_with_every_node_removed_can_start_again) {
    dynemb_model *model = tiny_model(_i, TINY);
    dynemb_edges *later = later_rows(TINY.snapshots);
    int32_t everyone[ANSWERED_NODES];
    int32_t count = dynemb_nodes_count(dynemb_model_nodes(model));
    for (int32_t node = 0; node < count; node++) {
        everyone[node] = node;
    }
    assert_ok(dynemb_model_remove(model, NULL, count, everyone));
    check_survives_a_file(model);
    assert_ok(dynemb_model_update(model, later, NULL, NULL, NULL, NULL, NULL));
    ck_assert_int_eq(dynemb_nodes_count(dynemb_model_nodes(model)), 3);
    check_survives_a_file(model);
    dynemb_edges_free(later);
    dynemb_model_free(model);
}
END_TEST

START_TEST(reckless_settings_never_give_a_model_that_is_not_finite) {
    dynemb_sequence *sequence = network_planted(TINY);
    dynemb_options *options = tiny_options(
        _i,
        "learning_rate=10 epochs=150 lambda1=1000 lambda2=1000 gamma=1000 alpha=1000 beta=1000");
    dynemb_model *model = NULL;
    dynemb_status status = dynemb_fit(sequence, options, NULL, NULL, &model);
    if (status == DYNEMB_OK) {
        check_survives_a_file(model);
    } else {
        assert_fails(status, DYNEMB_DIVERGED, "learning_rate");
        ck_assert_ptr_null(model);
    }
    dynemb_model_free(model);
    dynemb_options_free(options);
    dynemb_sequence_free(sequence);
}
END_TEST

/* Weights near the largest float overflow in the first pass. */
START_TEST(divergence_is_an_error_that_leaves_the_model_as_it_was) {
    dynemb_model *model = tiny_model(_i, TINY);
    dynemb_edges *later = later_rows(TINY.snapshots);
    const matrix weights[] = {model->embedding->learned.table.values,
                              model->embedding->learned.shared.values};
    for (int32_t part = 0; part < COUNT_OF(weights); part++) {
        for (int64_t i = 0; i < matrix_size(weights[part]); i++) {
            weights[part].data[i] = i % 3 == 0 ? -3e38F : 3e38F;
        }
    }
    model_file before = file_of(model);
    assert_fails(dynemb_model_update(model, later, NULL, NULL, NULL, NULL, NULL), DYNEMB_DIVERGED,
                 "finite");
    ck_assert(saves_as(model, before));
    weights[1].data[0] = NAN;
    assert_fails(dynemb_model_to_bytes(model, before.bytes, before.size, &before.size),
                 DYNEMB_DIVERGED, "finite");
    free(before.bytes);
    dynemb_edges_free(later);
    dynemb_model_free(model);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, odd_networks_give_finite_answers, 0, SHAPES * DESIGNS);
    tcase_add_loop_test(tests, a_network_of_loops_is_refused, 0, MODELS);
    tcase_add_loop_test(tests, a_model_with_every_node_removed_can_start_again, 0, MODELS);
    tcase_add_loop_test(tests, reckless_settings_never_give_a_model_that_is_not_finite, 0, DESIGNS);
    tcase_add_loop_test(tests, divergence_is_an_error_that_leaves_the_model_as_it_was, 0, DESIGNS);
}
