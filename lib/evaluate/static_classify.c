#include "evaluate/static_classify.h"

#include "base/integers.h"
#include "base/top_k.h"
#include "evaluate/static_ranking.h"
#include "math/logistic.h"

/* For vectors of length 1; LIBLINEAR's C = 10. */
static const double PENALTY = 0.1;

/* Each share's classifiers start from those of the share before, and stop this near the minimum. */
static const double TOLERANCE = 1e-2;

/* A place is a position in the current split. The first `taught` places are the training set. */
typedef struct {
    const classify_problem *problem;
    const label_table *table;
    int32_t width, taught;
    int32_t first_label;     /* of the current round */
    int32_t *example_at;     /* by place */
    int32_t *teacher_at;     /* by row of the graph: its example if it is taught, else -1 */
    real *centre, *centred;  /* width */
    double *features;        /* places x width */
    double *frequencies;     /* labels: how many taught examples hold each */
    double *coefficients;    /* labels x (width + 1) */
    uint8_t *answers;        /* workers x places */
    dynemb_status *statuses; /* labels */
    double *margins;         /* labels */
    label_tally *tallies;    /* labels */
    top_k guesses;
} classifier;

static void take_memory(classifier *job, memory_pool *pool) {
    int64_t places = job->table->examples;
    int64_t labels = job->table->labels;
    job->example_at = pool_take(pool, places, sizeof(int32_t));
    job->teacher_at = pool_take(pool, job->problem->graph->rows, sizeof(int32_t));
    job->centre = pool_take(pool, job->width, sizeof(real));
    job->centred = pool_take(pool, job->width, sizeof(real));
    job->features = pool_take(pool, places * job->width, sizeof(double));
    job->frequencies = pool_take(pool, labels, sizeof(double));
    job->coefficients = pool_take(pool, labels * (job->width + 1), sizeof(double));
    job->answers = pool_take(pool, places * job->problem->team->size, 1);
    job->statuses = pool_take(pool, labels, sizeof(dynemb_status));
    job->margins = pool_take(pool, labels, sizeof(double));
    job->tallies = pool_take(pool, labels, sizeof(label_tally));
    job->guesses = top_k_take(pool, labels);
}

static const real *vector_of(const classifier *job, int32_t example) {
    return matrix_row(job->problem->vectors, job->table->rows[example]);
}

/* Forgets the classifiers, shuffles the examples, and lays out their vectors, centred and scaled to
 * length 1. */
static void draw_split(classifier *job, random_stream random) {
    int32_t places = job->table->examples;
    memset(job->coefficients, 0,
           (size_t)job->table->labels * (size_t)(job->width + 1) * sizeof(double));
    memset(job->centre, 0, (size_t)job->width * sizeof(real));
    for (int32_t example = 0; example < places; example++) {
        int64_t place = random_below(&random, example + 1);
        job->example_at[example] = job->example_at[place];
        job->example_at[place] = example;
        reals_add_scaled(job->centre, 1 / (real)places, vector_of(job, example), job->width);
    }
    for (int64_t place = 0; place < places; place++) {
        reals_scale(job->centred, -1, job->centre, job->width);
        reals_add_scaled(job->centred, 1, vector_of(job, job->example_at[place]), job->width);
        scale_to_unit(job->centred, job->width);
        for (int32_t j = 0; j < job->width; j++) {
            job->features[place * job->width + j] = job->centred[j];
        }
    }
}

static void count_labels(double *counts, const label_table *table, int32_t example) {
    for (int32_t i = 0; i < labels_held(table, example); i++) {
        counts[labels_get(table, example, i)]++;
    }
}

static void choose_teachers(classifier *job, int32_t tenths) {
    const label_table *table = job->table;
    job->taught = max32((int32_t)((int64_t)table->examples * tenths / 10), 1);
    memset(job->teacher_at, -1, (size_t)job->problem->graph->rows * sizeof(int32_t));
    memset(job->frequencies, 0, (size_t)table->labels * sizeof(double));
    for (int32_t place = 0; place < job->taught; place++) {
        int32_t example = job->example_at[place];
        job->teacher_at[table->rows[example]] = example;
        count_labels(job->frequencies, table, example);
    }
}

static double *coefficients_of(const classifier *job, int64_t label) {
    return job->coefficients + label * (job->width + 1);
}

