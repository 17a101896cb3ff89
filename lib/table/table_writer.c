#include "table/table_writer.h"

#include "base/error.h"
#include "base/integers.h"
#include "file/path_ending.h"
#include "table/formula_guard.h"
#include "table/output_path.h"
#include "table/table_row.h"
#include "text/dates.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

enum { BUFFER_BYTES = 1 << 18, WIDEST_COLUMN = 40 };

dynemb_status table_writer_open(table_writer *writer, const char *path) {
    if (check_table_ending(path) != DYNEMB_OK) {
        return DYNEMB_BAD_OPTION;
    }
    *writer = (table_writer){.separator = path_ends_with(path, ".csv") ? ',' : '\t',
                             .buffer = memory_zeroed(BUFFER_BYTES, 1)};
    if (writer->buffer == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    dynemb_status status = output_file_open(&writer->file, path, OUTPUT_UNSYNCED);
    if (status != DYNEMB_OK) {
        free(writer->buffer);
        return status;
    }
    writer->is_terminal = isatty(writer->file.descriptor) != 0;
    return DYNEMB_OK;
}

static void flush(table_writer *writer) {
    if (writer->status == DYNEMB_OK) {
        writer->status = output_file_write(&writer->file, writer->buffer, writer->used);
    }
    writer->used = 0;
}

dynemb_status table_writer_close(table_writer *writer) {
    flush(writer);
    free(writer->buffer);
    return output_file_close(&writer->file, writer->status);
}

/* Room for `size` more bytes. */
static inline char *reserve(table_writer *writer, int64_t size) {
    if (writer->used + size > BUFFER_BYTES) {
        flush(writer);
    }
    return writer->buffer + writer->used;
}

static inline void put(table_writer *writer, char character) {
    *reserve(writer, 1) = character;
    writer->used++;
}

/* Returns room for a number. */
static inline char *start_cell(table_writer *writer) {
    if (writer->is_mid_row) {
        put(writer, writer->separator);
    }
    writer->is_mid_row = true;
    return reserve(writer, NUMBER_TEXT_SIZE);
}

static void put_text(table_writer *writer, const char *text, bool is_quoted) {
    while (*text != '\0') {
        int32_t hidden = writer->is_terminal ? control_length(text) : 0;
        if (is_quoted && *text == '"') {
            put(writer, '"');
        }
        put(writer, (char)(hidden > 0 ? '?' : *text));
        text += hidden > 0 ? hidden : 1;
    }
}

static bool needs_quotes(const table_writer *writer, const char *text) {
    /* Spreadsheets in many regions split a CSV file at semicolons. */
    size_t length = strcspn(text, writer->separator == ',' ? "\"\r\n\t,;" : "\"\r\n\t");
    if (*text == '\0') {
        return !writer->is_terminal;
    }
    if (text[length] != '\0' || text[0] == ' ' || text[length - 1] == ' ') {
        return true;
    }
    /* A reader would take these for a comment, a byte order mark and a repeat of the header. */
    return !writer->is_mid_row &&
           (opens_comment(text) || strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0 ||
            (writer->first_heading != NULL && strcmp(text, writer->first_heading) == 0));
}

void write_text(table_writer *writer, const char *text) {
    bool is_quoted = needs_quotes(writer, text);
    writer->first_heading = writer->first_heading != NULL ? writer->first_heading : text;
    start_cell(writer);
    if (is_quoted) {
        put(writer, '"');
    }
    if (writer->separator == ',' && needs_formula_guard(text)) {
        put(writer, '\'');
    }
    put_text(writer, text, is_quoted);
    if (is_quoted) {
        put(writer, '"');
    }
}

void write_bare_text(table_writer *writer, const char *prefix, const char *text) {
    start_cell(writer);
    put_text(writer, prefix, false);
    put_text(writer, text, false);
}

void write_integer(table_writer *writer, int64_t value) {
    char *room = start_cell(writer);
    writer->used += number_format_integer(room, value);
}

/* Four significant digits, and all of the whole part. Both the scale and the rounded product are
 * exact, so the quotient is the double nearest to a short decimal, and prints as that. */
static double rounded_for_reading(double value) {
    enum { SHOWN_DIGITS = 4, EXACT_POWERS_OF_TEN = 22 };
    double decimals = fmax(SHOWN_DIGITS - 1 - floor(log10(fabs(value))), 0);
    double scale = pow(10, fmin(decimals, EXACT_POWERS_OF_TEN));
    return round(value * scale) / scale;
}

void write_double(table_writer *writer, double value) {
    char *room = start_cell(writer);
    writer->used +=
        number_format_double(room, writer->is_terminal ? rounded_for_reading(value) : value);
}

void write_floats(table_writer *writer, const float *values, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        if (writer->is_terminal) {
            write_double(writer, values[i]);
        } else {
            char *room = start_cell(writer);
            writer->used += number_format_float(room, values[i]);
        }
    }
}

void write_row_end(table_writer *writer) {
    put(writer, '\n');
    writer->is_mid_row = false;
}

