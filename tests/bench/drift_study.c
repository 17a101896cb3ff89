/* The figures in docs/drift.md.
 *
 *     drift_study trades FILE...           rows of source and target
 *     drift_study periods LENGTH FILE...   rows of source, target and time
 */
#include "base/integers.h"
#include "drift/changes.h"
#include "rnne/states.h"
#include "sequence/sequence.h"

#include <stdio.h>
#include <string.h>

enum { SEEDS = 10, DEGREE_CLASSES = 5 };

static dynemb_options options;

static void check(dynemb_status status) {
    if (status != DYNEMB_OK) {
        (void)fprintf(stderr, "drift_study: %s\n", dynemb_last_error());
        _Exit(EXIT_FAILURE);
    }
}

static dynemb_sequence *read_sequence(const char *path) {
    dynemb_edges *edges = NULL;
    dynemb_sequence *sequence = NULL;
    check(dynemb_edges_create(&options, &edges));
    check(dynemb_edges_read(edges, path, &options));
    check(dynemb_sequence_create(edges, &options, &sequence));
    dynemb_edges_free(edges);
    return sequence;
}

/* Over the seeds, and over moves of one end and of both. */
static trade_tally run_trades(const dynemb_sequence *sequence, trade_plan plan) {
    trade_tally tally = {0};
    for (plan.seed = 0; plan.seed < 2 * (int64_t)SEEDS; plan.seed++) {
        plan.one_end = plan.seed % 2;
        run_trade(&tally, sequence->snapshots, dynemb_nodes_count(sequence->nodes), plan,
                  options.false_alarms);
    }
    return tally;
}

static void study_trades(const dynemb_sequence *sequence) {
    static const int32_t lengths[] = {2, 3, DRIFT_SNAPSHOTS};
    puts("snapshots  moves       recall  precision  % flagged: no trade  step after");
    for (int32_t i = 0; i < 2 * COUNT_OF(lengths); i++) {
        trade_plan plan = {.snapshots = lengths[i / 2], .cumulative = i % 2};
        trade_tally calm = run_trades(sequence, plan);
        plan.traders = 0.02;
        trade_tally trade = run_trades(sequence, plan);
        plan.since = 1;
        trade_tally after = run_trades(sequence, plan);
        printf("%9d  %-10s  %6.3f  %9.3f  %19.3f  %10.3f\n", plan.snapshots,
               plan.cumulative ? "cumulative" : "fresh", trade.caught / trade.traders,
               trade.caught / trade.flagged, 100 * calm.flagged / calm.nodes,
               100 * after.flagged / after.nodes);
    }
}

typedef struct {
    double nodes, flagged, silent; /* silent: flagged, with no edge */
    double outliers;               /* by the RNNE paper's test */
} flag_tally;

static int32_t degree_class(int32_t degree) {
    return (degree >= 2) + (degree >= 5) + (degree >= 15) + (degree >= 40);
}

/* One history of all the events serves every period, since later events change no verdict. */
static history past;

static void remember_events(const dynemb_sequence *sequence) {
    row_list events = row_log_all(&sequence->log);
    history_begin(&past, false, false, &sequence->time, events.rows, events.count);
    check(history_reserve(&past, dynemb_nodes_count(sequence->nodes), events.count));
    history_observe(&past, &sequence->time, events.rows, events.count, NULL);
}

static drift_input input_through(const dynemb_sequence *sequence, int32_t t) {
    return (drift_input){.snapshots = sequence->snapshots,
                         .count = t + 1,
                         .nodes = dynemb_nodes_count(sequence->nodes),
                         .past = &past};
}

/* Tallies the nodes of snapshot t - 1 by their degree there. Returns the share flagged at t. */
static double tally_period(flag_tally *tallies, const dynemb_sequence *sequence, int32_t t,
                           int32_t *flagged) {
    const snapshot *before = &sequence->snapshots[t - 1];
    const snapshot *now = &sequence->snapshots[t];
    flag_drift(input_through(sequence, t), options.false_alarms, flagged);
    window pair;
    check(window_open(&pair, NULL, before, 2, 1));
    bool *normal = must_have(memory_zeroed(pair.rows, sizeof *normal));
    check(states_choose_rows(normal, &pair, true));
    double total = 0;
    for (int32_t row = 0; row < before->rows; row++) {
        int32_t node = before->nodes[row];
        int32_t row_now = snapshot_find_row(now, node);
        int32_t degree_now = row_now < 0 ? 0 : snapshot_degree(now, row_now);
        flag_tally *tally = &tallies[degree_class(snapshot_degree(before, row))];
        tally->nodes++;
        tally->flagged += flagged[node];
        tally->silent += flagged[node] && degree_now == 0;
        tally->outliers += row_now >= 0 && !normal[before->rows + row_now];
        total += flagged[node];
    }
    free(normal);
    window_release(&pair);
    return total / max32(before->rows, 1);
}

