#include "train/shared_stage.h"

#include "dylfg/forward.h"
#include "dylfg/training.h"
#include "embedding/continuity.h"
#include "nn/adam.h"

#include <stdlib.h>

enum { BATCHES_PER_EPOCH = 10 };

/* The learning rate rises over this share of a stage, and then falls to 0. */
static const double WARM_UP = 0.1;

struct shared_stage {
    embedding *draft;
    planned_stage plan;
    dylfg_history history;
    dylfg_training training;
    matrix gradient;
    memory_pool pool;
};

static dylfg_weights weights_of(const embedding *draft) {
    return dylfg_weights_in(draft->learned.shared.values.data, &draft->options);
}

static dynemb_status open_first(shared_stage **opened, embedding *draft, planned_stage plan) {
    shared_stage *stage = memory_zeroed(1, sizeof *stage);
    if (stage == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    stage->draft = draft;
    stage->gradient = matrix_take(&stage->pool, draft->shape.shared_rows, FLAT_WIDTH);
    dynemb_status status = pool_status(&stage->pool);
    if (status == DYNEMB_OK) {
        status = dylfg_history_open(&stage->history, draft->sequence, draft->older,
                                    draft->curvature, &draft->options);
    }
    if (status == DYNEMB_OK) {
        status = training_open(&stage->training, &stage->history, plan.transitions);
    }
    if (status == DYNEMB_OK) {
        *opened = stage;
    } else {
        shared_stage_free(stage);
    }
    return status;
}

dynemb_status shared_stage_open(shared_stage **opened, embedding *draft, planned_stage plan,
                                stage_progress *progress, thread_team *team) {
    dynemb_status status = *opened == NULL ? open_first(opened, draft, plan) : DYNEMB_OK;
    if (status != DYNEMB_OK) {
        return status;
    }
    shared_stage *stage = *opened;
    stage->plan = plan;
    int64_t links = 0;
    if (progress->epoch < plan.epochs) {
        status = training_prepare(&stage->training, plan.span.end, team, &links);
    }
    if (status == DYNEMB_OK && links == 0) {
        progress->epoch = plan.epochs; /* there is nothing to learn from */
    }
    return status;
}

dynemb_status shared_stage_epoch(shared_stage *stage, stage_progress *progress, thread_team *team,
                                 double *loss) {
    embedding *draft = stage->draft;
    dylfg_weights weights = weights_of(draft);
    dylfg_weights gradient = dylfg_weights_in(stage->gradient.data, &draft->options);
    random_stream random = stage_epoch_random(draft);
    double sum = 0;
    for (int32_t batch = 0; batch < BATCHES_PER_EPOCH; batch++) {
        double done = (progress->epoch + (batch + 0.5) / BATCHES_PER_EPOCH) / stage->plan.epochs;
        double rate =
            draft->options.learning_rate * fmin(done / WARM_UP, (1 - done) / (1 - WARM_UP));
        sum +=
            training_gradient(&stage->training, &gradient, &weights, random_branch(random, batch));
        if (!isfinite(sum) || !adam_step(&draft->learned, (gradients){.shared = stage->gradient},
                                         rate, MAX_GRADIENT_NORM, team)) {
            return fail_diverged();
        }
    }
    *loss = sum / BATCHES_PER_EPOCH;
    draft->epochs_run++;
    progress->epoch++;
    return DYNEMB_OK;
}

static dynemb_status compute_vectors(shared_stage *stage, matrix vectors, thread_team *team) {
    const contact_index *index = &stage->history.index;
    dylfg_weights weights = weights_of(stage->draft);
    node_inputs inputs;
    dynemb_status status = dylfg_inputs(&inputs, &stage->history, index,
                                        index->steps_before[stage->plan.span.end], team);
    if (status == DYNEMB_OK) {
        status = training_draw(&stage->training, &inputs, team);
    }
    if (status == DYNEMB_OK) {
        status = dylfg_forward(vectors, &inputs, &weights, &stage->draft->options, team);
    }
    inputs_release(&inputs);
    return status == DYNEMB_OK && !matrix_is_finite(vectors) ? fail_diverged() : status;
}

dynemb_status shared_stage_conclude(shared_stage *stage, matrix record, thread_team *team) {
    embedding *draft = stage->draft;
    const contact_index *index = &stage->history.index;
    if (record.rows > 0) {
        return compute_vectors(stage, record, team);
    }
    memory_pool pool = {0};
    matrix fresh = stage->plan.is_fresh
                       ? draft->vectors
                       : matrix_take(&pool, draft->vectors.rows, draft->vectors.width);
    dynemb_status status = pool.failed ? DYNEMB_NO_MEMORY : compute_vectors(stage, fresh, team);
    if (status == DYNEMB_OK && !stage->plan.is_fresh) {
        status = continuity_apply(draft, fresh, index, stage->plan.span.since, team);
    }
    for (int32_t node = 0; node < index->nodes && status == DYNEMB_OK; node++) {
        draft->was_linked[node] |= index->offsets[node + 1] > index->offsets[node];
    }
    draft->has_old_vectors &= status != DYNEMB_OK;
    pool_release(&pool);
    return status;
}

void shared_stage_free(shared_stage *stage) {
    if (stage != NULL) {
        training_close(&stage->training);
        dylfg_history_close(&stage->history);
        pool_release(&stage->pool);
        free(stage);
    }
}

int64_t shared_stage_memory(const dynemb_sequence *sequence, const dynemb_options *options) {
    int64_t nodes = sequence_built_nodes(sequence);
    return dylfg_memory(sequence, options) + link_batch_memory(options, nodes) +
           min32(sequence->count, MOST_TRANSITIONS) *
               examples_memory(nodes, structure_width(options));
}
