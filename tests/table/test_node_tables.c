/* Features, labels and lists of nodes. */
#include "table/tables.h"

typedef struct {
    const char *text, *expected;
} example;

static const char *const feature_forms[] = {
    "a 1 2.5\nb -3 4\n",
    "node,age,size\na,1,2.5\n#note\nb,-3,4\n",
    "Staff\n\nAge;ID;Size\n1;a;2,5\n-3;b;4\n",
    ",0,1\na,1,2.5\nb,-3,4\n",
    ",name,x,y\n0,a,1,2.5\n1,b,-3,4\n",
    "node,x,y\nAnn\tLee,0,0\na,1,2.5\nb,-3,4\n",
};

static const example bad_features[] = {
    {"node,x\na,about 5\n", "line 2: the feature 'about 5' is not a number"},
    {"node,x,note\na,1,good\n", "column 3"},
    {"a,1,2\nb,3\n", "line 2: the feature in column 3 is missing"},
    {"a,1\nb,2,3\n", "has 3 cells"},
    {"a,1e39\n", "not a finite number"},
    {"a,1\na,2\n", "line 2: the node 'a' has features already"},
    {"a,1\nb,2\nTotal,3\n", "sums the rows above it"},
    {"a\nb\n", "only one cell"},
    {"node,side\na,source\n", "has no numbers"},
    {"node,x\n", "has no rows"},
    {"node,date,x\na,2024-03-01,1\n", "give later values to update"},
    {"node,snapshot,x\na,1,1\na,2,1\n", "give later values to update"},
};

static const float *features_of(const dynemb_edges *edges, int32_t side, const char *name) {
    int32_t node = nodes_find(edges->nodes, side, node_name_of(name));
    ck_assert_int_ge(node, 0);
    return edges_features(edges, node);
}

START_TEST(features_are_read_in_each_form) {
    dynemb_edges *edges = new_edges("");
    assert_ok(dynemb_edges_read_features(edges, save(feature_forms[_i])));
    ck_assert_int_eq(edges->features[0].columns.width, 2);
    const float *a = features_of(edges, 0, "a");
    const float *b = features_of(edges, 0, "b");
    ck_assert(a[0] == 1 && a[1] == 2.5F && b[0] == -3 && b[1] == 4);
    dynemb_edges_free(edges);
}
END_TEST

START_TEST(bad_features_are_refused_whole) {
    dynemb_edges *edges = new_edges("");
    assert_fails(dynemb_edges_read_features(edges, save(bad_features[_i].text)), DYNEMB_BAD_DATA,
                 bad_features[_i].expected);
    ck_assert_int_eq(edges->feature_count + dynemb_nodes_count(edges->nodes), 0);
    dynemb_edges_free(edges);
}
END_TEST

START_TEST(features_find_their_side) {
    dynemb_edges *edges = new_edges("bipartite=true");
    assert_ok(dynemb_edges_read(edges, save("1 1\n1 film\n"), NULL));
    assert_fails(dynemb_edges_read_features(edges, save("1 5\n")), DYNEMB_BAD_DATA, "headed side");
    assert_ok(dynemb_edges_read_features(edges, save("film 4\n")));
    assert_ok(dynemb_edges_read_features(edges, save("node,side,x\n1,target,5\n1,0,6\n")));
    ck_assert_float_eq(*features_of(edges, DYNEMB_TARGET_SIDE, "film"), 4);
    ck_assert_float_eq(*features_of(edges, DYNEMB_TARGET_SIDE, "1"), 5);
    ck_assert_float_eq(*features_of(edges, DYNEMB_SOURCE_SIDE, "1"), 6);
    dynemb_edges_free(edges);
}
END_TEST

START_TEST(new_nodes_take_the_side_of_their_table) {
    dynemb_edges *edges = new_edges("bipartite=true");
    assert_ok(dynemb_edges_read(edges, save("user_id,movie\n1,1\n2,7\n"), NULL));
    assert_fails(dynemb_edges_read_features(edges, save("2 1\n7 1\n8 1\n")), DYNEMB_BAD_DATA,
                 "line 3: '8' is in none of these rows");
    assert_fails(dynemb_edges_read_features(edges, save("user,x\n2.0,1\n")), DYNEMB_BAD_DATA,
                 "`ids=integers`");
    assert_ok(dynemb_edges_read_features(edges, save("7 1\n8 2\n")));
    assert_ok(dynemb_edges_read_features(edges, save("MovieID,x\n1,3\n")));
    assert_ok(dynemb_edges_read_features(edges, save(",user,x\n0,1,4\n1,9,5\n")));
    ck_assert_float_eq(*features_of(edges, DYNEMB_TARGET_SIDE, "8"), 2);
    ck_assert_float_eq(*features_of(edges, DYNEMB_TARGET_SIDE, "1"), 3);
    ck_assert_float_eq(*features_of(edges, DYNEMB_SOURCE_SIDE, "1"), 4);
    ck_assert_float_eq(*features_of(edges, DYNEMB_SOURCE_SIDE, "9"), 5);
    dynemb_edges_free(edges);
}
END_TEST

