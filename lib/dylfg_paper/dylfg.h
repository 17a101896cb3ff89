/* DyLFG as published: "A Dynamic Network Learning Framework Based on Geometry" (Wu and Zhai,
 * Entropy 2023). docs/dylfg-paper.md gives our reading of it and the derivations. */
#ifndef DYNEMB_DYLFG_PAPER_DYLFG_H
#define DYNEMB_DYLFG_PAPER_DYLFG_H

#include "nn/encoder.h"

extern const encoder paper_encoder;

#endif
