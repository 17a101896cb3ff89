#include "base/integers.h"
#include "drift/changes.h"
#include "drift/movers.h"
#include "drift/surprise.h"
#include "sequence/sequence.h"
#include "support/networks.h"
#include "support/testing.h"

#include <math.h>
#include <string.h>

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
    drift_finding subject;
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
    drift_finding all[NODES];
    assert_ok(drift_judge(&(drift_input){.snapshots = series, .count = count, .nodes = NODES},
                          false_alarms, all));
    for (int32_t node = 0; node < NODES; node++) {
        ck_assert(isfinite(all[node].score) && all[node].score >= 0);
        ck_assert(isfinite(all[node].expected) && isfinite(all[node].seen));
        found.crowd_flags += node != SUBJECT && all[node].reason != DYNEMB_DRIFT_NONE;
    }
    found.subject = all[SUBJECT];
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
    const char *reason;
    contacts story[STEPS];
} stories[] = {
    {"moves", "replaced", {{0, 8}, {0, 8}, {0, 8}, {0, 8}, {0, 8}, {0, 8}, {90, 8}}},
    {"falls silent", "silent", {{0, 12}, {0, 12}, {0, 12}, {0, 12}, {0, 12}, {0, 12}, {0, 0}}},
    {"a hub moves",
     "replaced",
     {{0, 99}, {5, 99}, {10, 99}, {15, 99}, {20, 99}, {25, 99}, {200, 99}}},
    {"fans out", "fan_out", {{0, 6}, {0, 6}, {0, 6}, {0, 6}, {0, 6}, {0, 6}, {0, 156}}},
    {"fans out from little", "fan_out", {{0, 0}, {0, 0}, {0, 0}, {0, 0}, {0, 1}, {0, 0}, {0, 80}}},
    {"wakes to strangers", "woke", {{0, 3}, {0, 0}, {0, 0}, {0, 0}, {0, 0}, {0, 0}, {9, 100}}},
    {"arrives with many", "newcomer", {{0, 0}, {0, 0}, {0, 0}, {0, 0}, {0, 0}, {0, 0}, {0, 100}}},
    {"wakes to its own", "", {{0, 60}, {0, 0}, {0, 0}, {0, 0}, {0, 0}, {0, 0}, {0, 60}}},
    {"arrives with few", "", {{0, 0}, {0, 0}, {0, 0}, {0, 0}, {0, 0}, {0, 0}, {0, 9}}},
    {"stays", "", {{0, 8}, {0, 8}, {0, 8}, {0, 8}, {0, 8}, {0, 8}, {0, 8}}},
    {"swaps a neighbour", "", {{0, 8}, {0, 8}, {0, 8}, {0, 8}, {0, 8}, {0, 8}, {1, 8}}},
    {"stays silent", "", {{0, 12}, {0, 12}, {0, 12}, {0, 12}, {0, 12}, {0, 0}, {0, 0}}},
    {"is sporadic", "", {{0, 9}, {0, 0}, {0, 9}, {0, 0}, {0, 0}, {0, 9}, {0, 0}}},
    {"always roams", "", {{0, 8}, {9, 8}, {18, 8}, {27, 8}, {36, 8}, {45, 8}, {54, 8}}},
    {"a hub churns",
     "",
     {{0, 150}, {40, 150}, {80, 150}, {120, 150}, {160, 150}, {200, 150}, {240, 150}}}};

START_TEST(only_a_change_of_behaviour_is_flagged) {
    snapshot series[STEPS];
    tell(series, stories[_i].story);
    verdict found = judge(series, STEPS, FALSE_ALARMS);
    const char *reason = dynemb_drift_word(found.subject.reason);
    ck_assert_msg(strcmp(reason, stories[_i].reason) == 0, "%s: '%s', score %g", stories[_i].name,
                  reason, found.subject.score);
    ck_assert_int_eq(found.crowd_flags, 0);
}
END_TEST

START_TEST(the_test_for_movers_sees_moves_and_silences_alone) {
    snapshot series[STEPS];
    int32_t flagged[NODES];
    tell(series, stories[_i].story);
    assert_ok(movers_flag(series, STEPS, NODES, FALSE_ALARMS, flagged));
    const char *reason = stories[_i].reason;
    ck_assert_msg(flagged[SUBJECT] ==
                      (strcmp(reason, "replaced") == 0 || strcmp(reason, "silent") == 0),
                  "%s", stories[_i].name);
    judge(series, STEPS, FALSE_ALARMS);
}
END_TEST

static void set_weight(snapshot *graph, int32_t partner, double weight) {
    graph->weights[snapshot_find_arc(graph, SUBJECT, partner)] = weight;
    graph->weights[snapshot_find_arc(graph, partner, SUBJECT)] = weight;
}

START_TEST(a_burst_gives_its_weight_beside_the_usual) {
    snapshot series[STEPS];
    for (int32_t t = 0; t < STEPS; t++) {
        series[t] = crowd_with((contacts){0, 8}, 1, 10);
    }
    for (int32_t partner = 0; partner < 8; partner++) {
        set_weight(&series[LAST], partner, 200);
    }
    verdict found = judge(series, STEPS, FALSE_ALARMS);
    ck_assert_int_eq(found.subject.reason, DYNEMB_DRIFT_VOLUME);
    ck_assert_int_eq(found.subject.measure, DYNEMB_DRIFT_WEIGHT);
    ck_assert_double_eq_tol(found.subject.expected, 80, 3);
    ck_assert_double_eq(found.subject.seen, 1600);
    ck_assert_int_eq(found.crowd_flags, 0);
}
END_TEST

