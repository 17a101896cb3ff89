#include "dylfg/loss.h"

#include "base/integers.h"
#include "dylfg/tie_layers.h"
#include "math/blas.h"

enum { LINKS = 128, STRANGERS = 64, RIVALS = 128, MOST_ROWS = 2 * LINKS + STRANGERS + RIVALS };

/* From tuning. The bias b starts at START_BIAS, and moves BIAS_PACE times as fast as its weight. */
static const real LEVEL_WEIGHT = (real)0.3, STRANGER_WEIGHT = 10, START_BIAS = -8, BIAS_PACE = 2;

/* The score of a pair that does not count. */
static const real LEFT_OUT = -10000;

/* Rows are the links' sources, the strangers, the links' targets and the rivals, in that order. The
 * first two kinds are the askers. Scores are askers x rivals, and then one for each link. */
struct link_batch {
    const transition_examples *examples;
    int32_t links, askers, rivals;
    int32_t slots[MOST_ROWS];
    node_rows nodes;
    matrix z, dz;
    real *scores; /* and then dL/dscore */

    int32_t tie_count;
    int32_t *tie_places; /* in the scores */
    two_layers_rows tie_values, tie_slopes;
};

static int32_t most_scores(int64_t nodes) {
    return (LINKS + STRANGERS) * (int32_t)min64(RIVALS, nodes) + LINKS;
}

link_batch *link_batch_take(memory_pool *pool, const dynemb_options *options, int32_t nodes) {
    link_batch *batch = pool_take(pool, 1, sizeof *batch);
    if (batch != NULL) {
        two_layers shape = dylfg_weights_in(NULL, options).tie;
        int32_t width = structure_width(options) + options->activity;
        batch->nodes = node_rows_take(pool, options, MOST_ROWS);
        batch->z = matrix_take(pool, MOST_ROWS, width);
        batch->dz = matrix_take(pool, MOST_ROWS, width);
        batch->scores = pool_take(pool, most_scores(nodes), sizeof(real));
        batch->tie_places = pool_take(pool, most_scores(nodes), sizeof(int32_t));
        batch->tie_values = two_layers_rows_take(pool, &shape, most_scores(nodes));
        batch->tie_slopes.hidden = matrix_take(pool, most_scores(nodes), shape.first.width);
        batch->tie_slopes.y = matrix_take(pool, most_scores(nodes), 1);
    }
    return batch;
}

int64_t link_batch_memory(const dynemb_options *options, int64_t nodes) {
    dylfg_weights shape = dylfg_weights_in(NULL, options);
    int64_t per_row = (NODE_VIEWS + 2) * structure_width(options) + 2 * shape.node.first.width;
    int64_t per_score = TIE_INPUTS + 2 * shape.tie.first.width + 4;
    return (MOST_ROWS * per_row + most_scores(nodes) * per_score) * (int64_t)sizeof(real);
}

/* ---- Drawing ---- */

/* One from each of `wanted` equal stretches of the list, so that they keep its order. */
static void draw_in_order(int32_t *drawn, int32_t wanted, const int32_t *list, int32_t count,
                          random_stream *random) {
    for (int32_t i = 0; i < wanted; i++) {
        int32_t first = i * count / wanted;
        drawn[i] = list[first + random_below(random, (i + 1) * count / wanted - first)];
    }
}

static void draw_rows(link_batch *batch, random_stream *random) {
    const transition_examples *examples = batch->examples;
    int32_t side = (int32_t)random_below(random, SIDES); /* of the askers */
    batch->links = min32(LINKS, 2 * examples->link_count);
    batch->askers = batch->links + min32(STRANGERS, examples->drawn_count[side]);
    batch->rivals = min32(RIVALS, examples->drawn_count[1 - side]);
    for (int32_t i = 0; i < batch->links; i++) {
        const int32_t *ends = examples->links[random_below(random, examples->link_count)];
        int32_t source = examples->is_bipartite ? side : i % 2;
        batch->slots[i] = ends[source];
        batch->slots[batch->askers + i] = ends[1 - source];
    }
    draw_in_order(batch->slots + batch->links, batch->askers - batch->links, examples->drawn[side],
                  examples->drawn_count[side], random);
    draw_in_order(batch->slots + batch->askers + batch->links, batch->rivals,
                  examples->drawn[1 - side], examples->drawn_count[1 - side], random);
    batch->z.rows = batch->dz.rows = batch->askers + batch->links + batch->rivals;
    matrix_gather(matrix_rows(batch->nodes.profiles, 0, batch->z.rows), examples->profiles,
                  batch->slots);
    matrix_gather(matrix_rows(batch->nodes.views, 0, batch->z.rows), examples->views, batch->slots);
}

