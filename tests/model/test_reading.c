/* A model reads later tables as it read its first, also once it has been saved and loaded. */
#include "model/model.h"
#include "table/tables.h"

static dynemb_model *fit_edges(dynemb_edges *edges, const dynemb_options *options) {
    dynemb_sequence *sequence = NULL;
    dynemb_model *model = NULL;
    assert_ok(dynemb_sequence_create(edges, options, &sequence));
    assert_ok(dynemb_fit(sequence, options, NULL, NULL, &model));
    assert_ok(dynemb_model_save(model, "model"));
    dynemb_model_free(model);
    assert_ok(dynemb_model_load("model", &model));
    dynemb_sequence_free(sequence);
    dynemb_edges_free(edges);
    return model;
}

/* `features` are tables, and end with a NULL. */
static dynemb_model *fit_table(const char *text, const char *settings,
                               const char *const *features) {
    dynemb_options *options = options_from(settings);
    dynemb_edges *edges = new_edges(settings);
    assert_ok(dynemb_options_set(options, "model", "none"));
    assert_ok(dynemb_edges_read(edges, save(text), options));
    for (; features != NULL && *features != NULL; features++) {
        assert_ok(dynemb_edges_read_features(edges, save(*features)));
    }
    dynemb_model *model = fit_edges(edges, options);
    dynemb_options_free(options);
    return model;
}

static dynemb_edges *edges_for(const dynemb_model *model) {
    dynemb_edges *edges = NULL;
    assert_ok(dynemb_edges_create_for(model, NULL, &edges));
    return edges;
}

#define SHOP "product,customer\ntea,ann\n", "bipartite=true source=customer target=product"
#define AMOUNTS "from,to,time,amount,note\na,b,1,9,x\n", "snapshots=1 weight=amount"
#define BARE "1 a b 7\n", "snapshots=1 columns=time,source,target"
#define INTEGERS "src,dst\n1,2\n", ""

static const struct {
    const char *fitted, *fit_settings;
    const char *later, *settings;
    const char *expected; /* rows, or else "!" and words of the message */
} tables[] = {
    {SHOP, "product,customer\njam,bo\n", "", "bo>jam"},
    {SHOP, "Customer;Product\nbo;jam\n", "", "bo>jam"},
    {SHOP, "jam,bo\n", "", "bo>jam"},
    {SHOP, "source,target\nbo,jam\n", "", "bo>jam"},
    {SHOP, "item,buyer\njam,bo\n", "header=yes", "!'customer' for the source"},
    {SHOP, "item,buyer\njam,bo\n", "source=buyer target=item", "bo>jam"},
    {"user,item\n1,7\n", "bipartite=true", "item,user\n8,2\n", "", "2>8"},
    {"user,item\n1,7\n", "", "user,item\n2,2\n", "", "!fit again with `bipartite=true`"},
    {"user,item\n1,2\n2,1\n", "bipartite=false", "user,item\n2,2\n", "", "2>2"},
    {"von,nach\na,b\n", "header=yes", "nach,von\nc,d\n", "", "d>c"},
    {AMOUNTS, "amount,time,to,from\n0,2,b,a\n", "", "a>b@2*0"},
    {AMOUNTS, "a,b,2,3,y\n", "", "a>b@2*3"},
    {AMOUNTS, "from,to,time\na,b,2\n", "", "!`columns=source,target,time` to let every row"},
    {AMOUNTS, "from,to,time\na,b,2\n", "columns=source,target,time", "a>b@2"},
    {AMOUNTS, "from,to,time,sum\na,b,2,4\n", "weight=sum", "a>b@2*4"},
    {BARE, "2 b c\n", "", "b>c@2"},
    {BARE, "source,target,time\nb,c,2\n", "", "b>c@2"},
    {"src,dst,weight\na,b,-1\n", "columns=source,target", "weight,dst,src\n-1,c,b\n", "", "b>c"},
    {"src,dst,Date,Time\na,b,1970-01-01,0:01\n", "snapshots=1 time=Date,Time",
     "Time,Date,src,dst\n0:02,1970-01-01,b,c\n", "", "b>c@120"},
    {"a|b\n", "separator=|", "Ann Lee|Bo\n", "", "Ann Lee>Bo"},
    {"a|b\n", "separator=|", "b,c\n", "", "b>c"},
    {"\xe9,b\n", "encoding=latin1", "\xe9,c\n", "", "\xc3\xa9>c"},
    {"src,dst,t\na,b,19700101\n", "snapshots=1 time_format=%Y%m%d", "src,dst,t\nb,c,19700102\n", "",
     "b>c@86400"},
    {"src,dst,t\na,b,5\n", "snapshots=1", "src,dst,t\nb,c,19700102\n", "", "b>c@19700102"},
    {"src,dst,t\na,b,13/01/1970\n", "snapshots=1", "src,dst,t\nb,c,01/02/1970\n", "",
     "b>c@2678400"},
    {"src;dst;w\na;b;0,5\n", "", "src;dst;w\nb;c;1.234\n", "", "b>c*1234"},
    {"src;dst;w\na;b;0,5\n", "", "src;dst;w\nb;c;1.5\n", "", "b>c*1.5"},
    {"a,b\n", "missing=skip", "src,dst\nb,\nb,c\n", "", "b>c"},
    {INTEGERS, "src,dst\n1.0,2.0\n", "", "!the source '1.0' is a whole number, but"},
    {INTEGERS, "src,dst\n1.0,2.0\n", "ids=integers", "1>2"},
    {INTEGERS, "src,dst\nNULL,NULL\n", "", "!`missing=skip`"},
    {"src,dst\n1.0,2.0\n", "", "src,dst\n1,2\n", "", "!earlier ones were floats"},
    {"ann,NULL\n", "", "src,dst\n1,NULL\n", "", "1>NULL"},
};

