/* A model's file, in memory. */
#ifndef DYNEMB_TESTS_MODEL_BYTES_H
#define DYNEMB_TESTS_MODEL_BYTES_H

#include "support/testing.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

/* The caller frees `bytes`. */
typedef struct {
    uint8_t *bytes;
    int64_t size;
} model_file;

static inline model_file file_of(const dynemb_model *model) {
    model_file file = {0};
    assert_ok(dynemb_model_to_bytes(model, NULL, 0, &file.size));
    file.bytes = malloc((size_t)file.size);
    assert_ok(dynemb_model_to_bytes(model, file.bytes, file.size, &file.size));
    return file;
}

/* The model as it comes back from its file. */
static inline dynemb_model *copy_of(const dynemb_model *model) {
    model_file file = file_of(model);
    dynemb_model *loaded = NULL;
    assert_ok(dynemb_model_from_bytes(file.bytes, file.size, &loaded));
    free(file.bytes);
    return loaded;
}

static inline bool saves_as(const dynemb_model *model, model_file expected) {
    model_file file = file_of(model);
    bool is_same =
        file.size == expected.size && memcmp(file.bytes, expected.bytes, (size_t)file.size) == 0;
    free(file.bytes);
    return is_same;
}

#endif
