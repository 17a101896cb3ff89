#include "ingest/batch_digest.h"

#include "base/random.h"

#include <stdlib.h>

static uint64_t absorb(uint64_t digest, uint64_t word) {
    return random_mix(digest + word + 0x9e3779b97f4a7c15U);
}

static uint64_t digest_number(double number) {
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return absorb(0, bits);
}

static uint64_t digest_text(uint64_t kind, const char *text) {
    uint64_t digest = absorb(0, kind);
    for (const char *byte = text; *byte != '\0'; byte++) {
        digest = absorb(digest, (uint8_t)*byte);
    }
    return digest;
}

uint64_t batch_id_digest(const char *id) {
    return digest_text(0, id);
}

static rows_digest at_time(rows_digest rows, double ticks) {
    uint64_t time = digest_number(ticks);
    return (rows_digest){absorb(rows.full, time), absorb(rows.anonymous, time)};
}

static void add_digest(rows_digest *sum, rows_digest row) {
    sum->full += row.full;
    sum->anonymous += row.anonymous;
}

dynemb_status batch_digest(batch_digests *digests, const row_batch *batch, bool is_directed) {
    const dynemb_edges *edges = batch->edges;
    uint64_t *names = memory_zeroed(dynemb_nodes_count(edges->nodes), sizeof *names);
    if (names == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    for (int32_t node = 0; node < dynemb_nodes_count(edges->nodes); node++) {
        names[node] = digest_text(nodes_sides(edges->nodes)[node], nodes_name(edges->nodes, node));
    }
    bool timed = clock_has_times(edges->clock);
    double snapshots = timed ? 0 : batch->newest - batch->oldest + 1;
    *digests = (batch_digests){.whole = at_time((rows_digest){0}, batch->newest),
                               .part_count = (int32_t)fmin(snapshots, MAX_DIGESTS - 1),
                               .parts_are_complete = !timed && snapshots < MAX_DIGESTS,
                               .keeps_empty_parts = edges->clock == ROWS_UNTIMED,
                               .newest = batch->newest};
    /* An undirected snapshot is the same with its columns swapped. */
    uint64_t direction = timed || is_directed ? 3 : 1;
    for (int64_t i = 0; i < edges->count; i++) {
        const edge_row *row = &edges->rows[i];
        edges_prefetch_ends(edges, i, names, sizeof *names);
        double ticks = batch_time(batch, i);
        if (batch_holds(batch, ticks)) {
            uint64_t weight = digest_number(row->weight);
            rows_digest digest = {
                absorb(direction * names[row->source] + names[row->target], weight), weight};
            add_digest(&digests->whole, at_time(digest, ticks));
            if (batch->newest - ticks < digests->part_count) {
                add_digest(&digests->parts[(int32_t)(batch->newest - ticks)], digest);
            }
        }
    }
    free(names);
    return DYNEMB_OK;
}

static bool part_exists(const batch_digests *digests, int32_t part) {
    return digests->keeps_empty_parts || digests->parts[part].anonymous != 0;
}

static rows_digest part_digest(const batch_digests *digests, int32_t part) {
    return at_time(digests->parts[part], digests->newest - part);
}

digest_match batch_match(const known_batches *known, const batch_digests *digests) {
    if (!digests->parts_are_complete) {
        return known_batches_match(known, digests->whole);
    }
    digest_match weakest = MATCH_FULL;
    for (int32_t part = 0; part < digests->part_count; part++) {
        if (part_exists(digests, part)) {
            digest_match match = known_batches_match(known, part_digest(digests, part));
            weakest = match < weakest ? match : weakest;
        }
    }
    return weakest;
}

digest_match batch_match_part(const known_batches *known, const batch_digests *digests,
                              int32_t part, double ticks) {
    return known_batches_match(known, at_time(digests->parts[part], ticks));
}

void batch_remember(known_batches *known, const batch_digests *digests) {
    rows_digest added[MAX_DIGESTS];
    int64_t count = 0;
    for (int32_t part = digests->part_count - 1; part >= 0; part--) {
        if (part_exists(digests, part)) {
            added[count++] = part_digest(digests, part);
        }
    }
    if (!digests->parts_are_complete) {
        added[count++] = digests->whole;
    }
    known_batches_add(known, added, count);
}
