#include "dylfg/recurrence.h"

recurrence_rows recurrence_take(memory_pool *pool, int32_t rows) {
    recurrence_rows room = {0};
    matrix state = matrix_take(pool, rows, STATE_WIDTH); /* the first stays 0 */
    for (gru_step *step = room.steps; step < room.steps + RECENT_STEPS; step++) {
        step->input = matrix_take(pool, rows, STEP_WIDTH);
        step->state = state;
        step->next = state = matrix_take(pool, rows, STATE_WIDTH);
        step->reset_state = matrix_take(pool, rows, STATE_WIDTH);
        for (int32_t gate = 0; gate < GRU_GATES; gate++) {
            step->gates[gate] = matrix_take(pool, rows, STATE_WIDTH);
        }
    }
    room.gradient.state = matrix_take(pool, rows, STATE_WIDTH);
    room.gradient.input = matrix_take(pool, rows, STEP_WIDTH);
    for (int32_t gate = 0; gate < GRU_GATES; gate++) {
        room.gradient.gates[gate] = matrix_take(pool, rows, STATE_WIDTH);
    }
    return room;
}

matrix recurrence_forward(recurrence_rows *room, const gru_weights *weights, matrix profiles) {
    row_block all = {.count = (int32_t)profiles.rows};
    for (int32_t i = 0; i < RECENT_STEPS; i++) {
        gru_step *step = &room->steps[i];
        step->input.rows = step->state.rows = step->reset_state.rows = all.count;
        for (int32_t row = 0; row < all.count; row++) {
            memcpy(matrix_row(step->input, row),
                   matrix_row(profiles, row) + SUMMARY_WIDTH + i * STEP_WIDTH,
                   STEP_WIDTH * sizeof(real));
        }
        gru_forward(step, weights, all);
    }
    return block_of(room->steps[RECENT_STEPS - 1].next, all);
}

void recurrence_backward(recurrence_rows *room, const gru_weights *gradient,
                         const gru_weights *weights) {
    row_block all = {.count = (int32_t)room->steps[0].input.rows};
    for (int32_t gate = 0; gate < GRU_GATES; gate++) {
        room->gradient.gates[gate].rows = all.count;
    }
    for (int32_t i = RECENT_STEPS - 1; i >= 0; i--) {
        gru_backward(&room->gradient, &room->steps[i], weights, all);
        for (int32_t product = 0; product < GRU_PRODUCTS; product++) {
            gru_backward_weights(gradient, &room->gradient, &room->steps[i], product);
        }
    }
}
