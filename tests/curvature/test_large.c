/* What shows only in large networks: estimates, threads, progress and cancellation. */
#include "curvature/estimate.h"
#include "curvature/exact.h"
#include "curvature/plan.h"
#include "measured.h"
#include "sequence/sequence.h"

#include <math.h>
#include <pthread.h>

static dynemb_sequence *network_with_hub(int32_t nodes) {
    dynemb_edges *rows = network_power_law_rows(nodes, 2 * (int64_t)nodes, 1, 1);
    network_add_hub(rows, nodes / 2, 0);
    dynemb_sequence *sequence = NULL;
    assert_ok(dynemb_sequence_create(rows, NULL, &sequence));
    dynemb_edges_free(rows);
    return sequence;
}

static double mean_difference(const measured_edges *a, const measured_edges *b) {
    double sum = 0;
    for (int64_t i = 0; i < a->count; i++) {
        sum += fabs(a->values[i] - b->values[i]);
    }
    return sum / (double)a->count;
}

START_TEST(auto_is_exact_in_a_small_network) {
    dynemb_sequence *sequence = network_power_law(500, 8000, 2, 1);
    measured_edges exact = measure(sequence, "");
    measured_edges bounded = measure(sequence, "curvature=auto");
    ck_assert(have_same_values(&exact, &bounded));
    pool_release(&exact.pool);
    pool_release(&bounded.pool);
    dynemb_sequence_free(sequence);
}

START_TEST(auto_estimates_a_hub_alike_at_any_thread_count) {
    dynemb_sequence *sequence = network_with_hub(12000);
    measured_edges exact = measure(sequence, "");
    measured_edges alone = measure(sequence, "curvature=auto threads=1");
    measured_edges shared = measure(sequence, "curvature=auto threads=3");
    ck_assert(have_same_values(&alone, &shared));
    ck_assert_double_gt(mean_difference(&alone, &exact), 0);
    ck_assert_double_lt(mean_difference(&alone, &exact), 0.02);
    pool_release(&exact.pool);
    pool_release(&alone.pool);
    pool_release(&shared.pool);
    dynemb_sequence_free(sequence);
}

/* Every edge is estimated here, as it would be in a far larger network. */
START_TEST(estimates_are_close) {
    double idleness = _i % 2 * 0.4;
    dynemb_sequence *sequence =
        _i < 2 ? network_power_law(1000, 15000, 1, 1)
               : network_planted((planted_network){.nodes = 600, .snapshots = 1, .degree = 30});
    twin_graph graph;
    sketch view;
    exact_solver solver = {0};
    assert_ok(twins_merge(&graph, &sequence->snapshots[0]));
    assert_ok(sketch_create(&view, &graph, sketch_profiles(&graph, &graph.pool)));
    assert_ok(exact_create(&solver, &graph));
    double *values = pool_take(&graph.pool, graph.offsets[graph.nodes], sizeof *values);
    double error = 0;
    int64_t count = 0;
    for (int32_t hub = 0; hub < graph.nodes; hub++) {
        for (int64_t arc = graph.offsets[hub]; arc < graph.hub_ends[hub]; arc++, count++) {
            double exact = NAN;
            (void)exact_curvature(&solver, hub, graph.neighbours[arc], idleness, &exact);
            estimate_curvatures(&view, hub, arc, arc + 1, idleness, values);
            error += fabs(values[arc] - exact);
        }
    }
    ck_assert_double_lt(error / (double)count, 0.02);
    exact_release(&solver);
    pool_release(&view.pool);
    pool_release(&graph.pool);
    dynemb_sequence_free(sequence);
}

static double planned_work_per_edge(int32_t nodes, bool bounded) {
    dynemb_sequence *sequence = network_with_hub(nodes);
    twin_graph graph;
    edge_plan plan;
    assert_ok(twins_merge(&graph, &sequence->snapshots[0]));
    assert_ok(plan_create(&plan, &graph, bounded));
    double work = (double)plan.work / (double)dynemb_sequence_edge_count(sequence);
    plan_release(&plan);
    pool_release(&graph.pool);
    dynemb_sequence_free(sequence);
    return work;
}

START_TEST(a_hub_adds_no_work_to_an_edge_under_auto) {
    ck_assert_double_gt(planned_work_per_edge(100000, false),
                        5 * planned_work_per_edge(10000, false));
    ck_assert_double_lt(planned_work_per_edge(100000, true),
                        1.3 * planned_work_per_edge(10000, true));
}

typedef struct {
    pthread_t caller;
    int64_t done, total;
    int32_t calls, cancel_at;
} watcher;

static int32_t watch(void *context, const char *stage, int64_t done, int64_t total) {
    watcher *seen = context;
    ck_assert(pthread_equal(pthread_self(), seen->caller));
    ck_assert_str_eq(stage, "curvature");
    ck_assert(seen->done <= done && done <= total);
    seen->done = done;
    seen->total = total;
    return ++seen->calls == seen->cancel_at;
}

START_TEST(progress_rises_on_the_callers_thread_and_can_cancel) {
    dynemb_sequence *sequence = network_power_law(2000, 24000, 2, 1);
    measured_edges alone = measure(sequence, "threads=1");
    measured_edges shared = measure(sequence, "threads=3");
    ck_assert(have_same_values(&alone, &shared));
    dynemb_options *options = options_from("threads=2");
    watcher whole = {.caller = pthread_self()};
    assert_ok(dynemb_curvature(sequence, options, watch, &whole, shared.values, shared.count));
    ck_assert(whole.done == shared.count && whole.total == shared.count);

    assert_ok(dynemb_options_set(options, "threads", "1"));
    watcher cut_short = {.caller = pthread_self(), .cancel_at = 3};
    ck_assert_int_eq(
        dynemb_curvature(sequence, options, watch, &cut_short, shared.values, shared.count),
        DYNEMB_CANCELLED);
    ck_assert(cut_short.calls == 3 && 0 < cut_short.done && cut_short.done < shared.count);
    ck_assert(have_same_values(&alone, &shared));
    dynemb_options_free(options);
    pool_release(&alone.pool);
    pool_release(&shared.pool);
    dynemb_sequence_free(sequence);
}

START_TEST(bad_arguments_are_refused) {
    dynemb_sequence *sequence = NETWORK({0, 1, 0, 1}, {1, 2, 0, 1});
    dynemb_options *options = options_from("curvature=none");
    double values[2];
    assert_fails(dynemb_curvature(NULL, NULL, NULL, NULL, values, 2), DYNEMB_BAD_ARGUMENT,
                 "sequence");
    assert_fails(dynemb_curvature(sequence, NULL, NULL, NULL, values, 1), DYNEMB_SHORT_BUFFER, "2");
    assert_fails(dynemb_curvature(sequence, options, NULL, NULL, values, 2), DYNEMB_BAD_OPTION,
                 "exact or auto");
    dynemb_options_free(options);
    dynemb_sequence_free(sequence);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, auto_is_exact_in_a_small_network);
    tcase_add_test(tests, auto_estimates_a_hub_alike_at_any_thread_count);
    tcase_add_loop_test(tests, estimates_are_close, 0, 4);
    tcase_add_test(tests, a_hub_adds_no_work_to_an_edge_under_auto);
    tcase_add_test(tests, progress_rises_on_the_callers_thread_and_can_cancel);
    tcase_add_test(tests, bad_arguments_are_refused);
}
