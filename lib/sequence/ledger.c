#include "sequence/ledger.h"

#include "base/integers.h"
#include "base/random.h"
#include "graph/snapshot.h"

#include <stdlib.h>

void ledger_release(row_ledger *ledger) {
    free(ledger->receipts);
    free(ledger->newest_rows);
    *ledger = (row_ledger){0};
}

/* A new array: the elements of `head`, then those of `tail`. NULL if memory ran out. */
static void *concatenate(const void *head, int64_t head_count, const void *tail, int64_t tail_count,
                         size_t size) {
    char *joined = memory_zeroed(head_count + tail_count, size);
    if (joined != NULL && head_count > 0) {
        memcpy(joined, head, (size_t)head_count * size);
    }
    if (joined != NULL && tail_count > 0) {
        memcpy(joined + (size_t)head_count * size, tail, (size_t)tail_count * size);
    }
    return joined;
}

dynemb_status ledger_copy(row_ledger *copy, const row_ledger *ledger) {
    *copy = *ledger;
    copy->receipts = concatenate(ledger->receipts, ledger->receipt_count, NULL, 0, sizeof(receipt));
    copy->newest_rows =
        concatenate(ledger->newest_rows, ledger->newest_count, NULL, 0, sizeof(keyed_item));
    if (copy->receipts == NULL || copy->newest_rows == NULL) {
        ledger_release(copy);
        return DYNEMB_NO_MEMORY;
    }
    return DYNEMB_OK;
}

/* Model files hold these digests, so their definition is part of the format. */
static uint64_t absorb(uint64_t digest, uint64_t word) {
    return random_mix(digest + word + 0x9e3779b97f4a7c15U);
}

static uint64_t digest_number(double number) {
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return absorb(0, bits);
}

static uint64_t digest_name(const dynemb_nodes *nodes, int32_t node) {
    uint64_t digest = absorb(0, nodes_sides(nodes)[node]);
    for (const char *byte = nodes_name(nodes, node); *byte != '\0'; byte++) {
        digest = absorb(digest, (uint8_t)*byte);
    }
    return digest;
}

static receipt at_time(receipt rows, double ticks) {
    uint64_t time = digest_number(ticks);
    return (receipt){absorb(rows.full, time), absorb(rows.anonymous, time)};
}

static void add_receipt(receipt *sum, receipt row) {
    sum->full += row.full;
    sum->anonymous += row.anonymous;
}

