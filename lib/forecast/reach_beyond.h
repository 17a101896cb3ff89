/* Random nodes one step beyond a reach, with known chances. A head that never met them as rivals
 * would take any path of three steps in a sparse network for proof of a link.
 *
 * The step is from an evenly drawn entry, along an evenly drawn tie that both of its ends keep. */
#ifndef DYNEMB_FORECAST_REACH_BEYOND_H
#define DYNEMB_FORECAST_REACH_BEYOND_H

#include "forecast/reach.h"

/* -1 if the draw fails. The node may lie within the reach too, or be its source. */
int32_t beyond_draw(const reach *from, random_stream *random);

/* That one draw gives this node. Cost: O(MAX_TIES) for each of its ties within the reach. */
double beyond_chance(const reach *from, int32_t node);

#endif
