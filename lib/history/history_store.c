/* A history in a model file. Its arrays are used where they lie, after one pass that checks every
 * number by which they refer to each other. Chains must run to older pairs, so they end. */
#include "history/history.h"

#include <float.h>

_Static_assert(sizeof(trace) == 56 && sizeof(pair_record) == 32 && sizeof(role_record) == 72 &&
                   sizeof(node_record) == 48 && sizeof(tie) == 12 && sizeof(follower) == 8,
               "records are stored as they are, and have no padding");

/* Records are stored as rows of words, which are as wide as their widest member. */
typedef struct {
    const char *name;
    size_t offset, size;
    tensor_type word;
} stored_array;

static const stored_array ARRAYS[] = {
    {"history.nodes", offsetof(history, nodes), sizeof(node_record), TENSOR_I32},
    {"history.roles", offsetof(history, roles), sizeof(role_record), TENSOR_I64},
    {"history.damping", offsetof(history, damping), sizeof(float), TENSOR_F32},
    {"history.members", offsetof(history, members[0]), sizeof(int32_t), TENSOR_I32},
    {"history.target_members", offsetof(history, members[1]), sizeof(int32_t), TENSOR_I32},
    {"history.pairs", offsetof(history, pairs), sizeof(pair_record), TENSOR_I64},
    {"history.traces", offsetof(history, traces), sizeof(trace), TENSOR_I64},
    {"history.buckets", offsetof(history, buckets), sizeof(int32_t), TENSOR_I32},
    {"history.ties", offsetof(history, ties.entries), sizeof(tie), TENSOR_I32},
    {"history.followers", offsetof(history, followers.entries), sizeof(follower), TENSOR_I32}};

/* Times are within the timeline's 2^60 periods, and so their differences fit a float. */
static const double MAX_TIME = 0x1p61;

static int64_t width_of(const stored_array *kind) {
    return (int64_t)(kind->size / tensor_type_size(kind->word));
}

void history_store(const history *past, archive *store) {
    for (const stored_array *kind = ARRAYS; kind < ARRAYS + COUNT_OF(ARRAYS); kind++) {
        const growing_array *array = (const growing_array *)((const char *)past + kind->offset);
        archive_put(store, kind->name, kind->word, array->count, width_of(kind),
                    array->count > 0 ? array->data : past->latest);
    }

    archive_put(store, "history.rates", TENSOR_F32, RATES, 1, past->rates);
    archive_put(store, "history.vacant_ties", TENSOR_I32, BLOCK_SIZES, 1, past->ties.vacant);
    archive_put(store, "history.vacant_followers", TENSOR_I32, BLOCK_SIZES, 1,
                past->followers.vacant);
    archive_put(store, "history.latest", TENSOR_I32, min64(past->latest_count, LATEST_EVENTS), 1,
                past->latest);
    archive_put_integer(store, "history.latest_count", past->latest_count);
    archive_put_integer(store, "history.events", past->events);
    archive_put_double(store, "history.grain", past->grain);
    archive_put_double(store, "history.unit", past->unit);
    archive_put_double(store, "history.oldest", past->oldest);
    archive_put_double(store, "history.newest", past->newest);
}

static void read_words(archive *store, const char *name, tensor_type type, int64_t count,
                       void *into) {
    const void *words = archive_get(store, name, type, &count, 1);
    if (store->status == DYNEMB_OK && count > 0) {
        memcpy(into, words, (size_t)count * tensor_type_size(type));
    }
}

/* The checks below give 0 or 1 and are joined by &, since branches would slow them. */
INLINED int is_between(int32_t number, int32_t lowest, int64_t end) {
    return (number >= lowest) & (number < end);
}

INLINED int are_between(const int32_t *numbers, int64_t count, int64_t stride, int32_t lowest,
                        int64_t end) {
    int32_t least = INT32_MAX;
    int32_t most = INT32_MIN;
#pragma omp simd reduction(min : least) reduction(max : most)
    for (int64_t i = 0; i < count; i++) {
        least = min32(least, numbers[i * stride]);
        most = max32(most, numbers[i * stride]);
    }
    return count == 0 || (least >= lowest && most < end);
}

/* Whether floats are neither negative, nor so large that sums of them could overflow. */
INLINED int are_amounts(const float *numbers, int32_t count) {
    uint32_t highest = 0; /* as bits, which put negative numbers and NaN above all others */
    for (int32_t i = 0; i < count; i++) {
        uint32_t bits = 0;
        memcpy(&bits, &numbers[i], sizeof bits);
        highest = bits > highest ? bits : highest;
    }
    return highest <= 0x5f000000U; /* 2^63 */
}

INLINED int trace_is_sound(const trace *events) {
    return (fabs(events->last) <= MAX_TIME) & are_amounts(&events->span, 1) &
           are_amounts(&events->gap, 1) & are_amounts(events->sums, RATES);
}

INLINED int list_is_sound(list_place list, int32_t longest, const list_store *store) {
    return is_between(list.count, 0, longest + 1) && list.start >= 0 &&
           (int64_t)list.start + list_capacity(list.count) <= store->entries.count;
}

