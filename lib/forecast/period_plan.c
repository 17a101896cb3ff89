#include "forecast/period_plan.h"

static const double SHORTEST_WINDOW = 0.5, SHORTEST_PAST = 0.5; /* in periods */
static const double HIDDEN_SHARE = 0.2;  /* of the pairs of a lone snapshot */
static const double SHIFT_DEVIATION = 2; /* before the level is heard */

static const double CALIBRATION_STEP = 0.125; /* in periods */

/* The last two periods count the most, and alone have vectors, so their samples are the largest. */
enum { EARLY_LINKS = 2000 };

/* Few new pairs link, so the panel keeps the likeliest from several samples of them. */
enum { PANEL_ROUNDS = 4 };

/* ---- Planning ---- */

static int64_t events_before(const edge_row *events, int64_t count, double ticks) {
    int64_t low = 0;
    while (low < count) {
        int64_t middle = (low + count) / 2;
        if (events[middle].time < ticks) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return low;
}

/* Adds a window before the others. Where time is fine enough, one more runs from its middle to the
 * middle of the next, so that the head learns less of what held at boundaries alone. */
static void add_window(period_plan *plan, period_window added) {
    period_window *later = &plan->windows[max32(plan->window_count - 1, 0)];
    if (plan->window_count > 0 && plan->past->grain < 0.5 &&
        later->events == added.events + added.count) {
        double half = (later->origin - added.origin) / 2;
        int64_t first = events_before(added.events, added.count, added.origin + half);
        int64_t rest = events_before(later->events, later->count, later->origin + half);
        if (first > 0 && first < added.count && rest > 0) {
            later->step = 0.5;
            plan->windows[plan->window_count++] = (period_window){
                added.origin + half, added.events + first, added.count - first + rest, 0.5};
        }
    }
    plan->windows[plan->window_count++] = added;
}

static void find_windows(period_plan *plan, const edge_row *events, int64_t count) {
    const timeline *line = plan->context->time;
    const history *past = plan->past;
    double oldest = past->events > 0 ? past->oldest : history_time(line, events[0].time);
    double newest = past->events > 0 ? past->newest : -INFINITY;
    double now = history_time(line, plan->context->now);
    for (int32_t found = 0; count > 0 && found < MOST_PERIODS;) {
        int64_t period = timeline_period(line, events[count - 1].time);
        double origin = timeline_boundary(line, period);
        int64_t first = min64(events_before(events, count, origin), count - 1);
        if (newest >= (double)period) { /* the history holds the start of this period already */
            while (first < count && history_time(line, events[first].time) <= newest) {
                first++;
            }
            if (first == count) {
                return;
            }
            origin = events[first].time;
        }
        double start = history_time(line, origin);
        if (fmin(now, (double)period + 1) - start >= SHORTEST_WINDOW &&
            start - oldest >= SHORTEST_PAST) {
            add_window(plan, (period_window){origin, events + first, count - first, 1});
            found++;
        }
        count = first;
    }
}

/* For a fit that is too short for a proper window: the last third of its events. */
static void find_short_window(period_plan *plan, const edge_row *events, int64_t count) {
    double origin = events[2 * count / 3].time;
    int64_t first = events_before(events, count, origin);
    if (first >= count / 3 && first > 0) {
        add_window(plan, (period_window){origin, events + first, count - first, 1});
    }
}

static void learn_from(period_plan *plan, period_sample sample, double step, random_stream random) {
    period_odds_learn(&plan->head->odds, &plan->learner, sample, step, random, plan->team);
}

/* With no event before another, hides some pairs and takes them for the new links of a next period.
 * Nothing shows how often pairs return, so one of typical weight is taken to return half the time,
 * and a heavier one more often. */
static dynemb_status imagine_period(period_plan *plan, const edge_row *events, int64_t count) {
    const forecast_context *context = plan->context;
    history visible;
    history_begin(&visible, context->directed, context->bipartite, context->time, events, count);
    edge_row *links = pool_take(&plan->pool, count, sizeof *links);
    dynemb_status status =
        links != NULL ? history_reserve(&visible, context->nodes, count) : DYNEMB_NO_MEMORY;
    int64_t link_count = 0;
    for (int64_t i = 0; status == DYNEMB_OK && i < count; i++) {
        edge_row event = events[i];
        random_stream of_pair =
            random_branch(plan->random, (int64_t)min32(event.source, event.target) << 32 |
                                            max32(event.source, event.target));
        bool is_hidden = random_unit(&of_pair) < HIDDEN_SHARE;
        double value = log2(1 + event.weight / visible.unit);
        if (!is_hidden) {
            history_observe(&visible, context->time, &event, 1, NULL);
        }
        if (is_hidden || random_unit(&of_pair) < value / (1 + value)) {
            links[link_count++] = event;
        }
    }
    if (status == DYNEMB_OK) {
        period_view view = period_view_at(&visible, context, context->now, 1, (matrix){0});
        learn_from(plan,
                   period_draw_examples(&plan->sampler, &view, links, link_count, EARLY_LINKS,
                                        random_branch(plan->random, -1), plan->team),
                   1, random_branch(plan->random, -2));
        plan->head->is_guess = true;
    }
    history_release(&visible);
    return status;
}

/* The sum of all scores wanders as traces age, so it is measured again a few times in an open
 * period. That waits for events in proportion to the level, which spreads its bounded cost over
 * them. */
static bool is_calibration_due(const period_plan *plan, int64_t count) {
    const period_head *head = plan->head;
    double passed = history_time(plan->context->time, plan->context->now) - head->time;
    return passed >= CALIBRATION_STEP && (double)(plan->past->events + count - head->events) >=
                                             CALIBRATION_STEP / 4 * head->links;
}

dynemb_status period_plan_make(period_plan *plan, period_head *head, const history *past,
                               const forecast_context *context, const edge_row *events,
                               int64_t count, random_stream random, thread_team *team) {
    *plan = (period_plan){head, past, context, random, team, .is_idle = false};
    bool is_fit = past->events == 0 && count > 0;
    if (count > 0) {
        find_windows(plan, events, count);
    }
    if (is_fit && plan->window_count == 0) {
        find_short_window(plan, events, count);
    }
    plan->unvisited = plan->window_count;
    plan->renews = plan->window_count > 0 || context->closed > head->closed ||
                   past->pairs.count + count > 2 * head->pairs;
    plan->is_idle = !plan->renews && !is_calibration_due(plan, count);
    if (plan->is_idle) {
        return DYNEMB_OK;
    }
    bool must_imagine = is_fit && plan->window_count == 0 && !period_odds_have_learned(&head->odds);
    int64_t most_events = must_imagine ? count : 0;
    for (int32_t i = 0; i < plan->window_count; i++) {
        most_events = max64(most_events, plan->windows[i].count);
    }
    plan->sampler = period_sampler_take(&plan->pool, most_events, context->nodes, team->size);
    plan->learner = period_learner_take(&plan->pool, plan->sampler.capacity);
    plan->log_odds = pool_take(&plan->pool, PANEL_ROUNDS * plan->sampler.capacity, sizeof(real));
    plan->weights = pool_take(&plan->pool, PANEL_ROUNDS * plan->sampler.capacity, sizeof(real));
    return must_imagine && !plan->pool.failed ? imagine_period(plan, events, count)
                                              : pool_status(&plan->pool);
}

void period_plan_release(period_plan *plan) {
    pool_release(&plan->pool);
}

int64_t period_plan_memory(int64_t events) {
    int64_t in_window = events / 4; /* a guess */
    int64_t pairs = 2 * FEWEST_MISSES + 6 * min64(in_window, MOST_LINKS);
    return pairs * PERIOD_COLUMNS * (int64_t)(sizeof(real) + sizeof(double) / 2) +
           in_window * 2 * (int64_t)sizeof(keyed_item);
}

/* ---- Learning ---- */

static void learn_for_real(period_plan *plan, period_sample sample, double step,
                           random_stream random) {
    bool has_links = false;
    for (int64_t i = 0; i < sample.rows.rows; i++) {
        has_links |= sample.pairs[i].linked;
    }
    if (!has_links) {
        return;
    }
    if (plan->head->is_guess) {
        period_odds_reset(&plan->head->odds, random_branch(random, 0));
        plan->head->is_guess = false;
    }
    learn_from(plan, sample, step, random_branch(random, 1));
}

const period_window *period_next_window(const period_plan *plan) {
    return plan->unvisited > 0 ? &plan->windows[plan->unvisited - 1] : NULL;
}

void period_visit(period_plan *plan, matrix vectors) {
    const timeline *line = plan->context->time;
    period_window window = plan->windows[--plan->unvisited];
    bool is_late = plan->unvisited * window.step <= 1;
    random_stream random = random_branch(plan->random, plan->past->events);
    level_review(plan->head->level, line, timeline_period(line, window.origin));
    period_view view =
        period_view_at(plan->past, plan->context, window.origin, plan->head->level->cycle, vectors);
    learn_for_real(plan,
                   period_draw_examples(&plan->sampler, &view, window.events, window.count,
                                        is_late ? MOST_LINKS : EARLY_LINKS,
                                        random_branch(random, 2), plan->team),
                   window.step, random);
    plan->head->panel.count = 0; /* the window has told what it would */
}

/* ---- Calibrating ---- */

/* The shift s that minimises (log(expected links / links) / error)^2 + (s / SHIFT_DEVIATION)^2. The
 * second term matters where nearly all links are certain, and no shift could meet the level. */
VECTORISED static double find_shift(const period_plan *plan, int64_t count, double links,
                                    double error) {
    double shift = 0;
    for (int32_t halving = 0; halving < 13; halving++) {
        double step = ldexp(8, -halving);
        double expected = 1e-30;
        double slope = 0;
#pragma omp simd reduction(+ : expected, slope)
        for (int64_t i = 0; i < count; i++) {
            real chance = real_sigmoid(plan->log_odds[i] + (real)shift);
            expected += plan->weights[i] * chance;
            slope += plan->weights[i] * chance * (1 - chance);
        }
        double pull = log(links / expected) * slope / expected / (error * error);
        shift += pull > shift / (SHIFT_DEVIATION * SHIFT_DEVIATION) ? step : -step;
    }
    return shift;
}

/* Estimates the sum of all scores from samples, which also fill the panel if it is empty. */
static void calibrate(period_plan *plan, random_stream random) {
    period_head *head = plan->head;
    period_view view = period_head_view(head, plan->past, plan->context);
    bool fills_panel = plan->renews && head->panel.count == 0;
    int32_t rounds = fills_panel ? PANEL_ROUNDS : 1;
    int64_t count = 0;
    for (int32_t round = 0; round < rounds; round++) {
        period_sample sample = period_draw_pairs(&plan->sampler, &view, round == 0,
                                                 random_branch(random, round), plan->team);
        real *log_odds = plan->log_odds + count;
        period_odds_of(&head->odds, sample.rows, log_odds);
        for (int64_t i = 0; i < sample.rows.rows; i++) {
            int32_t samples = period_kind(matrix_row(sample.rows, i)) == NEW_PAIR ? rounds : 1;
            plan->weights[count++] = 1 / (sample.pairs[i].rate * (real)samples);
        }
        if (fills_panel) {
            period_panel_add(&head->panel, plan->past, &plan->sampler, sample, log_odds, OLD_PAIR,
                             PANEL_CAPACITY / 2);
            period_panel_add(&head->panel, plan->past, &plan->sampler, sample, log_odds, NEW_PAIR,
                             PANEL_CAPACITY / 2 / PANEL_ROUNDS);
            head->panel.period = (int64_t)fmin(
                fmax(history_time(plan->context->time, plan->context->now) + 0.5, 0), 0x1p60);
        }
    }
    head->links = level_forecast(head->level, plan->context->time, plan->context->now);
    head->shift = find_shift(plan, count, head->links, fmax(head->level->error, 0.02));
}

void period_finish(period_plan *plan) {
    period_head *head = plan->head;
    random_stream random = random_branch(plan->random, plan->past->events);
    if (head->panel.count > 0 && plan->context->closed > head->panel.period) {
        learn_for_real(plan, period_panel_reap(&head->panel, plan->past, &plan->sampler), 1,
                       random);
    }
    level_review(head->level, plan->context->time, plan->context->closed);
    calibrate(plan, random_branch(random, 3));
    head->closed = plan->context->closed;
    head->pairs = plan->renews ? plan->past->pairs.count : head->pairs;
    head->events = plan->past->events;
    head->time = history_time(plan->context->time, plan->context->now);
}
