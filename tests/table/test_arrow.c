/* Streams that are put together by hand, as the Arrow specification lays them out. */
#include "table/arrow_structs.h"
#include "table/tables.h"

#include <errno.h>

enum { COLUMNS = 3, ROWS = 2 };

typedef struct {
    const char *format;
    const void *buffers[4];   /* validity, then those of the type */
    const char *index_format; /* if the buffers are a dictionary's */
    const void *indices;
} column;

/* Gives one batch `repeats` times, without its first `offset` rows, and then ends with `code`. */
typedef struct {
    struct ArrowSchema fields[COLUMNS], value_fields[COLUMNS], *field_list[COLUMNS];
    struct ArrowArray arrays[COLUMNS], dictionaries[COLUMNS], *array_list[COLUMNS];
    const void *index_buffers[COLUMNS][2];
    int32_t repeats, offset, code;
    int32_t unreleased;
} producer;

static void release_schema(struct ArrowSchema *schema) {
    ((producer *)schema->private_data)->unreleased--;
    schema->release = NULL;
}

static void release_batch(struct ArrowArray *batch) {
    ((producer *)batch->private_data)->unreleased--;
    batch->release = NULL;
}

static void release_stream(struct ArrowArrayStream *stream) {
    stream->release = NULL;
}

static int get_schema(struct ArrowArrayStream *stream, struct ArrowSchema *schema) {
    producer *own = stream->private_data;
    *schema = (struct ArrowSchema){"+s", .n_children = COLUMNS, .children = own->field_list,
                                   .release = release_schema, .private_data = own};
    own->unreleased++;
    return 0;
}

static int get_next(struct ArrowArrayStream *stream, struct ArrowArray *batch) {
    producer *own = stream->private_data;
    if (own->repeats-- == 0) {
        batch->release = NULL;
        return own->code;
    }
    *batch = (struct ArrowArray){ROWS - own->offset,       .offset = own->offset,
                                 .n_children = COLUMNS,    .children = own->array_list,
                                 .release = release_batch, .private_data = own};
    own->unreleased++;
    return 0;
}

static const char *get_last_error(struct ArrowArrayStream *stream) {
    (void)stream;
    return "the disk is gone";
}

static void lay_out(producer *own, int32_t i, const char *name, const column *given) {
    own->fields[i] = (struct ArrowSchema){given->format, .name = name};
    own->arrays[i] = (struct ArrowArray){ROWS, .null_count = -1, .n_buffers = 4,
                                         .buffers = (const void **)given->buffers};
    if (given->index_format != NULL) {
        own->value_fields[i] = own->fields[i];
        own->dictionaries[i] = own->arrays[i];
        own->fields[i].format = given->index_format;
        own->fields[i].dictionary = &own->value_fields[i];
        own->index_buffers[i][1] = given->indices;
        own->arrays[i].buffers = own->index_buffers[i];
        own->arrays[i].dictionary = &own->dictionaries[i];
    }
    own->field_list[i] = &own->fields[i];
    own->array_list[i] = &own->arrays[i];
}

#define VALUES(type, ...) .buffers[1] = ((const type[]){__VA_ARGS__})
#define STRINGS(type, text, ...) VALUES(type, __VA_ARGS__), .buffers[2] = text
#define FIRST_IS_NULL .buffers[0] = "\2"

static const column sources = {"l", VALUES(int64_t, 1, 2)};
static const column targets = {"c", VALUES(int8_t, 3, 4)};
static const column times = {"I", VALUES(uint32_t, 5, 6)};

