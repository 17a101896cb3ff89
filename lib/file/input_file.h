/* The bytes of a plain or gzipped file, through a window of fixed size. */
#ifndef DYNEMB_FILE_INPUT_FILE_H
#define DYNEMB_FILE_INPUT_FILE_H

#include "base/limits.h"
#include "base/memory.h"

enum { INPUT_WINDOW_BYTES = 2 * MAX_LINE_BYTES };

/* A place in the window. */
typedef struct {
    const char *next;
    const char *end; /* of the bytes read so far; points at a NUL */
    int64_t line;    /* of `next`, from 1 */
} text_cursor;

typedef struct {
    const char *name; /* for messages; borrowed */
    struct gzFile_s *stream;
    char *window;
    text_cursor cursor;
    bool is_exhausted; /* the file ends where the window's bytes do */
} input_file;

/* Opens the file, or standard input for "-", and fills the window. Close it even if this fails. */
dynemb_status input_file_open(input_file *file, const char *path, memory_pool *pool);
void input_file_close(input_file *file);

/* Drops the bytes before the cursor and fills the window again. */
dynemb_status input_file_refill(input_file *file);

#endif
