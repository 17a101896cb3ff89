#include "forecast/period_regression.h"

#include <stdio.h>

/* Both were tuned. */
static const double SAMPLE_KEEP = 0.8;        /* of a sample's weight, after a period */
static const double INTERCEPT_VARIANCE = 0.1; /* of its change from one sample to the next */

static const double LARGEST_STORED = 1e12;

/* The evidence follows the weights, so that one tensor holds both. */
static int64_t rows_of(const regression *fitted) {
    return 1 + fitted->width + 2;
}

static size_t bytes_of(const regression *fitted) {
    return (size_t)(rows_of(fitted) * (fitted->width + 1)) * sizeof(double);
}

regression regression_take(memory_pool *pool, int32_t width, double intercept_penalty) {
    regression made = {.width = width, .intercept_penalty = intercept_penalty};
    made.weights = pool_take(pool, 1, bytes_of(&made));
    made.evidence = made.weights != NULL ? made.weights + width + 1 : NULL;
    made.priors = pool_take(pool, width, sizeof(double));
    made.penalties = pool_take(pool, width, sizeof(double));
    return made;
}

void regression_reset(regression *fitted, double intercept) {
    memset(fitted->weights, 0, bytes_of(fitted));
    memcpy(fitted->weights, fitted->priors, (size_t)fitted->width * sizeof(double));
    fitted->weights[fitted->width] = intercept;
    fitted->usual_positives = 0;
}

void regression_shift(regression *fitted, double shift) {
    int64_t size = fitted->width + 1;
    const double *of_intercept = fitted->evidence + fitted->width * size;
    for (int64_t k = 0; k < size; k++) {
        fitted->evidence[size * size + k] += shift * of_intercept[k];
    }
    fitted->weights[fitted->width] += shift;
}

void regression_copy(regression *copy, const regression *fitted) {
    memcpy(copy->weights, fitted->weights, bytes_of(fitted));
    copy->usual_positives = fitted->usual_positives;
}

regression_examples regression_examples_take(memory_pool *pool, int64_t capacity, int32_t widest) {
    regression_examples made = {.inputs = pool_take(pool, capacity * widest, sizeof(double))};
    made.offsets = pool_take(pool, capacity, sizeof(double));
    made.workspace = pool_take(pool, logistic_workspace(capacity, widest), sizeof(double));
    made.labels = pool_take(pool, capacity, sizeof(uint8_t));
    return made;
}

VECTORISED void regression_add(const regression *fitted, regression_examples *examples,
                               const real *inputs, double offset, bool label) {
    double *row = examples->inputs + examples->count * fitted->width;
    for (int32_t k = 0; k < fitted->width; k++) {
        row[k] = inputs[k];
    }
    examples->offsets[examples->count] = offset;
    examples->labels[examples->count++] = label;
}

void regression_learn(regression *fitted, regression_examples *examples) {
    double positives = 0;
    for (int64_t i = 0; i < examples->count; i++) {
        positives += examples->labels[i];
    }
    /* A sample with few positives, such as a holiday's, displaces little of the evidence. */
    double usual = fitted->usual_positives;
    double keep = pow(SAMPLE_KEEP, examples->step * fmin(1, positives / (1 + usual)));
    fitted->usual_positives = usual > 0 ? keep * usual + (1 - keep) * positives : positives;
    logistic_problem problem = {.count = examples->count,
                                .width = fitted->width,
                                .features = examples->inputs,
                                .labels = examples->labels,
                                .offsets = examples->offsets,
                                .penalties = fitted->penalties,
                                .priors = fitted->priors,
                                .intercept_penalty = fitted->intercept_penalty,
                                .workspace = examples->workspace};
    logistic_forget(fitted->evidence, fitted->width, keep, INTERCEPT_VARIANCE);
    /* With a workspace, only numbers from a forged file can fail, and then the weights stay. */
    (void)logistic_revise(&problem, fitted->evidence, fitted->weights);
    examples->count = 0;
}

typedef struct {
    char text[64];
} stored_name;

static stored_name name_of_positives(const char *name) {
    stored_name made;
    (void)snprintf(made.text, sizeof made.text, "%s.positives", name);
    return made;
}

void regression_store(const regression *fitted, archive *store, const char *name) {
    stored_name of_positives = name_of_positives(name);
    archive_put(store, name, TENSOR_F64, rows_of(fitted), fitted->width + 1, fitted->weights);
    archive_put_double(store, of_positives.text, fitted->usual_positives);
}

void regression_restore(regression *fitted, archive *store, const char *name) {
    stored_name of_positives = name_of_positives(name);
    int64_t rows = rows_of(fitted);
    const double *stored = archive_get(store, name, TENSOR_F64, &rows, fitted->width + 1);
    fitted->usual_positives = archive_get_double(store, of_positives.text);
    bool is_sound =
        stored != NULL && fitted->usual_positives >= 0 && fitted->usual_positives <= LARGEST_STORED;
    for (int64_t i = 0; is_sound && i < rows * (fitted->width + 1); i++) {
        fitted->weights[i] = stored[i];
        is_sound = fabs(stored[i]) <= LARGEST_STORED;
    }
    double *scratch = is_sound ? pool_take(&store->pool, 1, bytes_of(fitted)) : NULL;
    if (is_sound && scratch == NULL) {
        store->status = DYNEMB_NO_MEMORY;
        return;
    }
    archive_require(store, is_sound && logistic_is_convex(fitted->evidence, fitted->width, scratch),
                    name);
}
