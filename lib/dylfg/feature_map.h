/* A linear map from a node's features to a vector, fitted on the nodes that have both. Each side of
 * a bipartite network has its own. */
#ifndef DYNEMB_DYLFG_FEATURE_MAP_H
#define DYNEMB_DYLFG_FEATURE_MAP_H

#include "sequence/sequence.h"

enum { SIDES = 2 };

typedef struct {
    const dynemb_sequence *sequence;
    struct {
        double *means, *scales; /* of the features; a constant one has a scale of 0 */
        matrix weights;         /* features x width, and no rows if there was nothing to fit */
        real *intercept;
    } sides[SIDES];
} feature_map;

/* Rows of zeros in `vectors` are left out. Errors: DYNEMB_NO_MEMORY. */
dynemb_status feature_map_fit(feature_map *map, memory_pool *pool, const dynemb_sequence *sequence,
                              matrix vectors);

/* Writes the node's vector, unless it has no features or its side has no map. */
void feature_map_apply(const feature_map *map, int32_t node, real *vector);

/* The most bytes that fitting works in. */
int64_t feature_map_memory(matrix features, int32_t width);

#endif
