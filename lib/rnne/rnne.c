#include "rnne/rnne.h"

#include "base/integers.h"
#include "math/lanes.h"
#include "nn/elementwise.h"
#include "rnne/cell.h"
#include "rnne/closeness.h"
#include "rnne/dense_loss.h"
#include "rnne/projection.h"
#include "rnne/sparse_loss.h"
#include "rnne/start.h"
#include "rnne/states.h"

#include <stdlib.h>

typedef struct {
    rnne_network network; /* first, so that tests can reach it from the session */
    memory_pool pool;

    /* For training. */
    vector_means over_time;
    matrix later;      /* members x d: dL/dh of the member's next visit */
    gram_matrix gram;  /* by default */
    dense_loss *dense; /* for the paper */
} rnne_session;

static dynemb_status shape_of(const dynemb_options *options, int32_t feature_width,
                              encoder_shape *shape) {
    int32_t outer_width = options->dims.width[0];
    *shape = (encoder_shape){.shared_rows = rnne_weights_in(NULL, options, feature_width).flat_rows,
                             .table_width = options->preset == PRESET_PAPER ? 2 * outer_width + 1
                                                                            : outer_width,
                             .vector_width = options->dims.width[options->dims.count - 1]};
    return DYNEMB_OK;
}

/* Counts what grows with the window, in reals, as which an index counts too. */
static int64_t memory_of(const encoder_task *task) {
    const window *view = task->view;
    bool paper = task->options->preset == PRESET_PAPER;
    rnne_weights weights = rnne_weights_in(NULL, task->options, task->features.width);
    int64_t outer = weights.links[0].width;
    int64_t inner = weights.links[0].rows;
    int64_t per_row = 3;
    for (int32_t layer = 0; layer < weights.layers - 1; layer++) {
        per_row += weights.links[layer].width;
    }
    int64_t per_entry = paper ? 5 : 3 + (task->options->beta > 1);
    int64_t per_member = 2 * inner + 1 + (paper ? BATCH_NODES * 5 / 4 : 0); /* dense rows */
    int64_t per_shard = weights.flat_rows * FLAT_WIDTH + outer * (paper ? BATCH_NODES : 2 * outer);
    int64_t reals = view->rows * per_row + (view->rows + view->arcs) * per_entry +
                    view->most_rows * (3 * outer + 2) + 2 * (int64_t)view->most_arcs +
                    view->members * per_member + MAX_SHARDS * per_shard;
    return reals * (int64_t)sizeof(real);
}

static void close_session(void *context) {
    rnne_session *session = context;
    if (session != NULL) {
        pool_release(&session->pool);
        free(session);
    }
}

static void take_network(rnne_network *network, memory_pool *pool, const encoder_task *task) {
    const dynemb_options *options = task->options;
    const window *view = task->view;
    int32_t depth = options->dims.count;
    int32_t outer_width = options->dims.width[0];
    *network =
        (rnne_network){.task = *task,
                       .paper = options->preset == PRESET_PAPER,
                       .outer_width = outer_width,
                       .vector_width = options->dims.width[depth - 1],
                       .weights = rnne_weights_in(task->shared.data, options, task->features.width),
                       .features = pool_take(pool, view->count, sizeof(proximity)),
                       .previous = pool_take(pool, view->rows, sizeof(int32_t)),
                       .operand = matrix_take(pool, view->most_rows, outer_width),
                       .halfway = matrix_take(pool, view->most_rows, outer_width)};
    int32_t widest = max32(BATCH_NODES, task->features.width);
    for (int32_t layer = 0; layer < (task->for_training ? 2 * depth - 1 : depth); layer++) {
        int32_t width = network->weights.links[layer].width;
        network->activations[layer] = matrix_take(pool, view->rows, width);
        widest = max32(widest, width + LANES);
    }
    network->vectors = network->activations[depth - 1];
    network->decoded = network->activations[2 * depth - 2];
    network->scratch = block_scratch_take(pool, task->workers, SCRATCH_SLOTS, widest);
    bool with_targets = task->for_training && !network->paper && options->beta > 1;
    for (int32_t step = 0; step < view->count && !pool->failed; step++) {
        network->features[step] =
            proximity_take(pool, &view->steps[step], network->paper, with_targets);
    }
}

