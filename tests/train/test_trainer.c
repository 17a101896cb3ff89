/* However a fit is driven, it ends with the same bytes. */
#include "support/model_bytes.h"
#include "train/small_fit.h"

#include <math.h>
#include <unistd.h>

/* Frees `model`. */
static bool is_same_model(dynemb_model *model, const dynemb_model *expected) {
    model_file file = file_of(expected);
    bool same = saves_as(model, file);
    free(file.bytes);
    dynemb_model_free(model);
    return same;
}

static dynemb_model *model_so_far(dynemb_trainer *trainer) {
    dynemb_model *model = NULL;
    assert_ok(dynemb_trainer_model(trainer, &model));
    return model;
}

START_TEST(only_the_seed_changes_the_result) {
    dynemb_sequence *sequence = small_network();
    dynemb_model *expected = small_fit(sequence, _i, "");
    ck_assert(is_same_model(small_fit(sequence, _i, "threads=3"), expected));
    dynemb_model *other = small_fit(sequence, _i, "seed=1");
    double scores[2];
    assert_ok(dynemb_model_score(expected, NULL, 1, (int32_t[]){0}, (int32_t[]){1}, scores));
    assert_ok(dynemb_model_score(other, NULL, 1, (int32_t[]){0}, (int32_t[]){1}, scores + 1));
    ck_assert_double_ne(scores[0], scores[1]);
    dynemb_model_free(other);
    dynemb_model_free(expected);
    dynemb_sequence_free(sequence);
}
END_TEST

START_TEST(recomputed_activations_give_the_same_vectors) {
    enum { SIZE = 150 * 9 };
    static float vectors[2][SIZE];
    dynemb_sequence *sequence = small_network();
    for (int32_t i = 0; i < 2; i++) {
        dynemb_model *model = small_fit(sequence, 0, i == 0 ? "" : "activation_memory=0");
        assert_ok(dynemb_model_embed(model, vectors[i], SIZE));
        dynemb_model_free(model);
    }
    ck_assert_mem_eq(vectors[0], vectors[1], sizeof vectors[0]);
    dynemb_sequence_free(sequence);
}
END_TEST

/* Every epoch is run by a new trainer, from the checkpoint of the one before. */
START_TEST(a_fit_resumes_from_every_epoch) {
    char path[] = "/tmp/dynemb-checkpoint-XXXXXX";
    close(mkstemp(path));
    dynemb_sequence *sequence = small_network();
    dynemb_trainer *trainer = small_trainer(sequence, _i, "");
    for (int32_t finished = 0; !finished;) {
        assert_ok(dynemb_trainer_step(trainer, NULL, &finished));
        assert_ok(dynemb_trainer_save(trainer, path));
        dynemb_trainer_free(trainer);
        trainer = small_trainer(sequence, _i, "threads=2");
        assert_ok(dynemb_trainer_resume(trainer, path));
    }
    dynemb_model *expected = small_fit(sequence, _i, "");
    ck_assert(is_same_model(model_so_far(trainer), expected));

    dynemb_trainer *other = small_trainer(sequence, _i, "seed=2");
    assert_fails(dynemb_trainer_resume(other, path), DYNEMB_BAD_MODEL, "another job");
    unlink(path);
    dynemb_trainer_free(other);
    dynemb_trainer_free(trainer);
    dynemb_model_free(expected);
    dynemb_sequence_free(sequence);
}
END_TEST

static int32_t cancel_every_fifth(void *context, const char *stage, int64_t done, int64_t total) {
    ck_assert(stage != NULL && done <= total);
    int32_t *calls = context;
    return strcmp(stage, "training") == 0 ? ++*calls % 5 == 0 : (*calls == 0 && ++*calls);
}

