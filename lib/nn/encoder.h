/* The interface of the encoders that train a table, with a row for each node. Such an encoder turns
 * a window of snapshots into node vectors, and gives the gradient of its own loss. The trainer does
 * the rest: the optimiser, when to stop, growing the table, and keeping the vectors of nodes that
 * leave the window. An encoder whose table has a width of 0 needs only `shape`. */
#ifndef DYNEMB_NN_ENCODER_H
#define DYNEMB_NN_ENCODER_H

#include "base/parallel.h"
#include "base/random.h"
#include "graph/window.h"
#include "nn/parameters.h"
#include "options/options.h"

typedef struct {
    int64_t shared_rows; /* of FLAT_WIDTH */
    int32_t table_width, vector_width;
    bool needs_curvature;
} encoder_shape;

/* What a session works on. All of it outlives the session; in training, the values change between
 * calls. */
typedef struct {
    const dynemb_options *options;
    const window *view; /* has at least one edge, though any step may be empty */
    matrix shared, table;
    matrix features;         /* nodes x width, standardised; the width may be 0 */
    float *const *curvature; /* for each step and arc; NULL, or a NULL step, counts as 0 */
    int32_t workers;         /* the size of any team that will be passed */
    bool for_training;       /* otherwise only `embed` and `carry` are called */
} encoder_task;

/* A session holds what is prepared once for a window, and all the memory that epochs need. Only
 * `shape`, `open` and `initialise` can fail, and the others never allocate. */
typedef struct {
    /* Also checks the options that concern this model. */
    dynemb_status (*shape)(const dynemb_options *options, int32_t feature_width,
                           encoder_shape *shape);

    /* About how many bytes a session holds, from the task's options, window and feature width. */
    int64_t (*memory)(const encoder_task *task);

    dynemb_status (*open)(const encoder_task *task, thread_team *team, void **session);
    void (*close)(void *session); /* accepts NULL */

    /* Gives starting values to the shared weights and to the table rows of the window's members. */
    dynemb_status (*initialise)(void *session, thread_team *team, random_stream random);

    /* An epoch is this many steps of the optimiser. */
    int32_t (*batches)(const void *session);

    /* Overwrites `gradient`, whose table has a row for each member, and returns the loss. `random`
     * is the same for all batches of an epoch. */
    double (*gradient)(void *session, thread_team *team, random_stream random, int32_t batch,
                       gradients gradient);

    /* Writes row `node` of `vectors` for each member that is active at or before `step`. */
    void (*embed)(void *session, thread_team *team, int32_t step, matrix vectors);

    /* The first `steps` steps are about to leave the window: moves any recurrent state past them,
     * in the task's `shared` and `table`. */
    void (*carry)(void *session, thread_team *team, int32_t steps);
} encoder;

#endif
