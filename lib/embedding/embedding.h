/* An embedding: the nodes' vectors, with all that their encoder has learned.
 *
 * A finished embedding never changes. Fitting, updating and removing nodes each make a draft, which
 * train/trainer.h trains and embedding_finish completes. It borrows its sequence, whose snapshots
 * stay as they are for as long as it lives. The sequence may gain nodes, whose vectors are
 * all that can be added to a finished embedding. */
#ifndef DYNEMB_EMBEDDING_EMBEDDING_H
#define DYNEMB_EMBEDDING_EMBEDDING_H

#include "base/integers.h"
#include "base/progress.h"
#include "dylfg/older_ties.h"
#include "embedding/similarity.h"
#include "nn/encoder.h"
#include "sequence/sequence.h"

enum { FEATURE_MEAN, FEATURE_SCALE, FEATURE_STATISTICS };

typedef struct {
    dynemb_options options;
    encoder_shape shape;
    const dynemb_sequence *sequence;
    int32_t snapshots; /* the sequence's count */
    float **curvature; /* for each snapshot: NULL, or a value for each arc */

    parameters learned;
    int64_t epochs_run;
    matrix vectors;          /* nodes x width: each node's latest */
    growing_array newcomers; /* of the nodes after those: see newcomer_rows */

    /* With a table of trained rows. Then `vectors` lack any coordinate for activity. */
    matrix feature_statistics; /* FEATURE_STATISTICS x feature width, fixed by the fit */
    matrix settled; /* `vectors` before they saw an open last snapshot; otherwise it has no rows */

    /* Without one. */
    older_ties older;
    uint8_t *was_linked;  /* by node: whether it ever had an edge */
    bool has_old_vectors; /* see old_default.h */

    similarity_index *_Atomic *similarity; /* built by the first search */
    memory_pool pool;
} embedding;

/* ---- For the model --------------------------------------------------------------------------- */

void embedding_free(embedding *state);

/* Prepares a draft for queries, and moves it to `kept`: its sequence, less some snapshots from
 * before the window. After a failure the draft can only be freed. */
dynemb_status embedding_finish(embedding *draft, const dynemb_sequence *kept);

/* A draft for `sequence`, which is that of `past` without some nodes. Node i becomes renumbered[i],
 * or is left out if that is -1. It needs no training. */
dynemb_status embedding_without(const embedding *past, const dynemb_sequence *sequence,
                                const int32_t *renumbered, thread_team *team, embedding **draft);

/* The coordinates that users get. */
int32_t embedding_width(const embedding *state);

/* Writes count x embedding_width: the vectors of `nodes` or, if that is NULL, of the first `count`
 * nodes. A node with no vector gets zeros. */
void embedding_write(const embedding *state, int64_t count, const int32_t *nodes, float *vectors);

/* Writes every node of the sequence, at each snapshot of the window in turn. */
dynemb_status embedding_hindsight(const embedding *state, thread_team *team, float *vectors);

/* Offers `best` the nodes on the side of `node`, by cosine, as the targets of pairs. */
dynemb_status embedding_similar(const embedding *state, int32_t node, top_k *best);

/* Gives the nodes past `vectors` a vector from their partners in `rows`, at the cost of those rows.
 * First reserve room for `nodes` in all, which changes no answer. */
dynemb_status embedding_reserve_newcomers(embedding *state, int32_t nodes);
void embedding_place_newcomers(embedding *state, const edge_row *rows, int64_t count);

/* What an update of `past` should tell the user, or NULL. That update also changes the options. */
const char *embedding_notice(const embedding *past);

/* A failure is left in the archive. Restoring gives a finished embedding, or NULL. */
void embedding_store(const embedding *state, archive *store);
embedding *embedding_restore(archive *store, const dynemb_sequence *sequence,
                             const dynemb_options *options);

/* The first snapshot of the window that ends before snapshots[end]. */
static inline int32_t window_begin(const dynemb_options *options, int32_t end) {
    return max32(0, end - options->window);
}

/* ---- For the trainer ------------------------------------------------------------------------- */

static inline bool embedding_has_table(const embedding *state) {
    return state->shape.table_width > 0;
}

/* The coordinates before any for activity. */
int32_t embedding_structure_width(const embedding *state);

/* An embedding with a shape, but with no weights or vectors. The second call gives it untrained
 * ones. */
dynemb_status embedding_bare(const dynemb_sequence *sequence, const dynemb_options *options,
                             embedding **bare);
dynemb_status embedding_take_untrained(embedding *bare);

/* A draft in which nothing is learned yet. */
dynemb_status embedding_create(const dynemb_sequence *sequence, const dynemb_options *options,
                               embedding **draft);

/* A draft with what `past` has learned. `renumbered` is as above, and NULL keeps the numbers. The
 * first `unchanged` snapshots keep their curvature. */
dynemb_status embedding_derive(const dynemb_sequence *sequence, const embedding *past,
                               const int32_t *renumbered, int32_t unchanged, embedding **draft);

/* Gives the draft all that training changes, from an embedding of the same shape. */
dynemb_status embedding_copy_learned(embedding *draft, const embedding *from,
                                     const int32_t *renumbered);

/* Hands `made` to the caller if `status` is DYNEMB_OK, and else frees it. Returns `status`. */
dynemb_status embedding_deliver(embedding *made, dynemb_status status, embedding **state);

/* Gives the draft room for settled vectors, all zero. */
dynemb_status embedding_take_settled(embedding *draft);

static inline bool embedding_uses_curvature(const embedding *state) {
    return state->shape.needs_curvature && state->options.curvature != CURVATURE_NONE;
}

/* Gives snapshots[t] a copy of `values` as its curvature, or zeros if that is NULL. */
dynemb_status embedding_keep_curvature(embedding *draft, int32_t t, const float *values);

/* Fills in what is missing of the curvature from snapshots[begin] on, if the encoder uses it. */
dynemb_status embedding_find_curvature(embedding *draft, int32_t begin, thread_team *team,
                                       progress_sink progress);

/* Only what training changes, for a draft of the same sequence and options. */
void embedding_store_learned(const embedding *state, archive *store);
void embedding_restore_learned(embedding *draft, archive *store);

#endif
