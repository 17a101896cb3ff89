/* A row is first filled with amounts that are 0 for nothing, and well above 1 where they matter.
 * One vectorised pass then takes their logarithms. */
#include "forecast/features.h"

_Static_assert(FEATURES % 16 == 0 && EVENT_FEATURES % 16 == 0, "rows are whole vectors");

/* Gains, which set the smallest amount that the logarithm still tells from 0. All were tuned. */
static const float SUM_GAIN = 10, TWO_STEP_GAIN = 1e3F, THREE_STEP_GAIN = 1e5F, SHARE_GAIN = 100;
static const float LOG_SCALE = 0.25F;

/* Ages from INSTANT to HORIZON periods are told apart on a logarithmic scale. */
static const float INSTANT = 0x1p-20F, HORIZON = 128;

static const float FLAG = 50; /* comes out at about 1 */

typedef struct {
    const history *past;
    double time;
    double period; /* the last that has begun before `time` */
    float instant;
} moment;

INLINED float closeness(const moment *now, double span) {
    return HORIZON / (now->instant + (span > 0 ? (float)span : 0));
}

INLINED float recency(const moment *now, const trace *events) {
    return events->count > 0 ? closeness(now, now->time - events->last) : 0;
}

INLINED void put_sums(const moment *now, const trace *events, float *amounts) {
    trace_sums_at(events, now->past->rates, now->time, amounts);
    for (int32_t k = 0; k < RATES; k++) {
        amounts[k] *= SUM_GAIN;
    }
}

INLINED float squared_count(uint32_t bits) {
    float count = (float)__builtin_popcount(bits);
    return 4 * count * count;
}

INLINED void put_trace(const moment *now, const trace *events, float *amounts) {
    if (events->count == 0) {
        memset(amounts, 0, TRACE_FEATURES * sizeof *amounts);
        return;
    }
    put_sums(now, events, amounts + TRACE_SUMS);
    uint32_t periods = periods_shifted(events->periods, now->period - floor(events->last));
    amounts[TRACE_RECENCY] = closeness(now, now->time - events->last);
    amounts[TRACE_YOUTH] = closeness(now, now->time - events->last + events->span);
    amounts[TRACE_PACE] = events->gap > 0 ? closeness(now, events->gap) : 0;
    amounts[TRACE_COUNT] = (float)events->count * (float)events->count;
    amounts[TRACE_PERIODS_HALVED] = (float)periods * 0x1p-26F;
    amounts[TRACE_PERIODS_OF_4] = squared_count(periods >> 28);
    amounts[TRACE_PERIODS_OF_12] = squared_count(periods >> 20);
    amounts[TRACE_PERIODS_OF_32] = squared_count(periods);
}

INLINED void put_brief(const moment *now, const trace *events, float *amounts) {
    float sums[RATES];
    put_sums(now, events, sums);
    amounts[BRIEF_RECENCY] = recency(now, events);
    amounts[BRIEF_COUNT] = SUM_GAIN * (float)events->count;
    amounts[BRIEF_FAST_SUM] = sums[2];
    amounts[BRIEF_SLOW_SUM] = sums[4];
}

/* The count of partners, and then the new ones at each rate. Needs the trace's decayed sums. */
INLINED void put_partners(const role_record *role, const float *sums, float *amounts) {
    amounts[0] = (float)role->partners * (float)role->partners;
    for (int32_t k = 0; k < NOVELTY_RATES; k++) {
        float undecayed = role->events.sums[novelty_rate(k)];
        amounts[1 + k] = undecayed > 0 ? role->novelty[k] * sums[novelty_rate(k)] / undecayed : 0;
    }
}

/* Returns whether the source is among the target's ties, or may have been dropped from them. */
INLINED bool put_paths(const reach *from, int32_t target, float *amounts) {
    const node_record *record = history_node(from->past, target);
    const tie *ties = history_ties(from->past, record);
    float now = (float)from->time;
    /* Entries hold what goes on through their nodes, so one more step ends the paths. */
    step_weights two = {0};
    step_weights three = {0};
    int32_t shared = 0;
    bool may_be_tied = record->ties.count == MAX_TIES;
    for (int32_t i = 0; i < record->ties.count; i++) {
        const path_sums *sums = &from->paths[reach_entry(from, ties[i].node)];
        step_weights step = tie_step(ties[i], now);
        step_weights before[2];
        memcpy(before, sums, sizeof before);
        two += before[0] * step;
        three += before[1] * step;
        shared += sums->one[STEP_PLAIN] > 0;
        may_be_tied |= ties[i].node == from->source;
    }
    float damping = history_damping(from->past, target);
    two *= TWO_STEP_GAIN * damping;
    three *= THREE_STEP_GAIN * damping;
    memcpy(amounts + FEATURE_TWO_STEPS, &two, sizeof two);
    memcpy(amounts + FEATURE_THREE_STEPS, &three, sizeof three);
    amounts[FEATURE_SHARED_TIES] = (float)(2 * shared * shared);
    return may_be_tied;
}

