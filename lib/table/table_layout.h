/* Opens a table, and works out from its first rows the separator, any title, and the header. */
#ifndef DYNEMB_TABLE_TABLE_LAYOUT_H
#define DYNEMB_TABLE_TABLE_LAYOUT_H

#include "graph/input_form.h"
#include "table/table_reader.h"

/* What the layout depends on in edges, features, labels or a list. */
typedef struct {
    int32_t least_cells;                                                    /* in a row of data */
    bool (*is_header)(const table_row *row, const dynemb_options *options); /* by its names */
} table_kind;

/* Leaves the table before its first row of data. Close it even if this fails. `options` is NULL if
 * the user has no way to give any. Options: header. */
dynemb_status table_open(table_reader *table, const char *path, const table_kind *kind,
                         const dynemb_options *options);

/* The same, with the encoding and separator of `form`, which must outlast the table. */
dynemb_status table_open_in_form(table_reader *table, const char *path, const table_kind *kind,
                                 const dynemb_options *options, const input_form *form);

#endif
