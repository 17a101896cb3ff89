/* The digests by which a batch is known again. Model files hold them, so their definition is part
 * of the format. */
#ifndef DYNEMB_INGEST_BATCH_DIGEST_H
#define DYNEMB_INGEST_BATCH_DIGEST_H

#include "ingest/batch.h"
#include "sequence/known_batches.h"

/* For all of a batch and, if its rows have no times, for each of its last snapshots. */
typedef struct {
    rows_digest whole;
    rows_digest parts[MAX_DIGESTS - 1]; /* newest first; not yet tied to their snapshots' numbers */
    int32_t part_count;
    bool parts_are_complete;
    bool keeps_empty_parts; /* an empty file is a snapshot; a gap in a column is nothing */
    double newest;
} batch_digests;

/* The batch must not be empty. */
dynemb_status batch_digest(batch_digests *digests, const row_batch *batch, bool is_directed);

uint64_t batch_id_digest(const char *id);

digest_match batch_match(const known_batches *known, const batch_digests *digests);

/* Compares one of the batch's snapshots with the rows that were given the number `ticks`. */
digest_match batch_match_part(const known_batches *known, const batch_digests *digests,
                              int32_t part, double ticks);

void batch_remember(known_batches *known, const batch_digests *digests);

#endif
