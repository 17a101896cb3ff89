/* What a sequence says about itself, as JSON. */
#ifndef DYNEMB_SEQUENCE_SEQUENCE_DESCRIPTION_H
#define DYNEMB_SEQUENCE_SEQUENCE_DESCRIPTION_H

#include "sequence/sequence.h"

#include <jansson.h>

/* The object that dynemb_sequence_describe prints; NULL if memory ran out. Waiting rows count. */
json_t *sequence_description(const dynemb_sequence *sequence);

/* Prints `description` for a public _describe function, and releases it. It may be NULL. */
dynemb_status description_deliver(json_t *description, char *json, int64_t capacity, int64_t *size);

#endif
