/* What a pair's score rests on, in terms that a person can check against the events. */
#ifndef DYNEMB_FORECAST_EVIDENCE_H
#define DYNEMB_FORECAST_EVIDENCE_H

#include "forecast/reach.h"

/* `time` is a history_time, and `last_time` comes in ticks. `scratch` starts from zeros, and may be
 * used again while the history stays as it is. Cost: O(MAX_REACH). */
dynemb_evidence evidence_of_pair(const history *past, const timeline *line, double time,
                                 int32_t source, int32_t target, reach *scratch);

#endif
