/* The memory that training will need, estimated before it starts. */
#ifndef DYNEMB_MODEL_FOOTPRINT_H
#define DYNEMB_MODEL_FOOTPRINT_H

#include "model/learning.h"

/* DYNEMB_OVER_LIMIT if a fit would pass the option `memory_limit`, with options that would not. A
 * dynemb_trainer needs more than dynemb_fit does. */
dynemb_status footprint_check_fit(const dynemb_sequence *sequence, const dynemb_options *options,
                                  bool has_trainer);

/* The same for a step of an update, under the update's own `limit`. */
dynemb_status footprint_check_update(const dynemb_model *model, const learning_step *step,
                                     int32_t limit);

#endif
