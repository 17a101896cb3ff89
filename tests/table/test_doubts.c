/* Tables that could be misread. Each is refused, and the first advice of each refusal, followed
 * word for word, ends in the right rows. */
#include "table/tables.h"

typedef struct {
    const char *text, *settings;
    const char *advice; /* every option that the refusals lead to, in order */
    const char *rows;
} doubt;

#define PAIRS "a>b b>c"
#define DATED "a>b@1706659200 b>c@1706745600"   /* 31 January and 1 February 2024 */
#define CLOCKED "a>b@1706693400 b>c@1706824800" /* at 09:30 and at 22:00 */

static const doubt doubts[] = {
    /* Two kinds of thing with the same ids */
    {"user_id,item_id\n1,1\n1,2\n", "", "bipartite=true", "1>1 1>2"},
    {"Student;Lecture\n1;2\n2;3\n", "header=yes", "bipartite=true", "1>2 2>3"},
    {"from_user,to_page\nann,bo\nbo,cy\n", "source=from_user target=to_page", "bipartite=true",
     "ann>bo bo>cy"},
    {"userId,movieId,rating,timestamp\n1,2,5,7\n2,3,4,8\n", "",
     "source=userId target=movieId bipartite=true", "1>2@7 2>3@8"},
    {"% bip unweighted\n1 1\n1 2\n", "", "bipartite=true", "1>1 1>2"},
    {"%MatrixMarket matrix coordinate real general\n2 3 2\n1 2 0.5\n2 3 4\n", "", "bipartite=true",
     "1>2*0.5 2>3*4"},
    /* Missing ends, and floats among integers */
    {"src,dst,time\na,b,1\nb,,2\n,,3\nb,c,4\n", "", "missing=skip", "a>b@1 b>c@4"},
    {"src,dst\n1,2\n9,NULL\n\\N,8\n2,3\n", "", "missing=skip", "1>2 2>3"},
    {"src,dst\n0xa1,0xb2\n0xa1,nan\n", "", "missing=skip", "0xa1>0xb2"},
    {"src,dst\nann,1\nNA,n/a\nNA,2\n", "bipartite=true", "missing=skip", "ann>1 NA>2"},
    {"src,dst\n1,2.0\n2,\n1e+05,-3.0\n", "", "missing=skip ids=integers", "1>2 100000>-3"},
    {"src,dst\n1,\xef\xbc\x92\xef\xbc\x99\n", "", "ids=integers", "1>29"},
    /* Digits that are dates */
    {"src,dst,date\na,b,20240131\nb,c,20240201\n", "", "time_format=%Y%m%d", DATED},
    {"src,dst,ts\na,b,202401310930\nb,c,202402012200\n", "", "time_format=%Y%m%d%H%M", CLOCKED},
    {"src,dst,ts\na,b,2024013100\nb,c,2024020100\n", "", "time_format=%Y%m%d%H", DATED},
    {"src,dst,ts\nb,c,202402\n", "", "time_format=%Y%m", "b>c@1706745600"},
    {"src,dst,ts\na,b,240131\nb,c,240201\nb,c,240201\n", "", "time_format=%y%m%d",
     DATED " b>c@1706745600"},
    {"src,dst,ts\na,b,31012024\nb,c,01022024\nb,c,01022024\n", "", "time_format=%d%m%Y",
     DATED " b>c@1706745600"},
    /* Dates in other forms */
    {"src,dst,date\na,b,1/31/24 9:30\nb,c,2/1/24 22:00\n", "", "time_format=%m/%d/%y %H:%M",
     CLOCKED},
    {"src,dst,date\nb,c,01/02/24\na,b,31/01/24\n", "", "time_format=%d/%m/%y",
     "b>c@1706745600 a>b@1706659200"},
    {"src;dst;date\na;b;Wed, 31 Jan 2024 01:30:00 -0800 (PST)\n", "",
     "time_format=%a, %d %b %Y %H:%M:%S %z (%Z)", "a>b@1706693400"},
    {"src,dst,date\na,b,Wed Jan 31 09:30:00 +0000 2024\n", "",
     "time_format=%a %b %d %H:%M:%S %z %Y", "a>b@1706693400"},
    {"src,dst,date\na,b,2024-01-31 09:30:00.25 EST\nb,c,2024-02-01 22:00:00.5 EDT\n", "",
     "time_format=%Y-%m-%d %H:%M:%S.%f %Z", "a>b@1706693400.25 b>c@1706824800.5"},
    {"src,dst,date\na,b,31/Jan/2024:10:30:00 +0100\n", "", "time_format=%d/%b/%Y:%H:%M:%S %z",
     "a>b@1706693400"},
    {"src,dst,date\na,b,2024-01-31\n", "time_format=%d.%m.%y", "time_format=auto",
     "a>b@1706659200"},
    /* Times that span columns */
    {"Time,Date,Caller,Callee\n09:30,2024-01-31,a,b\n22:00,2024-02-01,b,c\n", "", "time=Date,Time",
     CLOCKED},
    {"2024-01-31 09:30 a b\n2024-02-01 22:00 b c\n", "columns=time,source,target",
     "columns=time,time,source,target", CLOCKED},
    {"2024-01-31 09:30 a b\n2024-02-01 22:00 b c\n", "", "columns=time,time,source,target",
     CLOCKED},
    {"a b 1/31/2024 9:30 AM\nb c 2/1/2024 10:00 PM\n", "columns=source,target,time",
     "columns=source,target,time,time,time", CLOCKED},
    {"time src dst\n2024-01-31 09:30 a b\n2024-02-01 22:00 b c\n", "",
     "columns=time,time,source,target", CLOCKED},
    {"2024-01-31T09:30,1,2\n", "columns=source,target,time", "columns=time,source,target",
     "1>2@1706693400"},
    {"31 Jan 2024 09:30 a b\n", "columns=time,source,target",
     "columns=time,time,time,time,source,target", "a>b@1706693400"},
    /* Which column is which */
    {"20 7 8\n40 7 9\n60 8 9\n", "", "columns=time,source,target", "7>8@20 7>9@40 8>9@60"},
    {"1 2 9\n1 3 9\n2 3 20\n", "", "columns=source,target,time", "1>2@9 1>3@9 2>3@20"},
    {"1,2,-4,1700000001\n2,3,5,1700000000\n", "", "columns=source,target,_,time",
     "1>2@1700000001 2>3@1700000000"},
    {"a -> b\nb -> c\n", "", "columns=source,_,target", PAIRS},
    {"hash,src,dst,gas,block_timestamp\n0x1,a,b,9,5\n", "", "time=block_timestamp", "a>b@5"},
    {"src,dst,note,seen\na,b,x,2024-01-31\n", "", "time=seen", "a>b@1706659200"},
    {"src,dst,amount\na,b,5\nb,c,2\n", "", "columns=source,target", PAIRS},
    {"Trip Duration,Start Time,Stop Time,Start Station Name,Start Station ID,End Station ID\n"
     "400,2024-01-31,2024-02-01,Elm,1,2\n",
     "", "source=Start Station ID target=End Station ID time=Start Time", "1>2@1706659200"},
    /* Separators */
    {"1: 2\n2: 3\n", "", "separator=:", "1>2 2>3"},
    {"1::2::5::1700000000\n", "", "separator=:: columns=source,target,weight,time",
     "1>2@1700000000*5"},
    {"a|b|2024-01-31 09:30\nb|c|2024-02-01 22:00\n", "", "separator=| columns=source,target,time",
     CLOCKED},
    {"Lee, Ann|Bo\nLi, Cy|Bo\n", "", "separator=|", "Lee, Ann>Bo Li, Cy>Bo"},
    {"Ann Lee|Bo\nBo|Cy Li\n", "", "separator=|", "Ann Lee>Bo Bo>Cy Li"},
};

