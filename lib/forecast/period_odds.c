#include "forecast/period_odds.h"

#include "math/logistic.h"

/* All of these were tuned. A penalty is the inverse of a prior variance. */
static const double SAMPLE_KEEP = 0.8;        /* a sample's weight, against the next one's */
static const double INTERCEPT_VARIANCE = 0.1; /* of its change from one sample to the next */
static const double PRESENCE_PRIOR = 0.6, PAIR_SUM_PRIOR = 0.3;
static const double TWO_STEP_PRIOR = 0.5, THREE_STEP_PRIOR = 0.3;
static const double ACTIVITY_PRIOR = 0.06, NOVELTY_PRIOR = 0.5, CIRCLE_PRIOR = 0.3;
static const double NEW_PENALTY = 8, OWN_PENALTY = 2, OLD_PENALTY = 4;
static const double SLOPE_PENALTY = 100, HIDDEN_PENALTY = 10, VECTOR_PENALTY = 3;
static const double HIDDEN_RATE = 0.003, HIDDEN_DECAY = 0.3, HIDDEN_PASSES = 4;
static const double INTERCEPT_PENALTY = 0.02; /* so that a sample with no link leaves some hope */

static const perceptron_shape HIDDEN_SHAPE = {HISTORY_COLUMNS, 32, 32};

static const double STEEPEST = 20, FARTHEST = 1e4, LARGEST_STORED = 1e12;

period_odds period_odds_take(memory_pool *pool) {
    kind_odds *kinds = pool_take(pool, PAIR_KINDS, sizeof *kinds);
    return (period_odds){kinds, perceptron_take(pool, HIDDEN_SHAPE)};
}

void period_odds_copy(period_odds *copy, const period_odds *odds) {
    memcpy(copy->kinds, odds->kinds, PAIR_KINDS * sizeof *odds->kinds);
    matrix_copy(copy->hidden.all, odds->hidden.all);
}

static int32_t first_column(pair_kind kind) {
    return kind == NEW_PAIR ? COLUMN_FIRST_OF_NEW : 0;
}

static int32_t linear_width(pair_kind kind) {
    return HISTORY_COLUMNS - first_column(kind);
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

static double prior_penalty(pair_kind kind, int32_t column) {
    return kind == NEW_PAIR               ? NEW_PENALTY
           : column < COLUMN_FIRST_OF_NEW ? OWN_PENALTY
                                          : OLD_PENALTY;
}

void period_odds_reset(period_odds *odds, random_stream random) {
    memset(odds->kinds, 0, PAIR_KINDS * sizeof *odds->kinds);
    for (pair_kind kind = 0; kind < PAIR_KINDS; kind++) {
        for (int32_t k = 0; k < linear_width(kind); k++) {
            odds->kinds[kind].linear[k] = prior_weight(kind, first_column(kind) + k);
        }
        odds->kinds[kind].linear[linear_width(kind)] = kind == NEW_PAIR ? -7 : -3;
    }
    perceptron_randomise(&odds->hidden, random);
}

/* ---- Forecasting ---- */

INLINED double linear_odds(const period_odds *odds, const real *row) {
    pair_kind kind = period_kind(row);
    const double *weights = odds->kinds[kind].linear;
    const real *inputs = row + first_column(kind);
    int32_t width = linear_width(kind);
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int32_t k = 0; k < width; k++) {
        sum += weights[k] * inputs[k];
    }
    return sum + weights[width];
}

/* Where the blend measures `linear` from: about the middle of each kind's likely pairs. */
INLINED void blend_inputs(const real *row, double linear, real hidden, double *inputs) {
    double middle = period_kind(row) == NEW_PAIR ? -6 : -2;
    inputs[BLEND_LINEAR] = row[COLUMN_HAS_VECTORS] * (linear - middle);
    inputs[BLEND_HIDDEN] = hidden;
    for (int32_t k = 0; k < VECTOR_COLUMNS; k++) {
        inputs[BLEND_VECTORS + k] = row[HISTORY_COLUMNS + k];
    }
}

