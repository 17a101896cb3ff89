#include "forecast/period_odds.h"

/* All of these were tuned. A penalty is the inverse of a prior variance. */
static const double PRESENCE_PRIOR = 0.6, PAIR_SUM_PRIOR = 0.3;
static const double TWO_STEP_PRIOR = 0.5, THREE_STEP_PRIOR = 0.3;
static const double ACTIVITY_PRIOR = 0.06, NOVELTY_PRIOR = 0.5, CIRCLE_PRIOR = 0.3;
static const double COSINE_PRIOR =
    0.25; /* so that vectors count before any period has tested them */
static const double NEW_PENALTY = 5, OWN_PENALTY = 1.5, OLD_PENALTY = 4, ACTIVITY_PENALTY = 4;
static const double SLOPE_PENALTY = 50, HIDDEN_PENALTY = 10, VECTOR_PENALTY = 1;
static const double TAIL_START = -4,
                    TAIL_PENALTY = 5; /* the likeliest new pairs have their own slope */
static const double HIDDEN_RATE = 0.003, HIDDEN_DECAY = 0.3, HIDDEN_PASSES = 4;
static const double INTERCEPT_PENALTY = 0.02; /* so that a sample with no link leaves some hope */
static const double BLEND_INTERCEPT_PENALTY = 3;
static const double TYPICAL_LOG_ODDS[PAIR_KINDS] = {-6, -2};
static const perceptron_shape HIDDEN_SHAPE = {HISTORY_COLUMNS, 32, 32};
enum { HIDDEN_BATCH = 128, HIDDEN_ROWS_PER_LINK = 8 /* in a pass, at most */ };

static const double STEEPEST = 20, FARTHEST = 1e4; /* log odds */

enum {
    BLEND_LINEAR,
    BLEND_TAIL,
    BLEND_HIDDEN,
    BLEND_VECTORS,
    BLEND_INPUTS = BLEND_VECTORS + VECTOR_COLUMNS
};

/* What is known of a source. */
enum {
    SOURCE_SENT = 0,
    SOURCE_RECEIVED = TRACE_FEATURES,
    SOURCE_PARTNERS = SOURCE_RECEIVED + BRIEF_FEATURES,
    SOURCE_CIRCLE = SOURCE_PARTNERS + 1 + NOVELTY_RATES,
    SOURCE_INPUTS = SOURCE_CIRCLE + CIRCLE_COLUMNS
};

static int32_t first_column(pair_kind kind) {
    return kind == NEW_PAIR ? COLUMN_FIRST_OF_NEW : 0;
}

static bool is_among(int32_t column, int32_t feature, int32_t count) {
    return column >= COLUMN_SHARED + feature && column < COLUMN_SHARED + feature + count;
}

/* What a weight is taken to be until samples say otherwise: paths and busy ends speak for a new
 * pair, and its own links for an old one. */
static double prior_weight(pair_kind kind, int32_t column) {
    if (kind == OLD_PAIR) {
        return column < COLUMN_PRESENCE + PRESENCE_RATES            ? PRESENCE_PRIOR
               : is_among(column, FEATURE_PAIR + TRACE_SUMS, RATES) ? PAIR_SUM_PRIOR
                                                                    : 0;
    }
    if (is_among(column, FEATURE_TWO_STEPS, WEIGHTINGS)) {
        return TWO_STEP_PRIOR;
    }
    if (is_among(column, FEATURE_THREE_STEPS, WEIGHTINGS)) {
        return THREE_STEP_PRIOR;
    }
    bool is_activity = is_among(column, FEATURE_SOURCE_SENT + TRACE_SUMS, RATES) ||
                       is_among(column, FEATURE_TARGET_RECEIVED + TRACE_SUMS, RATES);
    bool is_novelty = is_among(column, FEATURE_SOURCE_NOVELTY, NOVELTY_RATES) ||
                      is_among(column, FEATURE_TARGET_NOVELTY, NOVELTY_RATES);
    if (column >= COLUMN_SOURCE_CIRCLE &&
        (column - COLUMN_SOURCE_CIRCLE) % CIRCLE_COLUMNS < CIRCLE_RATES) {
        return CIRCLE_PRIOR;
    }
    return is_activity ? ACTIVITY_PRIOR : is_novelty ? NOVELTY_PRIOR : 0;
}

