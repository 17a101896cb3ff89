#include "nn/elementwise.h"
#include "nn/perceptron_training.h"
#include "support/testing.h"

enum { ROWS = 1203, INPUTS = 21 };

static const perceptron_shape SHAPE = {INPUTS, 64, 32};
static memory_pool pool;
static matrix inputs;

static void set_up(void) {
    random_stream random = random_seeded(1);
    inputs = matrix_take(&pool, ROWS, INPUTS);
    fill_uniform(inputs, 1, &random);
}

static void tear_down(void) {
    pool_release(&pool);
}

/* No linear rule does better than chance at this. */
static bool label_of(int64_t row) {
    return matrix_row(inputs, row)[0] * matrix_row(inputs, row)[1] > 0;
}

static void logistic_slopes(const void *context, int64_t first, int32_t count, const real *logits,
                            real *slopes) {
    (void)context;
    for (int32_t i = 0; i < count; i++) {
        slopes[i] = real_sigmoid(logits[i]) - (real)label_of(first + i);
    }
}

/* On the first 1,000 rows, in groups of 1 to 7. */
static perceptron trained(int32_t threads) {
    int64_t starts[251] = {0};
    for (int64_t group = 1; group <= 250; group++) {
        starts[group] = starts[group - 1] + 1 + group % 7;
    }
    perceptron network = perceptron_take(&pool, SHAPE);
    perceptron_randomise(&network, random_seeded(2));
    perceptron_trainer trainer = perceptron_trainer_take(&pool, SHAPE, 250);
    perceptron_samples samples = {inputs, 250, starts, .loss = logistic_slopes};
    perceptron_schedule schedule = {.steps = 200, .batch = 200, .rate = 0.02, .decay = 1};
    thread_team team;
    team_start(&team, threads);
    assert_ok(perceptron_train(&network, &trainer, &samples, schedule, random_seeded(3), &team,
                               (progress_sink){0}));
    team_stop(&team);
    return network;
}

START_TEST(learns_a_product_and_gives_the_same_bytes_on_any_team) {
    perceptron network = trained(1);
    real logits[ROWS];
    perceptron_forward(&network, inputs, logits);
    int32_t right = 0;
    for (int64_t row = 1003; row < ROWS; row++) {
        right += (logits[row] > 0) == label_of(row);
    }
    ck_assert_int_ge(right, 170);
    ck_assert_mem_eq(network.all.data, trained(3).all.data,
                     (size_t)network.all.width * sizeof(real));
}
END_TEST

START_TEST(a_logit_does_not_depend_on_the_batch) {
    perceptron network = perceptron_take(&pool, SHAPE);
    random_stream random = random_seeded(4);
    fill_uniform(network.all, 0.5, &random);
    real together[ROWS];
    real apart[ROWS];
    perceptron_forward(&network, inputs, together);
    for (int64_t first = 0, size = 1; first < ROWS; first += size, size = size % 9 + 1) {
        size = size < ROWS - first ? size : ROWS - first;
        perceptron_forward(&network, matrix_rows(inputs, first, size), apart + first);
    }
    ck_assert_mem_eq(together, apart, sizeof together);
}
END_TEST

START_TEST(restores_what_was_stored_unless_a_weight_is_huge) {
    perceptron network = perceptron_take(&pool, SHAPE);
    perceptron restored = perceptron_take(&pool, SHAPE);
    perceptron_randomise(&network, random_seeded(5));
    archive store = {0};
    perceptron_store(&network, &store, "head");
    perceptron_restore(&restored, &store, "head");
    assert_ok(store.status);
    ck_assert_mem_eq(network.all.data, restored.all.data, (size_t)network.all.width * sizeof(real));
    network.second[3] = (real)-1e20;
    perceptron_restore(&restored, &store, "head");
    ck_assert_int_eq(store.status, DYNEMB_BAD_MODEL);
    archive_release(&store);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, learns_a_product_and_gives_the_same_bytes_on_any_team);
    tcase_add_test(tests, a_logit_does_not_depend_on_the_batch);
    tcase_add_test(tests, restores_what_was_stored_unless_a_weight_is_huge);
}
