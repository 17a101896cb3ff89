/* Input past a limit is refused, under a cap on memory and processor time. The limits on lines and
 * columns are in tests/file/test_input_file.c. */
#include "base/limits.h"
#include "reliability/tiny.h"

#include <sys/resource.h>
#include <unistd.h>

static dynemb_edges *edges;

/* The cap is on top of what is mapped already, which under a sanitizer is terabytes. */
static void start_under_caps(void) {
    char pages[32] = "";
    FILE *statistics = fopen("/proc/self/statm", "r");
    ck_assert(statistics != NULL && fgets(pages, sizeof pages, statistics) != NULL);
    (void)fclose(statistics);
    rlim_t bytes = strtoul(pages, NULL, 10) * (rlim_t)getpagesize() + (512 << 20);
    ck_assert_int_eq(setrlimit(RLIMIT_AS, &(struct rlimit){bytes, RLIM_INFINITY}), 0);
    ck_assert_int_eq(setrlimit(RLIMIT_CPU, &(struct rlimit){10, RLIM_INFINITY}), 0);
    assert_ok(dynemb_edges_create(NULL, &edges));
}

static void free_edges(void) {
    dynemb_edges_free(edges);
}

static const int64_t ends[] = {1, 2, 3};

START_TEST(names_and_features_end_at_their_limits) {
    static char name[MAX_NAME_BYTES + 2];
    static float values[MAX_FEATURE_WIDTH + 1];
    const char *names[] = {memset(name, 'x', MAX_NAME_BYTES + 1), name + 1};
    assert_fails(dynemb_edges_add(edges, 1, names, names, NULL, NULL, NULL), DYNEMB_OVER_LIMIT,
                 "4096");
    assert_ok(dynemb_edges_add(edges, 1, names + 1, names + 1, NULL, NULL, NULL));
    assert_fails(dynemb_edges_add_features(edges, 0, 1, names + 1, MAX_FEATURE_WIDTH + 1, values),
                 DYNEMB_OVER_LIMIT, "16384");
    assert_ok(dynemb_edges_add_features(edges, 0, 1, names + 1, MAX_FEATURE_WIDTH, values));
}
END_TEST

START_TEST(too_many_rows_are_refused_before_one_is_read) {
    const int64_t counts[] = {MAX_ROWS + 1, INT64_MAX};
    const char *names[] = {"a"};
    for (int32_t i = 0; i < COUNT_OF(counts); i++) {
        assert_fails(dynemb_edges_add_ids(edges, counts[i], ends, ends, NULL, NULL, NULL),
                     DYNEMB_OVER_LIMIT, "rows");
        assert_fails(dynemb_edges_add(edges, counts[i], names, names, NULL, NULL, NULL),
                     DYNEMB_OVER_LIMIT, "rows");
        assert_fails(dynemb_edges_add_columns(edges, NULL, counts[i],
                                              (int32_t[5]){DYNEMB_INT64, DYNEMB_INT64},
                                              (const void *[5]){ends, ends}),
                     DYNEMB_OVER_LIMIT, "rows");
    }
}
END_TEST

static const struct {
    double last_time;
    const char *settings;
} vast_cuts[] = {
    {MAX_SNAPSHOTS + 1, "every=1"}, {1e18, "every=1"}, {1e308, "every=1"}, {1, "every=1e-300"},
    {1e308, "every=1mo"},

    {2, "every=1 start=-1e300"}};

START_TEST(a_cut_into_too_many_snapshots_is_refused) {
    dynemb_options *options = options_from(vast_cuts[_i].settings);
    dynemb_sequence *sequence = NULL;
    assert_ok(dynemb_edges_add_ids(edges, 2, ends, ends + 1, (double[]){0, vast_cuts[_i].last_time},
                                   NULL, NULL));
    dynemb_status status = dynemb_sequence_create(edges, options, &sequence);
    ck_assert_msg(status == DYNEMB_OVER_LIMIT || status == DYNEMB_BAD_DATA, "status %d", status);
    dynemb_options_free(options);
}
END_TEST

START_TEST(a_far_snapshot_is_refused_by_an_update) {
    const int64_t numbers[] = {2 * MAX_SNAPSHOTS, MAX_SNAPSHOT_NUMBER};
    dynemb_model *model = tiny_model(0, TINY);
    dynemb_edges *later = later_rows(numbers[_i]);
    dynemb_status status = dynemb_model_update(model, later, NULL, NULL, NULL, NULL, NULL);
    ck_assert_msg(status == DYNEMB_OVER_LIMIT || status == DYNEMB_BAD_DATA, "status %d", status);
    assert_fails(dynemb_edges_add_ids(edges, 1, ends, ends + 1, NULL, (int64_t[]){INT64_MAX}, NULL),
                 DYNEMB_OVER_LIMIT, "snapshot");
    dynemb_edges_free(later);
    dynemb_model_free(model);
}
END_TEST

START_TEST(widths_end_at_their_limits) {
    dynemb_options *options = options_from("");
    assert_fails(dynemb_options_set(options, "dims", "2049,8,8"), DYNEMB_BAD_OPTION, "2048");
    assert_fails(dynemb_options_set(options, "dims", "4294967304"), DYNEMB_BAD_OPTION, "2048");
    assert_fails(dynemb_options_set(options, "window", "1025"), DYNEMB_BAD_OPTION, "1024");
    assert_fails(dynemb_options_set(options, "threads", "257"), DYNEMB_BAD_OPTION, "256");
    dynemb_options_free(options);
}
END_TEST

START_TEST(a_fit_past_the_memory_limit_is_refused_before_it_starts) {
    dynemb_sequence *sequence = network_planted((planted_network){.nodes = 20000, .snapshots = 2});
    dynemb_options *options = tiny_options(_i, "dims=2048,2048,2048 memory_limit=400");
    dynemb_model *model = NULL;
    assert_fails(dynemb_fit(sequence, options, NULL, NULL, &model), DYNEMB_OVER_LIMIT, "dims");
    dynemb_options_free(options);
    dynemb_sequence_free(sequence);
}
END_TEST

START_TEST(the_size_of_a_prediction_cannot_overflow) {
    dynemb_model *model = tiny_model(1, TINY);
    int32_t rows[64] = {0};
    double scores[64];
    int64_t found = 0;
    int32_t similar = 0;
    assert_fails(dynemb_model_predict(model, NULL, INT32_MAX, 4, rows, 0, NULL, rows, rows, scores,
                                      64, &found),
                 DYNEMB_SHORT_BUFFER, "8589934588");
    assert_ok(dynemb_model_similar(model, 0, INT32_MAX, rows, scores, &similar));
    ck_assert_int_eq(similar, dynemb_nodes_count(dynemb_model_nodes(model)) - 1);
    dynemb_model_free(model);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, start_under_caps, free_edges);
    tcase_add_test(tests, names_and_features_end_at_their_limits);
    tcase_add_test(tests, too_many_rows_are_refused_before_one_is_read);
    tcase_add_loop_test(tests, a_cut_into_too_many_snapshots_is_refused, 0, COUNT_OF(vast_cuts));
    tcase_add_loop_test(tests, a_far_snapshot_is_refused_by_an_update, 0, 2);
    tcase_add_test(tests, widths_end_at_their_limits);
    tcase_add_loop_test(tests, a_fit_past_the_memory_limit_is_refused_before_it_starts, 0, MODELS);
    tcase_add_test(tests, the_size_of_a_prediction_cannot_overflow);
}