INLINED void put_marks(const reach *from, int32_t target, const trace *received, float *amounts) {
    const reach_marks *marks = &from->marks[reach_entry(from, target)];
    for (int32_t k = 0; k < FOLLOW_KINDS; k++) {
        amounts[FEATURE_FOLLOWS + k] = 10 * SHARE_GAIN * marks->follows[k];
    }
    float follows = marks->follows[FOLLOWS_ANY_AT_ONCE] + marks->follows[FOLLOWS_ANY_SOON];
    amounts[FEATURE_FOLLOWS_FOR_TARGET] = 1e4F * follows / (1 + (float)received->count);
    amounts[FEATURE_RECENT_RANK] = 5 * SHARE_GAIN * marks->recent_rank * marks->recent_rank;
    amounts[FEATURE_TIE_RANK] = SHARE_GAIN * marks->tie_rank;
}

INLINED float share_of(const trace *part, const trace *whole) {
    return 10 * SHARE_GAIN * (float)part->count / (1 + (float)whole->count);
}

/* How near the last of some events is to the last of all. */
INLINED float loyalty(const moment *now, const trace *part, const trace *whole) {
    return part->count > 0 ? closeness(now, whole->last - part->last) : 0;
}

INLINED float flag(bool holds) {
    return holds ? FLAG : 0;
}

INLINED bool is_newer(const trace *events, const trace *others) {
    return events->count > 0 && (others->count == 0 || events->last > others->last);
}

/* Needs the sums of the pair and of the source. */
INLINED void put_turns(const moment *now, int32_t source, int32_t target, const trace *pair,
                       const trace *reverse, float *amounts) {
    const trace *of_source = &history_role(now->past, source, SENDER)->events;
    const trace *to_source = &history_role(now->past, source, RECEIVER)->events;
    const trace *of_target = &history_role(now->past, target, SENDER)->events;
    const trace *to_target = &history_role(now->past, target, RECEIVER)->events;
    if (pair->count > 0) {
        for (int32_t k = 0; k < RATES; k++) {
            amounts[FEATURE_SHARES + k] = 3 * SHARE_GAIN * amounts[FEATURE_PAIR + k] /
                                          (1e-3F + amounts[FEATURE_SOURCE_SENT + k]);
        }
        amounts[FEATURE_IS_LAST_OF_SOURCE] = flag(pair->last == of_source->last);
        amounts[FEATURE_IS_LAST_TO_TARGET] = flag(pair->last == to_target->last);
    }
    if (reverse->count > 0) {
        amounts[FEATURE_REVERSE_IS_LAST_TO_SOURCE] = flag(reverse->last == to_source->last);
        amounts[FEATURE_REVERSE_IS_LAST_OF_TARGET] = flag(reverse->last == of_target->last);
        amounts[FEATURE_REVERSE_IS_NEWER] = flag(is_newer(reverse, pair));
    }
    amounts[FEATURE_SOURCE_LAST_RECEIVED] = flag(is_newer(to_source, of_source));
    amounts[FEATURE_TARGET_LAST_SENT] = flag(is_newer(of_target, to_target));
    if (to_source->count > 0 && to_target->count > 0 && source != target) {
        amounts[FEATURE_RECEIVED_TOGETHER] =
            closeness(now, fabs(to_source->last - to_target->last));
    }
}

INLINED void put_pair(const moment *now, int32_t source, int32_t target, pair_numbers found,
                      int32_t width, float *amounts) {
    const history *past = now->past;
    trace pair = history_pair_trace(past, found.forward);
    trace reverse = history_pair_trace(past, past->directed ? found.reverse : -1);
    const trace *sent = &history_role(past, source, SENDER)->events;
    const trace *received = &history_role(past, target, RECEIVER)->events;
    put_trace(now, &pair, amounts + FEATURE_PAIR);
    if (pair.count > 0) {
        amounts[FEATURE_SHARE_OF_SOURCE] = share_of(&pair, sent);
        amounts[FEATURE_SHARE_OF_TARGET] = share_of(&pair, received);
        amounts[FEATURE_SOURCE_LOYALTY] = loyalty(now, &pair, sent);
        amounts[FEATURE_TARGET_LOYALTY] = loyalty(now, &pair, received);
        amounts[FEATURE_LINKED] = FLAG;
    }
    if (reverse.count > 0) {
        put_sums(now, &reverse, amounts + FEATURE_REVERSE_SUMS);
        amounts[FEATURE_REVERSE_RECENCY] = recency(now, &reverse);
        amounts[FEATURE_REPLY_DUE] =
            loyalty(now, &reverse, &history_role(past, source, RECEIVER)->events);
    }
    if (width == EVENT_FEATURES) {
        put_turns(now, source, target, &pair, &reverse, amounts);
    }
}

