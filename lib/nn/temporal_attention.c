#include "nn/temporal_attention.h"

INLINED real *part_of(matrix x, int64_t row, int32_t part) {
    return matrix_row(x, row) + part * (x.width / ATTENTION_PARTS);
}

INLINED real logit_scale(int32_t width) {
    return 1 / real_sqrt((real)width);
}

/* Row i's softmax over rows 0 .. i. Recomputing it is cheaper than keeping rows^2 of them. */
INLINED void fill_shares(real *shares, matrix x, int32_t i, const int32_t *steps,
                         const temporal_attention *layer) {
    int32_t width = x.width / ATTENTION_PARTS;
    for (int32_t j = 0; j <= i; j++) {
        lanes match = heads_dot(part_of(x, i, QUERY), part_of(x, j, KEY), width, layer->heads);
        lanes_store(shares + j * LANES, logit_scale(width) * match);
    }
    heads_softmax(shares, i + 1, steps[i] - i);
}

VECTORISED void temporal_attention_forward(matrix y, matrix x, const int32_t *steps,
                                           const temporal_attention *layer) {
    real *shares = layer->scratch;
    matrix_clear(y);
    for (int32_t i = 0; i < x.rows; i++) {
        fill_shares(shares, x, i, steps, layer);
        for (int32_t j = 0; j <= i; j++) {
            heads_add_scaled(matrix_row(y, i), lanes_load(shares + j * LANES), part_of(x, j, VALUE),
                             y.width);
        }
    }
}

VECTORISED void temporal_attention_backward(matrix dx, matrix dy, matrix x, const int32_t *steps,
                                            const temporal_attention *layer) {
    int32_t width = dy.width;
    real *shares = layer->scratch;
    real *dlogits = layer->scratch + x.rows * LANES;
    matrix_clear(dx);
    for (int32_t i = 0; i < x.rows; i++) {
        fill_shares(shares, x, i, steps, layer);
        for (int32_t j = 0; j <= i; j++) {
            lanes_store(dlogits + j * LANES,
                        heads_dot(matrix_row(dy, i), part_of(x, j, VALUE), width, layer->heads));
        }
        heads_softmax_backward(dlogits, shares, i + 1);
        for (int32_t j = 0; j <= i; j++) {
            lanes dlogit = lanes_load(dlogits + j * LANES);
            lanes dmatch = logit_scale(width) * dlogit;
            heads_add_scaled(part_of(dx, i, QUERY), dmatch, part_of(x, j, KEY), width);
            heads_add_scaled(part_of(dx, j, KEY), dmatch, part_of(x, i, QUERY), width);
            heads_add_scaled(part_of(dx, j, VALUE), lanes_load(shares + j * LANES),
                             matrix_row(dy, i), width);
        }
    }
}
