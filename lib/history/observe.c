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

INLINED void set_pair_trace(history *past, pair_record *record, const trace *events) {
    record->last = events->last;
    int32_t own = pair_trace_number(record);
    if (own < 0 && events->count == 1) {
        record->value = events->sums[LASTING];
        return;
    }
    if (own < 0) {
        own = (int32_t)past->traces.count++;
        int32_t bits = own | INT32_MIN;
        memcpy(&record->value, &bits, sizeof bits);
    }
    ((trace *)past->traces.data)[own] = *events;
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
    if (role->events.count == 0) {
        role->events = *events;
        return;
    }
    bool moves_on = events->last > role->events.last;
    float fading[RATES];
    trace_merge(&role->events, events, past->rates, fading);
    for (int32_t k = 0; moves_on && k < NOVELTY_RATES; k++) {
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

/* Gives the trace that the pair had before. */
INLINED trace absorb(history *past, int32_t source, int32_t target, const trace *events) {
    if (max32(source, target) >= past->nodes.count) {
        add_nodes_through(past, max32(source, target));
    }
    pair_numbers found = history_find(past, source, target);
    trace before = history_pair_trace(past, found.forward);
    trace after = before.count > 0 ? before : *events;
    if (before.count > 0) {
        float fading[RATES];
        trace_merge(&after, events, past->rates, fading);
    }
    int32_t pair = found.forward >= 0 ? found.forward : add_pair(past, source, target);
    set_pair_trace(past, (pair_record *)past->pairs.data + pair, &after);

    bool is_earlier = events->last < before.last && first_time(events) < first_time(&before);
    for (node_role end = SENDER; end <= RECEIVER; end++) {
        role_record *role = role_at(past, end == SENDER ? source : target, end);
        add_to_role(past, role, events);
        if (before.count == 0 || is_earlier) {
            add_novelty(past, role, first_time(events), 1);
        }
        if (before.count > 0 && is_earlier) {
            add_novelty(past, role, first_time(&before), -1);
        }
    }
    if (source != target) {
        trace back = history_pair_trace(past, past->directed ? found.reverse : -1);
        float strength = log_of_1_plus(after.sums[LASTING] + back.sums[LASTING]);
        float last = (float)(back.count > 0 && back.last > after.last ? back.last : after.last);
        ties_put(&past->ties, &node_at(past, source)->ties, (tie){target, strength, last});
        ties_put(&past->ties, &node_at(past, target)->ties, (tie){source, strength, last});
    }
    if (past->events == 0 || first_time(events) < past->oldest) {
        past->oldest = first_time(events);
    }
    if (past->events == 0 || events->last > past->newest) {
        past->newest = events->last;
    }

    past->events += events->count;
    return before;
}

VECTORISED void history_absorb(history *past, int32_t source, int32_t target, const trace *events) {
    absorb(past, source, target, events);
}

void history_note_latest(history *past, int32_t node) {
    int32_t place = (int32_t)(past->latest_count++ % LATEST_EVENTS);
    past->latest[place] = node;
    node_at(past, node)->latest_place = place;
}

/* Records that the source went to the target after its recent ones, unless the event is late. */
INLINED void note_order(history *past, int32_t source, int32_t target, double time) {
    enum { FEWEST_FOLLOWERS = 4 };

    if (time < role_at(past, source, SENDER)->events.last) {
        return;
    }
    int32_t *recent = node_at(past, source)->recent;
    uint64_t turns = random_mix((uint64_t)past->events);
    for (int32_t i = 0, used = 0; i < RECENT_TARGETS && used < FOLLOWED_TARGETS && recent[i] >= 0;
         i++) {
        if (i == 0 || recent[i] != target) {
            /* Room follows a node's pairs, and so does the memory of all the lists. */
            int32_t room = max32(FEWEST_FOLLOWERS, role_at(past, recent[i], RECEIVER)->partners);
            followers_count(&past->followers, &node_at(past, recent[i])->followers, room, target,
                            i == 0, (uint32_t)(turns >> 8 * used++));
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

INLINED event_effect effect_of(const history *past, const edge_row *event, double time,
                               const trace *pair_before) {
    double period = floor(time);
    double periods_ago = floor(pair_before->last) - period;
    event_effect effect = {.period = (int64_t)period};
    effect.is_first_in_period =
        event->source != event->target &&
        (pair_before->count == 0 || periods_ago < 0 ||
         (periods_ago < 32 && (pair_before->periods >> (31 - (int32_t)periods_ago) & 1) == 0));
    effect.ends_were_known = effect.is_first_in_period &&
                             was_known_before(past, event->source, period) &&
                             was_known_before(past, event->target, period);
    return effect;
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

VECTORISED void history_observe(history *past, const timeline *line, const edge_row *events,
                                int64_t count, event_effect *effects) {
    enum { EVENTS_AHEAD = 3 };
    double time = 0;
    for (int64_t i = 0; i < count; i++) {
        const edge_row *event = &events[i];
        if (history_is_large(past) && i + 3 * EVENTS_AHEAD < count) {
            prefetch_records(past, event + 3 * EVENTS_AHEAD);
            prefetch_lists(past, event + 2 * EVENTS_AHEAD, false);
            prefetch_lists(past, event + EVENTS_AHEAD, true);
        }
        if (i == 0 || event->time != event[-1].time) {
            time = history_time(line, event->time);
        }
        trace before = {0};
        if (past->directed || event->source != event->target) {
            trace alone = trace_of_event(time, history_value(past, event->weight));
            before = absorb(past, event->source, event->target, &alone);
            if (time >= past->newest && !past->bipartite) {
                history_note_latest(past, event->source);
            }
            if (time >= past->newest) {
                history_note_latest(past, event->target);
            }
            note_order(past, event->source, event->target, time);
            if (!past->directed && !past->bipartite) {
                note_order(past, event->target, event->source, time);
            }
        }
        if (effects != NULL) {
            effects[i] = effect_of(past, event, time, &before);
        }
    }
}