static void fill_features(void *context, int64_t step, int32_t worker) {
    (void)worker;
    const rnne_network *network = context;
    const window *view = network->task.view;
    real *zeros = matrix_row(network->activations[0], view->first_row[step]);
    proximity_fill(&network->features[step], &view->steps[step], network->paper, zeros);
}

static void link_visits(int32_t *previous, const window *view) {
    for (int32_t member = 0; member < view->members; member++) {
        int32_t row = -1;
        for (int32_t v = view->member_offsets[member]; v < view->member_offsets[member + 1]; v++) {
            previous[view->visit_row[v]] = row;
            row = view->visit_row[v];
        }
    }
}

static dynemb_status prepare_training(rnne_session *session) {
    rnne_network *network = &session->network;
    const encoder_task *task = &network->task;
    memory_pool *pool = &session->pool;
    bool *eligible = pool_take(pool, task->view->rows, sizeof *eligible);
    network->trained = eligible;
    network->slope = matrix_take(pool, task->view->most_rows, network->outer_width);
    int64_t entries = (int64_t)task->view->most_arcs + task->view->most_rows;
    network->edge_errors = pool_take(pool, entries, sizeof(real));
    network->edge_factors = pool_take(pool, entries, sizeof(real));
    network->sums = partial_sums_take(pool, network->weights.flat_rows, FLAT_WIDTH);
    session->over_time = vector_means_take(pool, network);
    session->later = matrix_take(pool, task->view->members, network->vector_width);
    dynemb_status status =
        pool->failed ? DYNEMB_NO_MEMORY : states_choose_rows(eligible, task->view, network->paper);
    if (status != DYNEMB_OK) {
        return status;
    }
    for (int32_t shard = 0; shard < MAX_SHARDS; shard++) {
        network->shard_gradients[shard] = rnne_weights_in(partial_sum(network->sums, shard).data,
                                                          task->options, task->features.width);
    }
    if (network->paper) {
        session->dense = dense_loss_take(pool, network, eligible);
    } else {
        session->gram = gram_take(pool, network->outer_width);
    }
    return pool_status(pool);
}

