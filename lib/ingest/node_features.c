/* Takes a batch's features into a sequence. */
#include "ingest/intake.h"

dynemb_status intake_start_features(dynemb_sequence *sequence, const dynemb_edges *edges) {
    for (int32_t side = 0; side < 2; side++) {
        if (feature_columns_copy(&sequence->feature_names[side], &edges->features[side].columns) !=
            DYNEMB_OK) {
            return DYNEMB_NO_MEMORY;
        }
    }
    sequence->features.width = feature_layout_width(sequence->feature_names);
    return sequence->features.width <= MAX_FEATURE_WIDTH
               ? DYNEMB_OK
               : fail(DYNEMB_OVER_LIMIT, "the two sides' %d features are more than the limit of %d",
                      sequence->features.width, MAX_FEATURE_WIDTH);
}

dynemb_status intake_match_features(intake *job) {
    dynemb_status status = DYNEMB_OK;
    for (int32_t side = 0; status == DYNEMB_OK && side < 2; side++) {
        const feature_columns *given = &job->batch.edges->features[side].columns;
        const feature_columns *wanted = feature_layout_columns(job->past->feature_names, side);
        if (given->width > 0) {
            int32_t *positions = pool_take(&job->pool, wanted->width, sizeof *positions);
            job->feature_positions[side] = positions;
            status = positions == NULL
                         ? DYNEMB_NO_MEMORY
                         : feature_columns_match(wanted, given, "the fit's", positions);
        }
    }
    return status;
}

/* Where the features of one of the batch's nodes go. */
typedef struct {
    const float *values; /* NULL if it has none */
    const int32_t *positions;
    int32_t first, width;
} feature_move;

static feature_move move_for(const intake *job, int32_t node) {
    const dynemb_edges *edges = job->batch.edges;
    int32_t side = nodes_sides(edges->nodes)[node];
    return (feature_move){edges_features(edges, node), job->feature_positions[side],
                          feature_layout_start(job->past->feature_names, side),
                          edges->features[side].columns.width};
}

bool intake_changes_features(const intake *job) {
    const dynemb_edges *edges = job->batch.edges;
    bool changes = false;
    for (int32_t node = 0; !changes && node < edges->feature_extent; node++) {
        feature_move move = move_for(job, node);
        int32_t row = job->numbers[node];
        changes = move.values != NULL && !sequence_has_features(job->past, row);
        for (int32_t i = 0; !changes && move.values != NULL && i < move.width; i++) {
            changes = matrix_row(job->past->features, row)[move.first + i] !=
                      (real)move.values[move.positions[i]];
        }
    }
    return changes;
}

void intake_take_features(const intake *job, dynemb_sequence *sequence) {
    for (int32_t node = 0; node < job->batch.edges->feature_extent; node++) {
        feature_move move = move_for(job, node);
        if (move.values == NULL) {
            continue;
        }
        real *row = matrix_row(sequence->features, job->numbers[node]) + move.first;
        for (int32_t i = 0; i < move.width; i++) {
            row[i] = (real)move.values[move.positions[i]];
        }
        sequence->has_features[job->numbers[node]] = 1;
    }
}
