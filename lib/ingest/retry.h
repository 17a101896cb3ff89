/* Recognises a batch of rows that a sequence has taken before (docs/updates.md). */
#ifndef DYNEMB_INGEST_RETRY_H
#define DYNEMB_INGEST_RETRY_H

#include "sequence/sequence.h"

/* For rows that have times or snapshot numbers. Where a removal has left that in doubt, the option
 * `late` decides. */
dynemb_status retry_recognise(const dynemb_sequence *past, const row_batch *batch,
                              const batch_receipts *receipts, int32_t late, bool *is_retry);

/* For files that have neither: refuses them if one equals the newest snapshot. */
dynemb_status retry_refuse_unnumbered(const dynemb_sequence *past, const row_batch *batch,
                                      const batch_receipts *receipts);

#endif
