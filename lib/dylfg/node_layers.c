#include "dylfg/node_layers.h"

#include "math/lanes.h"

/* From tuning: what outputs of 0 give. The activity then follows the level of recent degrees. */
static const float START_SHARES[NODE_VIEWS] = {[SHORT_TERM] = 0.3F,
                                               [MEDIUM_TERM] = 0.2F,
                                               [LONG_TERM] = 0.1F,
                                               [OWN_VIEW] = 1,
                                               [FEATURE_VIEW] = 0.5F};
static const real START_LENGTH = (real)2.6, START_ACTIVITY = (real)1.9, ACTIVITY_PER_LEVEL = 1;

/* The logarithms of a share and of a length stay within these of their start. A vector that could
 * shrink to nothing would lose its direction in the tie fit. */
static const real SHARE_BOUND = 3, LENGTH_BOUND = 1;

/* The hyperbolic radius runs from 0 to this, and starts at half of it. */
static const real MOST_RADIUS = 2;

node_rows node_rows_take(memory_pool *pool, const dynemb_options *options, int32_t rows) {
    two_layers shape = dylfg_weights_in(NULL, options).node;
    node_rows room = {.options = options, .profiles = matrix_take(pool, rows, PROFILE_WIDTH)};
    room.views = matrix_take(pool, rows, NODE_VIEWS * structure_width(options));
    room.values = two_layers_rows_take(pool, &shape, rows);
    room.slopes = two_layers_rows_take(pool, &shape, rows);
    if (options->rgru) {
        room.recurrence = recurrence_take(pool, rows);
    }
    return room;
}

/* A function of one output, with its derivative. */
typedef struct {
    real value, slope;
} curve;

/* start exp(o) near o = 0, and bounded. */
INLINED curve bounded_growth(real start, real bound, real output) {
    real bent = real_tanh(output / bound);
    real value = start * real_exp(bound * bent);
    return (curve){value, value * (1 - bent * bent)};
}

INLINED curve share_of(const node_rows *room, const real *outputs, int32_t view) {
    return room->options->temporal_attention
               ? bounded_growth(START_SHARES[view], SHARE_BOUND, outputs[view])
               : (curve){START_SHARES[view], 0};
}

typedef struct {
    curve length, activity;
} extent;

INLINED extent extent_of(const node_rows *room, int64_t row, const real *scalars) {
    const real *outputs = matrix_row(room->values.y, row);
    real lead = ACTIVITY_PER_LEVEL * matrix_row(room->profiles, row)[RECENT_DEGREE_COLUMN];
    if (!room->options->hyperbolic) {
        return (extent){bounded_growth(START_LENGTH, LENGTH_BOUND, outputs[LENGTH_OUTPUT]),
                        {START_ACTIVITY + lead + outputs[ACTIVITY_OUTPUT], 1}};
    }
    real part = real_sigmoid(lead + 2 * outputs[LENGTH_OUTPUT]);
    real slope = 2 * MOST_RADIUS * part * (1 - part);
    real grown = real_exp(MOST_RADIUS * part);
    real sine = (grown - 1 / grown) / 2;
    real cosine = (grown + 1 / grown) / 2;
    real length =
        START_LENGTH / (real)sinh((double)MOST_RADIUS / 2) * real_exp(scalars[LOG_LENGTH_SCALE]);
    real activity = START_ACTIVITY / (real)cosh((double)MOST_RADIUS / 2) *
                    real_exp(scalars[LOG_ACTIVITY_SCALE]);
    return (extent){{length * sine, length * cosine * slope},
                    {activity * cosine, activity * sine * slope}};
}

/* Writes m, and returns 1 / |m|, or 0 if it has no length. */
INLINED real mix_views(real *mixed, const node_rows *room, int64_t row, int32_t width) {
    const real *outputs = matrix_row(room->values.y, row);
    const real *views = matrix_row(room->views, row);
    real shares[NODE_VIEWS];
    for (int32_t view = 0; view < NODE_VIEWS; view++) {
        shares[view] = share_of(room, outputs, view).value;
    }
    reals_scale(mixed, shares[0], views, width);
    for (int32_t view = 1; view < NODE_VIEWS; view++) {
        reals_add_scaled(mixed, shares[view], views + view * width, width);
    }
    real square = row_dot(mixed, mixed, width);
    return square > (real)1e-20 ? 1 / real_sqrt(square) : 0;
}

