#include "dylfg/inputs.h"

#include "base/integers.h"
#include "math/blocks.h"
#include "math/lanes.h"
#include "spectral/graph_basis.h"

/* Subtracted from each number of the summary, which brings most of them near 0. */
static const real CENTRE = (real)0.7;

typedef struct {
    const node_inputs *inputs;
    real even_square; /* a row's squared length if all rows were alike */
} row_pass;

VECTORISED static void make_rows_unit(void *context, row_block block) {
    const row_pass *pass = context;
    matrix basis = pass->inputs->basis;
    for (int64_t node = block.first; node < block.first + block.count; node++) {
        real *row = matrix_row(basis, node);
        real square = row_dot(row, row, basis.width);
        reals_scale(row, square > 0 ? 1 / real_sqrt(square) : 0, row, basis.width);
        pass->inputs->prominence[node] = 1 + real_log(square / pass->even_square + (real)1e-4) / 4;
    }
}

dynemb_status inputs_compute(node_inputs *inputs, const contact_index *index, int32_t end,
                             const dynemb_sequence *sequence, const matrix rooms[2],
                             random_stream random, thread_team *team) {
    *inputs = (node_inputs){.basis = rooms[0], .spare = rooms[1]};
    int32_t width = inputs->basis.width;
    memory_pool *pool = &inputs->pool;
    inputs->view = tie_view_take(pool, index, end);
    inputs->levels = pool_take(pool, index->nodes, sizeof(real));
    inputs->prominence = pool_take(pool, index->nodes, sizeof(real));
    dynemb_status status = tie_matrix(&inputs->ties, inputs->levels, pool, &inputs->view, team);
    if (status == DYNEMB_OK) {
        status = graph_basis(inputs->basis, inputs->spare, &inputs->ties, random, team);
    }
    if (status != DYNEMB_OK) {
        return status;
    }
    int32_t linked = 0;
    for (int32_t node = 0; node < index->nodes; node++) {
        linked += inputs_has_ties(inputs, node);
    }
    row_pass pass = {inputs, (real)width / (real)max32(width, linked)};
    for_each_block(team, index->nodes, make_rows_unit, &pass);
    return feature_map_fit(&inputs->features, pool, sequence, inputs->basis);
}

void inputs_release(node_inputs *inputs) {
    pool_release(&inputs->pool);
    *inputs = (node_inputs){0};
}

/* Sums over a node's ties. */
typedef struct {
    fadings weight, count;
    fadings level; /* of the partners, times the weight */
    int32_t first_step, last_step;
} tie_totals;

/* Adds each partner's row to the views of the three terms. */
INLINED tie_totals gather_ties(const node_inputs *inputs, int32_t node, real *restrict views,
                               int32_t width) {
    const sparse_matrix *ties = &inputs->ties;
    const real *own = matrix_row(inputs->basis, node);
    tie_totals totals = {.first_step = inputs->view.end - 1};
    int32_t entry = ties->offsets[node];
    const contact *end = first_contact(&inputs->view, node + 1);
    for (const contact *at = first_contact(&inputs->view, node); at < end;) {
        tie read = tie_read(&inputs->view, &at, end);
        if (read.last_step < 0) {
            continue;
        }
        sparse_prefetch(ties, entry, (matrix){inputs->basis.data, ties->rows, width});
        const real *row = matrix_row(inputs->basis, read.partner);
        for (int32_t term = 0; term < TERMS; term++) {
            reals_add_scaled(views + term * width, read.weight[term], row, width);
        }
        ties->values[entry++] = row_dot(own, row, width);
        totals.weight += read.weight;
        totals.count += read.count;
        totals.level += inputs->levels[read.partner] * read.weight;
        totals.first_step = min32(totals.first_step, read.first_step);
        totals.last_step = max32(totals.last_step, read.last_step);
    }
    return totals;
}

/* For each recent step: the levels of the node's degree, weight and new partners. */
INLINED void describe_steps(const tie_view *view, int32_t node, real *steps) {
    int32_t partner = -1;
    const contact *end = first_contact(view, node + 1);
    for (const contact *at = first_contact(view, node); at < end; at++) {
        int32_t place = at->step - (view->end - RECENT_STEPS);
        if (place >= 0 && place < RECENT_STEPS) {
            steps[place * STEP_WIDTH] += 1;
            steps[place * STEP_WIDTH + 1] += at->weight;
            steps[place * STEP_WIDTH + 2] += (real)(at->partner != partner);
        }
        partner = at->partner;
    }
#pragma omp simd
    for (int32_t i = 0; i < RECENT_STEPS * STEP_WIDTH; i++) {
        steps[i] = i % STEP_WIDTH == STEP_WIDTH - 1 ? 1 : level_of(steps[i]);
    }
}

INLINED void describe(const node_inputs *inputs, int32_t node, real *profile, real *views,
                      int32_t width) {
    memset(views, 0, (size_t)(NODE_VIEWS * width) * sizeof *views);
    memset(profile, 0, PROFILE_WIDTH * sizeof *profile);
    if (!inputs_has_ties(inputs, node)) {
        return;
    }
    const real *own = matrix_row(inputs->basis, node);
    tie_totals totals = gather_ties(inputs, node, views, width);
    real *next = profile;
    for (int32_t term = 0; term < TERMS; term++) {
        real *mean = views + term * width;
        reals_scale(mean, 1 / totals.weight[term], mean, width);
        *next++ = level_of(totals.weight[term]);
        *next++ = level_of(totals.count[term]);
        *next++ = totals.level[term] / totals.weight[term];
    }
    reals_scale(views + OWN_VIEW * width, 1, own, width);
    feature_map_apply(&inputs->features, node, views + FEATURE_VIEW * width);
    for (int32_t view = 0; view < NODE_VIEWS; view++) {
        const real *vector = views + view * width;
        if (view != OWN_VIEW) {
            real offset = view == FEATURE_VIEW ? CENTRE : 0; /* no features are then a plain 0 */
            *next++ = offset + real_sqrt(row_dot(vector, vector, width));
            *next++ = offset + row_dot(vector, own, width);
        }
    }
    *next++ = inputs->prominence[node];
    *next++ = real_log(1 + inputs->view.ages[totals.last_step]);
    *next++ = real_log(1 + inputs->view.ages[totals.first_step]);
    for (int32_t i = 0; i < SUMMARY_WIDTH - 1; i++) {
        profile[i] -= CENTRE;
    }
    *next++ = 1;
    describe_steps(&inputs->view, node, next);
}

VECTORISED void inputs_describe(const node_inputs *inputs, int32_t node, real *profile,
                                real *views) {
    WITH_WIDTH(inputs->basis.width, describe, inputs, node, profile, views);
}
