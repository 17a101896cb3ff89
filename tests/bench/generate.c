/* Writes a seeded stream of events with power-law degrees, as CSV of source, target and time.
 *
 *     generate NODES EVENTS WEEKS [HUB]
 *
 * The events are spread evenly over the weeks. Among them, one more node writes to HUB others. */
#include "graph/edges.h"
#include "support/networks.h"
#include "text/number.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { NODES, EVENTS, WEEKS, HUB, ARGUMENTS };
enum { FIRST_MONDAY_OF_2024 = 1704067200, WEEK = 7 * 24 * 3600, MOST_WEEKS = 1000 };

int main(int argc, char **argv) {
    int64_t size[ARGUMENTS] = {0};
    bool is_valid = argc == ARGUMENTS || argc == ARGUMENTS + 1;
    for (int i = 1; is_valid && i < argc; i++) {
        is_valid = number_parse_integer(argv[i], &size[i - 1]) && size[i - 1] >= (i - 1 != HUB) &&
                   size[i - 1] <= INT32_MAX;
    }
    if (!is_valid || size[WEEKS] > MOST_WEEKS) {
        (void)fputs("usage: generate NODES EVENTS WEEKS [HUB]\n", stderr);
        return EXIT_FAILURE;
    }
    dynemb_edges *edges = network_power_law_rows((int32_t)size[NODES], size[EVENTS], 1, 0);
    (void)puts("source,target,time");
    for (int64_t i = 0, reached = 0; i < edges->count; i++) {
        edge_row row = edges->rows[i];
        int64_t time = FIRST_MONDAY_OF_2024 + i * size[WEEKS] * WEEK / edges->count;
        (void)printf("%s,%s,%" PRId64 "\n", nodes_name(edges->nodes, row.source),
                     nodes_name(edges->nodes, row.target), time);
        for (; reached < (i + 1) * size[HUB] / edges->count; reached++) {
            (void)printf("%" PRId64 ",%" PRId64 ",%" PRId64 "\n", size[NODES], reached, time);
        }
    }
    dynemb_edges_free(edges);
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
