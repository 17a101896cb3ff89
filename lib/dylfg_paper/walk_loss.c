/* Steps go from last to first. A member has one latest row at a time, whose dL/dy adds up in a row
 * for the member. Once that row's own step is done, nothing reads its y, and dL/dy takes its place.
 */
#include "dylfg_paper/walk_loss.h"

#include "base/alias.h"
#include "base/integers.h"
#include "math/lanes.h"

typedef struct {
    alias_slot *moves;     /* for each arc: a table for each row, by weight */
    alias_slot *by_degree; /* for each row: by degree^0.75 */
    real weight;           /* w_t / (rows samples) */
} step_tables;

typedef struct {
    int32_t member;
    real slope; /* dL/d(y_u . y_member) */
} drawn_node;

struct walk_loss {
    const paper_network *network;
    step_tables *tables;
    int32_t draws;                      /* for each row: contexts, and then as many negatives */
    drawn_node *drawn;                  /* for each row of a step and each draw */
    int32_t *latest_visit, *latest_row; /* for each member, up to the step in progress */
    matrix slopes;                      /* for each member: dL/dy of its latest row */

    int32_t step;
    random_stream random;
    double sums[MAX_SHARDS];
};

static void weigh_steps(step_tables *tables, const window *view, const dynemb_options *options) {
    double total = 0;
    double decay = 1;
    for (int32_t step = view->count - 1; step >= 0; step--) {
        if (view->steps[step].rows > 0) {
            double share = decay * (step == view->count - 1 ? fmax(view->elapsed, 0.01) : 1);
            tables[step].weight = (real)share;
            total += share;
            /* The floor keeps old snapshots' nodes learning, however long the window. */
            decay = fmax(decay * options->delta, 1e-4);
        }
    }
    for (int32_t step = 0; step < view->count; step++) {
        tables[step].weight /= (real)(total * fmax(1, view->steps[step].rows) * options->samples);
    }
}

walk_loss *walk_loss_take(memory_pool *pool, const paper_network *network) {
    const window *view = network->task.view;
    walk_loss *loss = pool_take(pool, 1, sizeof *loss);
    step_tables *tables = pool_take(pool, view->count, sizeof *tables);
    if (pool->failed) {
        return NULL;
    }
    for (int32_t step = 0; step < view->count; step++) {
        tables[step].moves = pool_take(pool, view->steps[step].arcs, sizeof(alias_slot));
        tables[step].by_degree = pool_take(pool, view->steps[step].rows, sizeof(alias_slot));
    }
    weigh_steps(tables, view, network->task.options);
    *loss = (walk_loss){.network = network, .tables = tables};
    loss->draws = 2 * network->task.options->samples;
    loss->drawn = pool_take(pool, (int64_t)view->most_rows * loss->draws, sizeof(drawn_node));
    loss->slopes = (matrix){network->spare, view->members, network->output.width};
    loss->latest_visit = pool_take(pool, view->members, sizeof(int32_t));
    loss->latest_row = pool_take(pool, view->members, sizeof(int32_t));
    return pool->failed ? NULL : loss;
}

void walk_loss_prepare(walk_loss *loss, int32_t step, double *weights, double *scratch) {
    const snapshot *graph = &loss->network->task.view->steps[step];
    const step_tables *tables = &loss->tables[step];
    for (int32_t row = 0; row < graph->rows; row++) {
        int32_t degree = snapshot_degree(graph, row);
        alias_build(tables->moves + graph->offsets[row], weights + graph->offsets[row], degree);
        scratch[row] = sqrt(degree * sqrt(degree));
    }
    alias_build(tables->by_degree, scratch, graph->rows);
}

/* ---- Drawing ---- */

/* One row's walk in progress. */
typedef struct {
    random_stream random;
    int32_t at; /* a row of the step's snapshot */
} walker;

/* Moves each walk on by one arc. Every read depends on the one before, so the walks take each in
 * turn, and wait for memory together. */
