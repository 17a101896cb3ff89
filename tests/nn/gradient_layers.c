/* Each layer alone, under a random linear loss on its output. */
#include "dylfg_paper/operators.h"
#include "nn/graph_attention.h"
#include "nn/gru.h"
#include "nn/hyperbolic_linear.h"
#include "nn/temporal_attention.h"
#include "support/gradient_check.h"

enum { ROWS = 6, WIDTH = 16 };

static const row_block ALL_ROWS = {0, ROWS, 0, 0};
static memory_pool pool;
static random_stream stream;
static matrix x, y, slope;

static matrix drawn(int64_t rows, int32_t width) {
    return random_matrix(&pool, rows, width, 1, &stream);
}

static matrix zeros(int64_t rows, int32_t width) {
    return matrix_take(&pool, rows, width);
}

static void set_up(void) {
    stream = random_seeded(1);
    x = drawn(ROWS, WIDTH);
    y = zeros(ROWS, WIDTH);
    slope = drawn(ROWS, WIDTH);
}

static void tear_down(void) {
    pool_release(&pool);
}

/* ---- Activations and dropout ---- */

typedef struct {
    void (*forward)(matrix y, matrix x);
    void (*backward)(matrix gradient, matrix y);
} activation;

static void drop_backward(matrix gradient, matrix output) {
    (void)output;
    dropout_apply(gradient, 0.3, random_seeded(2), 5);
}

static void drop_forward(matrix output, matrix input) {
    matrix_copy(output, input);
    drop_backward(output, output);
}

static activation activations[] = {{leaky_relu_forward, leaky_relu_backward},
                                   {tanh_forward, tanh_backward},
                                   {sigmoid_forward, sigmoid_backward},
                                   {drop_forward, drop_backward}};

static double activation_loss(void *layer) {
    ((activation *)layer)->forward(y, x);
    return linear_loss(y, slope);
}

START_TEST(activation_gradient) {
    matrix dx = copy_of(&pool, slope);
    activation_loss(&activations[_i]);
    activations[_i].backward(dx, y);
    assert_gradient("x", x, dx, activation_loss, &activations[_i]);
}
END_TEST

/* ---- Hyperbolic linear ---- */

static double hyperbolic_loss(void *layer) {
    hyperbolic_linear_forward(y, x, layer);
    return linear_loss(y, slope);
}

START_TEST(hyperbolic_linear_gradient) {
    x = drawn(ROWS, 5);
    matrix_clear(matrix_rows(x, 0, 1));
    matrix_scale(matrix_rows(x, 1, 1), (real)1e-7, matrix_rows(x, 1, 1));
    hyperbolic_linear layer = {_i == 1, drawn(5, WIDTH), zeros(ROWS, WIDTH), zeros(ROWS, 5)};
    matrix dx = zeros(ROWS, 5);
    matrix dweights = zeros(5, WIDTH);
    hyperbolic_loss(&layer);
    hyperbolic_linear_backward(dx, dweights, copy_of(&pool, slope), x, &layer);
    assert_gradient("x", x, dx, hyperbolic_loss, &layer);
    assert_gradient("weights", layer.weights, dweights, hyperbolic_loss, &layer);
}
END_TEST

/* ---- Graph attention ---- */

static double graph_loss(void *layer) {
    graph_attention_forward_scores(layer, ALL_ROWS);
    graph_attention_forward(y, layer, ALL_ROWS);
    return linear_loss(y, slope);
}

