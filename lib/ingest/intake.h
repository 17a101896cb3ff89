/* Taking a batch of rows into a sequence (docs/updates.md). Fits and updates cut time alike.
 *
 *     intake_open      checks the rows and decides on each; changes nothing
 *     intake_prepare   adds their nodes and makes room; nodes_truncate undoes it
 *     intake_commit    takes them; cannot fail
 *
 * So a caller can do other work that may fail between the last two. All three cost what the rows
 * cost, whatever the size of the sequence. */
#ifndef DYNEMB_INGEST_INTAKE_H
#define DYNEMB_INGEST_INTAKE_H

#include "ingest/batch_digest.h"
#include "sequence/sequence.h"

enum { UNNUMBERED = -1 };

/* Weights are added up only when their snapshot is built. Up to this, no sum can overflow then. */
#define MAX_WAITING_WEIGHT 1e290

typedef struct {
    const dynemb_sequence *past;
    const dynemb_options *options;
    const char *max_gap; /* the value in force */
    row_batch batch;
    batch_digests digests;

    growing_array rows; /* those that count, as sorted edge_row in the sequence's terms */
    int32_t *numbers;   /* by node of the batch: its number in the sequence, or UNNUMBERED */
    int32_t *newcomers; /* the nodes of the batch that are new, in the order of their numbers */
    int32_t newcomer_count;
    int32_t *feature_positions[2]; /* by side: where the batch has each of the sequence's */
    timeline time; /* cuts the rows, since it knows their clock; at the end, it has read them */

    bool is_retry;    /* the rows were taken before, and none counts */
    bool takes_batch; /* it has rows that count, or is a new snapshot */
    bool changes;     /* anything does, if only that time has passed */
    bool needs_build; /* a snapshot closes, features change, or some rows cannot wait */
    memory_pool pool;
} intake;

/* The next batch of `past`. `edges` may be NULL or empty, for an `until` that closes a period. It
 * borrows its arguments, and must be released even if this fails.
 * Options: the groups "time" and "update". */
dynemb_status intake_open(intake *job, const dynemb_sequence *past, const dynemb_edges *edges,
                          const dynemb_options *options, const char *max_gap);
void intake_release(intake *job);

static inline row_list intake_rows(const intake *job) {
    return (row_list){job->rows.data, job->rows.count};
}

/* `sequence` is job->past or a copy of it. The job's rows last until the sequence next changes. */
dynemb_status intake_prepare(intake *job, dynemb_sequence *sequence);
void intake_commit(intake *job, dynemb_sequence *sequence);

/* Both of those and sequence_build, with any features, which replace earlier ones. After a failure
 * the sequence can only be freed. */
dynemb_status intake_build(intake *job, dynemb_sequence *sequence, int32_t *first_changed);

/* Refuses rows of another kind than those of `past`. */
dynemb_status intake_check_kind(const dynemb_sequence *past, const dynemb_edges *edges);

/* Refuses a bipartite row that opens with a target, which only a table of pairs can hold. */
dynemb_status intake_check_sides(const dynemb_edges *edges);

/* Refuses a time for which the sequence cannot make a period. */
dynemb_status intake_check_reach(const dynemb_sequence *past, double ticks);

/* ---- The steps of intake_open, once it has a batch that is no retry ----------------------------
 */

/* Runs the others. */
dynemb_status intake_choose_rows(intake *job);

/* Applies the option `late` to rows of closed periods, and to those that overlap earlier batches.
 * These first two steps get the rows sorted by time, and with the batch's own node numbers. */
dynemb_status intake_settle_late_rows(intake *job);

/* Completes `numbers`, and lists the newcomers. */
dynemb_status intake_number_newcomers(intake *job);

/* Before a fit: gives the sequence the features of `edges`, though no values yet. */
dynemb_status intake_start_features(dynemb_sequence *sequence, const dynemb_edges *edges);

/* Sets `feature_positions`, or refuses features other than the fit's. The other two need those, and
 * `numbers`. */
dynemb_status intake_match_features(intake *job);
bool intake_changes_features(const intake *job);
void intake_take_features(const intake *job, dynemb_sequence *sequence);

/* Refuses running totals that give a pair at two times of one period, since those would add up. */
dynemb_status intake_check_totals(const intake *job);

#endif
