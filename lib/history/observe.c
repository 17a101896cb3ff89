/* Taking events into a history that has room for them. */
#include "history/history.h"

INLINED node_record *node_at(history *past, int32_t node) {
    return (node_record *)past->nodes.data + node;
}

INLINED role_record *role_at(history *past, int32_t node, node_role role) {
    return (role_record *)past->roles.data + (past->directed ? 2 * (int64_t)node + role : node);
}

static void add_nodes_through(history *past, int32_t last) {
    for (int32_t node = (int32_t)past->nodes.count; node <= last; node++) {
        *node_at(past, node) = NO_NODE;
        *role_at(past, node, SENDER) = *role_at(past, node, RECEIVER) = NO_ROLE;
        ((float *)past->damping.data)[node] = 0;
    }
    past->nodes.count = past->damping.count = last + 1;
    past->roles.count = (past->directed ? 2 : 1) * past->nodes.count;
}

/* The bucket whose pairs are shared out when bucket number `added` comes. */
INLINED int64_t bucket_to_split(int64_t added) {
    return added - ((int64_t)1 << (63 - __builtin_clzll((uint64_t)added)));
}

/* Adds a bucket, and moves to it the pairs that now belong there. Both chains keep their order. */
static void add_bucket(history *past) {
    enum { SPLITS_AHEAD = 8 };
    int32_t *buckets = past->buckets.data;
    pair_record *pairs = past->pairs.data;
    int64_t added = past->buckets.count++;
    buckets[added] = -1;
    if (added == 0) {
        return;
    }
    if (added > 2 * SPLITS_AHEAD) {
        int32_t far = buckets[bucket_to_split(added + 2 * SPLITS_AHEAD) % added];
        int32_t near = buckets[bucket_to_split(added + SPLITS_AHEAD) % added];
        __builtin_prefetch(&pairs[max32(far, 0)]);
        __builtin_prefetch(&pairs[max32(pairs[max32(near, 0)].next_in_bucket, 0)]);
    }
    int32_t *tails[2] = {&buckets[bucket_to_split(added)], &buckets[added]};
    for (int32_t pair = *tails[0]; pair >= 0; pair = pairs[pair].next_in_bucket) {
        bool moves = history_bucket(past, pairs[pair].ends[0], pairs[pair].ends[1]) == added;
        *tails[moves] = pair;
        tails[moves] = &pairs[pair].next_in_bucket;
    }
    *tails[0] = *tails[1] = -1;
}

/* Puts a new pair at the start of the chain of one of its ends. */
INLINED void join_pair(history *past, int32_t pair, node_role end) {
    pair_record *record = (pair_record *)past->pairs.data + pair;
    int32_t node = record->ends[end];
    role_record *role = role_at(past, node, end);
    record->next_of_end[end] = role->newest_pair;
    role->newest_pair = pair;
    role->partners += role->partners < INT32_MAX;

    float *damping = (float *)past->damping.data + node;
    if (*damping == 0) {
        growing_array *members = &past->members[past->bipartite && end == RECEIVER];
        ((int32_t *)members->data)[members->count++] = node;
    }
    float others = past->directed ? (float)role_at(past, node, !end)->partners : 0;
    *damping = 1 / sqrtf((float)role->partners + others);
}

/* The pair's own trace, which is made from its only event, or from none, if it has no trace yet. */
INLINED trace *own_trace(history *past, int32_t pair, bool is_new) {
    pair_record *record = (pair_record *)past->pairs.data + pair;
    trace *traces = past->traces.data;
    if (pair_trace_number(record) < 0) {
        int32_t bits = (int32_t)past->traces.count | INT32_MIN;
        traces[past->traces.count++] =
            is_new ? (trace){0} : trace_of_event(record->last, record->value);
        memcpy(&record->value, &bits, sizeof bits);
    }
    return &traces[pair_trace_number(record)];
}

INLINED float total_value(const history *past, const pair_record *pair) {
    int32_t own = pair_trace_number(pair);
    return own < 0 ? pair->value : ((const trace *)past->traces.data)[own].sums[LASTING];
}

INLINED int32_t add_pair(history *past, int32_t source, int32_t target) {
    add_bucket(past);
    int32_t pair = (int32_t)past->pairs.count++;
    int32_t *bucket = (int32_t *)past->buckets.data + history_bucket(past, source, target);
    ((pair_record *)past->pairs.data)[pair] =
        (pair_record){.ends = {source, target}, .next_in_bucket = *bucket};
    *bucket = pair;
    join_pair(past, pair, SENDER);
    join_pair(past, pair, RECEIVER);
    return pair;
}

INLINED void add_to_role(const history *past, role_record *role, const trace *events) {
    float fading[RATES];
    trace_merge(&role->events, events, past->rates, fading);
    for (int32_t k = 0; k < NOVELTY_RATES; k++) {
        float left = role->novelty[k] * fading[novelty_rate(k)];
        role->novelty[k] = left > 1e-10F ? left : 0; /* clear of denormals */
    }
}