static void advance_walks(const walk_loss *loss, walker *walks, int32_t count) {
    const snapshot *graph = &loss->network->task.view->steps[loss->step];
    int64_t first[BLOCK_ROWS];
    int32_t choice[BLOCK_ROWS];
    for (int32_t i = 0; i < count; i++) {
        first[i] = graph->offsets[walks[i].at];
        choice[i] = snapshot_degree(graph, walks[i].at);
    }
    for (int32_t i = 0; i < count; i++) {
        choice[i] =
            alias_draw(loss->tables[loss->step].moves + first[i], choice[i], &walks[i].random);
    }
    for (int32_t i = 0; i < count; i++) {
        walks[i].at = graph->neighbours[first[i] + choice[i]];
    }
}

static int32_t draw_negative(const walk_loss *loss, random_stream *random) {
    const window *view = loss->network->task.view;
    int32_t step = loss->step;
    return view->row_member[view->first_row[step] + alias_draw(loss->tables[step].by_degree,
                                                               view->steps[step].rows, random)];
}

/* Every node that a walk reaches is a context, and walks restart until there are enough. */
static void draw_block(const walk_loss *loss, row_block block) {
    const window *view = loss->network->task.view;
    drawn_node *drawn = loss->drawn + block.first * loss->draws;
    walker walks[BLOCK_ROWS];
    for (int32_t i = 0; i < block.count; i++) {
        walks[i].random = random_branch(random_branch(loss->random, loss->step), block.first + i);
    }
    for (int32_t k = 0; k < loss->draws / 2; k++) {
        bool restarts = k % loss->network->task.options->walk_length == 0;
        for (int32_t i = 0; restarts && i < block.count; i++) {
            walks[i].at = (int32_t)block.first + i;
        }
        advance_walks(loss, walks, block.count);
        for (int32_t i = 0; i < block.count; i++) {
            drawn[i * loss->draws + k].member =
                view->row_member[view->first_row[loss->step] + walks[i].at];
        }
    }
    for (int32_t i = 0; i < block.count; i++) {
        for (int32_t k = loss->draws / 2; k < loss->draws; k++) {
            drawn[i * loss->draws + k].member = draw_negative(loss, &walks[i].random);
        }
    }
}

/* ---- The loss and its gradient ---- */

/* From each draw's dot product in `slope`, to its gradient. Returns their loss, unweighted.
 * softplus(x) = max(x, 0) + log(1 + e^-|x|), and a run of those factors needs only one log. */
INLINED double turn_to_slopes(drawn_node *drawn, int32_t count, real sign, real weight,
                              int32_t self) {
    enum { RUN = 64 };
    double loss = 0;
    for (int32_t first = 0; first < count; first += RUN) {
        real linear = 0;
        real factors = 1;
        int32_t end = first + RUN < count ? first + RUN : count;
        for (int32_t k = first; k < end; k++) {
            real x = sign * drawn[k].slope;
            real small = drawn[k].member == self ? 0 : real_exp(real_min(x, -x));
            real counts = drawn[k].member == self ? 0 : 1;
            linear += counts * real_max(x, 0);
            factors *= 1 + small;
            drawn[k].slope = sign * weight * (x > 0 ? counts : small) / (1 + small);
        }
        loss += linear + log(factors);
    }
    return loss;
}

INLINED const real *latest_y(const walk_loss *loss, int32_t member) {
    return matrix_row(loss->network->output, loss->latest_row[member]);
}

