#include "base/integers.h"
#include "support/written_rows.h"

static void assert_same_contents(const dynemb_sequence *left, const dynemb_sequence *right) {
    archive a = {0};
    archive b = {0};
    sequence_store(left, &a);
    sequence_store(right, &b);
    ck_assert(a.status == DYNEMB_OK && b.status == DYNEMB_OK && a.tensor_count == b.tensor_count);
    for (int64_t i = 0; i < a.text_count; i++) {
        ck_assert_str_eq(a.texts[i].value, b.texts[i].value);
    }
    for (int64_t i = 0; i < a.tensor_count; i++) {
        archive_tensor tensor = a.tensors[i];
        size_t size = (size_t)(tensor.rows * tensor.width) * tensor_type_size(tensor.type);
        ck_assert_int_eq(tensor.rows, b.tensors[i].rows);
        ck_assert_msg(size == 0 || memcmp(tensor.data, b.tensors[i].data, size) == 0, "%s",
                      tensor.name);
    }
    archive_release(&a);
    archive_release(&b);
}

static const struct {
    const char *rows, *settings, *reordered, *later;
} streams[] = {
    {"a b =0.1; a b =0.2; a b =0.3|c c; d a", "", "b a =0.3; a b =0.2; a b =0.1|a d; c c", "b d"},
    {"a b #3; b c #5; c d #5", "", "c d #5; a b #3; b c #5", "a d #6"},
    {"a b @0.1; b c @0.35; a c @0.35", "every=0.1", "a c @0.35; b c @0.35; a b @0.1", "c d @0.35"},
    {"a b @2024-01-31; b c @2024-03-02", "every=1mo", "b c @2024-03-02; a b @2024-01-31",
     "c d @2024-04-01"},
    {"a b @0; b c @10", "snapshots=3", "b c @10; a b @0", "a c @12"},
    {"a b #0; a b #1 =4", "totals=true", "a b #1 =4; a b #0", "a b #2 =9"},
    {"a b #0; b a #1; a b #1", "directed=true", "a b #1; b a #1; a b #0", "b a #2"},
    {"1 1 #0; 2 1 #1", "bipartite=true", "2 1 #1; 1 1 #0", "1 2 #2"},
};

START_TEST(the_order_of_rows_is_immaterial) {
    dynemb_sequence *sequence = cut(streams[_i].rows, streams[_i].settings);
    dynemb_sequence *reordered = cut(streams[_i].reordered, streams[_i].settings);
    assert_same_contents(sequence, reordered);
    dynemb_sequence_free(sequence);
    dynemb_sequence_free(reordered);
}
END_TEST

START_TEST(a_restored_sequence_goes_on_alike) {
    dynemb_sequence *sequence = cut(streams[_i].rows, streams[_i].settings);
    dynemb_sequence *lender = cut(streams[_i].rows, streams[_i].settings);
    keep_only(&sequence, 1, sequence->count);
    keep_only(&lender, 1, lender->count);
    archive store = {0};
    sequence_store(lender, &store);
    dynemb_sequence *restored = sequence_restore(&store);
    assert_ok(store.status);
    archive_release(&store);
    assert_same_contents(sequence, restored);
    ck_assert(advance(&sequence, streams[_i].later, streams[_i].settings).changed);
    advance(&restored, streams[_i].later, streams[_i].settings);
    assert_same_contents(sequence, restored);
    dynemb_sequence_free(sequence);
    dynemb_sequence_free(restored);
    dynemb_sequence_free(lender);
}
END_TEST

START_TEST(nothing_stored_depends_on_a_removed_name) {
    dynemb_sequence *one = cut("a b @0; a secret @13; a b @13", "every=10");
    dynemb_sequence *other = cut("a b @0; a x @13; a b @13", "every=10");
    remove_named(&one, "secret");
    remove_named(&other, "x");
    assert_same_contents(one, other);
    dynemb_sequence_free(one);
    dynemb_sequence_free(other);
}
END_TEST