START_TEST(graph_attention_gradient_for_each_count_of_heads) {
    snapshot graph = {0};
    assert_ok(snapshot_build(&graph, 6, (int32_t[]){0, 0, 0, 1, 2, 4},
                             (int32_t[]){1, 2, 3, 2, 3, 5}, (double[]){1, 2, 0.5, 1, 3, 1}));
    dynemb_options options;
    options_resolve(&options, NULL);
    snapshot_operators operators = operators_take(&pool, &graph);
    operators_fill(&operators, &graph, NULL, &options, (double[ROWS]){0});
    int64_t entries = ROWS + graph.arcs;
    graph_attention layer = {.adjacency = &operators.adjacency,
                             .mirror = operators.mirror,
                             .heads = 1 << _i,
                             .weights = drawn(ATTENTION_ROLES, WIDTH),
                             .input = x,
                             .scores = zeros(ROWS, ATTENTION_ROLES * LANES),
                             .shares = zeros(entries, LANES)};
    graph_attention_gradient gradient = {slope, zeros(entries, LANES)};
    matrix dx = zeros(ROWS, WIDTH);
    matrix dweights = zeros(ATTENTION_ROLES, WIDTH);
    graph_loss(&layer);
    graph_attention_backward_logits(gradient, &layer, ALL_ROWS);
    graph_attention_backward(dx, dweights, gradient, &layer, ALL_ROWS);
    assert_gradient("x", x, dx, graph_loss, &layer);
    assert_gradient("weights", layer.weights, dweights, graph_loss, &layer);
    snapshot_release(&graph);
}
END_TEST

/* ---- Temporal attention ---- */

static const int32_t STEPS[ROWS] = {1, 2, 5, 6, 7, 11};

static double temporal_loss(void *layer) {
    temporal_attention_forward(y, x, STEPS, layer);
    return linear_loss(y, slope);
}

START_TEST(temporal_attention_gradient) {
    x = drawn(ROWS, ATTENTION_PARTS * WIDTH);
    temporal_attention layer = {.heads = _i == 0 ? LANES : _i,
                                .scratch = zeros(ROWS, 2 * LANES).data};
    matrix dx = zeros(ROWS, x.width);
    temporal_attention_backward(dx, slope, x, STEPS, &layer);
    assert_gradient("x", x, dx, temporal_loss, &layer);
}
END_TEST

/* ---- The recurrent unit ---- */

typedef struct {
    gru_weights weights;
    gru_step step;
} recurrent_unit;

static matrix square(void) {
    return drawn(ROWS, ROWS);
}

static double gru_loss(void *context) {
    recurrent_unit *unit = context;
    gru_forward(&unit->step, &unit->weights, ALL_ROWS);
    return linear_loss(unit->step.next, slope);
}

START_TEST(gru_gradient_for_input_state_and_weights) {
    slope = square();
    recurrent_unit unit = {.step.input = square()};
    unit.step.state = square();
    unit.step.next = zeros(ROWS, ROWS);
    unit.step.reset_state = zeros(ROWS, ROWS);
    gru_gradient gradient = {.state = copy_of(&pool, slope)};
    gradient.input = zeros(ROWS, ROWS);
    gru_weights dweights;
    for (int32_t gate = 0; gate < GRU_GATES; gate++) {
        unit.weights.input[gate] = square();
        unit.weights.state[gate] = square();
        unit.weights.bias[gate] = square();
        unit.step.gates[gate] = zeros(ROWS, ROWS);
        gradient.gates[gate] = zeros(ROWS, ROWS);
        dweights.input[gate] = zeros(ROWS, ROWS);
        dweights.state[gate] = zeros(ROWS, ROWS);
        dweights.bias[gate] = zeros(ROWS, ROWS);
    }
    gru_loss(&unit);
    gru_backward(&gradient, &unit.step, &unit.weights, ALL_ROWS);
    for (int32_t product = 0; product < GRU_PRODUCTS; product++) {
        gru_backward_weights(&dweights, &gradient, &unit.step, product);
    }
    assert_gradient("input", unit.step.input, gradient.input, gru_loss, &unit);
    assert_gradient("state", unit.step.state, gradient.state, gru_loss, &unit);
    for (int32_t gate = 0; gate < GRU_GATES; gate++) {
        assert_gradient("W", unit.weights.input[gate], dweights.input[gate], gru_loss, &unit);
        assert_gradient("U", unit.weights.state[gate], dweights.state[gate], gru_loss, &unit);
        assert_gradient("B", unit.weights.bias[gate], dweights.bias[gate], gru_loss, &unit);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, activation_gradient, 0, 4);
    tcase_add_loop_test(tests, hyperbolic_linear_gradient, 0, 2);
    tcase_add_loop_test(tests, graph_attention_gradient_for_each_count_of_heads, 0, 4);
    tcase_add_loop_test(tests, temporal_attention_gradient, 0, 3);
    tcase_add_test(tests, gru_gradient_for_input_state_and_weights);
}
