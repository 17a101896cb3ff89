#include "file/input_file.h"

#include "base/error.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum { ZLIB_BUFFER_BYTES = 1 << 16 };

static dynemb_status fail_memory(const input_file *file) {
    return fail(DYNEMB_NO_MEMORY, "out of memory while reading %s", file->name);
}

dynemb_status input_file_open(input_file *file, const char *path, memory_pool *pool) {
    bool is_standard_input = strcmp(path, "-") == 0;
    *file = (input_file){.name = is_standard_input ? "standard input" : path,
                         .window = pool_take(pool, INPUT_WINDOW_BYTES + 1, 1)};
    if (pool->failed) {
        return DYNEMB_NO_MEMORY;
    }
    int descriptor = is_standard_input ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                       : open(path, O_RDONLY | O_NOCTTY | O_CLOEXEC);
    if (descriptor < 0) {
        return fail_file("read", file->name);
    }
    file->stream = gzdopen(descriptor, "rb");
    if (file->stream == NULL) {
        (void)close(descriptor);
        return fail_memory(file);
    }
    (void)gzbuffer(file->stream, ZLIB_BUFFER_BYTES);
    file->cursor = (text_cursor){file->window, file->window, 1};
    return input_file_refill(file);
}

void input_file_close(input_file *file) {
    if (file->stream != NULL) {
        (void)gzclose_r(file->stream);
    }
}

/* A truncated stream gives a short count as a whole one does; only gzerror tells them apart. */
static dynemb_status stream_status(const input_file *file) {
    int code = Z_OK;
    (void)gzerror(file->stream, &code);
    switch (code) {
    case Z_OK:
        return DYNEMB_OK;
    case Z_ERRNO:
        return fail_file("read", file->name);
    case Z_MEM_ERROR:
        return fail_memory(file);
    default:
        return fail(DYNEMB_BAD_DATA, "%s: the gzip data is %s; copy or download the file again",
                    file->name, code == Z_BUF_ERROR ? "truncated" : "damaged");
    }
}

dynemb_status input_file_refill(input_file *file) {
    if (file->is_exhausted) {
        return DYNEMB_OK;
    }
    size_t kept = (size_t)(file->cursor.end - file->cursor.next);
    memmove(file->window, file->cursor.next, kept);
    int room = (int)(INPUT_WINDOW_BYTES - kept);
    int count = gzread(file->stream, file->window + kept, (unsigned)room);
    char *end = file->window + kept + (count > 0 ? count : 0);
    *end = '\0';
    file->cursor.next = file->window;
    file->cursor.end = end;
    file->is_exhausted = count < room;
    return stream_status(file);
}
