#include "dylfg_paper/dylfg.h"

#include "base/alias.h"
#include "base/error.h"
#include "base/integers.h"
#include "dylfg_paper/structure.h"
#include "dylfg_paper/temporal.h"
#include "dylfg_paper/walk_loss.h"
#include "nn/elementwise.h"

#include <stdlib.h>

typedef struct {
    paper_network network;
    snapshot_operators *operators; /* for each step */
    structure_layers *structure;
    temporal_layer *temporal;
    walk_loss *loss;
    bool has_output; /* of weights that cannot change */
    memory_pool pool;
} paper_session;

static dynemb_status shape_of(const dynemb_options *options, int32_t feature_width,
                              encoder_shape *shape) {
    const int32_t *widths = options->dims.width;
    if (options->dims.count != 3 || widths[0] % 8 != 0 || widths[2] % 8 != 0) {
        return fail(DYNEMB_BAD_OPTION,
                    "with `preset=paper`, `dims` are three widths, of which the first and "
                    "the last are multiples of 8, such as 128,96,64");
    }
    if (8 % options->heads != 0) {
        return fail(DYNEMB_BAD_OPTION, "`heads` cannot be %d; it takes 1, 2, 4 or 8",
                    options->heads);
    }
    *shape =
        (encoder_shape){.shared_rows = paper_weights_in(NULL, options, feature_width).flat_rows,
                        .table_width = widths[0],
                        .vector_width = widths[2],
                        .needs_curvature = options->rgru && options->lambda2 > 0};
    return DYNEMB_OK;
}

static int64_t spare_size(const encoder_task *task) {
    const int32_t *widths = task->options->dims.width;
    return max64((int64_t)task->view->members * widths[2],
                 (int64_t)task->view->most_rows * widths[0]);
}

static int64_t memory_of(const encoder_task *task) {
    const window *view = task->view;
    int64_t per_row = 2 * task->options->dims.width[2] * (int64_t)sizeof(real) + 16;
    int64_t per_entry = 2 * (sizeof(int32_t) + sizeof(real));
    int64_t draws = (int64_t)view->most_rows * 2 * task->options->samples;
    int64_t sums = MAX_SHARDS * FLAT_WIDTH *
                   paper_weights_in(NULL, task->options, task->features.width).summed.rows;
    return view->rows * per_row + (view->rows + view->arcs) * per_entry +
           view->arcs * (int64_t)sizeof(alias_slot) +
           (2 * draws + sums + spare_size(task)) * (int64_t)sizeof(real) + structure_memory(task);
}

static void close_session(void *context) {
    paper_session *session = context;
    if (session != NULL) {
        pool_release(&session->pool);
        free(session);
    }
}

static void take_network(paper_network *network, memory_pool *pool, const encoder_task *task) {
    const dynemb_options *options = task->options;
    int32_t width = options->dims.width[2];
    network->task = *task;
    network->weights = paper_weights_in(task->shared.data, options, task->features.width);
    network->hidden = matrix_take(pool, task->view->rows, width);
    network->output = matrix_take(pool, task->view->rows, width);
    network->spare = pool_take(pool, task->for_training ? spare_size(task) : 0, sizeof(real));
    network->sums = partial_sums_take(pool, network->weights.summed.rows, FLAT_WIDTH);
    for (int32_t shard = 0; shard < MAX_SHARDS && !pool->failed; shard++) {
        network->shard_gradients[shard] =
            paper_weights_in(partial_sum(network->sums, shard).data, options, task->features.width);
    }
}

typedef struct {
    paper_session *session;
    double *arc_scratch, *row_scratch; /* for each step, one after another */
    int64_t *first_arc;
} preparation;

static void prepare_step(void *context, int64_t item, int32_t worker) {
    (void)worker;
    const preparation *job = context;
    paper_session *session = job->session;
    const encoder_task *task = &session->network.task;
    int32_t step = (int32_t)item;
    const snapshot *graph = &task->view->steps[step];
    double *weights = job->arc_scratch + job->first_arc[step];
    double *scratch = job->row_scratch + task->view->first_row[step];
    operators_fill(&session->operators[step], graph,
                   task->curvature != NULL ? task->curvature[step] : NULL, task->options, scratch);
    if (session->loss != NULL && graph->arcs > 0) {
        memcpy(weights, graph->weights, (size_t)graph->arcs * sizeof *weights);
        walk_loss_prepare(session->loss, step, weights, scratch);
    }
}

