/* The bytes of a file or a pipe, unpacked if they are gzipped. */
#ifndef DYNEMB_FILE_BYTE_STREAM_H
#define DYNEMB_FILE_BYTE_STREAM_H

#include "base/memory.h"

typedef struct {
    const char *name; /* for messages; borrowed */
    int descriptor;
    uint8_t *buffer;        /* bytes as the file has them */
    struct z_stream_s *zip; /* its input fields give those not yet used, in a plain file too */
    bool is_open, is_gzip;
    bool is_drained;         /* the descriptor has given its last byte */
    bool is_between_members; /* of a gzip file, which may end only there */
} byte_stream;

/* Opens the file, or standard input for "-". Close it even if this fails. */
dynemb_status byte_stream_open(byte_stream *stream, const char *path, memory_pool *pool);
void byte_stream_close(byte_stream *stream);

/* Gives `room` bytes, or fewer only at the end. A signal does not interrupt it. */
dynemb_status byte_stream_read(byte_stream *stream, char *bytes, int64_t room, int64_t *count);

#endif
