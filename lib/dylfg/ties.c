#include "dylfg/ties.h"

#include "base/error.h"
#include "math/blocks.h"

/* From tuning: the share of a contact that each term keeps for a period, and the power of its age
 * by which it fades in the basis. */
static const double KEPT_PER_PERIOD[TERMS] = {0.1, 0.65, 1};
static const double BASIS_FADING = 0.5;

/* No contact fades to nothing, so a node that has long been silent still has its views. */
static const double FAINT_TRACE = 1e-6;

tie_view tie_view_take(memory_pool *pool, const contact_index *index, int32_t end) {
    tie_view view = {index, end, pool_take(pool, index->steps, sizeof(fadings)),
                     pool_take(pool, index->steps, sizeof(real))};
    /* An open period has aged the earlier ones by only the part of it that has passed. */
    double last_length = end == index->steps ? index->last_length : 1;
    for (int32_t step = 0; step < end && !pool->failed; step++) {
        double age = step == end - 1 ? 0 : end - 2 - step + last_length;
        double trace = FAINT_TRACE / ((1 + age) * (1 + age));
        for (int32_t term = 0; term < TERMS; term++) {
            view.kept[step][term] = (real)fmax(trace, pow(KEPT_PER_PERIOD[term], age));
        }
        view.kept[step][BASIS_TERM] = (real)pow(1 + age, -BASIS_FADING);
        view.ages[step] = (real)age;
    }
    return view;
}

VECTORISED void tie_inputs_finish(matrix inputs) {
    /* x becomes scale ln(1 + gain x), or stays if it has no gain; and then loses its centre. */
    enum { ROWS = 4, STRIDE = ROWS * TIE_INPUTS };
    static const float gains[TIE_INPUTS] = {5, 5, 5, 5, 5, 5, 1};
    static const float scales[TIE_INPUTS] = {0.5F, 0.5F, 0.5F, 0.5F, 0.5F, 0.5F, 1};
    static const float centres[TIE_INPUTS] = {0.3F, 0.5F, 1, 0.3F, 0.5F, 1, 1, 0, 0.8F, 1.2F, 0.5F};
    real gain[STRIDE];
    real scale[STRIDE];
    real centre[STRIDE];
    for (int32_t i = 0; i < STRIDE; i++) {
        gain[i] = gains[i % TIE_INPUTS];
        scale[i] = scales[i % TIE_INPUTS];
        centre[i] = centres[i % TIE_INPUTS];
    }
    for (int64_t row = 0; row < inputs.rows; row += ROWS) {
        real *x = matrix_row(inputs, row);
        int64_t count = inputs.rows - row < ROWS ? (inputs.rows - row) * TIE_INPUTS : STRIDE;
#pragma omp simd
        for (int64_t i = 0; i < count; i++) {
            real damped = scale[i] * real_log(1 + gain[i] * x[i]);
            x[i] = (gain[i] > 0 ? damped : x[i]) - centre[i];
        }
    }
}

typedef struct {
    const tie_view *view;
    sparse_matrix *ties;
    real *levels;
} tie_pass;

static void count_ties(void *context, row_block block) {
    const tie_pass *pass = context;
    for (int64_t node = block.first; node < block.first + block.count; node++) {
        int32_t count = 0;
        int32_t partner = -1;
        const contact *end = first_contact(pass->view, node + 1);
        for (const contact *at = first_contact(pass->view, node); at < end; at++) {
            count += (at->partner != partner) & (at->step < pass->view->end);
            partner = at->partner;
        }
        pass->ties->offsets[node + 1] = count;
    }
}

VECTORISED static void list_ties(void *context, row_block block) {
    const tie_pass *pass = context;
    for (int64_t node = block.first; node < block.first + block.count; node++) {
        int32_t entry = pass->ties->offsets[node];
        real strength = 0;
        const contact *end = first_contact(pass->view, node + 1);
        for (const contact *at = first_contact(pass->view, node); at < end;) {
            tie read = tie_read(pass->view, &at, end);
            if (read.last_step >= 0) {
                pass->ties->columns[entry] = read.partner;
                pass->ties->values[entry++] = read.weight[BASIS_TERM];
                strength += read.weight[MEDIUM_TERM];
            }
        }
        pass->levels[node] = level_of(strength);
    }
}

dynemb_status tie_matrix(sparse_matrix *ties, real *levels, memory_pool *pool, const tie_view *view,
                         thread_team *team) {
    int32_t nodes = view->index->nodes;
    *ties = (sparse_matrix){.rows = nodes, .offsets = pool_take(pool, nodes + 1, sizeof(int32_t))};
    if (pool->failed) {
        return DYNEMB_NO_MEMORY;
    }
    tie_pass pass = {.view = view, .ties = ties};
    pass.levels = levels;
    for_each_block(team, nodes, count_ties, &pass);
    int64_t entries = 0;
    for (int32_t node = 1; node <= nodes; node++) {
        entries += ties->offsets[node];
        if (entries > INT32_MAX) {
            return fail(DYNEMB_OVER_LIMIT, "DyLFG takes at most %d distinct pairs", INT32_MAX / 2);
        }
        ties->offsets[node] = (int32_t)entries;
    }
    ties->columns = pool_take(pool, entries, sizeof(int32_t));
    ties->values = pool_take(pool, entries, sizeof(real));
    if (!pool->failed) {
        for_each_block(team, nodes, list_ties, &pass);
    }
    return pool_status(pool);
}
