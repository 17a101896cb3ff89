/* What the writer and the reader of safetensors files agree on. */
#ifndef DYNEMB_STORE_SAFETENSORS_LAYOUT_H
#define DYNEMB_STORE_SAFETENSORS_LAYOUT_H

#include "base/error.h"
#include "base/integers.h"
#include "store/safetensors.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "tensors are stored as they lie");

#define METADATA_KEY "__metadata__"
#define CHECKSUM_KEY "dynemb.crc32"
#define VERSION_KEY "dynemb.format"
#define BLANK_CHECKSUM "00000000"

/* The header of every format opens with these, which puts the checksum at a fixed place. */
#define BEFORE_CHECKSUM "{\"" METADATA_KEY "\":{\"" CHECKSUM_KEY "\":\""
#define BEFORE_VERSION "\",\"" VERSION_KEY "\":\""

enum {
    FORMAT_VERSION = 2,
    LENGTH_SIZE = 8, /* the header's length comes before it */
    ALIGNMENT = 8,   /* the largest element */
    MAX_HEADER_SIZE = 16 << 20,
    CHECKSUM_AT = LENGTH_SIZE + sizeof BEFORE_CHECKSUM - 1,
    CHECKSUM_SIZE = sizeof BLANK_CHECKSUM - 1,
    CHECKSUM_END = CHECKSUM_AT + CHECKSUM_SIZE
};

static const char *const type_names[] = {[TENSOR_U8] = "U8",
                                         [TENSOR_I32] = "I32",
                                         [TENSOR_I64] = "I64",
                                         [TENSOR_F32] = "F32",
                                         [TENSOR_F64] = "F64"};

/* A byte_sink whose context is a running CRC-32, as a uint32_t. */
dynemb_status add_to_checksum(void *context, const void *bytes, int64_t size);
void format_checksum(char text[CHECKSUM_SIZE + 1], uint32_t checksum);

/* Fails with `blame` if two tensors, or two texts, have one name. */
dynemb_status check_stored_names(const archive *store, dynemb_status blame);

#endif