static void set_priors(period_odds *odds) {
    for (pair_kind kind = 0; kind < PAIR_KINDS; kind++) {
        for (int32_t k = 0; k < odds->linear[kind].width; k++) {
            odds->linear[kind].priors[k] = prior_weight(kind, first_column(kind) + k);
            odds->linear[kind].penalties[k] = kind == NEW_PAIR          ? NEW_PENALTY
                                              : k < COLUMN_FIRST_OF_NEW ? OWN_PENALTY
                                                                        : OLD_PENALTY;
        }
        for (int32_t k = 0; k < BLEND_INPUTS; k++) {
            odds->blend[kind].penalties[k] = k == BLEND_TAIL     ? TAIL_PENALTY
                                             : k == BLEND_LINEAR ? SLOPE_PENALTY
                                             : k == BLEND_HIDDEN ? HIDDEN_PENALTY
                                                                 : VECTOR_PENALTY;
        }
    }
    odds->blend[NEW_PAIR].priors[BLEND_VECTORS + COLUMN_COSINE - HISTORY_COLUMNS] = COSINE_PRIOR;
    for (int32_t k = 0; k < SOURCE_INPUTS; k++) {
        odds->activity.priors[k] = k < SOURCE_SENT + RATES ? ACTIVITY_PRIOR : 0;
        odds->activity.penalties[k] = ACTIVITY_PENALTY;
    }
}

period_odds period_odds_take(memory_pool *pool) {
    period_odds made = {.hidden = perceptron_take(pool, HIDDEN_SHAPE)};
    made.activity = regression_take(pool, SOURCE_INPUTS, INTERCEPT_PENALTY);
    for (pair_kind kind = 0; kind < PAIR_KINDS; kind++) {
        made.linear[kind] =
            regression_take(pool, HISTORY_COLUMNS - first_column(kind), INTERCEPT_PENALTY);
        made.blend[kind] = regression_take(pool, BLEND_INPUTS, BLEND_INTERCEPT_PENALTY);
    }
    if (!pool->failed) {
        set_priors(&made);
    }
    return made;
}

void period_odds_reset(period_odds *odds, random_stream random) {
    for (pair_kind kind = 0; kind < PAIR_KINDS; kind++) {
        regression_reset(&odds->linear[kind], TYPICAL_LOG_ODDS[kind]);
        regression_reset(&odds->blend[kind], 0);
    }
    regression_reset(&odds->activity, 0);
    perceptron_randomise(&odds->hidden, random);
}

void period_odds_copy(period_odds *copy, const period_odds *odds) {
    for (pair_kind kind = 0; kind < PAIR_KINDS; kind++) {
        regression_copy(&copy->linear[kind], &odds->linear[kind]);
        regression_copy(&copy->blend[kind], &odds->blend[kind]);
    }
    regression_copy(&copy->activity, &odds->activity);
    matrix_copy(copy->hidden.all, odds->hidden.all);
}

/* ---- Forecasting ---- */

INLINED double bounded(double log_odds) {
    return log_odds > FARTHEST ? FARTHEST : log_odds > -FARTHEST ? log_odds : -FARTHEST;
}

INLINED double linear_odds(const period_odds *odds, const real *row) {
    pair_kind kind = period_kind(row);
    return bounded(regression_log_odds(&odds->linear[kind], row + first_column(kind)));
}

/* The vectors know some of what `linear` does, so where there are any it may be scaled down. They
 * add nothing to an old pair's own history. */
INLINED void blend_inputs(const real *row, double linear, real hidden, real *inputs) {
    real counts = period_kind(row) == NEW_PAIR ? row[COLUMN_HAS_VECTORS] : 0;
    inputs[BLEND_LINEAR] = counts * (real)(linear - TYPICAL_LOG_ODDS[NEW_PAIR]);
    inputs[BLEND_TAIL] =
        period_kind(row) == NEW_PAIR ? real_max((real)(linear - TAIL_START), 0) : 0;
    inputs[BLEND_HIDDEN] = hidden;
    reals_scale(inputs + BLEND_VECTORS, counts, row + HISTORY_COLUMNS, VECTOR_COLUMNS);
}

INLINED void source_inputs(const real *row, real *inputs) {
    const real *shared = row + COLUMN_SHARED;
    memcpy(inputs + SOURCE_SENT, shared + FEATURE_SOURCE_SENT, TRACE_FEATURES * sizeof(real));
    memcpy(inputs + SOURCE_RECEIVED, shared + FEATURE_SOURCE_RECEIVED,
           BRIEF_FEATURES * sizeof(real));
    memcpy(inputs + SOURCE_PARTNERS, shared + FEATURE_SOURCE_PARTNERS,
           (1 + NOVELTY_RATES) * sizeof(real));
    memcpy(inputs + SOURCE_CIRCLE, row + COLUMN_SOURCE_CIRCLE, CIRCLE_COLUMNS * sizeof(real));
}

/* The log odds of the product of two probabilities: -log(e^-a + e^-b + e^-(a + b)). */
INLINED double log_odds_of_both(double a, double b) {
    double least = a < b ? a : b;
    least = a + b < least ? a + b : least;
    real sum =
        real_exp((real)(least - a)) + real_exp((real)(least - b)) + real_exp((real)(least - a - b));
    return least - log_of_1_plus((float)sum - 1);
}

