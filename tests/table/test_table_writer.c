#include "file/output_file.h"
#include "table/tables.h"
#include "table/vector_file.h"

#include <fcntl.h>
#include <pty.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

static dynemb_status write_pairs(const char *path, const char *const *names, int64_t count) {
    return dynemb_write_table(path, 2, (const char *[]){"source", "target"},
                              (int32_t[]){DYNEMB_TEXT, DYNEMB_TEXT}, (const void *[]){names, names},
                              count);
}

static const char *const awkward[] = {"a\tb",
                                      "a,b",
                                      "a;b",
                                      "\"a\"",
                                      "5\" disk",
                                      "two\nlines",
                                      "a\r\nb",
                                      "\r",
                                      " padded ",
                                      "=1+1",
                                      "'=1+1",
                                      "''=1",
                                      "+x",
                                      "-x",
                                      "@x",
                                      "-5",
                                      "'",
                                      "007",
                                      "NA",
                                      "1e5",
                                      "#general",
                                      "# note",
                                      "#",
                                      "%",
                                      "source",
                                      "target",
                                      "\xef\xbb\xbfx",
                                      "\x1b[2J",
                                      "Jos\xe9",
                                      "sep=;",
                                      "9223372036854775807"};

START_TEST(names_read_back_unchanged) {
    const char *path = _i == 0 ? "names.tsv" : "names.CSV";
    assert_ok(write_pairs(path, awkward, COUNT_OF(awkward)));
    dynemb_edges *edges = new_edges("");
    assert_ok(dynemb_edges_read_pairs(edges, path, NULL, NULL));
    ck_assert_int_eq(edges->count, COUNT_OF(awkward));
    for (int32_t i = 0; i < COUNT_OF(awkward); i++) {
        ck_assert_str_eq(nodes_name(edges->nodes, edges->rows[i].source), awkward[i]);
        ck_assert_str_eq(nodes_name(edges->nodes, edges->rows[i].target), awkward[i]);
    }
    int32_t rows[COUNT_OF(awkward)];
    int64_t count = 0;
    assert_ok(dynemb_write_table(path, 1, (const char *[]){"node"}, (int32_t[]){DYNEMB_TEXT},
                                 (const void *[]){awkward}, COUNT_OF(awkward)));
    assert_ok(dynemb_nodes_read(edges->nodes, 0, path, rows, COUNT_OF(rows), &count));
    ck_assert_int_eq(count, COUNT_OF(awkward));
    dynemb_edges_free(edges);
}
END_TEST

START_TEST(formulas_are_guarded_in_csv_alone) {
    const char *headers[] = {"name", "n", "x"};
    const int32_t types[] = {DYNEMB_TEXT, DYNEMB_INT64, DYNEMB_DOUBLE};
    const void *columns[] = {(const char *[]){"=A1", "-5", "-5+A1", "x;@y"},
                             (int64_t[]){INT64_MIN, 0, 1, 2}, (double[]){-0.1, 1e-7, NAN, 3}};
    assert_ok(dynemb_write_table("out.csv", 3, headers, types, columns, 4));
    ck_assert_str_eq(contents("out.csv", NULL), "name,n,x\n'=A1,-9223372036854775808,-0.1\n"
                                                "-5,0,1e-07\n'-5+A1,1,nan\n\"x;@y\",2,3\n");
    assert_ok(dynemb_write_table("out.tsv", 3, headers, types, columns, 1));
    ck_assert_str_eq(contents("out.tsv", NULL), "name\tn\tx\n=A1\t-9223372036854775808\t-0.1\n");
}
END_TEST

/* Makes standard output a terminal, and returns its screen. */
static int open_terminal(void) {
    int screen = -1;
    int terminal = -1;
    ck_assert_int_eq(openpty(&screen, &terminal, NULL, NULL, NULL), 0);
    ck_assert_int_eq(dup2(terminal, STDOUT_FILENO), STDOUT_FILENO);
    return screen;
}

static void assert_shows(int screen, const char *expected) {
    char shown[256] = "";
    for (size_t length = 0; length < strlen(expected); length++) {
        ck_assert_int_eq(read(screen, shown + length, 1), 1);
    }
    ck_assert_str_eq(shown, expected);
}

