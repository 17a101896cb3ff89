/* Writes a seeded network with power-law degrees, as a table of source, target and snapshot.
 *
 *     generate NODES EVENTS SNAPSHOTS [HUB]
 *
 * In each of the last three snapshots, one more node is linked to HUB others. */
#include "graph/edges.h"
#include "support/networks.h"
#include "text/number.h"

#include <stdio.h>
#include <stdlib.h>

enum { NODES, EVENTS, SNAPSHOTS, HUB, ARGUMENTS };

int main(int argc, char **argv) {
    int64_t size[ARGUMENTS] = {0};
    bool is_valid = argc == ARGUMENTS || argc == ARGUMENTS + 1;
    for (int i = 1; is_valid && i < argc; i++) {
        is_valid = number_parse_integer(argv[i], &size[i - 1]) && size[i - 1] >= (i - 1 != HUB) &&
                   size[i - 1] <= INT32_MAX;
    }
    if (!is_valid) {
        (void)fputs("usage: generate NODES EVENTS SNAPSHOTS [HUB]\n", stderr);
        return EXIT_FAILURE;
    }
    dynemb_edges *edges =
        network_power_law_rows((int32_t)size[NODES], size[EVENTS], (int32_t)size[SNAPSHOTS], 0);
    for (int64_t t = size[SNAPSHOTS] - 1; t >= 0 && t >= size[SNAPSHOTS] - 3; t--) {
        network_add_hub(edges, (int32_t)size[HUB], t);
    }
    (void)puts("source\ttarget\tsnapshot");
    for (int64_t i = 0; i < edges->count; i++) {
        edge_row row = edges->rows[i];
        (void)printf("%s\t%s\t%d\n", nodes_name(edges->nodes, row.source),
                     nodes_name(edges->nodes, row.target), (int)row.time);
    }
    dynemb_edges_free(edges);
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
