/* What to expect of each node in a step: what its peers did in that same step, which allows for
 * holidays and growth, corrected by how the node has differed from its peers before. */
#ifndef DYNEMB_DRIFT_HABITS_H
#define DYNEMB_DRIFT_HABITS_H

#include "drift/surprise.h"
#include "drift/ties.h"

/* A node's band is the floor of log2 of its usual degree. Its peer class is its band, or that it
 * has no recent habits, counted apart for each of two sides. */
enum { BANDS = 28, IDLE_CLASS = BANDS, NEW_CLASS, SIDE_CLASSES, PEER_CLASSES = 2 * SIDE_CLASSES };

/* Ties are of one kind if they were linked in as many earlier steps, and agree on the latest. */
enum { TIE_KINDS = 2 * DRIFT_SNAPSHOTS };

/* A node's record over the steps before the current one. */
typedef struct {
    step_set active;
    int32_t least_degree;           /* when active */
    double degrees;                 /* summed */
    double returned, peer_returned; /* summed: its own, and what its peers led us to expect */
    double strangers, peer_strangers;
} node_habit;

/* What a group of adjacent bands did in the current step. */
typedef struct {
    double return_chance[TIE_KINDS];
    double stranger_rate; /* for each unit of usual degree */
} peer_group;

typedef struct {
    const tie_table *ties;
    const step_set *links;  /* the ties' `linked` or `strong` */
    const uint8_t *sides;   /* nodes: 0 or 1; NULL if all are on side 0 */
    const bool *met_before; /* ties: the pairs that are no strangers at their first link; or NULL */
    node_habit *of;         /* nodes */
    int32_t step;
    int32_t group_of[PEER_CLASSES]; /* a group is numbered by the highest class in it */
    peer_group groups[PEER_CLASSES];
} habit_book;

/* Starts at step 0, with no `met_before`. `records` has room for every node. */
void habits_open(habit_book *book, const tie_table *ties, const step_set *links,
                 const uint8_t *sides, node_habit *records);

/* Adds a node's current step to its record, given habits_count's result. */
void habits_record(habit_book *book, int32_t node, contact_counts counts);

/* Moves to the next step, once every node is recorded. Cost: O(nodes + ties). */
void habits_advance(habit_book *book);

/* Finds again what the groups did in this step, without the nodes that have any `blame`, or their
 * ties. Cost: O(nodes + ties). */
void habits_tally_peers(habit_book *book, const float *blame);

/* Whether the node has been active often enough to have habits. */
bool habits_established(const habit_book *book, int32_t node);

/* Whether it was active in the latest step, and in nearly all before. */
bool habits_regular(const habit_book *book, int32_t node);

int32_t habits_active_steps(const node_habit *habit);

/* The mean over the steps in which the node was active; 0 if there are none. */
double habits_usual_degree(const node_habit *habit);

/* For a node that has been active. */
int32_t habits_band(const node_habit *habit);

/* The first of the classes of the node's side. */
static inline int32_t habits_side_classes(const habit_book *book, int32_t node) {
    return book->sides != NULL ? book->sides[node] * SIDE_CLASSES : 0;
}

/* The node's contacts in the current step, and what its peers lead us to expect. Unless `blame` is
 * NULL, ties to partners with more of it than the node are left out. */
contact_counts habits_count(const habit_book *book, int32_t node, const float *blame);

/* Corrects the expectations by the node's record. */
contact_counts habits_personalise(const node_habit *habit, contact_counts counts);

#endif
