/* Runs the task that the options name, and sums it up. */
#include "evaluate/backtest.h"
#include "evaluate/next_events.h"
#include "evaluate/static_tasks.h"
#include "options/options.h"

dynemb_status dynemb_evaluate(const dynemb_sequence *sequence, const dynemb_edges *labels,
                              const dynemb_options *options, dynemb_progress progress,
                              void *context, dynemb_report **report) {
    if (sequence == NULL || report == NULL) {
        return fail_null("sequence and report");
    }
    dynemb_report *made = memory_zeroed(1, sizeof *made);
    if (made == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    dynemb_options resolved;
    options_resolve(&resolved, options);
    progress_sink sink = {progress, context};
    dynemb_status status =
        resolved.task == TASK_FORECAST ? backtest_run(sequence, &resolved, sink, made)
        : resolved.task == TASK_NEXT   ? evaluate_next_events(sequence, &resolved, sink, made)
                                       : evaluate_static(sequence, labels, &resolved, sink, made);
    if (status == DYNEMB_OK && resolved.task != TASK_NEXT) {
        report_add_means(made);
    }
    status = status == DYNEMB_OK ? made->status : status;
    if (status == DYNEMB_OK) {
        *report = made;
    } else {
        dynemb_report_free(made);
    }
    return status;
}
