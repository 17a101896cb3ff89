/* The text of a plain or gzipped file, through a window of fixed size. */
#ifndef DYNEMB_FILE_INPUT_FILE_H
#define DYNEMB_FILE_INPUT_FILE_H

#include "base/limits.h"
#include "file/byte_stream.h"

#include <iconv.h>

enum {
    INPUT_WINDOW_BYTES = 2 * MAX_LINE_BYTES,
    INPUT_SLACK_BYTES = 64 /* after the window, so that text can be read a word at a time */
};

/* A place in the window. */
typedef struct {
    const char *next;
    const char *end; /* of the bytes read so far; points at a NUL */
    int64_t line;    /* of `next`, from 1 */
} text_cursor;

/* Turns another encoding into UTF-8. */
typedef struct {
    const char *encoding; /* borrowed; NULL if bytes are kept as they are */
    iconv_t converter;
    char *buffer, *next; /* of bytes that wait to be converted */
    size_t waiting;
    bool has_last_bytes;
} text_decoder;

typedef struct {
    const char *name; /* for messages; borrowed */
    byte_stream stream;
    text_decoder decoder;
    char *window;
    text_cursor cursor;
    bool is_exhausted; /* the file ends where the window's bytes do */
} input_file;

/* Opens the file, or standard input for "-", and fills the window. `encoding` is a name that iconv
 * knows, or "" to keep the bytes. Close the file even if this fails. */
dynemb_status input_file_open(input_file *file, const char *path, const char *encoding,
                              memory_pool *pool);
void input_file_close(input_file *file);

/* Drops the bytes before the cursor and fills the window again. */
dynemb_status input_file_refill(input_file *file);

#endif
