#include "forecast/period_sample.h"

#include "forecast/reach_beyond.h"

/* A source that is drawn for new pairs gets this many tries at a target, as many in its reach as
 * one step beyond it, and the rest anywhere. */
enum { TRIES = 8, NEAR_TRIES = 2 };
enum { URN_SIZE = 2048, LOOKUPS_PER_LINK = 5 };
enum { REQUESTS_PER_TASK = 128 };

static const double EVEN_SHARE = 0.5; /* of the draws of a node; the others follow its activity */
static const double LEAST_FRESHNESS = 0.1;

/* What to describe for a source. A request's key is the source, then the target. */
typedef enum { NEW_LINK, OLD_LINK, OLD_MISS, NEW_MISSES } request_kind;

/* Nodes drawn for one end of a pair in proportion to their partners times their freshness. */
typedef struct {
    int32_t *nodes;
    double total; /* of that product over all nodes; an estimate */
} node_urn;

typedef struct {
    period_sampler *memory;
    const period_view *view;
    random_stream random;
    int64_t link_count, request_count;
    int64_t misses; /* about as many are drawn of each kind */
    double link_rates[PAIR_KINDS];
    double old_rate, old_freshness; /* an old miss is drawn at old_rate x its freshness, up to 1 */
    int64_t sources;
    int32_t tries, near_tries;
    node_urn urns[2];
} drawing;

static int64_t misses_for(int64_t links) {
    return max64(FEWEST_MISSES, MISSES_PER_LINK * min64(links, MOST_LINKS));
}

static int64_t sources_for(int64_t misses, int64_t pairs) {
    return min64(misses / TRIES * 2, pairs);
}

period_sampler period_sampler_take(memory_pool *pool, int64_t events, int32_t nodes,
                                   int32_t workers) {
    int64_t pairs = (int64_t)nodes * nodes;
    int64_t misses = misses_for(events);
    period_sampler made = {.capacity =
                               min64(pairs, min64(events, 2 * (int64_t)MOST_LINKS) + misses) +
                               sources_for(misses, pairs) * TRIES};
    made.drawn.pairs = pool_take(pool, made.capacity, sizeof(sampled_pair));
    made.drawn.rows = matrix_take(pool, made.capacity, PERIOD_COLUMNS);
    made.links = pool_take(pool, events, sizeof(keyed_item));
    made.requests = pool_take(pool, SAMPLER_SCRATCH, sizeof(keyed_item));
    made.scratch = pool_take(pool, max64(events, SAMPLER_SCRATCH), sizeof(keyed_item));
    made.first_places = pool_take(pool, made.capacity + 1, sizeof(int64_t));
    made.urns = pool_take(pool, 2 * URN_SIZE, sizeof(int32_t));
    made.reaches = pool_take(pool, workers, sizeof(reach));
    return made;
}

static uint64_t key_of(int32_t first, int32_t second) {
    return (uint64_t)first << 32 | (uint32_t)second;
}

static uint64_t link_key(const period_view *view, int32_t a, int32_t b) {
    return (period_is_symmetric(view) ? a < b : period_leads(view, a, b)) ? key_of(a, b)
                                                                          : key_of(b, a);
}

/* The greatest key of a link up to `key`, or UINT64_MAX. */
static uint64_t link_up_to(const drawing *draw, uint64_t key) {
    const keyed_item *links = draw->memory->links;
    int64_t place = 0;
    for (int64_t size = draw->link_count; size > 1; size -= size / 2) {
        place += links[place + size / 2].key <= key ? size / 2 : 0;
    }
    return draw->link_count > 0 && links[place].key <= key ? links[place].key : UINT64_MAX;
}

static bool has_linked(const drawing *draw, int32_t a, int32_t b) {
    uint64_t key = link_key(draw->view, a, b);
    return link_up_to(draw, key) == key;
}

static bool is_active(const drawing *draw, int32_t source) {
    return link_up_to(draw, key_of(source, INT32_MAX)) >> 32 == (uint64_t)source;
}

static bool is_known(const period_view *view, int32_t node) {
    return history_damping(view->past, node) > 0;
}

static void request_pair(drawing *draw, int32_t a, int32_t b, request_kind kind) {
    uint64_t key = period_leads(draw->view, a, b) ? key_of(a, b) : key_of(b, a);
    draw->memory->requests[draw->request_count++] = (keyed_item){.key = key, .index = kind};
}