/* Draws, scores, and adds each row's own draws to its dL/dy. */
VECTORISED static void score_block(void *context, row_block block) {
    walk_loss *loss = context;
    const paper_network *network = loss->network;
    const window *view = network->task.view;
    int32_t width = network->output.width;
    real weight = loss->tables[loss->step].weight;
    real gamma = (real)network->task.options->gamma;
    int32_t half = loss->draws / 2;
    double sum = 0;
    draw_block(loss, block);
    for (int64_t i = block.first, last = block.first + block.count - 1; i <= last; i++) {
        int32_t member = view->row_member[view->first_row[loss->step] + i];
        const real *y = latest_y(loss, member);
        drawn_node *drawn = loss->drawn + i * loss->draws;
        const drawn_node *next = loss->drawn + min64(i + 1, last) * loss->draws;
        for (int32_t k = 0; k < loss->draws; k++) {
            reals_prefetch(latest_y(loss, next[k].member), width);
            drawn[k].slope = heads_dot(y, latest_y(loss, drawn[k].member), width, 1)[0];
        }
        sum += turn_to_slopes(drawn, half, -1, weight, member);
        sum += gamma * turn_to_slopes(drawn + half, half, 1, gamma * weight, member);
        for (int32_t k = 0; k < loss->draws; k++) {
            heads_add_scaled(matrix_row(loss->slopes, member), lanes_of(drawn[k].slope),
                             latest_y(loss, drawn[k].member), width);
        }
    }
    loss->sums[block.shard] += weight * sum;
}

/* Adds to the drawn nodes' dL/dy. Each part scans all draws and takes the members that are its own,
 * so a member's terms add up in the order of the draws however many parts there are. */
VECTORISED static void return_to_drawn(void *context, int64_t part, int32_t worker) {
    (void)worker;
    const walk_loss *loss = context;
    const paper_network *network = loss->network;
    const window *view = network->task.view;
    uint64_t parts = (uint64_t)network->task.workers;
    for (int32_t i = 0; i < view->steps[loss->step].rows; i++) {
        const real *y = matrix_row(network->output, view->first_row[loss->step] + i);
        const drawn_node *drawn = loss->drawn + (int64_t)i * loss->draws;
        drawn_node own[2 * MAX_SAMPLES];
        int32_t count = 0;
        for (int32_t k = 0; k < loss->draws; k++) {
            uint32_t scattered = (uint32_t)drawn[k].member / 16 * 0x9e3779b9U;
            own[count] = drawn[k];
            count += (scattered * parts) >> 32 == (uint64_t)part;
        }
        for (int32_t k = 0; k < count; k++) {
            reals_prefetch(matrix_row(loss->slopes, own[k].member), loss->slopes.width);
        }
        for (int32_t k = 0; k < count; k++) {
            heads_add_scaled(matrix_row(loss->slopes, own[k].member), lanes_of(own[k].slope), y,
                             loss->slopes.width);
        }
    }
}

/* A member with no earlier visit is never drawn again. */
static void go_back_one_visit(const walk_loss *loss, int32_t member) {
    int32_t visit = --loss->latest_visit[member];
    loss->latest_row[member] = loss->network->task.view->visit_row[max32(visit, 0)];
}

static void retire_rows(void *context, row_block block) {
    const walk_loss *loss = context;
    const window *view = loss->network->task.view;
    int64_t first = view->first_row[loss->step] + block.first;
    for (int64_t row = first; row < first + block.count; row++) {
        matrix slope = matrix_rows(loss->slopes, view->row_member[row], 1);
        matrix_copy(matrix_rows(loss->network->output, row, 1), slope);
        matrix_clear(slope);
        go_back_one_visit(loss, view->row_member[row]);
    }
}

double walk_loss_gradient(walk_loss *loss, thread_team *team, random_stream random) {
    const encoder_task *task = &loss->network->task;
    const window *view = task->view;
    loss->random = random;
    memset(loss->sums, 0, sizeof loss->sums);
    matrix_clear(loss->slopes);
    for (int32_t member = 0; member < view->members; member++) {
        loss->latest_visit[member] = view->member_offsets[member + 1];
        go_back_one_visit(loss, member);
    }
    for (loss->step = view->count - 1; loss->step >= 0; loss->step--) {
        for_each_block(team, view->steps[loss->step].rows, score_block, loss);
        team_for(team, task->workers, return_to_drawn, loss);
        for_each_block(team, view->steps[loss->step].rows, retire_rows, loss);
    }
    double total = 0;
    for (int32_t shard = 0; shard < MAX_SHARDS; shard++) {
        total += loss->sums[shard];
    }
    return total;
}
