#include "evaluate/next_events.h"

#include "embedding/encoders.h"
#include "evaluate/event_rules.h"
#include "evaluate/measures.h"
#include "math/ranking.h"
#include "model/model.h"

/* The shares of the rows that may be fitted, and that come before the judged ones. */
static const double FITTED_SHARE = 0.7, UNJUDGED_SHARE = 0.85;

/* Every judged event is ranked among all targets, so a large network gets a sample of them. */
enum { MOST_SCORES = 50000000, FEWEST_EVENTS = 200, MOST_EVENTS = 50000 };

enum { BY_MODEL, BY_RECENCY, BY_POPULARITY, METHODS };

/* What a method has earned so far. */
typedef struct {
    double reciprocal_ranks, new_reciprocal_ranks, hits, gains;
    double *true_scores, *drawn_scores; /* by judged event: of its target, and of a random one */
} method_tally;

typedef struct {
    const dynemb_sequence *sequence;
    dynemb_options options;
    row_list rows;
    dynemb_model *model;
    int64_t shown; /* the rows that the model has */
    event_rules rules;

    int32_t target_count;
    int32_t *targets;                       /* the nodes that can be one */
    int32_t *model_rows;                    /* by node: its row in the model, or -1 */
    int32_t *asked_sources, *asked_targets; /* target_count: in the model's rows */
    double *answers;                        /* target_count */
    double *scores;                         /* by node */
    bool *is_excused;                       /* by node: no rival in the present event */

    int64_t judged, judged_new;
    method_tally tallies[METHODS];
    memory_pool pool;
} event_backtest;

static dynemb_status take_memory(event_backtest *run) {
    memory_pool *pool = &run->pool;
    const dynemb_nodes *nodes = run->sequence->nodes;
    int32_t count = dynemb_nodes_count(nodes);
    run->rules = event_rules_take(pool, run->sequence);
    run->targets = pool_take(pool, count, sizeof(int32_t));
    run->model_rows = pool_take(pool, count, sizeof(int32_t));
    run->asked_sources = pool_take(pool, count, sizeof(int32_t));
    run->asked_targets = pool_take(pool, count, sizeof(int32_t));
    run->answers = pool_take(pool, count, sizeof(double));
    run->scores = pool_take(pool, count, sizeof(double));
    run->is_excused = pool_take(pool, count, sizeof(bool));
    for (int32_t method = 0; method < METHODS; method++) {
        run->tallies[method].true_scores = pool_take(pool, MOST_EVENTS, sizeof(double));
        run->tallies[method].drawn_scores = pool_take(pool, MOST_EVENTS, sizeof(double));
    }
    for (int32_t node = 0; node < count && !pool->failed; node++) {
        run->model_rows[node] = node < model_node_count(run->model) ? node : -1;
        if (nodes_sides(nodes)[node] == nodes_are_bipartite(nodes)) {
            run->targets[run->target_count++] = node;
        }
    }
    return pool_status(pool);
}

/* ---- Asking the model, through the calls that a user would make ---- */

static double plain_time(const timeline *line, double ticks) {
    return line->clock == ROWS_DATED ? ticks * timeline_units_per_second(line) : ticks;
}

static dynemb_status show_rows(event_backtest *run, int64_t end) {
    const dynemb_nodes *nodes = run->sequence->nodes;
    const timeline *line = &run->sequence->time;
    dynemb_status status = DYNEMB_OK;
    for (; run->shown < end && status == DYNEMB_OK; run->shown++) {
        edge_row row = run->rows.rows[run->shown];
        const char *names[] = {nodes_name(nodes, row.source), nodes_name(nodes, row.target)};
        double time = plain_time(line, row.time);
        status = dynemb_model_observe_names(run->model, &run->options, 1, &names[0], &names[1],
                                            &time, &row.weight);
        for (int32_t side = 0; side < 2; side++) {
            run->model_rows[side == 0 ? row.source : row.target] =
                nodes_find(dynemb_model_nodes(run->model), side, node_name_of(names[side]));
        }
    }
    return status;
}

static dynemb_status score_by_model(event_backtest *run, edge_row event) {
    const timeline *line = &run->sequence->time;
    for (int32_t i = 0; i < run->target_count; i++) {
        run->asked_sources[i] = run->model_rows[event.source];
        run->asked_targets[i] = run->model_rows[run->targets[i]];
    }
    double at = plain_time(line, event.time);
    dynemb_status status =
        dynemb_model_score_next(run->model, &run->options, at, run->target_count,
                                run->asked_sources, run->asked_targets, run->answers);
    for (int32_t i = 0; i < run->target_count; i++) {
        run->scores[run->targets[i]] = run->answers[i];
    }
    return status;
}

/* ---- Judging one event ---- */

/* The other targets that the source goes to at the same time are no rivals. */
static void excuse_targets(event_backtest *run, int32_t source, bool mark) {
    event_rules_mark_present(&run->rules, source, mark, run->is_excused);
    if (run->rules.is_symmetric) { /* and it can have no loop */
        run->is_excused[source] = mark;
    }
}

/* From run->scores. A tie counts as half a place. */
static void tally_event(event_backtest *run, int32_t method, int32_t target, int32_t drawn,
                        bool is_new) {
    double own = run->scores[target];
    double rank = 1;
    for (int32_t i = 0; i < run->target_count; i++) {
        double rival = run->scores[run->targets[i]];
        rank += run->is_excused[run->targets[i]] ? 0 : rival > own ? 1 : 0.5 * (rival == own);
    }
    method_tally *tally = &run->tallies[method];
    tally->reciprocal_ranks += 1 / rank;
    tally->new_reciprocal_ranks += is_new / rank;
    tally->hits += rank <= LIST_LENGTH;
    tally->gains += rank <= LIST_LENGTH ? 1 / log2(1 + rank) : 0;
    tally->true_scores[run->judged] = own;
    tally->drawn_scores[run->judged] = run->scores[drawn];
}

