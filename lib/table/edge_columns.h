/* Which column of a table of edges or pairs plays which role. */
#ifndef DYNEMB_TABLE_EDGE_COLUMNS_H
#define DYNEMB_TABLE_EDGE_COLUMNS_H

#include "options/options.h"
#include "table/header_words.h"
#include "table/table_reader.h"

typedef struct {
    int32_t of[EDGE_ROLES]; /* by role: a column, or -1 */
    int32_t needed;         /* cells that a row must have */
    bool is_open_ended;     /* a row may have more cells than the first one */
} edge_columns;

const char *edge_role_name(column_role role);

/* Whether the row's names make it a header. Options: the group "reading", here and below. */
bool is_edge_header(const table_row *row, const dynemb_options *options);

/* Columns are found in two steps: from the option `columns`, and then from the table's top row.
 * For `pairs`, they are the source and the target alone. */
dynemb_status edge_columns_start(edge_columns *columns, const dynemb_options *options, bool pairs);
dynemb_status edge_columns_finish(edge_columns *columns, const dynemb_options *options, bool pairs,
                                  const table_row *top, bool is_header);

#endif
