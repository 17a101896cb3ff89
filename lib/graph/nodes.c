#include "graph/nodes.h"

#include "base/error.h"
#include "base/integers.h"
#include "base/limits.h"
#include "base/random.h"
#include "text/number.h"

#include <stdlib.h>

enum { WORD_BYTES = 8, FEWEST_SLOTS = 16, LOOK_AHEAD = 16 };

/* A name of up to 8 bytes is its own digest, so that finding it reads nothing but its slot. */
typedef struct {
    uint64_t digest;
    uint32_t shape; /* 2 length + side; 0 marks a free slot */
    int32_t node;
} name_slot;

struct dynemb_nodes {
    int32_t count;
    bool bipartite;
    char *text;      /* the names in order, each terminated */
    int64_t *starts; /* count + 1: positions in `text` */
    uint8_t *sides;
    int64_t text_capacity, start_capacity, side_capacity;
    name_slot *slots;   /* open addressing with linear probing, at most 5/8 full */
    int64_t slot_count; /* a power of two */
    uint64_t salt;      /* varies, so that no file can be made to collide; changes no result */
};

/* Up to 8 bytes as a word that differs between any two texts of that length. */
static inline uint64_t pack_bytes(const char *bytes, int64_t length) {
    if (length >= 4) {
        uint32_t head = 0;
        uint32_t tail = 0;
        memcpy(&head, bytes, sizeof head);
        memcpy(&tail, bytes + length - 4, sizeof tail);
        return (uint64_t)head << 32 | tail;
    }
    const uint8_t *byte = (const uint8_t *)bytes;
    return (uint64_t)byte[0] << 16 | (uint64_t)byte[length / 2] << 8 | byte[length - 1];
}

static inline name_slot slot_for(const dynemb_nodes *nodes, int32_t side, node_name name) {
    uint64_t digest = 0;
    int64_t done = 0;
    for (; name.length - done > WORD_BYTES; done += WORD_BYTES) {
        digest = random_mix(digest ^ nodes->salt ^ pack_bytes(name.bytes + done, WORD_BYTES));
    }
    digest ^= pack_bytes(name.bytes + done, name.length - done);
    return (name_slot){digest, (uint32_t)(2 * name.length + (nodes->bipartite ? side : 0)), -1};
}

/* Where the search for a name starts. */
static inline uint64_t home_of(const dynemb_nodes *nodes, name_slot wanted) {
    return random_mix((wanted.digest ^ nodes->salt) + wanted.shape) &
           ((uint64_t)nodes->slot_count - 1);
}

void nodes_prefetch(const dynemb_nodes *nodes, int32_t side, node_name name) {
    __builtin_prefetch(&nodes->slots[home_of(nodes, slot_for(nodes, side, name))]);
}

/* The slot that holds the name, or else the free one where it belongs. */
static inline name_slot *probe(const dynemb_nodes *nodes, name_slot wanted, node_name name) {
    uint64_t mask = (uint64_t)nodes->slot_count - 1;
    for (uint64_t place = home_of(nodes, wanted);; place++) {
        name_slot *slot = &nodes->slots[place & mask];
        if (slot->shape == 0 ||
            (slot->digest == wanted.digest && slot->shape == wanted.shape &&
             (name.length <= WORD_BYTES ||
              memcmp(nodes_name(nodes, slot->node), name.bytes, (size_t)name.length) == 0))) {
            return slot;
        }
    }
}

/* False if an earlier node has the same name. */
static bool index_node(dynemb_nodes *nodes, int32_t node) {
    node_name name = nodes_sized_name(nodes, node);
    name_slot slot = slot_for(nodes, nodes->sides[node], name);
    slot.node = node;
    name_slot *place = probe(nodes, slot, name);
    bool is_new = place->shape == 0;
    *place = slot;
    return is_new;
}