/* The third column has this heading, and the targets are `given` if it is "target". */
static dynemb_status read_stream(dynemb_edges *edges, producer *own, const char *heading,
                                 const column *given, const char *settings) {
    bool is_target = strcmp(heading, "target") == 0;
    lay_out(own, 0, "dst", is_target ? given : &targets);
    lay_out(own, 1, "src", &sources);
    lay_out(own, 2, is_target ? "time" : heading, is_target ? &times : given);
    struct ArrowArrayStream stream = {get_schema, get_next, get_last_error, release_stream, own};
    dynemb_options *options = options_from(settings);
    dynemb_status status = dynemb_edges_read_arrow(edges, options, &stream);
    dynemb_options_free(options);
    ck_assert(own->unreleased == 0 && stream.release != NULL);
    return status;
}

static const struct {
    int32_t length;
    char prefix[4];
    int32_t buffer, offset;
} views[] = {{2, "bo", 0, 0}, {13, "a lo", 0, 1}};

static const struct {
    const char *heading;
    column given;
    const char *settings, *expected; /* rows, or else "!" and words of the message */
} streams[] = {
    {"target", {"s", VALUES(int16_t, -7, 8)}, "", "1>-7@5 2>8@6"},
    {"target", {"C", VALUES(uint8_t, 200, 8)}, "", "1>200@5 2>8@6"},
    {"target", {"L", VALUES(uint64_t, UINT64_MAX, 8)}, "", "1>18446744073709551615@5 2>8@6"},
    {"target", {"g", VALUES(double, 29, 8)}, "", "1>29@5 2>8@6"},
    {"target", {"f", VALUES(float, 29, 8.5F)}, "", "!at index 1: the target 8.5 is not an exact"},
    {"target", {"u", STRINGS(int32_t, "xann007", 1, 4, 7)}, "", "1>ann@5 2>007@6"},
    {"target", {"U", STRINGS(int64_t, "ann1", 0, 3, 4)}, "", "1>ann@5 2>1@6"},
    {"target", {"vu", .buffers = {NULL, views, " a longer name!"}}, "", "1>bo@5 2>a longer name@6"},
    {"target",
     {"u", STRINGS(int32_t, "xy", 0, 1, 2), .index_format = "c", "\1\0"},
     "",
     "1>y@5 2>x@6"},
    {"target",
     {"u", STRINGS(int32_t, "xy", 0, 1, 2), .index_format = "C", "\1\2"},
     "",
     "!1: the target is missing"},
    {"target", {"i", FIRST_IS_NULL, VALUES(int32_t, 7, 8)}, "", "!0: the target is missing"},
    {"target", {"i", FIRST_IS_NULL, VALUES(int32_t, 7, 8)}, "missing=skip", "2>8@6"},
    {"target", {"g", VALUES(double, 7, NAN)}, "missing=skip", "1>7@5"},
    {"target", {"u", STRINGS(int32_t, "7NULL", 0, 1, 5)}, "", "!1: the target 'NULL' stands"},
    {"target", {"tdD", VALUES(int32_t, 7, 8)}, "", "!the target is a time"},
    {"target", {"+l", VALUES(int32_t, 7, 8)}, "", "!'dst' has the Arrow format '+l'"},
    {"target", {"l", .buffers = {NULL}}, "", "!does not fit its schema"},
    {"time", {"tdD", VALUES(int32_t, 1, -1)}, "", "1>3@86400 2>4@-86400"},
    {"time", {"tdm", VALUES(int64_t, 86400000, 1000)}, "", "1>3@86400 2>4@1"},
    {"time", {"tss:", VALUES(int64_t, 9, 7)}, "", "1>3@9 2>4@7"},
    {"time", {"tsn:UTC", VALUES(int64_t, 1500000000, -500000000)}, "", "1>3@1.5 2>4@-0.5"},
    {"time", {"tDm", VALUES(int64_t, 1500, 2000)}, "", "1>3@1.5 2>4@2"},
    {"time", {"tsu:", FIRST_IS_NULL, VALUES(int64_t, 1, 2)}, "missing=skip", "!time is missing"},
    {"time", {"u", STRINGS(int32_t, "2/1/197013/1/1970", 0, 8, 17)}, "", "1>3@86400 2>4@1036800"},
    {"time", {"i", VALUES(int32_t, 19700102, 19700103)}, "", "!`time_format=%Y%m%d`"},
    {"time",
     {"i", VALUES(int32_t, 19700102, 19700103)},
     "time_format=%Y%m%d",
     "1>3@86400 2>4@172800"},
    {"weight", {"d:9,2", VALUES(int64_t, 150, 0, 25, 0)}, "", "1>3*1.5 2>4*0.25"},
    {"weight", {"b", VALUES(uint8_t, 2)}, "", "1>3*0 2>4"},
    {"snapshot", {"g", VALUES(double, 3, 4.5)}, "", "!the snapshot '4.5'"},
    {"type", {"+l", .buffers = {NULL}}, "", "1>3 2>4"},
};

