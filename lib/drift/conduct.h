/* What each node did in a step, beside what was expected of it, and the surprises that follow.
 * In a directed network, a "node" here is one node's sending half or its receiving half. */
#ifndef DYNEMB_DRIFT_CONDUCT_H
#define DYNEMB_DRIFT_CONDUCT_H

#include "drift/drift.h"
#include "drift/habits.h"

/* SHIFT is MOVE among the strong links alone, where any partner that was not strong lately is new.
 */
typedef enum { MOVE, SHIFT, FAN_OUT, VOLUME, SILENCE, MEASURES } measure;

/* A node is idle if it was active in none of this many steps, and regular if it was in all. */
enum { RECENT_STEPS = 4 };

typedef struct {
    int32_t row;                   /* in the current step's snapshot, or -1 */
    int32_t degrees[RECENT_STEPS]; /* newest first */
    float log_weights; /* summed over its active steps: the log of a link's mean weight, in units */
} node_activity;

/* Of log(1 + a count), over some nodes. */
typedef struct {
    double sum, nodes;
} log_mean;

typedef struct {
    const tie_table *ties;
    habit_book all, strong; /* the second is unused unless `has_shift` */
    bool has_shift;
    bool *known_before;      /* nodes */
    node_activity *activity; /* nodes */

    double level[PEER_CLASSES]; /* by group: how much of its recent degree a regular has now */
    log_mean
        strangers[PEER_CLASSES]; /* of the idle and the new that were active in earlier steps */
    log_mean degrees[2];         /* by side: of all that were active in earlier steps */
    log_mean next_strangers[PEER_CLASSES], next_degrees[2]; /* the same, with this step */
} conduct_book;

typedef struct {
    contact_counts by_peers, strong_by_peers; /* from habits_count */
    contact_counts contacts, strong;          /* the same, with the node's own expectations */
    double weight, expected_weight;           /* in the step's unit */
    double expected_degree;                   /* of a regular node */
    float surprises[MEASURES];
} conduct;

/* Starts at step 0, of at least one. Its memory is in the ties' pool, where a failure is left. */
void conduct_open(conduct_book *book, const drift_input *input, tie_table *ties);

/* Whether the node is active in this step or was in the one before. Others have no conduct. */
bool conduct_is_judged(const conduct_book *book, int32_t node);

int32_t conduct_class(const conduct_book *book, int32_t node);

/* Unless `blame` is NULL, ties to partners with more of it than the node are left out. A silence is
 * the node's own, whoever its partners were. */
conduct conduct_of(const conduct_book *book, int32_t node, const float *blame);

/* Adds the current step to the node's record, given its conduct with no blame. */
void conduct_record(conduct_book *book, int32_t node, const conduct *done);

/* Moves to the next step, once every judged node is recorded. Cost: O(nodes + ties). */
void conduct_advance(conduct_book *book);

/* As habits_tally_peers. */
void conduct_tally_peers(conduct_book *book, const float *blame);

#endif