/* The i-th of `taken` places among `count`: one at random from each equal stretch. */
static int64_t spread_place(drawing *draw, int64_t i, int64_t taken, int64_t count) {
    int64_t first = i * count / taken;
    return first + random_below(&draw->random, (i + 1) * count / taken - first);
}

/* ---- Links ---- */

static void list_links(drawing *draw, const edge_row *events, int64_t count) {
    keyed_item *links = draw->memory->links;
    for (int64_t i = 0; i < count; i++) {
        links[i].key = link_key(draw->view, events[i].source, events[i].target);
    }
    sort_by_key(links, draw->memory->scratch, count);
    for (int64_t i = 0; i < count; i++) {
        if (i == 0 || links[i].key != links[i - 1].key) {
            links[draw->link_count++] = links[i];
        }
    }
}

static void request_links(drawing *draw, pair_kind kind, int32_t most) {
    keyed_item *of_kind = draw->memory->scratch;
    int64_t looked = min64(draw->link_count, LOOKUPS_PER_LINK * (int64_t)most);
    int64_t found = 0;
    for (int64_t i = 0; i < looked; i++) {
        keyed_item link = draw->memory->links[spread_place(draw, i, looked, draw->link_count)];
        int32_t a = (int32_t)(link.key >> 32);
        int32_t b = (int32_t)(link.key & UINT32_MAX);
        if (a != b && is_known(draw->view, a) && is_known(draw->view, b) &&
            (history_find(draw->view->past, a, b).forward >= 0) == (kind == OLD_PAIR)) {
            of_kind[found++] = link;
        }
    }
    int64_t taken = min64(found, most);
    for (int64_t i = 0; i < taken; i++) {
        uint64_t key = of_kind[spread_place(draw, i, taken, found)].key;
        request_pair(draw, (int32_t)(key >> 32), (int32_t)(key & UINT32_MAX),
                     kind == OLD_PAIR ? OLD_LINK : NEW_LINK);
    }
    if (found > 0) {
        draw->link_rates[kind] = (double)(taken * looked) / (double)(found * draw->link_count);
    }
}

/* ---- Old pairs ---- */

static double freshness(const period_view *view, double last) {
    return fmax(LEAST_FRESHNESS, 2 / (2 + fmax(0, view->time - last)));
}

static double old_miss_rate(const drawing *draw, double last) {
    return draw->old_rate * fmin(1, draw->old_freshness * freshness(draw->view, last));
}

static void request_old_misses(drawing *draw) {
    const history *past = draw->view->past;
    keyed_item *tried = draw->memory->scratch;
    int64_t count = min64(past->pairs.count, 4 * draw->misses);
    double total = 0;
    for (int64_t i = 0; i < count; i++) {
        tried[i].index = spread_place(draw, i, count, past->pairs.count);
        total += freshness(draw->view, history_pair(past, (int32_t)tried[i].index)->last);
    }
    draw->old_rate = (double)count / (double)past->pairs.count;
    draw->old_freshness =
        count <= draw->misses ? 1 / LEAST_FRESHNESS : (double)(draw->misses - 1) / total;
    /* Systematic sampling: a pair is taken whenever the summed chances pass a whole number. */
    double due = random_unit(&draw->random);
    for (int64_t i = 0; i < count; i++) {
        const pair_record *pair = history_pair(past, (int32_t)tried[i].index);
        due += old_miss_rate(draw, pair->last) / draw->old_rate;
        if (due >= 1) {
            due -= 1;
            if (pair->ends[0] != pair->ends[1] && !has_linked(draw, pair->ends[0], pair->ends[1])) {
                request_pair(draw, pair->ends[0], pair->ends[1], OLD_MISS);
            }
        }
    }
}

/* ---- New pairs ---- */

static const growing_array *members_of(const period_view *view, node_role role) {
    return &view->past->members[view->sides != NULL && role == RECEIVER];
}

