/* The three tasks of the RNNE paper: classify, reconstruct and hidden (docs/evaluation.md). */
#ifndef DYNEMB_EVALUATE_STATIC_TASKS_H
#define DYNEMB_EVALUATE_STATIC_TASKS_H

#include "base/progress.h"
#include "evaluate/report.h"

/* Fits a model to the first snapshot of a series and updates it with each later one, adding rows
 * for it and for a baseline as it goes. `labels` are read only by the task classify. */
dynemb_status evaluate_static(const dynemb_sequence *sequence, const dynemb_edges *labels,
                              const dynemb_options *options, progress_sink progress,
                              dynemb_report *report);

#endif
