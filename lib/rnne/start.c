#include "rnne/start.h"

#include "base/integers.h"
#include "math/blas.h"
#include "nn/elementwise.h"
#include "rnne/projection.h"
#include "rnne/sparse_loss.h"

/* Rounds of subspace iteration (Halko, Martinsson and Tropp, SIAM Review 53, 2011). */
enum { ROUNDS = 2 };

/* Added to the diagonal of W'W, relative to its mean, since X may have a rank below D. */
static const double RIDGE = 1e-4;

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

/* Turns the lower triangle of G into L, where L L' = G + ridge. LAPACK's factorisation would depend
 * on the BLAS's thread count. */
static void factorise(matrix gram) {
    double trace = 0;
    for (int32_t i = 0; i < gram.width; i++) {
        trace += matrix_row(gram, i)[i];
    }
    real ridge = (real)(RIDGE * trace / gram.width);
    for (int32_t i = 0; i < gram.width; i++) {
        real *row = matrix_row(gram, i);
        for (int32_t j = 0; j < i; j++) {
            const real *above = matrix_row(gram, j);
            row[j] = (row[j] - reals_dot(row, above, j)) / above[j];
        }
        row[i] = real_sqrt(real_max(row[i] - reals_dot(row, row, i), 0) + ridge);
    }
}

/* Turns the lower triangle L into its inverse, row by row. `row` is scratch. */
static void invert(matrix lower, real *row) {
    size_t bytes = (size_t)lower.width * sizeof(real);
    for (int32_t i = 0; i < lower.width; i++) {
        real *inverse = matrix_row(lower, i);
        memcpy(row, inverse, bytes);
        memset(inverse, 0, bytes);
        inverse[i] = 1 / row[i];
        for (int32_t j = 0; j < i; j++) {
            reals_add_scaled(inverse, -row[j] / row[i], matrix_row(lower, j), j + 1);
        }
    }
}

typedef struct {
    rnne_network *network;
    matrix image; /* members x D, in the room of the activations */
    gram_matrix gram;
} subspace;

static void whiten_block(void *context, row_block block) {
    const subspace *basis = context;
    const rnne_network *network = basis->network;
    matrix rows = scratch_for(network->scratch, block, 0, network->outer_width);
    multiply_by_transposed(rows, OVERWRITE, block_of(basis->image, block), basis->gram.total);
    matrix_scatter(network->task.table, rows, network->task.view->member_node + block.first);
}

/* W becomes the sum over the steps of X'X W, with its columns made orthogonal: W'W = M. */
static void iterate(subspace *basis, thread_team *team) {
    rnne_network *network = basis->network;
    const window *view = network->task.view;
    matrix_clear(basis->image);
    for (int32_t index = 0; index < view->count; index++) {
        rnne_step step = step_of(network, index);
        projection_forward(network->slope, &step, team);
        projection_backward(basis->image, network->slope, &step, team);
    }
    matrix_scatter(network->task.table, basis->image, view->member_node);
    gram_of_table(&basis->gram, network, team);
    factorise(basis->gram.total);
    invert(basis->gram.total, network->slope.data);
    for_each_block(team, view->members, whiten_block, basis);
}

/* The layer hands each of its first inputs on to the same output, times `gain`. */
static void pass_through(matrix links, double gain) {
    matrix_clear(links);
    for (int64_t i = 0; i < min64(links.rows, links.width); i++) {
        matrix_row(links, i)[i] = (real)gain;
    }
}

dynemb_status start_from_spectrum(rnne_network *network, thread_team *team, random_stream random) {
    memory_pool pool = {0};
    subspace basis = {network, matrix_rows(network->activations[0], 0, network->task.view->members),
                      gram_take(&pool, network->outer_width)};
    dynemb_status status = pool_status(&pool);
    if (status == DYNEMB_OK) {
        fill_shared(network, random_branch(random, -1));
        const rnne_weights *weights = &network->weights;
        for (int32_t layer = 0; layer < weights->layers; layer++) {
            pass_through(weights->links[layer], layer == 0                     ? MEMORY
                                                : layer == weights->layers - 1 ? ECHO
                                                                               : 1);
        }
        fill_table(network, TABLE_SPREAD, random);
        for (int32_t round = 0; round < ROUNDS; round++) {
            iterate(&basis, team);
        }
    }
    pool_release(&pool);
    return status;
}
