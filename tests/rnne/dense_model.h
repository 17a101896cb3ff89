/* RNNE as docs/rnne.md states it, with dense rows and plain loops. It shares no arithmetic with the
 * library, and suits networks of a few hundred nodes. */
#ifndef DYNEMB_TESTS_DENSE_MODEL_H
#define DYNEMB_TESTS_DENSE_MODEL_H

#include "dylfg_paper/opened_model.h"
#include "rnne/cell.h"

/* Matrices with a row for each of the window's rows. */
typedef struct {
    rnne_network *network;
    matrix m, x;                    /* by member: the weights of the first-order loss, and X */
    matrix layers[MAX_CELL_LAYERS]; /* each one's output */
    matrix states, targets;         /* h, and the constant that it is reconstructed against */
    dropout_mask dropout;
} dense_model;

static inline void divide_by_row_maxima(matrix a) {
    for (int64_t i = 0; i < a.rows; i++) {
        real largest = 0;
        for (int32_t j = 0; j < a.width; j++) {
            largest = real_max(largest, matrix_row(a, i)[j]);
        }
        reals_scale(matrix_row(a, i), 1 / largest, matrix_row(a, i), a.width);
    }
}

static inline void divide_by_degrees(matrix a, memory_pool *pool) {
    real *degrees = pool_take(pool, a.rows, sizeof *degrees);
    double mean = 0;
    for (int64_t i = 0; i < a.rows; i++) {
        for (int32_t j = 0; j < a.width; j++) {
            matrix_row(a, i)[j] = (real)log2(1.0 + matrix_row(a, i)[j]);
            degrees[i] += matrix_row(a, i)[j];
        }
        matrix_row(a, i)[i] = (real)0.5;
        mean += degrees[i] / (double)a.rows;
    }
    for (int64_t i = 0; i < a.rows; i++) {
        for (int32_t j = 0; j < a.width; j++) {
            matrix_row(a, i)[j] /=
                (real)sqrt((degrees[i] + 0.5 + 0.4 * mean) * (degrees[j] + 0.5 + 0.4 * mean));
        }
    }
}

/* The adjacency, with weights scaled to a mean of 1. */
static inline matrix dense_adjacency(const snapshot *graph, memory_pool *pool) {
    matrix a = matrix_take(pool, graph->rows, graph->rows);
    double mean = 0;
    for (int64_t arc = 0; arc < graph->arcs; arc++) {
        mean += graph->weights[arc] / (double)graph->arcs;
    }
    for (int32_t i = 0; i < graph->rows; i++) {
        for (int32_t j = 0; j < graph->rows; j++) {
            matrix_row(a, i)[j] =
                (real)(snapshot_weight(graph, graph->nodes[i], graph->nodes[j]) / mean);
        }
    }
    return a;
}

static inline matrix dense_features(const snapshot *graph, bool paper, memory_pool *pool) {
    matrix a = dense_adjacency(graph, pool);
    matrix x = matrix_take(pool, a.rows, a.width);
    if (paper) {
        divide_by_row_maxima(a);
    } else {
        divide_by_degrees(a, pool);
    }
    for (int32_t i = 0; i < a.width; i++) {
        for (int32_t j = 0; j < a.width; j++) {
            double paths = 0;
            for (int32_t k = 0; k < a.width; k++) {
                paths += matrix_row(a, i)[k] * matrix_row(a, k)[j];
            }
            double direct = matrix_row(a, i)[j];
            matrix_row(x, i)[j] = (real)(paper ? direct + paths / 2 : 20 * direct + 30 * paths);
        }
    }
    if (paper) {
        divide_by_row_maxima(x);
    }
    return x;
}

/* Copies a step's square matrix into the rows of the window and the columns of the members. */
static inline void place_step(matrix to, matrix from, const window *view, int32_t step) {
    int32_t first = view->first_row[step];
    for (int32_t i = 0; i < from.width; i++) {
        for (int32_t j = 0; j < from.width; j++) {
            matrix_row(to, first + i)[view->row_member[first + j]] = matrix_row(from, i)[j];
        }
    }
}

