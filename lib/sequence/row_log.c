#include "sequence/row_log.h"

#include "base/integers.h"

#include <float.h>

enum { ROW_WORDS = sizeof(edge_row) / sizeof(int64_t) };

row_log row_log_empty(void) {
    return (row_log){.complete_from = -DBL_MAX, .removed_until = -DBL_MAX};
}

dynemb_status row_log_reserve(row_log *log, int64_t count, row_list *room) {
    int64_t held = log->rows.count;
    dynemb_status status = growing_reserve(&log->rows, held + count, sizeof(edge_row));
    if (status == DYNEMB_OK) {
        *room = row_list_part(row_log_all(log), held, held + count);
    }
    return status;
}

void row_log_extend(row_log *log, int64_t count, double newest_before) {
    const edge_row *rows = log->rows.data;
    double longest_delay = log->longest_delay;
    for (int64_t i = log->rows.count; i < log->rows.count + count; i++) {
        double delay = newest_before - rows[i].time;
        longest_delay = delay > longest_delay ? delay : longest_delay;
        newest_before = delay < 0 ? rows[i].time : newest_before;
    }
    log->rows.count += count;
    log->longest_delay = longest_delay;
}

dynemb_status row_log_copy(row_log *copy, const row_log *log, int64_t begin, int64_t end) {
    *copy = (row_log){.built = max64(0, min64(log->built, end) - begin),
                      .complete_from = log->complete_from,
                      .removed_until = log->removed_until};
    row_list room;
    dynemb_status status = row_log_reserve(copy, end - begin, &room);
    if (status == DYNEMB_OK && end > begin) {
        memcpy(room.rows, row_log_all(log).rows + begin, (size_t)room.count * sizeof(edge_row));
        row_log_extend(copy, room.count, -DBL_MAX);
    }
    return status;
}

dynemb_status row_log_since(const row_log *log, double since, memory_pool *pool, row_list *recent) {
    row_list all = row_log_all(log);
    int64_t begin = all.count;
    /* Twice the delay, so that its rounding cannot matter. */
    while (begin > 0 && all.rows[begin - 1].time + 2 * log->longest_delay >= since) {
        begin--;
    }
    *recent = (row_list){pool_take(pool, all.count - begin, sizeof(edge_row)), 0};
    for (int64_t i = begin; i < all.count && !pool->failed; i++) {
        if (all.rows[i].time >= since) {
            recent->rows[recent->count++] = all.rows[i];
        }
    }
    return pool->failed ? DYNEMB_NO_MEMORY : rows_sort(*recent);
}

void row_log_renumber(row_log *log, const int32_t *renumbered, double newest) {
    row_list all = row_log_all(log);
    int64_t built = log->built;
    log->rows.count = log->built = 0;
    log->removed_until = newest;
    for (int64_t i = 0; i < all.count; i++) {
        edge_row row = all.rows[i];
        row.source = renumbered[row.source];
        row.target = renumbered[row.target];
        if (row.source >= 0 && row.target >= 0) {
            all.rows[log->rows.count++] = row;
            log->built += i < built;
        }
    }
}

void row_log_store(const row_log *log, archive *store) {
    archive_put(store, "log.rows", TENSOR_I64, log->rows.count, ROW_WORDS, log->rows.data);
    archive_put_integer(store, "log.built", log->built);
    archive_put_double(store, "log.complete_from", log->complete_from);
    archive_put_double(store, "log.removed_until", log->removed_until);
}

bool row_is_valid(edge_row row, const dynemb_nodes *nodes, const timeline *line) {
    uint32_t count = (uint32_t)dynemb_nodes_count(nodes);
    return (uint32_t)row.source < count && (uint32_t)row.target < count &&
           row.time >= line->oldest && row.time <= line->newest && row.weight >= 0 &&
           row.weight <= DBL_MAX &&
           (!nodes_are_bipartite(nodes) || (nodes_sides(nodes)[row.source] == DYNEMB_SOURCE_SIDE &&
                                            nodes_sides(nodes)[row.target] == DYNEMB_TARGET_SIDE));
}

row_log row_log_restore(archive *store, const dynemb_nodes *nodes, const timeline *line) {
    int64_t count = ANY_ROWS;
    row_log log = {.rows = archive_get_growing(store, "log.rows", TENSOR_I64, &count, ROW_WORDS)};
    log.built = archive_get_integer(store, "log.built", 0, count);
    log.complete_from = archive_get_double(store, "log.complete_from");
    log.removed_until = archive_get_double(store, "log.removed_until");
    bool valid = store->status == DYNEMB_OK;
    for (int64_t i = 0; valid && i < count; i++) {
        valid = row_is_valid(row_log_all(&log).rows[i], nodes, line);
    }
    if (!archive_require(store, valid, "log.rows")) {
        return row_log_empty();
    }
    log.rows.count = 0;
    row_log_extend(&log, count, -DBL_MAX);
    return log;
}
