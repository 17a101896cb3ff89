/* The order of rows, which makes every result independent of the order that they came in. */
#include "base/sort.h"
#include "sequence/row_log.h"

#include <stdlib.h>

enum { SHORT_RUN = 48 }; /* up to here, insertion beats a radix sort */

static inline int compare(const edge_row *a, const edge_row *b) {
    if (a->time != b->time) {
        return a->time < b->time ? -1 : 1;
    }
    if (a->source != b->source) {
        return a->source < b->source ? -1 : 1;
    }
    if (a->target != b->target) {
        return a->target < b->target ? -1 : 1;
    }
    return (a->weight > b->weight) - (a->weight < b->weight);
}

int row_compare(const void *left, const void *right) {
    return compare(left, right);
}

typedef enum { BY_TIME, BY_ENDS, BY_WEIGHT } row_key;

static uint64_t key_of(const edge_row *row, row_key key) {
    return key == BY_ENDS ? (uint64_t)row->source << 32 | (uint64_t)row->target
                          : number_key(key == BY_TIME ? row->time : row->weight);
}

/* Stable. Rows that are in order already cost one pass and no memory. */
static dynemb_status sort_by(row_list list, row_key key) {
    int64_t ordered = 1;
    while (ordered < list.count &&
           key_of(&list.rows[ordered - 1], key) <= key_of(&list.rows[ordered], key)) {
        ordered++;
    }
    if (ordered >= list.count) {
        return DYNEMB_OK;
    }
    memory_pool pool = {0};
    keyed_item *items = pool_take(&pool, list.count, sizeof *items);
    edge_row *moved = pool_take(&pool, list.count, sizeof *moved); /* first, the sort's scratch */
    dynemb_status status = pool_status(&pool);
    if (status == DYNEMB_OK) {
        for (int64_t i = 0; i < list.count; i++) {
            items[i] = (keyed_item){.key = key_of(&list.rows[i], key), .index = i};
        }
        sort_by_key(items, (void *)moved, list.count);
        for (int64_t i = 0; i < list.count; i++) {
            moved[i] = list.rows[items[i].index];
        }
        memcpy(list.rows, moved, (size_t)list.count * sizeof *moved);
    }
    pool_release(&pool);
    return status;
}

static dynemb_status sort_ties(row_list ties) {
    if (ties.count > SHORT_RUN) {
        dynemb_status status = sort_by(ties, BY_WEIGHT);
        return status == DYNEMB_OK ? sort_by(ties, BY_ENDS) : status;
    }
    for (int64_t i = 1; i < ties.count; i++) {
        edge_row row = ties.rows[i];
        int64_t place = i;
        for (; place > 0 && compare(&ties.rows[place - 1], &row) > 0; place--) {
            ties.rows[place] = ties.rows[place - 1];
        }
        ties.rows[place] = row;
    }
    return DYNEMB_OK;
}

dynemb_status rows_sort_by_time(row_list list) {
    return sort_by(list, BY_TIME);
}

dynemb_status rows_sort(row_list list) {
    dynemb_status status = sort_by(list, BY_TIME);
    for (int64_t begin = 0, end = 0; status == DYNEMB_OK && begin < list.count; begin = end) {
        while (end < list.count && list.rows[end].time == list.rows[begin].time) {
            end++;
        }
        status = sort_ties(row_list_part(list, begin, end));
    }
    return status;
}

int64_t rows_before(row_list list, const timeline *line, int64_t period) {
    int64_t low = 0;
    for (int64_t high = list.count; low < high;) {
        int64_t middle = low + (high - low) / 2;
        if (timeline_period(line, list.rows[middle].time) < period) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}
