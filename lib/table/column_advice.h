/* Refuses a table whose roles are in doubt, and suggests the options that its headings and first
 * rows point to. Messages leave the place to the caller. `table` is NULL for a frame. */
#ifndef DYNEMB_TABLE_COLUMN_ADVICE_H
#define DYNEMB_TABLE_COLUMN_ADVICE_H

#include "table/edge_columns.h"

dynemb_status refuse_unnamed_columns(const table_row *top, table_reader *table, bool holds_pairs);

/* `columns` has the roles found so far. */
dynemb_status refuse_unknown_ends(const table_row *header, const edge_columns *columns,
                                  table_reader *table, bool holds_pairs);
dynemb_status refuse_unknown_time(const table_row *header, const edge_columns *columns,
                                  table_reader *table);

dynemb_status refuse_rivals(const table_row *header, int32_t first, int32_t second,
                            column_role role, table_reader *table);

/* Refuses the current row if the roles cut its time in two, or take a time for a node. */
dynemb_status check_time_is_whole(table_reader *table, const edge_columns *columns);

#endif
