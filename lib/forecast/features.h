/* The numbers that describe a source, a target and a moment to both heads (docs/forecasts.md).
 *
 * They are logarithms, from 0 to about 4, and 0 stands for nothing or for long ago. They are seen
 * from the source, so they change when the two swap, even in an undirected history. */
#ifndef DYNEMB_FORECAST_FEATURES_H
#define DYNEMB_FORECAST_FEATURES_H

#include "forecast/reach.h"

/* A trace in full. */
enum {
    TRACE_SUMS = 0,        /* at each of the RATES */
    TRACE_RECENCY = RATES, /* of its last event */
    TRACE_YOUTH,           /* the recency of its first */
    TRACE_PACE,            /* the shortness of its last gap */
    TRACE_COUNT,           /* of events */
    TRACE_PERIODS_HALVED,  /* periods with an event, each at half the worth of the next */
    TRACE_PERIODS_OF_4,    /* periods with an event among the last 4... */
    TRACE_PERIODS_OF_12,   /* ...12... */
    TRACE_PERIODS_OF_32,   /* ...and 32 */
    TRACE_FEATURES
};

/* A trace in brief. */
enum { BRIEF_RECENCY, BRIEF_COUNT, BRIEF_FAST_SUM, BRIEF_SLOW_SUM, BRIEF_FEATURES };

/* Where each feature, or each group, is in a row. */
enum {
    FEATURE_PAIR = 0,                                               /* a full trace */
    FEATURE_TARGET_RECEIVED = FEATURE_PAIR + TRACE_FEATURES,        /* a full trace */
    FEATURE_SOURCE_SENT = FEATURE_TARGET_RECEIVED + TRACE_FEATURES, /* a full trace */
    FEATURE_REVERSE_SUMS = FEATURE_SOURCE_SENT + TRACE_FEATURES, /* of the target to the source */
    FEATURE_TARGET_SENT = FEATURE_REVERSE_SUMS + RATES,          /* a brief trace */
    FEATURE_SOURCE_RECEIVED = FEATURE_TARGET_SENT + BRIEF_FEATURES, /* a brief trace */
    FEATURE_TWO_STEPS = FEATURE_SOURCE_RECEIVED + BRIEF_FEATURES,   /* paths, by each weighting */
    FEATURE_THREE_STEPS = FEATURE_TWO_STEPS + WEIGHTINGS,
    FEATURE_FOLLOWS = FEATURE_THREE_STEPS + WEIGHTINGS, /* who came next, in FOLLOW_KINDS ways */
    FEATURE_FOLLOWS_FOR_TARGET = FEATURE_FOLLOWS + FOLLOW_KINDS, /* against the target's events */
    FEATURE_SHARED_TIES,
    FEATURE_RECENT_RANK, /* the target's place among the source's last targets */
    FEATURE_TIE_RANK,    /* and among its ties */
    FEATURE_TARGET_PARTNERS,
    FEATURE_TARGET_NOVELTY, /* at each of the NOVELTY_RATES */
    FEATURE_SOURCE_PARTNERS = FEATURE_TARGET_NOVELTY + NOVELTY_RATES,
    FEATURE_SOURCE_NOVELTY,
    FEATURE_SHARE_OF_SOURCE =
        FEATURE_SOURCE_NOVELTY + NOVELTY_RATES, /* the pair's, of its events */
    FEATURE_SHARE_OF_TARGET,
    FEATURE_REVERSE_RECENCY,
    FEATURE_SOURCE_LOYALTY, /* how near the pair's last event is to the source's last... */
    FEATURE_TARGET_LOYALTY, /* ...to the target's last... */
    FEATURE_REPLY_DUE,      /* ...and the reverse pair's to the last that the source received */
    FEATURE_LINKED,         /* whether the pair has had an event */
    FEATURE_LOOP,
    FEATURE_HAS_VECTORS,
    FEATURE_COSINE, /* of the two vectors; from -1 to 1 */
    FEATURES
};

/* What only the next event depends on: who had the last word, and where the source goes of late. */
enum {
    FEATURE_SHARES = FEATURES, /* the pair's share of the source's sums, at each of the RATES */
    FEATURE_IS_LAST_OF_SOURCE =
        FEATURE_SHARES + RATES,        /* the pair's last event is the source's... */
    FEATURE_IS_LAST_TO_TARGET,         /* ...or the target's */
    FEATURE_REVERSE_IS_LAST_TO_SOURCE, /* and the same of the reverse pair */
    FEATURE_REVERSE_IS_LAST_OF_TARGET,
    FEATURE_REVERSE_IS_NEWER,
    FEATURE_SOURCE_LAST_RECEIVED, /* rather than sent */
    FEATURE_TARGET_LAST_SENT,
    FEATURE_RECEIVED_TOGETHER, /* how near in time the two last received */
    EVENT_FEATURES
};

/* Describes `count` targets of the source that `from` was moved to. Row i starts at
 * rows + i x stride, and gets FEATURES numbers. Any number may be a node, and a negative one is in
 * no loop. `vectors` may be {0}, and may lack the last nodes.
 * Cost: O(MAX_TIES + the vectors' width) for each target. */
void features_describe(const reach *from, matrix vectors, int64_t count, const int32_t *targets,
                       real *rows, int64_t stride);

/* The same, in rows of EVENT_FEATURES. */
void features_describe_events(const reach *from, matrix vectors, int64_t count,
                              const int32_t *targets, real *rows);

#endif