/* Sets the option that the message first gives a value, and any joined to it by "and". */
static void follow_advice(dynemb_options *options, char *followed, size_t size) {
    char message[1024];
    (void)snprintf(message, sizeof message, "%s", dynemb_last_error());
    char *rest = strstr(message, "; ");
    int32_t taken = 0;
    int32_t name = 0;
    int32_t value = 0;
    for (int32_t at = 0; (at = dynemb_message_option(rest, &name, &value)) >= 0;) {
        if (taken > 0 && strncmp(rest, " and `", 6) != 0) {
            break;
        }
        char *mention = rest + at + 1;
        rest = mention + name + value + 2;
        if (value >= 0) {
            rest[-1] = '\0';
            (void)snprintf(followed + strlen(followed), size - strlen(followed), "%s%s",
                           *followed != '\0' ? " " : "", mention);
            mention[name] = '\0';
            assert_ok(dynemb_options_set(options, mention, mention + name + 1));
            taken++;
        }
    }
    ck_assert_msg(taken > 0, "no advice in: %s", dynemb_last_error());
}

START_TEST(advice_works_word_for_word) {
    dynemb_options *options = options_from(doubts[_i].settings);
    char followed[256] = "";
    dynemb_status status = DYNEMB_BAD_DATA;
    for (int32_t round = 0; round < 3 && status != DYNEMB_OK; round++) {
        dynemb_edges *edges = NULL;
        assert_ok(dynemb_edges_create(options, &edges));
        status = dynemb_edges_read(edges, save(doubts[_i].text), options);
        if (status == DYNEMB_OK) {
            ck_assert_str_eq(show_rows(edges), doubts[_i].rows);
        } else {
            ck_assert_int_eq(dynemb_nodes_count(edges->nodes) + edges->count + edges->skipped, 0);
            follow_advice(options, followed, sizeof followed);
        }
        dynemb_edges_free(edges);
    }
    ck_assert_str_eq(followed, doubts[_i].advice);
    assert_ok(status);
    dynemb_options_free(options);
}
END_TEST

