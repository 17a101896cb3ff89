/* What a sequence remembers of the rows it has taken, so that none is counted twice. */
#ifndef DYNEMB_SEQUENCE_LEDGER_H
#define DYNEMB_SEQUENCE_LEDGER_H

#include "base/sort.h"
#include "sequence/batch.h"

enum { MAX_RECEIPTS = 1024 };

/* Digests of a set of rows, in any order. */
typedef struct {
    uint64_t full;      /* of names, times and weights; 0 once a node has been removed */
    uint64_t anonymous; /* of times and weights */
} receipt;

/* Start from {0}. */
typedef struct {
    receipt *receipts; /* the latest MAX_RECEIPTS, oldest first */
    int64_t receipt_count;
    keyed_item *newest_rows; /* the distinct rows at the newest time, while its period is open */
    int64_t newest_count;
    int64_t removed_nodes; /* how many there have been */
} row_ledger;

/* The receipts of one batch: for all of it and, if its rows have no times, for each of its last
 * snapshots, newest first. */
typedef struct {
    receipt whole;
    receipt parts[MAX_RECEIPTS - 1]; /* not yet tied to their snapshots' numbers */
    int32_t part_count;
    bool parts_are_complete;
    bool keeps_empty_parts; /* an empty file is a snapshot; a gap in a column is nothing */
    double newest;
} batch_receipts;

void ledger_release(row_ledger *ledger);
dynemb_status ledger_copy(row_ledger *copy, const row_ledger *ledger);

/* The batch must not be empty. */
dynemb_status ledger_digest(batch_receipts *receipts, const row_batch *batch);

typedef enum { MATCH_NONE, MATCH_ANONYMOUS, MATCH_FULL } receipt_match;

receipt_match ledger_match_batch(const row_ledger *ledger, const batch_receipts *receipts);

/* Compares one of the batch's snapshots with the rows that were given the number `ticks`. */
receipt_match ledger_match_part(const row_ledger *ledger, const batch_receipts *receipts,
                                int32_t part, double ticks);

dynemb_status ledger_add_batch(row_ledger *ledger, const batch_receipts *receipts);

/* A row as an item of `newest_rows`. Its direction counts: a reply is no repeat. */
static inline keyed_item ledger_row(int32_t source, int32_t target, double weight) {
    return (keyed_item){.key = (uint64_t)source << 32 | (uint64_t)target, .weight = weight};
}

bool ledger_has_newest_row(const row_ledger *ledger, keyed_item row);
dynemb_status ledger_add_newest_rows(row_ledger *ledger, const keyed_item *rows, int64_t count);

/* Follows a removal (old node -> new node or -1), and drops each digest of names. */
void ledger_renumber(row_ledger *ledger, const int32_t *renumbered, int32_t removed);

void ledger_store(const row_ledger *ledger, archive *store);
void ledger_restore(row_ledger *ledger, archive *store, int32_t node_count);

#endif
