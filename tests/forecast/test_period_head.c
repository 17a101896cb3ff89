#include "forecast/period_stream.h"

enum { NODES = 200 };

typedef struct {
    double all;        /* the sum of all scores */
    double local, far; /* the mean score of new pairs within a community, and of other new pairs */
} score_totals;

static score_totals totals_of(stream *s) {
    double sums[3] = {0};
    double counts[3] = {0};
    bool are_sound = true;
    for (int32_t a = 0; a < s->nodes; a++) {
        const double *scores = scores_from(s, a, false);
        for (int32_t b = 0; b < s->nodes; b++) {
            are_sound &= can_link(s, a, b) ? scores[b] > 0 && scores[b] < 1 : scores[b] == 0;
            int32_t group = was_linked(s, a, b) ? 2 : a / COMMUNITY != b / COMMUNITY;
            sums[group] += is_listed(s, a, b) ? scores[b] : 0;
            counts[group] += is_listed(s, a, b);
        }
    }
    ck_assert(are_sound);
    return (score_totals){sums[0] + sums[1] + sums[2], sums[0] / counts[0], sums[1] / counts[1]};
}

/* The distinct pairs of the day that comes next. */
static double coming_links(stream *s) {
    bool *linked = pool_take(&s->pool, (int64_t)s->nodes * s->nodes, sizeof *linked);
    double links = 0;
    for (int64_t i = s->taken; i < s->count && s->events[i].time < s->context.now + DAY; i++) {
        bool *pair = &linked[s->events[i].source * s->nodes + s->events[i].target];
        links += !*pair;
        *pair = true;
    }
    return links;
}

/* The mean score of the pairs of the last day's events. */
static double score_of_returning(stream *s) {
    double sum = 0;
    int64_t i = s->taken - 1;
    for (; s->events[i].time >= s->context.now - DAY; i--) {
        sum += score_of(s, s->events[i].source, s->events[i].target);
    }
    return sum / (double)(s->taken - 1 - i);
}

START_TEST(scores_follow_the_rules_of_the_stream) {
    stream *s = stream_create((network_kind)_i, 2 * NODES, 1);
    stream_add_days(s, 11, 200, 0.6, 0.8);
    stream_update(s, 10);
    score_totals totals = totals_of(s);
    ck_assert_double_eq_tol(totals.all / coming_links(s), 1, 0.1);
    ck_assert_double_gt(totals.local, 10 * totals.far);
    ck_assert_double_eq_tol(score_of_returning(s), 0.62, 0.1);
    stream_free(s);
}
END_TEST

START_TEST(only_a_directed_pair_has_two_scores) {
    stream *s = stream_create((network_kind)_i, NODES, 1);
    stream_add_days(s, 6, 900, 0.6, 0.3); /* so that many nodes have more partners than ties */
    stream_update(s, 6);
    double forward = 0;
    double backward = 0;
    for (int64_t i = s->last_day_start; i < s->count; i++) {
        int32_t a = s->events[i].source;
        int32_t b = s->events[i].target;
        forward += score_of(s, a, b);
        backward += score_of(s, b, a);
        ck_assert(s->kind == DIRECTED ||
                  score_of(s, a, (b + 2) % NODES) == score_of(s, (b + 2) % NODES, a));
    }
    ck_assert(s->kind == DIRECTED ? backward < forward / 3 : backward == forward);
    ck_assert_double_eq(scores_from(s, 4, false)[7], score_of(s, 4, 7));
    ck_assert_double_gt(score_of(s, 0, 1), score_of(s, -1, -1));
    ck_assert_double_gt(score_of(s, -1, -1), 0);
    stream_free(s);
}
END_TEST

enum { WHOLE_DAYS, TRICKLED, OBSERVED, WAYS };

START_TEST(the_head_learns_a_new_rule_however_the_events_come) {
    stream *s = stream_create(UNDIRECTED, 2 * NODES, 1);
    stream_add_days(s, 3, 300, 0, 0);
    stream_add_days(s, 10, 100, 0.7, 0.9);
    stream_update(s, 3);
    ck_assert_double_lt(score_of_returning(s), 0.1);
    for (int32_t day = 4; day <= 13; day++) {
        for (int32_t part = 4; _i == TRICKLED && part > 0; part--) {
            stream_update(s, day - part / 5.0);
        }
        if (_i == OBSERVED) {
            stream_observe(s, day);
        }
        stream_update(s, day);
    }
    score_totals totals = totals_of(s);
    ck_assert_double_eq_tol(score_of_returning(s), 0.7, 0.12);
    ck_assert_double_gt(totals.local, 2.5 * totals.far);
    stream_free(s);
}
END_TEST

START_TEST(the_sum_holds_steady_through_an_open_period) {
    stream *s = stream_create(UNDIRECTED, NODES, 1);
    stream_add_days(s, 12, 200, 0.5, 0.5);
    stream_update(s, 10);
    double before = totals_of(s).all;
    for (int32_t part = 1; part <= 6; part++) {
        (_i ? stream_observe : stream_update)(s, 10 + part / 4.0);
        ck_assert_double_eq_tol(totals_of(s).all / before, 1, 0.12);
    }
    stream_free(s);
}
END_TEST

START_TEST(a_sliver_of_a_first_period_throws_nothing) {
    stream *s = stream_create(UNDIRECTED, NODES, 1);
    stream_add_days(s, 3, 500, 0.1, 0.8);
    stream_advance(s, 0.97);
    s->context.now = 0;
    stream_update(s, 2);
    ck_assert_double_eq_tol(totals_of(s).all / coming_links(s), 1, 0.25);
    stream_free(s);
}
END_TEST

