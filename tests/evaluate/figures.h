/* Looks a figure up in a report. */
#ifndef DYNEMB_TESTS_FIGURES_H
#define DYNEMB_TESTS_FIGURES_H

#include "evaluate/report.h"

#include <math.h>
#include <string.h>

/* NaN if there is no such row. */
static inline double figure(const dynemb_report *report, int64_t snapshot, const char *method,
                            const char *measure) {
    for (int64_t i = 0; i < report->count; i++) {
        report_row row = report->rows[i];
        if (row.snapshot == snapshot && strcmp(row.method, method) == 0 &&
            strcmp(row.measure, measure) == 0) {
            return row.percent;
        }
    }
    return NAN;
}

#endif
