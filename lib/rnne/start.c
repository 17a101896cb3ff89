#include "rnne/start.h"

#include "base/integers.h"
#include "nn/elementwise.h"
#include "rnne/projection.h"
#include "rnne/sparse_loss.h"
#include "spectral/subspace.h"

/* Rounds of subspace iteration. */
enum { ROUNDS = 2 };

/* The cell starts by keeping this share of h, and by reconstructing h as this multiple of g. */
static const double MEMORY = 0.15, ECHO = 0.8;

/* The root mean square of what the user's node features add to the first layer. */
static const double ATTRIBUTE_SPREAD = 0.03;

static void fill_table(const rnne_network *network, double limit, random_stream random) {
    const window *view = network->task.view;
    for (int32_t member = 0; member < view->members; member++) {
        int32_t node = view->member_node[member];
        random_stream own = random_branch(random, node);
        fill_uniform(matrix_rows(network->task.table, node, 1), limit, &own);
    }
}

static void fill_shared(const rnne_network *network, random_stream random) {
    const rnne_weights *weights = &network->weights;
    for (int32_t layer = 0; layer < weights->layers; layer++) {
        fill_glorot(weights->links[layer], 1, &random);
        matrix_clear(weights->biases[layer]);
    }
    fill_uniform(weights->attributes,
                 ATTRIBUTE_SPREAD * sqrt(3 / fmax(1, (double)weights->attributes.rows)), &random);
}

void start_at_random(const rnne_network *network, random_stream random) {
    const window *view = network->task.view;
    fill_shared(network, random_branch(random, -1));
    fill_table(network, sqrt(6 / ((double)view->members + network->outer_width)), random);
    /* The biases c start at the odds of an edge, since nearly all of x is 0. */
    double arcs = 0;
    for (int32_t step = 0; step < view->count; step++) {
        arcs += (double)view->steps[step].arcs;
    }
    matrix table = network->task.table;
    for (int32_t member = 0; member < view->members; member++) {
        matrix_row(table, view->member_node[member])[table.width - 1] =
            (real)log(arcs / view->rows / view->members);
    }
}

/* Gives the members the rows of `basis`, scaled so that orthonormal columns have W'W = M. */
static void fill_table_from(const rnne_network *network, matrix basis) {
    real scale = real_sqrt(table_mass(network));
    for (int32_t member = 0; member < basis.rows; member++) {
        reals_scale(matrix_row(network->task.table, network->task.view->member_node[member]), scale,
                    matrix_row(basis, member), basis.width);
    }
}

/* The sum over the steps of X'X, whose products read the table. */
static void apply_proximities(void *context, matrix basis, thread_team *team) {
    rnne_network *network = context;
    fill_table_from(network, basis);
    matrix_clear(basis);
    for (int32_t index = 0; index < network->task.view->count; index++) {
        rnne_step step = step_of(network, index);
        projection_forward(network->slope, &step, team);
        projection_backward(basis, network->slope, &step, team);
    }
}

/* The layer hands each of its first inputs on to the same output, times `gain`. */
static void pass_through(matrix links, double gain) {
    matrix_clear(links);
    for (int64_t i = 0; i < min64(links.rows, links.width); i++) {
        matrix_row(links, i)[i] = (real)gain;
    }
}

dynemb_status start_from_spectrum(rnne_network *network, thread_team *team, random_stream random) {
    fill_shared(network, random_branch(random, -1));
    const rnne_weights *weights = &network->weights;
    for (int32_t layer = 0; layer < weights->layers; layer++) {
        pass_through(weights->links[layer], layer == 0                     ? MEMORY
                                            : layer == weights->layers - 1 ? ECHO
                                                                           : 1);
    }
    const window *view = network->task.view;
    matrix basis = matrix_rows(network->activations[0], 0, view->members); /* borrows their room */
    fill_table(network, 1 / sqrt(view->members), random);
    matrix_gather(basis, network->task.table, view->member_node);
    dynemb_status status = subspace_iterate(basis, ROUNDS, apply_proximities, network, team);
    fill_table_from(network, basis);
    return status;
}
