/* What a forecast earns on a trial's pairs (docs/evaluation.md). Each measure is a share from 0 to
 * 1, or NaN if there are too few pairs to take it. */
#ifndef DYNEMB_EVALUATE_MEASURES_H
#define DYNEMB_EVALUATE_MEASURES_H

#include "evaluate/trial.h"

enum { LIST_LENGTH = 10 };

/* Writes a score for each pair; higher means likelier. */
typedef dynemb_status (*pair_scorer)(const void *context, pair_list pairs, double *scores);

/* Writes count x LIST_LENGTH: the likeliest targets of each source, best first, and then -1. */
typedef dynemb_status (*target_lister)(const void *context, int64_t count, const int32_t *sources,
                                       int32_t *lists);

typedef struct {
    pair_scorer score;
    target_lister list;
    const void *context;
} forecast_method;

typedef struct {
    double recall, ndcg; /* of the lists, as a mean over their sources */
    double auc, average_precision, new_auc, historical_auc, mrr;
} forecast_measures;

/* On the pairs last drawn. */
dynemb_status measure_forecast(const trial *test, pair_scorer scorer, const void *context,
                               forecast_measures *measures);

/* Fills in the measures of lists. */
dynemb_status measure_lists(const trial *test, forecast_method method, forecast_measures *measures);

/* The AUC of a logistic regression on the Hadamard products of the pairs' vectors, as in the DyLFG
 * paper, averaged over several draws of the trial. vectors: nodes x width. */
dynemb_status measure_probe(trial *test, const float *vectors, int32_t width, random_stream random,
                            double *auc);

#endif
