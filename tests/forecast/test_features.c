#include "forecast/features.h"
#include "forecast/next_candidates.h"
#include "support/streams.h"

static stream whole;
static history past;
static reach from;
static real rows[STREAM_NODES][EVENT_FEATURES];

static const int32_t SOURCES[] = {0, 8, 60, 140};

static double logged(double amount) {
    return 0.25 * log1p(amount);
}

static double closeness(double span) {
    return logged(128 / (0x1p-20 + span));
}

/* Describes every node as a target, a little after the last event. Returns that time. */
static double describe_all(int32_t source, matrix vectors) {
    int32_t targets[STREAM_NODES];
    for (int32_t node = 0; node < STREAM_NODES; node++) {
        targets[node] = node;
    }
    reach_move(&from, &past, source, past.newest + 0.01);
    features_describe_events(&from, vectors, STREAM_NODES, targets, rows[0]);
    return from.time;
}

static void check_trace(const real *found, int32_t source, int32_t target, double now) {
    trace events = stream_trace(&whole, &past, source, target);
    bool is_in_period[32] = {false};
    for (int64_t i = 0; i < whole.count; i++) {
        double ago = floor(now) - floor(whole.events[i].time / STREAM_PERIOD);
        if (ago < 32 && stream_matches(&whole, whole.events[i], source, target)) {
            is_in_period[(int32_t)ago] = true;
        }
    }
    double halved = 0;
    int32_t of_12 = 0;
    for (int32_t ago = 0; ago < 32; ago++) {
        halved += is_in_period[ago] ? ldexp(32, -ago) : 0;
        of_12 += is_in_period[ago] && ago < 12;
    }
    for (int32_t k = 0; k < RATES; k++) {
        assert_near(found[TRACE_SUMS + k],
                    logged(10 * events.sums[k] * exp(-past.rates[k] * (now - events.last))));
    }
    assert_near(found[TRACE_RECENCY], events.count > 0 ? closeness(now - events.last) : 0);
    assert_near(found[TRACE_YOUTH],
                events.count > 0 ? closeness(now - events.last + events.span) : 0);
    assert_near(found[TRACE_PACE], events.gap > 0 ? closeness(events.gap) : 0);
    assert_near(found[TRACE_COUNT], logged(pow(events.count, 2)));
    assert_near(found[TRACE_PERIODS_HALVED], logged(halved));
    assert_near(found[TRACE_PERIODS_OF_12], logged(4 * of_12 * of_12));
}

START_TEST(traces_are_described_as_the_events_say) {
    stream_make(&whole, _i);
    stream_history(&whole, whole.events, whole.count, &past);
    for (const int32_t *source = SOURCES; source < SOURCES + COUNT_OF(SOURCES); source++) {
        double now = describe_all(*source, (matrix){0});
        trace sent = stream_trace(&whole, &past, *source, ANYONE);
        check_trace(rows[1] + FEATURE_SOURCE_SENT, *source, ANYONE, now);
        for (int32_t target = 0; target < STREAM_NODES; target += 1 + target / 30) {
            const real *row = rows[target];
            check_trace(row + FEATURE_PAIR, *source, target, now);
            check_trace(row + FEATURE_TARGET_RECEIVED, ANYONE, target, now);
            trace pair = stream_trace(&whole, &past, *source, target);
            trace back = _i == DIRECTED ? stream_trace(&whole, &past, target, *source) : (trace){0};
            assert_near(row[FEATURE_REVERSE_RECENCY],
                        back.count > 0 ? closeness(now - back.last) : 0);
            assert_near(row[FEATURE_SHARE_OF_SOURCE],
                        logged(1000.0 * pair.count / (1 + sent.count)));
            ck_assert((row[FEATURE_LINKED] > 0) == (pair.count > 0));
            ck_assert((row[FEATURE_IS_LAST_OF_SOURCE] > 0) ==
                      (pair.count > 0 && pair.last == sent.last));
            ck_assert((row[FEATURE_REVERSE_IS_NEWER] > 0) ==
                      (back.count > 0 && back.last > pair.last));
            ck_assert((row[FEATURE_LOOP] > 0) == (target == *source));
        }
    }
    history_release(&past);
}
END_TEST

/* The step from a node along its tie with another, or 0 if it keeps no such tie. */
static double step_between(int32_t node, int32_t other, int32_t weighting, double now) {
    const node_record *record = history_node(&past, node);
    for (int32_t i = 0; i < record->ties.count; i++) {
        tie entry = history_ties(&past, record)[i];
        const double steps[WEIGHTINGS] = {1, entry.strength,
                                          entry.strength / (1 + 8 * (now - entry.last)),
                                          entry.strength / (1 + (now - entry.last) / 2)};
        if (entry.node == other) {
            return steps[weighting];
        }
    }
    return 0;
}

static double pairs_of(int32_t node) {
    int32_t sent = history_role(&past, node, SENDER)->partners;
    return fmax(1, sent + (past.directed ? history_role(&past, node, RECEIVER)->partners : 0));
}