/* ---- Scores ---- */

static matrix rival_scores(const link_batch *batch) {
    return (matrix){batch->scores, batch->askers, batch->rivals};
}

static real *link_scores(const link_batch *batch) {
    return batch->scores + matrix_size(rival_scores(batch));
}

static matrix rival_rows(const link_batch *batch, matrix rows) {
    return matrix_rows(rows, batch->askers + batch->links, batch->rivals);
}

INLINED void note_tie(link_batch *batch, const tie *read, int32_t slot, int32_t other,
                      const real *score) {
    const transition_examples *examples = batch->examples;
    if (read->last_step >= 0 && batch->nodes.options->graph_attention) {
        int32_t width = examples->views.width / NODE_VIEWS;
        real cosine = reals_dot(matrix_row(examples->views, slot) + OWN_VIEW * width,
                                matrix_row(examples->views, other) + OWN_VIEW * width, width);
        tie_inputs_begin(matrix_row(batch->tie_values.x, batch->tie_count), &examples->view, read,
                         examples->levels[slot], examples->levels[other], cosine);
        batch->tie_places[batch->tie_count++] = (int32_t)(score - batch->scores);
    }
}

/* Notes the asker's ties in the batch, and leaves out the rivals that are none. */
VECTORISED static void find_ties(link_batch *batch, int32_t asker) {
    const transition_examples *examples = batch->examples;
    int32_t slot = batch->slots[asker];
    int32_t node = examples->nodes[slot];
    const contact *at = first_contact(&examples->view, node);
    const contact *end = first_contact(&examples->view, node + 1);
    if (asker < batch->links) {
        int32_t target = batch->slots[batch->askers + asker];
        const contact *found = contacts_seek(at, end, examples->nodes[target]);
        tie read = tie_read(&examples->view, &found, end);
        note_tie(batch, &read, slot, target, link_scores(batch) + asker);
    }
    real *scores = matrix_row(rival_scores(batch), asker);
    const int32_t *rivals = batch->slots + batch->askers + batch->links;
    for (int32_t i = 0; i < batch->rivals; i++) {
        int32_t rival = examples->nodes[rivals[i]];
        at = contacts_seek(at, end, rival);
        if (rival == node) {
            scores[i] = LEFT_OUT;
        } else if (at < end && at->partner == rival) {
            tie read = tie_read(&examples->view, &at, end);
            if (read.meets_next) {
                scores[i] = LEFT_OUT;
            } else {
                note_tie(batch, &read, slot, rivals[i], scores + i);
            }
        }
    }
}

static void scores_forward(link_batch *batch, const dylfg_weights *weights) {
    matrix z = batch->z;
    node_layers_forward(z, &batch->nodes, weights);
    multiply_by_transposed(rival_scores(batch), OVERWRITE, matrix_rows(z, 0, batch->askers),
                           rival_rows(batch, z));
    for (int32_t i = 0; i < batch->links; i++) {
        link_scores(batch)[i] =
            reals_dot(matrix_row(z, i), matrix_row(z, batch->askers + i), z.width);
    }
    batch->tie_count = 0;
    for (int32_t asker = 0; asker < batch->askers; asker++) {
        find_ties(batch, asker);
    }
    tie_layers_forward(two_layers_first(batch->tie_values, batch->tie_count), weights);
    for (int32_t i = 0; i < batch->tie_count; i++) {
        batch->scores[batch->tie_places[i]] += batch->tie_values.y.data[i];
    }
}