dynemb_status ledger_digest(batch_receipts *receipts, const row_batch *batch) {
    const dynemb_edges *edges = batch->edges;
    uint64_t *names = memory_zeroed(dynemb_nodes_count(edges->nodes), sizeof *names);
    if (names == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    for (int32_t node = 0; node < dynemb_nodes_count(edges->nodes); node++) {
        names[node] = digest_name(edges->nodes, node);
    }
    bool timed = clock_has_times(edges->clock);
    double snapshots = timed ? 0 : batch->newest - batch->oldest + 1;
    *receipts = (batch_receipts){.whole = at_time((receipt){0}, batch->newest),
                                 .part_count = (int32_t)fmin(snapshots, MAX_RECEIPTS - 1),
                                 .parts_are_complete = !timed && snapshots < MAX_RECEIPTS,
                                 .keeps_empty_parts = edges->clock == ROWS_UNTIMED,
                                 .newest = batch->newest};
    uint64_t direction = timed ? 3 : 1; /* a snapshot is the same with its columns swapped */
    for (int64_t i = 0; i < edges->count; i++) {
        const edge_row *row = &edges->rows[i];
        edges_prefetch_ends(edges, i, names, sizeof *names);
        double ticks = batch_time(batch, i);
        if (batch_holds(batch, ticks)) {
            uint64_t weight = digest_number(row->weight);
            receipt digest = {absorb(direction * names[row->source] + names[row->target], weight),
                              weight};
            add_receipt(&receipts->whole, at_time(digest, ticks));
            if (batch->newest - ticks < receipts->part_count) {
                add_receipt(&receipts->parts[(int32_t)(batch->newest - ticks)], digest);
            }
        }
    }
    free(names);
    return DYNEMB_OK;
}

static receipt_match match_receipt(const row_ledger *ledger, receipt wanted) {
    receipt_match match = MATCH_NONE;
    for (int64_t i = 0; match != MATCH_FULL && i < ledger->receipt_count; i++) {
        receipt held = ledger->receipts[i];
        if (held.anonymous == wanted.anonymous) {
            match = held.full == wanted.full ? MATCH_FULL
                    : held.full == 0         ? MATCH_ANONYMOUS
                                             : match;
        }
    }
    return match;
}

static bool part_exists(const batch_receipts *receipts, int32_t part) {
    return receipts->keeps_empty_parts || receipts->parts[part].anonymous != 0;
}

static receipt part_receipt(const batch_receipts *receipts, int32_t part) {
    return at_time(receipts->parts[part], receipts->newest - part);
}

receipt_match ledger_match_batch(const row_ledger *ledger, const batch_receipts *receipts) {
    if (!receipts->parts_are_complete) {
        return match_receipt(ledger, receipts->whole);
    }
    receipt_match weakest = MATCH_FULL;
    for (int32_t part = 0; part < receipts->part_count; part++) {
        if (part_exists(receipts, part)) {
            receipt_match match = match_receipt(ledger, part_receipt(receipts, part));
            weakest = match < weakest ? match : weakest;
        }
    }
    return weakest;
}

receipt_match ledger_match_part(const row_ledger *ledger, const batch_receipts *receipts,
                                int32_t part, double ticks) {
    return match_receipt(ledger, at_time(receipts->parts[part], ticks));
}

dynemb_status ledger_add_batch(row_ledger *ledger, const batch_receipts *receipts) {
    receipt added[MAX_RECEIPTS];
    int64_t count = 0;
    for (int32_t part = receipts->part_count - 1; part >= 0; part--) {
        if (part_exists(receipts, part)) {
            added[count++] = part_receipt(receipts, part);
        }
    }
    if (!receipts->parts_are_complete) {
        added[count++] = receipts->whole;
    }
    int64_t kept = min64(ledger->receipt_count, MAX_RECEIPTS - count);
    const receipt *latest = kept > 0 ? ledger->receipts + (ledger->receipt_count - kept) : NULL;
    receipt *joined = concatenate(latest, kept, added, count, sizeof *added);
    if (joined == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    free(ledger->receipts);
    ledger->receipts = joined;
    ledger->receipt_count = kept + count;
    return DYNEMB_OK;
}

/* By key, then by the weight's bits. */
static int compare_rows(const void *left, const void *right) {
    const keyed_item *a = left;
    const keyed_item *b = right;
    if (a->key != b->key) {
        return a->key < b->key ? -1 : 1;
    }
    return (a->index > b->index) - (a->index < b->index);
}

bool ledger_has_newest_row(const row_ledger *ledger, keyed_item row) {
    return ledger->newest_count > 0 &&
           bsearch(&row, ledger->newest_rows, (size_t)ledger->newest_count, sizeof row,
                   compare_rows) != NULL;
}

dynemb_status ledger_add_newest_rows(row_ledger *ledger, const keyed_item *rows, int64_t count) {
    int64_t total = ledger->newest_count + count;
    keyed_item *joined =
        concatenate(ledger->newest_rows, ledger->newest_count, rows, count, sizeof *rows);
    if (joined == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    qsort(joined, (size_t)total, sizeof *joined, compare_rows);
    int64_t distinct = 0;
    for (int64_t i = 0; i < total; i++) {
        if (distinct == 0 || compare_rows(&joined[distinct - 1], &joined[i]) != 0) {
            joined[distinct++] = joined[i];
        }
    }
    free(ledger->newest_rows);
    ledger->newest_rows = joined;
    ledger->newest_count = distinct;
    return DYNEMB_OK;
}

void ledger_renumber(row_ledger *ledger, const int32_t *renumbered, int32_t removed) {
    ledger->removed_nodes = min64(ledger->removed_nodes + removed, MAX_NODES);
    for (int64_t i = 0; i < ledger->receipt_count; i++) {
        ledger->receipts[i].full = 0;
    }
    int64_t kept = 0;
    for (int64_t i = 0; i < ledger->newest_count; i++) {
        keyed_item row = ledger->newest_rows[i];
        int32_t source = renumbered[pair_lower(row.key)];
        int32_t target = renumbered[pair_higher(row.key)];
        if (source >= 0 && target >= 0) {
            ledger->newest_rows[kept++] = ledger_row(source, target, row.weight);
        }
    }
    ledger->newest_count = kept;
}

void ledger_store(const row_ledger *ledger, archive *store) {
    static const int64_t none = 0;
    archive_put_integer(store, "ledger.removed_nodes", ledger->removed_nodes);
    archive_put(store, "ledger.receipts", TENSOR_I64, ledger->receipt_count, 2,
                ledger->receipts != NULL ? (const void *)ledger->receipts : &none);
    archive_put(store, "ledger.newest_rows", TENSOR_I64, ledger->newest_count, 2,
                ledger->newest_rows != NULL ? (const void *)ledger->newest_rows : &none);
}

void ledger_restore(row_ledger *ledger, archive *store, int32_t node_count) {
    int64_t receipt_count = ANY_ROWS;
    int64_t row_count = ANY_ROWS;
    const void *receipts = archive_get(store, "ledger.receipts", TENSOR_I64, &receipt_count, 2);
    const keyed_item *rows = archive_get(store, "ledger.newest_rows", TENSOR_I64, &row_count, 2);
    int64_t removed = archive_get_integer(store, "ledger.removed_nodes", 0, MAX_NODES);
    bool valid = true;
    for (int64_t i = 0; valid && i < row_count; i++) {
        valid = (uint32_t)pair_lower(rows[i].key) < (uint32_t)node_count &&
                (uint32_t)pair_higher(rows[i].key) < (uint32_t)node_count &&
                (i == 0 || compare_rows(&rows[i - 1], &rows[i]) < 0);
    }
    if (archive_require(store, receipt_count <= MAX_RECEIPTS, "ledger.receipts") &&
        archive_require(store, valid, "ledger.newest_rows")) {
        row_ledger stored = {(receipt *)receipts, receipt_count, (keyed_item *)rows, row_count,
                             removed};
        store->status = ledger_copy(ledger, &stored);
    }
}
