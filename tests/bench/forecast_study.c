/* Walks forward through a network and studies the forecaster's history features, with no model:
 *
 *     forecast_study accuracy|calibration|recall EDGES [OPTION=VALUE]...
 *
 * The options are the library's, such as every=30d, columns=source,target,time, last=3 or seed=1.
 * Each snapshot from the third on is forecast from those before it. */
#include "base/integers.h"
#include "evaluate/measures.h"
#include "traces/forecaster.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MEASURES = 4, DRAWS = 3, BINS = 8, TOP = 10, QUERIES = 100, NETWORK_TOP = 100 };
enum { MOST_NODES_IN_FULL = 4000 };

typedef struct {
    const trace_forecaster *f;
    trial *test;
    int32_t nodes;
    thread_team team;
    random_stream random;

    double sums[MEASURES], counts[MEASURES];
    double pairs[BINS], expected[BINS], linked[BINS], log_error, steps;
    double found[2][2], sought[2][2]; /* by node or network, then by only_new */
} study;

static void require(bool holds) {
    if (!holds) {
        (void)fprintf(stderr, "%s\n", dynemb_last_error());
        abort();
    }
}

static dynemb_status score_list(const void *context, pair_list pairs, double *scores) {
    study *own = *(study *const *)context;
    return trace_forecaster_score(own->f, pairs.count, pairs.sources, pairs.targets, scores,
                                  &own->team);
}

static void study_accuracy(study *own) {
    for (int32_t draw = 0; draw < DRAWS; draw++) {
        forecast_measures got;
        trial_draw(own->test, random_branch(own->random, draw));
        require(measure_forecast(own->test, score_list, &own, &got) == DYNEMB_OK);
        double values[MEASURES] = {got.auc, got.new_auc, got.historical_auc, got.mrr};
        for (int32_t k = 0; k < MEASURES; k++) {
            own->sums[k] += isnan(values[k]) ? 0 : values[k];
            own->counts[k] += !isnan(values[k]);
        }
    }
}

static void print_accuracy(const study *own) {
    static const char *const names[MEASURES] = {"auc", "new_auc", "historical_auc", "mrr"};
    for (int32_t k = 0; k < MEASURES; k++) {
        printf("%s %.2f  ", names[k], 100 * own->sums[k] / own->counts[k]);
    }
}

/* The scores of one node with every node, which the caller frees. */
static double *score_row(study *own, int32_t source) {
    int32_t *ends = memory_zeroed(2 * (int64_t)own->nodes, sizeof *ends);
    double *scores = memory_zeroed(own->nodes, sizeof *scores);
    require(ends != NULL && scores != NULL);
    for (int32_t node = 0; node < own->nodes; node++) {
        ends[node] = source;
        ends[own->nodes + node] = node;
    }
    require(trace_forecaster_score(own->f, own->nodes, ends, ends + own->nodes, scores,
                                   &own->team) == DYNEMB_OK);
    free(ends);
    return scores;
}

static const double bin_ends[BINS] = {1e-4, 1e-3, 0.01, 0.1, 0.3, 0.6, 0.9, 1};

/* Over all pairs or, in a large network, all those of evenly spaced nodes. */
static void study_calibration(study *own) {
    double expected = 0;
    double linked = 0;
    int32_t stride = (int32_t)divide_up((int64_t)own->nodes * own->nodes, 4000000);
    for (int32_t source = 0; source < own->nodes; source += stride) {
        double *scores = score_row(own, source);
        for (int32_t target = source + 1; target < own->nodes; target++) {
            if (own->test->places[source] < 0 || own->test->places[target] < 0 ||
                scores[target] == 0) {
                continue;
            }
            int32_t bin = 0;
            while (scores[target] > bin_ends[bin]) {
                bin++;
            }
            bool is_link = snapshot_weight(&own->test->future, source, target) > 0;
            own->pairs[bin]++;
            own->expected[bin] += scores[target];
            own->linked[bin] += is_link;
            expected += scores[target];
            linked += is_link;
        }
        free(scores);
    }
    own->log_error += fabs(log((expected + 1) / (linked + 1)));
    own->steps++;
}

static void print_calibration(const study *own) {
    double expected = 0;
    double linked = 0;
    printf("up_to\tpairs\texpected\tlinked\n");
    for (int32_t bin = 0; bin < BINS; bin++) {
        printf("%g\t%.0f\t%.0f\t%.0f\n", bin_ends[bin], own->pairs[bin], own->expected[bin],
               own->linked[bin]);
        expected += own->expected[bin];
        linked += own->linked[bin];
    }
    printf("expected/linked %.2f  typical_factor %.2f  ", expected / linked,
           exp(own->log_error / own->steps));
}

/* Keeps the `size` highest scores in descending order. */
static void keep_highest(double *highest, int32_t size, double score) {
    for (int32_t place = size - 1; place >= 0 && score > highest[place]; place--) {
        if (place + 1 < size) {
            highest[place + 1] = highest[place];
        }
        highest[place] = score;
    }
}