/* Counts a first event with a partner, or with a `sign` of -1 takes that back. */
INLINED void add_novelty(const history *past, role_record *role, double time, float sign) {
    float age = (float)(role->events.last - time);
    for (int32_t k = 0; k < NOVELTY_RATES; k++) {
        float left = age > 0 ? (float)real_exp(-age * past->rates[novelty_rate(k)]) : 1;
        float sum = role->novelty[k] + sign * left;
        role->novelty[k] = sum > 0 ? sum : 0;
    }
}

INLINED double first_time(const trace *events) {
    return events->last - events->span;
}

INLINED void set_ties(history *past, int32_t pair, int32_t reverse) {
    const pair_record *record = history_pair(past, pair);
    float total = total_value(past, record);
    double last = record->last;
    if (past->directed && reverse >= 0) {
        total += total_value(past, history_pair(past, reverse));
        last = history_pair(past, reverse)->last > last ? history_pair(past, reverse)->last : last;
    }
    float strength = log_of_1_plus(total);
    for (int32_t end = 0; end < 2; end++) {
        ties_put(&past->ties, &node_at(past, record->ends[end])->ties, record->ends[1 - end],
                 strength, (float)last);
    }
}

/* Returns whether the pair had had no event in the period of the last of `events`. */
INLINED bool absorb(history *past, int32_t source, int32_t target, const trace *events) {
    if (max32(source, target) >= past->nodes.count) {
        add_nodes_through(past, max32(source, target));
    }
    role_record *roles[] = {role_at(past, source, SENDER), role_at(past, target, RECEIVER)};
    add_to_role(past, roles[SENDER], events);
    add_to_role(past, roles[RECEIVER], events);

    pair_numbers found = history_find(past, source, target);
    bool is_new = found.forward < 0;
    int32_t pair = is_new ? add_pair(past, source, target) : found.forward;
    pair_record *record = (pair_record *)past->pairs.data + pair;
    bool is_first_in_period = true;
    for (int32_t end = 0; is_new && end < 2; end++) {
        add_novelty(past, roles[end], first_time(events), 1);
    }
    if (is_new && events->count == 1) {
        record->last = events->last;
        record->value = events->sums[LASTING];
    } else {
        trace *own = own_trace(past, pair, is_new);
        if (!is_new && events->last < own->last && first_time(events) < first_time(own)) {
            for (int32_t end = 0; end < 2; end++) {
                add_novelty(past, roles[end], first_time(events), 1);
                add_novelty(past, roles[end], first_time(own), -1);
            }
        }
        double period = floor(events->last);
        is_first_in_period =
            floor(own->last) - period < MARKED_PERIODS && !trace_marks(own, period);
        float fading[RATES];
        trace_merge(own, events, past->rates, fading);
        record->last = own->last;
    }
    if (source != target) {
        set_ties(past, pair, found.reverse);
    }
    if (past->events == 0 || first_time(events) < past->oldest) {
        past->oldest = first_time(events);
    }
    if (past->events == 0 || events->last > past->newest) {
        past->newest = events->last;
    }

    past->events += events->count;
    return is_first_in_period;
}

VECTORISED void history_absorb(history *past, int32_t source, int32_t target, const trace *events) {
    absorb(past, source, target, events);
}

INLINED void note_latest(history *past, int32_t node) {
    int32_t place = (int32_t)((uint64_t)past->latest_count++ % LATEST_EVENTS);
    past->latest[place] = node;
    node_at(past, node)->latest_place = place;
}

void history_note_latest(history *past, int32_t node) {
    note_latest(past, node);
}

/* Records that the source went to the target after its recent ones, unless the event is late. */
INLINED void note_order(history *past, int32_t source, int32_t target, double time) {
    enum { PAIRS_FOR_A_FOLLOWER = 4, EVENTS_FOR_A_FOLLOWER = 64 }; /* tuned */

    if (time < role_at(past, source, SENDER)->events.last) {
        return;
    }
    int32_t *recent = node_at(past, source)->recent;
    /* A repeat was counted after the earlier targets already. */
    int32_t followed = recent[0] == target ? 1 : FOLLOWED_TARGETS;
    uint64_t turns = (uint64_t)past->events * 0x9e3779b97f4a7c15U >> 40;
    for (int32_t i = 0; i < followed && recent[i] >= 0; i++) {
        if (i == 0 || recent[i] != target) {
            /* Most nodes of a large network have too few events for a list to show much. */
            const role_record *before = role_at(past, recent[i], RECEIVER);
            int32_t room = 1 + before->partners / PAIRS_FOR_A_FOLLOWER +
                           (int32_t)(before->events.count / EVENTS_FOR_A_FOLLOWER);
            followers_count(&past->followers, &node_at(past, recent[i])->followers, room, target,
                            i == 0, (uint32_t)(turns >> 8 * i));
        }
    }
    int32_t moved = target;
    for (int32_t i = 0; i < RECENT_TARGETS && (i == 0 || moved != target); i++) {
        int32_t next = recent[i];
        recent[i] = moved;
        moved = next;
    }
}

