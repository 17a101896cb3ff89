/* What the ending of an output's path promises. */
#ifndef DYNEMB_TABLE_OUTPUT_PATH_H
#define DYNEMB_TABLE_OUTPUT_PATH_H

#include "dynemb.h"

/* DYNEMB_BAD_OPTION if other programs would take a file of that name for something other than a
 * table of text. */
dynemb_status check_table_ending(const char *path);

#endif
