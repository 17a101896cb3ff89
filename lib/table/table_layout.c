#include "table/table_layout.h"

#include "file/path_ending.h"
#include "table/header_guess.h"

enum { MAX_TITLE_ROWS = 30 };

/* In order of preference: a comma may also be a decimal mark, and a tab is rarely in a name. */
static const char delimiters[] = "\t;,";

typedef struct {
    table_reader *table;
    const table_kind *kind;
    const dynemb_options *options;
    int32_t header_option;
} survey;

/* Skips first lines that describe the table to other programs: Excel's "sep=;", and the sizes that
 * follow a Matrix Market banner. */
static void skip_preamble(table_reader *table) {
    text_cursor cursor = table->input.cursor;
    if (!table_preview(table, &cursor)) {
        return;
    }
    const char *rest = table->ahead.cells[0].bytes;
    if (take_word(&rest, "sep=") && strlen(rest) <= 1 && table->ahead.count == 1) {
        table->input.cursor = cursor;
    } else if (equal_ignoring_case(table->ahead.cells[0].bytes, "%%MatrixMarket")) {
        while (row_is_marked(&table->ahead) && table_preview(table, &cursor)) {
            table->input.cursor = cursor;
        }
    }
}

/* The line of the widest header of known names among the first `rows`; 0 if there is none. */
static int64_t find_named_header(const survey *layout, int32_t rows) {
    table_reader *table = layout->table;
    const table_row *row = &table->ahead;
    text_cursor cursor = table->input.cursor;
    int64_t line = 0;
    int32_t width = 0;
    /* In a list of names, nothing sets a title apart. */
    rows = layout->kind->least_cells == 1 ? 1 : rows;
    for (; layout->header_option != HEADER_NO && rows > 0 && table_preview(table, &cursor);
         rows--) {
        if (row->count > width && layout->kind->is_header(row, layout->options)) {
            line = row->line;
            width = row->count;
        }
    }
    return line;
}

/* A first cell such as "1 2" shows that spaces separate too. */
static bool is_run_of_numbers(table_cell cell) {
    return strchr(cell.bytes, ' ') != NULL &&
           strspn(cell.bytes, "0123456789 ") == (size_t)cell.length;
}

/* How many sample rows have enough cells under `separator`, and by what margin they outnumber the
 * rest. A marked row that has too few is only a comment. */
static int32_t count_split_rows(const survey *layout, char separator, int32_t *margin) {
    table_reader *table = layout->table;
    const table_row *row = &table->ahead;
    text_cursor cursor = table->input.cursor;
    table->separator = separator;
    int32_t split = 0;
    int32_t unsplit = 0;
    while (split + unsplit < SAMPLE_ROWS && table_preview(table, &cursor)) {
        bool is_split = row->count >= layout->kind->least_cells &&
                        (row->raw.bytes[0] == '"' || !is_run_of_numbers(row->cells[0]));
        split += is_split;
        unsplit += !is_split && !row_is_marked(row);
    }
    *margin = split - unsplit;
    return split;
}

/* Names often hold spaces, so spaces are the separator only if no delimiter does about as well. */
static char most_likely_separator(const survey *layout) {
    if (layout->kind->least_cells == 1) {
        return '\t';
    }
    char best = ' ';
    int32_t most = 0;
    int32_t margin = 0;
    int32_t by_spaces = count_split_rows(layout, ' ', &margin);
    for (const char *delimiter = delimiters; *delimiter != '\0'; delimiter++) {
        int32_t split = count_split_rows(layout, *delimiter, &margin);
        if (split > most && (margin > 0 || split >= by_spaces)) {
            best = *delimiter;
            most = split;
        }
    }
    return best;
}

/* Sets the separator, and returns the line of a header of known names, or 0. */
static int64_t choose_separator(const survey *layout) {
    table_reader *table = layout->table;
    char likely = most_likely_separator(layout);
    table->separator = likely;
    int64_t line = likely != ' ' ? find_named_header(layout, MAX_TITLE_ROWS) : 0;
    for (const char *delimiter = delimiters; line == 0 && *delimiter != '\0'; delimiter++) {
        table->separator = *delimiter;
        line = find_named_header(layout, MAX_TITLE_ROWS);
    }
    if (line == 0 && layout->kind->least_cells > 1) {
        table->separator = ' ';
        line = find_named_header(layout, likely == ' ' ? MAX_TITLE_ROWS : 1);
    }
    table->separator = (char)(line > 0 ? table->separator : likely);
    return line;
}

