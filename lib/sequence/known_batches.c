#include "sequence/known_batches.h"

#include "base/integers.h"
#include "base/limits.h"

dynemb_status known_batches_copy(known_batches *copy, const known_batches *known) {
    *copy = *known;
    copy->ids = (growing_array){0};
    dynemb_status status = growing_reserve(&copy->ids, known->ids.count, sizeof(uint64_t));
    if (status == DYNEMB_OK && known->ids.count > 0) {
        memcpy(copy->ids.data, known->ids.data, (size_t)known->ids.count * sizeof(uint64_t));
        copy->ids.count = known->ids.count;
    }
    return status;
}

digest_match known_batches_match(const known_batches *known, rows_digest wanted) {
    digest_match match = MATCH_NONE;
    for (int64_t i = 0; match != MATCH_FULL && i < known->digest_count; i++) {
        rows_digest held = known->digests[i];
        if (held.anonymous == wanted.anonymous) {
            match = held.full == wanted.full ? MATCH_FULL
                    : held.full == 0         ? MATCH_ANONYMOUS
                                             : match;
        }
    }
    return match;
}

bool known_batches_has_id(const known_batches *known, uint64_t id) {
    const uint64_t *ids = known->ids.data;
    bool found = false;
    for (int64_t i = 0; i < known->ids.count; i++) {
        found |= ids[i] == id;
    }
    return found;
}

void known_batches_add(known_batches *known, const rows_digest *digests, int64_t count) {
    int64_t kept = min64(known->digest_count, MAX_DIGESTS - count);
    memmove(known->digests, known->digests + known->digest_count - kept,
            (size_t)kept * sizeof *digests);
    for (int64_t i = 0; i < count; i++) {
        known->digests[kept + i] = digests[i];
    }
    known->digest_count = kept + count;
}

void known_batches_forget_names(known_batches *known, int32_t removed) {
    known->removed_nodes = min64(known->removed_nodes + removed, MAX_NODES);
    for (int64_t i = 0; i < known->digest_count; i++) {
        known->digests[i].full = 0;
    }
}

void known_batches_store(const known_batches *known, archive *store) {
    archive_put_integer(store, "batches.removed_nodes", known->removed_nodes);
    archive_put(store, "batches.digests", TENSOR_I64, known->digest_count, 2, known->digests);
    archive_put(store, "batches.ids", TENSOR_I64, known->ids.count, 1, known->ids.data);
}

void known_batches_restore(known_batches *known, archive *store) {
    bool is_old = store->format == 1;
    const char *name = is_old ? "ledger.receipts" : "batches.digests";
    int64_t count = ANY_ROWS;
    const rows_digest *digests = archive_get(store, name, TENSOR_I64, &count, 2);
    if (archive_require(store, count <= MAX_DIGESTS, name)) {
        known_batches_add(known, digests, count);
    }
    known->removed_nodes = archive_get_integer(
        store, is_old ? "ledger.removed_nodes" : "batches.removed_nodes", 0, MAX_NODES);
    if (!is_old) {
        known->ids = archive_get_growing(store, "batches.ids", TENSOR_I64, &(int64_t){ANY_ROWS}, 1);
    }
}
