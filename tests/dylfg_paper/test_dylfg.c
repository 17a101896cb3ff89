/* What DyLFG promises apart from its gradients. */
#include "dylfg_paper/opened_model.h"

enum { NODES = 6, WIDTH = 8 };

static const char *const PRESETS[] = {"dims=8,8,8 preset=paper rgru=false",
                                      "dims=8,8,8 preset=paper"};

static void embed_at(real vectors[NODES * WIDTH], dynemb_sequence *sequence, const char *settings,
                     int32_t step) {
    opened_model opened;
    open_model(&opened, sequence, settings);
    memset(vectors, 0, sizeof(real[NODES * WIDTH]));
    opened.session.encoder->embed(opened.session.state, &opened.team, step,
                                  (matrix){vectors, NODES, WIDTH});
    close_model(&opened);
}

static dynemb_sequence *ending_with(listed_edge last) {
    return NETWORK({0, 1, 0, 1}, {1, 2, 0, 1}, {3, 4, 0, 2}, {4, 5, 0, 1}, {0, 2, 1, 1},
                   {2, 3, 1, 1}, {1, 5, 2, 1}, last);
}

static double largest_difference(const real *a, const real *b) {
    double largest = 0;
    for (int32_t i = 0; i < NODES * WIDTH; i++) {
        largest = fmax(largest, fabs((double)a[i] - b[i]));
    }
    return largest;
}

START_TEST(a_later_snapshot_leaves_earlier_outputs_alone) {
    for (int32_t step = 0; step < 3; step++) {
        real one[NODES * WIDTH];
        real other[NODES * WIDTH];
        embed_at(one, ending_with((listed_edge){0, 1, 2, 1}), PRESETS[_i], step);
        embed_at(other, ending_with((listed_edge){2, 4, 2, 5}), PRESETS[_i], step);
        double difference = largest_difference(one, other);
        ck_assert_msg(step < 2 ? difference < 1e-6 : difference > 0.01, "%g", difference);
    }
}
END_TEST

/* If the first snapshot is carried away, the rest must see the weights that it left behind. */
START_TEST(carrying_a_snapshot_keeps_its_effect_on_the_weights) {
    opened_model opened;
    open_model(&opened, ending_with((listed_edge){0, 1, 2, 1}),
               "preset=paper dims=8,8,8 temporal_attention=false");
    real whole[NODES * WIDTH] = {0};
    real rest[NODES * WIDTH];
    embedding_session *session = &opened.session;
    session->encoder->embed(session->state, &opened.team, 2, (matrix){whole, NODES, WIDTH});
    session->encoder->carry(session->state, &opened.team, 1);
    session_close(session);
    assert_ok(session_open(session, opened.model, (snapshot_span){1, 1, 3}, false, &opened.team));
    memcpy(rest, whole, sizeof rest);
    session->encoder->embed(session->state, &opened.team, 1, (matrix){rest, NODES, WIDTH});
    ck_assert_double_lt(largest_difference(whole, rest), 1e-6);
    close_model(&opened);
}
END_TEST

START_TEST(widths_and_heads_that_cannot_work_are_refused) {
    static const char *const wrong[][2] = {{"preset=paper dims=16,8", "three widths"},
                                           {"preset=paper dims=12,8,8", "multiples of 8"},
                                           {"preset=paper heads=3", "`heads`"}};
    dynemb_sequence *sequence = NETWORK({0, 1, 0, 1});
    dynemb_options *options = options_from(wrong[_i][0]);
    dynemb_model *model = NULL;
    assert_fails(dynemb_fit(sequence, options, NULL, NULL, &model), DYNEMB_BAD_OPTION,
                 wrong[_i][1]);
    dynemb_options_free(options);
    dynemb_sequence_free(sequence);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_later_snapshot_leaves_earlier_outputs_alone, 0, COUNT_OF(PRESETS));
    tcase_add_test(tests, carrying_a_snapshot_keeps_its_effect_on_the_weights);
    tcase_add_loop_test(tests, widths_and_heads_that_cannot_work_are_refused, 0, 3);
}
