#include "forecast/next_head.h"
#include "support/gradient_check.h"

enum { ROWS = 20 };

typedef struct {
    next_head head;
    matrix inputs, offsets;
} example;

/* The sampled softmax, from its definition. */
static double loss(void *context) {
    const example *task = context;
    real logits[ROWS];
    perceptron_forward(&task->head.network, task->inputs, logits);
    double total = 0;
    for (int32_t i = 0; i < ROWS; i++) {
        total += exp((double)logits[i] + task->offsets.data[i]);
    }
    return log(total) - logits[0] - task->offsets.data[0];
}

START_TEST(the_sampled_softmax_has_the_gradient_of_finite_differences) {
    memory_pool pool = {0};
    random_stream random = random_seeded(1);
    example task = {.inputs = random_matrix(&pool, ROWS, EVENT_FEATURES, 1, &random),
                    .offsets = random_matrix(&pool, ROWS, 1, 2, &random)};
    assert_ok(next_head_begin(&task.head, random));
    perceptron *network = &task.head.network;
    fill_uniform(network->all, 0.15, &random);

    perceptron gradient = perceptron_take(&pool, network->shape);
    perceptron_activations hidden;
    real logits[ROWS];
    real slopes[ROWS];
    perceptron_block_forward(network, task.inputs, &hidden, logits);
    next_loss_slopes(task.offsets.data, 0, ROWS, logits, slopes);
    perceptron_block_backward(network, task.inputs, &hidden, slopes, &gradient);
    assert_gradient("weights", (matrix){network->all.data, network->all.width, 1},
                    (matrix){gradient.all.data, gradient.all.width, 1}, loss, &task);
    next_head_release(&task.head);
    pool_release(&pool);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_sampled_softmax_has_the_gradient_of_finite_differences);
}
