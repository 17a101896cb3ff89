/* A stationary network of groups for the default DyLFG, and ways to read its vectors by id. */
#ifndef DYNEMB_TESTS_GROUPS_H
#define DYNEMB_TESTS_GROUPS_H

#include "base/integers.h"
#include "base/random.h"
#include "support/networks.h"
#include "support/testing.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Node `id` is in group id % GROUPS. */
enum { GROUPS = 5, NODES = 200, STRUCTURE = 24, WIDTH = STRUCTURE + 1, ROWS_PER_SNAPSHOT = 250 };

/* Among the ids below `active`. Half of the rows come from a fixed stock of pairs, and a tenth of
 * all pairs may leave their group. */
static inline void draw_pair(int64_t ends[2], int64_t snapshot, int32_t row, int32_t active) {
    random_stream random = random_branch(random_seeded(snapshot), row);
    if (row % 2 == 0) {
        random = random_seeded(-1 - random_below(&random, 2 * ROWS_PER_SNAPSHOT));
    }
    ends[0] = random_below(&random, active);
    ends[1] = random_below(&random, 10) == 0
                  ? random_below(&random, active)
                  : random_below(&random, active / GROUPS) * GROUPS + ends[0] % GROUPS;
}

static inline void add_link(dynemb_edges *edges, int64_t source, int64_t target, int64_t snapshot,
                            double weight) {
    assert_ok(dynemb_edges_add_ids(edges, 1, &source, &target, NULL, &snapshot, &weight));
}

static inline dynemb_edges *group_rows(int64_t begin, int64_t end, int32_t active, double weight,
                                       const char *settings) {
    dynemb_options *options = options_from(settings);
    dynemb_edges *edges = NULL;
    assert_ok(dynemb_edges_create(options, &edges));
    for (int64_t snapshot = begin; snapshot < end; snapshot++) {
        for (int32_t row = 0; row < ROWS_PER_SNAPSHOT; row++) {
            int64_t ends[2];
            draw_pair(ends, snapshot, row, active);
            add_link(edges, ends[0], ends[1], snapshot, weight);
        }
    }
    dynemb_options_free(options);
    return edges;
}

/* Both take over `edges`. */
static inline dynemb_model *fit_edges(dynemb_edges *edges, const char *more) {
    char settings[128];
    (void)snprintf(settings, sizeof settings,
                   "dims=%d max_epochs=6 update_epochs=2 forecast_vectors=false threads=1 %s",
                   STRUCTURE, more);
    dynemb_options *options = options_from(settings);
    dynemb_sequence *sequence = NULL;
    dynemb_model *model = NULL;
    assert_ok(dynemb_sequence_create(edges, options, &sequence));
    assert_ok(dynemb_fit(sequence, options, NULL, NULL, &model));
    dynemb_sequence_free(sequence);
    dynemb_options_free(options);
    dynemb_edges_free(edges);
    return model;
}

static inline void update_edges(dynemb_model *model, dynemb_edges *edges) {
    assert_ok(dynemb_model_update(model, edges, NULL, NULL, NULL, NULL, NULL));
    dynemb_edges_free(edges);
}

typedef struct {
    float x[WIDTH];
} vector;

/* Zeros if the model has no such node. */
static inline vector vector_on(const dynemb_model *model, int32_t side, int64_t id) {
    vector found = {{0}};
    int32_t row = -1;
    if (dynemb_nodes_find_ids(dynemb_model_nodes(model), side, 1, &id, &row) == DYNEMB_OK &&
        row >= 0) {
        assert_ok(dynemb_model_embed_rows(model, 1, &row, found.x, WIDTH));
    }
    return found;
}

static inline vector vector_at(const dynemb_model *model, int64_t id) {
    return vector_on(model, DYNEMB_SOURCE_SIDE, id);
}

static inline double dot(vector a, vector b, int32_t width) {
    double sum = 0;
    for (int32_t i = 0; i < width; i++) {
        sum += (double)a.x[i] * b.x[i];
    }
    return sum;
}

static inline double cosine(vector a, vector b) {
    return dot(a, b, STRUCTURE) / sqrt(dot(a, a, STRUCTURE) * dot(b, b, STRUCTURE));
}

/* The sum of each group's vectors on one side. */
static inline void sum_groups(vector sums[GROUPS], const dynemb_model *model, int32_t side) {
    memset(sums, 0, GROUPS * sizeof *sums);
    for (int32_t id = 0; id < NODES; id++) {
        vector own = vector_on(model, side, id);
        for (int32_t i = 0; i < WIDTH; i++) {
            sums[id % GROUPS].x[i] += own.x[i];
        }
    }
}

static inline int32_t nearest_group(const vector sums[GROUPS], vector own) {
    int32_t best = 0;
    for (int32_t group = 1; group < GROUPS; group++) {
        best = cosine(own, sums[group]) > cosine(own, sums[best]) ? group : best;
    }
    return best;
}

/* How many of the model's nodes lie nearest to the sum of their own group. */
static inline int32_t rightly_grouped(const vector sums[GROUPS], const dynemb_model *model) {
    int32_t right = 0;
    for (int32_t id = 0; id < NODES; id++) {
        right += nearest_group(sums, vector_at(model, id)) == id % GROUPS;
    }
    return right;
}

/* The mean reciprocal rank, by dot product among all nodes, of the links of later snapshots. */
static inline double mean_reciprocal_rank(const dynemb_model *model) {
    enum { LINKS = 2000, LATER = 1000 };
    vector all[NODES];
    for (int32_t id = 0; id < NODES; id++) {
        all[id] = vector_at(model, id);
    }
    double sum = 0;
    for (int32_t row = 0; row < LINKS; row++) {
        int64_t ends[2];
        draw_pair(ends, LATER, row, NODES);
        double score = dot(all[ends[0]], all[ends[1]], WIDTH);
        int32_t rank = 0;
        for (int32_t id = 0; id < NODES; id++) {
            rank += id == ends[1] || (id != ends[0] && dot(all[ends[0]], all[id], WIDTH) >= score);
        }
        sum += 1.0 / rank;
    }
    return sum / LINKS;
}

#endif
