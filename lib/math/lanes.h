/* Eight reals in one vector register.
 *
 * Attention layers interleave their heads: column c belongs to head c % heads. That is only a
 * renumbering of learned columns, but each lane then serves one head, so a dot product for every
 * head at once takes vertical multiplies alone. */
#ifndef DYNEMB_MATH_LANES_H
#define DYNEMB_MATH_LANES_H

#include "base/real.h"

/* Rows are too short for loops of one vector, so they go in unrolled strips of this many. */
enum { LANES = 8, STRIP = 8, STRIP_WIDTH = STRIP * LANES };

typedef real lanes __attribute__((vector_size(LANES * sizeof(real))));

INLINED lanes lanes_load(const real *from) {
    lanes loaded;
    memcpy(&loaded, from, sizeof loaded);
    return loaded;
}

INLINED void lanes_store(real *to, lanes value) {
    memcpy(to, &value, sizeof value);
}

INLINED lanes lanes_of(real x) {
    return (lanes){x, x, x, x, x, x, x, x};
}

/* Sets each lane of `result` to `expression`, which may use `lane`. It compiles to vector code. */
#define FOR_LANES(result, expression)                                      \
    do {                                                                   \
        real each_lane[LANES];                                             \
        _Pragma("omp simd") for (int32_t lane = 0; lane < LANES; lane++) { \
            each_lane[lane] = (expression);                                \
        }                                                                  \
        (result) = lanes_load(each_lane);                                  \
    } while (0)

INLINED lanes lanes_max(lanes a, lanes b) {
    FOR_LANES(a, real_max(a[lane], b[lane]));
    return a;
}

INLINED lanes lanes_exp(lanes x) {
    FOR_LANES(x, real_exp(x[lane]));
    return x;
}

/* a . b within each head, repeated in every lane of that head. `width` is a multiple of LANES. */
INLINED lanes heads_dot(const real *a, const real *b, int32_t width, int32_t heads) {
    lanes sum = {0};
    lanes other = {0}; /* two sums halve the wait for each addition */
    for (; width >= STRIP_WIDTH; width -= STRIP_WIDTH, a += STRIP_WIDTH, b += STRIP_WIDTH) {
#pragma GCC unroll 4
        for (int32_t c = 0; c < STRIP_WIDTH; c += 2 * LANES) {
            sum += lanes_load(a + c) * lanes_load(b + c);
            other += lanes_load(a + c + LANES) * lanes_load(b + c + LANES);
        }
    }
    for (int32_t c = 0; c < width; c += LANES) {
        sum += lanes_load(a + c) * lanes_load(b + c);
    }
    sum += other;
    if (heads <= 4) {
        sum += (lanes){sum[4], sum[5], sum[6], sum[7], sum[0], sum[1], sum[2], sum[3]};
    }
    if (heads <= 2) {
        sum += (lanes){sum[2], sum[3], sum[0], sum[1], sum[6], sum[7], sum[4], sum[5]};
    }
    if (heads == 1) {
        sum += (lanes){sum[1], sum[0], sum[3], sum[2], sum[5], sum[4], sum[7], sum[6]};
    }
    return sum;
}

/* reals_dot, for rows so short that its last additions would take most of the time. */
INLINED real row_dot(const real *a, const real *b, int32_t width) {
    int32_t whole = width / LANES * LANES;
    real sum = heads_dot(a, b, whole, 1)[0];
    for (int32_t c = whole; c < width; c++) {
        sum += a[c] * b[c];
    }
    return sum;
}

/* Calls an INLINED function whose last argument is a width. For the usual one, it gets a constant,
 * so that its rows can stay in registers. */
#define WITH_WIDTH(width, function, ...) \
    ((width) == STRIP_WIDTH ? function(__VA_ARGS__, STRIP_WIDTH) : function(__VA_ARGS__, width))

/* y += x, with each head's columns scaled by that head's factor. */
INLINED void heads_add_scaled(real *y, lanes factors, const real *x, int32_t width) {
    for (; width >= STRIP_WIDTH; width -= STRIP_WIDTH, x += STRIP_WIDTH, y += STRIP_WIDTH) {
#pragma GCC unroll 8
        for (int32_t c = 0; c < STRIP_WIDTH; c += LANES) {
            lanes_store(y + c, lanes_load(y + c) + factors * lanes_load(x + c));
        }
    }
    for (int32_t c = 0; c < width; c += LANES) {
        lanes_store(y + c, lanes_load(y + c) + factors * lanes_load(x + c));
    }
}

/* Replaces `count` vectors of logits with their softmax, lane by lane. `zeros` further logits of 0
 * take a share too, but are not stored. */
INLINED void heads_softmax(real *logits, int64_t count, int32_t zeros) {
    lanes highest = zeros > 0 ? (lanes){0} : lanes_load(logits);
    for (int64_t k = 0; k < count; k++) {
        highest = lanes_max(highest, lanes_load(logits + k * LANES));
    }
    lanes total = zeros > 0 ? (real)zeros * lanes_exp(-highest) : (lanes){0};
    for (int64_t k = 0; k < count; k++) {
        lanes grown = lanes_exp(lanes_load(logits + k * LANES) - highest);
        lanes_store(logits + k * LANES, grown);
        total += grown;
    }
    lanes inverse = 1 / total;
    for (int64_t k = 0; k < count; k++) {
        lanes_store(logits + k * LANES, lanes_load(logits + k * LANES) * inverse);
    }
}

/* Turns dL/dshare into dL/dlogit = share (dL/dshare - sum of share dL/dshare). */
INLINED void heads_softmax_backward(real *gradient, const real *shares, int64_t count) {
    lanes mean = {0};
    for (int64_t k = 0; k < count * LANES; k += LANES) {
        mean += lanes_load(shares + k) * lanes_load(gradient + k);
    }
    for (int64_t k = 0; k < count * LANES; k += LANES) {
        lanes_store(gradient + k, lanes_load(shares + k) * (lanes_load(gradient + k) - mean));
    }
}

#endif
