/* Scores the targets of one source at one moment with the next-event head.
 *
 * The normaliser is summed exactly over the source's ties, and estimated over all other targets
 * from a sample of bounded size that depends on the history and the source alone. So no score
 * depends on which targets are asked, and none costs more in a larger network. */
#ifndef DYNEMB_FORECAST_NEXT_SCORER_H
#define DYNEMB_FORECAST_NEXT_SCORER_H

#include "forecast/forecaster.h"
#include "forecast/next_head.h"

/* Start from zeroed memory. One thread uses it. */
typedef struct {
    reach from;
    candidates drawn;                  /* for the normaliser... */
    real drawn_logits[MAX_CANDIDATES]; /* ...and theirs, which queries reuse */
    _Alignas(64) real rows[PERCEPTRON_BLOCK * EVENT_FEATURES];
    const perceptron *network;
    matrix vectors;
    double log_normaliser;
} next_scorer;

/* The history_time at which an event at the tick `at` is forecast. Where events come in batches, it
 * is at least one step of the clock after the newest, as it was in every example. */
double next_event_time(const history *past, const timeline *line, double at);

/* Cost: that of a few hundred targets. */
void next_scorer_move(next_scorer *scorer, const forecaster *f, const forecast_context *context,
                      int32_t source, double at);

/* The logits of any number of targets, which rank them as their probabilities do. */
void next_scorer_logits(next_scorer *scorer, int64_t count, const int32_t *targets, real *logits);

/* Above 0 and at most 1. It is for a target that is_possible_event allows. */
double next_scorer_probability(const next_scorer *scorer, real logit);

#endif
