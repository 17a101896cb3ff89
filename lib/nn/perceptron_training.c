#include "nn/perceptron_training.h"

static const double BETA1 = 0.9, BETA2 = 0.99, EPSILON = 1e-8;
static const double RISING_SHARE = 0.1;

enum { SHARD_ROWS = 256 /* fewer are not worth a thread */, STEPS_PER_REPORT = 64 };

perceptron_trainer perceptron_trainer_take(memory_pool *pool, perceptron_shape shape,
                                           int64_t most_groups) {
    perceptron_trainer trainer = {.order = pool_take(pool, most_groups, sizeof(int64_t))};
    for (int32_t shard = 0; shard < PERCEPTRON_SHARDS; shard++) {
        trainer.gradients[shard] = perceptron_take(pool, shape);
        trainer.blocks[shard] = matrix_take(pool, PERCEPTRON_BLOCK, shape.inputs);
    }
    trainer.mean = matrix_take(pool, 1, trainer.gradients[0].all.width);
    trainer.variance = matrix_take(pool, 1, trainer.mean.width);
    return trainer;
}

typedef struct {
    const perceptron *network;
    perceptron_trainer *trainer;
    const perceptron_samples *samples;
    const int64_t *groups;
    int64_t count, shards;
} training_batch;

static int64_t start_of(const perceptron_samples *samples, int64_t group) {
    return samples->starts != NULL ? samples->starts[group] : group;
}

static int32_t size_of(const perceptron_samples *samples, int64_t group) {
    return (int32_t)(start_of(samples, group + 1) - start_of(samples, group));
}

/* Fills `rows` from the samples' row `first` on. */
VECTORISED static void copy_rows(const perceptron_samples *samples, int64_t first, matrix rows) {
    for (int64_t i = 0; i < rows.rows; i++) {
        real *row = matrix_row(rows, i);
        if (samples->packed == NULL) {
            memcpy(row, matrix_row(samples->inputs, first + i), (size_t)rows.width * sizeof(real));
            continue;
        }
        const uint8_t *packed = samples->packed + (first + i) * samples->inputs.width;
#pragma omp simd simdlen(16)
        for (int32_t k = 0; k < rows.width; k++) {
            row[k] = perceptron_unpack(packed[k]);
        }
    }
}

static void prefetch_group(const perceptron_samples *samples, int64_t group) {
    int64_t first = start_of(samples, group) * samples->inputs.width;
    int64_t count = (int64_t)size_of(samples, group) * samples->inputs.width;
    if (samples->packed == NULL) {
        reals_prefetch(samples->inputs.data + first, count);
    }
    for (int64_t i = 0; samples->packed != NULL && i < count; i += 64) {
        __builtin_prefetch(samples->packed + first + i);
    }
}

/* Adds the gradient of as many of `count` groups as fill a block, and returns their number. */
static int64_t add_block(const training_batch *batch, int64_t shard, const int64_t *groups,
                         int64_t count) {
    const perceptron_samples *samples = batch->samples;
    matrix block = matrix_rows(batch->trainer->blocks[shard], 0, 0);
    int64_t taken = 0;
    for (; taken < count; taken++) {
        int32_t size = size_of(samples, groups[taken]);
        if (block.rows + size > PERCEPTRON_BLOCK) {
            break;
        }
        copy_rows(samples, start_of(samples, groups[taken]), matrix_rows(block, block.rows, size));
        block.rows += size;
    }
    for (int64_t i = taken; i < count && i < 2 * taken; i++) {
        prefetch_group(samples, groups[i]);
    }
    perceptron_activations hidden;
    real logits[PERCEPTRON_BLOCK];
    real slopes[PERCEPTRON_BLOCK];
    perceptron_block_forward(batch->network, block, &hidden, logits);
    for (int64_t i = 0, row = 0; i < taken; i++) {
        int32_t size = size_of(samples, groups[i]);
        samples->loss(samples->context, start_of(samples, groups[i]), size, logits + row,
                      slopes + row);
        row += size;
    }
    perceptron_block_backward(batch->network, block, &hidden, slopes,
                              &batch->trainer->gradients[shard]);
    return taken;
}

