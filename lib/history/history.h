/* What is remembered of every event so far (docs/forecasts.md). An event is taken in constant time,
 * and memory follows the nodes and the distinct pairs.
 *
 * Times are in periods since the timeline's origin: see history_time. A late event counts at its
 * own time everywhere but in `recent`, the followers and `latest`, which leave it out.
 *
 * In a `directed` history a pair is ordered, and a node has one role as a sender and another as a
 * receiver. Otherwise an event counts both ways, the two roles are one, and loops are passed over.
 * A bipartite history is of the second kind, since a node's side tells its role.
 *
 * Records refer to each other by number, so the arrays are used as they are read from a file. */
#ifndef DYNEMB_HISTORY_HISTORY_H
#define DYNEMB_HISTORY_HISTORY_H

#include "base/growing.h"
#include "base/integers.h"
#include "base/random.h"
#include "history/lists.h"
#include "history/trace.h"
#include "sequence/timeline.h"
#include "store/archive.h"

enum {
    RECENT_TARGETS = 7,   /* that a node remembers */
    FOLLOWED_TARGETS = 3, /* of those, which an event counts as coming after */
    LATEST_EVENTS = 4096,
    NOVELTY_RATES = 2
};

typedef enum { SENDER, RECEIVER } node_role;

/* Pairs are numbered as they first appear. Each lies on three chains, which run from newer pairs to
 * older ones and end at -1. Most pairs have one event, and need no trace of their own. */
typedef struct {
    double last;
    int32_t ends[2];        /* by role; if not directed, as in its first event */
    int32_t next_of_end[2]; /* the chain of each end's pairs in that role */
    int32_t next_in_bucket; /* the chain of the hash table */
    float value;            /* of its only event; or negative, and then the bits of `trace` */
} pair_record;

/* A node in one role. */
typedef struct {
    trace events;
    float novelty[NOVELTY_RATES]; /* first events with a partner, decayed to events.last */
    int32_t partners;             /* its distinct pairs... */
    int32_t newest_pair;          /* ...and the start of their chain */
} role_record;

typedef struct {
    list_place ties, followers;
    int32_t latest_place;           /* of its newest entry in the ring, if it is there still */
    int32_t recent[RECENT_TARGETS]; /* its last distinct targets, newest first, then -1 */
} node_record;

typedef struct {
    bool directed, bipartite;
    float rates[RATES]; /* for each period */
    double grain;       /* the step of the clock if events come in batches at its ticks, or 0 */
    double unit;        /* the weight whose value is 1 */

    int64_t events;        /* that were taken */
    double oldest, newest; /* of their times, if there are any */

    growing_array nodes;      /* node_record */
    growing_array roles;      /* role_record: two for each node if directed, else one */
    growing_array damping;    /* float by node: 1 / sqrt(its pairs), or 0 if it has none */
    growing_array members[2]; /* int32_t by side: the nodes that have had an event */
    growing_array pairs;      /* pair_record */
    growing_array traces;     /* trace, for the pairs with several events */
    growing_array buckets;    /* int32_t: the newest pair of each hash chain */
    list_store ties, followers;

    int32_t latest[LATEST_EVENTS]; /* a ring of the last events' ends that can be targets */
    int64_t latest_count;          /* that were ever put in it */

} history;

/* The period that holds a time, plus the share of it that has passed. */
double history_time(const timeline *line, double ticks);

/* Starts an empty history. Its time scales follow the period's length and the clock's grain, and
 * not the span of the first events, which are sorted by time and may be few. Allocates nothing. */
void history_begin(history *past, bool directed, bool bipartite, const timeline *line,
                   const edge_row *events, int64_t count);
void history_release(history *past);

/* Makes room for `events` more events among `nodes` nodes. It changes no answer and no stored byte.
 */
dynemb_status history_reserve(history *past, int32_t nodes, int64_t events);

/* What an event did to its period. */
typedef struct {
    int64_t period;
    bool is_first_in_period; /* of its pair, which is no loop, in one of the pair's last 32 periods
                              */
    bool ends_were_known;    /* if so: whether both nodes had events before that period */
} event_effect;

