/* Adds a batch of rows to a sequence. A fit extends one that has no snapshots, so fits and updates
 * cut time alike. The steps, in order: */
#ifndef DYNEMB_INGEST_APPEND_STEPS_H
#define DYNEMB_INGEST_APPEND_STEPS_H

#include "ingest/append.h"

enum { NO_SLOT = -1, NO_NODE = -1 };

typedef struct {
    const dynemb_sequence *past;
    const row_batch *batch;
    int32_t late; /* the option */
    append_report report;
    dynemb_sequence *next;
    int32_t *numbers; /* by node of the batch: its number in `next`, or NO_NODE */
    int32_t *slots;   /* by row: its index in next->snapshots, or NO_SLOT */
} append_job;

/* Makes `next`, with enough snapshots, and sets `slots`. Applies the rule for late rows, and counts
 * the rows in the tallies, the timeline and the report. Nodes of `past` must have `numbers`. */
dynemb_status append_place_rows(append_job *job);

/* Gives `next` its nodes, `known` and features, and completes `numbers`. */
dynemb_status append_number_nodes(append_job *job);

/* Refuses running totals that give a pair at two times of one period, since those would add up. */
dynemb_status append_check_totals(const append_job *job);

/* Builds the snapshots that took rows. */
dynemb_status append_build_snapshots(append_job *job);

#endif