static bool index_from(dynemb_nodes *nodes, int32_t first) {
    bool are_new = true;
    for (int32_t node = first; node < nodes->count; node++) {
        int32_t later = min32(node + LOOK_AHEAD, nodes->count - 1);
        nodes_prefetch(nodes, nodes->sides[later], nodes_sized_name(nodes, later));
        are_new &= index_node(nodes, node);
    }
    return are_new;
}

/* Makes room for `count` nodes in all, whose names take `text_size` bytes. */
static dynemb_status reserve(dynemb_nodes *nodes, int64_t count, int64_t text_size) {
    if (count > MAX_NODES) {
        return fail(DYNEMB_OVER_LIMIT, "there are more nodes than the limit of %d", MAX_NODES);
    }
    if (memory_reserve(&nodes->text, &nodes->text_capacity, text_size + 1, 1) != DYNEMB_OK ||
        memory_reserve(&nodes->sides, &nodes->side_capacity, count + 1, 1) != DYNEMB_OK ||
        memory_reserve(&nodes->starts, &nodes->start_capacity, count + 1, sizeof(int64_t)) !=
            DYNEMB_OK) {
        return DYNEMB_NO_MEMORY;
    }
    int64_t slot_count = nodes->slot_count > 0 ? nodes->slot_count : FEWEST_SLOTS;
    while (5 * slot_count < 8 * count) {
        slot_count *= 2;
    }
    if (slot_count > nodes->slot_count) {
        name_slot *slots = memory_zeroed(slot_count, sizeof *slots);
        if (slots == NULL) {
            return DYNEMB_NO_MEMORY;
        }
        free(nodes->slots);
        nodes->slots = slots;
        nodes->slot_count = slot_count;
        index_from(nodes, 0);
    }
    return DYNEMB_OK;
}

static dynemb_nodes *create_with_room(bool bipartite, int64_t count, int64_t text_size) {
    dynemb_nodes *nodes = memory_zeroed(1, sizeof *nodes);
    if (nodes == NULL || reserve(nodes, count, text_size) != DYNEMB_OK) {
        nodes_free(nodes);
        return NULL;
    }
    nodes->bipartite = bipartite;
    nodes->salt = random_mix((uintptr_t)nodes);
    nodes->starts[0] = 0;
    return nodes;
}

dynemb_nodes *nodes_create(bool bipartite) {
    return create_with_room(bipartite, 0, 0);
}

void nodes_free(dynemb_nodes *nodes) {
    if (nodes != NULL) {
        free(nodes->text);
        free(nodes->starts);
        free(nodes->sides);
        free(nodes->slots);
        free(nodes);
    }
}

dynemb_nodes *nodes_copy(const dynemb_nodes *nodes, int32_t count) {
    dynemb_nodes *copy = create_with_room(nodes->bipartite, count, nodes->starts[count]);
    if (copy == NULL) {
        return NULL;
    }
    copy->count = count;
    memcpy(copy->text, nodes->text, (size_t)nodes->starts[count]);
    memcpy(copy->starts, nodes->starts, ((size_t)count + 1) * sizeof *nodes->starts);
    memcpy(copy->sides, nodes->sides, (size_t)count);
    index_from(copy, 0);
    return copy;
}

/* There must be room for it. */
static void append_name(dynemb_nodes *nodes, int32_t side, node_name name) {
    int64_t start = nodes->starts[nodes->count];
    memcpy(nodes->text + start, name.bytes, (size_t)name.length);
    nodes->text[start + name.length] = '\0';
    nodes->sides[nodes->count] = (uint8_t)(nodes->bipartite ? side : 0);
    nodes->starts[++nodes->count] = start + name.length + 1;
}

dynemb_status nodes_add_from(dynemb_nodes *nodes, const dynemb_nodes *others, const int32_t *picks,
                             int32_t count) {
    int32_t first = nodes->count;
    int64_t text_size = nodes->starts[first];
    for (int32_t i = 0; i < count; i++) {
        text_size += nodes_sized_name(others, picks[i]).length + 1;
    }
    dynemb_status status = reserve(nodes, (int64_t)first + count, text_size);
    for (int32_t i = 0; status == DYNEMB_OK && i < count; i++) {
        append_name(nodes, others->sides[picks[i]], nodes_sized_name(others, picks[i]));
    }
    index_from(nodes, first);
    return status;
}

