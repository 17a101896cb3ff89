/* Named tensors and texts: what a model file holds, apart from how it is laid out in bytes. Each
 * module stores and restores its own part.
 *
 * The first failure sticks in `status` and makes later calls do nothing, so a module makes all its
 * calls and then checks once. */
#ifndef DYNEMB_STORE_ARCHIVE_H
#define DYNEMB_STORE_ARCHIVE_H

#include "base/growing.h"
#include "base/matrix.h"
#include "base/memory.h"

typedef enum { TENSOR_U8, TENSOR_I32, TENSOR_I64, TENSOR_F32, TENSOR_F64 } tensor_type;

#define TENSOR_REAL (sizeof(real) == sizeof(float) ? TENSOR_F32 : TENSOR_F64)

typedef struct {
    const char *name;
    tensor_type type;
    int64_t rows, width; /* a width of 1 is a vector */
    const void *data;    /* aligned for its type */
    int64_t spare_rows;  /* that there is room for after them, in a tensor that was read */
} archive_tensor;

typedef struct {
    const char *name, *value;
} archive_text;

/* Start from {0}. */
typedef struct {
    archive_tensor *tensors;
    archive_text *texts;
    int64_t tensor_count, tensor_capacity, text_count, text_capacity;
    memory_pool pool; /* for tensors that are put together just to be stored */
    int32_t format;   /* the version of the file that it was read from */
    dynemb_status status;
} archive;

size_t tensor_type_size(tensor_type type);

static inline int64_t tensor_bytes(const archive_tensor *tensor) {
    return tensor->rows * tensor->width * (int64_t)tensor_type_size(tensor->type);
}

void archive_release(archive *store);

/* Names and texts are copied. A tensor's data is borrowed, and must outlive the archive. */
void archive_put(archive *store, const char *name, tensor_type type, int64_t rows, int64_t width,
                 const void *data);
void archive_put_text(archive *store, const char *name, const char *value);
void archive_put_integer(archive *store, const char *name, int64_t value);
void archive_put_double(archive *store, const char *name, double value);

/* DYNEMB_DIVERGED if an entry is not finite, since it could not be read back. */
void archive_put_matrix(archive *store, const char *name, matrix m);

enum { ANY_ROWS = -1 };

/* A tensor of this type and width. `*rows` is the number required, or ANY_ROWS to receive it.
 * Anything missing or misshapen is DYNEMB_BAD_MODEL, and gives NULL, "" or the lowest value. */
const void *archive_get(archive *store, const char *name, tensor_type type, int64_t *rows,
                        int64_t width);
const char *archive_get_text(archive *store, const char *name);
int64_t archive_get_integer(archive *store, const char *name, int64_t lowest, int64_t highest);
double archive_get_double(archive *store, const char *name);

/* Whether there is such a text, or such a tensor: files from before it was added have none. */
bool archive_has(const archive *store, const char *name);

/* A model keeps the bytes of its file, so its parts may use, and change, tensors where they lie.
 * These two do that. The array counts rows, and the matrix's entries must be finite. */
growing_array archive_get_growing(archive *store, const char *name, tensor_type type, int64_t *rows,
                                  int64_t width);
matrix archive_borrow_matrix(archive *store, const char *name, int64_t rows, int32_t width);

/* Copies a matrix of the shape of `into`, whose entries must be finite. */
void archive_read_matrix(archive *store, const char *name, matrix into);

/* Records DYNEMB_BAD_MODEL about `name` unless `holds`. True while the archive has not failed. */
bool archive_require(archive *store, bool holds, const char *name);

#endif