VECTORISED void node_layers_forward(matrix z, node_rows *room, const dylfg_weights *weights) {
    int32_t width = structure_width(room->options);
    two_layers_rows values = two_layers_first(room->values, z.rows);
    matrix states = {0};
    if (room->options->rgru) {
        states = recurrence_forward(&room->recurrence, &weights->recurrence,
                                    matrix_rows(room->profiles, 0, z.rows));
    }
    for (int64_t row = 0; row < z.rows; row++) {
        real *x = matrix_row(values.x, row);
        memcpy(x, matrix_row(room->profiles, row), SUMMARY_WIDTH * sizeof *x);
        if (room->options->rgru) {
            memcpy(x + SUMMARY_WIDTH, matrix_row(states, row), STATE_WIDTH * sizeof *x);
        }
    }
    two_layers_forward(&weights->node, values);
    for (int64_t row = 0; row < z.rows; row++) {
        real *vector = matrix_row(z, row);
        real inverse = mix_views(vector, room, row, width);
        extent size = extent_of(room, row, weights->scalars.data);
        reals_scale(vector, size.length.value * inverse, vector, width);
        if (z.width > width) {
            vector[width] = inverse > 0 ? size.activity.value : 0;
        }
    }
}

/* Writes dL/do for one node. */
INLINED void row_backward(real *dscalars, real *dz, real *z, const node_rows *room, int64_t row,
                          const real *scalars) {
    int32_t width = structure_width(room->options);
    const real *outputs = matrix_row(room->values.y, row);
    real *slopes = matrix_row(room->slopes.y, row);
    real inverse = mix_views(z, room, row, width);
    extent size = extent_of(room, row, scalars);
    real dlength = inverse * reals_dot(dz, z, width);
    real dactivity = room->options->activity && inverse > 0 ? dz[width] : 0;
    slopes[LENGTH_OUTPUT] = dlength * size.length.slope;
    slopes[ACTIVITY_OUTPUT] = 0;
    slopes[room->options->hyperbolic ? LENGTH_OUTPUT : ACTIVITY_OUTPUT] +=
        dactivity * size.activity.slope;
    if (room->options->hyperbolic) {
        dscalars[LOG_LENGTH_SCALE] += dlength * size.length.value;
        dscalars[LOG_ACTIVITY_SCALE] += dactivity * size.activity.value;
    }
    /* dL/dm is length / |m| times the part of dz that is at right angles to m. */
    reals_add_scaled(dz, -dlength * inverse, z, width);
    for (int32_t view = 0; view < NODE_VIEWS; view++) {
        slopes[view] = share_of(room, outputs, view).slope * size.length.value * inverse *
                       reals_dot(dz, matrix_row(room->views, row) + view * width, width);
    }
}

VECTORISED void node_layers_backward(const dylfg_weights *gradient, matrix dz, matrix z,
                                     node_rows *room, const dylfg_weights *weights) {
    for (int64_t row = 0; row < z.rows; row++) {
        row_backward(gradient->scalars.data, matrix_row(dz, row), matrix_row(z, row), room, row,
                     weights->scalars.data);
    }
    two_layers_rows slopes = two_layers_first(room->slopes, z.rows);
    slopes.x.rows = room->options->rgru ? z.rows : 0;
    two_layers_backward(&gradient->node, &weights->node, two_layers_first(room->values, z.rows),
                        slopes);
    if (room->options->rgru) {
        for (int64_t row = 0; row < z.rows; row++) {
            memcpy(matrix_row(room->recurrence.gradient.state, row),
                   matrix_row(slopes.x, row) + SUMMARY_WIDTH, STATE_WIDTH * sizeof(real));
        }
        recurrence_backward(&room->recurrence, &gradient->recurrence, &weights->recurrence);
    }
}
