#include "support/streams.h"

#include <stdlib.h>

static stream whole;
static history past;

static bool is_near(double found, double expected) {
    return fabs(found - expected) <= 1e-5 + 1e-4 * fabs(expected);
}

static bool traces_agree(trace found, trace expected) {
    bool agree = found.count == expected.count && found.last == expected.last &&
                 found.periods == expected.periods && is_near(found.span, expected.span) &&
                 is_near(found.gap, expected.gap);
    for (int32_t k = 0; k < RATES; k++) {
        agree &= is_near(found.sums[k], expected.sums[k]);
    }
    return agree;
}

static void check_role(const history *made, int32_t node, node_role role) {
    const role_record *record = history_role(made, node, role);
    ck_assert(traces_agree(record->events, role == SENDER
                                               ? stream_trace(&whole, made, node, ANYONE)
                                               : stream_trace(&whole, made, ANYONE, node)));
    bool is_chained[STREAM_NODES] = {false};
    for (int32_t pair = record->newest_pair; pair >= 0;
         pair = history_next_pair(made, pair, node, role)) {
        is_chained[pair_partner(history_pair(made, pair), node)] = true;
    }
    int32_t partners = 0;
    double novelty[NOVELTY_RATES] = {0};
    for (int32_t other = 0; other < STREAM_NODES; other++) {
        int32_t source = role == SENDER ? node : other;
        int32_t target = role == SENDER ? other : node;
        trace pair = stream_trace(&whole, made, source, target);
        if (is_chained[other] != (pair.count > 0) ||
            !traces_agree(history_pair_trace(made, history_find(made, source, target).forward),
                          pair)) {
            ck_abort_msg("the pair %d, %d", source, target);
        }
        partners += pair.count > 0;
        for (int32_t k = 0; pair.count > 0 && k < NOVELTY_RATES; k++) {
            novelty[k] +=
                exp(-made->rates[novelty_rate(k)] * (record->events.last - pair.last + pair.span));
        }
    }
    ck_assert_int_eq(record->partners, partners);
    for (int32_t k = 0; k < NOVELTY_RATES; k++) {
        assert_near(record->novelty[k], novelty[k]);
    }
}

/* Every partner that is not a tie ranks below all that are. */
static void check_ties(const history *made, int32_t node) {
    const node_record *record = history_node(made, node);
    double lowest_kept = INFINITY;
    double highest_dropped = -INFINITY;
    int32_t partners = 0;
    for (int32_t other = 0; other < STREAM_NODES; other++) {
        trace out = stream_trace(&whole, made, node, other);
        trace in = made->directed ? stream_trace(&whole, made, other, node) : (trace){0};
        if (other == node || out.count + in.count == 0) {
            continue;
        }
        partners++;
        tie expected = {other, log1pf(out.sums[LASTING] + in.sums[LASTING]),
                        (float)fmax(out.last, in.last)};
        const tie *kept = NULL;
        for (int32_t i = 0; i < record->ties.count; i++) {
            kept =
                history_ties(made, record)[i].node == other ? history_ties(made, record) + i : kept;
        }
        if (kept != NULL) {
            ck_assert(is_near(kept->strength, expected.strength) && kept->last == expected.last);
            lowest_kept = fmin(lowest_kept, tie_priority(expected));
        } else {
            highest_dropped = fmax(highest_dropped, tie_priority(expected));
        }
    }
    ck_assert_int_eq(record->ties.count, min32(partners, MAX_TIES));
    ck_assert_double_le(highest_dropped, lowest_kept + 1e-4);
}

/* Against the events of `whole`, for the hubs and a sample of the others. */
static void check_history(const history *made) {
    for (int32_t node = 0; node < STREAM_NODES; node += 1 + node / 4) {
        check_role(made, node, SENDER);
        check_role(made, node, RECEIVER);
        check_ties(made, node);
    }
    ck_assert_int_eq(history_node(made, 0)->ties.count, MAX_TIES);
}

START_TEST(records_follow_their_definitions) {
    stream_make(&whole, _i);
    stream_history(&whole, whole.events, whole.count, &past);
    check_history(&past);
    ck_assert_int_eq(history_role(&past, -1, SENDER)->events.count, 0);
    ck_assert_int_eq(history_find(&past, STREAM_NODES + 5, -1).forward, -1);
    history_release(&past);
}
END_TEST

