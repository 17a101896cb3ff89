/* Numbers new nodes by the snapshot that first names them, then by side, then by name (shorter
 * first, then by bytes). So the order of rows is immaterial, and each snapshot's nodes come before
 * any that only later ones name. */
#include "ingest/intake.h"

#include "base/integers.h"
#include "base/sort.h"

enum { NO_ROWS = MAX_SNAPSHOTS, UNNAMED = INT32_MAX, KEY_BYTES = 8 };

/* For each node of the batch: the first snapshot that names it, NO_ROWS or UNNAMED. */
static void find_first_snapshots(const intake *job, int32_t *firsts) {
    const dynemb_edges *edges = job->batch.edges;
    const dynemb_sequence *past = job->past;
    for (int32_t node = 0; node < dynemb_nodes_count(edges->nodes); node++) {
        firsts[node] =
            edges_features(edges, node) != NULL || node < edges->declared_nodes ? NO_ROWS : UNNAMED;
    }
    row_list list = intake_rows(job);
    for (int64_t i = 0; i < list.count;) {
        int64_t period = max64(timeline_period(&job->time, list.rows[i].time), past->first);
        int32_t t = (int32_t)(period - past->first);
        for (int64_t end = rows_before(list, &job->time, period + 1); i < end; i++) {
            const edge_row *row = &list.rows[i];
            firsts[row->source] = min32(firsts[row->source], t);
            firsts[row->target] = min32(firsts[row->target], t);
        }
    }
}

/* Sorts nodes whose names have one length by those names, from their last bytes to their first. */
static void sort_by_name(const dynemb_nodes *nodes, keyed_item *items, keyed_item *scratch,
                         int64_t count) {
    int64_t length = nodes_sized_name(nodes, (int32_t)items[0].index).length;
    for (int64_t end = length; end > 0; end -= KEY_BYTES) {
        for (int64_t i = 0; i < count; i++) {
            const char *name = nodes_name(nodes, (int32_t)items[i].index);
            uint64_t key = 0;
            for (int64_t at = max64(0, end - KEY_BYTES); at < end; at++) {
                key = key << 8 | (uint8_t)name[at];
            }
            items[i].key = key;
        }
        sort_by_key(items, scratch, count);
    }
}

/* Lists the batch's new nodes in their order, and returns how many there are. */
static int32_t sort_newcomers(const intake *job, const int32_t *firsts, keyed_item *items,
                              keyed_item *scratch) {
    const dynemb_nodes *given = job->batch.edges->nodes;
    int32_t count = 0;
    for (int32_t node = 0; node < dynemb_nodes_count(given); node++) {
        if (job->numbers[node] == UNNUMBERED && firsts[node] != UNNAMED) {
            uint64_t group = (uint64_t)firsts[node] << 1 | nodes_sides(given)[node];
            uint64_t length = (uint64_t)nodes_sized_name(given, node).length;
            items[count++] = (keyed_item){.key = group << 32 | length, .index = node};
        }
    }
    sort_by_key(items, scratch, count);
    for (int32_t begin = 0, end = 0; begin < count; begin = end) {
        while (end < count && items[end].key == items[begin].key) {
            end++;
        }
        sort_by_name(given, items + begin, scratch, end - begin);
    }
    return count;
}

dynemb_status intake_number_newcomers(intake *job) {
    int32_t given = dynemb_nodes_count(job->batch.edges->nodes);
    memory_pool work = {0};
    int32_t *firsts = pool_take(&work, given, sizeof *firsts);
    keyed_item *items = pool_take(&work, given, sizeof *items);
    keyed_item *scratch = pool_take(&work, given, sizeof *scratch);
    job->newcomers = pool_take(&job->pool, given, sizeof *job->newcomers);
    dynemb_status status = work.failed ? DYNEMB_NO_MEMORY : pool_status(&job->pool);
    if (status == DYNEMB_OK) {
        find_first_snapshots(job, firsts);
        job->newcomer_count = sort_newcomers(job, firsts, items, scratch);
    }
    for (int32_t i = 0; i < job->newcomer_count; i++) {
        job->newcomers[i] = (int32_t)items[i].index;
        job->numbers[job->newcomers[i]] = dynemb_nodes_count(job->past->nodes) + i;
    }
    pool_release(&work);
    return status;
}