/* What looks like one of those doubts, but is none, or is settled the other way. */
static const struct {
    const char *text, *settings, *rows;
} plain[] = {
    {"source,target\n1,2\n2,1\n", "", "1>2 2>1"},
    {"user,item\n1,7\n2,7\n", "", "1>7 2>7"},
    {"user,item\n1,2\n2,1\n", "bipartite=false", "1>2 2>1"},
    {"follower_id,followee_id\n1,2\n2,1\n", "", "1>2 2>1"},
    {"user,friend\n1,2\n2,1\n", "", "1>2 2>1"},
    {"page_a,page_b\n1,2\n2,1\n", "header=yes", "1>2 2>1"},
    {"u,v\n1,2\n2,1\n", "", "1>2 2>1"},
    {"coach,pupil\na,b\nb,c\n", "header=yes", PAIRS},
    {"src,dst\nann,NULL\n1,2\n", "missing=skip", "ann>NULL 1>2"},
    {"src,dst\n1,NULL\n1,1.0\n", "ids=text", "1>NULL 1>1.0"},
    {"src,dst\n1.0,1.1\n1,2\n", "", "1.0>1.1 1>2"},
    {"src,dst,time\na,b,20240131\n", "time_format=number", "a>b@20240131"},
    {"src,dst,time\na,b,2024013100\nb,c,2024013199\n", "", "a>b@2024013100 b>c@2024013199"},
    {"y,m,d,src,dst\n2024,1,31,a,b\n2024,2,1,b,c\n", "time=y,m,d", DATED},
    {"a b 2024-01-31 09:30\n", "columns=source,target,time,_", "a>b@1706659200"},
    {"Source,Target,Type,Id,Label,Weight\na,b,Undirected,0,x,3\n", "", "a>b*3"},
    {"user_id,item_id,ts,label,list_of_features\n1,7,5,0,0.1,-2\n2,7,6,0,3\n",
     "source=user_id target=item_id", "1>7@5 2>7@6"},
    {"src dst time\n1 a b 5\n", "columns=_,source,target,time", "a>b@5"},
    {"0,1\n0,1\n1,2\n", "header=yes", "0>1 1>2"},
    {"a: b\nb: c\n", "separator=space", "a:>b b:>c"},
    {"a:b: c\n", "", "a:b:>c"},
    {"fe80::1 fe80::2\nfe80::2 fe80::3\n", "", "fe80::1>fe80::2 fe80::2>fe80::3"},
    {"a|1 b\n", "separator=space", "a|1>b"},
    {"a,1\t\"b\"\n", "separator=tab", "a,1>b"},
    {"a:1::\"b::2\"\n", "separator=::", "a:1>b::2"},
    {"[deleted],(none)\n{x},y\n", "", "[deleted]>(none) {x}>y"},
    {"src,dst\nJos\xe9,\x80\n", "encoding=cp1252", "Jos\xc3\xa9>\xe2\x82\xac"},
};

START_TEST(what_is_in_no_doubt_is_read) {
    dynemb_options *options = options_from(plain[_i].settings);
    dynemb_edges *edges = new_edges(plain[_i].settings);
    assert_ok(dynemb_edges_read(edges, save(plain[_i].text), options));
    ck_assert_str_eq(show_rows(edges), plain[_i].rows);
    dynemb_edges_free(edges);
    dynemb_options_free(options);
}
END_TEST

#define MATRIX "%%MatrixMarket matrix "

