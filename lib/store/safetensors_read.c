/* From the bytes of a file, which nothing vouches for, to an archive. */
#include "base/ascii.h"
#include "store/safetensors_layout.h"

#include <inttypes.h>

/* Far past any real size, and low enough that sums of such counts cannot overflow. */
static const int64_t MAX_COUNT = (int64_t)1 << 56;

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

enum { START_SIZE = LENGTH_SIZE + 1 };

/* From the first bytes, refuses most files that are not models. */
static dynemb_status check_start(const uint8_t *bytes, int64_t size) {
    if (size < START_SIZE) {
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

/* The header is read here, in just the form that we write, because Jansson's parser ignores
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

/* The tensors must follow one another in the header's order. Their data is left unset. */
static dynemb_status read_shapes(archive *store, header_cursor *cursor, int64_t *size) {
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
    archive_require(store, ends_well, "header");
    *size += data_size;
    return store->status;
}

/* `size` receives that of the whole file, and `checksum` that of the bytes read. */
static dynemb_status read_header(archive *store, byte_source *source, int64_t *size,
                                 uint32_t *checksum, char stored_checksum[CHECKSUM_SIZE]) {
    uint8_t start[START_SIZE];
    dynemb_status status = source->read(source, start, START_SIZE);
    status = status == DYNEMB_OK ? check_start(start, source->position) : status;
    if (status != DYNEMB_OK) {
        return status;
    }
    *size = LENGTH_SIZE + header_size(start);
    char *head = pool_take(&store->pool, max64(*size + 1, CHECKSUM_END), 1);
    if (head == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    memcpy(head, start, START_SIZE);
    status = source->read(source, head + START_SIZE, *size - START_SIZE);
    if (status != DYNEMB_OK || source->position < *size) {
        return status != DYNEMB_OK ? status : fail_cut_short(source->position, *size);
    }
    header_cursor cursor = {head + LENGTH_SIZE, true};
    status = read_opening(&cursor, &store->format);
    if (status != DYNEMB_OK) {
        return status;
    }
    memcpy(stored_checksum, head + CHECKSUM_AT, CHECKSUM_SIZE);
    memcpy(head + CHECKSUM_AT, BLANK_CHECKSUM, CHECKSUM_SIZE);
    add_to_checksum(checksum, head, *size);
    read_texts(store, &cursor);
    return read_shapes(store, &cursor, size);
}

/* The room to grow costs no memory until it is used, and spares the first new row a copy. */
static dynemb_status read_tensor(archive *store, archive_tensor *tensor, byte_source *source,
                                 uint32_t *checksum) {
    int64_t bytes = tensor_bytes(tensor);
    void *data = pool_take(&store->pool, bytes + bytes / 2, 1);
    if (data == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    tensor->data = data;
    tensor->spare_rows = tensor->rows / 2;
    dynemb_status status = source->read(source, data, bytes);
    return status == DYNEMB_OK ? add_to_checksum(checksum, data, bytes) : status;
}

static dynemb_status check_size(int64_t size, int64_t needed) {
    if (size > needed) {
        return fail_damaged("%" PRId64 " bytes follow its end", size - needed);
    }
    return size < needed ? fail_cut_short(size, needed) : DYNEMB_OK;
}

dynemb_status safetensors_read(archive *store, byte_source source) {
    int64_t size = 0;
    uint32_t checksum = 0;
    char stored[CHECKSUM_SIZE];
    dynemb_status status = read_header(store, &source, &size, &checksum, stored);
    if (status == DYNEMB_OK && source.size >= 0) {
        status = check_size(source.size, size);
    }
    if (status == DYNEMB_OK) {
        status = check_stored_names(store, DYNEMB_BAD_MODEL);
    }
    for (int64_t i = 0; i < store->tensor_count && status == DYNEMB_OK; i++) {
        status = read_tensor(store, &store->tensors[i], &source, &checksum);
    }
    if (status == DYNEMB_OK) {
        char beyond[ALIGNMENT];
        status = source.read(&source, beyond, sizeof beyond);
    }
    status = status == DYNEMB_OK ? check_size(source.position, size) : status;
    char found[CHECKSUM_SIZE + 1];
    format_checksum(found, checksum);
    if (status == DYNEMB_OK && memcmp(found, stored, CHECKSUM_SIZE) != 0) {
        return fail_damaged("its bytes do not match its checksum");
    }
    return status;
}

static dynemb_status read_memory(byte_source *source, void *bytes, int64_t size) {
    size = min64(size, source->size - source->position);
    memcpy(bytes, (const char *)source->context + source->position, (size_t)size);
    source->position += size;
    return DYNEMB_OK;
}

byte_source source_of_memory(const void *bytes, int64_t size) {
    return (byte_source){read_memory, bytes, 0, size};
}
