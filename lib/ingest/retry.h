/* Recognises a batch of rows that a sequence has taken before (docs/updates.md). */
#ifndef DYNEMB_INGEST_RETRY_H
#define DYNEMB_INGEST_RETRY_H

#include "ingest/intake.h"

/* Sets job->is_retry, by the batch's id if it has one, and else by its digests. It refuses what
 * they leave in doubt: an untimed file that equals the newest snapshot and, unless the option
 * `late` decides, rows that a removal has made unrecognisable. */
dynemb_status retry_recognise(intake *job);

/* False if the sequence shows that it never took this row between two of its nodes. `read` is its
 * log from the row's time on, or from earlier. */
bool retry_may_have_read(const dynemb_sequence *past, row_list read, edge_row row);

#endif
