#include "traces/lesson.h"

#include "base/alias.h"
#include "base/integers.h"

/* For each kind of pair. */
enum { MOST_LINKS = 2000, MOST_MISSES = 4000, MAX_EXAMPLES = MOST_LINKS + MOST_MISSES };
enum { EXAMPLES_PER_TASK = 128 };

static const double UNIFORM_SHARE = 0.5; /* of the draws of a node; the others follow activity */
static const double HIDDEN_SHARE = 0.2;

/* Draws the ends of new pairs from one side of the network. */
typedef struct {
    int32_t count;
    int32_t *nodes;
    alias_slot *slots;
} node_urn;

typedef struct {
    const outlook *view;
    const keyed_item *links;
    int64_t link_count;
    random_stream random;
    node_urn urns[2];
    double *chance;     /* by node: that its urn gives it */
    keyed_item *chosen; /* pairs, with an index of 1 if they linked */
    keyed_item *scratch;
    int64_t count;
    reach *reaches;
    example_list examples;
    memory_pool pool;
} sampler;

static bool has_linked(const sampler *draw, uint64_t key) {
    int64_t place = 0;
    for (int64_t size = draw->link_count; size > 1; size -= size / 2) {
        place += draw->links[place + size / 2].key <= key ? size / 2 : 0;
    }
    return draw->link_count > 0 && draw->links[place].key == key;
}

static bool is_known(const outlook *view, int32_t node) {
    return node < view->nodes && outlook_degree(view, node) > 0;
}

static void fill_urn(sampler *draw, int32_t side) {
    const outlook *view = draw->view;
    node_urn *urn = &draw->urns[side];
    urn->nodes = pool_take(&draw->pool, view->nodes, sizeof *urn->nodes);
    urn->slots = pool_take(&draw->pool, view->nodes, sizeof *urn->slots);
    double *weights = pool_take(&draw->pool, view->nodes, sizeof *weights);
    double total = 0;
    for (int32_t node = 0; !draw->pool.failed && node < view->nodes; node++) {
        if (is_known(view, node) && outlook_side(view, node) == side) {
            double root = matrix_row(view->roots, node)[SHORT];
            total += weights[urn->count] = root * root;
            urn->nodes[urn->count++] = node;
        }
    }
    for (int32_t i = 0; i < urn->count; i++) {
        weights[i] = UNIFORM_SHARE / urn->count + (1 - UNIFORM_SHARE) * weights[i] / total;
        draw->chance[urn->nodes[i]] = weights[i];
    }
    if (urn->count > 0) {
        alias_build(urn->slots, weights, urn->count);
    }
}

/* Chooses up to `most` of `count` pairs, evenly, and returns the share that it took. */
static double choose_evenly(sampler *draw, const uint64_t *keys, int64_t count, int64_t most,
                            bool linked) {
    int64_t taken = min64(count, most);
    for (int64_t i = 0; i < taken; i++) {
        int64_t place = (i * count + random_below(&draw->random, count)) / taken;
        draw->chosen[draw->count++] = (keyed_item){.key = keys[place], .index = linked};
    }
    return count > 0 ? (double)taken / (double)count : 1;
}

/* Keeps those of `draws` random pairs that are new and did not link. */
static void choose_strangers(sampler *draw, int64_t draws) {
    for (int64_t i = 0; draw->view->history->count > 0 && i < draws; i++) {
        int32_t ends[2];
        for (int32_t end = 0; end < 2; end++) {
            const node_urn *urn = &draw->urns[draw->view->sides != NULL ? end : 0];
            ends[end] = urn->nodes[alias_draw(urn->slots, urn->count, &draw->random)];
        }
        uint64_t key = pair_key(ends[0], ends[1]);
        if (ends[0] != ends[1] && outlook_find_pair(draw->view, ends[0], ends[1]) < 0 &&
            !has_linked(draw, key)) {
            draw->chosen[draw->count++] = (keyed_item){.key = key, .index = false};
        }
    }
}

static double stranger_chance(const sampler *draw, uint64_t key) {
    double orders = draw->view->sides != NULL ? 1 : 2;
    return orders * draw->chance[pair_lower(key)] * draw->chance[pair_higher(key)];
}

/* The links of one kind among known nodes. */
static int64_t list_links(const sampler *draw, pair_kind kind, uint64_t *keys) {
    int64_t count = 0;
    for (int64_t i = 0; i < draw->link_count; i++) {
        int32_t lower = pair_lower(draw->links[i].key);
        int32_t higher = pair_higher(draw->links[i].key);
        if (is_known(draw->view, lower) && is_known(draw->view, higher) &&
            (outlook_find_pair(draw->view, lower, higher) >= 0) == (kind == OLD_PAIR)) {
            keys[count++] = draw->links[i].key;
        }
    }
    return count;
}

/* The old pairs that did not link. */
static int64_t list_lapsed(const sampler *draw, uint64_t *keys) {
    const pair_traces *history = draw->view->history;
    int64_t count = 0;
    for (int64_t pair = 0, link = 0; pair < history->count; pair++) {
        while (link < draw->link_count && draw->links[link].key < history->keys[pair]) {
            link++;
        }
        if (link == draw->link_count || draw->links[link].key != history->keys[pair]) {
            keys[count++] = history->keys[pair];
        }
    }
    return count;
}

