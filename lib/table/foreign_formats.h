/* Files that are not tables, but that people may well hand over as one. Each is refused by name,
 * with a way to convert it. */
#ifndef DYNEMB_TABLE_FOREIGN_FORMATS_H
#define DYNEMB_TABLE_FOREIGN_FORMATS_H

#include "table/table_reader.h"

/* By the file's first bytes. `takes_encoding` is false if that option does not reach the file. */
dynemb_status refuse_foreign_bytes(const input_file *input, bool takes_encoding);

/* By its first line that is not a comment: JSON, XML, and the graph formats of other programs. */
dynemb_status refuse_foreign_text(const table_reader *table);

/* By its first row of data, once split: printed tuples or lists, such as "(8, 29)". */
dynemb_status refuse_bracketed_rows(table_reader *table);

#endif