static dynemb_status prepare_steps(paper_session *session, thread_team *team) {
    const window *view = session->network.task.view;
    memory_pool pool = {0};
    preparation job = {.session = session,
                       .row_scratch = pool_take(&pool, view->rows, sizeof(double)),
                       .first_arc = pool_take(&pool, view->count, sizeof(int64_t))};
    for (int32_t step = 1; step < view->count && !pool.failed; step++) {
        job.first_arc[step] = job.first_arc[step - 1] + view->steps[step - 1].arcs;
    }
    job.arc_scratch = pool_take(&pool, view->arcs, sizeof(double));
    dynemb_status status = pool_status(&pool);
    if (status == DYNEMB_OK) {
        team_for(team, view->count, prepare_step, &job);
    }
    pool_release(&pool);
    return status;
}

static dynemb_status open_session(const encoder_task *task, thread_team *team, void **opened) {
    paper_session *session = memory_zeroed(1, sizeof *session);
    if (session == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    memory_pool *pool = &session->pool;
    const paper_network *network = &session->network;
    take_network(&session->network, pool, task);
    session->operators = pool_take(pool, task->view->count, sizeof *session->operators);
    for (int32_t step = 0; step < task->view->count && !pool->failed; step++) {
        session->operators[step] = operators_take(pool, &task->view->steps[step]);
    }
    session->structure = structure_take(pool, network, session->operators);
    session->temporal = temporal_take(pool, network);
    session->loss = task->for_training ? walk_loss_take(pool, network) : NULL;
    dynemb_status status = pool->failed ? DYNEMB_NO_MEMORY : prepare_steps(session, team);
    if (status != DYNEMB_OK) {
        close_session(session);
        return status;
    }
    *opened = session;
    return DYNEMB_OK;
}

static dynemb_status initialise(void *context, thread_team *team, random_stream random) {
    (void)team;
    const paper_network *network = &((paper_session *)context)->network;
    const window *view = network->task.view;
    paper_weights_initialise(&network->weights, random_branch(random, -1));
    for (int32_t member = 0; member < view->members; member++) {
        int32_t node = view->member_node[member];
        random_stream own = random_branch(random, node);
        fill_uniform(matrix_rows(network->task.table, node, 1), TABLE_START, &own);
    }
    return DYNEMB_OK;
}

static int32_t one_batch(const void *context) {
    (void)context;
    return 1;
}

static void forward(paper_session *session, thread_team *team, double dropout,
                    random_stream random) {
    structure_forward(session->structure, team, session->network.task.view->count, dropout, random);
    temporal_forward(session->temporal, team);
}

static double gradient_of(void *context, thread_team *team, random_stream random, int32_t batch,
                          gradients gradient) {
    (void)batch;
    paper_session *session = context;
    const encoder_task *task = &session->network.task;
    forward(session, team, task->options->dropout, random_branch(random, 0));
    double loss = walk_loss_gradient(session->loss, team, random_branch(random, 1));

    paper_weights dweights =
        paper_weights_in(gradient.shared.data, task->options, task->features.width);
    matrix_clear(gradient.shared);
    matrix_clear(gradient.table);
    temporal_backward(session->temporal, team);
    structure_backward(session->structure, team, &dweights, gradient.table);
    return loss;
}

static void embed(void *context, thread_team *team, int32_t step, matrix vectors) {
    paper_session *session = context;
    if (!session->has_output) {
        forward(session, team, 0, random_seeded(0));
        session->has_output = !session->network.task.for_training;
    }
    temporal_read(session->temporal, team, step, vectors);
}

static void carry(void *context, thread_team *team, int32_t steps) {
    paper_session *session = context;
    structure_forward(session->structure, team, steps, 0, random_seeded(0));
    matrix first = session->network.weights.first_state;
    matrix reached = structure_state(session->structure, steps);
    if (reached.data != first.data) {
        matrix_copy(first, reached);
    }
}

const encoder paper_encoder = {.shape = shape_of,
                               .memory = memory_of,
                               .open = open_session,
                               .close = close_session,
                               .initialise = initialise,
                               .batches = one_batch,
                               .gradient = gradient_of,
                               .embed = embed,
                               .carry = carry};
