/* From a pair's row to the log odds of a link, in three stages:
 *
 *     linear = a logistic regression on the history's columns, one for each kind of pair
 *     hidden = a perceptron on those columns, which learns what `linear` misses
 *     log odds = linear + a second regression on `linear`, `hidden` and the vectors' columns
 *
 * The last stage learns from each sample before the perceptron does. So it trusts the hidden layers
 * as far as they helped on periods that they had not seen: hardly at all in a small network.
 *
 * Samples are not kept. The regressions sum up their loss as a quadratic (logistic_revise). */
#ifndef DYNEMB_FORECAST_PERIOD_ODDS_H
#define DYNEMB_FORECAST_PERIOD_ODDS_H

#include "forecast/period_sample.h"
#include "nn/perceptron_training.h"

enum { BLEND_LINEAR, BLEND_HIDDEN, BLEND_VECTORS, BLEND_INPUTS = BLEND_VECTORS + VECTOR_COLUMNS };

/* Coefficients and evidence, as logistic_revise takes them. */
typedef struct {
    double linear[HISTORY_COLUMNS + 1];
    double blend[BLEND_INPUTS + 1];
    double linear_evidence[(HISTORY_COLUMNS + 2) * (HISTORY_COLUMNS + 1)];
    double blend_evidence[(BLEND_INPUTS + 2) * (BLEND_INPUTS + 1)];
    double usual_links; /* in the samples so far, of which the later count more */
} kind_odds;

typedef struct {
    kind_odds *kinds; /* PAIR_KINDS */
    perceptron hidden;
} period_odds;

/* Check the pool, and then reset or restore them. */
period_odds period_odds_take(memory_pool *pool);

/* Forgets all samples. What is left is a belief that paths, activity and memory favour a link. */
void period_odds_reset(period_odds *odds, random_stream random);

void period_odds_copy(period_odds *copy, const period_odds *odds);

/* Finite log odds for each row, which never depend on the other rows. */
void period_odds_of(const period_odds *odds, matrix rows, real *log_odds);

/* Strictly increasing, and strictly between 0 and 1. */
double period_probability(double log_odds);

/* All the memory for learning from samples of up to `capacity` pairs. */
typedef struct {
    double *inputs, *offsets, *workspace;
    uint8_t *labels;
    real *logits;
    perceptron_trainer trainer;
} period_learner;

period_learner period_learner_take(memory_pool *pool, int64_t capacity);

/* Weighs one period's sample against those before it. Uses up the sample. */
void period_odds_learn(period_odds *odds, period_learner *learner, period_sample sample,
                       random_stream random, thread_team *team);

void period_odds_store(const period_odds *odds, archive *store);
void period_odds_restore(period_odds *odds, archive *store);

#endif
