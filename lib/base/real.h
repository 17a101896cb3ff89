/* The models' number type, and arithmetic on it that the compiler can vectorise. */
#ifndef DYNEMB_BASE_REAL_H
#define DYNEMB_BASE_REAL_H

#include <math.h>
#include <stdint.h>
#include <string.h>

/* The float64 build exists for gradient checks. */
#ifdef DYNEMB_FLOAT64
typedef double real;
#else
typedef float real;
#endif

/* Compiles a function for the baseline, for AVX2 with FMA and for AVX-512; the loader picks one.
 * Only what is inlined into it benefits, so mark its helpers INLINED. Use it on definitions alone.
 * Builds for checks do without, and so compile faster and run the baseline. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && __GNUC__ >= 12 &&       \
    defined(__OPTIMIZE__) && !defined(__SANITIZE_THREAD__) && !defined(__SANITIZE_ADDRESS__) && \
    !defined(DYNEMB_FLOAT64)
#define VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define VECTORISED
#endif

#define INLINED static inline __attribute__((always_inline))

INLINED real real_min(real a, real b) {
    return a < b ? a : b;
}

INLINED real real_max(real a, real b) {
    return a > b ? a : b;
}

#ifdef DYNEMB_FLOAT64

INLINED real real_sqrt(real x) {
    return sqrt(x);
}

INLINED real real_exp(real x) {
    return exp(x);
}

INLINED real real_tanh(real x) {
    return tanh(x);
}

#else

INLINED real real_sqrt(real x) {
    return sqrtf(x);
}

/* Splits e^x into 2^n (1 + tail), with n the integer nearest x / ln 2 and the tail from Taylor's
 * series. x is clamped to +-60, so that products of results stay clear of denormals and infinity.
 * A NaN passes through, so that divergence is noticed. */
INLINED real exp_split(real x, real *power) {
    const real rounder = 0x1.8p23F; /* adding it leaves the nearest integer in the low bits */
    x = real_min(60.0F, real_max(-60.0F, x));
    real shifted = x * 1.44269504F + rounder;
    real n = shifted - rounder;
    real r = (x - n * 0.693359375F) + n * 2.12194440e-4F; /* ln 2 in two parts */
    uint32_t bits = 0;
    memcpy(&bits, &shifted, sizeof bits);
    bits = (bits + 127U) << 23;
    memcpy(power, &bits, sizeof bits);
    real series = 1.0F / 24 + r * (1.0F / 120 + r * (1.0F / 720));
    return r + r * r * (0.5F + r * (1.0F / 6 + r * series));
}

INLINED real real_exp(real x) {
    real power = 0;
    real tail = exp_split(x, &power);
    return power + power * tail;
}

/* From e^2x - 1, which keeps its relative accuracy near 0. */
INLINED real real_tanh(real x) {
    real power = 0;
    real tail = exp_split(2 * x, &power);
    real grown = (power - 1) + power * tail;
    return grown / (grown + 2);
}

#endif

INLINED real real_sigmoid(real x) {
    return 1 / (1 + real_exp(-x));
}

/* Starts to fetch a row that is far from the last one. */
INLINED void reals_prefetch(const real *a, int64_t count) {
    for (int64_t i = 0; i < count; i += 64 / (int64_t)sizeof(real)) {
        __builtin_prefetch(a + i);
    }
}

INLINED real reals_dot(const real *a, const real *b, int64_t count) {
    real sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int64_t i = 0; i < count; i++) {
        sum += a[i] * b[i];
    }
    return sum;
}

/* y += scale x. */
INLINED void reals_add_scaled(real *y, real scale, const real *x, int64_t count) {
#pragma omp simd
    for (int64_t i = 0; i < count; i++) {
        y[i] += scale * x[i];
    }
}

/* y = scale x; y may be x. */
INLINED void reals_scale(real *y, real scale, const real *x, int64_t count) {
#pragma omp simd
    for (int64_t i = 0; i < count; i++) {
        y[i] = scale * x[i];
    }
}

#endif
