#include "forecast/reach_beyond.h"

int32_t beyond_draw(const reach *from, random_stream *random) {
    int32_t entry = from->count > 0 ? from->nodes[1 + random_below(random, from->count)] : -1;
    const node_record *record = history_node(from->past, entry);
    if (record->ties.count <= 0) {
        return -1;
    }
    int32_t node = history_ties(from->past, record)[random_below(random, record->ties.count)].node;
    return history_keeps_tie(from->past, history_node(from->past, node), entry) ? node : -1;
}

VECTORISED double beyond_chance(const reach *from, int32_t node) {
    const node_record *record = history_node(from->past, node);
    const tie *ties = history_ties(from->past, record);
    double chance = 0;
    for (int32_t i = 0; i < record->ties.count; i++) {
        const node_record *before = history_node(from->past, ties[i].node);
        if (reach_entry(from, ties[i].node) > 0 && history_keeps_tie(from->past, before, node)) {
            chance += 1 / ((double)from->count * before->ties.count);
        }
    }
    return chance;
}
