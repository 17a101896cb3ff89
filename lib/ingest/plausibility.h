/* Refuses cuts that most likely come from misread times, and names the likely cause. */
#ifndef DYNEMB_INGEST_PLAUSIBILITY_H
#define DYNEMB_INGEST_PLAUSIBILITY_H

#include "sequence/timeline.h"

/* For timed rows with neither `every` nor `snapshots`: gives their span, and suggests a cut.
 * `steps` is from batch_even_steps. */
dynemb_status plausibility_refuse_uncut(const timeline *line, int32_t steps);

/* What seems to be wrong with times that run from `oldest` to `newest`, or else `otherwise`. */
const char *plausibility_likely_cause(const timeline *line, double oldest, double newest,
                                      const char *otherwise);

/* Refuses a fit under `every` whose input, from `oldest` to `newest`, is a single period. */
dynemb_status plausibility_check_spread(const timeline *line, double oldest, double newest);

/* Refuses calendar units for a time that is on no calendar. */
dynemb_status plausibility_check_calendar(const timeline *line, double ticks);

/* Refuses `periods` up to the time `newest` if nine in ten are empty, or if the gaps are those of
 * dates written as numbers, given that at most `filled` are not empty. */
dynemb_status plausibility_check_gaps(const timeline *line, double newest, int64_t periods,
                                      int64_t filled);

#endif