VECTORISED void period_odds_of(const period_odds *odds, matrix rows, real *log_odds) {
    perceptron_forward(&odds->hidden, rows, log_odds);
    for (int64_t i = 0; i < rows.rows; i++) {
        const real *row = matrix_row(rows, i);
        const double *weights = odds->kinds[period_kind(row)].blend;
        double inputs[BLEND_INPUTS];
        double sum = linear_odds(odds, row);
        blend_inputs(row, sum, log_odds[i], inputs);
        for (int32_t k = 0; k < BLEND_INPUTS; k++) {
            sum += weights[k] * inputs[k];
        }
        sum += weights[BLEND_INPUTS];
        log_odds[i] = (real)(sum > FARTHEST ? FARTHEST : sum > -FARTHEST ? sum : -FARTHEST);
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
    period_learner made = {.inputs = pool_take(pool, capacity * HISTORY_COLUMNS, sizeof(double))};
    made.offsets = pool_take(pool, capacity, sizeof(double));
    made.workspace = pool_take(pool, logistic_workspace(capacity, HISTORY_COLUMNS), sizeof(double));
    made.labels = pool_take(pool, capacity, sizeof(uint8_t));
    made.logits = pool_take(pool, capacity, sizeof(real));
    made.trainer = perceptron_trainer_take(pool, HIDDEN_SHAPE, capacity);
    return made;
}

/* Moves all offsets alike until the sample's expected links are its real ones. A busy or a quiet
 * period is the level's concern, and says nothing about the weights. */
VECTORISED static void absorb_level(const period_odds *odds, period_sample sample, real *logits) {
    real links = 0;
    for (int64_t i = 0; i < sample.rows.rows; i++) {
        logits[i] = (real)linear_odds(odds, matrix_row(sample.rows, i)) + sample.pairs[i].offset;
        links += sample.pairs[i].linked;
    }
    real shift = 0;
    for (real step = 4; step > (real)0.01; step /= 2) {
        real expected = 0;
#pragma omp simd reduction(+ : expected)
        for (int64_t i = 0; i < sample.rows.rows; i++) {
            expected += real_sigmoid(logits[i] + shift);
        }
        shift += expected + shift < links ? step : -step; /* under a prior of variance 1 */
    }
    for (int64_t i = 0; i < sample.rows.rows; i++) {
        sample.pairs[i].offset += (float)shift;
    }
}

static logistic_problem problem_in(const period_learner *learner, int32_t width) {
    return (logistic_problem){.width = width,
                              .features = learner->inputs,
                              .labels = learner->labels,
                              .offsets = learner->offsets,
                              .workspace = learner->workspace};
}

/* Returns the share of the earlier evidence that was kept. A sample with few links, such as a
 * holiday's, displaces little of it. */
static double learn_linear(kind_odds *odds, pair_kind kind, const period_learner *learner,
                           period_sample sample) {
    double priors[HISTORY_COLUMNS];
    double penalties[HISTORY_COLUMNS];
    logistic_problem problem = problem_in(learner, linear_width(kind));
    problem.priors = priors;
    problem.penalties = penalties;
    problem.intercept_penalty = INTERCEPT_PENALTY;
    for (int32_t k = 0; k < problem.width; k++) {
        priors[k] = prior_weight(kind, first_column(kind) + k);
        penalties[k] = prior_penalty(kind, first_column(kind) + k);
    }
    double links = 0;
    for (int64_t i = 0; i < sample.rows.rows; i++) {
        const real *row = matrix_row(sample.rows, i);
        if (period_kind(row) == kind) {
            for (int32_t k = 0; k < problem.width; k++) {
                learner->inputs[problem.count * problem.width + k] = row[first_column(kind) + k];
            }
            links += learner->labels[problem.count] = sample.pairs[i].linked;
            learner->offsets[problem.count++] = sample.pairs[i].offset;
        }
    }
    double keep = pow(SAMPLE_KEEP, fmin(1, links / (1 + odds->usual_links)));
    odds->usual_links =
        odds->usual_links > 0 ? keep * odds->usual_links + (1 - keep) * links : links;
    logistic_forget(odds->linear_evidence, problem.width, keep, INTERCEPT_VARIANCE);
    /* With a workspace, only numbers from a forged file can fail, and then the weights stay. */
    (void)logistic_revise(&problem, odds->linear_evidence, odds->linear);
    return keep;
}

/* Adds `linear` to the offsets of this kind's pairs. learner->logits are the hidden layers'. */
static void learn_blend(period_odds *odds, pair_kind kind, const period_learner *learner,
                        period_sample sample, double keep) {
    double penalties[BLEND_INPUTS];
    for (int32_t k = 0; k < BLEND_INPUTS; k++) {
        penalties[k] = k == BLEND_LINEAR   ? SLOPE_PENALTY
                       : k == BLEND_HIDDEN ? HIDDEN_PENALTY
                                           : VECTOR_PENALTY;
    }
    logistic_problem problem = problem_in(learner, BLEND_INPUTS);
    problem.penalties = penalties;
    problem.intercept_penalty = 3;
    for (int64_t i = 0; i < sample.rows.rows; i++) {
        const real *row = matrix_row(sample.rows, i);
        if (period_kind(row) == kind) {
            double linear = linear_odds(odds, row);
            blend_inputs(row, linear, learner->logits[i],
                         learner->inputs + problem.count * BLEND_INPUTS);
            learner->labels[problem.count] = sample.pairs[i].linked;
            learner->offsets[problem.count++] = sample.pairs[i].offset += (float)linear;
        }
    }
    kind_odds *own = &odds->kinds[kind];
    logistic_forget(own->blend_evidence, BLEND_INPUTS, keep, INTERCEPT_VARIANCE);
    (void)logistic_revise(&problem, own->blend_evidence, own->blend);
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
                       random_stream random, thread_team *team) {
    if (odds->kinds[NEW_PAIR].usual_links + odds->kinds[OLD_PAIR].usual_links > 0) {
        absorb_level(odds, sample, learner->logits);
    }
    perceptron_forward(&odds->hidden, sample.rows, learner->logits);
    for (pair_kind kind = 0; kind < PAIR_KINDS; kind++) {
        double keep = learn_linear(&odds->kinds[kind], kind, learner, sample);
        learn_blend(odds, kind, learner, sample, keep);
    }
    perceptron_samples samples = {sample.rows, sample.rows.rows, NULL, find_slopes,
                                  .context = sample.pairs};
    perceptron_schedule schedule = {
        .batch = 128, .rate = HIDDEN_RATE, .decay = HIDDEN_DECAY, .direct_decay = HIDDEN_DECAY};
    schedule.steps = divide_up((int64_t)HIDDEN_PASSES * sample.rows.rows, schedule.batch);
    (void)perceptron_train(&odds->hidden, &learner->trainer, &samples, schedule, random, team,
                           (progress_sink){0});
}

/* ---- Storing ---- */

typedef struct {
    const char *coefficients, *evidence;
} tensor_names;

static const struct {
    tensor_names linear, blend;
    const char *usual_links;
} NAMES[PAIR_KINDS] = {{{"period.new.linear", "period.new.linear_evidence"},
                        {"period.new.blend", "period.new.blend_evidence"},
                        "period.new.usual_links"},
                       {{"period.old.linear", "period.old.linear_evidence"},
                        {"period.old.blend", "period.old.blend_evidence"},
                        "period.old.usual_links"}};

static void store_regression(archive *store, tensor_names names, int32_t width,
                             const double *coefficients, const double *evidence) {
    archive_put(store, names.coefficients, TENSOR_F64, width + 1, 1, coefficients);
    archive_put(store, names.evidence, TENSOR_F64, width + 2, width + 1, evidence);
}

void period_odds_store(const period_odds *odds, archive *store) {
    for (pair_kind kind = 0; kind < PAIR_KINDS; kind++) {
        const kind_odds *own = &odds->kinds[kind];
        store_regression(store, NAMES[kind].linear, linear_width(kind), own->linear,
                         own->linear_evidence);
        store_regression(store, NAMES[kind].blend, BLEND_INPUTS, own->blend, own->blend_evidence);
        archive_put_double(store, NAMES[kind].usual_links, own->usual_links);
    }
    perceptron_store(&odds->hidden, store, "period.hidden");
}

static void read_numbers(archive *store, const char *name, int64_t rows, int64_t width,
                         double *numbers) {
    const double *stored = archive_get(store, name, TENSOR_F64, &rows, width);
    bool is_sound = stored != NULL;
    for (int64_t i = 0; is_sound && i < rows * width; i++) {
        numbers[i] = stored[i];
        is_sound = fabs(stored[i]) <= LARGEST_STORED;
    }
    archive_require(store, is_sound, name);
}

static void restore_regression(archive *store, tensor_names names, int32_t width,
                               double *coefficients, double *evidence) {
    double scratch[(HISTORY_COLUMNS + 1) * (HISTORY_COLUMNS + 2) / 2];
    read_numbers(store, names.coefficients, width + 1, 1, coefficients);
    read_numbers(store, names.evidence, width + 2, width + 1, evidence);
    archive_require(store,
                    store->status == DYNEMB_OK && logistic_is_convex(evidence, width, scratch),
                    names.evidence);
}

void period_odds_restore(period_odds *odds, archive *store) {
    for (pair_kind kind = 0; kind < PAIR_KINDS; kind++) {
        kind_odds *own = &odds->kinds[kind];
        restore_regression(store, NAMES[kind].linear, linear_width(kind), own->linear,
                           own->linear_evidence);
        restore_regression(store, NAMES[kind].blend, BLEND_INPUTS, own->blend, own->blend_evidence);
        own->usual_links = archive_get_double(store, NAMES[kind].usual_links);
        archive_require(store, own->usual_links >= 0 && own->usual_links <= LARGEST_STORED,
                        NAMES[kind].usual_links);
    }
    perceptron_restore(&odds->hidden, store, "period.hidden");
}
