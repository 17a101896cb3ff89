#include "file/byte_stream.h"

#include "base/error.h"
#include "base/integers.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum { BUFFER_BYTES = 1 << 16, GZIP_WINDOW_BITS = 16 + MAX_WBITS };

static const uint8_t gzip_magic[2] = {0x1f, 0x8b};

static dynemb_status fail_memory(const byte_stream *stream) {
    return fail(DYNEMB_NO_MEMORY, "out of memory while reading %s", stream->name);
}

/* Adds to `count` until it reaches `room` or the file ends. */
static dynemb_status read_plain(byte_stream *stream, void *bytes, int64_t room, int64_t *count) {
    while (*count < room && !stream->is_drained) {
        ssize_t got = read(stream->descriptor, (char *)bytes + *count, (size_t)(room - *count));
        if (got >= 0) {
            *count += got;
            stream->is_drained = got == 0;
        } else if (errno == EAGAIN) {
            /* The host's standard input may be one that does not block. */
            (void)poll(&(struct pollfd){.fd = stream->descriptor, .events = POLLIN}, 1, -1);
        } else if (errno != EINTR) {
            return fail_file("read", stream->name);
        }
    }
    return DYNEMB_OK;
}

static dynemb_status fill_buffer(byte_stream *stream) {
    int64_t count = 0;
    dynemb_status status = read_plain(stream, stream->buffer, BUFFER_BYTES, &count);
    stream->zip->next_in = stream->buffer;
    stream->zip->avail_in = (uInt)count;
    return status;
}

dynemb_status byte_stream_open(byte_stream *stream, const char *path, memory_pool *pool) {
    bool is_standard_input = strcmp(path, "-") == 0;
    *stream = (byte_stream){.name = is_standard_input ? "standard input" : path};
    stream->buffer = pool_take(pool, BUFFER_BYTES, 1);
    stream->zip = pool_take(pool, 1, sizeof *stream->zip);
    if (pool->failed) {
        return DYNEMB_NO_MEMORY;
    }
    do {
        stream->descriptor = is_standard_input ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                               : open(path, O_RDONLY | O_NOCTTY | O_CLOEXEC);
    } while (stream->descriptor < 0 && errno == EINTR);
    stream->is_open = stream->descriptor >= 0;
    dynemb_status status = stream->is_open ? fill_buffer(stream) : fail_file("read", stream->name);
    if (status != DYNEMB_OK || memcmp(stream->buffer, gzip_magic, sizeof gzip_magic) != 0) {
        return status;
    }
    stream->is_gzip = inflateInit2(stream->zip, GZIP_WINDOW_BITS) == Z_OK;
    return stream->is_gzip ? DYNEMB_OK : fail_memory(stream);
}

void byte_stream_close(byte_stream *stream) {
    if (stream->is_gzip) {
        (void)inflateEnd(stream->zip);
    }
    if (stream->is_open) {
        (void)close(stream->descriptor);
    }
}

static dynemb_status refuse_gzip(const byte_stream *stream, const char *fault) {
    return fail(DYNEMB_BAD_DATA, "%s: the gzip data is %s; copy or download the file again",
                stream->name, fault);
}

/* A member may be followed by another, or by the zeros that pad a tape's block. Anything else may
 * be rows that were appended without compression, and must not be lost. */
static dynemb_status seek_member(byte_stream *stream) {
    z_stream *zip = stream->zip;
    if (*zip->next_in == 0) {
        zip->next_in++;
        zip->avail_in--;
        return DYNEMB_OK;
    }
    if (*zip->next_in != gzip_magic[0]) {
        return fail(DYNEMB_BAD_DATA,
                    "%s: other bytes follow the gzip data; if they are rows that were appended "
                    "as plain text, unpack both parts with 'gzip -dcf' and read the result",
                    stream->name);
    }
    stream->is_between_members = false;
    (void)inflateReset(zip);
    return DYNEMB_OK;
}

static dynemb_status unpack_some(byte_stream *stream) {
    int code = inflate(stream->zip, Z_NO_FLUSH);
    stream->is_between_members = code == Z_STREAM_END;
    if (code == Z_OK || code == Z_STREAM_END) {
        return DYNEMB_OK;
    }
    return code == Z_MEM_ERROR ? fail_memory(stream)
                               : refuse_gzip(stream, code == Z_BUF_ERROR ? "truncated" : "damaged");
}

static dynemb_status read_gzip(byte_stream *stream, char *bytes, int64_t room, int64_t *count) {
    z_stream *zip = stream->zip;
    zip->next_out = (Bytef *)bytes;
    zip->avail_out = (uInt)room;
    dynemb_status status = DYNEMB_OK;
    while (status == DYNEMB_OK && zip->avail_out > 0) {
        if (zip->avail_in == 0 && !stream->is_drained) {
            status = fill_buffer(stream);
        } else if (!stream->is_between_members) {
            status = unpack_some(stream);
        } else if (zip->avail_in > 0) {
            status = seek_member(stream);
        } else {
            break;
        }
    }
    *count = room - zip->avail_out;
    return status;
}

dynemb_status byte_stream_read(byte_stream *stream, char *bytes, int64_t room, int64_t *count) {
    if (stream->is_gzip) {
        return read_gzip(stream, bytes, room, count);
    }
    *count = min64(room, stream->zip->avail_in);
    memcpy(bytes, stream->zip->next_in, (size_t)*count);
    stream->zip->next_in += *count;
    stream->zip->avail_in -= (uInt)*count;
    return read_plain(stream, bytes, room, count);
}