/* Sets the search of one node, or of the network if that is -1, against brute force. */
static void compare_search(study *own, int32_t node, bool only_new) {
    bool whole = node < 0;
    int32_t top = whole ? NETWORK_TOP : TOP;
    double highest[NETWORK_TOP] = {0};
    for (int32_t source = max32(0, node); source < (whole ? own->nodes : node + 1); source++) {
        double *scores = score_row(own, source);
        for (int32_t target = whole ? source : 0; target < own->nodes; target++) {
            if (scores[target] > highest[top - 1] &&
                (!only_new || snapshot_weight(&own->test->past, source, target) == 0)) {
                keep_highest(highest, top, scores[target]);
            }
        }
        free(scores);
    }
    int32_t sources[NETWORK_TOP];
    int32_t targets[NETWORK_TOP];
    double scores[NETWORK_TOP];
    forecast_list list = {sources, targets, scores, 0};
    forecast_query query = {.top = top, .only_new = only_new};
    require((whole ? trace_forecaster_top_of_network(own->f, query, &list, &own->team)
                   : trace_forecaster_top_of_nodes(own->f, query, 1, &node, &list, &own->team)) ==
            DYNEMB_OK);
    for (int32_t i = 0; i < top; i++) {
        own->found[whole][only_new] += i < list.count && scores[i] >= highest[top - 1];
        own->sought[whole][only_new] += highest[i] > 0;
    }
}

/* Half of the nodes are drawn evenly, and half by their degree. */
static void study_recall(study *own) {
    const snapshot *past = &own->test->past;
    for (int32_t i = 0; i < 2 * QUERIES; i++) {
        int64_t row = i < QUERIES ? random_below(&own->random, past->rows)
                                  : past->neighbours[random_below(&own->random, past->arcs)];
        compare_search(own, past->nodes[row], i % 2 != 0);
    }
    if (own->nodes <= MOST_NODES_IN_FULL) {
        compare_search(own, -1, false);
        compare_search(own, -1, true);
    }
}

static void print_recall(const study *own) {
    static const char *const names[2][2] = {{"node", "node_new"}, {"network", "network_new"}};
    for (int32_t whole = 0; whole < 2 && own->sought[whole][0] > 0; whole++) {
        for (int32_t only_new = 0; only_new < 2; only_new++) {
            printf("%s %.1f  ", names[whole][only_new],
                   100 * own->found[whole][only_new] / own->sought[whole][only_new]);
        }
    }
}

static const struct {
    const char *name;
    void (*step)(study *own);
    void (*print)(const study *own);
} topics[] = {{"accuracy", study_accuracy, print_accuracy},
              {"calibration", study_calibration, print_calibration},
              {"recall", study_recall, print_recall}};

/* Returns the mean processor seconds of an update. */
static double walk_forward(study *own, const dynemb_sequence *sequence,
                           const dynemb_options *options, void (*step)(study *own)) {
    trace_forecaster *f = trace_forecaster_create(options->seed);
    int32_t first = options->last > 0 ? max32(1, sequence->count - options->last) : 2;
    clock_t spent = 0;
    int32_t updates = 0;
    for (int32_t t = first; t < sequence->count; t++) {
        if (sequence->snapshots[t].arcs == 0) {
            continue;
        }
        dynemb_sequence *past = NULL;
        trial test;
        require(f != NULL && sequence_slice(sequence, 0, t, &past) == DYNEMB_OK &&
                trial_prepare(&test, sequence, t) == DYNEMB_OK);
        clock_t start = clock();
        trace_forecaster *next = trace_forecaster_copy(f);
        require(next != NULL &&
                trace_forecaster_finish(next, past, 0, (matrix){0}, &own->team) == DYNEMB_OK);
        spent += t > first ? clock() - start : 0;
        updates += t > first;
        trace_forecaster_free(f);
        own->f = f = next;
        own->test = &test;
        own->nodes = dynemb_nodes_count(past->nodes);
        own->random = random_seeded(t);
        step(own);
        own->test = NULL;
        trial_release(&test);
        dynemb_sequence_free(past);
    }
    trace_forecaster_free(f);
    return (double)spent / CLOCKS_PER_SEC / max32(1, updates);
}

int main(int count, char **words) {
    int32_t topic = 0;
    while (count > 2 && topic < COUNT_OF(topics) && strcmp(words[1], topics[topic].name) != 0) {
        topic++;
    }
    if (count < 3 || topic == COUNT_OF(topics)) {
        (void)fputs("usage: forecast_study accuracy|calibration|recall EDGES [OPTION=VALUE]...\n",
                    stderr);
        return 2;
    }
    dynemb_options *options = NULL;
    require(dynemb_options_create(&options) == DYNEMB_OK);
    for (int32_t i = 3; i < count; i++) {
        char *value = words[i];
        const char *name = strsep(&value, "=");
        require(dynemb_options_set(options, name, value) == DYNEMB_OK);
    }
    dynemb_edges *edges = NULL;
    dynemb_sequence *sequence = NULL;
    require(dynemb_edges_create(options, &edges) == DYNEMB_OK &&
            dynemb_edges_read(edges, words[2], options) == DYNEMB_OK &&
            dynemb_sequence_create(edges, options, &sequence) == DYNEMB_OK);
    study own = {0};
    team_start(&own.team, team_size_for(options->threads));
    double seconds = walk_forward(&own, sequence, options, topics[topic].step);
    topics[topic].print(&own);
    printf("update_seconds %.3f\n", seconds);
    team_stop(&own.team);
    dynemb_sequence_free(sequence);
    dynemb_edges_free(edges);
    dynemb_options_free(options);
    return 0;
}
