/* Plain rows and blocks of integers take short cuts, which must change nothing. */
#include "base/random.h"
#include "table/tables.h"

enum { ROWS = 3000 };

static void assert_same_edges(const dynemb_edges *fast, const dynemb_edges *slow) {
    ck_assert(fast->count == slow->count && fast->skipped == slow->skipped &&
              fast->clock == slow->clock && fast->offset_count == slow->offset_count);
    ck_assert_int_eq(dynemb_nodes_count(fast->nodes), dynemb_nodes_count(slow->nodes));
    int32_t wrong = 0;
    for (int64_t i = 0; i < fast->count; i++) {
        edge_row a = fast->rows[i];
        edge_row b = slow->rows[i];
        wrong += a.source != b.source || a.target != b.target || a.time != b.time ||
                 a.weight != b.weight ||
                 (i < fast->offset_count && fast->offsets[i] != slow->offsets[i]);
    }
    for (int32_t node = 0; node < dynemb_nodes_count(fast->nodes); node++) {
        wrong += strcmp(nodes_name(fast->nodes, node), nodes_name(slow->nodes, node)) != 0;
    }
    ck_assert_int_eq(wrong, 0);
}

static uint64_t draw(uint64_t *state, uint64_t count) {
    return random_mix(++*state) % count;
}

/* Mostly 1 to 19 digits, and now and then one of the `odd` texts. */
static void write_cell(FILE *file, uint64_t *state, const char *const odd[6], bool may_be_long) {
    if (draw(state, 8) == 0) {
        (void)fputs(odd[draw(state, 6)], file);
        return;
    }
    for (uint64_t digits = 1 + draw(state, may_be_long ? 19 : 3); digits > 0; digits--) {
        (void)fputc('0' + (int)draw(state, 10), file);
    }
}

static const char *save_table(const char *separator, bool has_dates) {
    static const char *const names[] = {"ann lee", " bo ", "\"c\"", "'=d", "1:2", "\xc3\xa9/9"};
    static const char *const numbers[] = {"1.5", "2e3", "+4", " 7", "\"8\"", "0.001"};
    static const char *const notes[] = {"", "x", "\"\"", "# y", "%", "-"};
    static const char *const dates[] = {"2024-01-31", "2024-01-31T09:30+02", "31 Jan 2024"};
    static const char *const ends[] = {"\r\n", "\r", "\n\n", "\n#note\n", "\n\xef\xbb\xbf", " \n"};
    uint64_t state = 0;
    FILE *file = fopen("rows.csv", "w");
    for (int32_t row = 0; row <= ROWS; row++) {
        if (row % 500 == 0) {
            (void)fprintf(file, "src%snote%sdst%stime%sweight\n", separator, separator, separator,
                          separator);
        }
        for (int32_t column = 0; column < 5; column++) {
            (void)fputs(column > 0 ? separator : "", file);
            if (column == 3 && has_dates) {
                (void)fputs(dates[draw(&state, 3)], file);
            } else {
                write_cell(file, &state,
                           column == 1  ? notes
                           : column < 3 ? names
                                        : numbers,
                           column != 0);
            }
        }
        (void)fputs(draw(&state, 16) == 0 ? ends[draw(&state, 6)] : "\n", file);
    }
    ck_assert_int_eq(fclose(file), 0);
    return "rows.csv";
}

/* A separator of two characters always takes the general way. */
START_TEST(plain_rows_are_read_as_any_other) {
    dynemb_edges *fast = new_edges(_i == 0 ? "" : "bipartite=true");
    dynemb_edges *slow = new_edges(_i == 0 ? "separator=;;" : "separator=;; bipartite=true");
    assert_ok(dynemb_edges_read(fast, save_table(_i == 0 ? "," : "\t", _i == 1), NULL));
    assert_ok(dynemb_edges_read(slow, save_table(";;", _i == 1), NULL));
    ck_assert_int_eq(fast->count, ROWS + 1);
    assert_same_edges(fast, slow);
    dynemb_edges_free(fast);
    dynemb_edges_free(slow);
}
END_TEST

/* Ids as doubles always take the general way. */
START_TEST(blocks_of_integers_are_read_as_any_other) {
    static int64_t ids[ROWS];
    static double floats[ROWS];
    static double times[ROWS][2];
    static double weights[ROWS];
    uint64_t state = 0;
    for (int32_t i = 0; i < ROWS; i++) {
        ids[i] = i == 1000 ? -5 : (int64_t)draw(&state, i % 7 == 0 ? 1000000000 : 900);
        floats[i] = (double)ids[i];
        times[i][0] = i / 4.0;
        times[i][1] = 60 * (i % 3);
        weights[i] = i % 5;
    }
    const int32_t types[2][5] = {
        {DYNEMB_INT64, DYNEMB_INT64, DYNEMB_ZONED_DATE, 0, DYNEMB_DOUBLE},
        {DYNEMB_DOUBLE, DYNEMB_DOUBLE, DYNEMB_ZONED_DATE, 0, DYNEMB_DOUBLE}};
    const void *columns[2][5] = {{ids, ids + 1, times, NULL, weights},
                                 {floats, floats + 1, times, NULL, weights}};
    dynemb_edges *edges[2] = {new_edges(""), new_edges("")};
    for (int32_t i = 0; i < 2; i++) {
        weights[700] = -1;
        assert_fails(dynemb_edges_add_columns(edges[i], NULL, ROWS - 1, types[i], columns[i]),
                     DYNEMB_BAD_DATA, "at index 700: the weight -1");
        weights[700] = 1;
        assert_ok(dynemb_edges_add_columns(edges[i], NULL, ROWS - 1, types[i], columns[i]));
    }
    assert_same_edges(edges[0], edges[1]);
    int32_t wrong = 0;
    for (int32_t i = 0; i < ROWS - 1; i++) {
        wrong += strtoll(nodes_name(edges[0]->nodes, edges[0]->rows[i].source), NULL, 10) != ids[i];
    }
    ck_assert_int_eq(wrong, 0);
    dynemb_edges_free(edges[0]);
    dynemb_edges_free(edges[1]);
}
END_TEST

void add_tests(TCase *tests) {
    use_scratch_folder(tests);
    tcase_add_loop_test(tests, plain_rows_are_read_as_any_other, 0, 2);
    tcase_add_test(tests, blocks_of_integers_are_read_as_any_other);
}
