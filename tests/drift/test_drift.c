#include "base/integers.h"
#include "drift/surprise.h"
#include "drift/trades.h"
#include "sequence/sequence.h"
#include "support/networks.h"
#include "support/testing.h"

#include <math.h>

static const double FALSE_ALARMS = 0.005;

/* ---- Planted trades ---- */

static trade_tally tally_of(trade_plan plan) {
    dynemb_sequence *base = network_power_law(4000, 20000, 1, 1);
    trade_tally tally = {0};
    for (plan.seed = 0; plan.seed < 2; plan.seed++) {
        plan.one_end = plan.seed == 1;
        run_trade(&tally, base->snapshots, dynemb_nodes_count(base->nodes), plan, FALSE_ALARMS);
    }
    dynemb_sequence_free(base);
    return tally;
}

static const trade_plan plans[] = {
    {.snapshots = 2}, {.snapshots = 4, .cumulative = true}, {.snapshots = DRIFT_SNAPSHOTS}};

START_TEST(nodes_that_trade_places_are_flagged) {
    trade_plan plan = plans[_i];
    plan.traders = 0.02;
    trade_tally tally = tally_of(plan);
    ck_assert_double_gt(tally.traders, 50);
    ck_assert_double_ge(tally.caught / tally.traders, 0.97);
    ck_assert_double_ge(tally.caught / tally.flagged, 0.97);
}
END_TEST

START_TEST(a_calm_step_and_the_step_after_a_trade_flag_few) {
    trade_plan plan = plans[_i];
    trade_tally calm = tally_of(plan);
    ck_assert_double_le(calm.flagged / calm.nodes, FALSE_ALARMS);
    plan.traders = 0.02;
    plan.since = 1;
    trade_tally after = tally_of(plan);
    ck_assert_double_le(after.flagged / after.nodes, FALSE_ALARMS);
}
END_TEST

/* ---- One node's story, beside a crowd that never changes ---- */

enum { CROWD = 400, REACH = 3, SUBJECT = CROWD, NODES, STEPS = 7, LAST = STEPS - 1 };

/* The subject links to `count` nodes of the crowd, from `first` on. */
typedef struct {
    int32_t first, count;
} contacts;

typedef struct {
    double scores[NODES];
    int32_t flagged[NODES];
    int32_t crowd_flags;
} verdict;

/* With a `stride` of s, only every s-th node of the crowd links to those after it. */
static snapshot crowd_with(contacts subject, int32_t stride, double unit) {
    keyed_item pairs[CROWD * (REACH + 1)];
    int64_t count = 0;
    for (int32_t node = 0; node < CROWD; node += stride) {
        for (int32_t gap = 1; gap <= REACH; gap++) {
            pairs[count++] = (keyed_item){pair_key(node, (node + gap) % CROWD), {unit}};
        }
    }
    for (int32_t i = 0; i < subject.count; i++) {
        pairs[count++] = (keyed_item){pair_key(SUBJECT, (subject.first + i) % CROWD), {unit}};
    }
    snapshot graph;
    assert_ok(snapshot_from_pairs(&graph, pairs, count));
    return graph;
}

/* Releases the series. */
static verdict judge(snapshot *series, int32_t count, double false_alarms) {
    verdict found = {0};
    assert_ok(drift_detect(series, count, NODES, false_alarms, found.scores, found.flagged));
    for (int32_t node = 0; node < NODES; node++) {
        ck_assert(isfinite(found.scores[node]) && found.scores[node] >= 0);
        found.crowd_flags += node != SUBJECT && found.flagged[node];
    }
    for (int32_t t = 0; t < count; t++) {
        snapshot_release(&series[t]);
    }
    return found;
}

static void tell(snapshot series[STEPS], const contacts story[STEPS]) {
    for (int32_t t = 0; t < STEPS; t++) {
        series[t] = crowd_with(story[t], 1, 1);
    }
}

static const struct {
    const char *name;
    bool drifts;
    contacts story[STEPS];
} stories[] = {
    {"moves", true, {{0, 8}, {0, 8}, {0, 8}, {0, 8}, {0, 8}, {0, 8}, {90, 8}}},
    {"falls silent", true, {{0, 12}, {0, 12}, {0, 12}, {0, 12}, {0, 12}, {0, 12}, {0, 0}}},
    {"a hub moves", true, {{0, 99}, {5, 99}, {10, 99}, {15, 99}, {20, 99}, {25, 99}, {200, 99}}},
    {"stays", false, {{0, 8}, {0, 8}, {0, 8}, {0, 8}, {0, 8}, {0, 8}, {0, 8}}},
    {"swaps a neighbour", false, {{0, 8}, {0, 8}, {0, 8}, {0, 8}, {0, 8}, {0, 8}, {1, 8}}},
    {"stays silent", false, {{0, 12}, {0, 12}, {0, 12}, {0, 12}, {0, 12}, {0, 0}, {0, 0}}},
    {"arrives", false, {{0, 0}, {0, 0}, {0, 0}, {0, 0}, {0, 0}, {0, 0}, {0, 50}}},
    {"is sporadic", false, {{0, 9}, {0, 0}, {0, 9}, {0, 0}, {0, 0}, {0, 9}, {0, 0}}},
    {"always roams", false, {{0, 8}, {9, 8}, {18, 8}, {27, 8}, {36, 8}, {45, 8}, {54, 8}}},
    {"a hub churns",
     false,
     {{0, 150}, {40, 150}, {80, 150}, {120, 150}, {160, 150}, {200, 150}, {240, 150}}}};

