/* An embedding in an archive. A finished one uses its large tensors where they lie. */
#include "embedding/old_default.h"
#include "embedding/vectors.h"

#include <stdio.h>

enum { NAME_SIZE = 32 };

static const char *curvature_name(char name[NAME_SIZE], int32_t step) {
    (void)snprintf(name, NAME_SIZE, "curvature.%d", step);
    return name;
}

/* ---- What training changes ---- */

void embedding_store_learned(const embedding *state, archive *store) {
    parameters_store(&state->learned, store);
    archive_put_integer(store, "epochs_run", state->epochs_run);
    archive_put_matrix(store, "vectors", state->vectors);
    if (!embedding_has_table(state)) {
        archive_put(store, "was_linked", TENSOR_U8, state->vectors.rows, 1, state->was_linked);
        return;
    }
    archive_put_integer(store, "has_settled_vectors", state->settled.rows > 0);
    if (state->settled.rows > 0) {
        archive_put_matrix(store, "settled_vectors", state->settled);
    }
}

/* Into a bare embedding. Options size no allocation until the file has shown such tensors. */
static void borrow_learned(embedding *state, archive *store) {
    encoder_shape shape = state->shape;
    int64_t nodes = sequence_built_nodes(state->sequence);
    state->learned = parameters_borrow(store, shape.shared_rows, (int32_t)nodes, shape.table_width);
    state->epochs_run = archive_get_integer(store, "epochs_run", 0, INT64_MAX / 2);
    state->vectors = archive_borrow_matrix(store, "vectors", nodes, shape.vector_width);
    if (!embedding_has_table(state)) {
        state->was_linked = archive_get_growing(store, "was_linked", TENSOR_U8, &nodes, 1).data;
    } else if (archive_get_integer(store, "has_settled_vectors", 0, state->sequence->elapsed < 1)) {
        state->settled = archive_borrow_matrix(store, "settled_vectors", nodes, shape.vector_width);
    }
}

void embedding_restore_learned(embedding *draft, archive *store) {
    embedding stored = {.shape = draft->shape, .sequence = draft->sequence};
    borrow_learned(&stored, store);
    if (store->status == DYNEMB_OK) {
        store->status = embedding_copy_learned(draft, &stored, NULL);
    }
}

/* ---- The whole ---- */

void embedding_store(const embedding *state, archive *store) {
    const dynemb_sequence *sequence = state->sequence;
    embedding_store_learned(state, store);
    if (!embedding_has_table(state)) {
        archive_put_integer(store, "has_old_vectors", state->has_old_vectors);
        older_ties_store(state->older, store);
    } else if (sequence->features.width > 0) {
        archive_put_matrix(store, "feature_statistics", state->feature_statistics);
    }
    if (state->newcomers.count > 0) {
        archive_put_matrix(store, "newcomer_vectors", newcomer_rows(state));
    }
    char name[NAME_SIZE];
    int32_t begin = window_begin(&state->options, sequence->count);
    for (int32_t t = begin; t < sequence->count && embedding_uses_curvature(state); t++) {
        archive_put(store, curvature_name(name, t - begin), TENSOR_F32, sequence->snapshots[t].arcs,
                    1, state->curvature[t]);
    }
}

static void restore_curvature(embedding *state, archive *store) {
    const dynemb_sequence *sequence = state->sequence;
    char name[NAME_SIZE];
    int32_t begin = window_begin(&state->options, sequence->count);
    for (int32_t t = begin; t < sequence->count && store->status == DYNEMB_OK; t++) {
        int64_t arcs = sequence->snapshots[t].arcs;
        const float *values = NULL;
        if (!state->has_old_vectors || archive_has(store, curvature_name(name, t - begin))) {
            values = archive_get(store, curvature_name(name, t - begin), TENSOR_F32, &arcs, 1);
        }
        bool in_range = true;
        for (int64_t arc = 0; values != NULL && arc < arcs; arc++) {
            in_range &= fabsf(values[arc]) <= 3;
        }
        if (archive_require(store, in_range, name)) {
            store->status = embedding_keep_curvature(state, t, values);
        }
    }
}

static void restore_newcomers(embedding *state, archive *store) {
    static const char name[] = "newcomer_vectors";
    if (archive_has(store, name)) {
        int64_t rows = ANY_ROWS;
        state->newcomers =
            archive_get_growing(store, name, TENSOR_REAL, &rows, newcomer_rows(state).width);
        int64_t room = dynemb_nodes_count(state->sequence->nodes) - state->vectors.rows;
        archive_require(store,
                        store->status == DYNEMB_OK && rows <= room &&
                            matrix_is_finite(newcomer_rows(state)),
                        name);
    }
}

static void restore_contents(embedding *state, archive *store) {
    int32_t feature_width = state->sequence->features.width;
    if (state->has_old_vectors && archive_has(store, "table.values")) {
        old_default_restore(state, store);
    } else {
        borrow_learned(state, store);
        if (!embedding_has_table(state)) {
            state->older = older_ties_restore(store, sequence_built_nodes(state->sequence));
        } else if (feature_width > 0) {
            state->feature_statistics = archive_borrow_matrix(store, "feature_statistics",
                                                              FEATURE_STATISTICS, feature_width);
        }
    }
    restore_newcomers(state, store);
    if (embedding_uses_curvature(state)) {
        restore_curvature(state, store);
    }
}

embedding *embedding_restore(archive *store, const dynemb_sequence *sequence,
                             const dynemb_options *options) {
    dynemb_options kept = *options;
    bool is_old = old_default_is_stored(store, options);
    if (is_old) {
        old_default_upgrade(&kept);
    }
    embedding *made = NULL;
    if (store->status == DYNEMB_OK) {
        dynemb_status status = embedding_bare(sequence, &kept, &made);
        if (archive_require(store, status != DYNEMB_BAD_OPTION, "option.dims")) {
            store->status = status;
        }
    }
    if (made != NULL) {
        made->has_old_vectors = is_old;
        restore_contents(made, store);
    }
    embedding *restored = NULL;
    embedding_deliver(made, store->status, &restored);
    return restored;
}