int32_t nodes_find(const dynemb_nodes *nodes, int32_t side, node_name name) {
    if (name.length == 0 || name.length > MAX_NAME_BYTES) {
        return -1;
    }
    const name_slot *slot = probe(nodes, slot_for(nodes, side, name), name);
    return slot->shape != 0 ? slot->node : -1;
}

dynemb_status nodes_check_name(node_name name) {
    if (name.length == 0) {
        return fail(DYNEMB_BAD_DATA, "a node's name is empty; give it one or remove the row");
    }
    if (name.length > MAX_NAME_BYTES) {
        return fail(DYNEMB_OVER_LIMIT, "the name '%.40s...' is longer than the limit of %d bytes",
                    name.bytes, MAX_NAME_BYTES);
    }
    if (memchr(name.bytes, '\0', (size_t)name.length) != NULL) {
        return fail(DYNEMB_BAD_DATA, "the name '%.40s...' holds a NUL byte; names must be text",
                    name.bytes);
    }
    return DYNEMB_OK;
}

dynemb_status nodes_add(dynemb_nodes *nodes, int32_t side, node_name name, int32_t *node) {
    *node = nodes_find(nodes, side, name);
    if (*node >= 0) {
        return DYNEMB_OK;
    }
    dynemb_status status = nodes_check_name(name);
    if (status == DYNEMB_OK) {
        status = reserve(nodes, nodes->count + 1, nodes->starts[nodes->count] + name.length + 1);
    }
    if (status == DYNEMB_OK) {
        *node = nodes->count;
        append_name(nodes, side, name);
        index_node(nodes, *node);
    }
    return status;
}

/* Names were indexed in order, so taking them out in reverse leaves no hole in a run of slots. */
void nodes_truncate(dynemb_nodes *nodes, int32_t count) {
    for (; nodes->count > count; nodes->count--) {
        node_name name = nodes_sized_name(nodes, nodes->count - 1);
        *probe(nodes, slot_for(nodes, nodes->sides[nodes->count - 1], name), name) = (name_slot){0};
    }
}

const char *nodes_name(const dynemb_nodes *nodes, int32_t node) {
    return nodes->text + nodes->starts[node];
}

node_name nodes_sized_name(const dynemb_nodes *nodes, int32_t node) {
    return (node_name){nodes_name(nodes, node), nodes->starts[node + 1] - nodes->starts[node] - 1};
}

bool nodes_are_bipartite(const dynemb_nodes *nodes) {
    return nodes->bipartite;
}

const uint8_t *nodes_sides(const dynemb_nodes *nodes) {
    return nodes->sides;
}

dynemb_status nodes_check_side(const dynemb_nodes *nodes, int32_t side) {
    if (nodes->bipartite && side != DYNEMB_SOURCE_SIDE && side != DYNEMB_TARGET_SIDE) {
        return fail(DYNEMB_BAD_ARGUMENT, "a side is 0 (sources) or 1 (targets), not %d", side);
    }
    return DYNEMB_OK;
}

void nodes_store(const dynemb_nodes *nodes, archive *store) {
    archive_put_integer(store, "nodes.bipartite", nodes->bipartite);
    archive_put(store, "nodes.names", TENSOR_U8, nodes->starts[nodes->count], 1, nodes->text);
    archive_put(store, "nodes.sides", TENSOR_U8, nodes->count, 1, nodes->sides);
}

