/* What a forecaster holds. */
#ifndef DYNEMB_TRACES_STATE_H
#define DYNEMB_TRACES_STATE_H

#include "traces/forecaster.h"
#include "traces/head.h"

struct trace_forecaster {
    int64_t seed;
    pair_traces past;    /* the snapshots that the sequence no longer holds */
    int64_t lessons;     /* that the heads have had; while there are none, they hold a guess */
    int64_t next_lesson; /* the number of the first snapshot that may still give one */
    link_head heads[PAIR_KINDS];

    /* The rest follows from the above, the sequence and the vectors. */
    pair_traces present; /* up to the latest lesson or, once finished, to the end; or {0} */
    outlook view;
    int32_t *by_appeal; /* every node, starting with the likeliest to link with a stranger */
};

/* Makes `by_appeal`, from the view and the heads. */
dynemb_status rank_by_appeal(trace_forecaster *f);

static inline double forecast_margin(const trace_forecaster *f, const pair_features *features) {
    return trace_head_margin(&f->heads[features->kind], features);
}

#endif