/* The end of a random pair is a node in proportion to its partners, which rejection then thins. */
static void fill_urn(drawing *draw, node_role role) {
    const period_view *view = draw->view;
    const history *past = view->past;
    node_urn *urn = &draw->urns[role];
    urn->nodes = draw->memory->urns + (int64_t)role * URN_SIZE;
    bool is_symmetric = period_is_symmetric(view);
    int64_t tries = 0;
    for (int32_t filled = 0; filled < URN_SIZE; tries++) {
        const int32_t *ends =
            history_pair(past, (int32_t)random_below(&draw->random, past->pairs.count))->ends;
        int32_t node = is_symmetric          ? ends[tries % 2]
                       : view->sides != NULL ? ends[view->sides[ends[0]] != role]
                                             : ends[role];
        urn->nodes[filled] = node;
        filled += random_unit(&draw->random) <
                  freshness(view, history_role(past, node, role)->events.last);
    }
    urn->total = (double)past->pairs.count * (is_symmetric ? 2 : 1) * URN_SIZE / (double)tries;
}

static int32_t draw_node(const drawing *draw, node_role role, random_stream *random) {
    const growing_array *members = members_of(draw->view, role);
    if (random_unit(random) < EVEN_SHARE) {
        return ((const int32_t *)members->data)[random_below(random, members->count)];
    }
    return draw->urns[role].nodes[random_below(random, URN_SIZE)];
}

static double node_chance(const drawing *draw, int32_t node, node_role role) {
    const role_record *record = history_role(draw->view->past, node, role);
    double activity = record->partners * freshness(draw->view, record->events.last);
    return EVEN_SHARE / (double)members_of(draw->view, role)->count +
           (1 - EVEN_SHARE) * activity / draw->urns[role].total;
}

static double new_miss_rate(const drawing *draw, const reach *from, int32_t target) {
    double within = reach_entry(from, target) > 0 ? 1.0 / from->count : 0;
    double near = draw->near_tries * (within + beyond_chance(from, target));
    double far = (draw->tries - 2 * draw->near_tries) * node_chance(draw, target, RECEIVER);
    return (double)draw->sources * node_chance(draw, from->source, SENDER) * (near + far);
}

/* In a symmetric network half of the tries are lost, since their source does not lead. */
static void request_new_misses(drawing *draw) {
    const period_view *view = draw->view;
    int32_t divisor = period_is_symmetric(view) ? 1 : 2;
    draw->tries = TRIES / divisor;
    draw->near_tries = NEAR_TRIES / divisor;
    draw->sources = sources_for(draw->misses, members_of(view, SENDER)->count *
                                                  members_of(view, RECEIVER)->count);
    fill_urn(draw, SENDER);
    fill_urn(draw, RECEIVER);
    for (int64_t i = 0; i < draw->sources; i++) {
        uint64_t key = key_of(draw_node(draw, SENDER, &draw->random), 0);
        draw->memory->requests[draw->request_count++] = (keyed_item){key, .index = NEW_MISSES};
    }
}

/* Returns how many of the tries gave a new pair that did not link. */
static int32_t try_new_misses(const drawing *draw, const reach *from, random_stream random,
                              int32_t *targets) {
    const period_view *view = draw->view;
    int32_t found = 0;
    for (int32_t i = from->count > 0 ? 0 : 2 * draw->near_tries; i < draw->tries; i++) {
        int32_t target = i < draw->near_tries ? from->nodes[1 + random_below(&random, from->count)]
                         : i < 2 * draw->near_tries ? beyond_draw(from, &random)
                                                    : draw_node(draw, RECEIVER, &random);
        if (is_known(view, target) && period_can_link(view, from->source, target) &&
            period_leads(view, from->source, target) &&
            history_find(view->past, from->source, target).forward < 0 &&
            !has_linked(draw, from->source, target)) {
            targets[found++] = target;
        }
    }
    return found;
}

/* ---- Describing ---- */

static sampled_pair weigh_pair(const drawing *draw, const reach *from, int32_t target,
                               request_kind request) {
    const history *past = draw->view->past;
    pair_kind kind = request == OLD_LINK || request == OLD_MISS ? OLD_PAIR : NEW_PAIR;
    int32_t pair = kind == OLD_PAIR ? history_find(past, from->source, target).forward : -1;
    double miss_rate = pair >= 0 ? old_miss_rate(draw, history_pair(past, pair)->last)
                                 : new_miss_rate(draw, from, target);
    bool linked = request == NEW_LINK || request == OLD_LINK;
    return (sampled_pair){from->source,
                          target,
                          (float)(linked ? draw->link_rates[kind] : miss_rate),
                          (float)log(draw->link_rates[kind] / miss_rate),
                          linked,
                          is_active(draw, from->source),
                          .stands_for_source = request == NEW_MISSES};
}

