/* dynemb_curvature: the curvature of a sequence, one value for each edge. */
#include "curvature/curvature.h"
#include "sequence/sequence.h"

/* From one value for each arc to the order of dynemb_sequence_edges. */
static void list_by_edge(const dynemb_sequence *sequence, double *const *values,
                         double *curvatures) {
    for (int32_t t = 0; t < sequence->count; t++) {
        const snapshot *graph = &sequence->snapshots[t];
        for (int32_t row = 0; row < graph->rows; row++) {
            for (int64_t arc = graph->offsets[row]; arc < graph->offsets[row + 1]; arc++) {
                if (sequence_lists_arc(sequence, graph, row, arc)) {
                    *curvatures++ = values[t][arc];
                }
            }
        }
    }
}

static dynemb_status compute(const dynemb_sequence *sequence, curvature_method method,
                             int32_t threads, progress_sink progress, double *curvatures) {
    memory_pool pool = {0};
    double **values = pool_take(&pool, sequence->count, sizeof *values);
    for (int32_t t = 0; t < sequence->count && !pool.failed; t++) {
        values[t] = pool_take(&pool, sequence->snapshots[t].arcs, sizeof(double));
    }
    dynemb_status status = pool_status(&pool);
    if (status == DYNEMB_OK) {
        thread_team team;
        team_start(&team, team_size_for(threads));
        status = curvature_of_snapshots(sequence->snapshots, sequence->count, method, &team,
                                        progress, values);
        team_stop(&team);
    }
    if (status == DYNEMB_OK) {
        list_by_edge(sequence, values, curvatures);
    }
    pool_release(&pool);
    return status;
}

dynemb_status dynemb_curvature(const dynemb_sequence *sequence, const dynemb_options *options,
                               dynemb_progress progress, void *context, double *curvatures,
                               int64_t capacity) {
    if (sequence == NULL || curvatures == NULL) {
        return fail_null("sequence and curvatures");
    }
    dynemb_options chosen;
    options_resolve(&chosen, options);
    int32_t kind = options_given(&chosen, "curvature") ? chosen.curvature : CURVATURE_EXACT;
    if (kind == CURVATURE_NONE) {
        return fail(DYNEMB_BAD_OPTION,
                    "curvature=none leaves nothing to compute; choose exact or auto");
    }
    dynemb_status status = check_capacity(capacity, dynemb_sequence_edge_count(sequence));
    if (status != DYNEMB_OK) {
        return status;
    }
    curvature_method method = {.bounded = kind == CURVATURE_AUTO, .idleness = chosen.idleness};
    return compute(sequence, method, chosen.threads, (progress_sink){progress, context},
                   curvatures);
}