static dynemb_status check_column(const char *header, int32_t type, const void *column,
                                  int64_t row_count) {
    if (header == NULL || (column == NULL && row_count > 0)) {
        return fail(DYNEMB_BAD_ARGUMENT, "a table's headers and columns must not be NULL");
    }
    if (type < DYNEMB_TEXT || type > DYNEMB_DATE) {
        return fail(DYNEMB_BAD_ARGUMENT, "the column '%.80s' has the unknown type %d", header,
                    type);
    }
    for (int64_t row = 0; type == DYNEMB_TEXT && row < row_count; row++) {
        if (((const char *const *)column)[row] == NULL) {
            return fail(DYNEMB_BAD_ARGUMENT, "the column '%.80s' is NULL at index %lld", header,
                        (long long)row);
        }
    }
    return DYNEMB_OK;
}

static const char *date_cell(char text[DATE_TEXT_SIZE], double seconds) {
    return isfinite(seconds) ? date_format(text, seconds) : "";
}

static void write_cell(table_writer *writer, int32_t type, const void *column, int64_t row) {
    if (type == DYNEMB_TEXT) {
        write_text(writer, ((const char *const *)column)[row]);
    } else if (type == DYNEMB_INT64) {
        write_integer(writer, ((const int64_t *)column)[row]);
    } else if (type == DYNEMB_DATE) {
        char text[DATE_TEXT_SIZE];
        write_bare_text(writer, "", date_cell(text, ((const double *)column)[row]));
    } else {
        write_double(writer, ((const double *)column)[row]);
    }
}

/* On a terminal, taking each UTF-8 character to fill one place. */
static int32_t cell_width(int32_t type, const void *column, int64_t row) {
    char digits[NUMBER_TEXT_SIZE];
    if (type == DYNEMB_INT64) {
        return number_format_integer(digits, ((const int64_t *)column)[row]);
    }
    if (type == DYNEMB_DOUBLE) {
        return number_format_double(digits, rounded_for_reading(((const double *)column)[row]));
    }
    if (type == DYNEMB_DATE) {
        char date[DATE_TEXT_SIZE];
        return (int32_t)strlen(date_cell(date, ((const double *)column)[row]));
    }
    const char *text = ((const char *const *)column)[row];
    int32_t width = strpbrk(text, "\"\r\n\t") != NULL ? 2 : 0;
    for (; *text != '\0' && width < WIDEST_COLUMN; text++) {
        width += (*text & 0xc0) != 0x80;
    }
    return width;
}

typedef struct {
    int32_t column_count;
    const char *const *headers;
    const int32_t *types;
    const void *const *columns;
    int32_t *widths; /* by column, to line them up on a terminal; otherwise NULL */
} column_set;

/* Row -1 is the header. */
static int32_t width_at(const column_set *table, int32_t column, int64_t row) {
    return row < 0 ? cell_width(DYNEMB_TEXT, table->headers, column)
                   : cell_width(table->types[column], table->columns[column], row);
}

static dynemb_status measure_columns(column_set *table, int64_t row_count) {
    table->widths = memory_zeroed(table->column_count, sizeof *table->widths);
    for (int32_t column = 0; table->widths != NULL && column < table->column_count; column++) {
        for (int64_t row = -1; row < row_count; row++) {
            table->widths[column] = max32(table->widths[column], width_at(table, column, row));
        }
    }
    return table->widths != NULL ? DYNEMB_OK : DYNEMB_NO_MEMORY;
}

static void write_row(table_writer *writer, const column_set *table, int64_t row) {
    for (int32_t column = 0; column < table->column_count; column++) {
        if (row < 0) {
            write_text(writer, table->headers[column]);
        } else {
            write_cell(writer, table->types[column], table->columns[column], row);
        }
        if (table->widths != NULL && column + 1 < table->column_count) {
            for (int32_t at = width_at(table, column, row); at <= table->widths[column]; at++) {
                put(writer, ' ');
            }
        }
    }
    write_row_end(writer);
}

dynemb_status dynemb_write_table(const char *path, int32_t column_count, const char *const *headers,
                                 const int32_t *types, const void *const *columns,
                                 int64_t row_count) {
    if (path == NULL || headers == NULL || types == NULL || columns == NULL) {
        return fail_null("path, headers, types and columns");
    }
    if (column_count < 1 || row_count < 0) {
        return fail(DYNEMB_BAD_ARGUMENT, "a table cannot have %d columns and %lld rows",
                    column_count, (long long)row_count);
    }
    for (int32_t column = 0; column < column_count; column++) {
        if (check_column(headers[column], types[column], columns[column], row_count) != DYNEMB_OK) {
            return DYNEMB_BAD_ARGUMENT;
        }
    }
    table_writer writer;
    dynemb_status status = table_writer_open(&writer, path);
    if (status != DYNEMB_OK) {
        return status;
    }
    column_set table = {column_count, headers, types, columns, NULL};
    if (writer.is_terminal) {
        writer.separator = ' ';
        writer.status = measure_columns(&table, row_count);
    }
    for (int64_t row = -1; row < row_count && writer.status == DYNEMB_OK; row++) {
        write_row(&writer, &table, row);
    }
    free(table.widths);
    return table_writer_close(&writer);
}