START_TEST(a_frame_of_features_is_read_as_its_file_is) {
    const int32_t types[] = {DYNEMB_INT64, DYNEMB_DOUBLE, DYNEMB_DOUBLE, DYNEMB_TEXT};
    const void *columns[] = {(int64_t[]){0}, (double[]){101}, (double[]){30}, (char *[]){"2,5"}};
    dynemb_edges *edges = new_edges("");
    assert_ok(dynemb_edges_read_features(edges, save("node,size,age\n1,2,3\n")));
    assert_fails(dynemb_edges_add_feature_frame(edges, -1, 4,
                                                (const char *[]){"", "node_id", "age", "cost"},
                                                types, columns, 1),
                 DYNEMB_BAD_DATA, "no column 'size', which earlier ones had");
    assert_ok(dynemb_edges_add_feature_frame(
        edges, -1, 4, (const char *[]){"", "node_id", "age", "Size"}, types, columns, 1));
    ck_assert(features_of(edges, 0, "101")[0] == 2.5F && features_of(edges, 0, "101")[1] == 30);
    assert_ok(dynemb_edges_add_feature_frame(edges, -1, 3, (const char *[]){"", "age", "size"},
                                             types, columns, 1));
    ck_assert(features_of(edges, 0, "0")[0] == 30 && features_of(edges, 0, "0")[1] == 101);
    dynemb_edges_free(edges);
}
END_TEST

static const example labels[] = {
    {"1 2 1\n2 1\n3 4 5 6\n", "1>2 1>1 2>1 3>4 3>5 3>6"},
    {"node label\n1 2 1\n2 1\n", "1>2 1>1 2>1"},
    {"ID,Label 1,Label 2,note\na,x,y,ok\nb,,,ok\nc,,x\n", "a>x a>y c>x"},
    {"class;paper id;node\nx y;9;a\n", "a>x y"},
    {"user,department\na,sales\nb,\n", "a>sales"},
    {"paper,label\na,x\n", "a>x"},
    {"ann,community\nbo,group\n#note\n#general,group\n", "ann>community bo>group #general>group"},
};

static const example bad_labels[] = {
    {"node,city,job\na,x,y\n", "line 1: the header 'node,city,job' has no label column"},
    {"node,side,label\na,source,x\n", "a side"},
    {"node,label,note\na,x,y,z\n", "line 2: 'a,x,y,z' has 4 cells"},
    {"a,x\nb y\nc,x\n", "line 2: 'b y' has only one cell"},
    {"node,label\n", "has no labels"},
};

START_TEST(labels_become_rows) {
    dynemb_edges *edges = new_edges("bipartite=true");
    assert_ok(dynemb_edges_read_labels(edges, save(labels[_i].text)));
    ck_assert_str_eq(show_rows(edges), labels[_i].expected);
    dynemb_edges_free(edges);
}
END_TEST

START_TEST(bad_labels_are_refused_whole) {
    dynemb_edges *edges = new_edges("bipartite=true");
    assert_fails(dynemb_edges_read_labels(edges, save(bad_labels[_i].text)), DYNEMB_BAD_DATA,
                 bad_labels[_i].expected);
    ck_assert_int_eq(dynemb_edges_count(edges), 0);
    dynemb_edges_free(edges);
}
END_TEST

/* Sources 0, 2 and 4, and targets 1, 3 and 5. */
static dynemb_edges *known_nodes(void) {
    dynemb_edges *edges = new_edges("bipartite=true");
    assert_ok(dynemb_edges_read(edges, save("src\tdst\na\ta\nLee, Ann\t#b\nname\t=c\n"), NULL));
    return edges;
}

