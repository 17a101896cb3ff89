/* Null pointers, bad counts, short buffers, calls out of order and frees in any order. */
#include "reliability/tiny.h"

#include <math.h>

enum { ROOM = 4096 };

static dynemb_options *options;
static dynemb_edges *edges;
static dynemb_sequence *sequence;
static dynemb_trainer *trainer;
static dynemb_model *model;
static dynemb_report *report;
static const dynemb_nodes *nodes;

/* Buffers of each type. */
static char text[ROOM];
static const char *names[ROOM];
static int32_t rows[ROOM], more_rows[ROOM], small;
static int64_t longs[ROOM], large;
static float floats[ROOM];
static double doubles[ROOM];
static const int32_t pair[] = {0, 1};

static void make_handles(void) {
    options = tiny_options(1, "last=1");
    edges = network_planted_rows(TINY);
    assert_ok(dynemb_sequence_create(edges, options, &sequence));
    assert_ok(dynemb_trainer_create(sequence, options, &trainer));
    assert_ok(dynemb_trainer_model(trainer, &model));
    assert_ok(dynemb_evaluate(sequence, NULL, options, NULL, NULL, &report));
    nodes = dynemb_model_nodes(model);
}

static void free_handles(void) {
    dynemb_options_free(options);
    dynemb_edges_free(edges);
    dynemb_sequence_free(sequence);
    dynemb_trainer_free(trainer);
    dynemb_model_free(model);
    dynemb_report_free(report);
}

#define refused(call) ck_assert_int_eq(call, DYNEMB_BAD_ARGUMENT)
#define too_short(call) assert_fails(call, DYNEMB_SHORT_BUFFER, "needs")

START_TEST(null_is_refused_on_the_way_to_a_sequence) {
    const char *const one[] = {"1"};
    const char *const none[] = {NULL};
    refused(dynemb_options_create(NULL));
    refused(dynemb_options_set(NULL, "seed", "1"));
    refused(dynemb_options_set(options, NULL, "1"));
    refused(dynemb_options_set(options, "seed", NULL));
    refused(dynemb_options_get(NULL, "seed", names));
    refused(dynemb_options_get(options, NULL, names));
    refused(dynemb_options_get(options, "seed", NULL));
    refused(dynemb_nodes_names(NULL, names, ROOM));
    refused(dynemb_nodes_names(nodes, NULL, ROOM));
    refused(dynemb_nodes_sides(NULL, rows, ROOM));
    refused(dynemb_nodes_sides(nodes, NULL, ROOM));
    refused(dynemb_nodes_find(NULL, 0, 1, one, rows));
    refused(dynemb_nodes_find(nodes, 0, 1, NULL, rows));
    refused(dynemb_nodes_find(nodes, 0, 1, none, rows));
    refused(dynemb_nodes_find(nodes, 0, 1, one, NULL));
    refused(dynemb_nodes_find_ids(NULL, 0, 1, longs, rows));
    refused(dynemb_nodes_find_ids(nodes, 0, 1, NULL, rows));
    refused(dynemb_nodes_find_ids(nodes, 0, 1, longs, NULL));
    refused(dynemb_edges_create(options, NULL));
    refused(dynemb_edges_read(NULL, "-", options));
    refused(dynemb_edges_read(edges, NULL, options));
    refused(dynemb_edges_add(NULL, 1, one, one, NULL, longs, NULL));
    refused(dynemb_edges_add(edges, 1, NULL, one, NULL, longs, NULL));
    refused(dynemb_edges_add(edges, 1, one, none, NULL, longs, NULL));
    refused(dynemb_edges_add(edges, 1, one, one, doubles, longs, NULL));
    refused(dynemb_edges_add_ids(NULL, 1, longs, longs, NULL, longs, NULL));
    refused(dynemb_edges_add_ids(edges, 1, longs, NULL, NULL, longs, NULL));
    refused(dynemb_edges_add_features(NULL, 0, 1, one, 1, floats));
    refused(dynemb_edges_add_features(edges, 0, 1, NULL, 1, floats));
    refused(dynemb_edges_add_features(edges, 0, 1, none, 1, floats));
    refused(dynemb_edges_add_features(edges, 0, 1, one, 1, NULL));
    refused(dynemb_edges_pairs(NULL, rows, more_rows, ROOM));
    refused(dynemb_sequence_create(NULL, options, &sequence));
    refused(dynemb_sequence_create(edges, options, NULL));
    refused(dynemb_sequence_edges(NULL, rows, more_rows, longs, doubles, ROOM));
    refused(dynemb_sequence_describe(NULL, text, ROOM, &large));
    refused(dynemb_sequence_describe(sequence, NULL, 0, NULL));
    refused(dynemb_curvature(NULL, options, NULL, NULL, doubles, ROOM));
    refused(dynemb_curvature(sequence, options, NULL, NULL, NULL, ROOM));
}
END_TEST