/* 0 if the node has no vector. */
INLINED real vector_length(matrix vectors, int32_t node) {
    if (node < 0 || node >= vectors.rows) {
        return 0;
    }
    return real_sqrt(
        reals_dot(matrix_row(vectors, node), matrix_row(vectors, node), vectors.width));
}

INLINED void prefetch_target(const history *past, matrix vectors, int32_t target) {
    history_prefetch_node(past, target);

    if (target >= 0 && target < vectors.rows) {
        reals_prefetch(matrix_row(vectors, target), vectors.width);
    }
}

INLINED void prefetch_target_lists(const reach *from, int32_t target) {
    const history *past = from->past;
    history_prefetch_ties(past, history_node(past, target));
    __builtin_prefetch((const int32_t *)past->buckets.data +
                       history_bucket(past, from->source, target));
}

/* Writes the first `width` features. */
INLINED void describe(const reach *from, matrix vectors, int64_t count, const int32_t *targets,
                      real *rows, int32_t width, int64_t stride) {
    enum { TARGETS_AHEAD = 3 };
    const history *past = from->past;
    int32_t source = from->source;
    moment now = {past, from->time, ceil(from->time) - 1, fmaxf(INSTANT, (float)past->grain / 8)};
    _Alignas(64) float of_source[EVENT_FEATURES] = {0};
    const role_record *sender = history_role(past, source, SENDER);
    put_trace(&now, &sender->events, of_source + FEATURE_SOURCE_SENT);
    put_partners(sender, of_source + FEATURE_SOURCE_SENT, of_source + FEATURE_SOURCE_PARTNERS);
    if (past->directed) {
        put_brief(&now, &history_role(past, source, RECEIVER)->events,
                  of_source + FEATURE_SOURCE_RECEIVED);
    }
    real source_length = vector_length(vectors, source);
    bool has_dropped_ties = history_node(past, source)->ties.count == MAX_TIES;

    for (int64_t i = -2 * TARGETS_AHEAD; i < count; i++) {
        if (history_is_large(past) && i + 2 * TARGETS_AHEAD < count) {
            prefetch_target(past, vectors, targets[i + 2 * TARGETS_AHEAD]);
        }
        if (history_is_large(past) && i + TARGETS_AHEAD >= 0 && i + TARGETS_AHEAD < count) {
            prefetch_target_lists(from, targets[i + TARGETS_AHEAD]);
        }
        if (i < 0) {
            continue;
        }
        int32_t target = targets[i];
        _Alignas(64) float amounts[EVENT_FEATURES];
        memcpy(amounts, of_source, (size_t)width * sizeof *amounts);
        const role_record *receiver = history_role(past, target, RECEIVER);
        put_trace(&now, &receiver->events, amounts + FEATURE_TARGET_RECEIVED);
        put_partners(receiver, amounts + FEATURE_TARGET_RECEIVED,
                     amounts + FEATURE_TARGET_PARTNERS);
        if (past->directed) {
            put_brief(&now, &history_role(past, target, SENDER)->events,
                      amounts + FEATURE_TARGET_SENT);
        }
        put_marks(from, target, &receiver->events, amounts);
        /* The ties of either end mostly show that there is no pair to look up. */
        bool may_be_pair =
            put_paths(from, target, amounts) && (has_dropped_ties || amounts[FEATURE_TIE_RANK] > 0);
        pair_numbers found = may_be_pair || source == target ? history_find(past, source, target)
                                                             : (pair_numbers){-1, -1};
        put_pair(&now, source, target, found, width, amounts);
        amounts[FEATURE_LOOP] = flag(source == target && source >= 0);

        real *row = rows + i * stride;
#pragma omp simd simdlen(16)
        for (int32_t k = 0; k < width; k++) {
            row[k] = LOG_SCALE * log_of_1_plus(amounts[k]);
        }
        real lengths = source_length > 0 ? source_length * vector_length(vectors, target) : 0;
        if (lengths > 0 && lengths < INFINITY) {
            real dot =
                reals_dot(matrix_row(vectors, source), matrix_row(vectors, target), vectors.width);
            row[FEATURE_HAS_VECTORS] = 1;
            row[FEATURE_COSINE] = real_max(real_min(dot / lengths, 1), -1);
        }
    }
}

VECTORISED void features_describe(const reach *from, matrix vectors, int64_t count,
                                  const int32_t *targets, real *rows, int64_t stride) {
    describe(from, vectors, count, targets, rows, FEATURES, stride);
}

VECTORISED void features_describe_events(const reach *from, matrix vectors, int64_t count,
                                         const int32_t *targets, real *rows) {
    describe(from, vectors, count, targets, rows, EVENT_FEATURES, EVENT_FEATURES);
}