START_TEST(later_tables_are_read_as_the_first_was) {
    dynemb_model *model = fit_table(tables[_i].fitted, tables[_i].fit_settings, NULL);
    dynemb_options *options = options_from(tables[_i].settings);
    dynemb_edges *edges = edges_for(model);
    dynemb_status status = dynemb_edges_read(edges, save(tables[_i].later), options);
    if (tables[_i].expected[0] == '!') {
        assert_fails(status, DYNEMB_BAD_DATA, tables[_i].expected + 1);
    } else {
        assert_ok(status);
        ck_assert_str_eq(show_rows(edges), tables[_i].expected);
    }
    dynemb_edges_free(edges);
    dynemb_options_free(options);
    dynemb_model_free(model);
}
END_TEST

START_TEST(pairs_keep_the_fits_headings_and_little_else) {
    dynemb_model *model = fit_table("1|tea|ann\n",
                                    "separator=| encoding=latin1 snapshots=1 "
                                    "columns=time,target,source",
                                    NULL);
    dynemb_edges *edges = edges_for(model);
    assert_ok(dynemb_edges_read_pairs(edges, save("ann\t\xc3\xa9\n"), NULL, NULL));
    ck_assert_str_eq(show_rows(edges), "ann>\xc3\xa9");
    dynemb_edges_free(edges);
    dynemb_model_free(model);
    model = fit_table(SHOP, NULL);
    edges = edges_for(model);
    assert_ok(dynemb_edges_read_pairs(edges, save("product,customer\ntea,ann\n"), NULL, NULL));
    ck_assert_str_eq(show_rows(edges), "ann>tea");
    dynemb_edges_free(edges);
    dynemb_model_free(model);
}
END_TEST

START_TEST(rows_that_ignored_the_model_are_refused_if_it_shows) {
    dynemb_model *models[2] = {fit_table(SHOP, NULL), fit_table(AMOUNTS, NULL)};
    const char *later[2] = {"product,customer\njam,bo\n", "from,to,time,amount\na,b,1,5\n"};
    for (int32_t i = 0; i < 2; i++) {
        dynemb_edges *edges = new_edges(i == 0 ? "bipartite=true" : "");
        dynemb_options *options = options_from("header=yes");
        assert_ok(dynemb_edges_read(edges, save(later[i]), options));
        assert_fails(dynemb_model_update(models[i], edges, NULL, NULL, NULL, NULL, NULL),
                     DYNEMB_BAD_DATA, "dynemb_edges_create_for");
        dynemb_edges_free(edges);
        assert_ok(dynemb_options_set(options, "bipartite", i == 0 ? "false" : "true"));
        assert_fails(dynemb_edges_create_for(models[i], options, &edges), DYNEMB_BAD_OPTION,
                     "cannot change");
        dynemb_options_free(options);
        dynemb_model_free(models[i]);
    }
}
END_TEST

/* ---- Features -------------------------------------------------------------------------------- */

