/* A model with no vectors does all the rest. */
#include "model/stream.h"
#include "support/model_bytes.h"

static double score_of(const dynemb_model *model, const char *source, const char *target) {
    double score = 0;
    assert_ok(dynemb_model_score(model, NULL, 1, &(int32_t){row_of(model, source)},
                                 &(int32_t){row_of(model, target)}, &score));
    return score;
}

START_TEST(it_forecasts_as_an_encoder_whose_vectors_are_ignored) {
    dynemb_model *plain = fit_rows(RNNE, stream_rows(0, 40), "every=10 until=40 model=none");
    dynemb_model *ignoring =
        fit_rows(RNNE, stream_rows(0, 40), "every=10 until=40 forecast_vectors=false");
    for (int32_t period = 4; period < 6; period++) {
        ck_assert_double_gt(score_of(plain, "member-0", "member-3"),
                            score_of(plain, "member-0", "member-1"));
        ck_assert_double_eq(score_of(plain, "member-0", "member-3"),
                            score_of(ignoring, "member-0", "member-3"));
        update(plain, stream_rows(PERIOD * period, PERIOD * period + PERIOD), "");
        update(ignoring, stream_rows(PERIOD * period, PERIOD * period + PERIOD), "");
    }
    dynemb_model_free(plain);
    dynemb_model_free(ignoring);
}
END_TEST

START_TEST(it_removes_flags_and_comes_back_from_a_file) {
    dynemb_model *model = fit_rows(RNNE, stream_rows(0, 40), "every=10 until=40 model=none");
    assert_ok(dynemb_model_remove(model, NULL, 1, &(int32_t){row_of(model, "member-6")}));
    dynemb_model *loaded = copy_of(model);
    ck_assert_int_eq(row_of(loaded, "member-6"), -1);
    ck_assert_double_eq(score_of(loaded, "member-0", "member-3"),
                        score_of(model, "member-0", "member-3"));
    double scores[64];
    int32_t flagged[64];
    int64_t judged = 0;
    assert_ok(dynemb_model_drift(loaded, NULL, scores, flagged, 64, &judged));
    ck_assert_int_eq(judged, 3);
    dynemb_model_free(loaded);
    dynemb_model_free(model);
}
END_TEST

START_TEST(it_says_that_it_has_no_vectors) {
    dynemb_model *model = fit_rows(RNNE, stream_rows(0, 40), "every=10 model=none");
    float vector = 0;
    double cosine = 0;
    int32_t number = 0;
    int64_t first = 0;
    ck_assert_int_eq(dynemb_model_width(model), 0);
    assert_fails(dynemb_model_embed(model, &vector, 1), DYNEMB_BAD_ARGUMENT, "no vectors");
    assert_fails(dynemb_model_similar(model, 0, 1, &number, &cosine, &number), DYNEMB_BAD_ARGUMENT,
                 "no vectors");
    assert_fails(dynemb_model_hindsight(model, NULL, NULL, 0, &first, &number), DYNEMB_BAD_ARGUMENT,
                 "no vectors");
    dynemb_model_free(model);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, it_forecasts_as_an_encoder_whose_vectors_are_ignored);
    tcase_add_test(tests, it_removes_flags_and_comes_back_from_a_file);
    tcase_add_test(tests, it_says_that_it_has_no_vectors);
}