static void fit_label(void *context, int64_t item, int32_t worker) {
    const classifier *job = context;
    int32_t label = job->first_label + (int32_t)item;
    uint8_t *answers = job->answers + (int64_t)worker * job->table->examples;
    if (job->frequencies[label] == 0) {
        return;
    }
    for (int32_t place = 0; place < job->taught; place++) {
        answers[place] = labels_has(job->table, job->example_at[place], label);
    }
    logistic_problem problem = {.count = job->taught,
                                .width = job->width,
                                .features = job->features,
                                .labels = answers,
                                .penalty = PENALTY};
    job->statuses[label] = logistic_refit(&problem, TOLERANCE, coefficients_of(job, label));
}

/* Works in rounds of a label for each thread, so that the caller can cancel between them. */
static dynemb_status fit_labels(classifier *job) {
    thread_team *team = job->problem->team;
    int32_t labels = job->table->labels;
    dynemb_status status = DYNEMB_OK;
    for (int32_t first = 0; first < labels && status == DYNEMB_OK; first += team->size) {
        job->first_label = first;
        team_for(team, min32(team->size, labels - first), fit_label, job);
        status = progress_report(job->problem->progress, "classifying", first, labels);
    }
    for (int32_t label = 0; label < labels && status == DYNEMB_OK; label++) {
        if (job->statuses[label] != DYNEMB_OK) { /* a worker's message stays on its own thread */
            status = fail(job->statuses[label], "cannot fit a classifier: %s",
                          job->statuses[label] == DYNEMB_NO_MEMORY ? "out of memory"
                                                                   : "a number is not finite");
        }
    }
    return status;
}

/* Each writes a margin for every label. */
typedef void (*label_scorer)(const classifier *job, int32_t place);

static void score_by_vectors(const classifier *job, int32_t place) {
    const double *features = job->features + (int64_t)place * job->width;
    for (int32_t label = 0; label < job->table->labels; label++) {
        job->margins[label] =
            job->frequencies[label] > 0
                ? logistic_margin(coefficients_of(job, label), features, job->width)
                : -INFINITY;
    }
}

/* A label's overall frequency is worth less than one vote, so it only breaks ties. */
static void score_by_vote(const classifier *job, int32_t place) {
    const snapshot *graph = job->problem->graph;
    for (int32_t label = 0; label < job->table->labels; label++) {
        job->margins[label] = job->frequencies[label] / (job->taught + 1);
    }
    int32_t row = job->table->rows[job->example_at[place]];
    for (int64_t arc = graph->offsets[row]; arc < graph->offsets[row + 1]; arc++) {
        int32_t teacher = job->teacher_at[graph->neighbours[arc]];
        if (teacher >= 0) {
            count_labels(job->margins, job->table, teacher);
        }
    }
}

/* Adds one split's part of the mean. */
static void add_f1(f1_scores *mean, classifier *job, label_scorer score) {
    const label_table *table = job->table;
    memset(job->tallies, 0, (size_t)table->labels * sizeof(label_tally));
    for (int32_t place = job->taught; place < table->examples; place++) {
        int32_t example = job->example_at[place];
        top_k guesses = {job->guesses.pairs, 0, labels_held(table, example)};
        score(job, place);
        for (int32_t label = 0; label < table->labels; label++) {
            top_k_offer(&guesses, (ranked_pair){job->margins[label], example, label});
        }
        for (int32_t i = 0; i < guesses.count; i++) {
            int32_t guess = guesses.pairs[i].target;
            job->tallies[labels_get(table, example, i)].held++;
            job->tallies[guess].guessed++;
            job->tallies[guess].right += labels_has(table, example, guess);
        }
    }
    f1_scores scores = labels_f1(job->tallies, table->labels);
    mean->micro += scores.micro / job->problem->splits;
    mean->macro += scores.macro / job->problem->splits;
}

dynemb_status classify_nodes(const classify_problem *problem, classify_result *result) {
    classifier job = {.problem = problem, .table = problem->table, .width = problem->vectors.width};
    memory_pool pool = {0};
    take_memory(&job, &pool);
    dynemb_status status = pool_status(&pool);
    *result = (classify_result){0};
    for (int32_t split = 0; split < problem->splits && status == DYNEMB_OK; split++) {
        draw_split(&job, random_branch(problem->random, split));
        for (int32_t share = 0; share < SHARES && status == DYNEMB_OK; share++) {
            choose_teachers(&job, share + 1);
            status = fit_labels(&job);
            if (status == DYNEMB_OK) {
                add_f1(&result->by_vectors[share], &job, score_by_vectors);
                add_f1(&result->by_vote[share], &job, score_by_vote);
            }
        }
    }
    pool_release(&pool);
    return status;
}