static dynemb_status judge_event(event_backtest *run, int64_t index, random_stream *random) {
    edge_row event = run->rows.rows[index];
    event_rules_advance(&run->rules, index);
    dynemb_status status = show_rows(run, run->rules.seen);
    if (status == DYNEMB_OK) {
        status = score_by_model(run, event);
    }
    if (status != DYNEMB_OK) {
        return status;
    }
    int32_t drawn = run->targets[random_below(random, run->target_count)];
    int32_t source = run->model_rows[event.source];
    int32_t target = run->model_rows[event.target];
    bool is_new =
        source < 0 || target < 0 ||
        history_find(forecaster_history(run->model->forecasts), source, target).forward < 0;
    excuse_targets(run, event.source, true);
    tally_event(run, BY_MODEL, event.target, drawn, is_new);
    event_rules_recency(&run->rules, event.source, run->scores);
    tally_event(run, BY_RECENCY, event.target, drawn, is_new);
    event_rules_popularity(&run->rules, run->scores);
    tally_event(run, BY_POPULARITY, event.target, drawn, is_new);
    excuse_targets(run, event.source, false);
    run->judged++;
    run->judged_new += is_new;
    return DYNEMB_OK;
}

/* ---- The whole ---- */

/* Judges an even sample of the rows from `begin` on (Knuth's selection sampling). */
static dynemb_status judge_events(event_backtest *run, int64_t begin, progress_sink progress) {
    dynemb_status status = take_memory(run);
    int64_t affordable = max64(FEWEST_EVENTS, MOST_SCORES / max32(1, run->target_count));
    int64_t wanted = min64(run->rows.count - begin, min64(affordable, MOST_EVENTS));
    random_stream random = random_seeded(run->options.seed);
    for (int64_t i = begin, left = wanted; left > 0 && status == DYNEMB_OK; i++) {
        edge_row row = run->rows.rows[i];
        if (random_below(&random, run->rows.count - i) >= left) {
            continue;
        }
        if (row.weight > 0 && (row.source != row.target || !run->rules.is_symmetric)) {
            status = judge_event(run, i, &random);
        }
        left--;
        if (status == DYNEMB_OK) {
            status = progress_report(progress, "backtest", wanted - left, wanted);
        }
    }
    return status;
}

static void report_method(const event_backtest *run, int32_t method, dynemb_report *report) {
    const char *names[METHODS] = {encoder_name(&run->options), "recency", "popular"};
    const char *name = names[method];
    const method_tally *tally = &run->tallies[method];
    double judged = (double)run->judged;
    report_add(report, REPORT_MEAN, name, "mrr", tally->reciprocal_ranks / judged);
    report_add(report, REPORT_MEAN, name, "new_mrr",
               run->judged_new > 0 ? tally->new_reciprocal_ranks / (double)run->judged_new : NAN);
    report_add(report, REPORT_MEAN, name, "recall_at_10", tally->hits / judged);
    report_add(report, REPORT_MEAN, name, "ndcg_at_10", tally->gains / judged);
    report_add(report, REPORT_MEAN, name, "average_precision",
               ranking_average_precision(tally->true_scores, run->judged, tally->drawn_scores,
                                         run->judged));
}

/* On the whole periods among the first rows. */
static dynemb_status fit_first_rows(event_backtest *run, progress_sink progress) {
    const timeline *line = &run->sequence->time;
    int64_t period = timeline_period(
        line, run->rows.rows[(int64_t)(FITTED_SHARE * (double)run->rows.count)].time);
    if (period <= run->sequence->first) {
        return fail(DYNEMB_BAD_DATA, "the first snapshot holds most of the rows, so none are left "
                                     "to judge; cut time more finely");
    }
    dynemb_sequence *first = NULL;
    dynemb_status status =
        sequence_slice(run->sequence, 0, (int32_t)(period - run->sequence->first), &first);
    if (status == DYNEMB_OK) {
        run->shown = first->log.rows.count;
        status = dynemb_fit(first, &run->options, progress.callback, progress.context, &run->model);
    }
    dynemb_sequence_free(first);
    return status;
}

dynemb_status evaluate_next_events(const dynemb_sequence *sequence, const dynemb_options *options,
                                   progress_sink progress, dynemb_report *report) {
    if (sequence->totals.in_use || options->parts > 1 || options->last != OPTION_AUTO) {
        return fail(DYNEMB_BAD_OPTION,
                    "`task=next` judges the last events in one pass, so it takes "
                    "none of `totals`, `parts` and `last`");
    }
    event_backtest run = {sequence, *options, row_log_all(&sequence->log), .model = NULL};
    dynemb_status status = dynemb_options_set(&run.options, "unknown", "new");
    if (status == DYNEMB_OK) {
        status = dynemb_options_set(&run.options, "max_gap", "none"); /* the cut has passed them */
    }
    if (status == DYNEMB_OK) {
        status = fit_first_rows(&run, progress);
    }
    if (status == DYNEMB_OK) {
        status = judge_events(&run, (int64_t)(UNJUDGED_SHARE * (double)run.rows.count), progress);
    }
    if (status == DYNEMB_OK && run.judged == 0) {
        status = fail(DYNEMB_BAD_DATA,
                      "nothing can be judged: the last rows are loops or have no weight");
    }
    for (int32_t method = 0; method < METHODS && status == DYNEMB_OK; method++) {
        report_method(&run, method, report);
    }
    dynemb_model_free(run.model);
    pool_release(&run.pool);
    return status;
}
