#include "store/safetensors.h"

#include "base/ascii.h"
#include "base/error.h"
#include "base/integers.h"
#include "file/bulk.h"
#include "text/number.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "tensors are stored as they lie");

#define METADATA_KEY "__metadata__"
#define CHECKSUM_KEY "dynemb.crc32"
#define VERSION_KEY "dynemb.format"
#define BLANK_CHECKSUM "00000000"

/* The header of every format opens with these, which puts the checksum at a fixed place. */
static const char BEFORE_CHECKSUM[] = "{\"" METADATA_KEY "\":{\"" CHECKSUM_KEY "\":\"";
static const char BEFORE_VERSION[] = "\",\"" VERSION_KEY "\":\"";

enum {
    FORMAT_VERSION = 2,
    LENGTH_SIZE = 8, /* the header's length comes before it */
    ALIGNMENT = 8,   /* the largest element */
    MAX_HEADER_SIZE = 16 << 20,
    CHECKSUM_AT = LENGTH_SIZE + sizeof BEFORE_CHECKSUM - 1,
    CHECKSUM_SIZE = sizeof BLANK_CHECKSUM - 1,
    CHECKSUM_END = CHECKSUM_AT + CHECKSUM_SIZE
};

/* Far past any real size, and low enough that sums of such counts cannot overflow. */
static const int64_t MAX_COUNT = (int64_t)1 << 56;

static const char *const type_names[] = {[TENSOR_U8] = "U8",
                                         [TENSOR_I32] = "I32",
                                         [TENSOR_I64] = "I64",
                                         [TENSOR_F32] = "F32",
                                         [TENSOR_F64] = "F64"};

/* A byte_sink whose context is a running CRC-32. */
static dynemb_status add_to_checksum(void *context, const void *bytes, int64_t size) {
    uint32_t *checksum = context;
    *checksum = bulk_checksum(*checksum, bytes, size);
    return DYNEMB_OK;
}

static void format_checksum(char text[CHECKSUM_SIZE + 1], uint32_t checksum) {
    (void)snprintf(text, CHECKSUM_SIZE + 1, "%08" PRIx32, checksum);
}