static dynemb_status update_with(dynemb_model *model, const char *rows, const char *features) {
    dynemb_edges *edges = edges_for(model);
    dynemb_status status = rows != NULL ? dynemb_edges_read(edges, save(rows), NULL) : DYNEMB_OK;
    if (status == DYNEMB_OK && features != NULL) {
        status = dynemb_edges_read_features(edges, save(features));
    }
    if (status == DYNEMB_OK) {
        status = dynemb_model_update(model, edges, NULL, NULL, NULL, NULL, NULL);
    }
    dynemb_edges_free(edges);
    return status;
}

/* A digit for each feature, or "none". */
static const char *features_of(const dynemb_model *model, int32_t side, const char *name) {
    static char digits[8];
    const dynemb_sequence *sequence = model->sequence;
    int32_t node = nodes_find(sequence->nodes, side, node_name_of(name));
    ck_assert_int_ge(node, 0);
    memset(digits, 0, sizeof digits);
    for (int32_t i = 0; i < min32(sequence->features.width, 7); i++) {
        digits[i] = (char)('0' + matrix_row(sequence->features, node)[i]);
    }
    return sequence_has_features(sequence, node) ? digits : "none";
}

START_TEST(features_are_matched_by_name) {
    dynemb_model *model =
        fit_table("a,b\nb,c\n", "", (const char *[]){"node,age,pay\na,1,2\nb,0,0\n", NULL});
    ck_assert_str_eq(features_of(model, 0, "b"), "00");
    ck_assert_str_eq(features_of(model, 0, "c"), "none");
    assert_ok(update_with(model, NULL, "pay,id,age\n4,a,3\n0,c,0\n"));
    ck_assert_str_eq(features_of(model, 0, "a"), "34");
    ck_assert_str_eq(features_of(model, 0, "c"), "00");
    assert_ok(update_with(model, NULL, "a 5 6\n"));
    assert_fails(update_with(model, NULL, "node,age,cost\na,1,1\n"), DYNEMB_BAD_DATA,
                 "no column 'pay', which the fit's had");
    assert_fails(update_with(model, NULL, "node,age,x,pay\na,1,1,1\n"), DYNEMB_BAD_DATA,
                 "a column 'x', which the fit's lacked");
    ck_assert_str_eq(features_of(model, 0, "a"), "56");
    dynemb_model_free(model);
}
END_TEST

static const char *const sided_features[][3] = {
    {"user,age,pay\n1,1,2\n", "item,price\n1,3\n9,4\n"},
    {"node,side,age,price,pay\n1,target,,3,\n1,source,1,,2\n9,target,,4,\n"}};

START_TEST(each_side_may_have_features_of_its_own) {
    dynemb_model *model = fit_table("user,item\n1,1\n2,1\n", "bipartite=true", sided_features[_i]);
    ck_assert_str_eq(features_of(model, DYNEMB_SOURCE_SIDE, "1"), "120");
    ck_assert_str_eq(features_of(model, DYNEMB_TARGET_SIDE, "9"), "004");
    assert_ok(update_with(model, "user,item\n9,7\n", "id,price\n9,5\n"));
    assert_ok(dynemb_model_remove(model, NULL, 1, (int32_t[]){0}));
    ck_assert_str_eq(features_of(model, DYNEMB_TARGET_SIDE, "9"), "005");
    ck_assert_str_eq(features_of(model, DYNEMB_TARGET_SIDE, "1"), "003");
    ck_assert_str_eq(features_of(model, DYNEMB_SOURCE_SIDE, "2"), "none");
    dynemb_model_free(model);
}
END_TEST

/* ---- Matrices -------------------------------------------------------------------------------- */

START_TEST(a_matrix_has_all_its_nodes_and_both_directions) {
    dynemb_model *model = fit_table(
        "%%MatrixMarket matrix coordinate real symmetric\n5 5 1\n2 1 3\n", "directed=true", NULL);
    ck_assert_int_eq(model_node_count(model), 5);
    ck_assert_int_eq(model->sequence->directed[0].arcs / 2, 2);
    dynemb_model_free(model);
}
END_TEST

/* ---- The rows' own clock --------------------------------------------------------------------- */

/* A digit for each snapshot: its rows. */
static const char *rows_by_period(const dynemb_model *model) {
    static char digits[32];
    memset(digits, 0, sizeof digits);
    for (int32_t t = 0; t < model->sequence->count; t++) {
        digits[t] = (char)('0' + model->sequence->tallies[t].rows);
    }
    return digits;
}

#define AT(time) "a,b," time "\n"
#define DATED "src,dst,time\n"

