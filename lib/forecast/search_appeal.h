/* A node's appeal is a rough measure of how likely a stranger is to link with it. It only decides
 * the order in which a search tries its candidates. */
#ifndef DYNEMB_FORECAST_SEARCH_APPEAL_H
#define DYNEMB_FORECAST_SEARCH_APPEAL_H

#include "base/top_k.h"
#include "forecast/forecaster.h"

enum { FAVOURITES = 2048 };

/* Above 0. */
float node_appeal(const history *past, int32_t node, node_role role, double time);

/* The targets of most appeal on each side when a period last closed, in no order. With the latest
 * events' targets, they spare a search the pass over all nodes. Start from {0}. */
typedef struct {
    int32_t nodes[2][FAVOURITES];
    int64_t counts[2];
} favourite_targets;

/* Cost: O(nodes). */
void favourites_choose(favourite_targets *favourites, const history *past);

void favourites_store(const favourite_targets *favourites, archive *store);
void favourites_restore(favourite_targets *favourites, archive *store, int32_t nodes);

#endif