VECTORISED void period_odds_of(const period_odds *odds, matrix rows, real *log_odds) {
    perceptron_forward(&odds->hidden, rows, log_odds);
    for (int64_t i = 0; i < rows.rows; i++) {
        const real *row = matrix_row(rows, i);
        real inputs[BLEND_INPUTS];
        double sum = linear_odds(odds, row);
        blend_inputs(row, sum, log_odds[i], inputs);
        sum = bounded(sum + regression_log_odds(&odds->blend[period_kind(row)], inputs));
        if (odds->activity.usual_positives > 0) {
            real of_source[SOURCE_INPUTS];
            source_inputs(row, of_source);
            sum = log_odds_of_both(sum, bounded(regression_log_odds(&odds->activity, of_source)));
        }
        log_odds[i] = (real)sum;
    }
}

/* Far out, the log odds grow only as their logarithm, so that nothing rounds to 0 or 1. */
double period_probability(double log_odds) {
    double excess = fabs(log_odds) - STEEPEST;
    if (excess > 0) {
        log_odds = copysign(STEEPEST + log1p(excess), log_odds);
    }
    return 1 / (1 + exp(-log_odds));
}

/* ---- Learning ---- */

period_learner period_learner_take(memory_pool *pool, int64_t capacity) {
    period_learner made = {.examples = regression_examples_take(pool, capacity, HISTORY_COLUMNS)};
    made.logits = pool_take(pool, capacity, sizeof(real));
    made.trainer = perceptron_trainer_take(pool, HIDDEN_SHAPE, capacity);
    return made;
}

/* The shift of all logits at which they expect the sample's real positives, under a prior of
 * variance 1. A busy or a quiet period is the level's concern, and says nothing about the weights.
 */
VECTORISED static real level_of_sample(const real *logits, int64_t count, real positives) {
    real shift = 0;
    for (int32_t halving = 0; halving < 9; halving++) {
        real expected = 0;
#pragma omp simd reduction(+ : expected)
        for (int64_t i = 0; i < count; i++) {
            expected += real_sigmoid(logits[i] + shift);
        }
        shift += (real)(expected + shift < positives ? 4 : -4) / (real)(1 << halving);
    }
    return shift;
}

/* The part of that shift that stays in the intercept: little of a holiday's, and nearly all of the
 * first working period's if a holiday came first. */
static double lasting_part(double shift, double positives, double usual_positives) {
    return shift * positives / (1 + positives + 2 * usual_positives);
}

static void learn_activity(regression *activity, period_learner *learner, period_sample sample) {
    regression_examples *examples = &learner->examples;
    real active = 0;
    for (int64_t i = 0; i < sample.rows.rows; i++) {
        if (sample.pairs[i].stands_for_source) {
            real inputs[SOURCE_INPUTS];
            source_inputs(matrix_row(sample.rows, i), inputs);
            learner->logits[examples->count] = (real)bounded(regression_log_odds(activity, inputs));
            regression_add(activity, examples, inputs, 0, sample.pairs[i].is_source_active);
            active += (real)sample.pairs[i].is_source_active;
        }
    }
    real shift = activity->usual_positives > 0
                     ? level_of_sample(learner->logits, examples->count, active)
                     : 0;
    double lasting = lasting_part(shift, active, activity->usual_positives);
    regression_shift(activity, lasting);
    for (int64_t i = 0; i < examples->count; i++) {
        examples->offsets[i] = shift - lasting;
    }
    regression_learn(activity, examples);
}

static period_sample of_active_sources(period_sample sample) {
    int64_t kept = 0;
    for (int64_t i = 0; i < sample.rows.rows; i++) {
        if (sample.pairs[i].is_source_active) {
            memmove(matrix_row(sample.rows, kept), matrix_row(sample.rows, i),
                    PERIOD_COLUMNS * sizeof(real));
            sample.pairs[kept++] = sample.pairs[i];
        }
    }
    sample.rows.rows = kept;
    return sample;
}

VECTORISED static void absorb_level(period_odds *odds, period_sample sample, real *logits) {
    real links = 0;
    for (int64_t i = 0; i < sample.rows.rows; i++) {
        logits[i] = (real)linear_odds(odds, matrix_row(sample.rows, i)) + sample.pairs[i].offset;
        links += (real)sample.pairs[i].linked;
    }
    real shift = level_of_sample(logits, sample.rows.rows, links);
    double lasting = lasting_part(shift, links,
                                  odds->linear[NEW_PAIR].usual_positives +
                                      odds->linear[OLD_PAIR].usual_positives);
    regression_shift(&odds->linear[NEW_PAIR], lasting);
    regression_shift(&odds->linear[OLD_PAIR], lasting);
    for (int64_t i = 0; i < sample.rows.rows; i++) {
        sample.pairs[i].offset += (float)(shift - lasting);
    }
}

