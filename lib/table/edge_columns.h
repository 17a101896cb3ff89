/* Which column of a table of edges or pairs plays which role. */
#ifndef DYNEMB_TABLE_EDGE_COLUMNS_H
#define DYNEMB_TABLE_EDGE_COLUMNS_H

#include "graph/input_form.h"
#include "table/header_words.h"
#include "table/table_reader.h"

enum { MAX_TIME_PARTS = 8 };

typedef struct {
    int32_t of[EDGE_ROLES];               /* by role: a column, or -1 */
    int32_t time_parts;                   /* the columns that the time spans; 0 if there is none */
    int32_t time_columns[MAX_TIME_PARTS]; /* the first is of[ROLE_TIME] */
    int32_t needed;                       /* cells that a row must have */
    int32_t listed;                       /* columns that were given a role or _ by position */
} edge_columns;

/* What the roles depend on, beside the table's top row. Options win over `earlier`, which wins
 * over the usual words. */
typedef struct {
    const dynemb_options *options; /* the group "reading" */
    const column_form *earlier;    /* a model's fit, or the table before */
    bool follows_model;
    bool holds_pairs;    /* only the source and the target are wanted */
    table_reader *table; /* for advice from its rows; NULL for a frame */
} column_rules;

const char *edge_role_name(column_role role);

/* Whether the row's names make it a header. */
bool is_edge_header(const table_row *row, const dynemb_options *options);

/* The fewest cells that a row can have, as far as is known before the table is seen. */
dynemb_status edge_columns_least(const column_rules *rules, int32_t *least);

dynemb_status edge_columns_find(edge_columns *columns, const column_rules *rules,
                                const table_row *top, bool is_header);

/* ROLE_UNKNOWN for a column that is not used. */
column_role edge_columns_role(const edge_columns *columns, int32_t column);

/* The roles as the option `columns` takes them, cut short if need be. */
void edge_columns_list(const edge_columns *columns, char text[OPTION_TEXT_SIZE]);

/* `header` is NULL if the table has none. */
void edge_columns_record(const edge_columns *columns, const dynemb_options *options,
                         const table_row *header, int32_t width, column_form *form);

#endif