/* Opens RNNE with random weights, small enough that no unit saturates. Takes over `sequence`. */
static inline dense_model open_dense(opened_model *opened, dynemb_sequence *sequence,
                                     const char *settings) {
    open_model(opened, sequence, settings);
    rnne_network *network = opened->session.state;
    const window *view = network->task.view;
    memory_pool *pool = &opened->pool;
    matrix_scale(network->task.table, network->paper ? 1 : (real)0.02, network->task.table);
    matrix_scale(network->task.shared, (real)(2 / sqrt(network->outer_width)),
                 network->task.shared);
    dense_model dense = {.network = network,
                         .m = matrix_take(pool, view->rows, view->members),
                         .x = matrix_take(pool, view->rows, view->members),
                         .states = matrix_take(pool, view->rows, network->vector_width),
                         .targets = matrix_take(pool, view->rows, network->vector_width)};
    for (int32_t layer = 0; layer < network->weights.layers; layer++) {
        dense.layers[layer] = matrix_take(pool, view->rows, network->weights.links[layer].width);
    }
    for (int32_t step = 0; step < view->count; step++) {
        matrix m = dense_adjacency(&view->steps[step], pool);
        if (!network->paper) {
            divide_by_degrees(m, pool);
        }
        for (int32_t i = 0; i < m.width; i++) {
            matrix_row(m, i)[i] = 0;
        }
        place_step(dense.m, m, view, step);
        place_step(dense.x, dense_features(&view->steps[step], network->paper, pool), view, step);
    }
    return dense;
}

static inline const real *member_weights(const dense_model *dense, int32_t member) {
    const encoder_task *task = &dense->network->task;
    return matrix_row(task->table, task->view->member_node[member]);
}

static inline real *dense_vector(const dense_model *dense, int32_t row) {
    return matrix_row(dense->layers[dense->network->weights.layers / 2 - 1], row);
}

/* y += x U. */
static inline void add_product(real *y, const real *x, matrix u) {
    for (int64_t i = 0; i < u.rows; i++) {
        for (int32_t j = 0; j < u.width; j++) {
            y[j] += x[i] * matrix_row(u, i)[j];
        }
    }
}

static inline void dense_cell(const dense_model *dense, int32_t row) {
    const rnne_network *network = dense->network;
    const window *view = network->task.view;
    const rnne_weights *weights = &network->weights;
    const real *input = matrix_row(dense->states, row);
    for (int32_t layer = 0; layer < weights->layers; layer++) {
        matrix output = matrix_rows(dense->layers[layer], row, 1);
        matrix_clear(output);
        if (layer == 0) {
            for (int32_t member = 0; member < view->members; member++) {
                reals_add_scaled(output.data, matrix_row(dense->x, row)[member],
                                 member_weights(dense, member), output.width);
            }
            dropout_apply(output, dense->dropout.rate, dense->dropout.random, row);
            add_product(
                output.data,
                matrix_row(network->task.features, view->member_node[view->row_member[row]]),
                weights->attributes);
        }
        add_product(output.data, input, weights->links[layer]);
        for (int32_t j = 0; j < output.width; j++) {
            double sum = output.data[j] + weights->biases[layer].data[j];
            output.data[j] = (real)(network->paper                ? 1 / (1 + exp(-sum))
                                    : layer + 1 < weights->layers ? tanh(sum)
                                                                  : sum);
        }
        input = output.data;
    }
}

static inline void dense_forward(const dense_model *dense) {
    const window *view = dense->network->task.view;
    for (int32_t row = 0; row < view->rows; row++) {
        for (int32_t earlier = 0; earlier < row; earlier++) {
            if (view->row_member[earlier] == view->row_member[row]) {
                memcpy(matrix_row(dense->states, row), dense_vector(dense, earlier),
                       (size_t)dense->states.width * sizeof(real));
            }
        }
        dense_cell(dense, row);
    }
}

