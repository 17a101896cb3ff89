/* Where the bytes come from, and tables that are larger than the input window or a limit. */
#include "table/table_row.h"
#include "table/tables.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <zlib.h>

/* Appends a gzip member. */
static void append_gzip(const char *path, const char *text) {
    gzFile file = gzopen(path, "ab");
    ck_assert(gzputs(file, text) >= 0 && gzclose(file) == Z_OK);
}

/* `head`, then `unit` until the file is past `size` bytes, then `tail`. */
static const char *save_repeated(const char *head, const char *unit, size_t size,
                                 const char *tail) {
    char *text = malloc(strlen(head) + size + strlen(unit) + strlen(tail) + 1);
    char *end = stpcpy(text, head);
    while ((size_t)(end - text) < size) {
        end = stpcpy(end, unit);
    }
    (void)stpcpy(end, tail);
    save(text);
    free(text);
    return "table";
}

START_TEST(gzip_is_known_by_its_bytes_and_may_have_several_members) {
    append_gzip("members", "a,b\nb,");
    append_gzip("members", "c\n");
    dynemb_edges *edges = new_edges("");
    assert_ok(dynemb_edges_read(edges, "members", NULL));
    ck_assert_str_eq(show_rows(edges), "a>b b>c");
    dynemb_edges_free(edges);
}
END_TEST

START_TEST(gzip_that_is_cut_or_changed_is_refused) {
    append_gzip("whole", "a,b\nb,c\n");
    size_t size = 0;
    char bytes[SHOWN_BYTES];
    memcpy(bytes, contents("whole", &size), sizeof bytes);
    dynemb_edges *edges = new_edges("");
    for (size_t cut = 2; cut < size; cut++) {
        assert_fails(dynemb_edges_read(edges, save_bytes("cut", bytes, cut), NULL), DYNEMB_BAD_DATA,
                     "cut: the gzip data is truncated");
    }
    bytes[size - 6] ^= 1; /* in the checksum */
    assert_fails(dynemb_edges_read(edges, save_bytes("changed", bytes, size), NULL),
                 DYNEMB_BAD_DATA, "damaged");
    ck_assert_int_eq(dynemb_edges_count(edges), 0);
    dynemb_edges_free(edges);
}
END_TEST

START_TEST(only_zeros_may_follow_gzip) {
    append_gzip("short", "a,b\n");
    size_t size = 0;
    char bytes[SHOWN_BYTES];
    memcpy(bytes, contents("short", &size), sizeof bytes);
    dynemb_edges *edges = new_edges("");
    memcpy(bytes + size, "\0\0b,c\n", 7);
    assert_ok(dynemb_edges_read(edges, save_bytes("padded", bytes, size + 2), NULL));
    assert_fails(dynemb_edges_read(edges, save_bytes("longer", bytes, size + 6), NULL),
                 DYNEMB_BAD_DATA, "other bytes follow the gzip data");
    ck_assert_str_eq(show_rows(edges), "a>b");
    dynemb_edges_free(edges);
}
END_TEST

/* Each row has a character outside the first 65,536, so some are cut by the edge of a buffer. */
START_TEST(another_encoding_is_decoded_across_buffers) {
    static const uint16_t row[] = {0xd83d, 0xde00, '\t', 0xe9, '\n'};
    enum { ROWS = INPUT_WINDOW_BYTES / 7 };
    FILE *file = fopen("wide", "wb");
    ck_assert_uint_eq(fwrite(&(uint16_t){0xfeff}, 2, 1, file), 1);
    for (int32_t i = 0; i < ROWS; i++) {
        (void)fwrite(row, sizeof row, 1, file);
    }
    ck_assert_int_eq(fclose(file), 0);
    dynemb_edges *edges = new_edges("encoding=utf-16");
    assert_ok(dynemb_edges_read(edges, "wide", NULL));
    ck_assert(edges->count == ROWS && dynemb_nodes_count(edges->nodes) == 2);
    ck_assert_str_eq(nodes_name(edges->nodes, 0), "\xf0\x9f\x98\x80");
    ck_assert_int_eq(truncate("wide", 2 + sizeof row + 2), 0);
    assert_fails(dynemb_edges_read(edges, "wide", NULL), DYNEMB_BAD_DATA, "line 2: the bytes");
    dynemb_edges_free(edges);
}
END_TEST

