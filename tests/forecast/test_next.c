/* Forecasts of the next event, through the public interface. */
#include "base/integers.h"
#include "base/random.h"
#include "support/model_bytes.h"

#include <math.h>

enum { NODES = 400, EVENTS = 2500, FITTED = 1500 };

static int64_t sources[EVENTS], targets[EVENTS];
static double times[EVENTS];

static const char *const KINDS[] = {"model=none every=300 directed=true", "model=none every=300",
                                    "model=none every=300 bipartite=true"};

/* Times rise by 1 for each `tied` events. Half the events repeat an earlier pair, if asked. */
static void make_random_events(int32_t tied, bool repeats) {
    random_stream random = random_seeded(1);
    for (int32_t i = 0; i < EVENTS; i++) {
        int64_t earlier = repeats ? random_below(&random, 2 * (int64_t)i + 1) : i;
        sources[i] = earlier < i ? sources[earlier] : random_below(&random, NODES);
        targets[i] = earlier < i ? targets[earlier]
                                 : (sources[i] + 1 + random_below(&random, NODES - 1)) % NODES;
        times[i] = floor((double)i / tied);
    }
}

/* A stranger writes to a node, which soon answers. No rule that the head starts with says that the
 * next event is then certain. */
static void make_replies(void) {
    make_random_events(1, false);
    for (int32_t i = 1; i < EVENTS; i += 2) {
        sources[i] = targets[i - 1];
        targets[i] = sources[i - 1];
    }
}

static dynemb_edges *rows_of(const char *settings, int64_t first, int64_t count) {
    dynemb_options *options = options_from(settings);
    dynemb_edges *edges = NULL;
    assert_ok(dynemb_edges_create(options, &edges));
    assert_ok(dynemb_edges_add_ids(edges, count, sources + first, targets + first, times + first,
                                   NULL, NULL));
    dynemb_options_free(options);
    return edges;
}

static dynemb_model *fit_on(const char *settings, int64_t count) {
    dynemb_options *options = options_from(settings);
    dynemb_edges *edges = rows_of(settings, 0, count);
    dynemb_sequence *sequence = NULL;
    dynemb_model *model = NULL;
    assert_ok(dynemb_sequence_create(edges, options, &sequence));
    assert_ok(dynemb_fit(sequence, options, NULL, NULL, &model));
    dynemb_sequence_free(sequence);
    dynemb_edges_free(edges);
    dynemb_options_free(options);
    return model;
}

static void observe(dynemb_model *model, int64_t first, int64_t count) {
    assert_ok(dynemb_model_observe_ids(model, NULL, count, sources + first, targets + first,
                                       times + first, NULL));
}

static void update(dynemb_model *model, const char *settings, int64_t first, int64_t count) {
    dynemb_edges *edges = rows_of(settings, first, count);
    assert_ok(dynemb_model_update(model, edges, NULL, NULL, NULL, NULL, NULL));
    dynemb_edges_free(edges);
}

static void find_surprises(dynemb_model *model, const char *settings, int64_t first, int64_t count,
                           double *surprises) {
    dynemb_edges *edges = rows_of(settings, first, count);
    assert_ok(dynemb_model_surprise(model, edges, NULL, surprises, count));
    dynemb_edges_free(edges);
}

/* -1 for an unknown id. */
static int32_t row_of(const dynemb_model *model, int32_t side, int64_t id) {
    int32_t row = -1;
    (void)dynemb_nodes_find_ids(dynemb_model_nodes(model), side, 1, &id, &row);
    return row;
}

static double score_of(const dynemb_model *model, int64_t event) {
    dynemb_options *options = options_from("unknown=new");
    int32_t source = row_of(model, DYNEMB_SOURCE_SIDE, sources[event]);
    int32_t target = row_of(model, DYNEMB_TARGET_SIDE, targets[event]);
    double score = 0;
    assert_ok(dynemb_model_score_next(model, options, times[event], 1, &source, &target, &score));
    dynemb_options_free(options);
    return score;
}

START_TEST(scores_sum_to_about_1_whichever_targets_are_asked) {
    enum { ASKED = 40 };
    static int32_t from[2 * NODES];
    static int32_t to[2 * NODES];
    static double scores[2 * NODES];
    make_random_events(1, true);
    dynemb_model *model = fit_on(KINDS[_i], FITTED);
    int32_t nodes = dynemb_nodes_count(dynemb_model_nodes(model));
    for (int32_t event = 0; event < ASKED; event++) {
        for (int32_t node = 0; node < nodes; node++) {
            from[node] = row_of(model, DYNEMB_SOURCE_SIDE, sources[event]);
            to[node] = node;
        }
        assert_ok(dynemb_model_score_next(model, NULL, FITTED, nodes, from, to, scores));
        double total = 0;
        for (int32_t node = 0; node < nodes; node++) {
            total += scores[node];
        }
        ck_assert_double_eq_tol(log(total), 0, log(1.25));
        ck_assert((scores[from[0]] > 0) == (_i == 0));

        int32_t mixed_from[] = {from[0], 0, from[0]};
        int32_t mixed_to[] = {nodes - 1 - event, 1, event};
        double mixed[3];
        assert_ok(dynemb_model_score_next(model, NULL, FITTED, 3, mixed_from, mixed_to, mixed));
        ck_assert(mixed[0] == scores[mixed_to[0]] && mixed[2] == scores[event]);
    }
    dynemb_model_free(model);
}
END_TEST

