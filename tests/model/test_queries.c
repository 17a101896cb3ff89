/* What a model answers about its nodes and itself: embed, hindsight, similar and describe. */
#include "embedding/similarity.h"
#include "stream.h"
#include "support/networks.h"

enum { MOST_NODES = 400 };

START_TEST(embed_gives_structure_and_then_activity) {
    dynemb_model *model = fit_stream(_i);
    int32_t width = dynemb_model_width(model);
    int64_t size = (int64_t)node_count(model) * width;
    ck_assert_int_eq(width, STRUCTURE_WIDTH + (_i == DYLFG));
    float *vectors = vectors_of(model);
    for (int64_t i = 0; i < size; i++) {
        ck_assert(isfinite(vectors[i]));
    }
    const float *member = vector_at(model, vectors, row_of(model, "member-0"));
    const float *sleeper = vector_at(model, vectors, row_of(model, "sleeper-0"));
    ck_assert(_i == RNNE || member[width - 1] > sleeper[width - 1]);
    assert_fails(dynemb_model_embed(model, vectors, size - 1), DYNEMB_SHORT_BUFFER, "");
    assert_fails(dynemb_model_embed(model, NULL, size), DYNEMB_BAD_ARGUMENT, "vectors");
    free(vectors);
    dynemb_model_free(model);
}

START_TEST(hindsight_covers_the_window_and_ends_with_the_present) {
    dynemb_model *model = fit_stream(_i);
    update(model, stream_rows(40, 55), "");
    int64_t first = 0;
    int32_t count = 0;
    assert_ok(dynemb_model_hindsight(model, NULL, NULL, 0, &first, &count));
    ck_assert(first == 6 - WINDOW && count == WINDOW);
    int64_t size = (int64_t)node_count(model) * dynemb_model_width(model);
    float *all = calloc((size_t)(count * size), sizeof *all);
    assert_fails(dynemb_model_hindsight(model, NULL, all, count * size - 1, &first, &count),
                 DYNEMB_SHORT_BUFFER, "");
    assert_ok(dynemb_model_hindsight(model, NULL, all, count * size, &first, &count));
    float *now = vectors_of(model);
    ck_assert(memcmp((const void *)(all + (count - 1) * size), now, (size_t)size * sizeof *now) ==
              0);
    int32_t sleeper = row_of(model, "sleeper-0");
    int32_t newcomer = row_of(model, "newcomer-4");
    int32_t member = row_of(model, "member-0");
    for (int32_t t = 0; t + 1 < count; t++) {
        const float *then = all + t * size;
        const float zeros[STRUCTURE_WIDTH] = {0};
        ck_assert(
            have_same_structure(vector_at(model, then, sleeper), vector_at(model, now, sleeper)));
        ck_assert(have_same_structure(vector_at(model, then, newcomer), zeros) == (first + t < 4));
        double likeness = cosine(vector_at(model, then, member), vector_at(model, now, member));
        ck_assert(0.3 < likeness && likeness < 1);
    }
    free(all);
    free(now);
    dynemb_model_free(model);
}

/* ---- Similar nodes ---- */

/* `cosines` has every row's, or NaN for those that are no candidates, and is used up. */
static void assert_best_first(double *cosines, int32_t count, int32_t top, const int32_t *rows,
                              const double *similarities, int32_t found, double tolerance) {
    int32_t rank = 0;
    for (; rank < top; rank++) {
        int32_t best = -1;
        for (int32_t row = 0; row < count; row++) {
            best = cosines[row] > (best < 0 ? -2 : cosines[best]) ? row : best;
        }
        if (best < 0) {
            break;
        }
        ck_assert(rank < found && fabs(similarities[rank] - cosines[best]) < tolerance &&
                  fabs(cosines[rows[rank]] - cosines[best]) < tolerance);
        cosines[rows[rank]] = NAN;
    }
    ck_assert_int_eq(found, rank);
}

START_TEST(similar_agrees_with_brute_force_within_a_side) {
    bool bipartite = _i >= MODEL_KINDS;
    dynemb_model *model =
        bipartite
            ? fit_rows(_i % MODEL_KINDS,
                       network_planted_rows((planted_network){.nodes = 30, .bipartite = true}), "")
            : fit_stream(_i);
    int32_t count = node_count(model);
    int32_t sides[MOST_NODES];
    assert_ok(dynemb_nodes_sides(dynemb_model_nodes(model), sides, MOST_NODES));
    float *vectors = vectors_of(model);
    for (int32_t node = 0; node < count; node++) {
        double cosines[MOST_NODES];
        for (int32_t other = 0; other < count; other++) {
            cosines[other] =
                other == node || sides[other] != sides[node]
                    ? NAN
                    : cosine(vector_at(model, vectors, node), vector_at(model, vectors, other));
        }
        int32_t top = node % 5 == 0 ? MOST_NODES : node % 5;
        int32_t rows[MOST_NODES];
        double similarities[MOST_NODES];
        int32_t found = -1;
        assert_ok(dynemb_model_similar(model, node, top, rows, similarities, &found));
        /* embed scales each vector, which rounds it again. */
        assert_best_first(cosines, count, top, rows, similarities, found, 1e-6);
    }
    free(vectors);
    dynemb_model_free(model);
}