START_TEST(paths_are_the_sums_over_all_nodes_between) {
    stream_make(&whole, _i);
    stream_history(&whole, whole.events, whole.count, &past);
    for (int32_t i = 0; i < COUNT_OF(SOURCES) * WEIGHTINGS; i++) {
        int32_t source = SOURCES[i / WEIGHTINGS];
        int32_t k = i % WEIGHTINGS;
        double now = describe_all(source, (matrix){0});
        for (int32_t target = 0; target < STREAM_NODES; target += 7) {
            double two = 0;
            double three = 0;
            for (int32_t x = 0; x < STREAM_NODES; x++) {
                double first = step_between(source, x, k, now) / pairs_of(x);
                two += first * step_between(target, x, k, now);
                for (int32_t y = 0; first > 0 && y < STREAM_NODES; y++) {
                    three += y == source ? 0
                                         : first * step_between(x, y, k, now) / pairs_of(y) *
                                               step_between(target, y, k, now);
                }
            }
            double ends = sqrt(pairs_of(source) * pairs_of(target));
            assert_near(rows[target][FEATURE_TWO_STEPS + k], logged(1e3 * two / ends));
            assert_near(rows[target][FEATURE_THREE_STEPS + k], logged(1e5 * three / ends));
        }
    }
    history_release(&past);
}
END_TEST

/* After node 1, two sources went to 2 at once, and one of them then to 3. Source 12 is at 1 now. */
START_TEST(who_came_next_is_a_share_of_the_events_before) {
    const edge_row events[] = {{10, 1, 1, 1}, {10, 2, 2, 1}, {11, 1, 3, 1},
                               {11, 2, 4, 1}, {11, 3, 5, 1}, {12, 1, 6, 1}};
    stream_make(&whole, DIRECTED);
    stream_history(&whole, events, COUNT_OF(events), &past);
    real data[4][2] = {{0, 0}, {3, 4}, {0, 0}, {-4, 0}};
    describe_all(12, (matrix){0});
    assert_near(rows[2][FEATURE_FOLLOWS + FOLLOWS_LAST_AT_ONCE], logged(1000 * 2 / 4.0));
    assert_near(rows[3][FEATURE_FOLLOWS + FOLLOWS_LAST_AT_ONCE], 0);
    assert_near(rows[3][FEATURE_FOLLOWS + FOLLOWS_LAST_SOON], logged(1000 * 1 / 4.0));
    describe_all(11, (matrix){0});
    assert_near(rows[2][FEATURE_FOLLOWS + FOLLOWS_ANY_AT_ONCE], logged(1000 * 2 / 4.0 / 3));
    assert_near(rows[2][FEATURE_RECENT_RANK], logged(500 / 4.0));

    describe_all(1, (matrix){data[0], 4, 2});
    assert_near(rows[3][FEATURE_COSINE], -0.6);
    ck_assert(rows[3][FEATURE_HAS_VECTORS] == 1 && rows[2][FEATURE_HAS_VECTORS] == 0 &&
              rows[4][FEATURE_HAS_VECTORS] == 0);
    history_release(&past);
}
END_TEST

/* Few events leave small nodes, from which the third step is drawn; many leave full lists of ties.
 */
START_TEST(candidates_are_drawn_as_often_as_their_chances_say) {
    enum { DRAWS = 4000 };
    static candidates drawn;
    const candidate_plan plan = {.ties = 1,
                                 .recent = 1,
                                 .two_steps = 3,
                                 .follows = 2,
                                 .three_steps = 8,
                                 .partners = 4,
                                 .latest = 1.5F,
                                 .popular = 3,
                                 .any = 5};
    stream_make(&whole, _i % STREAM_KINDS);
    stream_history(&whole, whole.events, _i < STREAM_KINDS ? 300 : whole.count, &past);
    for (const int32_t *source = SOURCES; source < SOURCES + 2; source++) {
        reach_move(&from, &past, *source, past.newest + 0.01);
        int32_t times[STREAM_NODES] = {0};
        double chances[STREAM_NODES] = {0};
        for (int32_t draw = 0; draw < DRAWS; draw++) {
            candidates_draw(&drawn, &from, whole.sides, &plan, random_seeded(draw));
            for (int32_t i = 0; i < drawn.count; i++) {
                times[drawn.nodes[i]]++;
                chances[drawn.nodes[i]] = drawn.chances[i];
            }
        }
        for (int32_t node = 0; node < STREAM_NODES; node++) {
            bool is_target = history_damping(&past, node) > 0 &&
                             is_possible_event(&past, whole.sides, *source, node);
            ck_assert((times[node] > 0) == is_target);
            double deviation = sqrt(DRAWS * chances[node] * (1 - chances[node]));
            ck_assert_double_eq_tol(times[node], DRAWS * chances[node], 1 + 4.5 * deviation);
        }
    }
    history_release(&past);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, traces_are_described_as_the_events_say, 0, STREAM_KINDS);
    tcase_add_loop_test(tests, paths_are_the_sums_over_all_nodes_between, 0, STREAM_KINDS);
    tcase_add_test(tests, who_came_next_is_a_share_of_the_events_before);
    tcase_add_loop_test(tests, candidates_are_drawn_as_often_as_their_chances_say, 0,
                        2 * STREAM_KINDS);
}