/* Adds `linear` to the offsets of this kind's pairs. learner->logits are the hidden layers'. For
 * new pairs the blend sees `linear` as it was before this sample, and so learns how far it
 * overshoots. */
static void learn_kind(period_odds *odds, pair_kind kind, period_learner *learner,
                       period_sample sample) {
    for (int64_t i = 0; i < sample.rows.rows; i++) {
        const real *row = matrix_row(sample.rows, i);
        if (period_kind(row) == kind) {
            regression_add(&odds->linear[kind], &learner->examples, row + first_column(kind),
                           sample.pairs[i].offset, sample.pairs[i].linked);
        }
    }
    regression before = odds->linear[kind];
    double weights[HISTORY_COLUMNS + 1];
    before.weights = memcpy(weights, before.weights, (size_t)(before.width + 1) * sizeof(double));
    regression_learn(&odds->linear[kind], &learner->examples);
    for (int64_t i = 0; i < sample.rows.rows; i++) {
        const real *row = matrix_row(sample.rows, i);
        if (period_kind(row) == kind) {
            real inputs[BLEND_INPUTS];
            double linear = linear_odds(odds, row);
            double unseen = kind == NEW_PAIR && before.usual_positives > 0
                                ? bounded(regression_log_odds(&before, row + first_column(kind)))
                                : linear;
            blend_inputs(row, unseen, learner->logits[i], inputs);
            regression_add(&odds->blend[kind], &learner->examples, inputs,
                           sample.pairs[i].offset + unseen, sample.pairs[i].linked);
            sample.pairs[i].offset += (float)linear;
        }
    }
    regression_learn(&odds->blend[kind], &learner->examples);
}

/* Of the logistic loss, with the linear stage in the offset. */
static void find_slopes(const void *context, int64_t first, int32_t count, const real *logits,
                        real *slopes) {
    const sampled_pair *pairs = (const sampled_pair *)context + first;
    for (int32_t i = 0; i < count; i++) {
        slopes[i] = real_sigmoid(logits[i] + pairs[i].offset) - (real)pairs[i].linked;
    }
}

void period_odds_learn(period_odds *odds, period_learner *learner, period_sample sample,
                       double step, random_stream random, thread_team *team) {
    learner->examples.step = step;
    if (sample.has_sources) {
        learn_activity(&odds->activity, learner, sample);
        sample = of_active_sources(sample);
    }
    if (period_odds_have_learned(odds)) {
        absorb_level(odds, sample, learner->logits);
    }
    perceptron_forward(&odds->hidden, sample.rows, learner->logits);
    for (pair_kind kind = 0; kind < PAIR_KINDS; kind++) {
        learn_kind(odds, kind, learner, sample);
    }
    perceptron_samples samples = {sample.rows, sample.rows.rows, NULL, find_slopes,
                                  .context = sample.pairs};
    perceptron_schedule schedule = {.batch = HIDDEN_BATCH,
                                    .rate = HIDDEN_RATE,
                                    .decay = HIDDEN_DECAY,
                                    .direct_decay = HIDDEN_DECAY};
    int64_t links = 0;
    for (int64_t i = 0; i < sample.rows.rows; i++) {
        links += sample.pairs[i].linked;
    }
    int64_t pass = min64(sample.rows.rows, HIDDEN_ROWS_PER_LINK * links);
    schedule.steps = divide_up((int64_t)HIDDEN_PASSES * pass, schedule.batch);
    (void)perceptron_train(&odds->hidden, &learner->trainer, &samples, schedule, random, team,
                           (progress_sink){0});
}

/* ---- Storing ---- */

static const char *const LINEAR_NAMES[PAIR_KINDS] = {"period.new.linear", "period.old.linear"};
static const char *const BLEND_NAMES[PAIR_KINDS] = {"period.new.blend", "period.old.blend"};

void period_odds_store(const period_odds *odds, archive *store) {
    for (pair_kind kind = 0; kind < PAIR_KINDS; kind++) {
        regression_store(&odds->linear[kind], store, LINEAR_NAMES[kind]);
        regression_store(&odds->blend[kind], store, BLEND_NAMES[kind]);
    }
    regression_store(&odds->activity, store, "period.activity");
    perceptron_store(&odds->hidden, store, "period.hidden");
}

void period_odds_restore(period_odds *odds, archive *store) {
    for (pair_kind kind = 0; kind < PAIR_KINDS; kind++) {
        regression_restore(&odds->linear[kind], store, LINEAR_NAMES[kind]);
        regression_restore(&odds->blend[kind], store, BLEND_NAMES[kind]);
    }
    regression_restore(&odds->activity, store, "period.activity");
    perceptron_restore(&odds->hidden, store, "period.hidden");
}