static const struct {
    const char *rows, *settings, *expected;
} clocks[] = {
    {DATED AT("2024-04-01T00:00+01") AT("2024-03-01T00:00Z") AT("2024-05-01T00:00+01"), "every=1mo",
     "111"},
    {DATED AT("2024-10-01T00:00+01") AT("2024-10-31T23:30+00") AT("2024-11-01T00:00+00"),
     "every=1mo", "21"},
    {DATED AT("2024-01-01T23:00-05") AT("2024-01-02T01:00-05") AT("2024-01-02T23:59-05"),
     "every=1d", "12"},
    {DATED AT("2024-03-30T00:00+01") AT("2024-03-31T23:59+02") AT("2024-04-01T00:00+02"),
     "every=1w", "21"},
    {DATED AT("2024-01-01T01:00+05:30") AT("2024-01-02T01:00+05:30") AT("2024-01-03T01:00+05:30"),
     "every=1d start=2024-01-02", "11"},
    /* Hours are the same everywhere, and rows from several zones are cut in UTC. */
    {DATED AT("2024-10-27T01:30+01") AT("2024-10-27T01:30+00"), "every=1h", "11"},
    {DATED AT("2024-01-01T23:00-05") AT("2024-01-02T08:00+09") AT("2024-01-02T12:00Z"), "every=1d",
     "12"},
};

START_TEST(calendar_periods_follow_the_rows_clock) {
    dynemb_model *model = fit_table(clocks[_i].rows, clocks[_i].settings, NULL);
    ck_assert_str_eq(rows_by_period(model), clocks[_i].expected);
    dynemb_model_free(model);
}
END_TEST

START_TEST(updates_follow_the_clock_through_a_year) {
    dynemb_model *model =
        fit_table(DATED AT("2024-01-01T00:00Z") AT("2024-02-01T00:00Z"), "every=1mo", NULL);
    for (int32_t month = 3; month <= 12; month++) {
        char rows[64];
        (void)snprintf(rows, sizeof rows, DATED AT("2024-%02d-01T00:00+0%d"), month,
                       month >= 4 && month <= 10);
        assert_ok(update_with(model, rows, NULL));
        ck_assert_int_eq(model->sequence->time.periods, month);
        ck_assert_double_gt(model->sequence->time.elapsed, 0.99);
    }
    assert_fails(update_with(model, DATED AT("2025-01-01"), NULL), DYNEMB_BAD_DATA, "name no zone");
    dynemb_model_free(model);
}
END_TEST

static dynemb_status observe_pair(dynemb_model *model, const char *source, const char *target,
                                  const char *settings) {
    dynemb_options *options = options_from(settings);
    dynemb_status status =
        dynemb_model_observe_names(model, options, 1, &source, &target, NULL, NULL);
    dynemb_options_free(options);
    return status;
}

START_TEST(events_in_arrays_meet_the_same_doubts) {
    dynemb_model *model = fit_table("user,item\n1,7\n2,8\n", "", NULL);
    assert_fails(observe_pair(model, "1.0", "7", ""), DYNEMB_BAD_DATA, "'1.0' stands among");
    assert_fails(observe_pair(model, "3", "NULL", ""), DYNEMB_BAD_DATA, "'NULL' stands among");
    assert_fails(observe_pair(model, "7", "9", ""), DYNEMB_BAD_DATA, "'7' has now been both");
    ck_assert_int_eq(model_node_count(model), 4);
    assert_ok(observe_pair(model, "3", "NULL", "ids=text"));
    assert_ok(observe_pair(model, "7", "9", "bipartite=false"));
    ck_assert_int_eq(model_node_count(model), 7);
    dynemb_model_free(model);
}
END_TEST

void add_tests(TCase *tests) {
    use_scratch_folder(tests);
    tcase_add_loop_test(tests, later_tables_are_read_as_the_first_was, 0, COUNT_OF(tables));
    tcase_add_test(tests, pairs_keep_the_fits_headings_and_little_else);
    tcase_add_test(tests, rows_that_ignored_the_model_are_refused_if_it_shows);
    tcase_add_test(tests, events_in_arrays_meet_the_same_doubts);
    tcase_add_test(tests, features_are_matched_by_name);
    tcase_add_loop_test(tests, each_side_may_have_features_of_its_own, 0, COUNT_OF(sided_features));
    tcase_add_test(tests, a_matrix_has_all_its_nodes_and_both_directions);
    tcase_add_loop_test(tests, calendar_periods_follow_the_rows_clock, 0, COUNT_OF(clocks));
    tcase_add_test(tests, updates_follow_the_clock_through_a_year);
}
