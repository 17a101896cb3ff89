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

/* Where a file's bytes come from, in order. */
typedef struct byte_source {
    /* Fills `bytes` unless the file ends first, and adds how many it gave to `position`. */
    dynemb_status (*read)(struct byte_source *source, void *bytes, int64_t size);
    const void *context;
    int64_t position;
    int64_t size; /* in all; -1 if it is not known beforehand, as for a pipe */
} byte_source;

byte_source source_of_memory(const void *bytes, int64_t size);

/* Fills an empty archive. Each tensor lies in the archive's pool, with room to grow by half.
 * Release it after a failure too. Errors: DYNEMB_BAD_MODEL. */
dynemb_status safetensors_read(archive *store, byte_source source);

#endif