VECTORISED static bool nodes_are_sound(const history *past) {
    int64_t nodes = past->nodes.count;
    if (past->roles.count != (past->directed ? 2 : 1) * nodes || past->damping.count != nodes) {
        return false;
    }
    int holds = 1;
    for (int32_t node = 0; node < nodes; node++) {
        const node_record *record = history_node(past, node);
        float damping = history_damping(past, node);
        holds &= list_is_sound(record->ties, MAX_TIES, &past->ties) &
                 list_is_sound(record->followers, MAX_FOLLOWERS, &past->followers) &
                 (damping >= 0) & (damping <= 1);
        for (int32_t i = 0; i < RECENT_TARGETS; i++) {
            holds &= is_between(record->recent[i], -1, nodes);
        }
    }
    const role_record *roles = past->roles.data;
    for (int64_t i = 0; i < past->roles.count; i++) {
        holds &= trace_is_sound(&roles[i].events) & are_amounts(roles[i].novelty, NOVELTY_RATES) &
                 is_between(roles[i].partners, 0, past->pairs.count + 1) &
                 is_between(roles[i].newest_pair, -1, past->pairs.count);
    }
    for (int32_t side = 0; side < 2; side++) {
        holds &= are_between(past->members[side].data, past->members[side].count, 1, 0, nodes);
    }
    return holds &&
           are_between(past->latest, min64(past->latest_count, LATEST_EVENTS), 1, 0, nodes);
}

VECTORISED static bool pairs_are_sound(const history *past) {
    int64_t count = past->pairs.count;
    if (count > INT32_MAX || past->buckets.count != count || past->traces.count > count ||
        (count > 0) != (past->events > 0)) {
        return false;
    }
    int holds = are_between(past->buckets.data, count, 1, -1, count);
    for (int32_t pair = 0; pair < count; pair++) {
        const pair_record *record = history_pair(past, pair);
        int32_t own = pair_trace_number(record);
        holds &= is_between(record->ends[0], 0, past->nodes.count) &
                 is_between(record->ends[1], 0, past->nodes.count) &
                 is_between(record->next_of_end[0], -1, pair) &
                 is_between(record->next_of_end[1], -1, pair) &
                 is_between(record->next_in_bucket, -1, pair) & (fabs(record->last) <= MAX_TIME) &
                 (own < past->traces.count) & ((own >= 0) | are_amounts(&record->value, 1));
    }
    const trace *traces = past->traces.data;
    for (int64_t i = 0; i < past->traces.count; i++) {
        holds &= trace_is_sound(&traces[i]) & (traces[i].count > 0);
    }
    return holds;
}

VECTORISED static bool lists_are_sound(const history *past) {
    const tie *ties = past->ties.entries.data;
    int holds = past->ties.entries.count <= INT32_MAX && past->followers.entries.count <= INT32_MAX;
    for (int64_t i = 0; i < past->ties.entries.count; i++) {
        holds &= is_between(ties[i].node, 0, past->nodes.count) &
                 (fabsf(ties[i].last) <= (float)MAX_TIME) & (ties[i].strength >= 0) &
                 (ties[i].strength <= FLT_MAX);
    }
    return holds && are_between(past->followers.entries.data, past->followers.entries.count,
                                sizeof(follower) / sizeof(int32_t), 0, past->nodes.count);
}

void history_restore(history *past, archive *store, bool directed, bool bipartite, int32_t nodes) {
    const int64_t most_events = INT64_MAX / 4;
    *past = (history){.directed = directed && !bipartite, .bipartite = bipartite};
    for (const stored_array *kind = ARRAYS; kind < ARRAYS + COUNT_OF(ARRAYS); kind++) {
        int64_t rows = ANY_ROWS;
        *(growing_array *)((char *)past + kind->offset) =
            archive_get_growing(store, kind->name, kind->word, &rows, width_of(kind));
    }
    past->latest_count = archive_get_integer(store, "history.latest_count", 0, most_events);
    past->events = archive_get_integer(store, "history.events", 0, most_events);
    past->grain = archive_get_double(store, "history.grain");
    past->unit = archive_get_double(store, "history.unit");
    past->oldest = archive_get_double(store, "history.oldest");
    past->newest = archive_get_double(store, "history.newest");

    read_words(store, "history.rates", TENSOR_F32, RATES, past->rates);
    read_words(store, "history.vacant_ties", TENSOR_I32, BLOCK_SIZES, past->ties.vacant);
    read_words(store, "history.vacant_followers", TENSOR_I32, BLOCK_SIZES, past->followers.vacant);
    read_words(store, "history.latest", TENSOR_I32, min64(past->latest_count, LATEST_EVENTS),
               past->latest);
    bool scales_hold = are_amounts(past->rates, RATES) && past->rates[LASTING] == 0 &&
                       past->grain >= 0 && past->grain <= 1 && past->unit > 0 &&
                       past->unit <= DBL_MAX && fabs(past->oldest) <= 2 * MAX_TIME &&
                       fabs(past->newest) <= MAX_TIME;
    if (archive_require(store, scales_hold, "history.rates") &&
        archive_require(store, past->nodes.count <= nodes && nodes_are_sound(past),
                        "history.nodes") &&
        archive_require(store, pairs_are_sound(past), "history.pairs")) {
        archive_require(store, lists_are_sound(past), "history.ties");
    }
}