static dynemb_status open_session(const encoder_task *task, thread_team *team, void **opened) {
    rnne_session *session = memory_zeroed(1, sizeof *session);
    if (session == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    take_network(&session->network, &session->pool, task);
    dynemb_status status = pool_status(&session->pool);
    if (status == DYNEMB_OK && task->for_training) {
        status = prepare_training(session);
    }
    if (status != DYNEMB_OK) {
        close_session(session);
        return status;
    }
    link_visits(session->network.previous, task->view);
    team_for(team, task->view->count, fill_features, &session->network);
    *opened = session;
    return DYNEMB_OK;
}

static dynemb_status initialise(void *context, thread_team *team, random_stream random) {
    rnne_network *network = &((rnne_session *)context)->network;
    if (!network->paper) {
        return start_from_spectrum(network, team, random);
    }
    start_at_random(network, random);
    return DYNEMB_OK;
}

static int32_t batches_of(const void *context) {
    const rnne_session *session = context;
    return session->network.paper ? dense_loss_batches(session->dense) : 1;
}

typedef struct {
    rnne_session *session;
    rnne_step step;
    dropout_mask dropout;
    matrix dtable; /* going back */
} cell_pass;

static void forward_block(void *context, row_block block) {
    const cell_pass *pass = context;
    cell_forward(&pass->step, block, pass->dropout);
}

static void forward(rnne_session *session, thread_team *team, int32_t steps, dropout_mask dropout) {
    for (int32_t index = 0; index < steps; index++) {
        cell_pass pass = {session, step_of(&session->network, index), dropout, {0}};
        projection_forward(step_rows(&pass.step, session->network.activations[0]), &pass.step,
                           team);
        for_each_block(team, pass.step.rows, forward_block, &pass);
    }
}

static void backward_block(void *context, row_block block) {
    const cell_pass *pass = context;
    const rnne_session *session = pass->session;
    const rnne_network *network = &session->network;
    const int32_t *members = pass->step.members + block.first;
    matrix dy = scratch_for(network->scratch, block, SCRATCH_SLOTS - 1, network->vector_width);
    matrix_gather(dy, session->later, members);
    closeness_gradient(dy, &session->over_time, &pass->step, block);
    cell_backward(dy, &pass->step, block, pass->dropout);
    matrix_scatter(session->later, dy, members);
    if (!network->paper) {
        sparse_loss_add_slopes(pass->dtable, &pass->step, block);
    }
}

static void backward(matrix dtable, rnne_session *session, thread_team *team,
                     dropout_mask dropout) {
    rnne_network *network = &session->network;
    vector_means_find(&session->over_time, network, team);
    matrix_clear(session->later);
    if (!network->paper) {
        gram_of_table(&session->gram, network, team);
    }
    for (int32_t index = network->task.view->count - 1; index >= 0; index--) {
        cell_pass pass = {session, step_of(network, index), dropout, dtable};
        if (network->paper) {
            dense_loss_gradient(dtable, session->dense, &pass.step, team);
        } else {
            sparse_loss_gradient(&session->gram, &pass.step, team);
        }
        for_each_block(team, pass.step.rows, backward_block, &pass);
        projection_backward(dtable, network->slope, &pass.step, team);
    }
    if (!network->paper) {
        sparse_loss_finish(dtable, &session->gram, network, team);
    }
}

static double gradient_of(void *context, thread_team *team, random_stream random, int32_t batch,
                          gradients gradient) {
    rnne_session *session = context;
    rnne_network *network = &session->network;
    if (network->paper) {
        network->trained = dense_loss_choose(session->dense, random_branch(random, -1), batch);
    }
    dropout_mask dropout = {network->task.options->dropout, random_branch(random, batch)};
    forward(session, team, network->task.view->count, dropout);

    matrix_clear(gradient.shared);
    matrix_clear(gradient.table);
    backward(gradient.table, session, team, dropout);
    partial_sums_collect(gradient.shared, 0, network->sums,
                         shard_count(network->task.view->most_rows));
    double loss = 0;
    for (int32_t shard = 0; shard < MAX_SHARDS; shard++) {
        loss += network->losses[shard];
        network->losses[shard] = 0;
    }
    return loss;
}

static void embed(void *context, thread_team *team, int32_t step, matrix vectors) {
    rnne_session *session = context;
    const rnne_network *network = &session->network;
    const window *view = network->task.view;
    forward(session, team, step + 1, (dropout_mask){0});
    for (int32_t member = 0; member < view->members_by[step]; member++) {
        int32_t row = view->visit_row[window_last_visit(view, member, step)];
        matrix vector = matrix_rows(vectors, view->member_node[member], 1);
        matrix_copy(vector, matrix_rows(network->vectors, row, 1));
        /* An open period moves a vector only by the share of it that has elapsed. */
        if (view->elapsed < 1 && row >= view->first_row[view->count - 1] &&
            network->previous[row] >= 0) {
            matrix_scale(vector, (real)view->elapsed, vector);
            matrix_sum(vector, vector, (real)(1 - view->elapsed),
                       matrix_rows(network->vectors, network->previous[row], 1));
        }
    }
}

/* Every window starts from h = 0, so no state outlives it. */
static void carry_nothing(void *context, thread_team *team, int32_t steps) {
    (void)context;
    (void)team;
    (void)steps;
}

const encoder rnne_encoder = {.shape = shape_of,
                              .memory = memory_of,
                              .open = open_session,
                              .close = close_session,
                              .initialise = initialise,
                              .batches = batches_of,
                              .gradient = gradient_of,
                              .embed = embed,
                              .carry = carry_nothing};
