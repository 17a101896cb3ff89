#include "embedding/continuity.h"

#include "math/blas.h"
#include "math/blocks.h"
#include "math/procrustes.h"

/* The lowest cosine between a steady node's directions before and after an update. */
static const real STEADY_COSINE = (real)0.97;

typedef struct {
    const embedding *draft;
    const contact_index *index;
    int32_t first_new, first_recent; /* steps: of the update, and of the window */
    matrix fresh, rotation;
    block_scratch scratch;
} continuation;

typedef enum {
    CHANGED,
    STEADY, /* it is silent in the new steps, or has the partners of the step before them */
    DORMANT
} node_course;

static node_course course_of(const continuation *job, int64_t node) {
    const contact_index *index = job->index;
    const contact *at = index->contacts + index->offsets[node];
    const contact *end = index->contacts + index->offsets[node + 1];
    if (at == end) {
        return job->draft->was_linked[node] ? DORMANT : CHANGED;
    }
    int32_t last_step = 0;
    bool has_same_partners = true;
    while (at < end) {
        bool met_before = false;
        int32_t partner = at->partner;
        for (; at < end && at->partner == partner; at++) {
            met_before |= at->step == job->first_new - 1;
        }
        last_step = max32(last_step, at[-1].step);
        has_same_partners &= met_before == (at[-1].step >= job->first_new);
    }
    if (last_step < job->first_new && last_step < job->first_recent) {
        return DORMANT;
    }
    bool is_steady = last_step < job->first_new || has_same_partners;
    return is_steady && !job->draft->has_old_vectors ? STEADY : CHANGED;
}

/* Turns `vector` back towards `old`, in their plane, until their cosine is STEADY_COSINE. */
INLINED void limit_turn(real *vector, const real *old, int32_t width) {
    real square = reals_dot(vector, vector, width);
    real old_square = reals_dot(old, old, width);
    real cosine = reals_dot(vector, old, width) / real_sqrt(square * old_square);
    if (cosine < STEADY_COSINE) { /* false for NaN, if either has no length */
        real across = real_sqrt((1 - STEADY_COSINE * STEADY_COSINE) /
                                real_max(1 - cosine * cosine, (real)1e-4));
        reals_scale(vector, across, vector, width);
        reals_add_scaled(vector, (STEADY_COSINE - across * cosine) * real_sqrt(square / old_square),
                         old, width);
    }
}

VECTORISED static void continue_block(void *context, row_block block) {
    const continuation *job = context;
    int32_t width = embedding_structure_width(job->draft);
    matrix turned = scratch_for(job->scratch, block, 0, job->fresh.width);
    multiply(turned, OVERWRITE, block_of(job->fresh, block), job->rotation);
    for (int64_t node = block.first; node < block.first + block.count; node++) {
        real *vector = matrix_row(turned, node - block.first);
        real *old = matrix_row(job->draft->vectors, node);
        node_course course =
            matrix_row_is_zero(job->draft->vectors, node) ? CHANGED : course_of(job, node);
        if (course == STEADY) {
            limit_turn(vector, old, width);
        }
        bool has_ties = job->index->offsets[node + 1] > job->index->offsets[node];
        int32_t kept = course != DORMANT ? 0 : has_ties ? width : turned.width;
        reals_scale(old + kept, 1, vector + kept, turned.width - kept);
    }
}

dynemb_status continuity_apply(embedding *draft, matrix fresh, const contact_index *index,
                               int32_t since, thread_team *team) {
    memory_pool pool = {0};
    continuation job = {.draft = draft,
                        .index = index,
                        .first_new = index->steps_before[since],
                        .first_recent =
                            index->steps_before[window_begin(&draft->options, draft->snapshots)],
                        .fresh = fresh,
                        .rotation = matrix_take(&pool, fresh.width, fresh.width)};
    job.scratch = block_scratch_take(&pool, team->size, 1, fresh.width);
    dynemb_status status = pool_status(&pool);
    if (status == DYNEMB_OK) {
        status = procrustes_rotation(job.rotation, embedding_structure_width(draft), fresh,
                                     draft->vectors, team);
    }
    if (status == DYNEMB_OK) {
        for_each_block(team, fresh.rows, continue_block, &job);
    }
    pool_release(&pool);
    return status;
}
