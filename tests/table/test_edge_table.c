#include "table/tables.h"

typedef struct {
    const char *text;
    const char *expected; /* rows as show_rows gives them, or words of the message */
    const char *settings;
} example;

#define PAIRS "a>b b>c"
#define TIMED "a>b@5*2 b>c@7*1.5"
#define DATED "a>b@1706659200 b>c@1706745600" /* 31 January and 1 February 2024 */

static const example accepted[] = {
    /* Separators, quotes and line ends */
    {"a,b\nb,c\n", PAIRS, ""},
    {"a\tb\r\nb\tc", PAIRS, ""},
    {"a;b\rb;c\r", PAIRS, ""},
    {"  a   b \n\n b \t c\n", PAIRS, ""},
    {"\xef\xbb\xbf\"a\",\"b\"\n,\n \"b\" , c ,,\n", PAIRS, ""},
    {"sep=;\na;b\nb;c\n", PAIRS, ""},
    {"Ann Lee,Bo Li\nBo Li,Cy\n", "Ann Lee>Bo Li Bo Li>Cy", ""},
    {"Lee, A\tLi; B\nLi; B\tCy\n", "Lee, A>Li; B Li; B>Cy", ""},
    {"\"x,\"\"y\"\"\",\" two\nlines\"\nthe 5\" disk,z\n", "x,\"y\"> two\nlines the 5\" disk>z", ""},
    {"", "", ""},
    {"source,target,time\n", "", ""},
    /* Names */
    {"source,target\n007,7\nNA,1e5\n100000,null\n", "007>7 NA>1e5 100000>null", ""},
    {"9007199254740993 9007199254740992\n18446744073709551615 -9223372036854775808\n",
     "9007199254740993>9007199254740992 18446744073709551615>-9223372036854775808", ""},
    {"Jos\xe9,Jos\xc3\xa9\njos\xe9,x\n", "Jos\xe9>Jos\xc3\xa9 jos\xe9>x", ""},
    {"'=1+1,'tis\n", "=1+1>'tis", ""},
    {"'=1+1\t'tis\n", "'=1+1>'tis", ""},
    /* Comments */
    {"# made, today\n% x y\n#\na b\n## more\nb c\n", PAIRS, ""},
    {"#general,a\n#note\n%x,#general\n", "#general>a %x>#general", ""},
    {"#source,target\na,b\nb,c\n", PAIRS, ""},
    {"from to time\n#rows are next\n#a b 3\n", "#a>b@3", ""},
    {"%%MatrixMarket matrix coordinate pattern general\n%x\n3 3 2\n1 2\n2 3\n", "1>2 2>3", ""},
    /* Headers */
    {"source,target,time,weight\na,b,5,2\nb,c,7,1.5\n", TIMED, ""},
    {"WEIGHT;Timestamp;To;From;note\n2;5;b;a;x\n1,5;7;c;b\n", TIMED, ""},
    {"FromNodeId ToNodeId ts w\na b 5 2\nb c 7 1.5\n", TIMED, ""},
    {",src,dst,time,weight\n0,a,b,5,2\n1,b,c,7,1.5\n", TIMED, ""},
    {"user,friend,time,weight\na,b,5,2\nb,c,7,1.5\n", TIMED, ""},
    {"Mail, by week\nExported 2024-01-31,\n\nsource,target\na,b\nb,c\n", PAIRS, "header=yes"},
    {"Mail by week,,,\n,,,\nsrc,dst,time,weight\na,b,5,2\nb,c,7,1.5\n", TIMED, ""},
    {"source,target\na,b\n\xef\xbb\xbfsource,target\nb,c\n", PAIRS, ""},
    {"source,target,snapshot\na,b,-3\nb,c,4.0\n", "a>b@-3 b>c@4", ""},
    {"node1 node2\n1 2\n", "1>2", ""},
    {"user1,user2\nuser3,user4\n", "user1>user2 user3>user4", ""},
    {"von,nach\na,b\nb,c\n", PAIRS, "header=yes"},
    {"from,to\na,b\n", "from>to a>b", "header=no"},
    /* Roles from options */
    {"5 a b 2 x\n7 b c 1.5 x y\n", TIMED, "columns=time,source,target,weight"},
    {"x,a,b\ny,b,c\n", PAIRS, "columns=_,source,target"},
    {"source,target,created_at\na,b,1\nb,c,2\n", PAIRS, "columns=source,target"},
    {"P,Q,when,n,time\na,b,5,2,0\nb,c,7,1.5,0\n", TIMED, "source=p target=Q time=when weight=n"},
    /* Numbers */
    {"src,dst,w\na,b,\"1,234\"\nb,c,\"1,234.5\"\n", "a>b*1234 b>c*1234.5", ""},
    {"src;dst;w\na;b;1.234\nb;c;0,5\n", "a>b*1234 b>c*0.5", ""},
    {"src;dst;w\na;b;1.234\nb;c;1 000\n", "a>b*1.234 b>c*1000", ""},
    {"src,dst,w\na,b,+2E-3\nb,c,.5\n", "a>b*0.002 b>c*0.5", ""},
    /* Dates */
    {"src,dst,date\na,b,2024-01-31\nb,c,2024-02-01T02:00:00+02:00\n", DATED, ""},
    {"src,dst,date\na,b,31.1.2024\nb,c,01.02.2024\n", DATED, ""},
    {"src,dst,date\na,b,1/31/2024 12:00 AM\nb,c,2/1/2024 0:00\n", DATED, ""},
    {"src,dst,date\na,b,2024/01/31\nb,c,1-Feb-2024\n", DATED, ""},
    {"src;dst;date\na;b;Wed, 31 Jan 2024 00:00:00 GMT\nb;c;February 1, 2024\n", DATED, ""},
    {"src,dst,date\nb,c,01/02/2024\na,b,31/01/2024\n", "b>c@1706745600 a>b@1706659200", ""},
    {"src,dst,date\nb,c,01/02/2024\n", "b>c@1706745600", "date_order=dmy"},
    {"src,dst,date\nb,c,02/01/2024\n", "b>c@1706745600", "date_order=mdy"},
};

