/* An embedding's life: from a draft to a finished one, and its end. */
#include "embedding/embedding.h"

#include "curvature/curvature.h"
#include "dylfg/weights.h"
#include "embedding/encoders.h"
#include "embedding/vectors.h"

#include <stdlib.h>

static void release_curvature(embedding *state, int32_t end) {
    for (int32_t t = 0; state->curvature != NULL && t < end; t++) {
        free(state->curvature[t]);
        state->curvature[t] = NULL;
    }
}

void embedding_free(embedding *state) {
    if (state == NULL) {
        return;
    }
    similarity_free(state->similarity != NULL ? atomic_load(state->similarity) : NULL);
    growing_release(&state->newcomers);
    release_curvature(state, state->snapshots);
    parameters_release(&state->learned);
    pool_release(&state->pool);
    free(state);
}

dynemb_status embedding_deliver(embedding *made, dynemb_status status, embedding **state) {
    if (status == DYNEMB_OK) {
        *state = made;
    } else {
        embedding_free(made);
    }
    return status;
}

/* ---- Drafts ---- */

dynemb_status embedding_bare(const dynemb_sequence *sequence, const dynemb_options *options,
                             embedding **bare) {
    embedding *state = memory_zeroed(1, sizeof *state);
    if (state == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    state->options = *options;
    state->sequence = sequence;
    state->snapshots = sequence->count;
    int32_t feature_width = sequence->features.width;
    dynemb_status status = encoder_for(options)->shape(options, feature_width, &state->shape);
    if (status == DYNEMB_OK) {
        state->curvature = pool_take(&state->pool, sequence->count, sizeof *state->curvature);
        state->similarity = pool_take(&state->pool, 1, sizeof *state->similarity);
        status = pool_status(&state->pool);
    }
    return embedding_deliver(state, status, bare);
}

dynemb_status embedding_take_untrained(embedding *bare) {
    encoder_shape shape = bare->shape;
    int32_t nodes = sequence_built_nodes(bare->sequence);
    bare->vectors = matrix_take(&bare->pool, nodes, shape.vector_width);
    if (embedding_has_table(bare)) {
        bare->feature_statistics =
            matrix_take(&bare->pool, FEATURE_STATISTICS, bare->sequence->features.width);
    } else {
        bare->was_linked = pool_take(&bare->pool, nodes, sizeof *bare->was_linked);
    }
    dynemb_status status = pool_status(&bare->pool);
    if (status == DYNEMB_OK) {
        status = parameters_create(&bare->learned, shape.shared_rows, nodes, shape.table_width);
    }
    if (status == DYNEMB_OK && !embedding_has_table(bare)) {
        dylfg_weights weights = dylfg_weights_in(bare->learned.shared.values.data, &bare->options);
        dylfg_weights_start(&weights, &bare->options);
    }
    return status;
}

static dynemb_status allocate(const dynemb_sequence *sequence, const dynemb_options *options,
                              embedding **draft) {
    embedding *state = NULL;
    dynemb_status status = embedding_bare(sequence, options, &state);
    if (status == DYNEMB_OK) {
        status = embedding_take_untrained(state);
    }
    return embedding_deliver(state, status, draft);
}

static void measure_features(matrix statistics, matrix features) {
    for (int32_t column = 0; column < features.width; column++) {
        double mean = 0;
        double squares = 0; /* Welford's running sum */
        for (int64_t node = 0; node < features.rows; node++) {
            double value = matrix_row(features, node)[column];
            double step = value - mean;
            mean += step / (double)(node + 1);
            squares += step * (value - mean);
        }
        double deviation = sqrt(squares / (double)max64(1, features.rows));
        matrix_row(statistics, FEATURE_MEAN)[column] = (real)mean;
        matrix_row(statistics, FEATURE_SCALE)[column] =
            deviation > 1e-36 ? (real)(1 / deviation) : 0;
    }
}

dynemb_status embedding_create(const dynemb_sequence *sequence, const dynemb_options *options,
                               embedding **draft) {
    embedding *state = NULL;
    dynemb_status status = allocate(sequence, options, &state);
    if (status == DYNEMB_OK && embedding_has_table(state)) {
        measure_features(state->feature_statistics, sequence->features);
    }
    return embedding_deliver(state, status, draft);
}

dynemb_status embedding_take_settled(embedding *draft) {
    if (draft->settled.rows == 0) {
        draft->settled = matrix_take(&draft->pool, draft->vectors.rows, draft->vectors.width);
    }
    return pool_status(&draft->pool);
}

dynemb_status embedding_keep_curvature(embedding *draft, int32_t t, const float *values) {
    int64_t arcs = draft->sequence->snapshots[t].arcs;
    free(draft->curvature[t]);
    draft->curvature[t] = memory_zeroed(arcs, sizeof(float));
    if (draft->curvature[t] == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    if (values != NULL) {
        memcpy(draft->curvature[t], values, (size_t)arcs * sizeof(float));
    }
    return DYNEMB_OK;
}

dynemb_status embedding_copy_learned(embedding *draft, const embedding *from,
                                     const int32_t *renumbered) {
    if (from->settled.rows > 0 && draft->sequence->elapsed < 1) {
        if (embedding_take_settled(draft) != DYNEMB_OK) {
            return DYNEMB_NO_MEMORY;
        }
        matrix_scatter(draft->settled, from->settled, renumbered);
    }
    parameters_copy(&draft->learned, &from->learned, renumbered);
    draft->epochs_run = from->epochs_run;
    matrix_scatter(draft->vectors, from->vectors, renumbered);
    for (int32_t node = 0; node < from->vectors.rows && !embedding_has_table(from); node++) {
        int32_t row = renumbered != NULL ? renumbered[node] : node;
        if (row >= 0) {
            draft->was_linked[row] = from->was_linked[node] != 0;
        }
    }
    return DYNEMB_OK;
}

dynemb_status embedding_derive(const dynemb_sequence *sequence, const embedding *past,
                               const int32_t *renumbered, int32_t unchanged, embedding **draft) {
    embedding *state = NULL;
    dynemb_status status = allocate(sequence, &past->options, &state);
    if (status == DYNEMB_OK) {
        if (past->feature_statistics.width > 0) {
            matrix_copy(state->feature_statistics, past->feature_statistics);
        }
        state->has_old_vectors = past->has_old_vectors;
        state->older = older_ties_copy(&state->pool, past->older, renumbered);
        status =
            state->pool.failed ? DYNEMB_NO_MEMORY : embedding_copy_learned(state, past, renumbered);
    }
    for (int32_t t = 0; status == DYNEMB_OK && t < min32(unchanged, past->snapshots); t++) {
        if (past->curvature[t] != NULL) {
            status = embedding_keep_curvature(state, t, past->curvature[t]);
        }
    }
    return embedding_deliver(state, status, draft);
}

dynemb_status embedding_find_curvature(embedding *draft, int32_t begin, thread_team *team,
                                       progress_sink progress) {
    const dynemb_options *options = &draft->options;
    const dynemb_sequence *sequence = draft->sequence;
    while (begin < sequence->count && draft->curvature[begin] != NULL) {
        begin++;
    }
    int32_t count = sequence->count - begin;
    if (count == 0 || !embedding_uses_curvature(draft)) {
        return DYNEMB_OK;
    }
    const snapshot *graphs = sequence->snapshots + begin;
    memory_pool pool = {0};
    double **values = pool_take(&pool, count, sizeof *values);
    for (int32_t i = 0; i < count && !pool.failed; i++) {
        values[i] = pool_take(&pool, graphs[i].arcs, sizeof(double));
    }
    curvature_method method = {options->curvature == CURVATURE_AUTO, options->idleness};
    dynemb_status status =
        pool.failed ? DYNEMB_NO_MEMORY
                    : curvature_of_snapshots(graphs, count, method, team, progress, values);
    for (int32_t i = 0; i < count && status == DYNEMB_OK; i++) {
        status = embedding_keep_curvature(draft, begin + i, NULL);
        for (int64_t arc = 0; status == DYNEMB_OK && arc < graphs[i].arcs; arc++) {
            draft->curvature[begin + i][arc] = (float)values[i][arc];
        }
    }
    pool_release(&pool);
    return status;
}

/* The newcomers that stay keep their vectors, and their order. */
static dynemb_status keep_newcomers(embedding *draft, const embedding *past,
                                    const int32_t *renumbered) {
    dynemb_status status =
        embedding_reserve_newcomers(draft, (int32_t)(draft->vectors.rows + past->newcomers.count));
    for (int64_t i = 0; i < past->newcomers.count && status == DYNEMB_OK; i++) {
        int32_t node = renumbered[past->vectors.rows + i];
        matrix row = matrix_rows(newcomer_rows(past), i, 1);
        if (node >= draft->vectors.rows) {
            matrix_copy(matrix_rows(newcomer_rows(draft), draft->newcomers.count, 1), row);
            draft->newcomers.count++;
        } else if (node >= 0) {
            reals_scale(matrix_row(draft->vectors, node), 1, row.data, draft->vectors.width);
        }
    }
    return status;
}

dynemb_status embedding_without(const embedding *past, const dynemb_sequence *sequence,
                                const int32_t *renumbered, thread_team *team, embedding **draft) {
    embedding *state = NULL;
    dynemb_status status = embedding_derive(sequence, past, renumbered, 0, &state);
    if (status == DYNEMB_OK) {
        status = keep_newcomers(state, past, renumbered);
    }
    if (status == DYNEMB_OK) {
        status = embedding_find_curvature(state, window_begin(&state->options, sequence->count),
                                          team, (progress_sink){0});
    }
    return embedding_deliver(state, status, draft);
}

dynemb_status embedding_finish(embedding *draft, const dynemb_sequence *kept) {
    dynemb_status status = DYNEMB_OK;
    if (!embedding_has_table(draft)) {
        status = older_ties_extend(&draft->older, &draft->pool, draft->sequence->snapshots,
                                   draft->snapshots - kept->count);
    }
    release_curvature(draft, window_begin(&draft->options, draft->snapshots));
    draft->curvature += draft->snapshots - kept->count;
    draft->snapshots = kept->count;
    draft->sequence = kept;
    return status;
}
