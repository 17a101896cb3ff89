/* The words that headers use, in any letter case and with any punctuation. */
#ifndef DYNEMB_TABLE_HEADER_WORDS_H
#define DYNEMB_TABLE_HEADER_WORDS_H

#include "table/table_row.h"

typedef enum {
    ROLE_SOURCE,
    ROLE_TARGET,
    ROLE_TIME,
    ROLE_SNAPSHOT,
    ROLE_WEIGHT,
    EDGE_ROLES, /* how many come before */
    ROLE_NODE = EDGE_ROLES,
    ROLE_LABEL,
    ROLE_SIDE,
    ROLE_UNKNOWN
} column_role;

/* Whether a list of words, each followed by a space, has the first `length` bytes of `word`. */
bool is_listed(const char *list, const char *word, size_t length);

/* "FromNodeId", "src_ip" and "Sender" all give ROLE_SOURCE. */
column_role role_of_heading(const char *heading);

/* The same, but "label_2" counts as "label". */
column_role role_of_stem(const char *heading);

/* The first column whose heading has this role, or -1. */
int32_t find_role(const table_row *header, column_role role);

/* The column with this heading, or -1. One spelled exactly so wins over another letter case. */
int32_t find_heading(const table_row *header, const char *heading);

/* Whether `text` has a role, or is a word such as "user", "item_2" or "u" that often heads a
 * column but might also name a node. */
bool is_heading_word(const char *text);

/* Whether `text` is such a word for a column of nodes, and has no number. */
bool is_node_heading(const char *text);

/* In a table with one node to a row: the column headed as "node" is, or else the first if its
 * heading is such as "user". -1 if there is neither. */
int32_t find_node_column(const table_row *header);

/* Whether `text` starts as a number or a date does, or stands for a missing one, as "n/a" does. */
bool looks_like_value(const char *text);

/* How many of the row's cells look like values. */
int32_t count_values(const table_row *row);

#endif
