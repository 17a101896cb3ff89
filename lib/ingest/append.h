/* A sequence that follows from an earlier one, which is left as it was (docs/time.md). */
#ifndef DYNEMB_INGEST_APPEND_H
#define DYNEMB_INGEST_APPEND_H

#include "sequence/sequence.h"

typedef struct {
    bool already_applied;  /* the rows were a retry, and nothing changed */
    bool changed;          /* anything did, if only that a period closed */
    int32_t first_changed; /* the first snapshot that took rows or is new; the count if none */
    int64_t rows_added;    /* late rows that were merged included */
} append_report;

/* The snapshots of `past`, under the same `first` and with any rows that belong to them, and then
 * the new ones. Nodes keep their numbers, and new ones follow. Features that are given replace
 * earlier ones. `edges` may be NULL or
 * empty, for an `until` that closes a period. `next` is made even if nothing changed.
 * Options: the groups "time" and "update". Cost: O(rows + the size of `past`). */
dynemb_status sequence_append(const dynemb_sequence *past, const dynemb_edges *edges,
                              const dynemb_options *options, dynemb_sequence **next,
                              append_report *report);

/* `past` without some nodes and their names, edges and features. `renumbered` gives each node its
 * new number, in the same order, or -1. */
dynemb_status sequence_remove_nodes(const dynemb_sequence *past, const int32_t *renumbered,
                                    dynemb_sequence **next);

#endif