START_TEST(a_cancelled_fit_gives_a_model_and_goes_on) {
    dynemb_sequence *sequence = small_network();
    dynemb_trainer *trainer = small_trainer(sequence, _i, "");
    int32_t calls = 0;
    int32_t pauses = 0;
    for (; dynemb_trainer_run(trainer, cancel_every_fifth, &calls) == DYNEMB_CANCELLED; pauses++) {
        dynemb_model *model = model_so_far(trainer);
        double score = 0;
        assert_ok(dynemb_model_score(model, NULL, 1, (int32_t[]){0}, (int32_t[]){1}, &score));
        ck_assert(score > 0 && score < 1);
        dynemb_model_free(model);
    }
    ck_assert_int_ge(pauses, 2);
    dynemb_model *expected = small_fit(sequence, _i, "");
    ck_assert(is_same_model(model_so_far(trainer), expected));
    dynemb_model_free(expected);
    dynemb_trainer_free(trainer);
    dynemb_sequence_free(sequence);
}
END_TEST

START_TEST(a_count_of_epochs_is_exact_and_lowers_the_loss) {
    dynemb_sequence *sequence = small_network();
    dynemb_trainer *trainer = small_trainer(sequence, _i, "epochs=30");
    double losses[31];
    int32_t finished = 0;
    for (int32_t epoch = 0; epoch <= 30; epoch++) {
        assert_ok(dynemb_trainer_step(trainer, &losses[epoch], &finished));
        ck_assert_int_eq(finished, epoch >= 29);
    }
    ck_assert_double_lt(losses[29], losses[0]);
    ck_assert(isnan(losses[30]));
    dynemb_trainer_free(trainer);
    dynemb_sequence_free(sequence);
}
END_TEST

START_TEST(training_stops_when_the_held_back_links_gain_nothing) {
    dynemb_sequence *sequence = small_network();
    dynemb_trainer *trainer = small_trainer(sequence, 1, "learning_rate=0 max_epochs=40");
    int32_t epochs = 0;
    for (int32_t finished = 0; !finished; epochs++) {
        assert_ok(dynemb_trainer_step(trainer, NULL, &finished));
    }
    ck_assert_int_eq(epochs, 15 + 2 + 20); /* one look and the patience; then two later stages */
    dynemb_trainer_free(trainer);
    dynemb_sequence_free(sequence);
}
END_TEST

START_TEST(a_fit_past_the_memory_limit_is_refused_with_options_that_fit) {
    dynemb_sequence *sequence = network_power_law(5000, 20000, 4, 1);
    int64_t bytes = 0;
    assert_ok(dynemb_fit_memory(sequence, NULL, &bytes));
    int64_t limit = (bytes >> 20) - 2;
    char advice[128];
    (void)snprintf(advice, sizeof advice, "memory_limit=%d ", (int)limit);
    dynemb_options *options = options_from(advice);
    dynemb_model *model = NULL;
    assert_fails(dynemb_fit(sequence, options, NULL, NULL, &model), DYNEMB_OVER_LIMIT, "dims=");
    const char *begin = strstr(dynemb_last_error(), "dims=");
    strncat(advice, begin, (size_t)(strstr(begin, " would") - begin));
    for (char *mark = strchr(advice, '`'); mark != NULL; mark = strchr(mark, '`')) {
        *mark = ' ';
    }
    dynemb_options *advised = options_from(advice);
    assert_ok(dynemb_fit_memory(sequence, advised, &bytes));
    ck_assert_int_le(bytes, limit << 20);

    assert_ok(dynemb_options_set(options, "memory_limit", "1"));
    assert_fails(dynemb_fit(sequence, options, NULL, NULL, &model), DYNEMB_OVER_LIMIT, "`start`");
    dynemb_options_free(advised);
    dynemb_options_free(options);
    dynemb_sequence_free(sequence);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, only_the_seed_changes_the_result, 0, SMALL_FITS);
    tcase_add_test(tests, recomputed_activations_give_the_same_vectors);
    tcase_add_loop_test(tests, a_fit_resumes_from_every_epoch, 0, SMALL_FITS);
    tcase_add_loop_test(tests, a_cancelled_fit_gives_a_model_and_goes_on, 0, SMALL_FITS);
    tcase_add_loop_test(tests, a_count_of_epochs_is_exact_and_lowers_the_loss, 0, SMALL_FITS);
    tcase_add_test(tests, training_stops_when_the_held_back_links_gain_nothing);
    tcase_add_test(tests, a_fit_past_the_memory_limit_is_refused_with_options_that_fit);
}
