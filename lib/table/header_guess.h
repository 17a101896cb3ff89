/* Tells a header of unknown names from a first row of data, by the rows below it. */
#ifndef DYNEMB_TABLE_HEADER_GUESS_H
#define DYNEMB_TABLE_HEADER_GUESS_H

#include "table/table_reader.h"

/* How many rows are looked at to work out a table's layout. */
enum { SAMPLE_ROWS = 100 };

typedef enum { GUESS_DATA, GUESS_HEADER, GUESS_DOUBT } header_guess;

/* Judges table->top. The rows after it start at `below`. */
header_guess guess_header(table_reader *table, text_cursor below);

#endif