START_TEST(a_terminal_gets_no_escape_codes) {
    int screen = open_terminal();
    assert_ok(write_pairs("-", (const char *[]){"\x1b[H\xc2\x9bH\xc3\xa9"}, 1));
    assert_shows(screen, "source  target\r\n?[H?H\xc3\xa9  ?[H?H\xc3\xa9\r\n");
}
END_TEST

START_TEST(a_terminal_shows_dates_and_leaves_gaps_blank) {
    const void *columns[] = {(const char *[]){"", "b"}, (double[]){86400, NAN}};
    int screen = open_terminal();
    assert_ok(dynemb_write_table("-", 2, (const char *[]){"x", "t"},
                                 (int32_t[]){DYNEMB_TEXT, DYNEMB_DATE}, columns, 2));
    assert_shows(screen, "x  t\r\n   1970-01-02\r\nb  \r\n");
}
END_TEST

START_TEST(a_terminal_gets_rounded_numbers_in_columns) {
    const void *columns[] = {(double[]){2.0 / 3, -123456.789, 1.23456e-7, 0, NAN},
                             (int64_t[]){1, 2, 3, 4, 5}};
    int screen = open_terminal();
    assert_ok(dynemb_write_table("-", 2, (const char *[]){"x", "n"},
                                 (int32_t[]){DYNEMB_DOUBLE, DYNEMB_INT64}, columns, 5));
    assert_shows(screen, "x          n\r\n"
                         "0.6667     1\r\n"
                         "-123457    2\r\n"
                         "1.235e-07  3\r\n"
                         "0          4\r\n"
                         "nan        5\r\n");
}
END_TEST