/* Takes events for which there is room, in the order given. If the history is bipartite, sources
 * are on side 0. `effects` has `count` entries, or is NULL. Cost: O(MAX_TIES + MAX_FOLLOWERS) for
 * each. */
void history_observe(history *past, const timeline *line, const edge_row *events, int64_t count,
                     event_effect *effects);

/* Makes `copy` a history in which node i is renumbered[i], or never was if that is -1. The nodes
 * that stay keep their order. Release the copy after a failure too. */
dynemb_status history_without(const history *past, const int32_t *renumbered, history *copy);

/* A restored history borrows the archive's tensors. It knows at most `nodes` nodes. */
void history_store(const history *past, archive *store);
void history_restore(history *past, archive *store, bool directed, bool bipartite, int32_t nodes);

/* An estimate of the bytes that a history takes. */
int64_t history_memory(int64_t nodes, int64_t pairs);

/* For the history's own files: adds the events of a pair, for which there is room, to all that does
 * not depend on their order. */
void history_absorb(history *past, int32_t source, int32_t target, const trace *events);

/* Puts a node in the ring of the latest. */
void history_note_latest(history *past, int32_t node);

/* ---- Reading. Any number may be given as a node: one that is unknown has no events. ---------- */

static const role_record NO_ROLE = {.newest_pair = -1};
static const node_record NO_NODE = {.recent = {-1, -1, -1, -1, -1, -1, -1}};

INLINED bool history_holds(const history *past, int32_t node) {
    return (uint32_t)node < (uint64_t)past->nodes.count;
}

INLINED const node_record *history_node(const history *past, int32_t node) {
    return history_holds(past, node) ? (const node_record *)past->nodes.data + node : &NO_NODE;
}

INLINED const role_record *history_role(const history *past, int32_t node, node_role role) {
    const role_record *roles = past->roles.data;
    if (!history_holds(past, node)) {
        return &NO_ROLE;
    }
    return past->directed ? &roles[2 * (int64_t)node + role] : &roles[node];
}

INLINED float history_damping(const history *past, int32_t node) {
    return history_holds(past, node) ? ((const float *)past->damping.data)[node] : 0;
}

/* Whether it is too large for the processor's caches, so that fetching ahead pays. */
INLINED bool history_is_large(const history *past) {
    return past->pairs.count > 50000;
}

/* Starts to fetch a node's records. */
INLINED void history_prefetch_node(const history *past, int32_t node) {
    const char *roles = (const char *)history_role(past, node, SENDER);
    __builtin_prefetch(history_node(past, node));
    __builtin_prefetch(&history_node(past, node)->recent[RECENT_TARGETS - 1]);
    __builtin_prefetch(roles);
    __builtin_prefetch(roles + 64);
    __builtin_prefetch(&history_role(past, node, RECEIVER)->newest_pair);
    if (history_holds(past, node)) {
        __builtin_prefetch((const float *)past->damping.data + node);
    }
}

/* A list of node->ties.count entries. */
INLINED const tie *history_ties(const history *past, const node_record *node) {
    return node->ties.count > 0 ? (const tie *)past->ties.entries.data + node->ties.start : NULL;
}

INLINED bool history_keeps_tie(const history *past, const node_record *node, int32_t partner) {
    const tie *ties = history_ties(past, node);
    int32_t found = 0;
    for (int32_t i = 0; i < node->ties.count; i++) {
        found |= ties[i].node == partner;
    }
    return found != 0;
}

INLINED void history_prefetch_ties(const history *past, const node_record *node) {
    for (int32_t i = 0; i < node->ties.count; i += 64 / (int32_t)sizeof(tie)) {
        __builtin_prefetch(history_ties(past, node) + i);
    }
}

/* A list of node->followers.count entries, in no order. */
INLINED const follower *history_followers(const history *past, const node_record *node) {
    const follower *entries = past->followers.entries.data;
    return node->followers.count > 0 ? entries + node->followers.start : NULL;
}

