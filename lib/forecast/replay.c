/* Takes events into a forecaster. The history is stopped just before some of them, so that a head
 * can describe what was known then. */
#include "forecast/next_scorer.h"
#include "forecast/period_plan.h"
#include "forecast/state.h"

typedef struct {
    forecaster *f;
    const forecast_context *context;
    const edge_row *events;
    int64_t count;
    int64_t taken; /* into the history so far */
    progress_sink progress;
    example_scratch *scratch;
    period_plan *plan; /* NULL when observing */
    const past_vectors *earlier;
    int32_t earlier_count;
} replay;

enum { EVENTS_AT_ONCE = 1024 };

/* The newest that have seen nothing from `time` on, or none. */
static matrix vectors_before(const replay *run, double time) {
    matrix vectors = {0};
    for (int32_t i = 0; i < run->earlier_count && run->earlier[i].time <= time; i++) {
        vectors = run->earlier[i].vectors;
    }
    return vectors;
}

/* Lets the period head learn from a window that starts here. Returns where its next one starts. */
static int64_t visit_window(const replay *run) {
    const period_window *window = run->plan != NULL ? period_next_window(run->plan) : NULL;
    if (window != NULL && window->events == run->events + run->taken) {
        period_visit(run->plan, vectors_before(run, window->origin));
        window = period_next_window(run->plan);
    }
    return window != NULL ? window->events - run->events : run->count;
}

static void take_events(replay *run, int64_t count) {
    event_effect effects[EVENTS_AT_ONCE];
    history_observe(&run->f->past, run->context->time, run->events + run->taken, count, effects);
    for (int64_t i = 0; i < count; i++) {
        if (effects[i].is_first_in_period) {
            level_count(run->f->period.level, effects[i].period, effects[i].ends_were_known);
        }
    }
    run->taken += count;
}

/* Takes the events before number `end`. A fit makes room as it goes, since room for the worst case
 * is several times what it will use; later calls have made it already, and cannot fail here. */
static dynemb_status advance(replay *run, int64_t end) {
    enum { EVENTS_PER_REPORT = 1 << 18 };
    forecaster *f = run->f;
    dynemb_status status = DYNEMB_OK;
    while (status == DYNEMB_OK && run->taken < end) {
        int64_t count = min64(min64(end, visit_window(run)) - run->taken, EVENTS_AT_ONCE);
        if (!f->is_fitted) {
            status = history_reserve(&f->past, run->context->nodes, count);
        }
        if (status == DYNEMB_OK) {
            take_events(run, count);
        }
        if (status == DYNEMB_OK && run->taken % EVENTS_PER_REPORT < count) {
            status = progress_report(run->progress, "history", run->taken, run->count);
        }
    }
    return status;
}

/* Takes an example of an event that is yet to be taken, if the history is all before it. Events
 * first .. end - 1 have its source and time. */
static void take_example(const replay *run, int64_t number, int64_t first, int64_t end,
                         matrix vectors) {
    forecaster *f = run->f;
    const edge_row *event = &run->events[number];
    double time = history_time(run->context->time, event->time);
    if (f->past.events == 0 || time <= f->past.newest ||
        !is_possible_event(&f->past, run->context->sides, event->source, event->target)) {
        return;
    }
    random_stream random = forecaster_random(f, FOR_NEXT_EXAMPLE, f->past.events);
    next_head_add_example(
        &f->next, run->scratch, &f->past, run->context->sides, vectors,
        (next_event){event->source, event->target, time, run->events + first, end - first},
        random_branch(random, next_head_waiting(&f->next)));
}

/* The first of the events that tie with `number`, among those not yet taken. */
static int64_t first_of_time(const replay *run, int64_t number) {
    int64_t first = run->taken;
    while (first < number && run->events[first].time < run->events[number].time) {
        first++;
    }
    return first;
}

static bool are_sent_together(const edge_row *a, const edge_row *b) {
    return a->source == b->source && a->time == b->time;
}

static dynemb_status replay_with_examples(replay *run, example_choice choice) {
    enum { EXAMPLES_PER_REPORT = 4096 };
    const edge_row *events = run->events;
    int64_t first = 0; /* of the events sent together with the example's */
    int64_t end = 0;
    dynemb_status status = DYNEMB_OK;
    for (int64_t i = 0; status == DYNEMB_OK && i < choice.count; i++) {
        int64_t number = choice.first + (int64_t)((double)i * choice.stride);
        if (number >= end) {
            for (first = number;
                 first > end && are_sent_together(&events[first - 1], &events[number]);) {
                first--;
            }
            for (end = number;
                 end < run->count && are_sent_together(&events[end], &events[number]);) {
                end++;
            }
        }
        status = advance(run, first_of_time(run, number));
        if (status == DYNEMB_OK) {
            take_example(run, number, first, end, vectors_before(run, run->events[number].time));
        }
        if (status == DYNEMB_OK && (i + 1) % EXAMPLES_PER_REPORT == 0) {
            status = progress_report(run->progress, "history", run->taken, run->count);
        }
    }
    return status == DYNEMB_OK ? advance(run, run->count) : status;
}

