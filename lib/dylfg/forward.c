#include "dylfg/forward.h"

#include "dylfg/node_layers.h"
#include "dylfg/tie_fit.h"
#include "dylfg/tie_layers.h"

/* Ties that go through their layers at once. */
enum { TIE_ROWS = 256 };

typedef struct {
    node_rows nodes;
    two_layers_rows ties;
} worker_room;

typedef struct {
    matrix vectors;
    const node_inputs *inputs;
    const dylfg_weights *weights;
    worker_room *rooms;
    feature_map cold_start;
} forward_pass;

/* Replaces the cosine of each of the block's ties by its bonus. */
VECTORISED static void weigh_ties(const forward_pass *pass, row_block block) {
    const node_inputs *inputs = pass->inputs;
    two_layers_rows rows = pass->rooms[block.worker].ties;
    real *values = inputs->ties.values + inputs->ties.offsets[block.first];
    const real *last = inputs->ties.values + inputs->ties.offsets[block.first + block.count];
    int32_t waiting = 0;
    for (int64_t node = block.first; node < block.first + block.count; node++) {
        const contact *end = first_contact(&inputs->view, node + 1);
        for (const contact *at = first_contact(&inputs->view, node); at < end;) {
            tie read = tie_read(&inputs->view, &at, end);
            if (read.last_step < 0) {
                continue;
            }
            tie_inputs_begin(matrix_row(rows.x, waiting), &inputs->view, &read,
                             inputs->levels[node], inputs->levels[read.partner], values[waiting]);
            if (++waiting == TIE_ROWS || values + waiting == last) {
                rows.y.data = values;
                tie_layers_forward(two_layers_first(rows, waiting), pass->weights);
                values += waiting;
                waiting = 0;
            }
        }
    }
}

static void embed_block(void *context, row_block block) {
    const forward_pass *pass = context;
    node_rows *room = &pass->rooms[block.worker].nodes;
    for (int32_t i = 0; i < block.count; i++) {
        inputs_describe(pass->inputs, (int32_t)block.first + i, matrix_row(room->profiles, i),
                        matrix_row(room->views, i));
    }
    node_layers_forward(block_of(pass->vectors, block), room, pass->weights);
    if (room->options->graph_attention) {
        weigh_ties(pass, block);
    }
}

static void start_cold(void *context, row_block block) {
    const forward_pass *pass = context;
    for (int32_t node = (int32_t)block.first; node < block.first + block.count; node++) {
        if (!inputs_has_ties(pass->inputs, node)) {
            feature_map_apply(&pass->cold_start, node, matrix_row(pass->vectors, node));
        }
    }
}

dynemb_status dylfg_forward(matrix vectors, node_inputs *inputs, const dylfg_weights *weights,
                            const dynemb_options *options, thread_team *team) {
    memory_pool pool = {0};
    forward_pass pass = {.vectors = vectors, .inputs = inputs, .weights = weights};
    pass.rooms = pool_take(&pool, team->size, sizeof *pass.rooms);
    for (int32_t worker = 0; worker < team->size && !pool.failed; worker++) {
        pass.rooms[worker].nodes = node_rows_take(&pool, options, BLOCK_ROWS);
        pass.rooms[worker].ties = two_layers_rows_take(&pool, &weights->tie, TIE_ROWS);
    }
    dynemb_status status = pool_status(&pool);
    if (status == DYNEMB_OK) {
        for_each_block(team, vectors.rows, embed_block, &pass);
    }
    if (status == DYNEMB_OK && options->graph_attention) {
        status = tie_fit(vectors, &inputs->ties, (matrix[]){inputs->basis, inputs->spare}, team);
    }
    if (status == DYNEMB_OK) {
        status = feature_map_fit(&pass.cold_start, &pool, inputs->features.sequence, vectors);
    }
    if (status == DYNEMB_OK) {
        for_each_block(team, vectors.rows, start_cold, &pass);
    }
    pool_release(&pool);
    return status;
}
