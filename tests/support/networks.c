#include "support/networks.h"

#include "base/random.h"
#include "graph/edges.h"
#include "options/options.h"

#include <stdio.h>
#include <stdlib.h>

static void require(bool holds) {
    if (!holds) {
        (void)fprintf(stderr, "cannot generate a network: %s\n", dynemb_last_error());
        abort();
    }
}

static void *take(int64_t count, size_t size) {
    void *memory = memory_zeroed(count, size);
    require(memory != NULL);
    return memory;
}

static dynemb_edges *start_rows(bool bipartite) {
    dynemb_options options;
    options_resolve(&options, NULL);
    options.bipartite = bipartite;
    dynemb_edges *edges = NULL;
    require(dynemb_edges_create(&options, &edges) == DYNEMB_OK);
    return edges;
}

static void add_row(dynemb_edges *edges, listed_edge row) {
    double weight = row.weight != 0 ? row.weight : 1;
    require(dynemb_edges_add_ids(edges, 1, &row.source, &row.target, NULL, &row.snapshot,
                                 &weight) == DYNEMB_OK);
}

static dynemb_sequence *cut_and_free(dynemb_edges *edges) {
    dynemb_sequence *sequence = NULL;
    require(dynemb_sequence_create(edges, NULL, &sequence) == DYNEMB_OK);
    dynemb_edges_free(edges);
    return sequence;
}

dynemb_sequence *network_from_list(const listed_edge *edges, int64_t count) {
    dynemb_edges *rows = start_rows(false);
    for (int64_t i = 0; i < count; i++) {
        add_row(rows, edges[i]);
    }
    return cut_and_free(rows);
}

static planted_network with_defaults(planted_network shape) {
    shape.nodes = shape.nodes != 0 ? shape.nodes : 120;
    shape.communities = shape.communities != 0 ? shape.communities : 4;
    shape.snapshots = shape.snapshots != 0 ? shape.snapshots : 6;
    shape.degree = shape.degree != 0 ? shape.degree : 8;
    shape.mixing = shape.mixing != 0 ? shape.mixing : 0.1;
    shape.recurrence = shape.recurrence != 0 ? shape.recurrence : 0.5;
    shape.turnover = shape.turnover != 0 ? shape.turnover : 0.2;
    return shape;
}

/* A node that turns over is present either before some snapshot or from it on. */
static bool is_present(const planted_network *shape, int64_t id, int64_t snapshot) {
    random_stream life = random_branch(random_seeded(shape->seed), id);
    if (shape->snapshots == 1 || random_unit(&life) >= shape->turnover) {
        return true;
    }
    bool arrives = random_unit(&life) < 0.5;
    return arrives == (snapshot > random_below(&life, shape->snapshots - 1));
}

static listed_edge fresh_row(const planted_network *shape, random_stream *random) {
    int64_t source = random_below(random, shape->nodes);
    int64_t community = source % shape->communities;
    int64_t members = (shape->nodes - community - 1) / shape->communities + 1;
    int64_t target = random_unit(random) < shape->mixing
                         ? random_below(random, shape->nodes)
                         : community + shape->communities * random_below(random, members);
    return (listed_edge){.source = source, .target = target};
}

static void add_features(dynemb_edges *edges, const planted_network *shape, random_stream *random) {
    float *values = take(shape->features, sizeof *values);
    for (int32_t node = 0; node < dynemb_nodes_count(edges->nodes); node++) {
        int64_t marked = network_id(edges->nodes, node) % shape->communities % shape->features;
        for (int32_t i = 0; i < shape->features; i++) {
            values[i] = (float)((i == marked) + 0.5 * (random_unit(random) - 0.5));
        }
        require(edges_append_features(edges, nodes_sides(edges->nodes)[node],
                                      nodes_sized_name(edges->nodes, node), shape->features,
                                      values) == DYNEMB_OK);
    }
    free(values);
}

dynemb_edges *network_planted_rows(planted_network shape) {
    shape = with_defaults(shape);
    random_stream random = random_branch(random_seeded(shape.seed), -1);
    dynemb_edges *edges = start_rows(shape.bipartite);
    int64_t count = (int64_t)(shape.nodes * shape.degree / (shape.bipartite ? 1 : 2));
    listed_edge *rows = take(count, sizeof *rows);
    for (int64_t t = 0; t < shape.snapshots; t++) {
        for (int64_t i = 0; i < count; i++) {
            if (t == 0 || random_unit(&random) >= shape.recurrence) {
                rows[i] = fresh_row(&shape, &random);
            }
            rows[i].snapshot = t;
            if ((shape.bipartite || rows[i].source != rows[i].target) &&
                is_present(&shape, rows[i].source, t) && is_present(&shape, rows[i].target, t)) {
                add_row(edges, rows[i]);
            }
        }
    }
    free(rows);
    if (shape.features > 0) {
        add_features(edges, &shape, &random);
    }
    return edges;
}

dynemb_sequence *network_planted(planted_network shape) {
    return cut_and_free(network_planted_rows(shape));
}

/* The cube of a uniform number gives id k a weight near k^(-2/3), as in Chung and Lu's model. */
static int64_t popular_id(random_stream *random, int32_t nodes) {
    double unit = random_unit(random);
    return (int64_t)(unit * unit * unit * nodes);
}

dynemb_edges *network_power_law_rows(int32_t nodes, int64_t events, int32_t snapshots,
                                     int64_t seed) {
    random_stream random = random_seeded(seed);
    int64_t *sources = take(3 * events, sizeof *sources);
    int64_t *targets = sources + events;
    int64_t *numbers = targets + events;
    for (int64_t i = 0; i < events; i++) {
        numbers[i] = i * snapshots / events;
        if (i > 0 && random_below(&random, 3) == 0) {
            int64_t earlier = random_below(&random, i);
            sources[i] = sources[earlier];
            targets[i] = targets[earlier];
        } else {
            sources[i] = popular_id(&random, nodes);
            targets[i] = popular_id(&random, nodes);
            targets[i] = targets[i] != sources[i] ? targets[i] : (targets[i] + 1) % nodes;
        }
    }
    dynemb_edges *edges = start_rows(false);
    require(dynemb_edges_add_ids(edges, events, sources, targets, NULL, numbers, NULL) ==
            DYNEMB_OK);
    free(sources);
    return edges;
}

dynemb_sequence *network_power_law(int32_t nodes, int64_t events, int32_t snapshots, int64_t seed) {
    return cut_and_free(network_power_law_rows(nodes, events, snapshots, seed));
}

void network_add_hub(dynemb_edges *edges, int32_t neighbours, int64_t snapshot) {
    for (int32_t id = 0; id < neighbours; id++) {
        add_row(edges, (listed_edge){-1, id, snapshot, 1});
    }
}

int32_t network_node(const dynemb_nodes *nodes, int64_t id) {
    int32_t node = -1;
    (void)dynemb_nodes_find_ids(nodes, DYNEMB_SOURCE_SIDE, 1, &id, &node);
    return node;
}

int64_t network_id(const dynemb_nodes *nodes, int32_t node) {
    int64_t id = 0;
    require(number_parse_integer(nodes_name(nodes, node), &id));
    return id;
}
