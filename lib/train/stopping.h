/* Early stopping: how well the cosines of the vectors tell a held-back snapshot's links from other
 * pairs. That snapshot is history too, and later stages train on it. */
#ifndef DYNEMB_TRAIN_STOPPING_H
#define DYNEMB_TRAIN_STOPPING_H

#include "base/random.h"
#include "graph/window.h"
#include "sequence/sequence.h"

typedef struct {
    int32_t count;                       /* 0 if there are too few links to judge by */
    int32_t *sources, *targets, *decoys; /* count: a link, and another node for its source */
    double *scores;                      /* 2 count */
} held_back_links;

/* Samples the links of snapshots[t] among the window's members. A failure is left in the pool. */
held_back_links held_back_take(memory_pool *pool, const dynemb_sequence *sequence, int32_t t,
                               const window *view, random_stream random);

/* The AUC, from 0 to 1. */
double held_back_auc(const held_back_links *links, matrix vectors);

#endif