START_TEST(late_events_count_at_their_own_time) {
    static edge_row shuffled[STREAM_EVENTS];
    stream_make(&whole, _i);
    random_stream random = random_seeded(1);
    for (int64_t i = 0; i < whole.count; i++) {
        int64_t other = random_below(&random, i + 1);
        shuffled[i] = shuffled[other];
        shuffled[other] = whole.events[i];
    }
    stream_history(&whole, shuffled, whole.count, &past);
    check_history(&past);
    history_release(&past);
}
END_TEST

START_TEST(effects_mark_each_pair_once_a_period) {
    static event_effect effects[STREAM_EVENTS];
    stream_make(&whole, _i);
    history_begin(&past, _i == DIRECTED, _i == BIPARTITE, &whole.line, whole.events, whole.count);
    assert_ok(history_reserve(&past, STREAM_NODES, whole.count));
    history_observe(&past, &whole.line, whole.events, whole.count, effects);
    for (int64_t i = 0; i < whole.count; i += 7) {
        edge_row event = whole.events[i];
        int64_t period = (int64_t)(event.time / STREAM_PERIOD);
        bool is_first = event.source != event.target;
        bool were_known[2] = {false, false};
        for (const edge_row *before = whole.events; before < whole.events + i; before++) {
            bool is_earlier = before->time < (double)(period * STREAM_PERIOD);
            is_first &= is_earlier || !stream_matches(&whole, *before, event.source, event.target);
            for (int32_t end = 0; is_earlier && end < 2; end++) {
                int32_t node = end == 0 ? event.source : event.target;
                were_known[end] |= stream_matches(&whole, *before, node, ANYONE) ||
                                   stream_matches(&whole, *before, ANYONE, node);
            }
        }
        ck_assert(effects[i].period == period && effects[i].is_first_in_period == is_first);
        ck_assert(effects[i].ends_were_known == (is_first && were_known[0] && were_known[1]));
    }
    history_release(&past);
}
END_TEST

START_TEST(a_removed_node_leaves_no_trace) {
    enum { REMOVED = 2 };
    static history rest;
    stream_make(&whole, _i);
    stream_history(&whole, whole.events, whole.count, &past);
    int32_t renumbered[STREAM_NODES];
    for (int32_t node = 0; node < STREAM_NODES; node++) {
        renumbered[node] = node == REMOVED ? -1 : node - (node > REMOVED);
    }
    assert_ok(history_without(&past, renumbered, &rest));

    int64_t kept = 0;
    for (int64_t i = 0; i < whole.count; i++) {
        edge_row event = whole.events[i];
        if (event.source == REMOVED && event.target != REMOVED) {
            ck_assert_int_eq(history_node(&rest, renumbered[event.target])->followers.count, 0);
        } else if (event.source != REMOVED && event.target != REMOVED) {
            whole.events[kept++] = (edge_row){renumbered[event.source], renumbered[event.target],
                                              event.time, event.weight};
        }
    }
    whole.count = kept;
    check_history(&rest);
    for (int32_t node = 0; node < STREAM_NODES; node++) {
        const int32_t *recent = history_node(&rest, node)->recent;
        for (int32_t i = 0; i < RECENT_TARGETS && recent[i] >= 0; i++) {
            ck_assert_int_ge(history_find(&rest, node, recent[i]).forward, 0);
        }
    }
    history_release(&rest);
    history_release(&past);
}
END_TEST

/* Every source goes to node 0, and then every other one to node 1 and the rest each to a stranger.
 */
START_TEST(who_came_next_is_bounded_and_keeps_the_frequent) {
    enum { SOURCES = 2000, NODES = 2 + 2 * SOURCES };
    timeline line = timeline_begin(ROWS_TIMED, 0);
    history_begin(&past, true, false, &line, NULL, 0);
    for (int32_t i = 0; i < SOURCES; i++) {
        edge_row events[] = {{2 + i, 0, i, 1},
                             {2 + i, i % 2 == 1 ? 1 : 2 + SOURCES + i, i + 0.5, 1}};
        assert_ok(history_reserve(&past, NODES, 2));
        history_observe(&past, &line, events, 2, NULL);
    }
    const node_record *hub = history_node(&past, 0);
    ck_assert_int_eq(hub->followers.count, MAX_FOLLOWERS);
    ck_assert_int_lt(past.followers.entries.count, 2 * MAX_FOLLOWERS);
    int32_t times = 0;
    for (int32_t i = 0; i < hub->followers.count; i++) {
        follower entry = history_followers(&past, hub)[i];
        times += entry.node == 1 ? entry.at_once : 0;
    }
    ck_assert(times > 0.95 * SOURCES / 2 && times <= SOURCES / 2);
    history_release(&past);
}
END_TEST

