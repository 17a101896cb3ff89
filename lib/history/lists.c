#include "history/lists.h"

_Static_assert(MAX_TIES < 1 << BLOCK_SIZES && MAX_FOLLOWERS < 1 << BLOCK_SIZES,
               "every size of block has a chain");

dynemb_status lists_reserve(list_store *store, size_t size, int64_t lists, int32_t longest,
                            int64_t added) {
    /* The blocks that a list passes through add up to less than 4 times its final length. */
    int64_t most = min64(min64(added, 2 * lists) * longest, 4 * (store->entries.count + added));
    return growing_reserve(&store->entries, min64(store->entries.count + most, INT32_MAX), size);
}

static char *entry_at(const list_store *store, size_t size, int64_t index) {
    return (char *)store->entries.data + (size_t)index * size;
}

/* The start of a block of zeros, or -1. A chain that leaves the array, as one in a forged file may,
 * ends there. */
static int32_t take_block(list_store *store, size_t size, int32_t capacity) {
    int32_t *vacant = &store->vacant[__builtin_ctz((uint32_t)capacity)];
    int64_t start = (int64_t)*vacant - 1;
    if (start >= 0 && start + capacity <= store->entries.count) {
        memcpy(vacant, entry_at(store, size, start) + sizeof(int32_t), sizeof *vacant);
    } else if (store->entries.count + capacity <= store->entries.capacity &&
               store->entries.count + capacity <= INT32_MAX) {
        start = store->entries.count;
        store->entries.count += capacity;
    } else {
        return -1;
    }
    memset(entry_at(store, size, start), 0, (size_t)capacity * size);
    return (int32_t)start;
}

static void vacate_block(list_store *store, size_t size, int32_t start, int32_t capacity) {
    int32_t *vacant = &store->vacant[__builtin_ctz((uint32_t)capacity)];
    memset(entry_at(store, size, start), 0, (size_t)capacity * size);
    memcpy(entry_at(store, size, start) + sizeof(int32_t), vacant, sizeof *vacant);
    *vacant = start + 1;
}

void *list_append(list_store *store, size_t size, list_place *list) {
    if (list->count == list_capacity(list->count)) {
        int32_t start = take_block(store, size, list_capacity(list->count + 1));
        if (start < 0) {
            return NULL;
        }
        if (list->count > 0) {
            memmove(entry_at(store, size, start), entry_at(store, size, list->start),
                    (size_t)list->count * size);
            vacate_block(store, size, list->start, list->count);
        }
        list->start = start;
    }
    return entry_at(store, size, list->start + list->count++);
}

INLINED bool ranks_before(tie a, tie b) {
    return tie_priority(a) > tie_priority(b) ||
           (tie_priority(a) == tie_priority(b) && a.node > b.node);
}

void ties_put(list_store *store, list_place *list, tie entry) {
    tie *ties = (tie *)store->entries.data + list->start;
    int32_t place = 0;
    while (place < list->count && ties[place].node != entry.node) {
        place++;
    }
    if (place == list->count) {
        if (place < MAX_TIES && list_append(store, sizeof(tie), list) != NULL) {
            ties = (tie *)store->entries.data + list->start;
        } else if (place == 0 || !ranks_before(entry, ties[--place])) {
            return;
        }
    }
    for (; place > 0 && ranks_before(entry, ties[place - 1]); place--) {
        ties[place] = ties[place - 1];
    }
    ties[place] = entry;
}

VECTORISED void followers_count(list_store *store, list_place *list, int32_t room, int32_t node,
                                bool is_at_once, uint32_t turn) {
    follower *followers = (follower *)store->entries.data + list->start;
    int32_t count = list->count;
    int32_t place = -1;
#pragma omp simd reduction(max : place)
    for (int32_t i = 0; i < count; i++) {
        place = max32(place, followers[i].node == node ? i : -1);
    }
    follower fresh = {node, is_at_once, !is_at_once};
    if (place >= 0) {
        uint16_t *times = is_at_once ? &followers[place].at_once : &followers[place].soon;
        *times = (uint16_t)min32(*times + 1, UINT16_MAX);
    } else if (count < min32(room, MAX_FOLLOWERS) || count < list_capacity(count)) {
        follower *added = list_append(store, sizeof(follower), list);
        if (added != NULL) {
            *added = fresh;
        }
    } else {
        follower *worn = &followers[turn & (uint32_t)(count - 1)];
        if (worn->at_once + worn->soon <= 1) {
            *worn = fresh;
        } else if (worn->soon > worn->at_once) {
            worn->soon--;
        } else {
            worn->at_once--;
        }
    }
}