typedef struct {
    pthread_t reader;
    int pipe_end;
} slow_writer;

static void ignore_signal(int number) {
    (void)number;
}

static void *write_between_signals(void *context) {
    const slow_writer *writer = context;
    for (const char *next = "a b\nb c\n"; *next != '\0'; next++) {
        (void)usleep(3000);
        (void)pthread_kill(writer->reader, SIGUSR1);
        (void)usleep(1000);
        next -= write(writer->pipe_end, next, 1) != 1;
    }
    (void)close(writer->pipe_end);
    return NULL;
}

/* The second time, the pipe is one that does not block. */
START_TEST(a_pipe_is_read_through_signals) {
    int ends[2];
    pthread_t thread;
    ck_assert(pipe2(ends, _i == 0 ? 0 : O_NONBLOCK) == 0 && dup2(ends[0], STDIN_FILENO) == 0);
    ck_assert_int_eq(sigaction(SIGUSR1, &(struct sigaction){.sa_handler = ignore_signal}, NULL), 0);
    slow_writer writer = {pthread_self(), ends[1]};
    ck_assert_int_eq(pthread_create(&thread, NULL, write_between_signals, &writer), 0);
    dynemb_edges *edges = new_edges("");
    assert_ok(dynemb_edges_read(edges, "-", NULL));
    ck_assert_int_eq(pthread_join(thread, NULL), 0);
    ck_assert_str_eq(show_rows(edges), "a>b b>c");
    dynemb_edges_free(edges);
}
END_TEST

START_TEST(standard_input_is_read_and_left_open) {
    int ends[2];
    ck_assert(pipe(ends) == 0 && write(ends[1], "a b\n", 4) == 4 && close(ends[1]) == 0);
    ck_assert_int_eq(dup2(ends[0], STDIN_FILENO), STDIN_FILENO);
    dynemb_edges *edges = new_edges("");
    assert_ok(dynemb_edges_read(edges, "-", NULL));
    ck_assert_str_eq(show_rows(edges), "a>b");
    ck_assert_int_ge(fcntl(STDIN_FILENO, F_GETFD), 0);
    dynemb_edges_free(edges);
}
END_TEST

START_TEST(what_is_not_a_text_file_is_named) {
    dynemb_edges *edges = new_edges("");
    assert_fails(dynemb_edges_read(edges, "absent", NULL), DYNEMB_FILE_ERROR, "cannot read absent");
    assert_fails(dynemb_edges_read(edges, ".", NULL), DYNEMB_FILE_ERROR, "directory");
    assert_fails(dynemb_edges_read(edges, save_bytes("wide", "\xff\xfex\0,\0y\0", 8), NULL),
                 DYNEMB_BAD_DATA, "`encoding=UTF-16`");
    assert_fails(dynemb_edges_read(edges, "/dev/zero", NULL), DYNEMB_BAD_DATA, "NUL byte");
    dynemb_edges_free(edges);
}
END_TEST

static const struct {
    const char *head, *unit;
    size_t size;
    dynemb_status status;
    const char *words;
} oversized[] = {
    {"", "x", 3 * INPUT_WINDOW_BYTES, DYNEMB_OVER_LIMIT, "line 1: the row 'xxxx"},
    {"a,b\n# ", "x", MAX_LINE_BYTES + 9, DYNEMB_OVER_LIMIT, "limit of 1048576 bytes"},
    {"a,b\n\"", "c,d\n", 3 * INPUT_WINDOW_BYTES, DYNEMB_BAD_DATA, "line 2: a quote in"},
    {"a,b\n", "c,", 2 * MAX_COLUMNS + 9, DYNEMB_OVER_LIMIT, "more columns than the limit"},
    {"a,b\nc,", "d", MAX_NAME_BYTES + 9, DYNEMB_OVER_LIMIT, "line 2: the name 'dddd"},
};

START_TEST(input_past_a_limit_is_refused) {
    dynemb_edges *edges = new_edges("");
    save_repeated(oversized[_i].head, oversized[_i].unit, oversized[_i].size, "\n");
    assert_fails(dynemb_edges_read(edges, "table", NULL), oversized[_i].status,
                 oversized[_i].words);
    dynemb_edges_free(edges);
}
END_TEST