/* What no option can mend. */
static const struct {
    const char *text, *settings, *words;
} hopeless[] = {
    {"% made by hand\n*Vertices 2\n1 \"a\"\n2 \"b\"\n*Edges\n1 2\n", "", "read_pajek"},
    {"*Network two\r\n*Vertices 2\r\n", "", "Pajek"},
    {"a^b^2024-01-31 09:30:00\n", "", "give the `separator`"},
    {"(8, 29)\n(20, 29)\n", "", "tr -d"},
    {"src,dst\n['a', 'b']\n", "", "printed tuple or list"},
    {"{\"source\":8,\"target\":29}\n", "", "lines=True"},
    {"[\n  {\n    \"source\": 8,\n", "", "is JSON"},
    {"[[1, 2], [2, 3]]", "", "is JSON"},
    {"<?xml version=\"1.0\"?>\n<graphml>\n", "", "GraphML"},
    {"graph\n[\n  node\n", "", "GML"},
    {"digraph G {\n a -> b\n}\n", "", "Graphviz"},
    {"PAR1\x15\x04", "", "read_parquet"},
    {"PK\3\4", "", "workbook"},
    {"BZh91AY&SY", "", "bzip2 -d"},
    {MATRIX "coordinate pattern symmetric\n6 6 400\n2 1\n", "", "declares 400 entries, but has 1"},
    {MATRIX "coordinate pattern general\n2 2 1\n1 3\n", "", "'3' is not from 1 to 2"},
    {MATRIX "coordinate pattern general\n1 2\n", "", "numbers of rows, columns and entries"},
    {MATRIX "array real general\n2 2\n0\n1\n1\n0\n", "", "dense"},
    {"src dst time note\n1 8 29 5 7\n", "", "every row has more cells than headings"},
    {"src,dst,t\na,b,30.02.24\n", "time_format=%d.%m.%y", "does not fit"},
    {"src,dst,t\na,b,2024EST\na,b,2024PST\n", "time_format=%Y%Z", "in PST, but the first was in"},
    {"src,dst\na,b\n\xff,c\n", "encoding=ascii", "line 3: the bytes are not valid ascii"},
};

START_TEST(other_formats_and_damage_are_named) {
    dynemb_options *options = options_from(hopeless[_i].settings);
    dynemb_edges *edges = new_edges("");
    assert_fails(dynemb_edges_read(edges, save(hopeless[_i].text), options), DYNEMB_BAD_DATA,
                 hopeless[_i].words);
    dynemb_edges_free(edges);
    dynemb_options_free(options);
}
END_TEST

START_TEST(skipped_rows_are_counted_and_leave_no_node) {
    dynemb_edges *edges = new_edges("missing=skip");
    assert_ok(dynemb_edges_read(edges, save("src,dst,time\n1,2,1970-01-01\n"), NULL));
    assert_ok(dynemb_edges_read(edges,
                                save("src,dst,time\n7,NULL,1970-01-01T02:00+02\n,8,x\n"
                                     "3,2,1970-01-01T01:00+01\n"),
                                NULL));
    assert_ok(
        dynemb_edges_read(edges, save("src,dst,time\nNA,NA,1970-01-01\n7,3,1970-01-01\n"), NULL));
    ck_assert_str_eq(show_rows(edges), "1>2 3>2 7>3");
    ck_assert_int_eq(dynemb_edges_skipped(edges), 3);
    ck_assert_int_eq(dynemb_nodes_count(edges->nodes), 4);
    ck_assert(edges->offset_count == 2 && edges->offsets[0] == NO_OFFSET &&
              edges->offsets[1] == 60);
    dynemb_edges_free(edges);
}
END_TEST

START_TEST(a_pair_may_name_its_target_first) {
    dynemb_edges *edges = new_edges("bipartite=true");
    assert_ok(dynemb_edges_read_pairs(
        edges, save("source,target,side,score\n1,2,target,0.5\n1,2,source,0.1\n"), NULL, NULL));
    ck_assert_str_eq(show_rows(edges), "1>2 1>2");
    ck_assert_int_eq(nodes_sides(edges->nodes)[edges->rows[0].source], DYNEMB_TARGET_SIDE);
    ck_assert_int_eq(nodes_sides(edges->nodes)[edges->rows[1].source], DYNEMB_SOURCE_SIDE);
    dynemb_sequence *sequence = NULL;
    assert_fails(dynemb_sequence_create(edges, NULL, &sequence), DYNEMB_BAD_DATA,
                 "names its target first");
    dynemb_edges_free(edges);
}
END_TEST

void add_tests(TCase *tests) {
    use_scratch_folder(tests);
    tcase_add_loop_test(tests, advice_works_word_for_word, 0, COUNT_OF(doubts));
    tcase_add_loop_test(tests, what_is_in_no_doubt_is_read, 0, COUNT_OF(plain));
    tcase_add_loop_test(tests, other_formats_and_damage_are_named, 0, COUNT_OF(hopeless));
    tcase_add_test(tests, skipped_rows_are_counted_and_leave_no_node);
    tcase_add_test(tests, a_pair_may_name_its_target_first);
}
