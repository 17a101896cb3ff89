/* Lists of the best targets, against scoring every pair. */
#include "forecast/period_stream.h"

enum { TOP = 10 };

static stream *fitted(network_kind kind, int32_t nodes, int32_t threads) {
    stream *s = stream_create(kind, nodes, threads);
    stream_add_days(s, 7, nodes, 0.4, 0.7);
    stream_update(s, 6);
    stream_observe(s, 6.3);
    return s;
}

static forecast_list list_take(stream *s, int64_t capacity) {
    int32_t *ends = pool_take(&s->pool, capacity, 2 * sizeof *ends);
    return (forecast_list){ends, ends + capacity, pool_take(&s->pool, capacity, sizeof(double)), 0};
}

static forecast_list top_of_node(stream *s, forecast_query query, int32_t node) {
    forecast_list list = list_take(s, query.top);
    query.at = s->context.now;
    assert_ok(forecaster_top_of_nodes(s->f, &s->context, query, 1, &node, &list, &s->team,
                                      (progress_sink){0}));
    return list;
}

static forecast_list top_of_network(stream *s, forecast_query query) {
    forecast_list list = list_take(s, query.top);
    assert_ok(
        forecaster_top_of_network(s->f, &s->context, query, &list, &s->team, (progress_sink){0}));
    return list;
}

/* Checks a list against its source's scores, and counts its entries that belong in it. */
static int32_t count_true_best(stream *s, forecast_query query, int32_t source,
                               const double *scores) {
    ranked_pair heap[TOP];
    top_k best = {heap, 0, TOP};
    for (int32_t target = 0; target < s->nodes; target++) {
        if (!query.only_new || !was_linked(s, source, target)) {
            top_k_offer(&best, (ranked_pair){scores[target], source, target});
        }
    }
    forecast_list list = top_of_node(s, query, source);
    ck_assert_int_eq(list.count, TOP);
    int32_t found = 0;
    for (int32_t i = 0; i < TOP; i++) {
        ck_assert(list.sources[i] == source && list.scores[i] == scores[list.targets[i]]);
        ck_assert(i == 0 ||
                  (list.scores[i] <= list.scores[i - 1] && list.targets[i] != list.targets[i - 1]));
        ck_assert(!query.only_new || !was_linked(s, source, list.targets[i]));
        found += list.scores[i] >= top_k_bar(&best);
    }
    return found;
}

START_TEST(lists_of_nodes_hold_the_true_best) {
    enum { SOURCES = 30 };
    stream *s = fitted((network_kind)_i, 5000, 1);
    for (int32_t next = 0; next < 2; next++) {
        int32_t found = 0;
        for (int32_t i = 0; i < SOURCES; i++) {
            int32_t source = 5 * i * i;
            const double *scores = scores_from(s, source, next);
            found += count_true_best(s, (forecast_query){TOP, false, .next = next}, source, scores);
            found += count_true_best(s, (forecast_query){TOP, true, .next = next}, source, scores);
        }
        ck_assert_msg(found >= 0.99 * 2 * SOURCES * TOP, "next %d: found %d", next, found);
    }
    stream_free(s);
}
END_TEST

START_TEST(the_list_of_the_network_holds_the_true_best) {
    enum { PAIRS = 100 };
    stream *s = fitted((network_kind)_i, 600, 1);
    top_k best[] = {top_k_take(&s->pool, PAIRS), top_k_take(&s->pool, PAIRS)};
    for (int32_t a = 0; a < s->nodes; a++) {
        const double *scores = scores_from(s, a, false);
        for (int32_t b = 0; b < s->nodes; b++) {
            for (int32_t only_new = 0; is_listed(s, a, b) && only_new < 2 - was_linked(s, a, b);
                 only_new++) {
                top_k_offer(&best[only_new], (ranked_pair){scores[b], a, b});
            }
        }
    }
    for (int32_t only_new = 0; only_new < 2; only_new++) {
        forecast_list list = top_of_network(s, (forecast_query){PAIRS, .only_new = only_new});
        ck_assert_int_eq(list.count, PAIRS);
        ck_assert_double_ge(list.scores[PAIRS - 2], top_k_bar(&best[only_new]));
        for (int32_t i = 0; i < PAIRS; i++) {
            ck_assert(is_listed(s, list.sources[i], list.targets[i]));
            ck_assert_double_eq(list.scores[i], score_of(s, list.sources[i], list.targets[i]));
        }
    }
    stream_free(s);
}
END_TEST