static const example refused[] = {
    {"1 2 3\n",
     "line 1: '1 2 3' has 3 columns and no header to name them; add their roles, such "
     "as `columns=source,target,time`",
     ""},
    {"source,target,created_at\na,b,1\n",
     "give `time=created_at` if that is it, or `columns=source,target`", ""},
    {"src,dst,date,time\na,b,2024-01-31,09:30\n", "both 'date' and 'time' could be the time", ""},
    {"target,date,weight\na,5,1\n", "names no source column", ""},
    {"src,dst,ts\na,b,1\n", "has no heading 'when' for `time`", "time=when"},
    {"von,nach\n1,2\n", "line 1: 'von,nach' may be a header; give `header=yes`", ""},
    {"gene_a,gene_b\nTP53,MDM2\n", "may be a header", ""},
    {"a,b\nfrom,to\nb,c\n", "line 2: 'from,to' looks like a header, but line 1", ""},
    {"a,b\nb,c,d\n", "line 2: 'b,c,d' has 3 cells, but line 1 has 2", ""},
    {"a+b\n", "'a+b' has only one cell; separate the cells", ""},
    {"src,dst,time\n\"a\nb\",c,1\n\nb,,2\n", "line 5: 'b,,2' has no target in column 2", ""},
    {"src,dst\na,b\n\"c,d\ne,f\n", "line 3: a quote in", ""},
    {"src,dst\na,b\n\"c\"x,d\n", "line 3: text follows a closing quote", ""},
    {"src,dst,w\na,b,-1\n", "line 2: the weight -1 is not allowed", ""},
    {"src,dst,w\na,b,nan\n", "line 2: the weight nan is not allowed", ""},
    {"src,dst,w\na,b,n/a\n", "line 2: the weight 'n/a' is not a number", ""},
    {"src,dst,w\na,b,0x10\n", "'0x10' is not a number", ""},
    {"src;dst;w\na;b;1,234\n", "'1,234' may have a decimal comma or a thousands comma", ""},
    {"src;dst;w\na;b;1,5\nb;c;2.5\n", "line 3: the weight '2.5' does not fit the decimal comma",
     ""},
    {"src,dst,snapshot\na,b,1.5\n", "the snapshot '1.5' is not a whole number", ""},
    {"src,dst,date\na,b,03/04/2021\n", "its day or its month first; give `date_order=dmy`", ""},
    {"src,dst,date\na,b,31/01/2024\nb,c,01/31/2024\n", "line 3: the date '01/31/2024' cannot", ""},
    {"src,dst,date\na,b,2023-02-29\n", "'2023-02-29' is not a valid date", ""},
    {"src,dst,date\na,b,1/2/24\n", "`time_format=%m/%d/%y` or `time_format=%d/%m/%y`", ""},
    {"src,dst,date\na,b,2024-01-31\nb,c,5\n", "line 3: the time '5' is not a valid date", ""},
    {"src,dst,date\na,b,5\nb,c,2024-01-31\n", "line 3: the time '2024-01-31' is not a number", ""},
    {"src,dst,w\na,b,\x1b[2J\n", "'?[2J'", ""},
};