START_TEST(only_a_change_of_behaviour_is_flagged) {
    snapshot series[STEPS];
    tell(series, stories[_i].story);
    verdict found = judge(series, STEPS, FALSE_ALARMS);
    ck_assert_msg(found.flagged[SUBJECT] == stories[_i].drifts, "%s: score %g", stories[_i].name,
                  found.scores[SUBJECT]);
    ck_assert_int_eq(found.crowd_flags, 0);
}
END_TEST

START_TEST(a_holiday_is_no_drift_and_hides_none_afterwards) {
    snapshot series[STEPS];
    for (int32_t t = 0; t < STEPS; t++) {
        series[t] = crowd_with((contacts){0, 0}, t == LAST ? 10 : 1, 1);
    }
    ck_assert_int_eq(judge(series, STEPS, FALSE_ALARMS).crowd_flags, 0);

    tell(series, stories[0].story);
    snapshot_release(&series[LAST - 1]);
    snapshot_release(&series[LAST - 2]);
    series[LAST - 1] = crowd_with((contacts){0, 0}, 10, 1);
    verdict found = judge(series, STEPS, FALSE_ALARMS);
    ck_assert_int_eq(found.flagged[SUBJECT], 1);
    ck_assert_int_eq(found.crowd_flags, 0);
}
END_TEST

START_TEST(an_empty_last_snapshot_flags_no_one) {
    snapshot series[STEPS];
    tell(series, stories[0].story);
    snapshot_release(&series[LAST]);
    verdict found = judge(series, STEPS, 0.5);
    ck_assert_int_eq(found.crowd_flags + found.flagged[SUBJECT], 0);
}
END_TEST

START_TEST(a_snapshots_unit_of_weight_is_immaterial) {
    snapshot series[STEPS];
    tell(series, stories[2].story);
    verdict plain = judge(series, STEPS, FALSE_ALARMS);
    for (int32_t t = 0; t < STEPS; t++) {
        series[t] = crowd_with(stories[2].story[t], 1, t % 2 ? 1e30 : 1e-30);
    }
    ck_assert_double_eq(judge(series, STEPS, FALSE_ALARMS).scores[SUBJECT], plain.scores[SUBJECT]);
}
END_TEST

/* The subject keeps its 20 neighbours, but its weight passes from one half to the other. */
START_TEST(a_move_of_weight_alone_is_flagged) {
    snapshot series[STEPS];
    for (int32_t t = 0; t < STEPS; t++) {
        series[t] = crowd_with((contacts){0, 20}, 1, 1);
        snapshot *graph = &series[t];
        for (int32_t i = 0; i < 10; i++) {
            int32_t partner = t == LAST ? 10 + i : i;
            graph->weights[snapshot_find_arc(graph, SUBJECT, partner)] = 100;
            graph->weights[snapshot_find_arc(graph, partner, SUBJECT)] = 100;
        }
    }
    verdict found = judge(series, STEPS, FALSE_ALARMS);
    ck_assert_int_eq(found.flagged[SUBJECT], 1);
    ck_assert_int_eq(found.crowd_flags, 0);
}
END_TEST

/* ---- Noise ---- */

/* Half of all links are new at each step, and no node changes its community. */
START_TEST(the_flag_holds_its_rate_on_a_noisy_network) {
    enum { COUNT = 3000 };
    static const double rates[] = {0, 0.005, 0.2};
    dynemb_sequence *noisy = network_planted((planted_network){
        .nodes = COUNT, .communities = 60, .snapshots = 12, .degree = 12, .turnover = NO_SHARE});
    static int32_t flagged[COUNT];
    assert_ok(drift_detect(noisy->snapshots, noisy->count, COUNT, rates[_i], NULL, flagged));
    double flags = 0;
    for (int32_t node = 0; node < COUNT; node++) {
        flags += flagged[node];
    }
    ck_assert_double_le(flags / COUNT, rates[_i]);
    ck_assert(rates[_i] < 0.1 || flags > 0);
    dynemb_sequence_free(noisy);
}
END_TEST

START_TEST(surprise_grows_with_the_change) {
    double move = NO_SURPRISE;
    double silence = NO_SURPRISE;
    for (int32_t returned = 16; returned >= 0; returned--) {
        contact_counts counts = {returned, 18 - returned, 16, 0.8, 2};
        ck_assert_double_gt(surprise_of_move(counts), move);
        move = surprise_of_move(counts);
        ck_assert(returned < 15 || move < 0);
        counts.strangers = 0;
        ck_assert_double_gt(surprise_of_silence(counts, 15), silence);
        silence = surprise_of_silence(counts, 15);
    }
    ck_assert_double_gt(fmin(move, silence), 4);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, nodes_that_trade_places_are_flagged, 0, COUNT_OF(plans));
    tcase_add_loop_test(tests, a_calm_step_and_the_step_after_a_trade_flag_few, 0, COUNT_OF(plans));
    tcase_add_loop_test(tests, only_a_change_of_behaviour_is_flagged, 0, COUNT_OF(stories));
    tcase_add_test(tests, a_holiday_is_no_drift_and_hides_none_afterwards);
    tcase_add_test(tests, an_empty_last_snapshot_flags_no_one);
    tcase_add_test(tests, a_snapshots_unit_of_weight_is_immaterial);
    tcase_add_test(tests, a_move_of_weight_alone_is_flagged);
    tcase_add_loop_test(tests, the_flag_holds_its_rate_on_a_noisy_network, 0, 3);
    tcase_add_test(tests, surprise_grows_with_the_change);
}
