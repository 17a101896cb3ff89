/* First lines that describe a table to other programs: Excel's "sep=;", KONECT's "% bip", and a
 * Matrix Market banner with its sizes. */
#ifndef DYNEMB_TABLE_PREAMBLE_H
#define DYNEMB_TABLE_PREAMBLE_H

#include "table/table_reader.h"

/* Fills table->banner, and moves past these lines and any blank rows and comments. */
dynemb_status preamble_read(table_reader *table);

#endif
