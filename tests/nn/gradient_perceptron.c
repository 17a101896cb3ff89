#include "nn/perceptron.h"
#include "support/gradient_check.h"

typedef struct {
    perceptron network;
    matrix inputs, slopes;
} problem;

static double loss(void *context) {
    const problem *task = context;
    real logits[PERCEPTRON_BLOCK];
    perceptron_forward(&task->network, task->inputs, logits);
    return linear_loss((matrix){logits, task->inputs.rows, 1}, task->slopes);
}

START_TEST(every_weight_has_the_gradient_of_finite_differences) {
    const perceptron_shape shapes[] = {{7, 32, 32}, {37, 64, 32}, {16, 32, 64}};
    const int64_t rows[] = {1, 11, PERCEPTRON_BLOCK};
    perceptron_shape shape = shapes[_i];
    memory_pool pool = {0};
    random_stream random = random_seeded(_i);
    problem task = {.network = perceptron_take(&pool, shape)};
    task.inputs = random_matrix(&pool, rows[_i], shape.inputs, 1, &random);
    task.slopes = random_matrix(&pool, rows[_i], 1, 1, &random);
    fill_uniform(task.network.all, 0.5, &random);

    perceptron gradient = perceptron_take(&pool, shape);
    perceptron_activations hidden;
    real logits[PERCEPTRON_BLOCK];
    perceptron_block_forward(&task.network, task.inputs, &hidden, logits);
    perceptron_block_backward(&task.network, task.inputs, &hidden, task.slopes.data, &gradient);

    const perceptron *at = &task.network;
    real *parts[] = {at->first,  at->first_bias, at->second,    at->second_bias,
                     at->output, at->direct,     at->last_bias, at->last_bias + 1};
    for (int32_t i = 0; i < 7; i++) {
        matrix values = {parts[i], parts[i + 1] - parts[i], 1};
        matrix slopes = {gradient.all.data + (parts[i] - at->all.data), values.rows, 1};
        assert_gradient("weights", values, slopes, loss, &task);
    }
    pool_release(&pool);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, every_weight_has_the_gradient_of_finite_differences, 0, 3);
}