START_TEST(asking_for_more_than_there_are_gives_all) {
    const int64_t pairs[] = {40 * 39 / 2, 40 * 39, 20 * 20};
    const int64_t targets[] = {599, 599, 300};
    stream *small = fitted((network_kind)_i, 40, 1);
    ck_assert_int_eq(top_of_network(small, (forecast_query){.top = 5000}).count, pairs[_i]);
    stream *s = fitted((network_kind)_i, 600, 1);
    ck_assert_int_eq(top_of_node(s, (forecast_query){.top = 5000}, 3).count, targets[_i]);
    ck_assert_int_eq(top_of_node(s, (forecast_query){5000, .next = true}, 3).count,
                     targets[_i] + (_i == DIRECTED));
    stream_free(small);
    stream_free(s);
}
END_TEST

START_TEST(among_names_the_targets_and_may_hold_newcomers) {
    stream *s = fitted(BIPARTITE, 200, 1);
    const int32_t among[] = {7, -2, 8, 7, -1, 199, -4, -2};
    forecast_query query = {TOP, .next = _i, .among = among, .among_count = COUNT_OF(among)};
    const int32_t sources[] = {4, -1, 5, -2};
    for (int32_t i = 0; i < COUNT_OF(sources); i++) {
        forecast_list list = top_of_node(s, query, sources[i]);
        int32_t sum = 0;
        for (int64_t k = 0; k < list.count; k++) {
            ck_assert(list.sources[k] == sources[i] && list.scores[k] > 0);
            sum += list.targets[k];
        }
        ck_assert_int_eq(list.count, i < 2 ? 4 : 2);
        ck_assert_int_eq(sum, i < 2 ? 7 + 199 - 2 - 4 : 8 - 1);
    }
    query.top = 1000;
    ck_assert_int_eq(top_of_network(s, query).count, 6 * 100 - 2); /* 8 meets 7 and 199 once each */
    query.among_count = 0;
    ck_assert_int_eq(top_of_node(s, query, 4).count + top_of_network(s, query).count, 0);
    stream_free(s);
}
END_TEST

static int32_t cancel(void *context, const char *stage, int64_t done, int64_t total) {
    (void)context;
    (void)stage;
    return done < total;
}

START_TEST(threads_and_company_change_no_list_and_a_search_can_be_cancelled) {
    enum { NODES = 800 };
    stream *alone = fitted(UNDIRECTED, NODES, 1);
    stream *s = fitted(UNDIRECTED, NODES, 3);
    int32_t nodes[NODES];
    for (int32_t i = 0; i < NODES; i++) {
        nodes[i] = i;
    }
    forecast_query query = {.top = TOP};
    forecast_list all = list_take(s, (int64_t)NODES * TOP);
    assert_ok(forecaster_top_of_nodes(s->f, &s->context, query, NODES, nodes, &all, &s->team,
                                      (progress_sink){0}));
    for (int64_t i = 0; i < NODES; i += 37) {
        ck_assert_mem_eq(top_of_node(alone, query, nodes[i]).targets, all.targets + i * TOP,
                         TOP * sizeof(int32_t));
    }
    query.only_new = true;
    ck_assert_mem_eq(top_of_network(alone, query).scores, top_of_network(s, query).scores,
                     TOP * sizeof(double));
    progress_sink sink = {cancel, NULL};
    assert_fails(
        forecaster_top_of_nodes(s->f, &s->context, query, NODES, nodes, &all, &s->team, sink),
        DYNEMB_CANCELLED, "predicting");
    assert_fails(forecaster_top_of_network(s->f, &s->context, query, &all, &s->team, sink),
                 DYNEMB_CANCELLED, "predicting");
    stream_free(alone);
    stream_free(s);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, lists_of_nodes_hold_the_true_best, 0, NETWORK_KINDS);
    tcase_add_loop_test(tests, the_list_of_the_network_holds_the_true_best, 0, NETWORK_KINDS);
    tcase_add_loop_test(tests, asking_for_more_than_there_are_gives_all, 0, NETWORK_KINDS);
    tcase_add_loop_test(tests, among_names_the_targets_and_may_hold_newcomers, 0, 2);
    tcase_add_test(tests, threads_and_company_change_no_list_and_a_search_can_be_cancelled);
}