START_TEST(time_scales_follow_the_period_and_the_grain) {
    timeline line = timeline_begin(ROWS_TIMED, 0);
    line.length.ticks = 7;
    edge_row days[40];
    for (int32_t i = 0; i < COUNT_OF(days); i++) {
        days[i] = (edge_row){0, 1, floor(i / 10.0), 1};
    }
    history_begin(&past, false, false, &line, days, 2);
    ck_assert_double_eq(past.grain, 0);
    assert_near(1 / past.rates[0], 1.0 / 4096);
    assert_near(1 / past.rates[LASTING - 1], 16);
    history_begin(&past, false, false, &line, days, COUNT_OF(days));
    assert_near(past.grain, 1.0 / 7);
    line = timeline_begin(ROWS_NUMBERED, 0);
    history_begin(&past, false, false, &line, days, 1);
    ck_assert_double_eq(past.grain, 1);
    assert_near(1 / past.rates[0], 0.25);
}
END_TEST

/* The archive's tensors lie in `past`, so damage to that is damage to them. */
static dynemb_status restored_status(int32_t nodes) {
    static history restored;
    archive store = {0};
    history_store(&past, &store);
    history_restore(&restored, &store, past.directed, past.bipartite, nodes);
    dynemb_status status = store.status;
    history_release(&restored);
    archive_release(&store);
    return status;
}

START_TEST(damaged_contents_are_refused) {
    stream_make(&whole, _i);
    stream_history(&whole, whole.events, whole.count, &past);
    pair_record *pair = (pair_record *)past.pairs.data + 5;
    node_record *node = past.nodes.data;
    role_record *role = past.roles.data;
    tie *first_tie = (tie *)past.ties.entries.data + node->ties.start;
    const int32_t not_a_number = 0x7fc00000;
    const struct {
        void *word;
        int32_t value;
    } damages[] = {{&pair->ends[1], STREAM_NODES},
                   {&pair->ends[0], -1},
                   {&pair->next_in_bucket, 5},
                   {&pair->next_of_end[1], 6},
                   {&pair->value, INT32_MIN + (int32_t)past.traces.count},
                   {&pair->value, not_a_number},
                   {past.buckets.data, (int32_t)past.pairs.count},
                   {&node->ties.count, MAX_TIES + 1},
                   {&node->ties.start, (int32_t)past.ties.entries.count - 1},
                   {&node->followers.start, -1},
                   {&node->recent[2], STREAM_NODES},
                   {&role->newest_pair, (int32_t)past.pairs.count},
                   {&role->events.sums[3], not_a_number},
                   {&((trace *)past.traces.data)->span, not_a_number},
                   {&first_tie->node, -1},
                   {&first_tie->last, not_a_number},
                   {past.followers.entries.data, STREAM_NODES},
                   {past.members[0].data, -1},
                   {past.damping.data, not_a_number},
                   {&past.latest[3], STREAM_NODES},
                   {&past.rates[0], not_a_number}};
    assert_ok(restored_status(STREAM_NODES));
    ck_assert_int_eq(restored_status(STREAM_NODES / 2), DYNEMB_BAD_MODEL);
    for (int32_t i = 0; i < COUNT_OF(damages); i++) {
        int32_t kept = 0;
        memcpy(&kept, damages[i].word, sizeof kept);
        memcpy(damages[i].word, &damages[i].value, sizeof kept);
        ck_assert_msg(restored_status(STREAM_NODES) == DYNEMB_BAD_MODEL, "damage %d", i);
        memcpy(damages[i].word, &kept, sizeof kept);
    }
    history_release(&past);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, records_follow_their_definitions, 0, STREAM_KINDS);
    tcase_add_loop_test(tests, late_events_count_at_their_own_time, 0, STREAM_KINDS);
    tcase_add_loop_test(tests, effects_mark_each_pair_once_a_period, 0, STREAM_KINDS);
    tcase_add_loop_test(tests, a_removed_node_leaves_no_trace, 0, STREAM_KINDS);
    tcase_add_test(tests, who_came_next_is_bounded_and_keeps_the_frequent);
    tcase_add_test(tests, time_scales_follow_the_period_and_the_grain);
    tcase_add_loop_test(tests, damaged_contents_are_refused, 0, STREAM_KINDS);
}
