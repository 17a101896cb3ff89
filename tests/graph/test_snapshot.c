/* Snapshots and whole sequences beside dense tables. */
#include "base/random.h"
#include "support/written_rows.h"

enum { NODES = 90, STEPS = 5, MOST_ROWS = 6000 };

START_TEST(a_snapshot_equals_its_dense_table) {
    static double dense[NODES][NODES];
    static int32_t sources[MOST_ROWS];
    static int32_t targets[MOST_ROWS];
    static double weights[MOST_ROWS];
    const int64_t count = (int64_t[]){0, 1, 40, 700, MOST_ROWS}[_i];
    const int32_t spacing = INT32_MAX / NODES;
    random_stream random = random_seeded(_i);
    memset(dense, 0, sizeof dense);
    for (int64_t i = 0; i < count; i++) {
        int32_t a = (int32_t)random_below(&random, NODES);
        int32_t b = (int32_t)random_below(&random, NODES);
        sources[i] = a * spacing;
        targets[i] = b * spacing;
        weights[i] = (double)random_below(&random, 4) / 2;
        dense[b][a] = dense[a][b] += a != b ? weights[i] : 0;
    }
    snapshot graph;
    assert_ok(snapshot_build(&graph, count, sources, targets, weights));
    int32_t rows = 0;
    for (int32_t a = 0; a < NODES; a++) {
        int32_t degree = 0;
        bool agrees = true;
        for (int32_t b = 0; b < NODES; b++) {
            degree += dense[a][b] > 0;
            agrees &= snapshot_weight(&graph, a * spacing, b * spacing) == dense[a][b];
        }
        ck_assert(agrees);
        ck_assert_int_eq(snapshot_find_row(&graph, a * spacing), degree > 0 ? rows : -1);
        ck_assert(degree == 0 || snapshot_degree(&graph, rows++) == degree);
    }
    ck_assert_int_eq(graph.rows, rows);
    snapshot_release(&graph);
}
END_TEST

static int32_t node_of(const dynemb_sequence *sequence, int64_t id) {
    int32_t node = -1;
    (void)dynemb_nodes_find_ids(sequence->nodes, 0, 1, &id, &node);
    return node;
}

/* Batches end anywhere: inside periods, and among rows that share a time. */
START_TEST(a_stream_equals_its_dense_tables) {
    static double dense[STEPS][NODES][NODES];
    memset(dense, 0, sizeof dense);
    random_stream random = random_seeded(_i);
    dynemb_options *options = options_from("every=10");
    dynemb_sequence *sequence = NULL;
    dynemb_edges *edges = rows_from("", NULL);
    for (int64_t i = 0; i < MOST_ROWS; i++) {
        int64_t a = random_below(&random, NODES);
        int64_t b = random_below(&random, NODES);
        int64_t time = i * STEPS * 10 / MOST_ROWS;
        double weight = (double)(i + 1);
        dense[time / 10][b][a] = dense[time / 10][a][b] += a != b ? weight : 0;
        assert_ok(dynemb_edges_add_ids(edges, 1, &a, &b, &(double){(double)time}, NULL, &weight));
        if (i == MOST_ROWS - 1 || (time >= 10 && random_below(&random, 200) == 0)) {
            dynemb_sequence *past = sequence;
            append_report report;
            assert_ok(past == NULL ? dynemb_sequence_create(edges, options, &sequence)
                                   : sequence_append(past, edges, NULL, &sequence, &report));
            dynemb_sequence_free(past);
            dynemb_edges_free(edges);
            edges = rows_from("", NULL);
        }
    }
    ck_assert_int_eq(sequence->count, STEPS);
    int64_t wrong = 0;
    for (int32_t t = 0; t < STEPS; t++) {
        for (int32_t a = 0; a < NODES; a++) {
            for (int32_t b = 0; b < NODES; b++) {
                wrong += snapshot_weight(&sequence->snapshots[t], node_of(sequence, a),
                                         node_of(sequence, b)) != dense[t][a][b];
            }
        }
    }
    ck_assert_int_eq(wrong, 0);
    dynemb_edges_free(edges);
    dynemb_sequence_free(sequence);
    dynemb_options_free(options);
}
END_TEST

START_TEST(a_hub_keeps_its_neighbours_in_order) {
    enum { LEAVES = 100000 };
    static int64_t hubs[LEAVES];
    static int64_t leaves[LEAVES];
    for (int64_t i = 0; i < LEAVES; i++) {
        leaves[i] = 1 + i * 7919 % LEAVES;
    }
    dynemb_edges *edges = NULL;
    dynemb_sequence *sequence = NULL;
    assert_ok(dynemb_edges_create(NULL, &edges));
    assert_ok(dynemb_edges_add_ids(edges, LEAVES, leaves, hubs, NULL, NULL, NULL));
    assert_ok(dynemb_sequence_create(edges, NULL, &sequence));
    const snapshot *star = &sequence->snapshots[0];
    ck_assert_int_eq(snapshot_degree(star, 0), LEAVES);
    int64_t wrong = 0;
    for (int32_t leaf = 1; leaf <= LEAVES; leaf++) {
        wrong += star->neighbours[leaf - 1] != leaf || node_of(sequence, leaf) != leaf;
    }
    ck_assert_int_eq(wrong, 0);
    dynemb_sequence_free(sequence);
    dynemb_edges_free(edges);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_snapshot_equals_its_dense_table, 0, 5);
    tcase_add_loop_test(tests, a_stream_equals_its_dense_tables, 0, 3);
    tcase_add_test(tests, a_hub_keeps_its_neighbours_in_order);
}
