#include "forecast/reach.h"

_Static_assert(MAX_REACH < REACH_SLOTS / 2 && REACH_SLOTS <= UINT16_MAX,
               "the table stays sparse, and its numbers fit in 16 bits");

/* A node's entry, which is made if it has none; without a branch, since it could not be guessed. */
INLINED int32_t enter(reach *from, int32_t *count, int32_t node) {
    uint32_t slot = reach_slot(from, node);
    int32_t entry = from->slots[slot];
    int32_t is_fresh = entry == 0;
    from->nodes[*count + 1] = node;
    from->slot_of[*count + 1] = (uint16_t)slot;
    *count += is_fresh;
    entry += *count & -is_fresh;
    from->slots[slot] = (uint16_t)entry;
    return entry;
}

INLINED void add_weights(float *sums, step_weights added) {
    step_weights total;
    memcpy(&total, sums, sizeof total);
    total += added;
    memcpy(sums, &total, sizeof total);
}

INLINED void clear(reach *from) {
    for (int32_t entry = 1; entry <= from->count; entry++) {
        from->slots[from->slot_of[entry]] = 0;
    }
    memset(from->paths + 1, 0, (size_t)from->count * sizeof *from->paths);
    memset(from->marks + 1, 0, (size_t)from->count * sizeof *from->marks);
}

INLINED int32_t walk_ties(reach *from, const node_record *source) {
    const history *past = from->past;
    const tie *first = history_ties(past, source);
    float now = (float)from->time;
    float source_damping = history_damping(past, from->source);
    int32_t count = 0;
    float priorities[MAX_TIES] = {0};
    int32_t partners[MAX_TIES] = {0};
    for (int32_t i = 0; i < source->ties.count; i++) {
        __builtin_prefetch(history_node(past, first[i].node));
        priorities[i] = tie_priority(first[i]);
        partners[i] = first[i].node;
    }
    for (int32_t i = 0; i < source->ties.count; i++) {
        int32_t rank = 1;
#pragma omp simd reduction(+ : rank)
        for (int32_t j = 0; j < MAX_TIES; j++) {
            rank += (j < source->ties.count) &
                    ((priorities[j] > priorities[i]) |
                     ((priorities[j] == priorities[i]) & (partners[j] > partners[i])));
        }
        from->marks[enter(from, &count, first[i].node)].tie_rank = 1 / (float)rank;
    }
    for (int32_t i = 0; i < source->ties.count; i++) {
        history_prefetch_ties(past, history_node(past, first[i].node));
    }
    for (int32_t i = 0; i < source->ties.count; i++) {
        float damping = history_damping(past, first[i].node);
        step_weights step = tie_step(first[i], now) * (source_damping * damping * damping);
        add_weights(from->paths[reach_entry(from, first[i].node)].one, step);
        const node_record *middle = history_node(past, first[i].node);
        const tie *second = history_ties(past, middle);
        for (int32_t j = 0; j < middle->ties.count; j++) {
            add_weights(from->paths[enter(from, &count, second[j].node)].two,
                        step * tie_step(second[j], now));
        }
    }
    for (int32_t entry = 1; entry <= count; entry++) {
        /* No path returns to the source. */
        int32_t node = from->nodes[entry];
        float damping = node == from->source ? 0 : history_damping(past, node);
        for (int32_t k = 0; k < WEIGHTINGS; k++) {
            from->paths[entry].two[k] *= damping * damping;
        }
    }
    return count;
}

INLINED int32_t walk_followers(reach *from, const node_record *source, int32_t count) {
    const history *past = from->past;
    for (int32_t i = 0; i < RECENT_TARGETS && source->recent[i] >= 0; i++) {
        float rank = 1 / (float)(i + 1);
        from->marks[enter(from, &count, source->recent[i])].recent_rank = rank;
        const node_record *before = history_node(past, source->recent[i]);
        const follower *next = history_followers(past, before);
        float share =
            1 / (1 + (float)history_role(past, source->recent[i], RECEIVER)->events.count);
        float if_last = i == 0 ? 1.0F : 0.0F;
        step_weights worth = (step_weights){if_last, if_last, rank, rank} * share;
        for (int32_t j = 0; j < before->followers.count; j++) {
            step_weights times = {next[j].at_once, next[j].soon, next[j].at_once, next[j].soon};
            add_weights(from->marks[enter(from, &count, next[j].node)].follows, times * worth);
        }
    }
    return count;
}

VECTORISED void reach_move(reach *from, const history *past, int32_t source, double time) {
    const node_record *record = history_node(past, source);
    for (int32_t i = 0; i < RECENT_TARGETS; i++) {
        history_prefetch_node(past, record->recent[i]);
    }
    clear(from);
    from->past = past;
    from->source = source;
    from->time = time;
    from->count = walk_followers(from, record, walk_ties(from, record));
}