START_TEST(null_is_refused_by_training_and_files) {
    refused(dynemb_fit(NULL, options, NULL, NULL, &model));
    refused(dynemb_fit(sequence, options, NULL, NULL, NULL));
    refused(dynemb_fit_memory(NULL, options, &large));
    refused(dynemb_fit_memory(sequence, options, NULL));
    refused(dynemb_model_update(NULL, edges, options, NULL, NULL, NULL, NULL));
    refused(dynemb_model_remove(NULL, options, 1, pair));
    refused(dynemb_model_remove(model, options, 1, NULL));
    refused(dynemb_trainer_create(NULL, options, &trainer));
    refused(dynemb_trainer_create(sequence, options, NULL));
    refused(dynemb_trainer_step(NULL, NULL, NULL));
    refused(dynemb_trainer_run(NULL, NULL, NULL));
    refused(dynemb_trainer_model(NULL, &model));
    refused(dynemb_trainer_model(trainer, NULL));
    refused(dynemb_trainer_save(NULL, "unwritten"));
    refused(dynemb_trainer_save(trainer, NULL));
    refused(dynemb_trainer_resume(NULL, "unwritten"));
    refused(dynemb_trainer_resume(trainer, NULL));
    refused(dynemb_model_save(NULL, "unwritten"));
    refused(dynemb_model_save(model, NULL));
    refused(dynemb_model_load(NULL, &model));
    refused(dynemb_model_load("unwritten", NULL));
    refused(dynemb_model_to_bytes(NULL, text, ROOM, &large));
    refused(dynemb_model_to_bytes(model, text, ROOM, NULL));
    refused(dynemb_model_from_bytes(NULL, ROOM, &model));
    refused(dynemb_model_from_bytes(text, ROOM, NULL));
    refused(dynemb_model_export(NULL, "unwritten", 0));
    refused(dynemb_model_export(model, NULL, 0));
    refused(dynemb_evaluate(NULL, NULL, options, NULL, NULL, &report));
    refused(dynemb_evaluate(sequence, NULL, options, NULL, NULL, NULL));
    refused(dynemb_report_rows(NULL, longs, names, names, doubles, ROOM));
}
END_TEST

START_TEST(null_is_refused_by_live_calls) {
    const char *const one[] = {"1"};
    refused(dynemb_model_observe(NULL, edges, NULL));
    refused(dynemb_model_observe(model, NULL, NULL));
    refused(dynemb_model_observe_ids(NULL, NULL, 1, longs, longs, NULL, NULL));
    refused(dynemb_model_observe_ids(model, NULL, 1, longs, NULL, NULL, NULL));
    refused(dynemb_model_observe_names(model, NULL, 1, NULL, one, NULL, NULL));
    refused(dynemb_model_observe_names(model, NULL, 1, one, (const char *[]){NULL}, NULL, NULL));
    refused(dynemb_model_surprise(NULL, edges, NULL, doubles, ROOM));
    refused(dynemb_model_surprise(model, NULL, NULL, doubles, ROOM));
    refused(dynemb_model_explain(model, 1, pair, pair + 1, NULL));
    refused(dynemb_model_explain(model, -1, pair, pair + 1, &(dynemb_evidence){0}));
    refused(dynemb_model_score_next(NULL, NULL, NAN, 1, pair, pair + 1, doubles));
    refused(dynemb_model_score_next(model, NULL, NAN, 1, pair, pair + 1, NULL));
    refused(dynemb_model_score_next(model, NULL, NAN, -1, pair, pair + 1, doubles));
    refused(dynemb_model_predict_next(model, NULL, NAN, 1, 1, NULL, 0, NULL, rows, rows, doubles, 1,
                                      &large));
    refused(dynemb_model_predict_next(model, NULL, NAN, 0, 1, pair, 0, NULL, rows, rows, doubles, 1,
                                      &large));
    too_short(dynemb_model_predict_next(model, NULL, NAN, 2, 1, pair, 0, NULL, rows, rows, doubles,
                                        1, &large));
    refused(dynemb_model_embed_rows(model, 1, NULL, floats, ROOM));
    too_short(dynemb_model_embed_rows(model, 2, pair, floats, dynemb_model_width(model)));
    ck_assert_ptr_null(dynemb_model_notice(NULL));
}
END_TEST

