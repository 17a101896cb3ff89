/* Causality, widening, the spectral start and training, in both presets where they apply. */
#include "model/model.h"
#include "rnne/dense_model.h"

#include <stdio.h>
#include <stdlib.h>

static const char *const presets[] = {"model=rnne dims=12,8", "model=rnne dims=12,8 preset=paper"};

/* The encoder's vectors at one step of the model's window. */
static matrix vectors_at(opened_model *opened, const embedding *model, int32_t step) {
    embedding_session session;
    snapshot_span span = {0, 0, model->sequence->count};
    assert_ok(session_open(&session, model, span, false, &opened->team));
    matrix vectors = matrix_take(&opened->pool, model->vectors.rows, model->vectors.width);
    session.encoder->embed(session.state, &opened->team, step, vectors);
    session_close(&session);
    return vectors;
}

static bool rows_agree(matrix a, matrix b, int64_t first, int64_t count) {
    bool same = true;
    for (int64_t i = first * a.width; i < (first + count) * a.width; i++) {
        same &= a.data[i] == b.data[i];
    }
    return same;
}

#define FIRST_TWO                                                           \
    {0, 1, 0, 1}, {1, 2, 0, 2}, {2, 3, 0, 1}, {0, 2, 1, 1}, {1, 3, 1, 5}, { \
        2, 3, 1, 1                                                          \
    }

START_TEST(a_later_snapshot_leaves_earlier_vectors_unchanged) {
    opened_model a;
    opened_model b;
    open_dense(&a, NETWORK(FIRST_TWO, {0, 1, 2, 1}, {2, 3, 2, 1}), presets[_i]);
    open_dense(&b, NETWORK(FIRST_TWO, {0, 3, 2, 9}, {1, 3, 2, 1}, {1, 2, 2, 1}), presets[_i]);
    for (int32_t step = 0; step < 3; step++) {
        ck_assert(rows_agree(vectors_at(&a, a.model, step), vectors_at(&b, b.model, step), 0, 4) ==
                  (step < 2));
    }
    close_model(&a);
    close_model(&b);
}
END_TEST

START_TEST(an_earlier_snapshot_reaches_later_vectors_through_the_state) {
    opened_model a;
    opened_model b;
    open_dense(&a, NETWORK({0, 1, 0, 1}, {2, 3, 0, 1}, {0, 1, 1, 1}), presets[_i]);
    open_dense(&b, NETWORK({0, 2, 0, 1}, {1, 3, 0, 1}, {0, 1, 1, 1}), presets[_i]);
    ck_assert(!rows_agree(vectors_at(&a, a.model, 1), vectors_at(&b, b.model, 1), 0, 1));
    close_model(&a);
    close_model(&b);
}
END_TEST

/* The wider model has two more nodes, which link only to each other. */
START_TEST(widening_leaves_existing_vectors_unchanged) {
    opened_model narrow;
    open_dense(&narrow, NETWORK(FIRST_TWO), presets[_i]);
    dynemb_sequence *wider = NETWORK(FIRST_TWO, {4, 5, 2, 1});
    embedding *wide = NULL;
    assert_ok(embedding_derive(wider, narrow.model, NULL, 2, &wide));
    random_stream random = random_seeded(2);
    fill_uniform(matrix_rows(wide->learned.table.values, 4, 2), 0.01, &random);
    matrix before = vectors_at(&narrow, narrow.model, 1);
    matrix after = vectors_at(&narrow, wide, 2);
    ck_assert(rows_agree(before, after, 0, 4));
    for (int32_t node = 0; node < 6; node++) {
        ck_assert(!matrix_row_is_zero(after, node));
    }
    embedding_free(wide);
    dynemb_sequence_free(wider);
    close_model(&narrow);
}
END_TEST

static dynemb_options *options_with(const char *settings, const char *more) {
    char all[256];
    (void)snprintf(all, sizeof all, "model=rnne %s %s", settings, more);
    return options_from(all);
}

static dynemb_model *fit(const dynemb_sequence *sequence, const char *settings, const char *more) {
    dynemb_options *options = options_with(settings, more);
    dynemb_model *model = NULL;
    assert_ok(dynemb_fit(sequence, options, NULL, NULL, &model));
    dynemb_options_free(options);
    return model;
}

