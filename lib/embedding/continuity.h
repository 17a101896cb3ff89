/* Keeps the default DyLFG's vectors comparable from one update to the next. New vectors are turned
 * as a whole onto the previous ones. Then a node whose partners did not change may turn only a
 * little further, and one that has been silent for the whole window not at all. */
#ifndef DYNEMB_EMBEDDING_CONTINUITY_H
#define DYNEMB_EMBEDDING_CONTINUITY_H

#include "dylfg/contacts.h"
#include "embedding/embedding.h"

/* Replaces the draft's vectors by `fresh`, or changes nothing. snapshots[since] and later ones are
 * new or have changed. */
dynemb_status continuity_apply(embedding *draft, matrix fresh, const contact_index *index,
                               int32_t since, thread_team *team);

#endif