START_TEST(null_is_refused_by_queries) {
    refused(dynemb_model_describe(NULL, text, ROOM, &large));
    refused(dynemb_model_describe(model, NULL, 0, NULL));
    refused(dynemb_model_embed(NULL, floats, ROOM));
    refused(dynemb_model_embed(model, NULL, ROOM));
    refused(dynemb_model_hindsight(NULL, options, floats, ROOM, &large, &small));
    refused(dynemb_model_score(NULL, options, 1, pair, pair + 1, doubles));
    refused(dynemb_model_score(model, options, 1, NULL, pair, doubles));
    refused(dynemb_model_score(model, options, 1, pair, NULL, doubles));
    refused(dynemb_model_score(model, options, 1, pair, pair + 1, NULL));
    refused(dynemb_model_predict(NULL, NULL, 1, 0, NULL, 0, NULL, rows, rows, doubles, 1, &large));
    refused(dynemb_model_predict(model, NULL, 1, 0, NULL, 0, NULL, NULL, rows, doubles, 1, &large));
    refused(dynemb_model_predict(model, NULL, 1, 0, NULL, 0, NULL, rows, NULL, doubles, 1, &large));
    refused(dynemb_model_predict(model, NULL, 1, 0, NULL, 0, NULL, rows, rows, NULL, 1, &large));
    refused(dynemb_model_predict(model, NULL, 1, 0, NULL, 0, NULL, rows, rows, doubles, 1, NULL));
    refused(dynemb_model_similar(NULL, 0, 1, rows, doubles, &small));
    refused(dynemb_model_similar(model, 0, 1, NULL, doubles, &small));
    refused(dynemb_model_similar(model, 0, 1, rows, NULL, &small));
    refused(dynemb_model_similar(model, 0, 1, rows, doubles, NULL));
    refused(dynemb_model_drift(NULL, options, doubles, rows, ROOM, &large));
    refused(dynemb_model_explain_drift(model, options, doubles, rows, rows, doubles, doubles, NULL,
                                       ROOM, &large, doubles));
    refused(dynemb_model_story(NULL, 0, 0, rows, rows, doubles, &large, &small));
    refused(
        dynemb_model_story(model, 0, DYNEMB_DRIFT_SENDING, rows, rows, doubles, &large, &small));
    refused(dynemb_model_snapshot_start(NULL, 0, doubles, &small));
    refused(dynemb_sequence_snapshot_start(NULL, 0, doubles, &small));
    ck_assert(dynemb_nodes_count(NULL) == 0 && dynemb_edges_count(NULL) == 0);
    ck_assert(dynemb_sequence_edge_count(NULL) == 0 && dynemb_model_width(NULL) == 0);
    ck_assert(dynemb_report_count(NULL) == 0 && dynemb_model_nodes(NULL) == NULL);
    ck_assert(dynemb_edges_nodes(NULL) == NULL && dynemb_sequence_nodes(NULL) == NULL);
    ck_assert(dynemb_option_describe(0, NULL) == NULL && !dynemb_option_describe(-1, "name"));
}
END_TEST

