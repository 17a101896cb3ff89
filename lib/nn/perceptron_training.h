/* Fits a perceptron by AdamW (Loshchilov and Hutter, ICLR 2019) on shuffled batches. The rate rises
 * over the first tenth of the steps and then falls to 0, so no optimiser state outlives a run. */
#ifndef DYNEMB_NN_PERCEPTRON_TRAINING_H
#define DYNEMB_NN_PERCEPTRON_TRAINING_H

#include "base/parallel.h"
#include "base/progress.h"
#include "nn/perceptron.h"

/* Writes dL/dlogit for the `count` rows of one group, which start at row `first` of the samples.
 * Runs on any thread. */
typedef void (*perceptron_loss)(const void *context, int64_t first, int32_t count,
                                const real *logits, real *slopes);

/* The loss is a mean over groups of rows, such as the candidates of one softmax. */
typedef struct {
    matrix inputs;
    int64_t groups;
    const int64_t *starts; /* groups + 1 rows, 1 to PERCEPTRON_BLOCK apart; NULL for single rows */
    perceptron_loss loss;
    const void *context;
    const uint8_t
        *packed; /* if not NULL, the inputs as perceptron_pack gave them, in place of their data */
} perceptron_samples;

/* An input in a byte, to the nearest 1/32 from -1 to 7, which saves memory and the time to fetch
 * it. */
INLINED uint8_t perceptron_pack(real input) {
    return (uint8_t)(int32_t)real_min(real_max(32 * input + (real)32.5, 0), 255);
}

INLINED real perceptron_unpack(uint8_t packed) {
    return (real)packed / 32 - 1;
}

typedef struct {
    int64_t steps;
    int32_t batch;       /* groups in a step */
    double rate;         /* at its peak */
    double decay;        /* of the hidden layers and w, for each unit of rate */
    double direct_decay; /* of v */
} perceptron_schedule;

enum { PERCEPTRON_SHARDS = 4 }; /* parts of a batch, whose gradients are added in order */

/* All the memory of a run, so that it can be taken before anything is changed. It can be reused. */
typedef struct {
    perceptron gradients[PERCEPTRON_SHARDS];
    matrix blocks[PERCEPTRON_SHARDS]; /* PERCEPTRON_BLOCK x inputs */
    matrix mean, variance;
    int64_t *order; /* of the groups */
} perceptron_trainer;

perceptron_trainer perceptron_trainer_take(memory_pool *pool, perceptron_shape shape,
                                           int64_t most_groups);

/* Goes on from the present weights, and gives the same bytes at any thread count. A step whose
 * gradient is not finite is skipped. Fails only if `progress` cancels it. */
dynemb_status perceptron_train(perceptron *network, perceptron_trainer *trainer,
                               const perceptron_samples *samples, perceptron_schedule schedule,
                               random_stream random, thread_team *team, progress_sink progress);

#endif
