#include "dylfg/contacts.h"

#include "base/integers.h"

double typical_weight(weight_scale *scale, const snapshot *graph) {
    enum { SAMPLES = 512 };
    for (int64_t arc = 0; arc < graph->arcs; arc += divide_up(graph->arcs, SAMPLES)) {
        scale->logs += log(graph->weights[arc]);
        scale->samples++;
    }
    return exp(scale->logs / fmax(1, scale->samples));
}

static void list_steps(contact_index *index, const contact_source *source) {
    if (source->older != NULL && source->older->arcs > 0) {
        index->graphs[index->steps++] = source->older;
    }
    for (int32_t t = 0; t < source->count; t++) {
        index->steps_before[t] = index->steps;
        if (source->snapshots[t].arcs > 0) {
            index->graphs[index->steps++] = &source->snapshots[t];
            index->last_length = t == source->count - 1 ? source->elapsed : 1;
        }
    }
    index->steps_before[source->count] = index->steps;
}

static void count_contacts(const contact_index *index) {
    for (int32_t step = 0; step < index->steps; step++) {
        const snapshot *graph = index->graphs[step];
        for (int32_t row = 0; row < graph->rows; row++) {
            index->offsets[graph->nodes[row] + 1] += snapshot_degree(graph, row);
        }
    }
    for (int32_t node = 0; node < index->nodes; node++) {
        index->offsets[node + 1] += index->offsets[node];
    }
}

/* Each node's contacts in order of time. `next` starts as a copy of the offsets. */
static void list_by_time(contact *by_time, int64_t *next, const contact_index *index,
                         const contact_source *source) {
    weight_scale scale = {0};
    for (int32_t step = 0; step < index->steps; step++) {
        const snapshot *graph = index->graphs[step];
        bool is_older = step < index->steps_before[0];
        double typical = is_older ? 1 : typical_weight(&scale, graph);
        const float *curvature = !is_older && source->curvature != NULL
                                     ? source->curvature[graph - source->snapshots]
                                     : NULL;
        for (int32_t row = 0; row < graph->rows; row++) {
            contact *own = by_time + next[graph->nodes[row]];
            next[graph->nodes[row]] += snapshot_degree(graph, row);
            for (int64_t arc = graph->offsets[row]; arc < graph->offsets[row + 1]; arc++) {
                double weight = graph->weights[arc];
                *own++ = (contact){graph->nodes[graph->neighbours[arc]], step,
                                   is_older ? (float)weight : damped_weight(weight, typical),
                                   curvature != NULL ? curvature[arc] : 0};
            }
        }
    }
}

/* Contacts are mutual. So handing each to its partner, node after node, sorts them all. */
static void hand_to_partners(const contact_index *index, const contact *by_time, int64_t *next) {
    enum { AHEAD = 16 };
    int64_t total = index->offsets[index->nodes];
    for (int32_t node = 0; node < index->nodes; node++) {
        for (int64_t i = index->offsets[node]; i < index->offsets[node + 1]; i++) {
            if (i + 2 * AHEAD < total) {
                __builtin_prefetch(next + by_time[i + 2 * AHEAD].partner);
                __builtin_prefetch(index->contacts + next[by_time[i + AHEAD].partner], 1);
            }
            contact mirrored = by_time[i];
            mirrored.partner = node;
            index->contacts[next[by_time[i].partner]++] = mirrored;
        }
    }
}

dynemb_status contacts_build(contact_index *index, const contact_source *source) {
    *index = (contact_index){.nodes = source->nodes, .last_length = 1};
    index->graphs = pool_take(&index->pool, source->count + 1, sizeof(const snapshot *));
    index->steps_before = pool_take(&index->pool, source->count + 1, sizeof(int32_t));
    index->offsets = pool_take(&index->pool, source->nodes + 1, sizeof(int64_t));
    if (index->pool.failed) {
        return DYNEMB_NO_MEMORY;
    }
    list_steps(index, source);
    count_contacts(index);
    int64_t total = index->offsets[index->nodes];
    index->contacts = pool_take(&index->pool, total, sizeof(contact));
    memory_pool pool = {.failed = index->pool.failed};
    contact *by_time = pool_take(&pool, total, sizeof *by_time);
    int64_t *next = pool_copy(&pool, index->offsets, index->nodes, sizeof *next);
    dynemb_status status = pool_status(&pool);
    if (status == DYNEMB_OK) {
        list_by_time(by_time, next, index, source);
        memcpy(next, index->offsets, (size_t)index->nodes * sizeof *next);
        hand_to_partners(index, by_time, next);
    }
    pool_release(&pool);
    return status;
}

void contacts_release(contact_index *index) {
    pool_release(&index->pool);
    *index = (contact_index){0};
}
