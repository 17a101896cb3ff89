#include "dylfg/dylfg.h"

#include "base/error.h"
#include "base/integers.h"

static dynemb_status shape_of(const dynemb_options *options, int32_t feature_width,
                              encoder_shape *shape) {
    (void)feature_width;
    if (options->dims.count > 3) {
        return fail(DYNEMB_BAD_OPTION, "DyLFG's `dims` are the vectors' width, such as 64, or "
                                       "three widths that end with it, such as 16,8,64");
    }
    *shape = (encoder_shape){.shared_rows = dylfg_weights_in(NULL, options).flat.rows,
                             .vector_width = structure_width(options) + options->activity,
                             .needs_curvature = options->graph_attention};
    return DYNEMB_OK;
}

const encoder dylfg_encoder = {.shape = shape_of};

dynemb_status dylfg_history_open(dylfg_history *history, const dynemb_sequence *sequence,
                                 older_ties older, float *const *curvature,
                                 const dynemb_options *options) {
    *history = (dylfg_history){.options = options, .sequence = sequence};
    contact_source source = {.nodes = sequence_built_nodes(sequence),
                             .count = sequence->count,
                             .snapshots = sequence->snapshots,
                             .curvature = curvature,
                             .older = &history->older,
                             .elapsed = sequence->elapsed};
    for (int32_t i = 0; i < COUNT_OF(history->rooms); i++) {
        history->rooms[i] = matrix_take(&history->pool, source.nodes, structure_width(options));
    }
    dynemb_status status =
        history->pool.failed ? DYNEMB_NO_MEMORY : older_ties_graph(&history->older, older);
    return status == DYNEMB_OK ? contacts_build(&history->index, &source) : status;
}

void dylfg_history_close(dylfg_history *history) {
    contacts_release(&history->index);
    snapshot_release(&history->older);
    pool_release(&history->pool);
    *history = (dylfg_history){0};
}

dynemb_status dylfg_inputs(node_inputs *inputs, const dylfg_history *history,
                           const contact_index *index, int32_t end, thread_team *team) {
    return inputs_compute(inputs, index, end, history->sequence, history->rooms,
                          random_branch(random_seeded(history->options->seed), -1), team);
}

int64_t dylfg_memory(const dynemb_sequence *sequence, const dynemb_options *options) {
    int64_t nodes = sequence_built_nodes(sequence);
    int64_t arcs = 2 * dynemb_sequence_edge_count(sequence);
    int32_t width = structure_width(options);
    int64_t index = arcs * (int64_t)sizeof(contact) + nodes * (int64_t)sizeof(int64_t);
    int64_t reals = 2 * arcs + nodes * (2 * width + 3) + (MAX_SHARDS + 5) * (int64_t)width * width;
    return index + max64(index, reals * (int64_t)sizeof(real) +
                                    feature_map_memory(sequence->features, width));
}
