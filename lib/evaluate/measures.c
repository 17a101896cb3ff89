#include "evaluate/measures.h"

#include "base/integers.h"
#include "math/logistic.h"
#include "math/ranking.h"

#include <stdlib.h>

enum { FEWEST_PAIRS = 3, PROBE_DRAWS = 3 };

static double auc_if_enough(double *positives, int64_t positive_count, double *negatives,
                            int64_t negative_count) {
    if (min64(positive_count, negative_count) < FEWEST_PAIRS) {
        return NAN;
    }
    return ranking_auc(positives, positive_count, negatives, negative_count);
}

/* A tie counts as half a place. */
static double mean_reciprocal_rank(const double *scores, int64_t contests) {
    double sum = 0;
    for (int64_t contest = 0; contest < contests; contest++, scores += 1 + RIVALS) {
        double rank = 1;
        for (int32_t rival = 1; rival <= RIVALS; rival++) {
            rank += scores[rival] > scores[0] ? 1 : 0.5 * (scores[rival] == scores[0]);
        }
        sum += 1 / rank;
    }
    return contests > 0 ? sum / (double)contests : NAN;
}

/* Moves the scores of the links that were never seen before to the front, and counts them. */
static int64_t put_new_first(const trial *test, double *scores) {
    int64_t count = 0;
    for (int64_t i = 0; i < test->links.count; i++) {
        if (snapshot_weight(&test->past, test->links.sources[i], test->links.targets[i]) == 0) {
            double score = scores[i];
            scores[i] = scores[count];
            scores[count++] = score;
        }
    }
    return count;
}

dynemb_status measure_forecast(const trial *test, pair_scorer scorer, const void *context,
                               forecast_measures *measures) {
    enum { LINKS, ABSENT, LAPSED, CONTESTS, LISTS };
    pair_list lists[LISTS] = {test->links, test->absent, test->lapsed, test->contests};
    double *scores[LISTS];
    memory_pool pool = {0};
    dynemb_status status = DYNEMB_OK;
    for (int32_t i = 0; i < LISTS && status == DYNEMB_OK; i++) {
        scores[i] = pool_take(&pool, lists[i].count, sizeof(double));
        status = pool.failed ? DYNEMB_NO_MEMORY : scorer(context, lists[i], scores[i]);
    }
    if (status == DYNEMB_OK) {
        int64_t links = test->links.count;
        int64_t absent = test->absent.count;
        int64_t fresh = put_new_first(test, scores[LINKS]);
        measures->new_auc = auc_if_enough(scores[LINKS], fresh, scores[ABSENT], absent);
        measures->historical_auc =
            auc_if_enough(scores[LINKS] + fresh, links - fresh, scores[LAPSED], test->lapsed.count);
        measures->auc = auc_if_enough(scores[LINKS], links, scores[ABSENT], absent);
        measures->average_precision =
            isnan(measures->auc)
                ? NAN
                : ranking_average_precision(scores[LINKS], links, scores[ABSENT], absent);
        measures->mrr = mean_reciprocal_rank(scores[CONTESTS], test->contests.count / (1 + RIVALS));
    }
    pool_release(&pool);
    return status;
}

dynemb_status measure_lists(const trial *test, forecast_method method,
                            forecast_measures *measures) {
    pair_list listed = test->listed;
    int32_t *lists = memory_zeroed(listed.count * LIST_LENGTH, sizeof *lists);
    dynemb_status status = lists != NULL
                               ? method.list(method.context, listed.count, listed.sources, lists)
                               : DYNEMB_NO_MEMORY;
    double recalls = 0;
    double gains = 0;
    for (int64_t i = 0; i < listed.count && status == DYNEMB_OK; i++) {
        int32_t source = listed.sources[i];
        int32_t links = snapshot_degree(&test->future, snapshot_find_row(&test->future, source));
        double gain = 0;
        double most_gain = 0;
        for (int32_t place = 0; place < LIST_LENGTH; place++) {
            bool is_hit =
                snapshot_weight(&test->future, source, lists[i * LIST_LENGTH + place]) > 0;
            recalls += (double)is_hit / links;
            gain += is_hit / log2(2 + place);
            most_gain += (place < links) / log2(2 + place);
        }
        gains += gain / most_gain;
    }
    measures->recall = recalls / (double)listed.count;
    measures->ndcg = gains / (double)listed.count;
    free(lists);
    return status;
}

