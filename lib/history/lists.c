#include "history/lists.h"

#include "base/limits.h"

_Static_assert(MAX_NODES <= UINT32_MAX / MAX_TIES, "a node and a place fit in one word");

_Static_assert(MAX_TIES < 1 << BLOCK_SIZES && MAX_FOLLOWERS < 1 << BLOCK_SIZES,
               "every size of block has a chain");

dynemb_status lists_reserve(list_store *store, size_t size, int64_t lists, int32_t longest,
                            int64_t added) {
    /* The blocks that a list passes through add up to less than 4 times its final length. */
    int64_t most = min64(min64(added, 2 * lists) * longest, 4 * (store->entries.count + added));
    return growing_reserve(&store->entries, min64(store->entries.count + most, INT32_MAX), size);
}

INLINED char *entry_at(const list_store *store, size_t size, int64_t index) {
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

/* For each word of a block: 255 less the place of its entry if it holds a node, and else 0. */
#define FOUR(entry, place) entry(place), entry((place) + 1), entry((place) + 2), entry((place) + 3)
#define SIXTEEN(entry, place)                                               \
    FOUR(entry, place), FOUR(entry, (place) + 4), FOUR(entry, (place) + 8), \
        FOUR(entry, (place) + 12)
#define TIE_WORDS(place) 255 - (place), 0, 0
#define FOLLOWER_WORDS(place) 255 - (place), 0
static const int32_t TIE_MARKS[] = {SIXTEEN(TIE_WORDS, 0), SIXTEEN(TIE_WORDS, 16)};
static const int32_t FOLLOWER_MARKS[] = {SIXTEEN(FOLLOWER_WORDS, 0), SIXTEEN(FOLLOWER_WORDS, 16),
                                         SIXTEEN(FOLLOWER_WORDS, 32), SIXTEEN(FOLLOWER_WORDS, 48)};
_Static_assert(sizeof TIE_MARKS == MAX_TIES * sizeof(tie) &&
                   sizeof FOLLOWER_MARKS == MAX_FOLLOWERS * sizeof(follower),
               "the marks cover the longest lists");

INLINED int32_t find_in_block(const void *block, const int32_t *marks, size_t bytes, int32_t node) {
    int32_t highest = 0;
    for (size_t i = 0; i < bytes / sizeof node; i++) {
        int32_t word = 0;
        memcpy(&word, (const char *)block + i * sizeof word, sizeof word);
        highest = max32(highest, marks[i] & -(word == node));
    }
    return 255 - highest;
}

/* The place of a node in a list, or one past its end. The whole block is compared in vectors, which
 * is quicker than a loop whose end cannot be guessed. */
INLINED int32_t list_find(const list_store *store, size_t size, const int32_t *marks,
                          int32_t longest, list_place list, int32_t node) {
    if (list.count == 0) {
        return 0;
    }
    const void *block = entry_at(store, size, list.start);
    if (list.count > 16) {
        return list.count > 32 && longest > 32 ? find_in_block(block, marks, 64 * size, node)
                                               : find_in_block(block, marks, 32 * size, node);
    }
    if (list.count > 4) {
        return list.count > 8 ? find_in_block(block, marks, 16 * size, node)
                              : find_in_block(block, marks, 8 * size, node);
    }
    return list.count > 2 ? find_in_block(block, marks, 4 * size, node)
                          : find_in_block(block, marks, 2 * size, node);
}

/* The place of the tie that ranks last in a full list. */
INLINED int32_t weakest_tie(const tie *ties) {
    float priorities[MAX_TIES];
    int32_t nodes[MAX_TIES];
    float lowest = tie_priority(ties[0]);
#pragma omp simd simdlen(16) reduction(min : lowest)
    for (int32_t i = 0; i < MAX_TIES; i++) {
        priorities[i] = tie_priority(ties[i]);
        nodes[i] = ties[i].node;
        lowest = priorities[i] < lowest ? priorities[i] : lowest;
    }
    uint32_t key = UINT32_MAX; /* the lowest node among those, and its place */
#pragma omp simd simdlen(16) reduction(min : key)
    for (int32_t i = 0; i < MAX_TIES; i++) {
        uint32_t own =
            priorities[i] == lowest ? (uint32_t)nodes[i] * MAX_TIES + (uint32_t)i : UINT32_MAX;
        key = own < key ? own : key;
    }
    return (int32_t)(key % MAX_TIES);
}

VECTORISED void ties_put(list_store *store, list_place *list, int32_t node, float strength,
                         float last) {
    tie entry = {node, strength, last};
    int32_t place = list_find(store, sizeof entry, TIE_MARKS, MAX_TIES, *list, node);
    if (place < list->count) {
        ((tie *)store->entries.data)[list->start + place] = entry;
    } else if (list->count < MAX_TIES) {
        tie *added = list_append(store, sizeof entry, list);
        if (added != NULL) {
            *added = entry;
        }
    } else {
        tie *ties = (tie *)store->entries.data + list->start;
        place = weakest_tie(ties);
        ties[place] = tie_ranks_before(entry, ties[place]) ? entry : ties[place];
    }
}

VECTORISED void followers_count(list_store *store, list_place *list, int32_t room, int32_t node,
                                bool is_at_once, uint32_t turn) {
    follower *followers = (follower *)store->entries.data + list->start;
    int32_t count = list->count;
    int32_t place = list_find(store, sizeof(follower), FOLLOWER_MARKS, MAX_FOLLOWERS, *list, node);
    follower fresh = {node, is_at_once, !is_at_once};
    if (place < count) {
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