INLINED bool was_known_before(const history *past, int32_t node, double time) {
    const trace *sent = &history_role(past, node, SENDER)->events;
    const trace *received = &history_role(past, node, RECEIVER)->events;
    return (sent->count > 0 && first_time(sent) < time) ||
           (received->count > 0 && first_time(received) < time);
}

INLINED void prefetch_list(const void *entries, int64_t bytes) {
    for (int64_t i = 0; i < bytes; i += 64) {
        __builtin_prefetch((const char *)entries + i);
    }
}

/* An event waits for memory three times in a row: for its nodes and bucket, for what they point to,
 * and for what that points to. Each wait is started some events ahead of the one before. */
INLINED void prefetch_records(const history *past, const edge_row *event) {
    for (node_role end = SENDER; end <= RECEIVER; end++) {
        int32_t node = end == SENDER ? event->source : event->target;
        history_prefetch_node(past, node);
    }
    __builtin_prefetch((const int32_t *)past->buckets.data +
                       history_bucket(past, event->source, event->target));
}

INLINED void prefetch_lists(const history *past, const edge_row *event, bool is_last_stage) {
    int32_t ends_in_order = past->directed || past->bipartite ? 1 : 2;
    for (int32_t end = 0; end < 2; end++) {
        const node_record *node = history_node(past, end == 0 ? event->source : event->target);
        if (!is_last_stage) {
            history_prefetch_ties(past, node);
        }
        for (int32_t i = 0; end < ends_in_order && i < FOLLOWED_TARGETS; i++) {
            const node_record *before = history_node(past, node->recent[i]);
            if (is_last_stage) {
                prefetch_list(history_followers(past, before),
                              before->followers.count * (int64_t)sizeof(follower));
            } else {
                __builtin_prefetch(before);
                __builtin_prefetch(&history_role(past, node->recent[i], RECEIVER)->partners);
            }
        }
    }
    const int32_t *buckets = past->buckets.data;
    const pair_record *pair =
        history_pair(past, max32(0, buckets[history_bucket(past, event->source, event->target)]));
    if (is_last_stage) {
        __builtin_prefetch((const trace *)past->traces.data + max32(0, pair_trace_number(pair)));
        pair = history_pair(past, max32(0, pair->next_in_bucket));
    }
    __builtin_prefetch(pair);
}

/* history_time, which is quick for a run of events that lie well within one period. */
typedef struct {
    double period, start, length;
} period_bounds;

INLINED double time_within(period_bounds *bounds, const timeline *line, double ticks) {
    const double margin = 1e-3;
    double share = (ticks - bounds->start) / bounds->length;
    if (share > margin && share < 1 - margin) {
        return bounds->period + share;
    }
    double time = history_time(line, ticks);
    if (line->length.months == 0) {
        bounds->period = floor(time);
        bounds->start = timeline_boundary(line, (int64_t)bounds->period);
        bounds->length = line->length.ticks;
    }
    return time;
}

VECTORISED void history_observe(history *past, const timeline *line, const edge_row *events,
                                int64_t count, event_effect *effects) {
    enum { EVENTS_AHEAD = 3 };
    period_bounds bounds = {.start = INFINITY, .length = 1};
    double time = 0;
    for (int64_t i = 0; i < count; i++) {
        const edge_row *event = &events[i];
        if (history_is_large(past) && i + 3 * EVENTS_AHEAD < count) {
            prefetch_records(past, event + 3 * EVENTS_AHEAD);
            prefetch_lists(past, event + 2 * EVENTS_AHEAD, false);
            prefetch_lists(past, event + EVENTS_AHEAD, true);
        }
        if (i == 0 || event->time != event[-1].time) {
            time = time_within(&bounds, line, event->time);
        }
        event_effect unwanted;
        event_effect *effect = effects != NULL ? &effects[i] : &unwanted;
        *effect = (event_effect){.period = (int64_t)floor(time)};
        if (!past->directed && event->source == event->target) {
            continue;
        }
        trace alone = trace_of_event(time, history_value(past, event->weight));
        if (absorb(past, event->source, event->target, &alone) && event->source != event->target) {
            effect->is_first_in_period = true;
            effect->ends_were_known = was_known_before(past, event->source, floor(time)) &&
                                      was_known_before(past, event->target, floor(time));
        }
        if (time >= past->newest && !past->bipartite) {
            note_latest(past, event->source);
        }
        if (time >= past->newest) {
            note_latest(past, event->target);
        }
        note_order(past, event->source, event->target, time);
        if (!past->directed && !past->bipartite) {
            note_order(past, event->target, event->source, time);
        }
    }
}