static const example misused[] = {
    {"a,b\n", "'colour' is repeated or is not a role", "columns=source,target,colour"},
    {"a,b\n", "name a source, a target", "columns=source,time"},
    {"p,q\na,b\n", "picks a column that has another role", "source=p target=p"},
    {"a,b\n", "`encoding=runes` is unknown", "encoding=runes"},
    {"a,b\n", "cannot hold a quote", "separator=\""},
    {"src,dst,time\na,b,01-31\n", "with a year", "time_format=%m-%d"},
    {"src,dst,time\na,b,2024-05\n", "neither weeks", "time_format=%Y-%W"},
};

static dynemb_status read_example(dynemb_edges *edges, example given) {
    dynemb_options *options = options_from(given.settings);
    dynemb_status status = dynemb_edges_read(edges, save(given.text), options);
    dynemb_options_free(options);
    return status;
}

START_TEST(ordinary_forms_are_read) {
    dynemb_edges *edges = new_edges("");
    assert_ok(read_example(edges, accepted[_i]));
    ck_assert_str_eq(show_rows(edges), accepted[_i].expected);
    dynemb_edges_free(edges);
}
END_TEST

START_TEST(faults_and_doubts_are_named_and_change_nothing) {
    dynemb_edges *edges = new_edges("");
    assert_fails(read_example(edges, refused[_i]), DYNEMB_BAD_DATA, refused[_i].expected);
    ck_assert_ptr_nonnull(strstr(dynemb_last_error(), "table, line "));
    ck_assert_int_eq(dynemb_edges_count(edges), 0);
    ck_assert_int_eq(dynemb_nodes_count(edges->nodes), 0);
    dynemb_edges_free(edges);
}
END_TEST

START_TEST(roles_that_cannot_be_are_bad_options) {
    dynemb_edges *edges = new_edges("");
    assert_fails(read_example(edges, misused[_i]), DYNEMB_BAD_OPTION, misused[_i].expected);
    dynemb_edges_free(edges);
}
END_TEST

START_TEST(untimed_files_are_one_snapshot_each) {
    dynemb_edges *edges = new_edges("");
    assert_ok(dynemb_edges_read(edges, save("a b\n"), NULL));
    assert_ok(dynemb_edges_read(edges, save("# a quiet day\n"), NULL));
    assert_ok(dynemb_edges_read(edges, save("b c\n"), NULL));
    assert_fails(dynemb_edges_read(edges, save("src,dst,time\nc,d,1\n"), NULL), DYNEMB_BAD_DATA,
                 "table: these rows have numeric times");
    ck_assert_str_eq(show_rows(edges), "a>b b>c@2");
    dynemb_edges_free(edges);
}
END_TEST

START_TEST(pairs_ignore_their_other_columns) {
    dynemb_edges *edges = new_edges("");
    assert_ok(dynemb_edges_read_pairs(edges, save("w,src,dst,x\n-1,a,b,?\n,b,c\n"), NULL, NULL));
    ck_assert_str_eq(show_rows(edges), PAIRS);
    assert_fails(dynemb_edges_read_pairs(edges, save("1 2 3\n"), NULL, NULL), DYNEMB_BAD_DATA,
                 "`columns=source,target` (");
    dynemb_edges *more = new_edges("");
    assert_fails(dynemb_edges_read_pairs(more, save("c a\n\nb z\n"), NULL, edges->nodes),
                 DYNEMB_UNKNOWN_NODE, "table, line 3: unknown node 'z'");
    dynemb_edges_free(more);
    assert_fails(dynemb_edges_read_pairs(edges, NULL, NULL, NULL), DYNEMB_BAD_ARGUMENT, "NULL");
    assert_fails(dynemb_edges_read(NULL, "table", NULL), DYNEMB_BAD_ARGUMENT, "NULL");
    dynemb_edges_free(edges);
}
END_TEST

void add_tests(TCase *tests) {
    use_scratch_folder(tests);
    tcase_add_loop_test(tests, ordinary_forms_are_read, 0, COUNT_OF(accepted));
    tcase_add_loop_test(tests, faults_and_doubts_are_named_and_change_nothing, 0,
                        COUNT_OF(refused));
    tcase_add_loop_test(tests, roles_that_cannot_be_are_bad_options, 0, COUNT_OF(misused));
    tcase_add_test(tests, untimed_files_are_one_snapshot_each);
    tcase_add_test(tests, pairs_ignore_their_other_columns);
}
