/* The task "next": forecasts of single events, under the rules of the Temporal Graph Benchmark
 * (Huang et al., NeurIPS 2023). See docs/evaluation.md. */
#ifndef DYNEMB_EVALUATE_NEXT_EVENTS_H
#define DYNEMB_EVALUATE_NEXT_EVENTS_H

#include "base/progress.h"
#include "evaluate/report.h"

/* Adds only means, which are over the events judged. */
dynemb_status evaluate_next_events(const dynemb_sequence *sequence, const dynemb_options *options,
                                   progress_sink progress, dynemb_report *report);

#endif
