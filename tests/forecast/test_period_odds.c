/* The samples that the period head learns from, and what it makes of them. */
#include "forecast/period_stream.h"

enum { NEW_AND_FAR, NEW_AND_LOCAL, OLD, CLASSES };

static int32_t class_of(const stream *s, int32_t a, int32_t b) {
    return was_linked(s, a, b) ? OLD : a / COMMUNITY == b / COMMUNITY ? NEW_AND_LOCAL : NEW_AND_FAR;
}

START_TEST(inverse_rates_add_up_to_the_pairs_that_there_are) {
    enum { DRAWS = 12 };
    stream *s = stream_create((network_kind)_i, 1500, 1);
    stream_add_days(s, 8, 1200, 0.3, 0.7);
    stream_update(s, 8);
    period_view view = period_head_view(&s->f->period, &s->f->past, &s->context);
    double pairs[CLASSES] = {0};
    for (int32_t a = 0; a < s->nodes; a++) {
        for (int32_t b = 0; b < s->nodes; b++) {
            bool are_known = history_damping(view.past, a) * history_damping(view.past, b) > 0;
            pairs[class_of(s, a, b)] += are_known && is_listed(s, a, b);
        }
    }
    ck_assert_double_gt(pairs[OLD], FEWEST_MISSES);
    double estimates[CLASSES] = {0};
    period_sampler sampler = period_sampler_take(&s->pool, 0, s->nodes, 1);
    for (int32_t draw = 0; draw < DRAWS; draw++) {
        period_sample sample =
            period_draw_pairs(&sampler, &view, true, random_seeded(draw), &s->team);
        for (sampled_pair *pair = sample.pairs; pair < sample.pairs + sample.rows.rows; pair++) {
            estimates[class_of(s, pair->source, pair->target)] += 1.0 / pair->rate / DRAWS;
        }
    }
    for (int32_t k = 0; k < CLASSES; k++) {
        ck_assert_double_eq_tol(estimates[k] / pairs[k], 1, 0.07);
    }
    stream_free(s);
}
END_TEST

enum { ROWS = 3000, FIRST = COLUMN_SHARED + FEATURE_TWO_STEPS, SECOND = FIRST + 1 };

/* Two columns are drawn. If they `interact`, a link is likely where both are high or both are low.
 */
static period_sample made_sample(memory_pool *pool, bool interact, random_stream *random) {
    period_sample sample = {pool_take(pool, ROWS, sizeof(sampled_pair)),
                            matrix_take(pool, ROWS, PERIOD_COLUMNS), false};
    for (int64_t i = 0; i < ROWS; i++) {
        real *row = matrix_row(sample.rows, i);
        row[FIRST] = (real)(4 * random_unit(random) - 2);
        row[SECOND] = (real)(4 * random_unit(random) - 2);
        real log_odds = interact ? 2 * row[FIRST] * row[SECOND] : row[FIRST] - 1;
        sample.pairs[i].linked = random_unit(random) < real_sigmoid(log_odds);
    }
    return sample;
}

START_TEST(hidden_layers_count_as_far_as_they_help) {
    memory_pool pool = {0};
    random_stream random = random_seeded(1);
    thread_team team;
    team_start(&team, 1);
    period_odds odds = period_odds_take(&pool);
    period_odds_reset(&odds, random);
    period_learner learner = period_learner_take(&pool, ROWS);
    for (int32_t period = 0; period < 8; period++) {
        period_odds_learn(&odds, &learner, made_sample(&pool, _i, &random), 1, random, &team);
    }
    matrix corners = matrix_take(&pool, 4, PERIOD_COLUMNS);
    for (int32_t i = 0; i < 4; i++) {
        matrix_row(corners, i)[FIRST] = i / 2 ? 1 : -1;
        matrix_row(corners, i)[SECOND] = i % 2 ? 1 : -1;
    }
    real log_odds[4];
    period_odds_of(&odds, corners, log_odds);
    const double truths[2][4] = {{-2, -2, 0, 0}, {2, -2, -2, 2}};
    for (int32_t i = 0; i < 4; i++) {
        ck_assert_double_eq_tol(log_odds[i], truths[_i][i], _i ? 0.8 : 0.2);
    }
    team_stop(&team);
    pool_release(&pool);
}
END_TEST

START_TEST(probabilities_keep_their_ranks_far_out) {
    const double log_odds[] = {-2e4, -1e3, -50, -20, 0, 20, 50, 1e3, 2e4};
    double below = 0;
    for (int32_t i = 0; i < COUNT_OF(log_odds); i++) {
        ck_assert_double_gt(period_probability(log_odds[i]), below);
        below = period_probability(log_odds[i]);
    }
    ck_assert_double_lt(below, 1);
    ck_assert_double_eq_tol(period_probability(log(3)), 0.75, 1e-12);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, inverse_rates_add_up_to_the_pairs_that_there_are, 0, NETWORK_KINDS);
    tcase_add_loop_test(tests, hidden_layers_count_as_far_as_they_help, 0, 2);
    tcase_add_test(tests, probabilities_keep_their_ranks_far_out);
}
