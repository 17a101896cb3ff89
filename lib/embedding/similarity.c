#include "embedding/similarity.h"

#include "options/options.h"

#include <stdlib.h>

/* A unit vector is `step` times its codes, give or take a vector no longer than `error`. */
typedef struct {
    float step, error;
} rounding;

struct similarity_index {
    matrix vectors;
    int32_t width;
    int8_t *codes;       /* rows x width */
    rounding *roundings; /* rows; a step of 0 marks a row of zeros */
    memory_pool pool;
};

INLINED double exact_dot(const real *a, const real *b, int32_t width) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int32_t i = 0; i < width; i++) {
        sum += (double)a[i] * b[i];
    }
    return sum;
}

/* Rounds to whole numbers within +-`most`. */
INLINED rounding round_direction(int16_t *codes, const real *vector, int32_t width, double most) {
    real largest = 0;
#pragma omp simd reduction(max : largest)
    for (int32_t i = 0; i < width; i++) {
        largest = real_max(largest, real_max(vector[i], -vector[i]));
    }
    double scale = largest > 0 ? most / largest : 0;
    double lost = 0;
#pragma omp simd reduction(+ : lost)
    for (int32_t i = 0; i < width; i++) {
        double scaled = scale * vector[i];
        int32_t code = (int32_t)(scaled + copysign(0.5, scaled));
        codes[i] = (int16_t)code;
        lost += (scaled - code) * (scaled - code);
    }
    double step = largest > 0 ? 1 / (scale * sqrt(exact_dot(vector, vector, width))) : 0;
    return (rounding){(float)step, (float)(step * sqrt(lost))};
}

VECTORISED static void round_rows(similarity_index *index) {
    int32_t width = index->width;
    int16_t codes[MAX_WIDTH];
    for (int64_t row = 0; row < index->vectors.rows; row++) {
        index->roundings[row] =
            round_direction(codes, matrix_row(index->vectors, row), width, INT8_MAX);
        int8_t *narrow = index->codes + row * width;
        for (int32_t i = 0; i < width; i++) {
            narrow[i] = (int8_t)codes[i];
        }
    }
}

dynemb_status similarity_create(matrix vectors, int32_t width, similarity_index **index) {
    memory_pool pool = {0};
    similarity_index *made = pool_take(&pool, 1, sizeof *made);
    int8_t *codes = pool_take(&pool, vectors.rows * width, sizeof *codes);
    rounding *roundings = pool_take(&pool, vectors.rows, sizeof *roundings);
    if (pool.failed) {
        pool_release(&pool);
        return DYNEMB_NO_MEMORY;
    }
    *made = (similarity_index){vectors, width, codes, roundings, pool};
    round_rows(made);
    *index = made;
    return DYNEMB_OK;
}

void similarity_free(similarity_index *index) {
    if (index != NULL) {
        pool_release(&index->pool);
    }
}

VECTORISED void similarity_offer(const similarity_index *index, int32_t row, const real *vector,
                                 int32_t other, const real *candidate, top_k *best) {
    int32_t width = index->width;
    double squares = exact_dot(vector, vector, width) * exact_dot(candidate, candidate, width);
    if (squares > 0) {
        double cosine = exact_dot(vector, candidate, width) / sqrt(squares);
        top_k_offer(best, (ranked_pair){fmax(-1, fmin(1, cosine)), row, other});
    }
}

VECTORISED void similarity_search(const similarity_index *index, const uint8_t *sides, int32_t row,
                                  const real *vector, top_k *best) {
    enum { QUERY_MOST = INT32_MAX / INT8_MAX / MAX_WIDTH };
    int32_t width = index->width;
    double square = exact_dot(vector, vector, width);
    int16_t query[MAX_WIDTH];
    rounding asked = round_direction(query, vector, width, QUERY_MOST);
    float slack = 2 * asked.error + 1e-6F;
    float bar = -2;
    for (int32_t other = 0; other < index->vectors.rows && square > 0; other++) {
        const int8_t *codes = index->codes + (int64_t)other * width;
        int32_t sum = 0;
        for (int32_t i = 0; i < width; i++) {
            sum += query[i] * (int16_t)codes[i];
        }
        rounding held = index->roundings[other];
        if ((float)sum * asked.step * held.step + held.error + slack >= bar && held.step > 0 &&
            other != row && sides[other] == sides[row]) {
            similarity_offer(index, row, vector, other, matrix_row(index->vectors, other), best);
            bar = (float)top_k_bar(best);
        }
    }
}
