/* An archive as the bytes of a safetensors file, with a format version and a checksum. The layout
 * is in docs/model-file.md. Names and texts are UTF-8, with no quote, backslash or control
 * character; store anything else as a tensor. */
#ifndef DYNEMB_STORE_SAFETENSORS_H
#define DYNEMB_STORE_SAFETENSORS_H

#include "store/archive.h"

typedef dynemb_status (*byte_sink)(void *context, const void *bytes, int64_t size);

/* The size of the file. Reads no tensor. */
dynemb_status safetensors_size(const archive *store, int64_t *size);

/* Hands the file to `sink` piece by piece, with each tensor straight from its owner's memory. */
dynemb_status safetensors_write(const archive *store, byte_sink sink, void *context);

/* From this many bytes, or all of a shorter file, refuses most files that are not models. */
enum { SAFETENSORS_START_SIZE = 9 };
dynemb_status safetensors_check_start(const uint8_t *bytes, int64_t size);

/* Fills an empty archive, whose tensors may borrow from `bytes`. Release it after a failure too.
 * Errors: DYNEMB_BAD_MODEL. */
dynemb_status safetensors_read(archive *store, const uint8_t *bytes, int64_t size);

#endif