START_TEST(extreme_weights_give_finite_figures) {
    snapshot series[STEPS];
    for (int32_t t = 0; t < STEPS; t++) {
        series[t] = crowd_with((contacts){0, 8}, 1, t % 2 ? 1e308 : 1e-300);
        set_weight(&series[t], 0, t % 2 ? 1e-300 : 1e308);
        set_weight(&series[t], 1, t % 2 ? 1e-300 : 1e308);
    }
    ck_assert_int_le(judge(series, STEPS, FALSE_ALARMS).crowd_flags, 2);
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
    ck_assert_int_eq(found.subject.reason, DYNEMB_DRIFT_REPLACED);
    ck_assert_int_eq(found.crowd_flags, 0);
}
END_TEST

START_TEST(an_empty_last_snapshot_flags_no_one) {
    snapshot series[STEPS];
    tell(series, stories[0].story);
    snapshot_release(&series[LAST]);
    verdict found = judge(series, STEPS, 0.5);
    ck_assert_int_eq(found.crowd_flags + found.subject.reason, 0);
}
END_TEST

START_TEST(a_snapshots_unit_of_weight_is_immaterial) {
    snapshot series[STEPS];
    tell(series, stories[2].story);
    verdict plain = judge(series, STEPS, FALSE_ALARMS);
    for (int32_t t = 0; t < STEPS; t++) {
        series[t] = crowd_with(stories[2].story[t], 1, t % 2 ? 1e30 : 1e-30);
    }
    ck_assert_double_eq(judge(series, STEPS, FALSE_ALARMS).subject.score, plain.subject.score);
}
END_TEST

/* The subject keeps its 20 neighbours, but its weight passes from one half to the other. */
START_TEST(a_move_of_weight_alone_is_flagged) {
    snapshot series[STEPS];
    for (int32_t t = 0; t < STEPS; t++) {
        series[t] = crowd_with((contacts){0, 20}, 1, 1);
        for (int32_t i = 0; i < 10; i++) {
            set_weight(&series[t], t == LAST ? 10 + i : i, 100);
        }
    }
    verdict found = judge(series, STEPS, FALSE_ALARMS);
    ck_assert_int_eq(found.subject.reason, DYNEMB_DRIFT_REPLACED);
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
    flag_drift((drift_input){.snapshots = noisy->snapshots, .count = noisy->count, .nodes = COUNT},
               rates[_i], flagged);
    double flags = 0;
    for (int32_t node = 0; node < COUNT; node++) {
        flags += flagged[node];
    }
    ck_assert_double_le(flags / COUNT, rates[_i]);
    ck_assert(rates[_i] < 0.1 || flags > 0);
    dynemb_sequence_free(noisy);
}
END_TEST

START_TEST(changes_planted_in_noise_are_named) {
    dynemb_sequence *noisy = network_planted((planted_network){
        .nodes = 1500, .communities = 60, .snapshots = 10, .degree = 12, .turnover = NO_SHARE});
    change_tally tally = {0};
    drift_input input = {.snapshots = noisy->snapshots, .count = noisy->count, .nodes = 1500};
    run_changes(&tally, input, FALSE_ALARMS, 1);
    for (int32_t reason = DYNEMB_DRIFT_REPLACED; reason < CHANGE_CODES; reason++) {
        ck_assert(tally.planted[reason] == VICTIMS || reason == DYNEMB_DRIFT_WOKE);
        ck_assert_msg(tally.named[reason] == tally.planted[reason], "%s",
                      dynemb_drift_word(reason));
    }
    ck_assert_double_le(tally.flagged[DYNEMB_DRIFT_NONE],
                        FALSE_ALARMS * tally.planted[DYNEMB_DRIFT_NONE]);
    dynemb_sequence_free(noisy);
}
END_TEST

START_TEST(surprise_grows_with_the_change) {
    double move = NO_SURPRISE;
    double silence = NO_SURPRISE;
    for (int32_t returned = 16; returned >= 0; returned--) {
        contact_counts counts = {returned, 18 - returned, 16, 0.8, 2, 0};
        ck_assert_double_gt(surprise_of_move(counts), move);
        move = surprise_of_move(counts);
        ck_assert(returned < 15 || move < 0);
        ck_assert_double_gt(surprise_of_silence(returned, 18), silence);
        silence = surprise_of_silence(returned, 18);
    }
    ck_assert_double_gt(fmin(move, silence), 4);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, nodes_that_trade_places_are_flagged, 0, COUNT_OF(plans));
    tcase_add_loop_test(tests, a_calm_step_and_the_step_after_a_trade_flag_few, 0, COUNT_OF(plans));
    tcase_add_loop_test(tests, only_a_change_of_behaviour_is_flagged, 0, COUNT_OF(stories));
    tcase_add_loop_test(tests, the_test_for_movers_sees_moves_and_silences_alone, 0,
                        COUNT_OF(stories));
    tcase_add_test(tests, a_burst_gives_its_weight_beside_the_usual);
    tcase_add_test(tests, extreme_weights_give_finite_figures);
    tcase_add_test(tests, changes_planted_in_noise_are_named);
    tcase_add_test(tests, a_holiday_is_no_drift_and_hides_none_afterwards);
    tcase_add_test(tests, an_empty_last_snapshot_flags_no_one);
    tcase_add_test(tests, a_snapshots_unit_of_weight_is_immaterial);
    tcase_add_test(tests, a_move_of_weight_alone_is_flagged);
    tcase_add_loop_test(tests, the_flag_holds_its_rate_on_a_noisy_network, 0, 3);
    tcase_add_test(tests, surprise_grows_with_the_change);
}