static int compare_names(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* The first name that comes twice, or NULL. Sorts them. */
static const char *find_repeated(const char **names, int64_t count) {
    qsort(names, (size_t)count, sizeof *names, compare_names);
    for (int64_t i = 1; i < count; i++) {
        if (strcmp(names[i - 1], names[i]) == 0) {
            return names[i];
        }
    }
    return NULL;
}

/* Fails with `blame` if two tensors, or two texts, have one name. */
static dynemb_status check_names(const archive *store, dynemb_status blame) {
    const char **names = memory_zeroed(store->tensor_count + store->text_count, sizeof *names);
    if (names == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    const char **text_names = names + store->tensor_count;
    for (int64_t i = 0; i < store->tensor_count; i++) {
        names[i] = store->tensors[i].name;
    }
    for (int64_t i = 0; i < store->text_count; i++) {
        text_names[i] = store->texts[i].name;
    }
    const char *repeated = find_repeated(names, store->tensor_count);
    repeated = repeated != NULL ? repeated : find_repeated(text_names, store->text_count);
    free(names);
    return repeated == NULL ? DYNEMB_OK : fail(blame, "the model holds '%s' twice", repeated);
}

/* ---- Writing --------------------------------------------------------------------------------- */

typedef struct {
    archive_tensor *tensors; /* in the file's order */
    int64_t tensor_count;
    char *head; /* the length and the padded header, with a blank checksum */
    int64_t head_size, data_size;
    memory_pool pool;
} file_layout;

static int64_t tensor_bytes(const archive_tensor *tensor) {
    return tensor->rows * tensor->width * (int64_t)tensor_type_size(tensor->type);
}

/* The format allows no gaps, so the largest elements go first to keep every tensor aligned. */
static void order_tensors(const archive *store, file_layout *layout) {
    for (size_t element_size = ALIGNMENT; element_size > 0; element_size /= 2) {
        for (int64_t i = 0; i < store->tensor_count; i++) {
            if (tensor_type_size(store->tensors[i].type) == element_size) {
                layout->tensors[layout->tensor_count++] = store->tensors[i];
            }
        }
    }
}

static json_t *tensor_entry(const archive_tensor *tensor, json_int_t begin) {
    json_int_t rows = tensor->rows;
    json_int_t end = begin + tensor_bytes(tensor);
    const char *type = type_names[tensor->type];
    if (tensor->width == 1) {
        return json_pack("{sss[I]s[II]}", "dtype", type, "shape", rows, "data_offsets", begin, end);
    }
    return json_pack("{sss[II]s[II]}", "dtype", type, "shape", rows, (json_int_t)tensor->width,
                     "data_offsets", begin, end);
}

/* Jansson keeps members in the order of their insertion. NULL if memory ran out. */
static json_t *build_header(const archive *store, file_layout *layout) {
    char version[NUMBER_TEXT_SIZE];
    number_format_integer(version, FORMAT_VERSION);
    json_t *header =
        json_pack("{s{ssss}}", METADATA_KEY, CHECKSUM_KEY, BLANK_CHECKSUM, VERSION_KEY, version);
    json_t *metadata = json_object_get(header, METADATA_KEY);
    int failed = 0;
    for (int64_t i = 0; i < store->text_count; i++) {
        const archive_text *text = &store->texts[i];
        failed |= json_object_set_new(metadata, text->name, json_string(text->value));
    }
    for (int64_t i = 0; i < layout->tensor_count; i++) {
        const archive_tensor *tensor = &layout->tensors[i];
        failed |=
            json_object_set_new(header, tensor->name, tensor_entry(tensor, layout->data_size));
        layout->data_size += tensor_bytes(tensor);
    }
    if (failed != 0) {
        json_decref(header);
        return NULL;
    }
    return header;
}

static dynemb_status print_header(const json_t *header, file_layout *layout) {
    size_t length = header != NULL ? json_dumpb(header, NULL, 0, JSON_COMPACT) : 0;
    if (length > MAX_HEADER_SIZE) {
        return fail(DYNEMB_OVER_LIMIT, "the model's header would pass %d bytes", MAX_HEADER_SIZE);
    }
    int64_t padded = ALIGNMENT * divide_up((int64_t)length, ALIGNMENT);
    layout->head_size = LENGTH_SIZE + padded;
    layout->head = pool_take(&layout->pool, layout->head_size, 1);
    if (layout->head != NULL && length > 0) {
        memcpy(layout->head, &padded, LENGTH_SIZE);
        memset(layout->head + LENGTH_SIZE, ' ', (size_t)padded);
        if (json_dumpb(header, layout->head + LENGTH_SIZE, length, JSON_COMPACT) == length) {
            return DYNEMB_OK;
        }
    }
    return fail(DYNEMB_NO_MEMORY, "out of memory for the model's header");
}

/* Release layout->pool, after a failure too. */
static dynemb_status lay_out(const archive *store, file_layout *layout) {
    *layout = (file_layout){0};
    dynemb_status status =
        store->status == DYNEMB_OK ? check_names(store, DYNEMB_BAD_ARGUMENT) : store->status;
    if (status != DYNEMB_OK) {
        return status;
    }
    layout->tensors = pool_take(&layout->pool, store->tensor_count, sizeof *layout->tensors);
    if (layout->tensors == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    order_tensors(store, layout);
    json_t *header = build_header(store, layout);
    status = print_header(header, layout);
    if (status == DYNEMB_OK &&
        memchr(layout->head + LENGTH_SIZE, '\\', (size_t)layout->head_size - LENGTH_SIZE) != NULL) {
        status = fail(DYNEMB_BAD_ARGUMENT, "a name or text of the model would need an escape");
    }
    json_decref(header);
    return status;
}

static dynemb_status emit(const file_layout *layout, byte_sink sink, void *context) {
    dynemb_status status = sink(context, layout->head, layout->head_size);
    for (int64_t i = 0; i < layout->tensor_count && status == DYNEMB_OK; i++) {
        const archive_tensor *tensor = &layout->tensors[i];
        if (tensor_bytes(tensor) > 0) { /* else its data may be NULL */
            status = sink(context, tensor->data, tensor_bytes(tensor));
        }
    }
    return status;
}

dynemb_status safetensors_size(const archive *store, int64_t *size) {
    file_layout layout;
    dynemb_status status = lay_out(store, &layout);
    if (status == DYNEMB_OK) {
        *size = layout.head_size + layout.data_size;
    }
    pool_release(&layout.pool);
    return status;
}

dynemb_status safetensors_write(const archive *store, byte_sink sink, void *context) {
    file_layout layout;
    dynemb_status status = lay_out(store, &layout);
    if (status == DYNEMB_OK) {
        uint32_t checksum = 0;
        char text[CHECKSUM_SIZE + 1];
        emit(&layout, add_to_checksum, &checksum);
        format_checksum(text, checksum);
        memcpy(layout.head + CHECKSUM_AT, text, CHECKSUM_SIZE);
        status = emit(&layout, sink, context);
    }
    pool_release(&layout.pool);
    return status;
}

/* ---- Reading --------------------------------------------------------------------------------- */

#define fail_damaged(...) fail(DYNEMB_BAD_MODEL, "the model is damaged: " __VA_ARGS__)

static dynemb_status fail_cut_short(int64_t size, int64_t needed) {
    return fail(DYNEMB_BAD_MODEL,
                "the model is cut short: it has %" PRId64 " bytes, and needs at least %" PRId64,
                size, needed);
}

static int64_t header_size(const uint8_t *bytes) {
    int64_t size = 0;
    memcpy(&size, bytes, LENGTH_SIZE);
    return size;
}

dynemb_status safetensors_check_start(const uint8_t *bytes, int64_t size) {
    if (size < SAFETENSORS_START_SIZE) {
        return fail(DYNEMB_BAD_MODEL,
                    "not a model, or one that is cut short: it has only %" PRId64 " bytes", size);
    }
    if (header_size(bytes) < 2 || header_size(bytes) > MAX_HEADER_SIZE ||
        bytes[LENGTH_SIZE] != '{') {
        return fail(DYNEMB_BAD_MODEL, "not a model, or one whose first bytes are damaged; "
                                      "a model is the file that fitting writes");
    }
    return DYNEMB_OK;
}

/* The header is read here, in just the form that is written above, because Jansson's parser ignores
 * a failure to grow its buffer (lex_save in load.c), and then drops a character or aborts. */
typedef struct {
    char *next; /* in a terminated copy */
    bool is_sound;
} header_cursor;

static bool take(header_cursor *cursor, const char *text) {
    bool is_next = cursor->is_sound && strncmp(cursor->next, text, strlen(text)) == 0;
    cursor->next += is_next ? strlen(text) : 0;
    return is_next;
}

static void expect(header_cursor *cursor, const char *text) {
    cursor->is_sound = take(cursor, text);
}

static const char *expect_string(header_cursor *cursor) {
    expect(cursor, "\"");
    char *start = cursor->next;
    cursor->next += strcspn(start, "\"\\");
    expect(cursor, "\"");
    if (!cursor->is_sound) {
        return "";
    }
    cursor->next[-1] = '\0';
    return start;
}

static int64_t expect_count(header_cursor *cursor) {
    int64_t count = 0;
    cursor->is_sound &= is_digit(*cursor->next);
    while (cursor->is_sound && is_digit(*cursor->next)) {
        count = 10 * count + (*cursor->next++ - '0');
        cursor->is_sound = count <= MAX_COUNT;
    }
    return count;
}

/* Comes before the checksum, which a later format may take differently. */
static dynemb_status read_opening(header_cursor *cursor, int32_t *format) {
    if (!take(cursor, BEFORE_CHECKSUM)) {
        return fail(DYNEMB_BAD_MODEL, "not a model: another program wrote this safetensors file, "
                                      "or its header is damaged");
    }
    cursor->next += strnlen(cursor->next, CHECKSUM_SIZE);
    expect(cursor, BEFORE_VERSION);
    int64_t version = expect_count(cursor);
    if (!take(cursor, "\"") || version < 1) {
        return fail_damaged("it has no format version");
    }
    if (version > FORMAT_VERSION) {
        return fail(DYNEMB_BAD_MODEL,
                    "the model is in format %" PRId64 ", from a newer release; libdynemb %s reads "
                    "formats up to %d, so upgrade it",
                    version, dynemb_version(), FORMAT_VERSION);
    }
    *format = (int32_t)version;
    return DYNEMB_OK;
}

static void read_texts(archive *store, header_cursor *cursor) {
    while (store->status == DYNEMB_OK && take(cursor, ",")) {
        const char *name = expect_string(cursor);
        expect(cursor, ":");
        archive_put_text(store, name, expect_string(cursor));
        archive_require(store, cursor->is_sound, name);
    }
    expect(cursor, "}");
}

/* Fills the type and the shape. True if they are sound, and the tensor starts at `begin`. */
static bool read_shape(header_cursor *cursor, int64_t begin, archive_tensor *tensor) {
    expect(cursor, ":{\"dtype\":");
    const char *type_name = expect_string(cursor);
    expect(cursor, ",\"shape\":[");
    tensor->rows = expect_count(cursor);
    tensor->width = take(cursor, ",") ? expect_count(cursor) : 1;
    expect(cursor, "],\"data_offsets\":[");
    bool is_next = expect_count(cursor) == begin;
    expect(cursor, ",");
    int64_t end = expect_count(cursor);
    expect(cursor, "]}");
    int32_t type = COUNT_OF(type_names) - 1;
    while (type >= 0 && strcmp(type_name, type_names[type]) != 0) {
        type--;
    }
    if (type < 0 || !cursor->is_sound || !is_next) {
        return false;
    }
    tensor->type = (tensor_type)type;
    int64_t element_size = (int64_t)tensor_type_size(tensor->type);
    int64_t bytes = 0;
    return !__builtin_mul_overflow(tensor->rows * element_size, tensor->width, &bytes) &&
           bytes == end - begin && begin % element_size == 0;
}

/* The tensors must fill the rest of the file, in the header's order. Their data is left unset. */
static dynemb_status read_shapes(archive *store, header_cursor *cursor, int64_t head_size,
                                 int64_t size) {
    int64_t data_size = 0;
    while (store->status == DYNEMB_OK && take(cursor, ",")) {
        archive_tensor tensor = {.name = expect_string(cursor)};
        if (archive_require(store, read_shape(cursor, data_size, &tensor), tensor.name)) {
            archive_put(store, tensor.name, tensor.type, tensor.rows, tensor.width, NULL);
            data_size += tensor_bytes(&tensor);
        }
    }
    expect(cursor, "}");
    bool ends_well = cursor->is_sound && cursor->next[strspn(cursor->next, " ")] == '\0';
    if (!archive_require(store, ends_well, "header") || head_size + data_size == size) {
        return store->status;
    }
    if (head_size + data_size > size) {
        return fail_cut_short(size, head_size + data_size);
    }
    return fail_damaged("%" PRId64 " bytes follow its end", size - head_size - data_size);
}

static dynemb_status read_header(archive *store, const uint8_t *bytes, int64_t size) {
    int64_t length = header_size(bytes);
    if (size < LENGTH_SIZE + length) {
        return fail_cut_short(size, LENGTH_SIZE + length);
    }
    header_cursor cursor = {pool_take(&store->pool, length + 1, 1), true};
    if (cursor.next == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    memcpy(cursor.next, bytes + LENGTH_SIZE, (size_t)length);
    dynemb_status status = read_opening(&cursor, &store->format);
    if (status != DYNEMB_OK) {
        return status;
    }
    read_texts(store, &cursor);
    return read_shapes(store, &cursor, LENGTH_SIZE + length, size);
}

static dynemb_status check_checksum(const uint8_t *bytes, int64_t size) {
    uint32_t checksum = 0;
    char text[CHECKSUM_SIZE + 1];
    add_to_checksum(&checksum, bytes, CHECKSUM_AT);
    add_to_checksum(&checksum, BLANK_CHECKSUM, CHECKSUM_SIZE);
    add_to_checksum(&checksum, bytes + CHECKSUM_END, size - CHECKSUM_END);
    format_checksum(text, checksum);
    if (memcmp(text, bytes + CHECKSUM_AT, CHECKSUM_SIZE) != 0) {
        return fail_damaged("its bytes do not match its checksum");
    }
    return DYNEMB_OK;
}

static dynemb_status attach_data(archive *store, const uint8_t *data, int64_t size) {
    if ((uintptr_t)data % ALIGNMENT != 0) {
        data = pool_copy(&store->pool, data, size, 1);
    }
    for (int64_t i = 0; i < store->tensor_count && data != NULL; i++) {
        store->tensors[i].data = data;
        data += tensor_bytes(&store->tensors[i]);
    }
    return pool_status(&store->pool);
}

dynemb_status safetensors_read(archive *store, const uint8_t *bytes, int64_t size) {
    dynemb_status status = safetensors_check_start(bytes, size);
    if (status == DYNEMB_OK) {
        status = read_header(store, bytes, size);
    }
    if (status == DYNEMB_OK) {
        status = check_names(store, DYNEMB_BAD_MODEL);
    }
    if (status == DYNEMB_OK) {
        status = check_checksum(bytes, size);
    }
    if (status != DYNEMB_OK) {
        return status;
    }
    int64_t head_size = LENGTH_SIZE + header_size(bytes);
    return attach_data(store, bytes + head_size, size - head_size);
}