/* Directions that 8 bits cannot tell apart, at lengths from 1e-15 to 1e15. */
START_TEST(rounding_never_hides_the_best) {
    static float values[MOST_NODES][STRUCTURE_WIDTH];
    static const uint8_t sides[MOST_NODES] = {0};
    memory_pool pool = {0};
    matrix vectors = matrix_take(&pool, MOST_NODES, STRUCTURE_WIDTH);
    random_stream random = random_seeded(_i);
    for (int32_t row = 0; row < MOST_NODES; row++) {
        double length = pow(10, 30 * random_unit(&random) - 15);
        for (int32_t i = 0; i < STRUCTURE_WIDTH; i++) {
            values[row][i] = (float)(length * (sin(i) + pow(0.1, _i) * random_unit(&random)));
            matrix_row(vectors, row)[i] = values[row][i];
        }
    }
    similarity_index *index = NULL;
    assert_ok(similarity_create(vectors, vectors.width, &index));
    for (int32_t row = 0; row < 20; row++) {
        double cosines[MOST_NODES];
        for (int32_t other = 0; other < MOST_NODES; other++) {
            cosines[other] = other == row ? NAN : cosine(values[row], values[other]);
        }
        int32_t rows[5];
        double similarities[5];
        top_k best = top_k_take(&pool, 5);
        similarity_search(index, sides, row, matrix_row(vectors, row), &best);
        top_k_sort(&best);
        int32_t found = (int32_t)best.count;
        for (int32_t i = 0; i < found; i++) {
            rows[i] = best.pairs[i].target;
            similarities[i] = best.pairs[i].score;
        }
        assert_best_first(cosines, MOST_NODES, 5, rows, similarities, found, 1e-12);
    }
    similarity_free(index);
    pool_release(&pool);
}

START_TEST(similar_refuses_bad_arguments) {
    dynemb_model *model = fit_stream(RNNE);
    int32_t row = 0;
    int32_t found = 0;
    double similarity = 0;
    assert_fails(dynemb_model_similar(model, node_count(model), 1, &row, &similarity, &found),
                 DYNEMB_UNKNOWN_NODE, "no row");
    assert_fails(dynemb_model_similar(model, -1, 1, &row, &similarity, &found), DYNEMB_UNKNOWN_NODE,
                 "-1");
    assert_fails(dynemb_model_similar(model, 0, 0, &row, &similarity, &found), DYNEMB_BAD_ARGUMENT,
                 "top");
    assert_fails(dynemb_model_similar(model, 0, 1, NULL, &similarity, &found), DYNEMB_BAD_ARGUMENT,
                 "nodes");
    dynemb_model_free(model);
}

/* ---- The description ---- */

START_TEST(the_description_counts_all_that_was_read) {
    dynemb_model *model = fit_stream(_i);
    update(model, stream_rows(40, 300), "");
    ck_assert_int_eq(described(model, "rows"), 2400);
    ck_assert_int_eq(described(model, "snapshots"), 30);
    ck_assert_int_eq(described(model, "nodes"), TEAMS * TEAM_SIZE + 2 + 1 + 29);
    ck_assert_int_eq(described(model, "width"), dynemb_model_width(model));
    ck_assert_int_eq(described(model, "window_first"), 30 - WINDOW);
    ck_assert_int_eq(described(model, "window_last"), 29);
    ck_assert_int_eq(described(model, "bipartite"), 0);
    json_t *description = description_of(model);
    json_t *options = json_object_get(description, "options");
    ck_assert_str_eq(json_string_value(json_object_get(description, "model")),
                     _i == DYLFG ? "dylfg" : "rnne");
    ck_assert_str_eq(json_string_value(json_object_get(options, "window")), "3");
    ck_assert_ptr_null(json_object_get(options, "threads"));
    json_decref(description);

    int64_t size = 0;
    char text[4096];
    assert_ok(dynemb_model_describe(model, NULL, 0, &size));
    assert_fails(dynemb_model_describe(model, text, size - 1, NULL), DYNEMB_SHORT_BUFFER, "");
    assert_ok(dynemb_model_describe(model, text, size, NULL));
    ck_assert_uint_eq(strlen(text) + 1, (size_t)size);
    dynemb_model_free(model);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, embed_gives_structure_and_then_activity, 0, MODEL_KINDS);
    tcase_add_loop_test(tests, hindsight_covers_the_window_and_ends_with_the_present, 0,
                        MODEL_KINDS);
    tcase_add_loop_test(tests, similar_agrees_with_brute_force_within_a_side, 0, 2 * MODEL_KINDS);
    tcase_add_loop_test(tests, rounding_never_hides_the_best, 0, 4);
    tcase_add_test(tests, similar_refuses_bad_arguments);
    tcase_add_loop_test(tests, the_description_counts_all_that_was_read, 0, MODEL_KINDS);
}
