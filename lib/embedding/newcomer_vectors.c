/* Vectors for nodes that have arrived since the embedding was made. Each is the mean of its
 * partners' vectors, in a small table that the next embedding does without. */
#include "base/random.h"
#include "embedding/vectors.h"
#include "nn/elementwise.h"

/* A learned activity starts no higher than this, about that of a node with a few recent edges. */
static const real MOST_ACTIVITY = 2;

static size_t row_bytes(const embedding *state) {
    return (size_t)newcomer_rows(state).width * sizeof(real);
}

dynemb_status embedding_reserve_newcomers(embedding *state, int32_t nodes) {
    return growing_reserve(&state->newcomers, nodes - state->vectors.rows, row_bytes(state));
}

/* The node's row, to write in; NULL if it is no newcomer. */
static real *row_of_newcomer(embedding *state, int32_t node) {
    int64_t place = node - state->vectors.rows;
    for (; state->newcomers.count <= place; state->newcomers.count++) {
        memset(matrix_row(newcomer_rows(state), state->newcomers.count), 0, row_bytes(state));
    }
    return place >= 0 ? matrix_row(newcomer_rows(state), place) : NULL;
}

static bool has_direction(const embedding *state, const real *vector) {
    return reals_dot(vector, vector, embedding_structure_width(state)) > 0;
}

static void move_towards(const embedding *state, real *row, const real *partner) {
    int32_t width = embedding_structure_width(state);
    real *count = row + state->vectors.width;
    *count = real_max(*count, 0) + 1;
    for (int32_t i = 0; i < state->vectors.width; i++) {
        real value = i < width ? partner[i] : real_min(partner[i], MOST_ACTIVITY);
        row[i] = row[i] * (1 - 1 / *count) + value / *count;
    }
}

/* Two nodes that know nobody else get a direction of their own. */
static void start_anywhere(const embedding *state, real *row, int32_t node) {
    int32_t width = embedding_structure_width(state);
    random_stream random = random_branch(random_seeded(state->options.seed), node);
    for (int32_t i = width; i < state->vectors.width; i++) {
        row[i] = MOST_ACTIVITY;
    }
    fill_uniform((matrix){row, 1, width}, MOST_ACTIVITY * sqrt(3.0 / width), &random);
}

void embedding_place_newcomers(embedding *state, const edge_row *rows, int64_t count) {
    for (const edge_row *row = rows; row < rows + count; row++) {
        int32_t later = max32(row->source, row->target);
        int32_t earlier = min32(row->source, row->target);
        if (later < state->vectors.rows || later == earlier || row->weight == 0) {
            continue;
        }
        real *own = row_of_newcomer(state, later);
        real *other = row_of_newcomer(state, earlier);
        if (has_direction(state, vector_of(state, earlier))) {
            move_towards(state, own, vector_of(state, earlier));
        } else if (!has_direction(state, own)) {
            start_anywhere(state, own, later);
        }
        if (other != NULL) {
            move_towards(state, other, own);
        }
    }
}