START_TEST(misuse_is_refused_around_a_query) {
    dynemb_nodes *listed = NULL;
    refused(dynemb_options_set_progress(NULL, NULL, NULL));
    refused(dynemb_nodes_pick(NULL, 1, pair, names, rows));
    refused(dynemb_nodes_pick(nodes, 1, NULL, names, rows));
    refused(dynemb_nodes_pick(nodes, -1, pair, names, rows));
    refused(dynemb_nodes_pick_ids(nodes, 1, pair, NULL));
    refused(dynemb_nodes_read_names(NULL, options, 0, "-", &listed));
    refused(dynemb_nodes_read_names(nodes, options, 0, "-", NULL));
    refused(dynemb_model_find(NULL, options, 0, 1, DYNEMB_INT64, longs, rows));
    refused(dynemb_model_find(model, options, 0, 1, DYNEMB_INT64, NULL, rows));
    refused(dynemb_model_find(model, options, 0, -1, DYNEMB_INT64, longs, rows));
    refused(dynemb_model_find(model, options, 0, 1, DYNEMB_DOUBLE, doubles, rows));
    refused(dynemb_model_find_pairs(model, options, NULL, rows, rows, ROOM));
    too_short(dynemb_edges_times(edges, doubles, 0, &small));
    refused(dynemb_edges_times(edges, doubles, ROOM, NULL));
    refused(dynemb_rank(1, NULL, rows));
    refused(dynemb_rank(-1, doubles, rows));
    refused(dynemb_write_text(NULL, ""));
    refused(dynemb_write_check("-", -1));
    ck_assert(dynemb_nodes_bipartite(NULL) == 0 && dynemb_model_date_scale(NULL) == 0);
}
END_TEST

START_TEST(negative_counts_and_unknown_rows_are_refused) {
    const int32_t past[] = {dynemb_nodes_count(nodes), -2};
    refused(dynemb_nodes_find(nodes, 0, -1, names, rows));
    refused(dynemb_nodes_find_ids(nodes, 0, -1, longs, rows));
    refused(dynemb_edges_add(edges, -1, names, names, NULL, longs, NULL));
    refused(dynemb_edges_add_ids(edges, -1, longs, longs, NULL, longs, NULL));
    refused(dynemb_edges_add_features(edges, 0, -1, names, 1, floats));
    refused(dynemb_edges_add_features(edges, 0, 1, (const char *[]){"1"}, -1, floats));
    refused(dynemb_model_remove(model, NULL, -1, pair));
    refused(dynemb_model_score(model, NULL, -1, pair, pair, doubles));
    refused(dynemb_model_similar(model, 0, -1, rows, doubles, &small));
    refused(dynemb_model_from_bytes(text, -1, &model));
    refused(dynemb_model_predict(model, NULL, -1, 1, pair, 0, NULL, rows, rows, doubles, 1, longs));
    refused(dynemb_model_predict(model, NULL, 1, -1, pair, 0, NULL, rows, rows, doubles, 1, longs));
    refused(dynemb_model_predict(model, NULL, 1, 1, pair, -1, pair, rows, rows, doubles, 1, longs));
    for (const int32_t *row = past; row < past + COUNT_OF(past); row++) {
        const dynemb_status statuses[] = {
            dynemb_model_remove(model, NULL, 1, row),
            dynemb_model_score(model, NULL, 1, pair, past, doubles),
            dynemb_model_score(model, NULL, 1, past, pair, doubles),
            dynemb_model_similar(model, *row, 1, rows, doubles, &small),
            dynemb_model_predict(model, NULL, 1, 1, row, 0, NULL, rows, rows, doubles, 1, longs),
            dynemb_model_predict(model, NULL, 1, 1, pair, 1, row, rows, rows, doubles, 1, longs)};
        for (int32_t i = 0; i < COUNT_OF(statuses); i++) {
            ck_assert_int_eq(statuses[i], DYNEMB_UNKNOWN_NODE);
        }
    }
}
END_TEST

