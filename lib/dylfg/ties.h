/* Ties as they stood before some step. Nothing that is read here depends on a later contact. */
#ifndef DYNEMB_DYLFG_TIES_H
#define DYNEMB_DYLFG_TIES_H

#include "base/parallel.h"
#include "dylfg/contacts.h"
#include "math/sparse.h"

/* Contacts fade at three rates for the layers to choose from, and at a fourth for the basis. */
enum { SHORT_TERM, MEDIUM_TERM, LONG_TERM, TERMS, BASIS_TERM = TERMS, FADINGS };

typedef real fadings __attribute__((vector_size(FADINGS * sizeof(real))));

typedef struct {
    const contact_index *index;
    int32_t end;   /* the first step that it does not see */
    fadings *kept; /* by step: what is left of a contact, which is 0 from `end` on */
    real *ages;    /* by step, in periods */
} tie_view;

/* Check the pool before use. */
tie_view tie_view_take(memory_pool *pool, const contact_index *index, int32_t end);

typedef struct {
    fadings weight, count; /* sums over the contacts, as they have faded */
    real curvature;        /* a sum as for count[LONG_TERM] */
    int32_t partner;
    int32_t first_step, last_step; /* last_step is -1 if the two have not met yet */
    bool meets_next;               /* at the step `end`: for the loss alone */
} tie;

INLINED const contact *first_contact(const tie_view *view, int64_t node) {
    return view->index->contacts + view->index->offsets[node];
}

/* Reads the tie that begins at `*cursor`, and moves the cursor past it. */
INLINED tie tie_read(const tie_view *view, const contact **cursor, const contact *end) {
    const contact *at = *cursor;
    tie read = {.partner = at->partner, .first_step = at->step, .last_step = -1};
    do {
        fadings kept = view->kept[at->step];
        read.weight += (real)at->weight * kept;
        read.count += kept;
        read.curvature += (real)at->curvature * kept[LONG_TERM];
        read.last_step = at->step < view->end ? at->step : read.last_step;
        read.meets_next |= at->step == view->end;
    } while (++at < end && at->partner == read.partner);
    *cursor = at;
    return read;
}

/* What the layers learn of a tie. The last input is always 1. */
enum { TIE_INPUTS = 12 };

/* Writes one row of inputs, which tie_inputs_finish completes. The two `levels` are those of the
 * ends, and `cosine` is between their rows of the basis. */
INLINED void tie_inputs_begin(real *inputs, const tie_view *view, const tie *read, real level,
                              real other_level, real cosine) {
    for (int32_t term = 0; term < TERMS; term++) {
        inputs[term] = read->weight[term];
        inputs[TERMS + term] = read->count[term];
    }
    inputs[6] = view->ages[read->last_step];
    inputs[7] = read->curvature / read->count[LONG_TERM];
    inputs[8] = real_min(level, other_level);
    inputs[9] = real_max(level, other_level);
    inputs[10] = cosine;
    inputs[11] = 1;
}

/* Takes logarithms and centres them, for many rows at once. */
void tie_inputs_finish(matrix inputs);

/* How strong a node's ties are in all, on a scale of about 0 to 2. */
INLINED real level_of(real faded_sum) {
    return (real)0.3 * real_log(1 + 10 * faded_sum);
}

/* A row of ties for each node, with their weights for the basis. Also gives each node the level of
 * its medium-term weights. Errors: DYNEMB_OVER_LIMIT past 2^31 entries, DYNEMB_NO_MEMORY. */
dynemb_status tie_matrix(sparse_matrix *ties, real *levels, memory_pool *pool, const tie_view *view,
                         thread_team *team);

#endif