START_TEST(a_header_is_found_below_any_number_of_comments) {
    dynemb_edges *edges = new_edges("");
    save_repeated("", _i == 0 ? "# a note\n\n" : "#note\n", _i == 0 ? 2 * INPUT_WINDOW_BYTES : 9000,
                  "src,dst,time\na,b,5\n");
    assert_ok(dynemb_edges_read(edges, "table", NULL));
    ck_assert_str_eq(show_rows(edges), "a>b@5");
    dynemb_edges_free(edges);
}
END_TEST

/* Each shift puts the end of the first window at another byte of a row. */
START_TEST(rows_survive_the_edge_of_the_window) {
    static const char row[] = "\"a\"\"\r\nb\",c\r\n";
    char head[64];
    (void)snprintf(head, sizeof head, "src,dst%*s\n", _i, "");
    int64_t rows = divide_up(INPUT_WINDOW_BYTES + 99 - (int64_t)strlen(head), sizeof row - 1);
    dynemb_edges *edges = new_edges("");
    assert_ok(
        dynemb_edges_read(edges, save_repeated(head, row, INPUT_WINDOW_BYTES + 99, ""), NULL));
    ck_assert_int_eq(edges->count, rows);
    ck_assert_int_eq(dynemb_nodes_count(edges->nodes), 2);
    ck_assert_str_eq(nodes_name(edges->nodes, 0), "a\"\r\nb");
    char place[32];
    (void)snprintf(place, sizeof place, "line %lld:", 2 * (long long)rows + 2);
    save_repeated(head, row, INPUT_WINDOW_BYTES + 99, "x,\n");
    assert_fails(dynemb_edges_read(edges, "table", NULL), DYNEMB_BAD_DATA, place);
    dynemb_edges_free(edges);
}
END_TEST

enum { CHAIN_ROWS = 50000 };

/* Node i links to i + 1 at time i. Some targets have a long name. */
static const char *save_chain(const char *tail) {
    FILE *file = fopen("chain", "w");
    (void)fputs("src,dst,time,weight\n", file);
    for (int i = 0; i < CHAIN_ROWS; i++) {
        (void)fprintf(file, "%d,%0*d,%d,1\n", i, i % 1000 < 5 ? MAX_NAME_BYTES : 1, i + 1, i);
    }
    ck_assert(fputs(tail, file) >= 0 && fclose(file) == 0);
    return "chain";
}

START_TEST(a_large_network_keeps_the_order_of_rows_and_of_faults) {
    dynemb_edges *edges = new_edges("");
    assert_fails(dynemb_edges_read(edges, save_chain("a,b,1,-1\nc,d,x,1\n"), NULL), DYNEMB_BAD_DATA,
                 "line 50002: the weight -1");
    assert_ok(dynemb_edges_read(edges, save_chain(""), NULL));
    ck_assert_int_eq(edges->count, CHAIN_ROWS);
    int32_t right = 0;
    for (int32_t i = 0; i < CHAIN_ROWS; i++) {
        edge_row row = edges->rows[i];
        right += row.time == i && strtol(nodes_name(edges->nodes, row.source), NULL, 10) == i &&
                 strtol(nodes_name(edges->nodes, row.target), NULL, 10) == i + 1;
    }
    ck_assert_int_eq(right, CHAIN_ROWS);
    dynemb_edges_free(edges);
}
END_TEST

void add_tests(TCase *tests) {
    use_scratch_folder(tests);
    tcase_add_test(tests, gzip_is_known_by_its_bytes_and_may_have_several_members);
    tcase_add_test(tests, gzip_that_is_cut_or_changed_is_refused);
    tcase_add_test(tests, only_zeros_may_follow_gzip);
    tcase_add_test(tests, another_encoding_is_decoded_across_buffers);
    tcase_add_loop_test(tests, a_pipe_is_read_through_signals, 0, 2);
    tcase_add_test(tests, standard_input_is_read_and_left_open);
    tcase_add_test(tests, what_is_not_a_text_file_is_named);
    tcase_add_loop_test(tests, input_past_a_limit_is_refused, 0, COUNT_OF(oversized));
    tcase_add_loop_test(tests, a_header_is_found_below_any_number_of_comments, 0, 2);
    tcase_add_loop_test(tests, rows_survive_the_edge_of_the_window, 0, 12);
    tcase_add_test(tests, a_large_network_keeps_the_order_of_rows_and_of_faults);
}
