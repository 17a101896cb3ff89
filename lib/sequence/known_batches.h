/* The batches that a sequence has taken, so that none is counted twice. */
#ifndef DYNEMB_SEQUENCE_KNOWN_BATCHES_H
#define DYNEMB_SEQUENCE_KNOWN_BATCHES_H

#include "store/archive.h"

enum { MAX_DIGESTS = 1024 };

/* Of a set of rows, in any order. */
typedef struct {
    uint64_t full;      /* of names, times and weights; 0 once a node has been removed */
    uint64_t anonymous; /* of times and weights */
} rows_digest;

/* Start from {0}. */
typedef struct {
    rows_digest digests[MAX_DIGESTS]; /* the latest, oldest first */
    int64_t digest_count;
    growing_array ids;     /* of uint64_t: a digest of every id that the option `batch` has given */
    int64_t removed_nodes; /* how many there have been */
} known_batches;

dynemb_status known_batches_copy(known_batches *copy, const known_batches *known);

typedef enum { MATCH_NONE, MATCH_ANONYMOUS, MATCH_FULL } digest_match;

digest_match known_batches_match(const known_batches *known, rows_digest wanted);
bool known_batches_has_id(const known_batches *known, uint64_t id);

/* Forgets the oldest digests if there is no room for `count` more. */
void known_batches_add(known_batches *known, const rows_digest *digests, int64_t count);

/* After a removal: drops each digest of names. */
void known_batches_forget_names(known_batches *known, int32_t removed);

void known_batches_store(const known_batches *known, archive *store);
void known_batches_restore(known_batches *known, archive *store);

#endif