static void scores_backward(const dylfg_weights *gradient, link_batch *batch,
                            const dylfg_weights *weights) {
    for (int32_t i = 0; i < batch->tie_count; i++) {
        batch->tie_slopes.y.data[i] = batch->scores[batch->tie_places[i]];
    }
    batch->tie_slopes.hidden.rows = batch->tie_slopes.y.rows = batch->tie_count;
    two_layers_backward(&gradient->tie, &weights->tie,
                        two_layers_first(batch->tie_values, batch->tie_count), batch->tie_slopes);
    matrix z = batch->z;
    matrix dz = batch->dz;
    multiply(matrix_rows(dz, 0, batch->askers), OVERWRITE, rival_scores(batch),
             rival_rows(batch, z));
    multiply_transposed(rival_rows(batch, dz), OVERWRITE, rival_scores(batch),
                        matrix_rows(z, 0, batch->askers));
    for (int32_t i = 0; i < batch->links; i++) {
        real slope = link_scores(batch)[i];
        reals_add_scaled(matrix_row(dz, i), slope, matrix_row(z, batch->askers + i), z.width);
        reals_scale(matrix_row(dz, batch->askers + i), slope, matrix_row(z, i), z.width);
    }
    node_layers_backward(gradient, dz, z, &batch->nodes, weights);
}

/* ---- The loss. Each part replaces its scores by their slopes. ---- */

/* A term this far below the others counts as 0, so that no slope is a denormal number. */
INLINED real exp_or_zero(real x) {
    return x > -30 ? real_exp(x) : 0;
}

/* Returns softplus(x), and gives its derivative. */
INLINED real softplus(real x, real *slope) {
    real small = exp_or_zero(real_min(x, -x));
    *slope = (x > 0 ? 1 : small) / (1 + small);
    return real_max(x, 0) + real_log(1 + small);
}

VECTORISED static double loss_of_links(const link_batch *batch, real bias, real *dbias) {
    real weight = 1 / (real)batch->links;
    double loss = 0;
    for (int32_t link = 0; link < batch->links; link++) {
        real *rivals = matrix_row(rival_scores(batch), link);
        real score = link_scores(batch)[link];
        real highest = score;
#pragma omp simd reduction(max : highest)
        for (int32_t i = 0; i < batch->rivals; i++) {
            highest = real_max(highest, rivals[i]);
        }
        real own = exp_or_zero(score - highest);
        real total = 0;
#pragma omp simd reduction(+ : total)
        for (int32_t i = 0; i < batch->rivals; i++) {
            rivals[i] = exp_or_zero(rivals[i] - highest);
            total += rivals[i];
        }
        total += own;
        reals_scale(rivals, weight / total, rivals, batch->rivals);
        real miss = 0;
        loss += highest - score + real_log(total) + LEVEL_WEIGHT * softplus(-score - bias, &miss);
        link_scores(batch)[link] = weight * (own / total - 1 - LEVEL_WEIGHT * miss);
        *dbias -= weight * LEVEL_WEIGHT * miss;
    }
    return weight * loss;
}

VECTORISED static double loss_of_strangers(const link_batch *batch, real bias, real *dbias) {
    matrix scores = matrix_rows(rival_scores(batch), batch->links, batch->askers - batch->links);
    real weight = LEVEL_WEIGHT * STRANGER_WEIGHT / (real)matrix_size(scores);
    real loss = 0;
    real slopes = 0;
#pragma omp simd reduction(+ : loss, slopes)
    for (int64_t i = 0; i < matrix_size(scores); i++) {
        real slope = 0;
        loss += softplus(scores.data[i] + bias, &slope);
        scores.data[i] = weight * slope;
        slopes += slope;
    }
    *dbias += weight * slopes;
    return weight * loss;
}

double link_loss(const dylfg_weights *gradient, link_batch *batch, const dylfg_weights *weights,
                 const transition_examples *examples, random_stream random) {
    batch->examples = examples;
    draw_rows(batch, &random);
    scores_forward(batch, weights);
    real bias = START_BIAS + BIAS_PACE * weights->scalars.data[LINK_BIAS];
    real dbias = 0;
    double loss = loss_of_links(batch, bias, &dbias);
    loss += loss_of_strangers(batch, bias, &dbias);
    gradient->scalars.data[LINK_BIAS] += BIAS_PACE * dbias;
    scores_backward(gradient, batch, weights);
    return loss;
}
