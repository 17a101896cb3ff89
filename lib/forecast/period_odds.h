/* From a pair's row to the log odds of a link, in three stages:
 *
 *     linear = a logistic regression on the history's columns, one for each kind of pair
 *     hidden = a perceptron on those columns, which learns what `linear` misses
 *     log odds = linear + a second regression on `linear`, `hidden` and the vectors' columns
 *
 * The last stage learns from each sample before the perceptron does. So it trusts the hidden layers
 * as far as they helped on periods that they had not seen: hardly at all in a small network.
 *
 * Where pairs have a source, those are the odds given that it is active, and one more regression
 * gives the chance of that. A customer's purchases come all together or not at all, and learning
 * the two apart keeps that noise out of the order of her targets. */
#ifndef DYNEMB_FORECAST_PERIOD_ODDS_H
#define DYNEMB_FORECAST_PERIOD_ODDS_H

#include "forecast/period_regression.h"
#include "forecast/period_sample.h"
#include "nn/perceptron_training.h"

typedef struct {
    regression linear[PAIR_KINDS], blend[PAIR_KINDS];
    regression activity; /* unused until it has learned */
    perceptron hidden;
} period_odds;

/* Check the pool, and then reset or restore them. */
period_odds period_odds_take(memory_pool *pool);

/* Forgets all samples. What is left is a belief that paths, activity and memory favour a link. */
void period_odds_reset(period_odds *odds, random_stream random);

static inline bool period_odds_have_learned(const period_odds *odds) {
    return odds->linear[NEW_PAIR].usual_positives + odds->linear[OLD_PAIR].usual_positives > 0;
}

void period_odds_copy(period_odds *copy, const period_odds *odds);

/* Finite log odds for each row, which never depend on the other rows. */
void period_odds_of(const period_odds *odds, matrix rows, real *log_odds);

/* Strictly increasing, and strictly between 0 and 1. */
double period_probability(double log_odds);

/* All the memory for learning from samples of up to `capacity` pairs. */
typedef struct {
    regression_examples examples;
    real *logits;
    perceptron_trainer trainer;
} period_learner;

period_learner period_learner_take(memory_pool *pool, int64_t capacity);

/* Weighs a sample against those before it, the last of which was `step` periods earlier. Uses up
 * the sample. */
void period_odds_learn(period_odds *odds, period_learner *learner, period_sample sample,
                       double step, random_stream random, thread_team *team);

void period_odds_store(const period_odds *odds, archive *store);
void period_odds_restore(period_odds *odds, archive *store);

#endif
