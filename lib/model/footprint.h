/* The memory that training will need, estimated before it starts. */
#ifndef DYNEMB_MODEL_FOOTPRINT_H
#define DYNEMB_MODEL_FOOTPRINT_H

#include "model/model.h"

/* DYNEMB_OVER_LIMIT if a fit would pass the option `memory_limit`, with options that would not. */
dynemb_status footprint_check_fit(const dynemb_sequence *sequence, const dynemb_options *options);

/* The same for training `model` on `next`, under the update's own `limit`. */
dynemb_status footprint_check_update(const dynemb_model *model, const dynemb_sequence *next,
                                     int32_t limit);

#endif
