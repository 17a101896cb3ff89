#include "evaluate/static_series.h"

#include "graph/edges.h"

#include <stdlib.h>

static const double MOVED_EDGES = 0.03, ABSENT_NODES = 0.01, HIDDEN_EDGES = 0.15;

/* Labels of random streams. Steps take those from 0 up. */
enum { HIDING = -1 };

static int32_t count_filled(const dynemb_sequence *sequence, int32_t end) {
    int32_t filled = 0;
    for (int32_t t = 0; t < end; t++) {
        filled += sequence->snapshots[t].arcs > 0;
    }
    return filled;
}

dynemb_status series_open(static_series *series, const dynemb_sequence *sequence,
                          const dynemb_options *options) {
    if (count_filled(sequence, sequence->count) == 0) {
        return fail(DYNEMB_BAD_DATA, "there is no edge to evaluate: every row is a loop or has "
                                     "weight 0");
    }
    int32_t closed = count_filled(sequence, closed_snapshots(sequence));
    *series = (static_series){.sequence = sequence,
                              .length = closed > 1 ? closed : options->series,
                              .is_generated = closed <= 1,
                              .hides = options->task == TASK_HIDDEN,
                              .random = random_seeded(options->seed)};
    return DYNEMB_OK;
}

/* True for this share of the labels, and always the same for one label. */
static bool is_drawn(random_stream parent, int64_t label, double share) {
    random_stream own = random_branch(parent, label);
    return random_unit(&own) < share;
}

/* Each end of a new edge is on the side of the end that it replaces. */
static int32_t random_node_like(const dynemb_sequence *sequence, const snapshot *graph,
                                int32_t node, random_stream *random) {
    const uint8_t *sides = nodes_sides(sequence->nodes);
    int32_t drawn = graph->nodes[random_below(random, graph->rows)];
    if (sides[drawn] != sides[node]) {
        int32_t row = snapshot_find_row(graph, drawn);
        int64_t arc = graph->offsets[row] + random_below(random, snapshot_degree(graph, row));
        drawn = graph->nodes[graph->neighbours[arc]];
    }
    return drawn;
}

/* Moves some edges, and gives those of absent nodes a weight of 0. */
static void disturb(const static_series *series, const snapshot *graph, keyed_item *pairs) {
    random_stream absence = random_branch(series->random, series->made);
    random_stream random = random_branch(absence, -1);
    for (keyed_item *pair = pairs; pair < pairs + graph->arcs / 2; pair++) {
        int32_t source = pair_lower(pair->key);
        int32_t target = pair_higher(pair->key);
        if (random_unit(&random) < MOVED_EDGES) {
            source = random_node_like(series->sequence, graph, source, &random);
            target = random_node_like(series->sequence, graph, target, &random);
            pair->key = pair_key(source, target);
        }
        if (is_drawn(absence, source, ABSENT_NODES) || is_drawn(absence, target, ABSENT_NODES)) {
            pair->weight = 0;
        }
    }
}

/* Moves the pairs to be hidden to the end, and returns how many stay. A pair is hidden in every
 * step or in none, or a model would remember it. */
static int64_t hide(const static_series *series, keyed_item *pairs, int64_t count) {
    random_stream hiding = random_branch(series->random, HIDING);
    int64_t shown = 0;
    for (int64_t i = 0; i < count; i++) {
        keyed_item pair = pairs[i];
        if (!is_drawn(hiding, (int64_t)pair.key, HIDDEN_EDGES)) {
            pairs[i] = pairs[shown];
            pairs[shown++] = pair;
        }
    }
    return shown;
}

dynemb_status series_next(static_series *series, series_step *step) {
    const dynemb_sequence *sequence = series->sequence;
    while (sequence->snapshots[series->position].arcs == 0) {
        series->position++;
    }
    const snapshot *graph = &sequence->snapshots[series->position];
    *step = (series_step){.number = series->is_generated ? series->made
                                                         : sequence->first + series->position++};
    int64_t count = graph->arcs / 2;
    keyed_item *pairs = memory_zeroed(count, sizeof *pairs);
    if (pairs == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    snapshot_to_pairs(graph, pairs);
    if (++series->made < series->length && series->is_generated) {
        disturb(series, graph, pairs);
    }
    int64_t shown = series->hides ? hide(series, pairs, count) : count;
    dynemb_status status = snapshot_from_pairs(&step->shown, pairs, shown);
    if (status == DYNEMB_OK) {
        status = snapshot_from_pairs(&step->hidden, pairs + shown, count - shown);
    }
    free(pairs);
    return status;
}

void series_step_release(series_step *step) {
    snapshot_release(&step->shown);
    snapshot_release(&step->hidden);
}

static dynemb_status append_links(dynemb_edges *edges, const dynemb_sequence *sequence,
                                  const snapshot *graph, int64_t number) {
    dynemb_status status = DYNEMB_OK;
    for (int32_t row = 0; row < graph->rows; row++) {
        node_name source = nodes_sized_name(sequence->nodes, graph->nodes[row]);
        for (int64_t arc = graph->offsets[row]; arc < graph->offsets[row + 1]; arc++) {
            if (status == DYNEMB_OK && sequence_lists_arc(sequence, graph, row, arc)) {
                int32_t target = graph->nodes[graph->neighbours[arc]];
                status = edges_append(edges, source, nodes_sized_name(sequence->nodes, target),
                                      (double)number, graph->weights[arc]);
            }
        }
    }
    return status;
}

static dynemb_status append_features(dynemb_edges *edges, const dynemb_sequence *sequence,
                                     const snapshot *graph) {
    int32_t width = sequence->features.width;
    float *values = memory_zeroed(width, sizeof *values);
    dynemb_status status = values != NULL ? DYNEMB_OK : DYNEMB_NO_MEMORY;
    for (int32_t row = 0; row < graph->rows && width > 0 && status == DYNEMB_OK; row++) {
        int32_t node = graph->nodes[row];
        for (int32_t j = 0; j < width; j++) {
            values[j] = (float)matrix_row(sequence->features, node)[j];
        }
        if (sequence_has_features(sequence, node)) {
            status = edges_append_features(edges, nodes_sides(sequence->nodes)[node],
                                           nodes_sized_name(sequence->nodes, node), width, values);
        }
    }
    free(values);
    return status;
}

dynemb_status series_rows(const dynemb_sequence *sequence, const snapshot *graph, int64_t number,
                          dynemb_edges **edges) {
    dynemb_options sides;
    options_resolve(&sides, NULL);
    sides.bipartite = nodes_are_bipartite(sequence->nodes);
    dynemb_edges *made = NULL;
    dynemb_status status = dynemb_edges_create(&sides, &made);
    if (status != DYNEMB_OK) {
        return status;
    }
    edges_mark mark = edges_begin(made);
    status = append_links(made, sequence, graph, number);
    if (status == DYNEMB_OK) {
        status = edges_commit(made, mark, ROWS_NUMBERED);
    }
    if (status == DYNEMB_OK) {
        status = append_features(made, sequence, graph);
    }
    if (status == DYNEMB_OK) {
        *edges = made;
    } else {
        dynemb_edges_free(made);
    }
    return status;
}
