/* The fast way through a file of edges. Most rows have no quotes, padding or odd values, and are
 * read where they lie in the window. Any other row is left to the general reader, which would give
 * the same result for these. */
#ifndef DYNEMB_TABLE_PLAIN_ROWS_H
#define DYNEMB_TABLE_PLAIN_ROWS_H

#include "table/edge_feed.h"

enum { MAX_PLAIN_COLUMNS = 64 };

/* Feeds the plain rows of `width` cells that come next, and moves the table past them. The general
 * reader must have taken such a row already. `count` receives how many. */
dynemb_status plain_rows_feed(table_reader *table, const edge_columns *columns, int32_t width,
                              edge_feed *feed, int64_t *count);

#endif
