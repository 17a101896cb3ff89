/* What a forecaster holds, for the files of this folder. */
#ifndef DYNEMB_FORECAST_STATE_H
#define DYNEMB_FORECAST_STATE_H

#include "forecast/forecaster.h"
#include "forecast/next_head.h"
#include "forecast/period_head.h"
#include "forecast/search_appeal.h"

struct forecaster {
    int64_t seed;
    bool is_fitted;
    history past;
    next_head next;
    period_head period;
    favourite_targets favourites;
};

/* What a random stream is for. */
typedef enum {
    FOR_NEXT_WEIGHTS,
    FOR_NEXT_EXAMPLE,
    FOR_NEXT_TRAINING,
    FOR_NORMALISER,
    FOR_PERIOD_WEIGHTS,
    FOR_PERIOD_LEARNING
} random_use;

static inline random_stream forecaster_random(const forecaster *f, random_use use, int64_t label) {
    return random_branch(random_branch(random_seeded(f->seed), use), label);
}

#endif
