/* The likeliest links, against scoring every pair. */
#include "traces/forecasts.h"

typedef struct {
    dynemb_sequence *sequence;
    trace_forecaster *f;
    int32_t nodes;
    double *scores; /* nodes x nodes */
    int32_t *thirds;
    forecast_list list;
} subject;

/* Takes over the sequence. */
static subject subject_of(dynemb_sequence *sequence, int64_t room) {
    subject made = {.sequence = sequence, .f = fitted(sequence, sequence->count)};
    made.nodes = made.f->view.nodes;
    made.scores = all_scores(made.f);
    made.thirds = zeros(made.nodes, sizeof *made.thirds);
    for (int32_t i = 0; 3 * i < made.nodes; i++) {
        made.thirds[i] = 3 * i;
    }
    made.list = (forecast_list){zeros(room, sizeof(int32_t)), zeros(room, sizeof(int32_t)),
                                zeros(room, sizeof(double)), 0};
    return made;
}

static void subject_release(subject *own) {
    free(own->list.sources);
    free(own->list.targets);
    free(own->list.scores);
    free(own->thirds);
    free(own->scores);
    trace_forecaster_free(own->f);
    dynemb_sequence_free(own->sequence);
}

enum { FILTERS = 4 };

/* Only new pairs or not, and among every third node or all. */
static forecast_query query_of(const subject *own, int32_t top, int32_t filter) {
    return (forecast_query){top, filter % 2 != 0, filter / 2 != 0 ? own->thirds : NULL,
                            divide_up(own->nodes, 3)};
}

/* 0 if the query rules the pair out. */
static double score_under(const subject *own, forecast_query query, int32_t source,
                          int32_t target) {
    bool is_out = (query.among != NULL && target % 3 != 0) ||
                  (query.only_new && outlook_find_pair(&own->f->view, source, target) >= 0);
    return is_out ? 0 : own->scores[source * own->nodes + target];
}

/* Of one source, or of all if that is -1: the pairs that score more than `bar`, each once. */
static int64_t count_above(const subject *own, forecast_query query, int32_t source, double bar) {
    int64_t count = 0;
    for (int32_t b = 0; b < own->nodes; b++) {
        count += source >= 0 && score_under(own, query, source, b) > bar;
        for (int32_t a = 0; source < 0 && a < b; a++) {
            count += fmax(score_under(own, query, a, b), score_under(own, query, b, a)) > bar;
        }
    }
    return count;
}

/* Checks entries `first` to `end` of the list, and counts the better pairs that they leave out. */
static int64_t count_missed(const subject *own, forecast_query query, int32_t source, int64_t first,
                            int64_t end) {
    const forecast_list *list = &own->list;
    bool *is_listed = zeros((int64_t)own->nodes * own->nodes, sizeof *is_listed);
    bool valid = true;
    int64_t above_last = 0;
    for (int64_t i = first; i < end; i++) {
        int32_t a = list->sources[i];
        int32_t b = list->targets[i];
        valid &= (source < 0 || a == source) && !is_listed[a * own->nodes + b];
        valid &= list->scores[i] > 0 && list->scores[i] == score_under(own, query, a, b);
        valid &= i == first || list->scores[i] <= list->scores[i - 1];
        is_listed[a * own->nodes + b] = is_listed[b * own->nodes + a] = true;
        above_last += list->scores[i] > list->scores[end - 1];
    }
    ck_assert(valid);
    free(is_listed);
    double bar = end - first == query.top ? list->scores[end - 1] : 0;
    return count_above(own, query, source, bar) - (bar > 0 ? above_last : end - first);
}