START_TEST(each_type_is_read_as_a_file_would_be) {
    dynemb_edges *edges = new_edges("");
    dynemb_status status = read_stream(edges, &(producer){.repeats = 1}, streams[_i].heading,
                                       &streams[_i].given, streams[_i].settings);
    if (streams[_i].expected[0] == '!') {
        assert_fails(status, DYNEMB_BAD_DATA, streams[_i].expected + 1);
        ck_assert_int_eq(dynemb_nodes_count(edges->nodes), 0);
    } else {
        assert_ok(status);
        ck_assert_str_eq(show_rows(edges), streams[_i].expected);
        ck_assert_int_eq(edges->count + dynemb_edges_skipped(edges), ROWS);
    }
    dynemb_edges_free(edges);
}
END_TEST

START_TEST(sliced_batches_make_one_table) {
    const column weights = {"g", FIRST_IS_NULL, VALUES(double, 9, 2)};
    dynemb_edges *edges = new_edges("");
    assert_ok(read_stream(edges, &(producer){.repeats = 3, .offset = 1}, "weight", &weights, ""));
    ck_assert_str_eq(show_rows(edges), "2>4*2 2>4*2 2>4*2");
    ck_assert_int_eq(edges->batches, 1);
    dynemb_edges_free(edges);
}
END_TEST

START_TEST(a_zone_gives_each_row_its_offset) {
    const column zoned = {"tss:-03:30", VALUES(int64_t, 0, 60)};
    const column lost = {"tss:Atlantis/Harbour", VALUES(int64_t, 0, 60)};
    dynemb_edges *edges = new_edges("");
    assert_fails(read_stream(edges, &(producer){.repeats = 1}, "time", &lost, ""), DYNEMB_BAD_DATA,
                 "'Atlantis/Harbour' is not in this system's database");
    assert_ok(read_stream(edges, &(producer){.repeats = 1}, "time", &zoned, ""));
    ck_assert(edges->offset_count == ROWS && edges->offsets[1] == -210);
    dynemb_edges_free(edges);
}
END_TEST

START_TEST(a_stream_that_fails_leaves_nothing) {
    dynemb_edges *edges = new_edges("");
    assert_fails(read_stream(edges, &(producer){.repeats = 99, .code = EIO}, "time", &times, ""),
                 DYNEMB_FILE_ERROR, "the disk is gone");
    ck_assert_int_eq(edges->count + dynemb_nodes_count(edges->nodes), 0);
    assert_fails(dynemb_edges_read_arrow(edges, NULL, &(struct ArrowArrayStream){0}),
                 DYNEMB_BAD_ARGUMENT, "released");
    assert_fails(dynemb_edges_read_arrow(edges, NULL, NULL), DYNEMB_BAD_ARGUMENT, "NULL");
    dynemb_edges_free(edges);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, each_type_is_read_as_a_file_would_be, 0, COUNT_OF(streams));
    tcase_add_test(tests, sliced_batches_make_one_table);
    tcase_add_test(tests, a_zone_gives_each_row_its_offset);
    tcase_add_test(tests, a_stream_that_fails_leaves_nothing);
}