START_TEST(a_buffer_one_element_short_is_refused) {
    int64_t count = dynemb_nodes_count(nodes);
    int64_t links = dynemb_sequence_edge_count(sequence);
    int64_t size = count * dynemb_model_width(model);
    too_short(dynemb_nodes_names(nodes, names, count - 1));
    too_short(dynemb_nodes_sides(nodes, rows, count - 1));
    too_short(dynemb_edges_pairs(edges, rows, more_rows, dynemb_edges_count(edges) - 1));
    too_short(dynemb_sequence_edges(sequence, rows, more_rows, longs, doubles, links - 1));
    too_short(dynemb_curvature(sequence, NULL, NULL, NULL, doubles, links - 1));
    too_short(dynemb_model_embed(model, floats, size - 1));
    too_short(dynemb_model_embed(model, floats, -1));
    too_short(dynemb_model_hindsight(model, NULL, floats, 3 * size - 1, &large, &small));
    too_short(dynemb_model_drift(model, NULL, doubles, rows, count - 1, &large));
    too_short(
        dynemb_model_predict(model, NULL, 3, 2, pair, 0, NULL, rows, more_rows, doubles, 5, longs));
    too_short(
        dynemb_report_rows(report, longs, names, names, doubles, dynemb_report_count(report) - 1));
    assert_ok(dynemb_sequence_describe(sequence, NULL, 0, &size));
    too_short(dynemb_sequence_describe(sequence, text, size - 1, &size));
    assert_ok(dynemb_model_describe(model, NULL, 0, &size));
    too_short(dynemb_model_describe(model, text, size - 1, &size));
    too_short(dynemb_model_to_bytes(model, text, 1, &size));
    ck_assert(floats[0] == 0 && doubles[0] == 0 && text[0] == '\0' && names[0] == NULL);
}
END_TEST

START_TEST(calls_out_of_order_work_or_say_why) {
    dynemb_edges *empty = NULL;
    dynemb_sequence *uncut = NULL;
    dynemb_model *first = NULL;
    dynemb_model *second = NULL;
    assert_ok(dynemb_edges_create(NULL, &empty));
    assert_fails(dynemb_sequence_create(empty, NULL, &uncut), DYNEMB_BAD_DATA, "no rows");
    (void)sound_answers(model); /* taken before any epoch */
    assert_ok(dynemb_trainer_run(trainer, NULL, NULL));
    assert_ok(dynemb_trainer_model(trainer, &first));
    assert_ok(dynemb_trainer_step(trainer, NULL, &small));
    assert_ok(dynemb_trainer_run(trainer, NULL, NULL));
    assert_ok(dynemb_trainer_model(trainer, &second));
    ck_assert_int_eq(small, 1);
    ck_assert_uint_eq(sound_answers(first), sound_answers(second));
    int32_t count = dynemb_nodes_count(dynemb_model_nodes(second));
    assert_ok(dynemb_model_remove(second, NULL, 3, (int32_t[]){1, 1, 1}));
    ck_assert_int_eq(dynemb_nodes_count(dynemb_model_nodes(second)), count - 1);
    dynemb_edges_free(empty);
    dynemb_model_free(first);
    dynemb_model_free(second);
}
END_TEST

/* Each handle is used after everything that it was made from has gone. */
START_TEST(handles_outlive_their_sources) {
    uint32_t expected = sound_answers(model);
    dynemb_model *trained = NULL;
    dynemb_options_free(options);
    dynemb_edges_free(edges);
    assert_ok(dynemb_curvature(sequence, NULL, NULL, NULL, doubles, ROOM));
    dynemb_sequence_free(sequence);
    assert_ok(dynemb_trainer_run(trainer, NULL, NULL));
    assert_ok(dynemb_trainer_model(trainer, &trained));
    dynemb_trainer_free(trainer);
    options = NULL;
    edges = NULL;
    sequence = NULL;
    trainer = NULL;
    ck_assert_uint_ne(sound_answers(trained), expected);
    dynemb_model_free(trained);
    ck_assert_uint_eq(sound_answers(model), expected);
    assert_ok(dynemb_report_rows(report, longs, names, names + ROOM / 2, doubles, ROOM / 2));
    ck_assert_uint_gt(strlen(names[0]), 0);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, make_handles, free_handles);
    tcase_add_test(tests, null_is_refused_on_the_way_to_a_sequence);
    tcase_add_test(tests, null_is_refused_by_training_and_files);
    tcase_add_test(tests, null_is_refused_by_live_calls);
    tcase_add_test(tests, null_is_refused_by_queries);
    tcase_add_test(tests, misuse_is_refused_around_a_query);
    tcase_add_test(tests, negative_counts_and_unknown_rows_are_refused);
    tcase_add_test(tests, a_buffer_one_element_short_is_refused);
    tcase_add_test(tests, calls_out_of_order_work_or_say_why);
    tcase_add_test(tests, handles_outlive_their_sources);
}
