/* The vectors that users get, and the search among them. */
#include "embedding/vectors.h"

#include "embedding/activity.h"

int32_t embedding_structure_width(const embedding *state) {
    return embedding_width(state) - state->options.activity;
}

int32_t embedding_width(const embedding *state) {
    return state->vectors.width + (embedding_has_table(state) && state->options.activity);
}

const real *vector_of(const embedding *state, int64_t node) {
    int64_t place = node - state->vectors.rows;
    if (place < 0) {
        return matrix_row(state->vectors, node);
    }
    return place < state->newcomers.count ? matrix_row(newcomer_rows(state), place) : NULL;
}

void vector_write(float *vector, const embedding *state, const real *row, int32_t end,
                  int32_t node) {
    int32_t width = embedding_width(state);
    real with_activity[MAX_WIDTH + 1];
    if (row == NULL) {
        memset(vector, 0, (size_t)width * sizeof *vector);
        return;
    }
    if (width > state->vectors.width) {
        activity_append(with_activity, row, width - 1, state->sequence, end, node);
        row = with_activity;
    }
    for (int32_t i = 0; i < width; i++) {
        vector[i] = (float)row[i];
    }
}

void embedding_write(const embedding *state, int64_t count, const int32_t *nodes, float *vectors) {
    for (int64_t i = 0; i < count; i++) {
        int32_t node = nodes != NULL ? nodes[i] : (int32_t)i;
        vector_write(vectors + i * embedding_width(state), state, vector_of(state, node),
                     state->snapshots, node);
    }
}

/* Queries may come from many threads at once. Each that finds no index builds one, and the first to
 * finish hands its own to all. */
static dynemb_status find_index(const embedding *state, similarity_index **index) {
    *index = atomic_load(state->similarity);
    if (*index != NULL) {
        return DYNEMB_OK;
    }
    similarity_index *made = NULL;
    dynemb_status status =
        similarity_create(state->vectors, embedding_structure_width(state), &made);
    if (status == DYNEMB_OK && atomic_compare_exchange_strong(state->similarity, index, made)) {
        *index = made;
    } else {
        similarity_free(made);
    }
    return status;
}

dynemb_status embedding_similar(const embedding *state, int32_t node, top_k *best) {
    const uint8_t *sides = nodes_sides(state->sequence->nodes);
    const real *vector = vector_of(state, node);
    similarity_index *index = NULL;
    dynemb_status status = vector != NULL ? find_index(state, &index) : DYNEMB_OK;
    if (index == NULL) {
        return status;
    }
    similarity_search(index, sides, node, vector, best);
    int64_t end = state->vectors.rows + state->newcomers.count;
    for (int32_t other = (int32_t)state->vectors.rows; other < end; other++) {
        if (other != node && sides[other] == sides[node]) {
            similarity_offer(index, node, vector, other, vector_of(state, other), best);
        }
    }
    return DYNEMB_OK;
}