START_TEST(a_failed_write_leaves_the_old_file) {
    save("old");
    struct rlimit limit;
    ck_assert(getrlimit(RLIMIT_FSIZE, &limit) == 0 && signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    (void)setrlimit(RLIMIT_FSIZE, &(struct rlimit){8, limit.rlim_max});
    dynemb_status status = write_pairs("table", awkward, COUNT_OF(awkward));
    (void)setrlimit(RLIMIT_FSIZE, &limit);
    assert_fails(status, DYNEMB_FILE_ERROR, "cannot write table");
    ck_assert_str_eq(contents("table", NULL), "old");
    assert_fails(write_pairs("/dev/full", awkward, 1), DYNEMB_FILE_ERROR, "No space");
    assert_fails(write_pairs("absent/out", awkward, 1), DYNEMB_FILE_ERROR, "absent/out");
    ck_assert_int_eq(symlink("loop", "loop"), 0);
    assert_fails(write_pairs("loop", awkward, 1), DYNEMB_FILE_ERROR, "symbolic links");
    ck_assert_int_eq(unlink("loop"), 0);
}
END_TEST

START_TEST(a_replaced_file_keeps_its_links_and_permissions) {
    ck_assert(chmod(save_bytes("private", "old", 3), 0600) == 0 && symlink("private", "link") == 0);
    output_file file;
    assert_ok(output_file_open(&file, "link", OUTPUT_SYNCED));
    assert_ok(output_file_write(&file, "new", 3));
    ck_assert_str_eq(contents("private", NULL), "old");
    assert_ok(output_file_close(&file, DYNEMB_OK));
    ck_assert_str_eq(contents("private", NULL), "new");
    struct stat about;
    ck_assert(stat("private", &about) == 0 && (about.st_mode & ACCESSPERMS) == 0600);
}
END_TEST

START_TEST(misuse_is_refused) {
    const char *headers[] = {"x"};
    const int32_t types[] = {DYNEMB_INT64, 9};
    const void *columns[] = {NULL};
    assert_fails(write_pairs(NULL, awkward, 1), DYNEMB_BAD_ARGUMENT, "NULL");
    assert_fails(write_pairs("out", awkward, -1), DYNEMB_BAD_ARGUMENT, "-1 rows");
    assert_fails(write_pairs("out", (const char *[]){NULL}, 1), DYNEMB_BAD_ARGUMENT, "index 0");
    assert_fails(write_pairs("out.csv.gz", awkward, 1), DYNEMB_BAD_OPTION, "not compressed");
    assert_fails(dynemb_write_table("out", 1, headers, types, columns, 1), DYNEMB_BAD_ARGUMENT,
                 "NULL");
    assert_fails(dynemb_write_table("out", 1, headers, types + 1, columns, 0), DYNEMB_BAD_ARGUMENT,
                 "type 9");
    ck_assert_int_ne(access("out", F_OK), 0);
}
END_TEST

static const float coordinates[] = {0.1F, -2, 3e-9F, 4, 5, 6, 7, 8};

START_TEST(vectors_are_written_in_each_form) {
    dynemb_edges *edges = new_edges("");
    assert_ok(dynemb_edges_read(edges, save("a,007\n"), NULL));
    vector_set vectors = {.nodes = edges->nodes, .values = coordinates, .snapshots = 1, .width = 2};
    assert_ok(vectors_write(&vectors, "v.csv"));
    ck_assert_str_eq(contents("v.csv", NULL), "node,x0,x1\na,0.1,-2\n007,3e-09,4\n");
    assert_ok(vectors_write(&vectors, "v.w2v"));
    ck_assert_str_eq(contents("v.w2v", NULL), "2 2\na 0.1 -2\n007 3e-09 4\n");
    assert_ok(vectors_write(&vectors, "v.npy"));
    ck_assert_str_eq(contents("v.names.tsv", NULL), "node\na\n007\n");
    size_t size = 0;
    const char *array = contents("v.npy", &size);
    const char start[] =
        "\x93NUMPY\1\0\x76\0{'descr': '<f4', 'fortran_order': False, 'shape': (2, 2), } ";
    ck_assert_mem_eq(array, start, sizeof start - 1);
    ck_assert(size == 128 + 4 * sizeof(float) && array[127] == '\n');
    ck_assert_mem_eq(array + 128, coordinates, 4 * sizeof(float));
    dynemb_edges_free(edges);
}
END_TEST

START_TEST(vectors_say_their_side_and_snapshot) {
    dynemb_edges *edges = new_edges("bipartite=true");
    assert_ok(dynemb_edges_read(edges, save("1,1\n"), NULL));
    vector_set vectors = {edges->nodes, coordinates + 4, 2, 1, true, 7};
    assert_ok(vectors_write(&vectors, "v.csv"));
    ck_assert_str_eq(contents("v.csv", NULL), "node,snapshot,side,x0\n1,7,source,5\n1,7,target,6\n"
                                              "1,8,source,7\n1,8,target,8\n");
    assert_fails(vectors_write(&vectors, "v.vec"), DYNEMB_BAD_OPTION, "hindsight");
    vectors = (vector_set){edges->nodes, coordinates + 4, 1, 1, false, 0};
    assert_ok(vectors_write(&vectors, "v.vec"));
    ck_assert_str_eq(contents("v.vec", NULL), "2 1\nsource:1 5\ntarget:1 6\n");
    assert_ok(dynemb_edges_read(edges, save("1,Ann Lee\n"), NULL));
    assert_fails(vectors_write(&vectors, "v.vec"), DYNEMB_BAD_DATA, "'Ann Lee'");
    dynemb_edges_free(edges);
}
END_TEST

void add_tests(TCase *tests) {
    use_scratch_folder(tests);
    tcase_add_loop_test(tests, names_read_back_unchanged, 0, 2);
    tcase_add_test(tests, formulas_are_guarded_in_csv_alone);
    tcase_add_test(tests, a_terminal_gets_no_escape_codes);
    tcase_add_test(tests, a_terminal_shows_dates_and_leaves_gaps_blank);
    tcase_add_test(tests, a_terminal_gets_rounded_numbers_in_columns);
    tcase_add_test(tests, a_failed_write_leaves_the_old_file);
    tcase_add_test(tests, a_replaced_file_keeps_its_links_and_permissions);
    tcase_add_test(tests, misuse_is_refused);
    tcase_add_test(tests, vectors_are_written_in_each_form);
    tcase_add_test(tests, vectors_say_their_side_and_snapshot);
}
