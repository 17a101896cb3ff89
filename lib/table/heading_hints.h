/* What headings of no known role hint at. A hint never picks a column: it only shapes advice, or
 * raises a doubt that an option must settle. */
#ifndef DYNEMB_TABLE_HEADING_HINTS_H
#define DYNEMB_TABLE_HEADING_HINTS_H

#include "table/header_words.h"

/* How much a heading sounds like the time, or like an end, as "Start Station ID" does: 0 if not at
 * all, and more for a likelier one. */
int32_t heading_hints_time(const char *heading);
int32_t heading_hints_end(const char *heading, column_role end);

/* Whether a heading is such as "user", "movieId" or "station_id". */
bool heading_hints_node(const char *heading);

/* Whether it is one such as Gephi's "Type", "Id" and "Label", which nobody gives a time. */
bool heading_rules_out_time(const char *heading);

typedef enum {
    ONE_KIND,        /* source and target; follower and followee; gene_a and gene_b */
    MAYBE_TWO_KINDS, /* two unrelated words */
    TWO_KINDS        /* user and item */
} heading_kinds;

heading_kinds kinds_of_headings(const char *source, const char *target);

/* Whether both name the same thing, as "user" and "UserID" do. */
bool headings_name_one_thing(const char *first, const char *second);

#endif
