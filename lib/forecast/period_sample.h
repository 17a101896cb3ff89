/* Samples of pairs, with the rate at which each was drawn, for the period head to learn from.
 *
 * Old pairs are drawn evenly, and thinned by their age. A new pair's source is drawn evenly or by
 * its activity, and its target likewise or from near the source, where most new links fall. */
#ifndef DYNEMB_FORECAST_PERIOD_SAMPLE_H
#define DYNEMB_FORECAST_PERIOD_SAMPLE_H

#include "base/sort.h"
#include "forecast/period_features.h"

/* For each kind of pair. */
enum { MOST_LINKS = 10000, MISSES_PER_LINK = 2, FEWEST_MISSES = 4000 };

enum {
    SAMPLER_SCRATCH = 4 * MISSES_PER_LINK * MOST_LINKS
}; /* the least room in `requests` and `scratch` */

typedef struct {
    int32_t source, target;
    float rate; /* how often such a pair is expected in the sample; 0 marks an unused place */
    /* Added to the pair's log odds among all pairs, this gives them within the sample. */
    float offset;
    bool linked;
    bool is_source_active;  /* it had some event in the period */
    bool stands_for_source; /* for one pair of each source that was drawn whatever it did */
} sampled_pair;

typedef struct {
    sampled_pair *pairs;
    matrix rows;      /* one for each pair */
    bool has_sources; /* the network is not symmetric */
} period_sample;

/* All the memory for drawing. It can be reused, and holds the last sample. */
typedef struct {
    period_sample drawn;
    int64_t capacity; /* of pairs */
    keyed_item *links, *requests, *scratch;
    int64_t *first_places;
    int32_t *urns;
    reach *reaches; /* by worker */
} period_sampler;

/* For at most `events` events in a period, and a history of at most `nodes` nodes. */
period_sampler period_sampler_take(memory_pool *pool, int64_t events, int32_t nodes,
                                   int32_t workers);

/* Draws pairs that `events` link and pairs that they do not, among the nodes that the view knows.
 * `most_links`, for each kind, is at most MOST_LINKS. */
period_sample period_draw_examples(period_sampler *sampler, const period_view *view,
                                   const edge_row *events, int64_t count, int32_t most_links,
                                   random_stream random, thread_team *team);

/* Draws new pairs, and old ones too if asked, before it is known which will link. */
period_sample period_draw_pairs(period_sampler *sampler, const period_view *view, bool with_old,
                                random_stream random, thread_team *team);

#endif