/* The share of nodes whose most similar node is in their own community, of four. */
static double purity(const dynemb_model *model) {
    const dynemb_nodes *nodes = dynemb_model_nodes(model);
    double pure = 0;
    for (int32_t node = 0; node < dynemb_nodes_count(nodes); node++) {
        int32_t nearest = 0;
        int32_t found = 0;
        double similarity = 0;
        assert_ok(dynemb_model_similar(model, node, 1, &nearest, &similarity, &found));
        pure += found == 1 && (network_id(nodes, node) - network_id(nodes, nearest)) % 4 == 0;
    }
    return pure / dynemb_nodes_count(nodes);
}

static const char *const fits[] = {"dims=16", "dims=16 epochs=0", "dims=24,12 window=2",
                                   "dims=16 preset=paper epochs=60"};

START_TEST(vectors_show_the_communities) {
    dynemb_sequence *sequence = network_planted((planted_network){.turnover = 0.4});
    dynemb_model *model = fit(sequence, fits[_i], "threads=1");
    ck_assert_double_ge(purity(model), 0.9);
    dynemb_model_free(model);
    dynemb_sequence_free(sequence);
}
END_TEST

START_TEST(the_thread_count_changes_no_vector) {
    dynemb_sequence *sequence = network_planted((planted_network){.nodes = 400, .snapshots = 3});
    dynemb_model *one = fit(sequence, presets[_i], "epochs=2 dropout=0.2 threads=1");
    dynemb_model *three = fit(sequence, presets[_i], "epochs=2 dropout=0.2 threads=3");
    ck_assert(rows_agree(one->embedding->vectors, three->embedding->vectors, 0,
                         one->embedding->vectors.rows));
    dynemb_model_free(one);
    dynemb_model_free(three);
    dynemb_sequence_free(sequence);
}
END_TEST

/* So that it can be told from noise, the loss is measured without dropout. */
START_TEST(training_lowers_the_loss) {
    enum { EPOCHS = 20 };
    dynemb_sequence *sequence = network_planted((planted_network){0});
    dynemb_options *options = options_with(presets[_i], "epochs=20 dropout=0 threads=1");
    dynemb_trainer *trainer = NULL;
    assert_ok(dynemb_trainer_create(sequence, options, &trainer));
    double losses[EPOCHS];
    for (int32_t epoch = 0; epoch < EPOCHS; epoch++) {
        assert_ok(dynemb_trainer_step(trainer, &losses[epoch], NULL));
        ck_assert(epoch < 4 || losses[epoch] < losses[epoch - 4]);
    }
    dynemb_trainer_free(trainer);
    dynemb_options_free(options);
    dynemb_sequence_free(sequence);
}
END_TEST

/* Separate cliques, whose features X have one direction each, and so a lower rank than W. */
START_TEST(the_spectral_start_spans_the_leading_directions) {
    enum { CLIQUES = 3, SIZE = 12 };
    listed_edge edges[CLIQUES * SIZE * SIZE];
    for (int32_t i = 0; i < COUNT_OF(edges); i++) {
        edges[i] = (listed_edge){i / SIZE, i / SIZE / SIZE * SIZE + i % SIZE, 0, 1};
    }
    dynemb_sequence *sequence = network_from_list(edges, COUNT_OF(edges));
    dynemb_model *model = fit(sequence, "dims=8 epochs=0", "threads=1");
    const dynemb_nodes *nodes = dynemb_model_nodes(model);
    matrix table = model->embedding->learned.table.values;
    double mass = 1e-4 * CLIQUES * SIZE;
    for (int32_t a = 0; a < table.rows; a++) {
        for (int32_t b = 0; b < table.rows; b++) {
            /* W W' / M projects onto the cliques' indicators. */
            double entry = reals_dot(matrix_row(table, a), matrix_row(table, b), 8) / mass;
            bool together = network_id(nodes, a) / SIZE == network_id(nodes, b) / SIZE;
            ck_assert_double_eq_tol(entry, together ? 1.0 / SIZE : 0, 2e-3);
        }
    }
    dynemb_model_free(model);
    dynemb_sequence_free(sequence);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_later_snapshot_leaves_earlier_vectors_unchanged, 0, 2);
    tcase_add_loop_test(tests, an_earlier_snapshot_reaches_later_vectors_through_the_state, 0, 2);
    tcase_add_loop_test(tests, widening_leaves_existing_vectors_unchanged, 0, 2);
    tcase_add_loop_test(tests, vectors_show_the_communities, 0, COUNT_OF(fits));
    tcase_add_loop_test(tests, the_thread_count_changes_no_vector, 0, 2);
    tcase_add_loop_test(tests, training_lowers_the_loss, 0, 2);
    tcase_add_test(tests, the_spectral_start_spans_the_leading_directions);
}
