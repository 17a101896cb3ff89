/* The rows that a sequence still needs one by one. Their nodes have the sequence's numbers, and
 * their times are in ticks. */
#ifndef DYNEMB_SEQUENCE_ROW_LOG_H
#define DYNEMB_SEQUENCE_ROW_LOG_H

#include "sequence/timeline.h"

/* A view, passed by value. */
typedef struct {
    edge_row *rows;
    int64_t count;
} row_list;

static inline row_list row_list_part(row_list list, int64_t begin, int64_t end) {
    return (row_list){begin > 0 ? list.rows + begin : list.rows, end - begin};
}

/* By time, then source, target and weight. */
int row_compare(const void *left, const void *right);

/* Sorts by time alone, or in the order of row_compare. Cost: O(rows). */
dynemb_status rows_sort_by_time(row_list list);
dynemb_status rows_sort(row_list list);

/* Of rows in order of time, how many lie before `period`. Cost: O(log rows). */
int64_t rows_before(row_list list, const timeline *line, int64_t period);

/* The first `built` rows are in the snapshots, and are sorted. The others wait, as they came. */
typedef struct {
    growing_array rows; /* of edge_row */
    int64_t built;
    double longest_delay; /* no row is older than one before it by more than this */

    /* What the log cannot tell. Both are -DBL_MAX if there is no such time. */
    double complete_from; /* earlier rows are in the snapshots alone, as in a file of format 1 */
    double removed_until; /* up to here, it has lost the rows of removed nodes */
} row_log;

row_log row_log_empty(void);

static inline row_list row_log_all(const row_log *log) {
    return (row_list){log->rows.data, log->rows.count};
}

static inline row_list row_log_waiting(const row_log *log) {
    return row_list_part(row_log_all(log), log->built, log->rows.count);
}

/* The rows from `begin` up to `end`, in a log of their own. */
dynemb_status row_log_copy(row_log *copy, const row_log *log, int64_t begin, int64_t end);

/* Makes room for `count` more rows. `room` receives their place, and holds nothing until the
 * caller has written them and called row_log_extend, which cannot fail. */
dynemb_status row_log_reserve(row_log *log, int64_t count, row_list *room);
void row_log_extend(row_log *log, int64_t count, double newest_before);

/* A sorted copy of the rows at `since` or later, in `pool`. Cost: those rows, if few came late. */
dynemb_status row_log_since(const row_log *log, double since, memory_pool *pool, row_list *recent);

/* Node i becomes renumbered[i], or goes with its rows if that is -1. */
void row_log_renumber(row_log *log, const int32_t *renumbered, double newest);

void row_log_store(const row_log *log, archive *store);
row_log row_log_restore(archive *store, const dynemb_nodes *nodes, const timeline *line);

/* Whether a stored row could have been taken. */
bool row_is_valid(edge_row row, const dynemb_nodes *nodes, const timeline *line);

#endif