/* With the rows that each gives, or the words of its message. */
static const example lists[] = {
    {"Lee, Ann\n\na\r\n# note\n\"Lee, Ann\"\n", "20"},
    {"Node\na\n", "0"},
    {"customer_id\na\n", "0"},
    {"name\n\"name\"\n", "4"},
    {"#b\ttarget\na\n", "30"},
    {"node\tside\tscore\na\ttarget\t1\na\tsource\t2\n", "10"},
    {"side,node\n1,'=c\n,\"Lee, Ann\"\n", "52"},
    {"", ""},
};

static const example bad_lists[] = {
    {"name\na\n", "'name' may be a header or a node"},
    {"a\t1\n", "'1' in column 2 is not a side"},
    {"source\ttarget\tscore\n", "has 3 cells; give one name to a line"},
    {"node,side\nLee, Ann,source\n", "line 2: 'Lee, Ann,source' has 3 cells"},
};

static dynemb_status read_list(const char *text, int64_t capacity, char shown[8]) {
    dynemb_edges *edges = known_nodes();
    int32_t rows[6];
    int64_t count = 0;
    dynemb_status status =
        dynemb_nodes_read(edges->nodes, DYNEMB_SOURCE_SIDE, save(text), rows, capacity, &count);
    for (int64_t i = 0; i < count; i++) {
        shown[i] = (char)('0' + rows[i]);
    }
    shown[count] = '\0';
    dynemb_edges_free(edges);
    return status;
}

START_TEST(lists_give_distinct_rows) {
    char shown[8];
    assert_ok(read_list(lists[_i].text, 6, shown));
    ck_assert_str_eq(shown, lists[_i].expected);
}
END_TEST

START_TEST(bad_lists_give_no_rows) {
    char shown[8];
    assert_fails(read_list(bad_lists[_i].text, 6, shown), DYNEMB_BAD_DATA, bad_lists[_i].expected);
    ck_assert_str_eq(shown, "");
}
END_TEST

START_TEST(a_list_is_read_past_unknown_names) {
    char shown[8];
    assert_fails(read_list("x7\na\n#b\n", 6, shown), DYNEMB_UNKNOWN_NODE,
                 "line 1: unknown source node 'x7', and 1 more");
    ck_assert_str_eq(shown, "0");
}
END_TEST

START_TEST(misuse_is_refused) {
    char shown[8];
    int32_t row = 0;
    int64_t count = 0;
    dynemb_edges *edges = known_nodes();
    dynemb_edges *one_sided = new_edges("");
    assert_fails(read_list("a\nname\n", 1, shown), DYNEMB_SHORT_BUFFER, "needs 2");
    assert_fails(dynemb_nodes_read(edges->nodes, 2, "table", &row, 1, &count), DYNEMB_BAD_ARGUMENT,
                 "side");
    assert_fails(dynemb_nodes_read(NULL, 0, "table", &row, 1, &count), DYNEMB_BAD_ARGUMENT, "NULL");
    assert_fails(dynemb_edges_read_labels(one_sided, "table"), DYNEMB_BAD_ARGUMENT, "bipartite");
    assert_fails(dynemb_edges_read_labels(edges, NULL), DYNEMB_BAD_ARGUMENT, "NULL");
    assert_fails(dynemb_edges_read_features(edges, NULL), DYNEMB_BAD_ARGUMENT, "NULL");
    dynemb_edges_free(one_sided);
    dynemb_edges_free(edges);
}
END_TEST

void add_tests(TCase *tests) {
    use_scratch_folder(tests);
    tcase_add_loop_test(tests, features_are_read_in_each_form, 0, COUNT_OF(feature_forms));
    tcase_add_loop_test(tests, bad_features_are_refused_whole, 0, COUNT_OF(bad_features));
    tcase_add_test(tests, features_find_their_side);
    tcase_add_test(tests, new_nodes_take_the_side_of_their_table);
    tcase_add_test(tests, a_frame_of_features_is_read_as_its_file_is);
    tcase_add_loop_test(tests, labels_become_rows, 0, COUNT_OF(labels));
    tcase_add_loop_test(tests, bad_labels_are_refused_whole, 0, COUNT_OF(bad_labels));
    tcase_add_loop_test(tests, lists_give_distinct_rows, 0, COUNT_OF(lists));
    tcase_add_loop_test(tests, bad_lists_give_no_rows, 0, COUNT_OF(bad_lists));
    tcase_add_test(tests, a_list_is_read_past_unknown_names);
    tcase_add_test(tests, misuse_is_refused);
}