START_TEST(no_later_event_changes_an_earlier_score) {
    enum { COUNT = 200, SHARED = 120 };
    make_random_events(1, true);
    dynemb_model *model = fit_on(KINDS[_i], FITTED);
    dynemb_model *other = copy_of(model);
    dynemb_model *stepped = copy_of(model);
    double surprises[COUNT];
    find_surprises(model, KINDS[_i], FITTED, COUNT, surprises);
    for (int32_t i = 0; i < COUNT; i++) {
        ck_assert_double_eq(surprises[i], -log(score_of(stepped, FITTED + i)));
        observe(stepped, FITTED + i, 1);
    }
    model_file expected = file_of(stepped);
    ck_assert(saves_as(model, expected));

    for (int32_t i = FITTED + SHARED; i < FITTED + COUNT; i++) {
        targets[i] = NODES + i;
    }
    double changed[COUNT];
    find_surprises(other, KINDS[_i], FITTED, COUNT, changed);
    ck_assert_mem_eq(changed, surprises, SHARED * sizeof(double));
    ck_assert_double_ne(changed[SHARED], surprises[SHARED]);
    free(expected.bytes);
    dynemb_model_free(model);
    dynemb_model_free(other);
    dynemb_model_free(stepped);
}
END_TEST

/* Each event comes twice at one time, and nothing else can be foreseen. A head that had seen the
 * first while it learned the second would stake half on a repeat, and lose log 2. */
START_TEST(training_sees_no_event_of_an_examples_own_time) {
    enum { JUDGED = 200 };
    make_random_events(2, false);
    for (int32_t i = 1; i < EVENTS; i += 2) {
        sources[i] = sources[i - 1];
        targets[i] = targets[i - 1];
    }
    dynemb_model *model = fit_on(KINDS[0], FITTED);
    double surprises[2 * JUDGED];
    find_surprises(model, KINDS[0], FITTED, COUNT_OF(surprises), surprises);
    double first = 0;
    double second = 0;
    for (int32_t i = 0; i < 2 * JUDGED; i += 2) {
        first += surprises[i] / JUDGED;
        second += surprises[i + 1] / JUDGED;
    }
    ck_assert_double_eq_tol(first, log(NODES), 0.15);
    ck_assert_double_gt(second, 2);
    dynemb_model_free(model);
}
END_TEST

START_TEST(singly_in_batches_and_across_a_file_give_the_same_model) {
    make_random_events(_i == 0 ? 1 : 3, true);
    times[FITTED + 700] = 5; /* late */
    dynemb_model *at_once = fit_on(KINDS[_i], FITTED);
    dynemb_model *singly = copy_of(at_once);
    dynemb_model *reloaded = copy_of(at_once);
    observe(at_once, FITTED, EVENTS - FITTED);
    for (int32_t i = FITTED; i < EVENTS; i++) {
        observe(singly, i, 1);
    }
    for (int32_t i = FITTED; i < EVENTS; i += 250) {
        observe(reloaded, i, 250);
        dynemb_model *loaded = copy_of(reloaded);
        dynemb_model_free(reloaded);
        reloaded = loaded;
    }
    dynemb_model *models[] = {at_once, singly, reloaded};
    for (int32_t round = 0; round < 2; round++) {
        model_file expected = file_of(at_once);
        for (int32_t i = 0; i < COUNT_OF(models); i++) {
            ck_assert(saves_as(models[i], expected));
            assert_ok(dynemb_model_update(models[i], NULL, NULL, NULL, NULL, NULL, NULL));
        }
        free(expected.bytes);
    }
    for (int32_t i = 0; i < COUNT_OF(models); i++) {
        dynemb_model_free(models[i]);
    }
}
END_TEST

/* Of the replies among the 200 events from `first` on. */
static double surprise_of_replies(const dynemb_model *model, int64_t first) {
    enum { JUDGED = 200 };
    dynemb_model *copy = copy_of(model);
    double surprises[JUDGED];
    find_surprises(copy, KINDS[0], first, JUDGED, surprises);
    dynemb_model_free(copy);
    double total = 0;
    for (int32_t i = 1; i < JUDGED; i += 2) {
        total += surprises[i];
    }
    return total / (0.5 * JUDGED);
}