static void describe_examples(void *context, int64_t task, int32_t worker) {
    const sampler *draw = context;
    int64_t end = min64(draw->examples.count, (task + 1) * EXAMPLES_PER_TASK);
    for (int64_t i = task * EXAMPLES_PER_TASK; i < end; i++) {
        uint64_t key = draw->chosen[i].key;
        pair_features features;
        trace_describe_pair(&draw->reaches[worker], pair_lower(key), pair_higher(key), &features);
        int32_t width = feature_count(features.kind);
        draw->examples.cosines[i] = features.cosine;
        for (int32_t k = 0; k < width; k++) {
            draw->examples.features[i * width + k] = features.values[k];
        }
    }
}

static example_list examples_take(memory_pool *pool, int64_t capacity, pair_kind kind) {
    example_list made = {0};
    made.features = pool_take(pool, capacity * feature_count(kind), sizeof *made.features);
    made.cosines = pool_take(pool, capacity, sizeof *made.cosines);
    made.linked = pool_take(pool, capacity, sizeof *made.linked);
    made.draws = pool_take(pool, capacity, sizeof *made.draws);
    made.offsets = pool_take(pool, capacity, sizeof *made.offsets);
    return made;
}

/* `keys` has room for the links and for the history's pairs. */
static void draw_kind(sampler *draw, pair_kind kind, uint64_t *keys, lesson *drawn,
                      thread_team *team) {
    draw->count = 0;
    double link_rate = choose_evenly(draw, keys, list_links(draw, kind, keys), MOST_LINKS, true);
    double miss_rate = MOST_MISSES;
    if (kind == OLD_PAIR) {
        miss_rate = choose_evenly(draw, keys, list_lapsed(draw, keys), MOST_MISSES, false);
    } else {
        choose_strangers(draw, MOST_MISSES);
    }
    sort_by_key(draw->chosen, draw->scratch, draw->count);
    example_list *list = &draw->examples;
    *list = examples_take(&drawn->pool, draw->count, kind);
    if (drawn->pool.failed) {
        return;
    }
    for (int64_t i = 0; i < draw->count; i++) {
        keyed_item pair = draw->chosen[i];
        if (list->count == 0 || pair.key != draw->chosen[list->count - 1].key) {
            double rate = miss_rate * (kind == NEW_PAIR ? stranger_chance(draw, pair.key) : 1);
            list->linked[list->count] = pair.index != 0;
            list->offsets[list->count] = log(link_rate / rate);
            draw->chosen[list->count++] = pair;
        }
        list->draws[list->count - 1]++;
    }
    team_for(team, divide_up(list->count, EXAMPLES_PER_TASK), describe_examples, draw);
    drawn->examples[kind] = draw->examples;
}

dynemb_status lesson_draw(lesson *drawn, const outlook *view, const keyed_item *links,
                          int64_t link_count, random_stream random, thread_team *team) {
    *drawn = (lesson){0};
    sampler draw = {.view = view, .links = links, .link_count = link_count, .random = random};
    uint64_t *keys = pool_take(&draw.pool, max64(link_count, view->history->count), sizeof *keys);
    draw.chance = pool_take(&draw.pool, view->nodes, sizeof *draw.chance);
    draw.chosen = pool_take(&draw.pool, MAX_EXAMPLES, sizeof *draw.chosen);
    draw.scratch = pool_take(&draw.pool, MAX_EXAMPLES, sizeof *draw.scratch);
    draw.reaches = trace_reaches_take(&draw.pool, view, team->size);
    for (int32_t side = 0; side < (view->sides != NULL ? 2 : 1); side++) {
        fill_urn(&draw, side);
    }
    for (pair_kind kind = 0; !draw.pool.failed && kind < PAIR_KINDS; kind++) {
        draw_kind(&draw, kind, keys, drawn, team);
    }
    dynemb_status status = draw.pool.failed ? DYNEMB_NO_MEMORY : pool_status(&drawn->pool);
    pool_release(&draw.pool);
    return status;
}

/* Nothing shows how often pairs return, so one of typical weight is taken to return half the time,
 * and a heavier one more often. */
static int64_t imagine_links(const pair_traces *history, random_stream *random, bool *kept,
                             keyed_item *links) {
    int64_t count = 0;
    for (int64_t pair = 0; pair < history->count; pair++) {
        double value = matrix_row(history->traces, pair)[LASTING];
        kept[pair] = random_unit(random) >= HIDDEN_SHARE;
        if (!kept[pair] || random_unit(random) < value / (1 + value)) {
            links[count++].key = history->keys[pair];
        }
    }
    return count;
}

dynemb_status lesson_imagine(lesson *drawn, const pair_traces *history, const dynemb_nodes *nodes,
                             random_stream random, thread_team *team) {
    *drawn = (lesson){0};
    memory_pool work = {0};
    bool *kept = pool_take(&work, history->count, sizeof *kept);
    keyed_item *links = pool_take(&work, history->count, sizeof *links);
    pair_traces visible = {0};
    outlook view = {0};
    int64_t count = 0;
    dynemb_status status = pool_status(&work);
    if (status == DYNEMB_OK) {
        count = imagine_links(history, &random, kept, links);
        status = traces_select(&visible, history, kept);
    }
    if (status == DYNEMB_OK) {
        status = outlook_open(&view, &visible, nodes, dynemb_nodes_count(nodes), (matrix){0});
    }
    if (status == DYNEMB_OK) {
        status = lesson_draw(drawn, &view, links, count, random, team);
    }
    outlook_release(&view);
    traces_release(&visible);
    pool_release(&work);
    return status;
}

void lesson_release(lesson *taught) {
    pool_release(&taught->pool);
    *taught = (lesson){0};
}