dynemb_nodes *nodes_restore(archive *store) {
    int64_t size = ANY_ROWS;
    int64_t count = ANY_ROWS;
    bool bipartite = archive_get_integer(store, "nodes.bipartite", 0, 1) != 0;
    const char *text = archive_get(store, "nodes.names", TENSOR_U8, &size, 1);
    const uint8_t *sides = archive_get(store, "nodes.sides", TENSOR_U8, &count, 1);
    if (!archive_require(store, count <= MAX_NODES && 2 * count <= size, "nodes.names")) {
        return NULL;
    }
    dynemb_nodes *nodes = create_with_room(bipartite, count, size);
    if (nodes == NULL) {
        store->status = DYNEMB_NO_MEMORY;
        return NULL;
    }
    int64_t start = 0;
    bool valid = true;
    for (int32_t expected = 0; valid && expected < count; expected++) {
        node_name name = {text + start, (int64_t)strnlen(text + start, (size_t)(size - start))};
        start += name.length + 1;
        valid = start <= size && sides[expected] <= bipartite && name.length > 0 &&
                name.length <= MAX_NAME_BYTES;
        if (valid) {
            append_name(nodes, sides[expected], name);
        }
    }
    if (!archive_require(store, valid && start == size && index_from(nodes, 0), "nodes.names")) {
        nodes_free(nodes);
        return NULL;
    }
    return nodes;
}

int32_t dynemb_nodes_count(const dynemb_nodes *nodes) {
    return nodes != NULL ? nodes->count : 0;
}

dynemb_status dynemb_nodes_names(const dynemb_nodes *nodes, const char **names, int64_t capacity) {
    if (nodes == NULL || names == NULL) {
        return fail_null("nodes and names");
    }
    dynemb_status status = check_capacity(capacity, nodes->count);
    for (int32_t node = 0; status == DYNEMB_OK && node < nodes->count; node++) {
        names[node] = nodes_name(nodes, node);
    }
    return status;
}

dynemb_status dynemb_nodes_sides(const dynemb_nodes *nodes, int32_t *sides, int64_t capacity) {
    if (nodes == NULL || sides == NULL) {
        return fail_null("nodes and sides");
    }
    dynemb_status status = check_capacity(capacity, nodes->count);
    for (int32_t node = 0; status == DYNEMB_OK && node < nodes->count; node++) {
        sides[node] = nodes->sides[node];
    }
    return status;
}

static dynemb_status find_listed(const dynemb_nodes *nodes, int32_t side, int64_t count,
                                 name_list list, int32_t *rows) {
    dynemb_status status = name_list_check(list, count);
    if (status == DYNEMB_OK) {
        status = nodes_check_side(nodes, side);
    }
    if (status != DYNEMB_OK) {
        return status;
    }
    char digits[NUMBER_TEXT_SIZE];
    int64_t unknown = 0;
    int64_t first_unknown = 0;
    for (int64_t i = 0; i < count; i++) {
        rows[i] = nodes_find(nodes, side, name_list_get(list, i, digits));
        if (rows[i] < 0 && unknown++ == 0) {
            first_unknown = i;
        }
    }
    if (unknown == 0) {
        return DYNEMB_OK;
    }
    const char *name = name_list_get(list, first_unknown, digits).bytes;
    const char *kind = !nodes->bipartite ? "node" : side == 0 ? "source node" : "target node";
    if (unknown == 1) {
        return fail(DYNEMB_UNKNOWN_NODE, "unknown %s '%.100s'", kind, name);
    }
    return fail(DYNEMB_UNKNOWN_NODE, "unknown %s '%.100s', and %lld more", kind, name,
                (long long)unknown - 1);
}

dynemb_status dynemb_nodes_find(const dynemb_nodes *nodes, int32_t side, int64_t count,
                                const char *const *names, int32_t *rows) {
    if (nodes == NULL || (count > 0 && (names == NULL || rows == NULL))) {
        return fail_null("nodes, names and rows");
    }
    return find_listed(nodes, side, count, (name_list){.texts = names}, rows);
}

dynemb_status dynemb_nodes_find_ids(const dynemb_nodes *nodes, int32_t side, int64_t count,
                                    const int64_t *ids, int32_t *rows) {
    if (nodes == NULL || (count > 0 && (ids == NULL || rows == NULL))) {
        return fail_null("nodes, ids and rows");
    }
    return find_listed(nodes, side, count, (name_list){.ids = ids}, rows);
}
