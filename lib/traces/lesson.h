/* A sample of the pairs that did and did not link in one snapshot, described by what came before.
 * Its size is bounded, whatever the network's. */
#ifndef DYNEMB_TRACES_LESSON_H
#define DYNEMB_TRACES_LESSON_H

#include "base/parallel.h"
#include "base/random.h"
#include "traces/features.h"

/* Distinct pairs of one kind. */
typedef struct {
    int64_t count;
    double *features; /* count x feature_count(kind) */
    double *cosines;  /* or NO_COSINE */
    uint8_t *linked;
    double *draws;   /* how often each was drawn */
    double *offsets; /* what the sampling added to the log odds of a pair like it */
} example_list;

typedef struct {
    example_list examples[PAIR_KINDS];
    memory_pool pool;
} lesson;

/* `links` are the pairs that linked next, by ascending key. Those with a node that the outlook has
 * not seen are left out. The lesson must be released even if this fails. */
dynemb_status lesson_draw(lesson *drawn, const outlook *view, const keyed_item *links,
                          int64_t link_count, random_stream random, thread_team *team);

/* For a history with nothing after it: hides some of its pairs, and takes them for the new links.
 */
dynemb_status lesson_imagine(lesson *drawn, const pair_traces *history, const dynemb_nodes *nodes,
                             random_stream random, thread_team *team);

void lesson_release(lesson *taught);

#endif
