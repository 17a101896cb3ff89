/* Forecasts of a snapshot that need no learning, for a model to beat. */
#ifndef DYNEMB_EVALUATE_BASELINES_H
#define DYNEMB_EVALUATE_BASELINES_H

#include "evaluate/measures.h"

/* EdgeBank (Poursafaei et al., NeurIPS 2022): 1 for a pair that was ever linked, else 0. */
forecast_method edgebank_method(const trial *test);

/* Recent popularity: the product of the two ends' degrees, each halved with every snapshot. */
typedef struct {
    const trial *test;
    double *levels;                   /* by node of the trial */
    int32_t best[2][LIST_LENGTH + 1]; /* on each side, then -1; one more, for a node's own place */
} popularity;

/* For the snapshots before `t`. A failure is left in the pool. */
popularity popularity_measure(const trial *test, const dynemb_sequence *sequence, int32_t t,
                              memory_pool *pool);
forecast_method popularity_method(const popularity *popular);

#endif
