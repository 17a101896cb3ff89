/* Two rules for a source's next event that need no learning. They read the rows in order. */
#ifndef DYNEMB_EVALUATE_EVENT_RULES_H
#define DYNEMB_EVALUATE_EVENT_RULES_H

#include "sequence/sequence.h"

/* An end of a row is 2 x its index, plus 1 for the target. Each is kept plus 1, so that 0 is none.
 */
typedef struct {
    row_list rows;
    int32_t nodes;
    bool is_symmetric;  /* an event goes both ways */
    double window;      /* in ticks */
    int64_t seen, aged; /* the rows that were read, and of those the ones before the window */
    int64_t chained;    /* the rows in `sent_before`: those seen, and those of the present time */
    int64_t *last_chained; /* by node: its latest end as a source among those... */
    int64_t *last_sent;    /* ...and among those seen */
    int64_t *sent_before;  /* by end: the one before it of the same node */
    int64_t *last_visit;   /* by node: its latest end as a target */
    int64_t *visits;       /* by node: in the window */
} event_rules;

/* Borrows the sequence's rows. A failure is left in the pool. */
event_rules event_rules_take(memory_pool *pool, const dynemb_sequence *sequence);

/* Makes the time of this row the present, and reads the rows before it. Rows must ascend. */
void event_rules_advance(event_rules *rules, int64_t row);

/* Sets marks[target] for each event that the source has at the present time. Cost: those events. */
void event_rules_mark_present(const event_rules *rules, int32_t source, bool mark, bool *marks);

/* Each writes a score for every node. Recency ranks by when the source last went to the target,
 * then by when anyone did. Popularity ranks by the target's events within one period's length. */
void event_rules_recency(const event_rules *rules, int32_t source, double *scores);
void event_rules_popularity(const event_rules *rules, double *scores);

#endif