START_TEST(the_day_after_a_weekend_is_a_working_day) {
    stream *s = stream_create(UNDIRECTED, NODES, 1);
    for (int32_t week = 0; week < 4; week++) {
        stream_add_days(s, 5, 300, 0, 0.8);
        stream_add_days(s, 2, 20, 0, 0.8);
    }
    for (int32_t day = 18; day < 23; day++) {
        stream_update(s, day);
        ck_assert_double_eq_tol(totals_of(s).all / coming_links(s), 1, 0.2);
    }
    stream_free(s);
}
END_TEST

START_TEST(one_snapshot_or_one_edge_gives_a_forecast) {
    stream *s = stream_create((network_kind)(_i / 2), NODES, 1);
    stream_add_days(s, 1, _i % 2 ? 1 : 500, 0, 0.9);
    for (int64_t i = 0; i < s->count; i++) {
        s->events[i].time = 0;
    }
    stream_update(s, 1);
    score_totals totals = totals_of(s);
    ck_assert_double_gt(score_of(s, s->events[0].source, s->events[0].target), totals.local);
    ck_assert(s->count == 1 || totals.local > 2 * totals.far);
    stream_free(s);
}
END_TEST

/* Most nodes have had too few events for paths to show their community. */
START_TEST(vectors_count_as_far_as_they_predict) {
    stream *s = stream_create(UNDIRECTED, 3 * NODES, 1);
    stream_add_days(s, 4, 150, 0, 0.9);
    s->context.vectors = matrix_take(&s->pool, s->nodes, s->nodes / COMMUNITY);
    for (int32_t node = 0; node < s->nodes; node++) {
        int32_t width = s->context.vectors.width;
        matrix_row(s->context.vectors, node)[_i ? node / COMMUNITY : node % width] = 1;
    }
    stream_update(s, 4);
    score_totals with = totals_of(s);
    s->context.vectors = (matrix){0};
    score_totals without = totals_of(s);
    double gain = with.local / with.far / (without.local / without.far);
    ck_assert_msg(_i ? gain > 4 : fabs(log(gain)) < 0.4, "gain %g", gain);
    stream_free(s);
}
END_TEST

/* The second has more threads, and is stored and restored in the middle of a period. */
START_TEST(threads_and_storing_change_no_score) {
    stream *both[] = {stream_create((network_kind)_i, NODES, 1),
                      stream_create((network_kind)_i, NODES, 3)};
    for (int32_t i = 0; i < 2; i++) {
        stream_add_days(both[i], 6, 400, 0.5, 0.8);
        stream_update(both[i], 4);
        stream_update(both[i], 4.3);
    }
    archive store = {0};
    forecaster *stored = both[1]->f;
    forecaster_store(stored, &store);
    both[1]->f = forecaster_restore(&store, &both[1]->context);
    assert_ok(store.status);
    for (int32_t i = 0; i < 2; i++) {
        stream_update(both[i], 4.6);
        stream_update(both[i], 5);
    }
    ck_assert_double_eq(totals_of(both[0]).all, totals_of(both[1]).all);
    stream_free(both[0]);
    stream_free(both[1]);
    archive_release(&store);
    forecaster_free(stored);
}
END_TEST

START_TEST(unsound_numbers_are_refused) {
    stream *s = stream_create(UNDIRECTED, NODES, 1);
    stream_add_days(s, 3, 100, 0.5, 0.8);
    stream_update(s, 3);
    period_head *head = &s->f->period;
    double *numbers[] = {&head->odds.linear[0].weights[2], &head->odds.linear[1].evidence[0],
                         &head->odds.blend[1].usual_positives, &head->shift, &head->links};
    const double unsound[] = {1e300, -1e3, -1, 1e9, 0};
    if (_i < COUNT_OF(numbers)) {
        *numbers[_i] = unsound[_i];
    } else {
        *(_i % 2 ? &head->panel.pairs[0].target : &s->f->favourites.nodes[0][0]) = NODES;
    }
    archive store = {0};
    forecaster_store(s->f, &store);
    ck_assert_ptr_null(forecaster_restore(&store, &s->context));
    ck_assert_int_eq(store.status, DYNEMB_BAD_MODEL);
    archive_release(&store);
    stream_free(s);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, scores_follow_the_rules_of_the_stream, 0, NETWORK_KINDS);
    tcase_add_loop_test(tests, only_a_directed_pair_has_two_scores, 0, NETWORK_KINDS);
    tcase_add_loop_test(tests, the_head_learns_a_new_rule_however_the_events_come, 0, WAYS);
    tcase_add_loop_test(tests, the_sum_holds_steady_through_an_open_period, 0, 2);
    tcase_add_test(tests, a_sliver_of_a_first_period_throws_nothing);
    tcase_add_test(tests, the_day_after_a_weekend_is_a_working_day);
    tcase_add_loop_test(tests, one_snapshot_or_one_edge_gives_a_forecast, 0, 2 * NETWORK_KINDS);
    tcase_add_loop_test(tests, vectors_count_as_far_as_they_predict, 0, 2);
    tcase_add_loop_test(tests, threads_and_storing_change_no_score, 0, NETWORK_KINDS);
    tcase_add_loop_test(tests, unsound_numbers_are_refused, 0, 7);
}
