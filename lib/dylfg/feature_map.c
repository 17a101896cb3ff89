#include "dylfg/feature_map.h"

#include "base/integers.h"
#include "math/ridge.h"

/* The regression sees at most this many nodes of a side, evenly spaced. */
enum { MOST_SAMPLES = 16384 };

/* A feature counts as at most this many deviations from its mean. */
static const double FEATURE_BOUND = 8;

static int32_t side_of(const dynemb_sequence *sequence, int32_t node) {
    return nodes_sides(sequence->nodes)[node] == DYNEMB_TARGET_SIDE;
}

INLINED real standard_value(const feature_map *map, int32_t side, int32_t node, int32_t column) {
    double value = matrix_row(map->sequence->features, node)[column];
    value = (value - map->sides[side].means[column]) * map->sides[side].scales[column];
    return (real)(value < -FEATURE_BOUND  ? -FEATURE_BOUND
                  : value > FEATURE_BOUND ? FEATURE_BOUND
                                          : value);
}

/* `nodes` has room for every row of `vectors`. Returns how many it chose. */
static int32_t choose_samples(int32_t *nodes, const dynemb_sequence *sequence, int32_t side,
                              matrix vectors) {
    int32_t count = 0;
    for (int32_t node = 0; node < vectors.rows; node++) {
        if (side_of(sequence, node) == side && sequence_has_features(sequence, node) &&
            !matrix_row_is_zero(vectors, node)) {
            nodes[count++] = node;
        }
    }
    int32_t chosen = min32(count, MOST_SAMPLES);
    for (int64_t i = 0; i < chosen; i++) {
        nodes[i] = nodes[i * count / chosen];
    }
    return chosen;
}

/* Welford's running sums. Returns how many features vary. */
static int32_t measure(double *means, double *scales, matrix features, const int32_t *nodes,
                       int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        const real *values = matrix_row(features, nodes[i]);
        for (int32_t column = 0; column < features.width; column++) {
            double step = values[column] - means[column];
            means[column] += step / (i + 1);
            scales[column] += step * (values[column] - means[column]);
        }
    }
    int32_t varying = 0;
    for (int32_t column = 0; column < features.width; column++) {
        varying += scales[column] > 0;
        scales[column] = scales[column] > 0 ? sqrt(count / scales[column]) : 0;
    }
    return varying;
}

static dynemb_status fit_side(feature_map *map, int32_t side, const int32_t *nodes, int32_t count,
                              matrix vectors) {
    matrix features = map->sequence->features;
    memory_pool pool = {0};
    matrix x = matrix_take(&pool, count, features.width);
    matrix y = matrix_take(&pool, count, vectors.width);
    dynemb_status status = pool_status(&pool);
    if (status == DYNEMB_OK) {
        int32_t varying =
            measure(map->sides[side].means, map->sides[side].scales, features, nodes, count);
        real *mean = map->sides[side].intercept;
        matrix_gather(y, vectors, nodes);
        for (int32_t i = 0; i < count; i++) {
            reals_add_scaled(mean, 1 / (real)count, matrix_row(y, i), y.width);
        }
        for (int32_t i = 0; i < count; i++) {
            reals_add_scaled(matrix_row(y, i), -1, mean, y.width);
            for (int32_t column = 0; column < x.width; column++) {
                matrix_row(x, i)[column] = standard_value(map, side, nodes[i], column);
            }
        }
        /* This penalty expects the features to explain half of the variance, in equal parts. */
        status = ridge_regression(map->sides[side].weights, x, y, max32(1, varying));
    }
    pool_release(&pool);
    return status;
}

dynemb_status feature_map_fit(feature_map *map, memory_pool *pool, const dynemb_sequence *sequence,
                              matrix vectors) {
    *map = (feature_map){.sequence = sequence};
    int32_t width = sequence->features.width;
    if (width == 0) {
        return DYNEMB_OK;
    }
    int32_t *nodes = pool_take(pool, vectors.rows, sizeof *nodes);
    dynemb_status status = pool_status(pool);
    for (int32_t side = 0; side < SIDES && status == DYNEMB_OK; side++) {
        int32_t count = choose_samples(nodes, sequence, side, vectors);
        if (count > 0) {
            map->sides[side].means = pool_take(pool, width, sizeof(double));
            map->sides[side].scales = pool_take(pool, width, sizeof(double));
            map->sides[side].weights = matrix_take(pool, width, vectors.width);
            map->sides[side].intercept = pool_take(pool, vectors.width, sizeof(real));
            status = pool->failed ? DYNEMB_NO_MEMORY : fit_side(map, side, nodes, count, vectors);
        }
    }
    return status;
}

VECTORISED void feature_map_apply(const feature_map *map, int32_t node, real *vector) {
    if (!sequence_has_features(map->sequence, node)) {
        return;
    }
    int32_t side = side_of(map->sequence, node);
    matrix weights = map->sides[side].weights;
    if (weights.rows > 0) {
        reals_scale(vector, 1, map->sides[side].intercept, weights.width);
    }
    for (int32_t column = 0; column < weights.rows; column++) {
        reals_add_scaled(vector, standard_value(map, side, node, column),
                         matrix_row(weights, column), weights.width);
    }
}

int64_t feature_map_memory(matrix features, int32_t width) {
    int64_t samples = features.width > 0 ? min64(features.rows, MOST_SAMPLES) : 0;
    return (samples * (features.width + 2 * width) + 7 * (int64_t)features.width * width) *
           (int64_t)sizeof(real);
}
