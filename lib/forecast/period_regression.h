/* A logistic regression that learns from one period's sample after another. Samples are not kept:
 * their loss is summed up as a quadratic in the weights (logistic_revise). */
#ifndef DYNEMB_FORECAST_PERIOD_REGRESSION_H
#define DYNEMB_FORECAST_PERIOD_REGRESSION_H

#include "math/logistic.h"
#include "store/archive.h"

typedef struct {
    int32_t width;
    double *weights;            /* width, and then the intercept */
    double *evidence;           /* (width + 2) x (width + 1) */
    double *priors, *penalties; /* width each, which the owner sets: a mean, and 1 / its variance */
    double intercept_penalty;
    double usual_positives; /* in a sample, of which the later count more; 0 before the first */
} regression;

/* Check the pool before use. */
regression regression_take(memory_pool *pool, int32_t width, double intercept_penalty);

/* Forgets all samples. */
void regression_reset(regression *fitted, double intercept);

/* Adds to all log odds, as if the samples so far had said so. */
void regression_shift(regression *fitted, double shift);

void regression_copy(regression *copy, const regression *fitted);

INLINED double regression_log_odds(const regression *fitted, const real *inputs) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int32_t k = 0; k < fitted->width; k++) {
        sum += fitted->weights[k] * inputs[k];
    }
    return sum + fitted->weights[fitted->width];
}

/* The examples of one sample, and all the memory for learning from them. */
typedef struct {
    double *inputs, *offsets, *workspace;
    uint8_t *labels;
    int64_t count;
    double step; /* in periods, since the last sample */
} regression_examples;

regression_examples regression_examples_take(memory_pool *pool, int64_t capacity, int32_t widest);

void regression_add(const regression *fitted, regression_examples *examples, const real *inputs,
                    double offset, bool label);

/* Weighs the examples against the samples before them, and empties them. */
void regression_learn(regression *fitted, regression_examples *examples);

void regression_store(const regression *fitted, archive *store, const char *name);
void regression_restore(regression *fitted, archive *store, const char *name);

#endif