/* The node that entered the ring `age` entries ago. The ring must hold that many. */
INLINED int32_t history_latest(const history *past, int32_t age) {
    return past->latest[(uint64_t)(past->latest_count - 1 - age) % LATEST_EVENTS];
}

/* How many entries ago a node last entered the ring, or -1 if it is not there. */
INLINED int32_t history_latest_age(const history *past, int32_t node) {
    uint32_t place = (uint32_t)history_node(past, node)->latest_place % LATEST_EVENTS;
    bool is_there = place < past->latest_count && past->latest[place] == node;
    return is_there ? (int32_t)((uint64_t)(past->latest_count - 1 - place) % LATEST_EVENTS) : -1;
}

/* `pair` is from 0 to pairs.count - 1. */
INLINED const pair_record *history_pair(const history *past, int32_t pair) {
    return (const pair_record *)past->pairs.data + pair;
}

/* The number of a pair's own trace, or -1 if it has had one event. */
INLINED int32_t pair_trace_number(const pair_record *pair) {
    int32_t bits = 0;
    memcpy(&bits, &pair->value, sizeof bits);
    return bits < 0 ? bits & INT32_MAX : -1;
}

/* A pair of -1 has no events. */
INLINED trace history_pair_trace(const history *past, int32_t pair) {
    if (pair < 0) {
        return (trace){0};
    }
    const pair_record *record = history_pair(past, pair);
    int32_t own = pair_trace_number(record);
    return own < 0 ? trace_of_event(record->last, record->value)
                   : ((const trace *)past->traces.data)[own];
}

/* Walks all the pairs of a node in a role, from the one that appeared last:
 *
 *     for (int32_t pair = history_role(past, node, role)->newest_pair; pair >= 0;
 *          pair = history_next_pair(past, pair, node, role)) */
INLINED int32_t history_next_pair(const history *past, int32_t pair, int32_t node, node_role role) {
    const pair_record *record = history_pair(past, pair);
    return record->next_of_end[past->directed ? role == RECEIVER : record->ends[0] != node];
}

INLINED int32_t pair_partner(const pair_record *pair, int32_t node) {
    return pair->ends[pair->ends[0] == node];
}

/* The hash table grows by one bucket at a time, so it never pauses to rebuild (linear hashing:
 * Litwin, VLDB 1980). Both directions of a pair share a bucket. There must be a bucket. */
INLINED int64_t history_bucket(const history *past, int32_t a, int32_t b) {
    uint64_t key = a < b ? (uint64_t)a << 32 | (uint32_t)b : (uint64_t)b << 32 | (uint32_t)a;
    uint64_t count = (uint64_t)past->buckets.count;
    uint64_t mask = UINT64_MAX >> __builtin_clzll(count);
    uint64_t bucket = random_mix(key) & mask;
    return (int64_t)(bucket < count ? bucket : bucket & (mask >> 1));
}

/* The numbers of two pairs, or -1. They are one pair if the history is not directed. */
typedef struct {
    int32_t forward, reverse;
} pair_numbers;

INLINED pair_numbers history_find(const history *past, int32_t source, int32_t target) {
    pair_numbers found = {-1, -1};
    if (past->buckets.count == 0) {
        return found;
    }
    int32_t pair = ((const int32_t *)past->buckets.data)[history_bucket(past, source, target)];
    for (; pair >= 0; pair = history_pair(past, pair)->next_in_bucket) {
        const int32_t *ends = history_pair(past, pair)->ends;
        found.forward = ends[0] == source && ends[1] == target ? pair : found.forward;
        found.reverse = ends[0] == target && ends[1] == source ? pair : found.reverse;
    }
    if (!past->directed) {
        found.forward = found.reverse = max32(found.forward, found.reverse);
    }
    return found;
}

/* What an event of this weight adds to a trace's sums: log2(1 + weight / unit), within bounds. */
INLINED float history_value(const history *past, double weight) {
    return weight == past->unit ? 1 : (float)fmin(fmax(log2(1 + weight / past->unit), 0.01), 64);
}

/* Which of the RATES each sum of `novelty` decays at. */
INLINED int32_t novelty_rate(int32_t k) {
    return 3 + 2 * k;
}

#endif
