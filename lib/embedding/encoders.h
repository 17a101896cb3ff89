/* The table of encoders. */
#ifndef DYNEMB_EMBEDDING_ENCODERS_H
#define DYNEMB_EMBEDDING_ENCODERS_H

#include "nn/encoder.h"

/* The one that the options `model` and `preset` name, or NULL for "none". */
const encoder *encoder_for(const dynemb_options *options);

/* That name, as text that lasts for ever. */
const char *encoder_name(const dynemb_options *options);

#endif