dynemb_status forecaster_update(forecaster *f, const forecast_context *context,
                                const edge_row *events, int64_t count, const past_vectors *earlier,
                                int32_t earlier_count, thread_team *team, progress_sink progress) {
    if (!f->is_fitted) {
        history_begin(&f->past, context->directed, context->bipartite, context->time, events,
                      count);
    }
    period_plan plan = {0};
    replay run = {f,
                  context,
                  events,
                  count,
                  .progress = f->is_fitted ? (progress_sink){0} : progress,
                  .plan = &plan,
                  .earlier = earlier,
                  .earlier_count = earlier_count};
    example_choice choice = next_head_choose(&f->past, count);
    int64_t most_examples = next_head_waiting(&f->next) + choice.count;
    bool learns = !f->is_fitted || count == 0 || next_head_has_enough(&f->next, most_examples);

    memory_pool pool = {0};
    run.scratch = pool_take(&pool, choice.count > 0, sizeof *run.scratch);
    perceptron_trainer trainer = {0};
    if (learns) {
        trainer = perceptron_trainer_take(&pool, f->next.network.shape, most_examples);
    }
    dynemb_status status = pool_status(&pool);
    if (status == DYNEMB_OK) {
        status = next_head_reserve(&f->next, choice.count);
    }
    if (status == DYNEMB_OK && f->is_fitted) {
        status = history_reserve(&f->past, context->nodes, count);
    }
    if (status == DYNEMB_OK) {
        status = period_plan_make(&plan, &f->period, &f->past, context, events, count,
                                  forecaster_random(f, FOR_PERIOD_LEARNING, 0), team);
    }

    if (status == DYNEMB_OK) {
        status = replay_with_examples(&run, choice);
    }
    if (status == DYNEMB_OK && learns) {
        status = next_head_learn(&f->next, &trainer,
                                 forecaster_random(f, FOR_NEXT_TRAINING, f->next.learned), team,
                                 run.progress);
    }
    if (status == DYNEMB_OK && !plan.is_idle) {
        period_finish(&plan);
    }
    if (status == DYNEMB_OK && plan.renews) {
        favourites_choose(&f->favourites, &f->past);
    }
    period_plan_release(&plan);
    f->is_fitted |= status == DYNEMB_OK;
    pool_release(&pool);
    return status;
}

static double surprise_of(const replay *run, next_scorer *scorer, const edge_row *event) {
    if (!is_possible_event(&run->f->past, run->context->sides, event->source, event->target)) {
        return NAN;
    }
    real logit = 0;
    next_scorer_move(scorer, run->f, run->context, event->source, event->time);
    next_scorer_logits(scorer, 1, &event->target, &logit);
    return 0 - log(next_scorer_probability(scorer, logit));
}

dynemb_status forecaster_observe(forecaster *f, const forecast_context *context,
                                 const edge_row *events, int64_t count, double *surprises) {
    replay run = {f, context, events, .count = count};
    int64_t most_examples = next_head_most_observed(&f->next, count);
    memory_pool pool = {0};
    if (most_examples > 0) {
        run.scratch = pool_take(&pool, 1, sizeof *run.scratch);
    }
    next_scorer *scorer = surprises != NULL ? pool_take(&pool, 1, sizeof *scorer) : NULL;
    dynemb_status status = pool_status(&pool);
    if (status == DYNEMB_OK) {
        status = next_head_reserve(&f->next, most_examples);
    }
    if (status == DYNEMB_OK) {
        status = history_reserve(&f->past, context->nodes, count);
    }
    while (status == DYNEMB_OK && run.taken < count) {
        int64_t passed = min64(next_head_events_to_pass(&f->next), count - run.taken);
        if (passed == 0) {
            /* Without vectors, since a newcomer has one only once its batch is in, and the size of
             * the batches must change nothing. */
            take_example(&run, run.taken, run.taken, run.taken + 1, (matrix){0});
            passed = 1;
        }
        if (scorer != NULL) {
            surprises[run.taken] = surprise_of(&run, scorer, &events[run.taken]);
            passed = 1;
        }
        status = advance(&run, run.taken + passed);
        f->next.passed_over += passed;
    }
    pool_release(&pool);
    return status;
}