/* Each has more nodes than a group of candidates. */
START_TEST(searches_find_the_best_of_a_large_network) {
    enum { TOP = 10, SOURCES = 40, NETWORK_TOP = 50 };
    subject own = subject_of(
        _i == 0 ? network_power_law(900, 5000, 4, 1)
                : network_planted((planted_network){
                      .nodes = 700, .communities = 40, .degree = 3, .bipartite = _i == 2}),
        (int64_t)TOP * SOURCES);
    for (int32_t filter = 0; filter < FILTERS; filter++) {
        forecast_query query = query_of(&own, TOP, filter);
        assert_ok(
            trace_forecaster_top_of_nodes(own.f, query, SOURCES, own.thirds, &own.list, alone()));
        ck_assert_int_eq(own.list.count, (int64_t)TOP * SOURCES);
        int64_t missed = 0;
        for (int64_t i = 0; i < SOURCES; i++) {
            missed += count_missed(&own, query, own.thirds[i], i * TOP, (i + 1) * TOP);
        }
        ck_assert_int_le(missed, TOP * SOURCES / 50);
        query.top = NETWORK_TOP;
        assert_ok(trace_forecaster_top_of_network(own.f, query, &own.list, alone()));
        ck_assert_int_le(count_missed(&own, query, -1, 0, own.list.count), 2);
    }
    subject_release(&own);
}
END_TEST

START_TEST(asking_for_more_than_there_are_gives_all) {
    enum { TOP = 2000 };
    subject own = subject_of(network_planted((planted_network){.nodes = 25, .bipartite = _i}),
                             (int64_t)2 * TOP);
    for (int32_t filter = 0; filter < FILTERS; filter++) {
        forecast_query query = query_of(&own, TOP, filter);
        assert_ok(trace_forecaster_top_of_nodes(own.f, query, 2, own.thirds, &own.list, alone()));
        int64_t split = count_above(&own, query, own.thirds[0], 0);
        ck_assert_int_eq(count_missed(&own, query, own.thirds[0], 0, split), 0);
        ck_assert_int_eq(count_missed(&own, query, own.thirds[1], split, own.list.count), 0);
        assert_ok(trace_forecaster_top_of_network(own.f, query, &own.list, alone()));
        ck_assert_int_eq(count_missed(&own, query, -1, 0, own.list.count), 0);
        for (int64_t i = 0; _i != 0 && query.among == NULL && i < own.list.count; i++) {
            ck_assert_int_eq(nodes_sides(own.sequence->nodes)[own.list.sources[i]],
                             DYNEMB_SOURCE_SIDE);
        }
    }
    forecast_query among_none = {.top = TOP, .among = own.thirds};
    assert_ok(trace_forecaster_top_of_network(own.f, among_none, &own.list, alone()));
    ck_assert_int_eq(own.list.count, 0);
    subject_release(&own);
}
END_TEST

START_TEST(threads_change_no_answer) {
    enum { TOP = 30 };
    dynemb_sequence *sequence = network_power_law(600, 9000, 3, 1);
    int32_t ends[2][2][TOP];
    double scores[2][TOP];
    for (int32_t run = 0; run < 2; run++) {
        thread_team team;
        team_start(&team, 1 + 2 * run);
        trace_forecaster *f = trace_forecaster_create(1);
        forecast_list list = {ends[run][0], ends[run][1], scores[run], 0};
        assert_ok(trace_forecaster_finish(f, sequence, 0, (matrix){0}, &team));
        assert_ok(
            trace_forecaster_top_of_network(f, (forecast_query){TOP, _i, NULL, 0}, &list, &team));
        ck_assert_int_eq(list.count, TOP);
        team_stop(&team);
        trace_forecaster_free(f);
    }
    ck_assert_mem_eq(ends[0], ends[1], sizeof ends[0]);
    ck_assert_mem_eq(scores[0], scores[1], sizeof scores[0]);
    dynemb_sequence_free(sequence);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, searches_find_the_best_of_a_large_network, 0, 3);
    tcase_add_loop_test(tests, asking_for_more_than_there_are_gives_all, 0, 2);
    tcase_add_loop_test(tests, threads_change_no_answer, 0, 2);
}