/* The first cell aside, which an index column leaves without a heading. */
static bool is_full(const table_row *row, int32_t least_cells) {
    for (int32_t column = 1; column < row->count; column++) {
        if (row->cells[column].length == 0) {
            return false;
        }
    }
    return row->count >= least_cells;
}

/* The line of the first row that is neither a title nor a comment, or else of the first row. A
 * marked row counts if it is as wide as the first that is not. */
static int64_t find_first_full_row(const survey *layout) {
    table_reader *table = layout->table;
    const table_row *row = &table->ahead;
    text_cursor cursor = table->input.cursor;
    int32_t width = 0;
    for (int32_t i = 0; width == 0 && i < SAMPLE_ROWS && table_preview(table, &cursor);
         i += !row_is_marked(row)) {
        width = !row_is_marked(row) && is_full(row, layout->kind->least_cells) ? row->count : 0;
    }
    cursor = table->input.cursor;
    while (table_preview(table, &cursor)) {
        if (width > 0 ? row->count == width : row->count >= layout->kind->least_cells) {
            return row->line;
        }
    }
    return 0;
}

/* Makes the row at `line` the top row, and returns the place after it. `rival` receives the line
 * of a row above it that would fit the table below it, or 0. */
static text_cursor load_top(table_reader *table, int64_t line, int64_t *rival) {
    text_cursor below = table->input.cursor;
    while (table->top.line < line) {
        (void)row_split(&table->top, &below, table->separator);
    }
    /* The window moves on, and the top row must outlast it. */
    table_cell *raw = &table->top.raw;
    char *copy = pool_take(&table->pool, raw->length + 1, 1);
    *raw = copy == NULL ? (table_cell){"", 0}
                        : (table_cell){memcpy(copy, raw->bytes, (size_t)raw->length), raw->length};
    text_cursor cursor = table->input.cursor;
    const table_row *row = &table->ahead;
    *rival = 0;
    while (*rival == 0 && table_preview(table, &cursor) && row->line < line) {
        *rival = !row_is_marked(row) && is_full(row, table->top.count) ? row->line : 0;
    }
    return below;
}

static dynemb_status refuse_doubt(const survey *layout, int64_t rival) {
    const table_reader *table = layout->table;
    const char *remedy = layout->options != NULL
                             ? "give `header=yes` if it is one, or `header=no` if it is data"
                             : "correct the row, or start the file with a plain header";
    if (rival > 0) {
        return fail_row(table, &table->top, DYNEMB_BAD_DATA,
                        "'%.*s' looks like a header, but line %lld above it looks like data; %s",
                        ROW_TEXT(&table->top), (long long)rival, remedy);
    }
    return fail_row(table, &table->top, DYNEMB_BAD_DATA, "'%.*s' may be a header; %s",
                    ROW_TEXT(&table->top), remedy);
}

static dynemb_status find_header(const survey *layout) {
    table_reader *table = layout->table;
    int64_t named = choose_separator(layout);
    int64_t line = named > 0 ? named : find_first_full_row(layout);
    if (line == 0) {
        return DYNEMB_OK;
    }
    int64_t rival = 0;
    text_cursor below = load_top(table, line, &rival);
    if (table->pool.failed) {
        return DYNEMB_NO_MEMORY;
    }
    header_guess guess = layout->header_option == HEADER_YES ? GUESS_HEADER : GUESS_DATA;
    if (layout->header_option == HEADER_AUTO) {
        guess = named > 0 ? GUESS_HEADER : guess_header(table, below);
        if (guess == GUESS_DOUBT || (guess == GUESS_HEADER && rival > 0)) {
            return refuse_doubt(layout, rival);
        }
    }
    table->has_header = guess == GUESS_HEADER;
    if (table->has_header) {
        table->input.cursor = below;
    }
    return DYNEMB_OK;
}

dynemb_status table_open(table_reader *table, const char *path, const table_kind *kind,
                         const dynemb_options *options) {
    *table = (table_reader){.separator = ' '};
    table->top = row_take(&table->pool);
    table->row = row_take(&table->pool);
    table->ahead = row_take(&table->pool);
    dynemb_status status = input_file_open(&table->input, path, &table->pool);
    if (status == DYNEMB_OK) {
        status = table_skip_blank_rows(table);
    }
    if (status != DYNEMB_OK) {
        return status;
    }
    skip_preamble(table);
    status = find_header(
        &(survey){table, kind, options, options != NULL ? options->header : HEADER_AUTO});
    table->is_csv = table->separator == ',' || table->separator == ';' ||
                    path_ends_with(path, ".csv") || path_ends_with(path, ".csv.gz");
    return status;
}
