/* From an archive to the bytes of a file. */
#include "store/safetensors_layout.h"
#include "text/number.h"

#include <jansson.h>

typedef struct {
    archive_tensor *tensors; /* in the file's order */
    int64_t tensor_count;
    char *head; /* the length and the padded header, with a blank checksum */
    int64_t head_size, data_size;
    memory_pool pool;
} file_layout;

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
        store->status == DYNEMB_OK ? check_stored_names(store, DYNEMB_BAD_ARGUMENT) : store->status;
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
