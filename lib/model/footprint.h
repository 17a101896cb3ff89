/* The memory that training will need, known before it starts. */
#ifndef DYNEMB_MODEL_FOOTPRINT_H
#define DYNEMB_MODEL_FOOTPRINT_H

#include "sequence/sequence.h"

/* DYNEMB_OVER_LIMIT, naming options that would fit, if the estimate is past `limit` megabytes; or
 * past the machine's memory, for OPTION_AUTO. It also checks the options of the model. */
dynemb_status footprint_check(const dynemb_sequence *sequence, const dynemb_options *options,
                              int32_t limit);

#endif