/* Lets 2% of the possible traders of snapshot t - 1 trade places in snapshot t. */
static void plant_trades(trade_tally *tally, dynemb_sequence *sequence, int32_t t,
                         int32_t *flagged) {
    int32_t nodes = dynemb_nodes_count(sequence->nodes);
    const snapshot *before = &sequence->snapshots[t - 1];
    snapshot actual = sequence->snapshots[t];
    random_stream random = random_seeded(t);
    int32_t *place = own_places(nodes);
    keyed_item *pairs = must_have(memory_zeroed(actual.arcs / 2, sizeof *pairs));
    trade_places(place, before, possible_traders(before) / 50, &random);
    snapshot_to_pairs(&actual, pairs);
    sequence->snapshots[t] = with_places(pairs, actual.arcs / 2, place);
    flag_drift(input_through(sequence, t), options.false_alarms, flagged);
    tally_trades(tally, before, place, flagged);
    snapshot_release(&sequence->snapshots[t]);
    sequence->snapshots[t] = actual;
    free(pairs);
    free(place);
}

static void study_changes(const dynemb_sequence *sequence) {
    change_tally tally = {0};
    for (int32_t t = DRIFT_SNAPSHOTS - 1; t < closed_snapshots(sequence); t++) {
        run_changes(&tally, input_through(sequence, t), options.false_alarms, t);
    }
    puts("change    planted  % flagged  % of those with that reason");
    for (int32_t reason = DYNEMB_DRIFT_REPLACED; reason < CHANGE_CODES; reason++) {
        printf("%-8s  %7.0f  %9.1f  %27.1f\n", dynemb_drift_word(reason), tally.planted[reason],
               100 * tally.flagged[reason] / tally.planted[reason],
               100 * tally.named[reason] / tally.flagged[reason]);
    }
    printf("bystanders flagged: %.2f%%\n",
           100 * tally.flagged[DYNEMB_DRIFT_NONE] / tally.planted[DYNEMB_DRIFT_NONE]);
}

static void study_periods(dynemb_sequence *sequence) {
    static const char *const names[DEGREE_CLASSES] = {"1", "2-4", "5-14", "15-39", "40+"};
    int32_t *flagged = must_have(memory_zeroed(dynemb_nodes_count(sequence->nodes), sizeof(int)));
    flag_tally tallies[DEGREE_CLASSES] = {0};
    flag_tally all = {0};
    trade_tally planted = {0};
    double worst = 0;
    for (int32_t t = 1; t < sequence->count - (sequence->elapsed < 1); t++) {
        double share = tally_period(tallies, sequence, t, flagged);
        worst = share > worst ? share : worst;
        if (sequence->snapshots[t].rows > 0) {
            plant_trades(&planted, sequence, t, flagged);
        }
    }
    puts("degree  node-periods  % flagged  % flagged and silent  % Grubbs outliers");
    for (int32_t i = 0; i < DEGREE_CLASSES; i++) {
        flag_tally tally = tallies[i];
        printf("%-6s  %12.0f  %9.2f  %20.2f  %17.2f\n", names[i], tally.nodes,
               100 * tally.flagged / tally.nodes, 100 * tally.silent / tally.nodes,
               100 * tally.outliers / tally.nodes);
        all.nodes += tally.nodes;
        all.flagged += tally.flagged;
    }
    printf("flagged: %.2f%%, at worst %.2f%%; recall of planted trades: %.2f\n",
           100 * all.flagged / all.nodes, 100 * worst, planted.caught / planted.traders);
    free(flagged);
}

int main(int count, char **words) {
    bool periods = count > 3 && strcmp(words[1], "periods") == 0;
    if (!periods && (count < 3 || strcmp(words[1], "trades") != 0)) {
        (void)fputs("usage: drift_study trades FILE... | periods LENGTH FILE...\n", stderr);
        return 2;
    }
    options_resolve(&options, NULL);
    if (periods) {
        check(dynemb_options_set(&options, "columns", "source,target,time"));
        check(dynemb_options_set(&options, "every", words[2]));
    }
    for (int i = periods ? 3 : 2; i < count; i++) {
        dynemb_sequence *sequence = read_sequence(words[i]);
        puts(words[i]);
        if (periods) {
            remember_events(sequence);
            study_periods(sequence);
            study_changes(sequence);
            history_release(&past);
        } else {
            study_trades(sequence);
        }
        dynemb_sequence_free(sequence);
    }
    return 0;
}