static inline double squared_distance(const real *a, const real *b, int32_t width) {
    double sum = 0;
    for (int32_t i = 0; i < width; i++) {
        sum += (a[i] - b[i]) * (a[i] - b[i]);
    }
    return sum;
}

/* M. */
static inline double dense_mass(const dense_model *dense) {
    return dense->network->paper ? 1 : 1e-4 * dense->x.width;
}

/* The weighted error in x, for a row whose last hidden layer is g. */
static inline double dense_row_loss(const dense_model *dense, int32_t row, const real *g) {
    const rnne_network *network = dense->network;
    int32_t width = network->outer_width;
    double loss = 0;
    for (int32_t member = 0; member < dense->x.width; member++) {
        const real *own = member_weights(dense, member);
        double guess =
            network->paper
                ? 1 / (1 + exp(-(double)reals_dot(own + width, g, width) - own[2 * width]))
                : reals_dot(own, g, width) / dense_mass(dense);
        double weight = matrix_row(dense->m, row)[member] > 0 ? network->task.options->beta : 1;
        loss += pow(weight * (guess - matrix_row(dense->x, row)[member]), 2);
    }
    return dense_mass(dense) * loss;
}

/* Half the mean squared distance between all pairs of a node's vectors is their variance. */
static inline double dense_closeness(const dense_model *dense, int32_t step, int32_t row) {
    const rnne_network *network = dense->network;
    const window *view = network->task.view;
    double neighbours = 0;
    double own = 0;
    double visits = 0;
    for (int32_t other = 0; other < view->rows; other++) {
        int32_t member = view->row_member[other];
        bool beside = other >= view->first_row[step] && other < view->first_row[step + 1];
        double weight = beside ? matrix_row(dense->m, row)[member] : 0;
        bool same = member == view->row_member[row];
        if (network->trained[other] && (same || weight > 0)) {
            double distance = squared_distance(dense_vector(dense, row), dense_vector(dense, other),
                                               network->vector_width);
            neighbours += weight * distance;
            own += same * distance;
            visits += same;
        }
    }
    const dynemb_options *options = network->task.options;
    return options->alpha * neighbours + options->gamma * own / (2 * visits * visits);
}

/* A loss_function, over the network's trained rows. */
static inline double dense_total_loss(void *context) {
    const dense_model *dense = context;
    const rnne_network *network = dense->network;
    const window *view = network->task.view;
    int32_t last = network->weights.layers - 1;
    dense_forward(dense);
    double loss = 0;
    for (int32_t step = 0; step < view->count; step++) {
        for (int32_t row = view->first_row[step]; row < view->first_row[step + 1]; row++) {
            if (network->trained[row]) {
                loss += dense_row_loss(dense, row, matrix_row(dense->layers[last - 1], row)) +
                        squared_distance(matrix_row(dense->layers[last], row),
                                         matrix_row(dense->targets, row), dense->targets.width) +
                        dense_closeness(dense, step, row);
            }
        }
    }
    return loss;
}

/* What the default loss leaves out: M |x|^2 for each trained row from `begin` to `end` - 1. */
static inline double dense_constant(const dense_model *dense, int32_t begin, int32_t end) {
    double sum = 0;
    for (int32_t row = begin; row < end && !dense->network->paper; row++) {
        const real *x = matrix_row(dense->x, row);
        sum += dense->network->trained[row] ? reals_dot(x, x, dense->x.width) : 0;
    }
    return dense_mass(dense) * sum;
}

/* Takes about a fifth of the rows out of training, as if they were dangerous. */
static inline void endanger_rows(opened_model *opened) {
    rnne_network *network = opened->session.state;
    bool *trained = pool_take(&opened->pool, opened->session.view.rows, sizeof *trained);
    for (int32_t row = 0; row < opened->session.view.rows; row++) {
        trained[row] = row % 5 != 2;
    }
    network->trained = trained;
}

#endif