static void find_shard_gradient(void *context, int64_t shard, int32_t worker) {
    (void)worker;
    const training_batch *batch = context;
    matrix_clear(batch->trainer->gradients[shard].all);
    int64_t end = batch->count * (shard + 1) / batch->shards;
    for (int64_t i = batch->count * shard / batch->shards; i < end;) {
        i += add_block(batch, shard, batch->groups + i, end - i);
    }
}

/* Leaves the batch's mean gradient in the first shard's. False if it is not finite. */
VECTORISED static bool gather_gradient(const training_batch *batch) {
    matrix total = batch->trainer->gradients[0].all;
    for (int64_t shard = 1; shard < batch->shards; shard++) {
        reals_add_scaled(total.data, 1, batch->trainer->gradients[shard].all.data, total.width);
    }
    reals_scale(total.data, 1 / (real)batch->count, total.data, total.width);
    return isfinite(reals_dot(total.data, total.data, total.width));
}

/* Step number `step`, from 1. Biases do not decay. */
VECTORISED static void descend(perceptron *network, perceptron_trainer *trainer,
                               perceptron_schedule schedule, int64_t step) {
    double done = ((double)step - 0.5) / (double)schedule.steps;
    double rate = schedule.rate * fmin(done / RISING_SHARE, (1 - done) / (1 - RISING_SHARE));
    perceptron_shape shape = network->shape;
    real kept = (real)fmax(0, 1 - rate * schedule.decay);
    reals_scale(network->first, kept, network->first, shape.inputs * shape.first);
    reals_scale(network->second, kept, network->second, shape.first * shape.second);
    reals_scale(network->output, kept, network->output, shape.second);
    kept = (real)fmax(0, 1 - rate * schedule.direct_decay);
    reals_scale(network->direct, kept, network->direct, shape.inputs);

    real length =
        (real)(rate * sqrt(1 - pow(BETA2, (double)step)) / (1 - pow(BETA1, (double)step)));
    const real tiny = (real)1e-15; /* keeps the state of a dead unit clear of slow denormals */
    const real *gradient = trainer->gradients[0].all.data;
    real *weights = network->all.data;
    real *mean = trainer->mean.data;
    real *variance = trainer->variance.data;
#pragma omp simd
    for (int32_t i = 0; i < network->all.width; i++) {
        real slope = gradient[i] + tiny;
        mean[i] += (real)(1 - BETA1) * (slope - mean[i]);
        variance[i] += (real)(1 - BETA2) * (slope * slope - variance[i]);
        weights[i] -= length * mean[i] / (real_sqrt(variance[i]) + (real)EPSILON);
    }
}

static void shuffle(int64_t *order, int64_t count, random_stream *random) {
    for (int64_t i = 0; i < count; i++) {
        int64_t other = random_below(random, i + 1);
        order[i] = order[other];
        order[other] = i;
    }
}

dynemb_status perceptron_train(perceptron *network, perceptron_trainer *trainer,
                               const perceptron_samples *samples, perceptron_schedule schedule,
                               random_stream random, thread_team *team, progress_sink progress) {
    int64_t groups = samples->groups;
    if (groups == 0) {
        return DYNEMB_OK;
    }
    training_batch batch = {.network = network, .trainer = trainer, .samples = samples};
    batch.count = schedule.batch < groups ? schedule.batch : groups;
    batch.shards = start_of(samples, groups) * batch.count / groups / SHARD_ROWS;
    batch.shards = batch.shards < 1                   ? 1
                   : batch.shards < PERCEPTRON_SHARDS ? batch.shards
                                                      : PERCEPTRON_SHARDS;
    matrix_clear(trainer->mean);
    matrix_clear(trainer->variance);
    dynemb_status status = DYNEMB_OK;
    for (int64_t step = 1, used = groups; step <= schedule.steps && status == DYNEMB_OK; step++) {
        if (used + batch.count > groups) {
            shuffle(trainer->order, groups, &random);
            used = 0;
        }
        batch.groups = trainer->order + used;
        used += batch.count;
        team_for(team, batch.shards, find_shard_gradient, &batch);
        if (gather_gradient(&batch)) {
            descend(network, trainer, schedule, step);
        }
        if (step % STEPS_PER_REPORT == 0) {
            status = progress_report(progress, "forecaster", step, schedule.steps);
        }
    }
    return status;
}
