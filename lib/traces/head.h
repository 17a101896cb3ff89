/* From a pair's features to the log odds of a link, for one kind of pair (docs/forecasts.md). */
#ifndef DYNEMB_TRACES_HEAD_H
#define DYNEMB_TRACES_HEAD_H

#include "traces/lesson.h"

/* Two logistic regressions, each with its coefficients and evidence as logistic_revise takes them.
 * The second adds what the cosine knows to the margin of the first. Start from {0}. */
typedef struct {
    double history[MAX_FEATURES + 1];
    double cosine[2];
    double history_evidence[(MAX_FEATURES + 2) * (MAX_FEATURES + 1)];
    double cosine_evidence[3 * 2];
} link_head;

/* Weighs one lesson's examples against those of the lessons before it. */
dynemb_status trace_head_learn(link_head *head, pair_kind kind, const example_list *examples);

double trace_head_margin(const link_head *head, const pair_features *features);

/* Strictly increasing, and inside (0, 1) for any margin that a head gives. */
double trace_margin_probability(double margin);

void trace_head_store(const link_head *head, pair_kind kind, archive *store);
void trace_head_restore(link_head *head, pair_kind kind, archive *store);

#endif
