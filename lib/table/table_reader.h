/* Streams the rows of a table. table_layout.h opens one:
 *
 *     status = table_open(&table, path, &kind, options);
 *     while (status == DYNEMB_OK && table_next(&table, &status)) {
 *         status = table_locate(&table, use(&table.row));
 *     }
 *     table_close(&table);
 */
#ifndef DYNEMB_TABLE_TABLE_READER_H
#define DYNEMB_TABLE_TABLE_READER_H

#include "base/error.h"
#include "table/formula_guard.h"
#include "table/table_row.h"

/* What a file's first line declares. */
typedef struct {
    bool is_bipartite; /* by KONECT's "% bip", or as a matrix that is not square */
    bool is_matrix;    /* Matrix Market, which alone has the rest */
    bool has_values, is_symmetric;
    int64_t sizes[2], entries;
} table_banner;

typedef struct {
    input_file input;
    const char *separator; /* borrowed */
    table_banner banner;
    bool is_csv; /* names may carry a formula guard */
    bool has_header;
    bool may_repeat_header; /* it is not all numbers, so a row just like it is no data */
    table_row top;          /* the header, or else a typical first row; empty if the table is */
    table_row row;          /* the current row */
    table_row ahead;        /* the latest row of a preview */
    memory_pool pool;
} table_reader;

/* Drops the blank rows and comments that come next, so that the window holds what follows them. */
dynemb_status table_skip_blank_rows(table_reader *table);

/* Moves to the next row that is not blank, a comment or a repeat of the header. False at the end,
 * and on a failure, which it leaves in `status`. */
bool table_next(table_reader *table, dynemb_status *status);

/* Splits the next row that has any cells into table->ahead, moving only `cursor`. Faulty rows are
 * left for table_next to report. False at the end of the input window. */
bool table_preview(table_reader *table, text_cursor *cursor);

void table_close(table_reader *table);

/* A cell of the current row, as a node's name or a label. */
static inline node_name table_name(const table_reader *table, int32_t column) {
    table_cell cell = row_cell(&table->row, column);
    bool is_guarded = table->is_csv && cell.length > 1 && has_formula_guard(cell.bytes);
    return (node_name){cell.bytes + is_guarded, cell.length - is_guarded};
}

/* A header's last columns may have no heading. */
static inline int32_t table_width(const table_reader *table) {
    return table->has_header ? table->top.written : table->top.count;
}

/* Refuses a row that is wider than the table: its cells may have shifted. */
dynemb_status table_check_width(const table_reader *table);

/* For advice: a separator that some files use, that is never guessed and that `text` holds; or
 * NULL. */
const char *unusual_separator(const char *text);

/* For a row in which no separator was found. */
dynemb_status table_refuse_lone_cell(const table_reader *table);

/* Puts the file and the line before this thread's message. */
void table_place_message(const table_reader *table, int64_t line);

/* As fail(), for a fault in `row`. */
#define fail_row(table, row, status, ...) \
    (error_message(__VA_ARGS__), table_place_message(table, (row)->line), (dynemb_status)(status))

/* Passes on the status of work on the current row, and gives a failure its place. */
static inline dynemb_status table_locate(const table_reader *table, dynemb_status status) {
    if (status != DYNEMB_OK) {
        table_place_message(table, table->row.line);
    }
    return status;
}

/* The arguments that show the start of a row in a message, for "%.*s". */
#define ROW_TEXT(row) (int)((row)->raw.length < 120 ? (row)->raw.length : 120), (row)->raw.bytes

#endif