typedef struct {
    const trial *test;
    const float *vectors;
    int32_t width;
    double *products; /* a row for each training pair */
    uint8_t *labels;
    double *coefficients;
    double *margins[2]; /* of the absent pairs and of the links that are tested */
} probe;

static void multiply_ends(const probe *fit, pair_list pairs, int64_t pair, double *product) {
    const float *source =
        fit->vectors + (int64_t)trial_node(fit->test, pairs.sources[pair]) * fit->width;
    const float *target =
        fit->vectors + (int64_t)trial_node(fit->test, pairs.targets[pair]) * fit->width;
    for (int32_t j = 0; j < fit->width; j++) {
        product[j] = (double)source[j] * target[j];
    }
}

/* The first fifth of the pairs trains and the last three fifths test. The paper tunes on the fifth
 * between, which stays unused here. */
static dynemb_status probe_once(const probe *fit, const trial *test, double *auc) {
    pair_list lists[2] = {test->absent, test->links};
    int64_t trained = test->absent.count / 5;
    int64_t first_tested = 2 * test->absent.count / 5;
    *auc = NAN;
    if (trained == 0) {
        return DYNEMB_OK;
    }
    for (int64_t i = 0; i < 2 * trained; i++) {
        fit->labels[i] = i % 2 == 1;
        multiply_ends(fit, lists[i % 2], i / 2, fit->products + i * fit->width);
    }
    logistic_problem problem = {.count = 2 * trained,
                                .width = fit->width,
                                .features = fit->products,
                                .labels = fit->labels,
                                .penalty = 1};
    dynemb_status status = logistic_fit(&problem, fit->coefficients);
    if (status != DYNEMB_OK) {
        return status;
    }
    for (int32_t label = 0; label < 2; label++) {
        for (int64_t i = first_tested; i < lists[label].count; i++) {
            multiply_ends(fit, lists[label], i, fit->products);
            fit->margins[label][i - first_tested] =
                logistic_margin(fit->coefficients, fit->products, fit->width);
        }
    }
    *auc = auc_if_enough(fit->margins[1], lists[1].count - first_tested, fit->margins[0],
                         lists[0].count - first_tested);
    return DYNEMB_OK;
}

dynemb_status measure_probe(trial *test, const float *vectors, int32_t width, random_stream random,
                            double *auc) {
    enum { MOST_TRAINED = 2 * (MOST_PAIRS / 5) };
    memory_pool pool = {0};
    probe fit = {.test = test, .vectors = vectors, .width = width};
    fit.products = pool_take(&pool, (int64_t)MOST_TRAINED * width, sizeof(double));
    fit.labels = pool_take(&pool, MOST_TRAINED, sizeof *fit.labels);
    fit.coefficients = pool_take(&pool, width + 1, sizeof(double));
    fit.margins[0] = pool_take(&pool, MOST_PAIRS, sizeof(double));
    fit.margins[1] = pool_take(&pool, MOST_PAIRS, sizeof(double));
    dynemb_status status = pool_status(&pool);
    *auc = 0;
    for (int32_t draw = 0; draw < PROBE_DRAWS && status == DYNEMB_OK; draw++) {
        double one = 0;
        trial_draw(test, random_branch(random, draw));
        status = probe_once(&fit, test, &one);
        *auc += one / PROBE_DRAWS;
    }
    pool_release(&pool);
    return status;
}
