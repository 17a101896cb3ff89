/* An embedding in an archive. */
#include "embedding/embedding.h"
#include "embedding/encoders.h"

#include <stdio.h>

enum { NAME_SIZE = 32 };

static const char *curvature_name(char name[NAME_SIZE], int32_t step) {
    (void)snprintf(name, NAME_SIZE, "curvature.%d", step);
    return name;
}

void embedding_store_learned(const embedding *state, archive *store) {
    parameters_store(&state->learned, store);
    archive_put_integer(store, "epochs_run", state->epochs_run);
    archive_put_matrix(store, "vectors", state->vectors);
    archive_put_integer(store, "has_settled_vectors", state->settled.rows > 0);
    if (state->settled.rows > 0) {
        archive_put_matrix(store, "settled_vectors", state->settled);
    }
}

void embedding_restore_learned(embedding *draft, archive *store) {
    parameters_restore(&draft->learned, store);
    draft->epochs_run = archive_get_integer(store, "epochs_run", 0, INT64_MAX / 2);
    archive_read_matrix(store, "vectors", draft->vectors);
    if (archive_get_integer(store, "has_settled_vectors", 0, draft->sequence->elapsed < 1) == 1) {
        store->status = embedding_take_settled(draft);
        archive_read_matrix(store, "settled_vectors", draft->settled);
    }
}

void embedding_store(const embedding *state, archive *store) {
    const dynemb_sequence *sequence = state->sequence;
    embedding_store_learned(state, store);
    if (sequence->features.width > 0) {
        archive_put_matrix(store, "feature_statistics", state->feature_statistics);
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
        const float *values =
            archive_get(store, curvature_name(name, t - begin), TENSOR_F32, &arcs, 1);
        bool in_range = true;
        for (int64_t arc = 0; store->status == DYNEMB_OK && arc < arcs; arc++) {
            in_range &= fabsf(values[arc]) <= 3;
        }
        if (archive_require(store, in_range, name)) {
            store->status = embedding_keep_curvature(state, t, values);
        }
    }
}

/* Options must not size an allocation until the file has shown tensors of that size. */
static bool shapes_agree(archive *store, const dynemb_options *options,
                         const dynemb_sequence *sequence) {
    encoder_shape shape = {0};
    bool fits = encoder_for(options)->shape(options, sequence->features.width, &shape) == DYNEMB_OK;
    int64_t nodes = sequence_built_nodes(sequence);
    archive_require(store, fits, "option.dims");
    archive_get(store, "shared.values", TENSOR_REAL, &shape.shared_rows, FLAT_WIDTH);
    archive_get(store, "table.values", TENSOR_REAL, &nodes, shape.table_width);
    archive_get(store, "vectors", TENSOR_REAL, &nodes, shape.vector_width);
    return store->status == DYNEMB_OK;
}

static void restore_contents(embedding *state, archive *store) {
    embedding_restore_learned(state, store);
    if (state->sequence->features.width > 0) {
        archive_read_matrix(store, "feature_statistics", state->feature_statistics);
    }
    if (embedding_uses_curvature(state)) {
        restore_curvature(state, store);
    }
    if (store->status == DYNEMB_OK) {
        store->status = similarity_create(state->vectors, &state->similarity);
    }
}

embedding *embedding_restore(archive *store, const dynemb_sequence *sequence,
                             const dynemb_options *options) {
    embedding *made = NULL;
    if (shapes_agree(store, options, sequence)) {
        store->status = embedding_create(sequence, options, &made);
    }
    if (store->status == DYNEMB_OK) {
        restore_contents(made, store);
    }
    embedding *restored = NULL;
    embedding_deliver(made, store->status, &restored);
    return restored;
}
