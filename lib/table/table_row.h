/* Splits one row of text into cells, with quotes as in RFC 4180. The text is left as it is, so a
 * row can be tried with several separators. */
#ifndef DYNEMB_TABLE_TABLE_ROW_H
#define DYNEMB_TABLE_TABLE_ROW_H

#include "file/input_file.h"
#include "graph/names.h"

#include <string.h>

enum { MAX_COLUMNS = MAX_LINE_BYTES / 32 };

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Sized and terminated text, so a cell can serve as a name as it is. */
typedef node_name table_cell;

typedef struct {
    int32_t count;     /* up to the last cell that is not empty; 0 for a blank row or a comment */
    int32_t written;   /* with the empty cells after it */
    table_cell *cells; /* unquoted and trimmed */
    char *text;        /* holds the cells */
    table_cell raw;    /* as the input has it, with no line end and no terminator */
    int64_t line;
} table_row;

typedef enum {
    SPLIT_DONE,
    SPLIT_OPEN_QUOTE,
    SPLIT_TEXT_AFTER_QUOTE,
    SPLIT_NUL,
    SPLIT_TOO_WIDE,
    SPLIT_TOO_LONG /* which the reader finds */
} split_result;

/* Room for any row that an input window can hold. */
table_row row_take(memory_pool *pool);

/* The separator that stands for runs of spaces and tabs. */
static inline bool is_spaces(const char *separator) {
    return separator[0] == ' ' && separator[1] == '\0';
}

/* Moves the cursor past one row, even a faulty one. `separator` is any text without a quote or a
 * line end. */
split_result row_split(table_row *row, text_cursor *cursor, const char *separator);

/* An empty cell for a column that the row lacks, or for -1. */
static inline table_cell row_cell(const table_row *row, int32_t column) {
    return column >= 0 && column < row->count ? row->cells[column] : (table_cell){"", 0};
}

static inline bool rows_are_equal(const table_row *a, const table_row *b) {
    return a->raw.length == b->raw.length &&
           memcmp(a->raw.bytes, b->raw.bytes, (size_t)a->raw.length) == 0;
}

/* Whether the row opens with # or %, so that it is a comment unless it fits the table. */
static inline bool row_is_marked(const table_row *row) {
    return row->raw.bytes[0] == '#' || row->raw.bytes[0] == '%';
}

/* Whether a line that opens with `text` is a comment in any table. */
bool opens_comment(const char *text);

#endif
