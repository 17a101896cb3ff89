#include "dylfg_paper/temporal.h"

#include "base/integers.h"
#include "math/blas.h"
#include "nn/elementwise.h"
#include "nn/temporal_attention.h"

/* One worker's rows for a group of members, gathered so that one product serves them all. */
typedef struct {
    matrix hidden, output; /* visits x F; output also holds dL/dy */
    matrix parts, dparts;  /* visits x 3F: queries, keys and values */
    temporal_attention attention;
} group_buffers;

struct temporal_layer {
    const paper_network *network;
    group_buffers *workers;

    /* The pass in progress. */
    void (*on_group)(const temporal_layer *layer, const group_buffers *group, row_block members);
    int32_t step;
    matrix vectors;
};

temporal_layer *temporal_take(memory_pool *pool, const paper_network *network) {
    const encoder_task *task = &network->task;
    temporal_layer *layer = pool_take(pool, 1, sizeof *layer);
    group_buffers *workers = pool_take(pool, task->workers, sizeof *workers);
    int32_t rows = max32(BLOCK_ROWS, task->view->count);
    int32_t width = network->hidden.width;
    for (int32_t i = 0; i < task->workers && !pool->failed; i++) {
        workers[i] = (group_buffers){
            matrix_take(pool, rows, width),
            matrix_take(pool, rows, width),
            matrix_take(pool, rows, ATTENTION_PARTS * width),
            matrix_take(pool, rows, ATTENTION_PARTS * width),
            {.heads = task->options->heads, .scratch = matrix_take(pool, rows, 2 * LANES).data}};
        *layer = (temporal_layer){.network = network, .workers = workers};
    }
    return pool->failed ? NULL : layer;
}

/* ---- Groups of members ---- */

static const int32_t *group_rows(const window *view, row_block members) {
    return view->visit_row + view->member_offsets[members.first];
}

static const int32_t *member_steps(const window *view, int64_t member) {
    return view->visit_step + view->member_offsets[member];
}

/* One member's rows of a group's matrix. */
static matrix member_rows(matrix m, const window *view, row_block members, int64_t member) {
    const int32_t *offsets = view->member_offsets;
    return matrix_rows(m, offsets[member] - offsets[members.first],
                       offsets[member + 1] - offsets[member]);
}

/* Splits a block of members into groups of about one block of visits, and projects each. */
static void run_groups(void *context, row_block block) {
    const temporal_layer *layer = context;
    const paper_network *network = layer->network;
    const window *view = network->task.view;
    group_buffers group = layer->workers[block.worker];
    int64_t end = block.first + block.count;
    for (row_block members = block; members.first < end; members.first += members.count) {
        const int32_t *offsets = view->member_offsets + members.first;
        members.count = 1;
        while (members.first + members.count < end &&
               offsets[members.count + 1] - offsets[0] <= BLOCK_ROWS) {
            members.count++;
        }
        group.hidden.rows = group.output.rows = group.parts.rows = group.dparts.rows =
            offsets[members.count] - offsets[0];
        matrix_gather(group.hidden, network->hidden, group_rows(view, members));
        multiply(group.parts, OVERWRITE, group.hidden, network->weights.temporal);
        layer->on_group(layer, &group, members);
    }
}

/* ---- Forward and backward ---- */

static void forward_group(const temporal_layer *layer, const group_buffers *group,
                          row_block members) {
    const paper_network *network = layer->network;
    const window *view = network->task.view;
    for (int64_t member = members.first; member < members.first + members.count; member++) {
        temporal_attention_forward(member_rows(group->output, view, members, member),
                                   member_rows(group->parts, view, members, member),
                                   member_steps(view, member), &group->attention);
    }
    matrix_scatter(network->output, group->output, group_rows(view, members));
}

void temporal_forward(temporal_layer *layer, thread_team *team) {
    const paper_network *network = layer->network;
    if (network->task.options->temporal_attention) {
        layer->on_group = forward_group;
        for_each_block(team, network->task.view->members, run_groups, layer);
    } else {
        matrix_copy(network->output, network->hidden);
    }
}

static void backward_group(const temporal_layer *layer, const group_buffers *group,
                           row_block members) {
    const paper_network *network = layer->network;
    const window *view = network->task.view;
    const paper_weights *dweights = &network->shard_gradients[members.shard];
    matrix slope = group->output;
    matrix_gather(slope, network->output, group_rows(view, members));
    for (int64_t member = members.first; member < members.first + members.count; member++) {
        temporal_attention_backward(member_rows(group->dparts, view, members, member),
                                    member_rows(slope, view, members, member),
                                    member_rows(group->parts, view, members, member),
                                    member_steps(view, member), &group->attention);
    }
    multiply_transposed(dweights->temporal, ACCUMULATE, group->hidden, group->dparts);
    multiply_by_transposed(slope, OVERWRITE, group->dparts, network->weights.temporal);
    matrix_scatter(network->output, slope, group_rows(view, members));
}

void temporal_backward(temporal_layer *layer, thread_team *team) {
    if (layer->network->task.options->temporal_attention) {
        layer->on_group = backward_group;
        for_each_block(team, layer->network->task.view->members, run_groups, layer);
    }
}

/* ---- Reading vectors ---- */

/* In the paper a silent node's query is zero, so it gets the mean of its values over all steps. */
static void read_silent_group(const temporal_layer *layer, const group_buffers *group,
                              row_block members) {
    const window *view = layer->network->task.view;
    int32_t width = layer->vectors.width;
    for (int64_t member = members.first; member < members.first + members.count; member++) {
        int32_t last = window_last_visit(view, (int32_t)member, layer->step);
        int32_t last_step = view->visit_step[last];
        if (last_step == layer->step || (view->has_prelude && last_step == 0)) {
            continue;
        }
        matrix vector = matrix_rows(layer->vectors, view->member_node[member], 1);
        matrix parts = member_rows(group->parts, view, members, member);
        matrix_clear(vector);
        for (int32_t i = 0; i <= last - view->member_offsets[member]; i++) {
            reals_add_scaled(vector.data, 1 / (real)(layer->step + 1),
                             matrix_row(parts, i) + VALUE * width, width);
        }
    }
}

void temporal_read(temporal_layer *layer, thread_team *team, int32_t step, matrix vectors) {
    const paper_network *network = layer->network;
    const window *view = network->task.view;
    for (int32_t member = 0; member < view->members_by[step]; member++) {
        int32_t row = view->visit_row[window_last_visit(view, member, step)];
        matrix_copy(matrix_rows(vectors, view->member_node[member], 1),
                    matrix_rows(network->output, row, 1));
    }
    if (network->task.options->temporal_attention) {
        layer->on_group = read_silent_group;
        layer->step = step;
        layer->vectors = vectors;
        for_each_block(team, view->members_by[step], run_groups, layer);
    }
}
