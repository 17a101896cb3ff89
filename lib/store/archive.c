#include "store/archive.h"

#include "base/error.h"
#include "text/number.h"

#include <stdlib.h>
#include <string.h>

size_t tensor_type_size(tensor_type type) {
    static const size_t sizes[] = {
        [TENSOR_U8] = 1, [TENSOR_I32] = 4, [TENSOR_I64] = 8, [TENSOR_F32] = 4, [TENSOR_F64] = 8};
    return sizes[type];
}

void archive_release(archive *store) {
    free(store->tensors);
    free(store->texts);
    pool_release(&store->pool);
    *store = (archive){0};
}

/* Records `status` if it is the first failure. True while there has been none. */
static bool proceed(archive *store, dynemb_status status) {
    if (store->status == DYNEMB_OK) {
        store->status = status;
    }
    return store->status == DYNEMB_OK;
}

static const char *copy_text(archive *store, const char *text) {
    return pool_copy(&store->pool, text, (int64_t)strlen(text) + 1, 1);
}

void archive_put(archive *store, const char *name, tensor_type type, int64_t rows, int64_t width,
                 const void *data) {
    archive_tensor tensor = {copy_text(store, name), type, rows, width, data, 0};
    if (proceed(store, pool_status(&store->pool)) &&
        proceed(store, memory_reserve(&store->tensors, &store->tensor_capacity,
                                      store->tensor_count + 1, sizeof tensor))) {
        store->tensors[store->tensor_count++] = tensor;
    }
}

void archive_put_text(archive *store, const char *name, const char *value) {
    archive_text text = {copy_text(store, name), copy_text(store, value)};
    if (proceed(store, pool_status(&store->pool)) &&
        proceed(store, memory_reserve(&store->texts, &store->text_capacity, store->text_count + 1,
                                      sizeof text))) {
        store->texts[store->text_count++] = text;
    }
}

void archive_put_integer(archive *store, const char *name, int64_t value) {
    char text[NUMBER_TEXT_SIZE];
    number_format_integer(text, value);
    archive_put_text(store, name, text);
}

void archive_put_double(archive *store, const char *name, double value) {
    char text[NUMBER_TEXT_SIZE];
    number_format_double(text, value);
    archive_put_text(store, name, text);
}

void archive_put_matrix(archive *store, const char *name, matrix m) {
    if (store->status == DYNEMB_OK && !matrix_is_finite(m)) {
        store->status = fail(DYNEMB_DIVERGED, "cannot save: '%s' is not finite", name);
    }
    archive_put(store, name, TENSOR_REAL, m.rows, m.width, m.data);
}

bool archive_require(archive *store, bool holds, const char *name) {
    if (store->status == DYNEMB_OK && !holds) {
        store->status =
            fail(DYNEMB_BAD_MODEL, "the model is damaged: '%s' is missing or inconsistent", name);
    }
    return store->status == DYNEMB_OK;
}

static archive_tensor find_tensor(archive *store, const char *name, tensor_type type, int64_t *rows,
                                  int64_t width) {
    for (int64_t i = 0; i < store->tensor_count && store->status == DYNEMB_OK; i++) {
        const archive_tensor *tensor = &store->tensors[i];
        if (strcmp(tensor->name, name) == 0 && tensor->type == type && tensor->width == width &&
            (*rows == ANY_ROWS || *rows == tensor->rows)) {
            *rows = tensor->rows;
            return *tensor;
        }
    }
    archive_require(store, false, name);
    *rows = 0;
    return (archive_tensor){0};
}

const void *archive_get(archive *store, const char *name, tensor_type type, int64_t *rows,
                        int64_t width) {
    return find_tensor(store, name, type, rows, width).data;
}

const char *archive_get_text(archive *store, const char *name) {
    for (int64_t i = 0; i < store->text_count && store->status == DYNEMB_OK; i++) {
        if (strcmp(store->texts[i].name, name) == 0) {
            return store->texts[i].value;
        }
    }
    archive_require(store, false, name);
    return "";
}

int64_t archive_get_integer(archive *store, const char *name, int64_t lowest, int64_t highest) {
    int64_t value = 0;
    bool valid = number_parse_integer(archive_get_text(store, name), &value) && value >= lowest &&
                 value <= highest;
    return archive_require(store, valid, name) ? value : lowest;
}

double archive_get_double(archive *store, const char *name) {
    double value = 0;
    bool valid = number_parse_double(archive_get_text(store, name), &value) && !isnan(value);
    return archive_require(store, valid, name) ? value : 0;
}

bool archive_has(const archive *store, const char *name) {
    bool found = false;
    for (int64_t i = 0; i < store->text_count; i++) {
        found |= strcmp(store->texts[i].name, name) == 0;
    }
    for (int64_t i = 0; i < store->tensor_count; i++) {
        found |= strcmp(store->tensors[i].name, name) == 0;
    }
    return found;
}

growing_array archive_get_growing(archive *store, const char *name, tensor_type type, int64_t *rows,
                                  int64_t width) {
    archive_tensor found = find_tensor(store, name, type, rows, width);
    return (growing_array){(void *)found.data, found.rows, found.rows + found.spare_rows, true};
}

matrix archive_borrow_matrix(archive *store, const char *name, int64_t rows, int32_t width) {
    matrix found = {(real *)archive_get(store, name, TENSOR_REAL, &rows, width), rows, width};
    return archive_require(store, matrix_is_finite(found), name) ? found : (matrix){0};
}

void archive_read_matrix(archive *store, const char *name, matrix into) {
    matrix found = archive_borrow_matrix(store, name, into.rows, into.width);
    if (store->status == DYNEMB_OK) {
        matrix_copy(into, found);
    }
}
