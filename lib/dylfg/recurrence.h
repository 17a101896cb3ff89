/* A gated recurrent unit that reads the recent steps of each node's profile, oldest first. */
#ifndef DYNEMB_DYLFG_RECURRENCE_H
#define DYNEMB_DYLFG_RECURRENCE_H

#include "dylfg/weights.h"

typedef struct {
    gru_step steps[RECENT_STEPS];
    gru_gradient gradient; /* the caller puts dL/d(the last state) in its `state` */
} recurrence_rows;

/* Room for up to `rows` nodes. */
recurrence_rows recurrence_take(memory_pool *pool, int32_t rows);

/* Returns the last state: a row of STATE_WIDTH for each profile. */
matrix recurrence_forward(recurrence_rows *room, const gru_weights *weights, matrix profiles);

/* Adds to `gradient`, for the rows of the last forward pass. */
void recurrence_backward(recurrence_rows *room, const gru_weights *gradient,
                         const gru_weights *weights);

#endif
