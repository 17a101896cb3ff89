/* Numbers new nodes by the snapshot that first names them, then by side, then by name (shorter
 * first, then by bytes). So the order of rows is immaterial, and each snapshot's nodes come before
 * any that only later ones name. */
#include "ingest/append_steps.h"

#include "base/integers.h"

enum { UNNAMED = INT32_MAX, KEY_BYTES = 8 };

/* For each node of the batch: the first snapshot that names it, next->count if it has only
 * features, or UNNAMED. */
static void find_first_slots(const append_job *job, int32_t *first_slots) {
    const dynemb_edges *edges = job->batch->edges;
    for (int32_t node = 0; node < dynemb_nodes_count(edges->nodes); node++) {
        first_slots[node] = edges_features(edges, node) != NULL ? job->next->count : UNNAMED;
    }
    for (int64_t i = 0; i < edges->count; i++) {
        int32_t slot = job->slots[i];
        if (slot != NO_SLOT) {
            const edge_row *row = &edges->rows[i];
            first_slots[row->source] = min32(first_slots[row->source], slot);
            first_slots[row->target] = min32(first_slots[row->target], slot);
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
static int32_t sort_newcomers(const append_job *job, const int32_t *first_slots, keyed_item *items,
                              keyed_item *scratch) {
    const dynemb_nodes *given = job->batch->edges->nodes;
    int32_t count = 0;
    for (int32_t node = 0; node < dynemb_nodes_count(given); node++) {
        if (job->numbers[node] == NO_NODE && first_slots[node] != UNNAMED) {
            uint64_t group = (uint64_t)first_slots[node] << 1 | nodes_sides(given)[node];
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

static dynemb_status add_newcomers(append_job *job, const int32_t *first_slots, memory_pool *work) {
    const dynemb_nodes *given = job->batch->edges->nodes;
    keyed_item *items = pool_take(work, dynemb_nodes_count(given), sizeof *items);
    keyed_item *scratch = pool_take(work, dynemb_nodes_count(given), sizeof *scratch);
    int32_t *newcomers = pool_take(work, dynemb_nodes_count(given), sizeof *newcomers);
    if (work->failed) {
        return DYNEMB_NO_MEMORY;
    }
    int32_t count = sort_newcomers(job, first_slots, items, scratch);
    int32_t first = dynemb_nodes_count(job->next->nodes);
    for (int32_t i = 0; i < count; i++) {
        newcomers[i] = (int32_t)items[i].index;
        job->numbers[newcomers[i]] = first + i;
    }
    return nodes_add_from(job->next->nodes, given, newcomers, count);
}

static void count_known(const append_job *job, const int32_t *first_slots) {
    dynemb_sequence *next = job->next;
    for (int32_t node = 0; node < dynemb_nodes_count(job->batch->edges->nodes); node++) {
        int32_t slot = first_slots[node];
        if (slot < next->count) {
            next->known[slot] = max32(next->known[slot], job->numbers[node] + 1);
        }
    }
    for (int32_t t = 1; t < next->count; t++) {
        next->known[t] = max32(next->known[t], next->known[t - 1]);
    }
}

static dynemb_status take_features(append_job *job) {
    const dynemb_edges *edges = job->batch->edges;
    matrix old = job->past->features;
    dynemb_status status = sequence_take_features(job->next, old, old.width);
    for (int32_t node = 0; status == DYNEMB_OK && node < dynemb_nodes_count(edges->nodes); node++) {
        const float *values = edges_features(edges, node);
        if (values != NULL) {
            real *row = matrix_row(job->next->features, job->numbers[node]);
            for (int32_t i = 0; i < old.width; i++) {
                job->report.changed |= row[i] != (real)values[i];
                row[i] = (real)values[i];
            }
        }
    }
    return status;
}

dynemb_status append_number_nodes(append_job *job) {
    const dynemb_nodes *old = job->past->nodes;
    int32_t given = dynemb_nodes_count(job->batch->edges->nodes);
    memory_pool work = {0};
    int32_t *first_slots = pool_take(&work, given, sizeof *first_slots);
    job->next->nodes = nodes_copy(old, dynemb_nodes_count(old));
    dynemb_status status = job->next->nodes == NULL ? DYNEMB_NO_MEMORY : pool_status(&work);
    if (status == DYNEMB_OK) {
        find_first_slots(job, first_slots);
        status = add_newcomers(job, first_slots, &work);
    }
    if (status == DYNEMB_OK) {
        count_known(job, first_slots);
        status = take_features(job);
    }
    pool_release(&work);
    return status;
}
