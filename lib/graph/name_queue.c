#include "graph/name_queue.h"

#include "base/integers.h"

#include <stdlib.h>

/* An index grows to cover an id below this many times the nodes so far, so that it takes about as
 * much memory as the table of names, at most. */
enum { SPARSEST_IDS = 8, FEWEST_IDS = 1024 };

void name_queue_clear(name_queue *queue) {
    queue->count = 0;
    for (int32_t side = 0; side < 2; side++) {
        free(queue->indexes[side].nodes);
        queue->indexes[side] = (id_index){0};
    }
}

static dynemb_status cover_id(id_index *index, int64_t id) {
    int64_t count = min64(max64(id + 1, max64(2 * index->count, FEWEST_IDS)), INT32_MAX);
    int32_t *nodes = memory_zeroed(count, sizeof *nodes);
    if (nodes == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    if (index->count > 0) {
        memcpy(nodes, index->nodes, (size_t)index->count * sizeof *nodes);
    }
    free(index->nodes);
    *index = (id_index){nodes, count};
    return DYNEMB_OK;
}

static node_name name_of_id(int64_t id, char digits[NUMBER_TEXT_SIZE]) {
    return (node_name){digits, number_format_integer(digits, id)};
}

/* Copies a name of 4 to 16 bytes as four words that may overlap, which spares most names two calls
 * to the C library. False if it has another length, or holds a NUL. */
static inline bool copy_short_name(char *text, node_name name) {
    if (name.length < 4 || name.length > 16) {
        return false;
    }
    uint32_t zeros = 0;
    int64_t inner = name.length >= 8 ? 4 : 0;
    const int64_t starts[] = {0, inner, name.length - 4 - inner, name.length - 4};
    for (int32_t i = 0; i < COUNT_OF(starts); i++) {
        uint32_t word = 0;
        memcpy(&word, name.bytes + starts[i], sizeof word);
        memcpy(text + starts[i], &word, sizeof word);
        zeros |= (word - 0x01010101U) & ~word & 0x80808080U;
    }
    return zeros == 0;
}

dynemb_status name_queue_add_text(name_queue *queue, const dynemb_nodes *nodes, int32_t side,
                                  edge_end end) {
    char digits[NUMBER_TEXT_SIZE];
    node_name name =
        end.id != NO_ID && end.name.bytes == NULL ? name_of_id(end.id, digits) : end.name;
    int32_t start = queue->starts[queue->count];
    dynemb_status status = DYNEMB_OK;
    if (!copy_short_name(queue->text + start, name) &&
        (status = nodes_check_name(name)) == DYNEMB_OK) {
        memcpy(queue->text + start, name.bytes, (size_t)name.length);
    }
    if (end.id != NO_ID && end.id < SPARSEST_IDS * (int64_t)dynemb_nodes_count(nodes)) {
        status = cover_id(&queue->indexes[side & queue->target_side], end.id);
    }
    if (status == DYNEMB_OK) {
        nodes_prefetch(nodes, side, name);
        queue->ids[queue->count] = NO_ID;
        queue->starts[++queue->count] = start + (int32_t)name.length;
    }
    return status;
}

dynemb_status name_queue_number(name_queue *queue, dynemb_nodes *nodes, int32_t *numbers) {
    char digits[MAX_WAITING_NAMES][NUMBER_TEXT_SIZE];
    node_name names[MAX_WAITING_NAMES];
    int32_t left[MAX_WAITING_NAMES]; /* the places of those that no index knows */
    int32_t left_count = 0;
    for (int32_t i = 0; i < queue->count; i++) {
        int32_t id = queue->ids[i];
        numbers[i] = id != NO_ID ? queue->indexes[i & queue->target_side].nodes[id] - 1 : -1;
        left[left_count] = i;
        left_count += numbers[i] < 0;
    }
    for (int32_t k = 0; k < left_count; k++) {
        int32_t i = left[k];
        names[k] =
            (node_name){queue->text + queue->starts[i], queue->starts[i + 1] - queue->starts[i]};
        if (queue->ids[i] != NO_ID) {
            names[k] = name_of_id(queue->ids[i], digits[k]);
            nodes_prefetch(nodes, i % 2, names[k]);
        }
    }
    dynemb_status status = DYNEMB_OK;
    for (int32_t k = 0; status == DYNEMB_OK && k < left_count; k++) {
        int32_t i = left[k];
        status = nodes_add(nodes, i % 2, names[k], &numbers[i]);
        if (status == DYNEMB_OK && queue->ids[i] != NO_ID) {
            queue->indexes[i & queue->target_side].nodes[queue->ids[i]] = numbers[i] + 1;
        }
    }
    queue->count = 0;
    return status;
}