static void answer_requests(void *context, int64_t task, int32_t worker) {
    const drawing *draw = context;
    const period_sampler *memory = draw->memory;
    reach *from = &memory->reaches[worker];
    int64_t end = min64(draw->request_count, (task + 1) * REQUESTS_PER_TASK);
    for (int64_t i = task * REQUESTS_PER_TASK; i < end; i++) {
        keyed_item request = memory->requests[i];
        int32_t targets[TRIES] = {(int32_t)(request.key & UINT32_MAX)};
        period_reach(draw->view, from, (int32_t)(request.key >> 32));
        int32_t count = request.index != NEW_MISSES
                            ? 1
                            : try_new_misses(draw, from, random_branch(draw->random, i), targets);
        int64_t first = memory->first_places[i];
        period_describe(draw->view, from, targets, matrix_rows(memory->drawn.rows, first, count));
        for (int64_t k = 0; first + k < memory->first_places[i + 1]; k++) {
            memory->drawn.pairs[first + k] =
                k < count ? weigh_pair(draw, from, targets[k], (request_kind)request.index)
                          : (sampled_pair){0};
        }
    }
}

static period_sample describe_requests(drawing *draw, thread_team *team) {
    period_sampler *memory = draw->memory;
    sort_by_key(memory->requests, memory->scratch, draw->request_count);
    for (int64_t i = 0; i < draw->request_count; i++) {
        int32_t places = memory->requests[i].index == NEW_MISSES ? draw->tries : 1;
        if (memory->first_places[i] + places > memory->capacity) {
            draw->request_count = i; /* only a forged history has more pairs than its nodes allow */
            break;
        }
        memory->first_places[i + 1] = memory->first_places[i] + places;
    }
    for (int32_t worker = 0; worker < team->size; worker++) {
        memory->reaches[worker].past = NULL; /* the history may have changed */
    }
    team_for(team, divide_up(draw->request_count, REQUESTS_PER_TASK), answer_requests, draw);
    period_sample drawn = memory->drawn;
    drawn.rows.rows = 0;
    drawn.has_sources = !period_is_symmetric(draw->view);
    for (int64_t i = 0, stood_for = -1; i < memory->first_places[draw->request_count]; i++) {
        if (drawn.pairs[i].rate > 0) {
            drawn.pairs[i].stands_for_source &= drawn.pairs[i].source != stood_for;
            stood_for = drawn.pairs[i].stands_for_source ? drawn.pairs[i].source : stood_for;
            memmove(matrix_row(drawn.rows, drawn.rows.rows), matrix_row(drawn.rows, i),
                    PERIOD_COLUMNS * sizeof(real));
            drawn.pairs[drawn.rows.rows++] = drawn.pairs[i];
        }
    }
    return drawn;
}

static bool has_pairs(const period_view *view) {
    return view->past->pairs.count > 0 && members_of(view, SENDER)->count > 0 &&
           members_of(view, RECEIVER)->count > 0;
}

period_sample period_draw_examples(period_sampler *sampler, const period_view *view,
                                   const edge_row *events, int64_t count, int32_t most_links,
                                   random_stream random, thread_team *team) {
    drawing draw = {.memory = sampler,
                    .view = view,
                    .random = random,
                    .misses = FEWEST_MISSES,
                    .link_rates = {1, 1}};
    if (has_pairs(view)) {
        list_links(&draw, events, count);
        draw.misses = misses_for(min64(draw.link_count, most_links));
        request_links(&draw, NEW_PAIR, most_links);
        request_links(&draw, OLD_PAIR, most_links);
        request_old_misses(&draw);
        request_new_misses(&draw);
    }
    return describe_requests(&draw, team);
}

period_sample period_draw_pairs(period_sampler *sampler, const period_view *view, bool with_old,
                                random_stream random, thread_team *team) {
    drawing draw = {.memory = sampler,
                    .view = view,
                    .random = random,
                    .misses = FEWEST_MISSES,
                    .link_rates = {1, 1}};
    if (has_pairs(view) && with_old) {
        request_old_misses(&draw);
    }
    if (has_pairs(view)) {
        request_new_misses(&draw);
    }
    return describe_requests(&draw, team);
}
