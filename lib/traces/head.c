#include "traces/head.h"

#include "math/logistic.h"

static const double LESSON_KEEP = 0.8;    /* a lesson's weight, relative to the next one's */
static const double LEVEL_VARIANCE = 0.1; /* of the change in all log odds, from lesson to lesson */
static const double INTERCEPT_PENALTY = 0.02; /* so that a lesson with no link leaves some hope */
static const double COSINE_PENALTY = 3;
static const double STEEPEST_MARGIN = 20;
static const double MAX_STORED = 1e12;

VECTORISED double trace_head_margin(const link_head *head, const pair_features *features) {
    int32_t width = feature_count(features->kind);
    double margin = 0;
#pragma omp simd reduction(+ : margin)
    for (int32_t k = 0; k < width; k++) {
        margin += head->history[k] * features->values[k];
    }
    if (features->cosine != NO_COSINE) {
        margin += head->cosine[0] * features->cosine + head->cosine[1];
    }
    return margin + head->history[width];
}

/* Far out, the margin grows only as its logarithm, so that probabilities do not round to 0 or 1. */
double trace_margin_probability(double margin) {
    double excess = fabs(margin) - STEEPEST_MARGIN;
    if (excess > 0) {
        margin = copysign(STEEPEST_MARGIN + log1p(excess), margin);
    }
    return 1 / (1 + exp(-margin));
}

/* What a weight is taken to be until lessons say otherwise: paths and busy ends speak for a new
 * pair, and its own links for an old one. */
static double prior_weight(pair_kind kind, int32_t feature) {
    if (kind == OLD_PAIR) {
        return feature >= MEMORY_FEATURES && feature < MEMORY_FEATURES + TRACES ? 0.15 : 0;
    }
    if (feature < NODE_FEATURES) {
        return 0.08;
    }
    return (feature - NODE_FEATURES) % PROFILE < ACTIVITY_COLUMNS ? 0.04 : 0;
}

/* How firmly: the inverse of its variance. */
static double prior_penalty(pair_kind kind, int32_t feature) {
    if (kind == OLD_PAIR) {
        return feature >= MEMORY_FEATURES ? 30 : 60;
    }
    return 120;
}

static dynemb_status learn_history(link_head *head, pair_kind kind, const example_list *examples) {
    int32_t width = feature_count(kind);
    double priors[MAX_FEATURES];
    double penalties[MAX_FEATURES];
    for (int32_t k = 0; k < width; k++) {
        priors[k] = prior_weight(kind, k);
        penalties[k] = prior_penalty(kind, k);
    }
    logistic_problem problem = {.count = examples->count,
                                .width = width,
                                .features = examples->features,
                                .labels = examples->linked,
                                .weights = examples->draws,
                                .offsets = examples->offsets,
                                .penalties = penalties,
                                .priors = priors,
                                .intercept_penalty = INTERCEPT_PENALTY};
    logistic_forget(head->history_evidence, width, LESSON_KEEP, LEVEL_VARIANCE);
    return logistic_revise(&problem, head->history_evidence, head->history);
}

/* From the examples that have a cosine, if there are any. */
static dynemb_status learn_cosine(link_head *head, pair_kind kind, const example_list *examples) {
    int32_t width = feature_count(kind);
    memory_pool pool = {0};
    double *weights = pool_take(&pool, examples->count, sizeof *weights);
    double *offsets = pool_take(&pool, examples->count, sizeof *offsets);
    bool has_cosines = false;
    for (int64_t i = 0; !pool.failed && i < examples->count; i++) {
        if (examples->cosines[i] != NO_COSINE) {
            has_cosines = true;
            weights[i] = examples->draws[i];
            offsets[i] = examples->offsets[i] +
                         logistic_margin(head->history, examples->features + i * width, width);
        }
    }
    dynemb_status status = pool_status(&pool);
    if (has_cosines) {
        logistic_problem problem = {.count = examples->count,
                                    .width = 1,
                                    .features = examples->cosines,
                                    .labels = examples->linked,
                                    .weights = weights,
                                    .offsets = offsets,
                                    .penalty = COSINE_PENALTY,
                                    .intercept_penalty = COSINE_PENALTY};
        logistic_forget(head->cosine_evidence, 1, LESSON_KEEP, 0);
        status = logistic_revise(&problem, head->cosine_evidence, head->cosine);
    }
    pool_release(&pool);
    return status;
}

dynemb_status trace_head_learn(link_head *head, pair_kind kind, const example_list *examples) {
    dynemb_status status = learn_history(head, kind, examples);
    return status == DYNEMB_OK ? learn_cosine(head, kind, examples) : status;
}

typedef struct {
    const char *coefficients, *evidence;
} tensor_names;

static const tensor_names history_names[PAIR_KINDS] = {
    {"forecast.new.history", "forecast.new.history_evidence"},
    {"forecast.old.history", "forecast.old.history_evidence"}};
static const tensor_names cosine_names[PAIR_KINDS] = {
    {"forecast.new.cosine", "forecast.new.cosine_evidence"},
    {"forecast.old.cosine", "forecast.old.cosine_evidence"}};

static void store_regression(archive *store, tensor_names names, int32_t width,
                             const double *coefficients, const double *evidence) {
    archive_put(store, names.coefficients, TENSOR_F64, width + 1, 1, coefficients);
    archive_put(store, names.evidence, TENSOR_F64, width + 2, width + 1, evidence);
}

void trace_head_store(const link_head *head, pair_kind kind, archive *store) {
    store_regression(store, history_names[kind], feature_count(kind), head->history,
                     head->history_evidence);
    store_regression(store, cosine_names[kind], 1, head->cosine, head->cosine_evidence);
}

static void read_numbers(archive *store, const char *name, int64_t rows, int64_t width,
                         double *numbers) {
    const double *stored = archive_get(store, name, TENSOR_F64, &rows, width);
    bool valid = stored != NULL;
    for (int64_t i = 0; valid && i < rows * width; i++) {
        numbers[i] = stored[i];
        valid = fabs(stored[i]) <= MAX_STORED;
    }
    archive_require(store, valid, name);
}

static void restore_regression(archive *store, tensor_names names, int32_t width,
                               double *coefficients, double *evidence) {
    double scratch[(MAX_FEATURES + 1) * (MAX_FEATURES + 2) / 2];
    read_numbers(store, names.coefficients, width + 1, 1, coefficients);
    read_numbers(store, names.evidence, width + 2, width + 1, evidence);
    archive_require(store,
                    store->status == DYNEMB_OK && logistic_is_convex(evidence, width, scratch),
                    names.evidence);
}

void trace_head_restore(link_head *head, pair_kind kind, archive *store) {
    restore_regression(store, history_names[kind], feature_count(kind), head->history,
                       head->history_evidence);
    restore_regression(store, cosine_names[kind], 1, head->cosine, head->cosine_evidence);
}
