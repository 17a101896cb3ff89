#include "train/stopping.h"

#include "math/ranking.h"

enum { FEWEST_LINKS = 32, MOST_LINKS = 8192, DECOY_TRIES = 16 };

/* A member on the same side as `target`; failing that the target itself, which is a tie. */
static int32_t draw_decoy(const window *view, const uint8_t *sides, int32_t target,
                          random_stream *random) {
    for (int32_t attempt = 0; attempt < DECOY_TRIES; attempt++) {
        int32_t node = view->member_node[random_below(random, view->members)];
        if (sides[node] == sides[target]) {
            return node;
        }
    }
    return target;
}

held_back_links held_back_take(memory_pool *pool, const dynemb_sequence *sequence, int32_t t,
                               const window *view, random_stream random) {
    held_back_links links = {0, pool_take(pool, MOST_LINKS, sizeof(int32_t)),
                             pool_take(pool, MOST_LINKS, sizeof(int32_t)),
                             pool_take(pool, MOST_LINKS, sizeof(int32_t)),
                             pool_take(pool, MOST_LINKS, 2 * sizeof(double))};
    bool *is_member = pool_take(pool, sequence->known[t], sizeof *is_member);
    if (pool->failed) {
        return links;
    }
    for (int32_t member = 0; member < view->members; member++) {
        is_member[view->member_node[member]] = true;
    }
    const snapshot *graph = &sequence->snapshots[t];
    int64_t seen = 0;
    for (int32_t row = 0; row < graph->rows; row++) {
        for (int64_t arc = graph->offsets[row]; arc < graph->offsets[row + 1]; arc++) {
            int32_t source = graph->nodes[row];
            int32_t target = graph->nodes[graph->neighbours[arc]];
            if (!is_member[source] || !is_member[target]) {
                continue;
            }
            /* Reservoir sampling. */
            int64_t slot = seen++ < MOST_LINKS ? links.count++ : random_below(&random, seen);
            if (slot < MOST_LINKS) {
                links.sources[slot] = source;
                links.targets[slot] = target;
                links.decoys[slot] =
                    draw_decoy(view, nodes_sides(sequence->nodes), target, &random);
            }
        }
    }
    links.count = links.count >= FEWEST_LINKS ? links.count : 0;
    return links;
}

static double cosine(matrix vectors, int32_t a, int32_t b) {
    const real *x = matrix_row(vectors, a);
    const real *y = matrix_row(vectors, b);
    double squares = (double)reals_dot(x, x, vectors.width) * reals_dot(y, y, vectors.width);
    return squares > 0 ? reals_dot(x, y, vectors.width) / sqrt(squares) : 0;
}

double held_back_auc(const held_back_links *links, matrix vectors) {
    double *others = links->scores + links->count;
    for (int32_t i = 0; i < links->count; i++) {
        links->scores[i] = cosine(vectors, links->sources[i], links->targets[i]);
        others[i] = cosine(vectors, links->sources[i], links->decoys[i]);
    }
    return ranking_auc(links->scores, links->count, others, links->count);
}
