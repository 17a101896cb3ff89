#include "table/table_layout.h"

#include "base/integers.h"
#include "file/path_ending.h"
#include "table/foreign_formats.h"
#include "table/header_guess.h"
#include "table/header_words.h"
#include "table/preamble.h"

enum { MAX_TITLE_ROWS = 30 };

/* In order of preference: a comma may also be a decimal mark, and a tab is rarely in a name. */
static const char *const delimiters[] = {"\t", ";", ","};

typedef struct {
    table_reader *table;
    const table_kind *kind;
    const dynemb_options *options;
    const input_form *form;
    int32_t header_option;
} survey;

/* By the usual words, or by the headings that earlier tables of edges gave their two ends. */
static bool is_named_header(const survey *layout, const table_row *row) {
    const column_form *earlier = &layout->form->columns;
    return layout->kind->is_header(row, layout->options) ||
           (layout->options != NULL && find_heading(row, earlier->headings[ROLE_SOURCE]) >= 0 &&
            find_heading(row, earlier->headings[ROLE_TARGET]) >= 0);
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
        if (row->count > width && is_named_header(layout, row)) {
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
static int32_t count_split_rows(const survey *layout, const char *separator, int32_t *margin) {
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
static const char *most_likely_separator(const survey *layout) {
    if (layout->kind->least_cells == 1) {
        return "\t";
    }
    const char *best = " ";
    int32_t most = 0;
    int32_t margin = 0;
    int32_t by_spaces = count_split_rows(layout, " ", &margin);
    for (int32_t i = 0; i < COUNT_OF(delimiters); i++) {
        int32_t split = count_split_rows(layout, delimiters[i], &margin);
        if (split > most && (margin > 0 || split >= by_spaces)) {
            best = delimiters[i];
            most = split;
        }
    }
    return best;
}

/* Sets the separator, and returns the line of a header of known names, or 0. */
static int64_t guess_separator(const survey *layout) {
    table_reader *table = layout->table;
    const char *likely = most_likely_separator(layout);
    table->separator = likely;
    int64_t line = !is_spaces(likely) ? find_named_header(layout, MAX_TITLE_ROWS) : 0;
    for (int32_t i = 0; line == 0 && i < COUNT_OF(delimiters); i++) {
        table->separator = delimiters[i];
        line = find_named_header(layout, MAX_TITLE_ROWS);
    }
    if (line == 0 && layout->kind->least_cells > 1) {
        table->separator = " ";
        line = find_named_header(layout, is_spaces(likely) ? MAX_TITLE_ROWS : 1);
    }
    table->separator = line > 0 ? table->separator : likely;
    return line;
}

static int32_t count_marks(table_cell text, const char *mark) {
    int32_t count = 0;
    const char *end = text.bytes + text.length;
    for (const char *next = text.bytes;
         (next = memmem(next, (size_t)(end - next), mark, strlen(mark))) != NULL; count++) {
        next += strlen(mark);
    }
    return count;
}

/* Whether nearly every row holds `mark` as often as the first does. Ids that have it in them, as
 * IPv6 addresses do, have it at both ends. */
static bool seems_separator(table_reader *table, const char *mark) {
    const table_row *row = &table->ahead;
    text_cursor cursor = table->input.cursor;
    int32_t rows = 0;
    int32_t in_first = 0;
    int32_t alike = 0;
    int32_t at_both_ends = 0;
    for (; rows < SAMPLE_ROWS && table_preview(table, &cursor); rows++) {
        int32_t count = count_marks(row->raw, mark);
        in_first = in_first == 0 ? count : in_first;
        alike += count > 0 && count == in_first;
        at_both_ends +=
            count_marks(row_cell(row, 0), mark) > 0 && count_marks(row_cell(row, 1), mark) > 0;
    }
    return 10 * alike >= 9 * rows && at_both_ends < alike;
}

/* Whether every row opens as in "1: 2 3", with a cell whose only colon ends it. */
static bool seems_adjacency_list(table_reader *table) {
    text_cursor cursor = table->input.cursor;
    int32_t rows = 0;
    for (; rows < SAMPLE_ROWS && table_preview(table, &cursor); rows++) {
        table_cell first = row_cell(&table->ahead, 0);
        if (first.length < 2 || count_marks(first, ":") != 1 ||
            first.bytes[first.length - 1] != ':') {
            return false;
        }
    }
    return rows > 0;
}

/* Refuses rows that were split at a space or a comma within their cells. */
static dynemb_status check_guess(table_reader *table) {
    text_cursor top = table->input.cursor;
    if (is_spaces(table->separator) && seems_adjacency_list(table) && table_preview(table, &top)) {
        return fail_row(table, &table->ahead, DYNEMB_BAD_DATA,
                        "'%.*s' seems to be from an adjacency list; write one pair to a row, or, "
                        "if every row is a pair, give `separator=:` (or `separator=space` if the "
                        "colon is part of the name)",
                        ROW_TEXT(&table->ahead));
    }
    static const char *const marks[] = {"||", "|", "::"};
    for (int32_t i = 0; i < COUNT_OF(marks); i++) {
        text_cursor cursor = table->input.cursor;
        if (seems_separator(table, marks[i]) && table_preview(table, &cursor)) {
            return fail_row(table, &table->ahead, DYNEMB_BAD_DATA,
                            "'%.*s' seems to have '%s' between its cells; give `separator=%s` (or "
                            "`separator=%s` if that is what separates them)",
                            ROW_TEXT(&table->ahead), marks[i], marks[i],
                            is_spaces(table->separator) ? "space" : table->separator);
        }
    }
    return DYNEMB_OK;
}

/* The text that a value of the option `separator` stands for. */
static const char *separator_named(const char *name) {
    bool is_tab = equal_ignoring_case(name, "tab") || strcmp(name, "\\t") == 0;
    return is_tab ? "\t" : equal_ignoring_case(name, "space") ? " " : name;
}

/* A separator that was given for this table holds. One that was given for an earlier table holds
 * if it splits this one. `named` receives the line of a header of known names, or 0. */
static dynemb_status choose_separator(const survey *layout, int64_t *named) {
    table_reader *table = layout->table;
    const char *stated = separator_named(layout->form->separator);
    if (strpbrk(stated, "\"\r\n") != NULL) {
        return fail(DYNEMB_BAD_OPTION, "`separator` cannot hold a quote or a line end");
    }
    bool is_given = layout->options != NULL && options_given(layout->options, "separator");
    int32_t margin = 0;
    if (*stated != '\0' &&
        (is_given || (count_split_rows(layout, stated, &margin) > 0 && margin >= 0))) {
        table->separator = stated;
        *named = find_named_header(layout, MAX_TITLE_ROWS);
        return DYNEMB_OK;
    }
    *named = guess_separator(layout);
    bool is_doubtful = is_spaces(table->separator) ||
                       (*named == 0 && layout->options != NULL && table->separator[0] == ',');
    return is_doubtful ? check_guess(table) : DYNEMB_OK;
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

/* For a top row of unknown names. What `header` said of an earlier table of edges holds as long as
 * it cannot cost this one a row. */
static header_guess judge_top(const survey *layout, text_cursor below) {
    int32_t earlier = layout->options != NULL ? layout->form->header : HEADER_AUTO;
    header_guess guess = guess_header(layout->table, below);
    return guess == GUESS_DOUBT && earlier == HEADER_NO ? GUESS_DATA : guess;
}

static dynemb_status find_header(const survey *layout) {
    table_reader *table = layout->table;
    int64_t named = 0;
    dynemb_status status = choose_separator(layout, &named);
    if (status != DYNEMB_OK) {
        return status;
    }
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
        guess = named > 0 ? GUESS_HEADER : judge_top(layout, below);
        if (guess == GUESS_DOUBT || (guess == GUESS_HEADER && rival > 0)) {
            return refuse_doubt(layout, rival);
        }
    }
    table->has_header = guess == GUESS_HEADER;
    if (table->has_header) {
        table->may_repeat_header = count_values(&table->top) < table->top.count;
        table->input.cursor = below;
    }
    return DYNEMB_OK;
}

dynemb_status table_open_in_form(table_reader *table, const char *path, const table_kind *kind,
                                 const dynemb_options *options, const input_form *form) {
    *table = (table_reader){.separator = " "};
    table->top = row_take(&table->pool);
    table->row = row_take(&table->pool);
    table->ahead = row_take(&table->pool);
    dynemb_status status = input_file_open(&table->input, path, form->encoding, &table->pool);
    /* A list of names has no options, and its names may look like anything. */
    bool is_list = kind->least_cells == 1;
    if (status == DYNEMB_OK) {
        status = refuse_foreign_bytes(&table->input, !is_list);
    }
    if (status == DYNEMB_OK) {
        status = preamble_read(table);
    }
    if (status == DYNEMB_OK && !is_list) {
        status = refuse_foreign_text(table);
    }
    int32_t header = options != NULL ? options->header : HEADER_AUTO;
    if (status == DYNEMB_OK) {
        status = find_header(
            &(survey){table, kind, options, form, table->banner.is_matrix ? HEADER_NO : header});
    }
    if (status == DYNEMB_OK && !is_list && form->ids != IDS_TEXT) {
        status = refuse_bracketed_rows(table);
    }
    table->is_csv = strcmp(table->separator, ",") == 0 || strcmp(table->separator, ";") == 0 ||
                    path_ends_with(path, ".csv") || path_ends_with(path, ".csv.gz");
    return status;
}

dynemb_status table_open(table_reader *table, const char *path, const table_kind *kind,
                         const dynemb_options *options) {
    static const input_form plain = {0};
    return table_open_in_form(table, path, kind, options, &plain);
}
