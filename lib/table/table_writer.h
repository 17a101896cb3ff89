/* Writes a table cell by cell, so that names and numbers read back exactly. Writing cannot fail:
 * the first failure is kept for table_writer_close. */
#ifndef DYNEMB_TABLE_TABLE_WRITER_H
#define DYNEMB_TABLE_TABLE_WRITER_H

#include "file/output_file.h"

typedef struct {
    output_file file;
    dynemb_status status;
    char separator;
    bool is_terminal;          /* numbers are rounded, and control characters shown as '?' */
    bool is_mid_row;           /* the next cell needs a separator */
    const char *first_heading; /* borrowed; NULL until a header is written */
    char *buffer;
    int64_t used;
} table_writer;

/* CSV if `path` ends in .csv, else tab-separated. After a failure there is nothing to close. */
dynemb_status table_writer_open(table_writer *writer, const char *path);

/* Publishes the file unless something failed, and returns the first failure. */
dynemb_status table_writer_close(table_writer *writer);

/* The first text must outlive the writer. */
void write_text(table_writer *writer, const char *text);
void write_integer(table_writer *writer, int64_t value);
void write_double(table_writer *writer, double value);
void write_floats(table_writer *writer, const float *values, int32_t count);
void write_row_end(table_writer *writer);

/* A cell of `prefix` and then `text`, with no quotes, for formats that have none. */
void write_bare_text(table_writer *writer, const char *prefix, const char *text);

#endif