START_TEST(the_head_learns_in_a_fit_in_updates_and_from_what_was_observed) {
    make_replies();
    dynemb_model *fitted = fit_on(KINDS[0], FITTED);
    ck_assert_double_lt(surprise_of_replies(fitted, FITTED), 0.1);

    times[0] = -300; /* a fit needs two periods */
    dynemb_model *updated = fit_on(KINDS[0], 2);
    dynemb_model *observed = copy_of(updated);
    for (int64_t first = 2; first < FITTED; first += 31) {
        update(updated, KINDS[0], first, min64(31, FITTED - first));
    }
    ck_assert_double_lt(surprise_of_replies(updated, FITTED), 0.2);

    observe(observed, 2, FITTED - 2);
    double untaught = surprise_of_replies(observed, FITTED);
    ck_assert_double_gt(untaught, 2);
    assert_ok(dynemb_model_update(observed, NULL, NULL, NULL, NULL, NULL, NULL));
    ck_assert_double_lt(surprise_of_replies(observed, FITTED), untaught - 0.1);
    dynemb_model_free(fitted);
    dynemb_model_free(updated);
    dynemb_model_free(observed);
}
END_TEST

START_TEST(rows_that_are_no_events_have_no_surprise) {
    make_random_events(1, true);
    dynemb_model *model = fit_on("model=none every=50", 100);
    dynemb_edges *edges = NULL;
    assert_ok(dynemb_edges_create(NULL, &edges));
    assert_ok(dynemb_edges_add_ids(edges, 4, (int64_t[]){1, 2, 3, 7000}, (int64_t[]){5, 2, 4, 7001},
                                   (double[]){100, 101, 102, 103}, NULL, (double[]){0, 1, 1, 1}));
    double surprises[4];
    ck_assert_int_eq(dynemb_model_surprise(model, edges, NULL, surprises, 3), DYNEMB_SHORT_BUFFER);
    assert_ok(dynemb_model_surprise(model, edges, NULL, surprises, 4));
    ck_assert(isnan(surprises[0]) && isnan(surprises[1]) && surprises[2] > 0 && surprises[3] > 0);
    dynemb_edges_free(edges);
    dynemb_model_free(model);
}
END_TEST

START_TEST(evidence_counts_the_events_and_names_the_paths) {
    /* 0 reaches 3 through 1, with which it has more events, and through 2. Node 4 lies beyond. */
    const int64_t events[][3] = {{0, 1, 10}, {0, 1, 20}, {0, 2, 30}, {1, 3, 40}, {2, 3, 41},
                                 {1, 0, 50}, {0, 1, 67}, {3, 4, 70}, {8, 9, 80}};
    for (int32_t i = 0; i < COUNT_OF(events); i++) {
        sources[i] = events[i][0];
        targets[i] = events[i][1];
        times[i] = (double)events[i][2];
    }
    dynemb_model *model = fit_on("model=none every=50 directed=true", COUNT_OF(events));
    int32_t rows[10];
    for (int32_t id = 0; id < COUNT_OF(rows); id++) {
        rows[id] = row_of(model, DYNEMB_SOURCE_SIDE, id);
    }
    const int32_t from[] = {rows[0], rows[0], rows[0], rows[0], -1};
    const int32_t to[] = {rows[1], rows[3], rows[4], rows[9], rows[3]};
    dynemb_evidence found[COUNT_OF(from)];
    assert_ok(dynemb_model_explain(model, COUNT_OF(from), from, to, found));
    ck_assert(found[0].events == 3 && found[0].reverse_events == 1 && found[0].last_time == 67);
    ck_assert(found[0].target_popularity > 1.5 && found[0].target_popularity < 3);
    ck_assert(found[1].events == 0 && isnan(found[1].last_time) && found[1].steps == 2);
    ck_assert(found[1].via[0] == rows[1] && found[1].via[1] == rows[2] && found[1].via[2] == -1);
    ck_assert(found[2].steps == 3 && found[2].via[0] == rows[1]);
    ck_assert(found[3].steps == 0 && found[3].via[0] == -1 && found[3].target_popularity == 1);
    ck_assert(found[4].steps == 0 && found[4].target_popularity == found[1].target_popularity);
    assert_fails(dynemb_model_explain(model, 1, from, (int32_t[]){99}, found), DYNEMB_UNKNOWN_NODE,
                 "99");
    dynemb_model_free(model);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, scores_sum_to_about_1_whichever_targets_are_asked, 0,
                        COUNT_OF(KINDS));
    tcase_add_loop_test(tests, no_later_event_changes_an_earlier_score, 0, COUNT_OF(KINDS));
    tcase_add_test(tests, training_sees_no_event_of_an_examples_own_time);
    tcase_add_loop_test(tests, singly_in_batches_and_across_a_file_give_the_same_model, 0,
                        COUNT_OF(KINDS));
    tcase_add_test(tests, the_head_learns_in_a_fit_in_updates_and_from_what_was_observed);
    tcase_add_test(tests, rows_that_are_no_events_have_no_surprise);
    tcase_add_test(tests, evidence_counts_the_events_and_names_the_paths);
}