/* A text is replaced by `text`; in a tensor, the element `at` is set to `value`. */
static const struct {
    const char *name, *text;
    int64_t at;
    double value;
} damage[] = {
    {"nodes.names", NULL, 2, 'a'},
    {"nodes.names", NULL, 0, 0},
    {"nodes.names", NULL, 7, 'z'},
    {"nodes.sides", NULL, 0, 2},
    {"nodes.bipartite", "0", 0, 0},
    {"sequence.known", NULL, 0, 1},
    {"sequence.known", NULL, 1, 5},
    {"sequence.tallies", NULL, 0, -1},
    {"sequence.tallies", NULL, 1, 9},
    {"sequence.dropped", NULL, 2, 1},
    {"snapshot.has_edges", NULL, 1, 1},
    {"snapshot.0.nodes", NULL, 0, -1},
    {"snapshot.0.nodes", NULL, 1, 0},
    {"snapshot.0.nodes", NULL, 2, 3},
    {"snapshot.0.offsets", NULL, 0, 1},
    {"snapshot.0.offsets", NULL, 1, 0},
    {"snapshot.0.offsets", NULL, 2, 9e18},
    {"snapshot.0.neighbours", NULL, 0, -1},
    {"snapshot.0.neighbours", NULL, 0, 0},
    {"snapshot.0.neighbours", NULL, 0, 1},
    {"snapshot.0.neighbours", NULL, 3, 0},
    {"snapshot.2.nodes", NULL, 1, 1},
    {"snapshot.0.weights", NULL, 0, 0},
    {"snapshot.0.weights", NULL, 0, INFINITY},
    {"snapshot.0.weights", NULL, 0, NAN},
    {"sequence.nodes", "3", 0, 0},
    {"sequence.directed", "1", 0, 0},
    {"time.periods", "4", 0, 0},
    {"time.elapsed", "0", 0, 0},
    {"time.now", "0", 0, 0},
    {"sequence.first", "-1", 0, 0},
    {"sequence.first", "1000000000", 0, 0},
    {"sequence.elapsed", "0", 0, 0},
    {"sequence.elapsed", "1.5", 0, 0},
    {"sequence.feature_width", "3", 0, 0},
    {"time.clock", "1", 0, 0},
    {"time.unit", "4", 0, 0},
    {"time.origin", "inf", 0, 0},
    {"time.length", "5", 0, 0},
    {"time.length_months", "0", 0, 0},
    {"time.length_unit", "7", 0, 0},
    {"time.oldest", "9e9", 0, 0},
    {"time.grains", "32", 0, 0},
    {"log.rows", NULL, 0, 4},
    {"log.rows", NULL, 1, 0},
    {"log.rows", NULL, 2, -1},
    {"log.built", "4", 0, 0},
    {"batches.removed_nodes", "-1", 0, 0},
};

static void set_element(archive *store, archive_tensor *tensor, int64_t at, double value) {
    void *copy = pool_copy(&store->pool, tensor->data, tensor->rows * tensor->width,
                           tensor_type_size(tensor->type));
    if (tensor->type == TENSOR_U8) {
        ((uint8_t *)copy)[at] = (uint8_t)value;
    } else if (tensor->type == TENSOR_I32) {
        ((int32_t *)copy)[at] = (int32_t)value;
    } else if (tensor->type == TENSOR_I64) {
        ((int64_t *)copy)[at] = (int64_t)value;
    } else {
        ((double *)copy)[at] = value;
    }
    tensor->data = copy;
}

static dynemb_sequence *stored_example(archive *store) {
    dynemb_sequence *sequence =
        cut("a x @2024-01-05; b x @2024-01-06; a y @2024-03-02", "every=1mo bipartite=true");
    sequence_store(sequence, store);
    return sequence;
}

START_TEST(inconsistent_contents_are_refused) {
    archive store = {0};
    dynemb_sequence *sequence = stored_example(&store);
    for (int64_t i = 0; i < store.text_count; i++) {
        if (strcmp(store.texts[i].name, damage[_i].name) == 0) {
            store.texts[i].value = damage[_i].text;
        }
    }
    for (int64_t i = 0; i < store.tensor_count; i++) {
        if (strcmp(store.tensors[i].name, damage[_i].name) == 0) {
            set_element(&store, &store.tensors[i], damage[_i].at, damage[_i].value);
        }
    }
    ck_assert_ptr_null(sequence_restore(&store));
    assert_fails(store.status, DYNEMB_BAD_MODEL, "damaged");
    archive_release(&store);
    dynemb_sequence_free(sequence);
}
END_TEST

START_TEST(every_part_is_required) {
    archive store = {0};
    dynemb_sequence *sequence = stored_example(&store);
    for (int64_t i = 0; i < store.text_count + store.tensor_count; i++) {
        const char **place =
            i < store.text_count ? &store.texts[i].name : &store.tensors[i - store.text_count].name;
        const char *name = *place;
        *place = "something else";
        store.status = DYNEMB_OK;
        ck_assert_ptr_null(sequence_restore(&store));
        assert_fails(store.status, DYNEMB_BAD_MODEL, name);
        *place = name;
    }
    archive_release(&store);
    dynemb_sequence_free(sequence);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_order_of_rows_is_immaterial, 0, COUNT_OF(streams));
    tcase_add_loop_test(tests, a_restored_sequence_goes_on_alike, 0, COUNT_OF(streams));
    tcase_add_test(tests, nothing_stored_depends_on_a_removed_name);
    tcase_add_loop_test(tests, inconsistent_contents_are_refused, 0, COUNT_OF(damage));
    tcase_add_test(tests, every_part_is_required);
}
