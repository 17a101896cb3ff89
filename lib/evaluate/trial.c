#include "evaluate/trial.h"

#include "base/integers.h"
#include "graph/nodes.h"

/* Enough draws to find MOST_PAIRS distinct absent pairs, unless the snapshot is nearly complete. */
enum { ABSENT_DRAWS = 8 * MOST_PAIRS };

static pair_list take_list(memory_pool *pool, int64_t capacity) {
    return (pair_list){.sources = pool_take(pool, capacity, sizeof(int32_t)),
                       .targets = pool_take(pool, capacity, sizeof(int32_t))};
}

static void append(pair_list *list, int32_t source, int32_t target) {
    list->sources[list->count] = source;
    list->targets[list->count++] = target;
}

static dynemb_status unite_past(trial *test, const snapshot *graphs, int32_t t) {
    int64_t count = 0;
    for (int32_t earlier = 0; earlier < t; earlier++) {
        snapshot_to_pairs(&graphs[earlier], test->items + count);
        count += graphs[earlier].arcs / 2;
    }
    for (int64_t i = 0; i < count; i++) {
        test->items[i].weight = 1;
    }
    return snapshot_from_pairs(&test->past, test->items, count);
}

static void list_members(trial *test, const dynemb_nodes *nodes) {
    for (int32_t node = 0; node < test->node_count; node++) {
        test->sides[node] = test->view == DIRECTED_VIEW ? node != sending_half(node_of_half(node))
                                                        : nodes_sides(nodes)[node];
        test->places[node] = -1;
    }
    for (int32_t row = 0; row < test->past.rows; row++) {
        int32_t node = test->past.nodes[row];
        int32_t side = test->sides[node];
        test->places[node] = test->member_count[side]++;
        test->members[side][test->places[node]] = node;
    }
}

static dynemb_status keep_links_of_members(trial *test, const snapshot *graph) {
    snapshot_to_pairs(graph, test->items);
    int64_t count = 0;
    for (int64_t i = 0; i < graph->arcs / 2; i++) {
        uint64_t key = test->items[i].key;
        if (test->places[pair_lower(key)] >= 0 && test->places[pair_higher(key)] >= 0) {
            test->items[count++] = test->items[i];
        }
    }
    return snapshot_from_pairs(&test->future, test->items, count);
}

dynemb_status trial_prepare(trial *test, const dynemb_sequence *sequence, int32_t t) {
    snapshot_view view = sequence_finest_view(sequence);
    const snapshot *graphs = sequence_view(sequence, view);
    int32_t node_count = dynemb_nodes_count(sequence->nodes);
    node_count = view == DIRECTED_VIEW ? sending_half(node_count) : node_count;
    *test = (trial){.view = view,
                    .node_count = node_count,
                    .has_sides = view == DIRECTED_VIEW || nodes_are_bipartite(sequence->nodes)};
    int64_t edges = 0;
    for (int32_t each = 0; each <= t; each++) {
        edges += graphs[each].arcs / 2;
    }
    memory_pool *pool = &test->pool;
    test->items =
        pool_take(pool, max64(max64(edges, node_count), ABSENT_DRAWS), sizeof *test->items);
    test->scratch = pool_take(pool, ABSENT_DRAWS, sizeof *test->scratch);
    test->sides = pool_take(pool, node_count, sizeof *test->sides);
    test->listed = take_list(pool, MOST_LISTS);
    test->places = pool_take(pool, node_count, sizeof *test->places);
    test->members[0] = pool_take(pool, node_count, sizeof(int32_t));
    test->members[1] = pool_take(pool, node_count, sizeof(int32_t));
    test->links = take_list(pool, MOST_PAIRS);
    test->absent = take_list(pool, MOST_PAIRS);
    test->lapsed = take_list(pool, MOST_PAIRS);
    test->contests = take_list(pool, (int64_t)MOST_CONTESTS * (1 + RIVALS));
    dynemb_status status = pool->failed ? DYNEMB_NO_MEMORY : unite_past(test, graphs, t);
    if (status != DYNEMB_OK) {
        return status;
    }
    list_members(test, sequence->nodes);
    return keep_links_of_members(test, &graphs[t]);
}

void trial_release(trial *test) {
    snapshot_release(&test->past);
    snapshot_release(&test->future);
    pool_release(&test->pool);
}

/* Fills the list with up to `most` of the items, without replacement. */
static void sample(const trial *test, pair_list *list, int64_t most, int64_t count,
                   random_stream *random) {
    keyed_item *items = test->items;
    list->count = 0;
    for (; list->count < most && count > 0; count--) {
        keyed_item *chosen = &items[random_below(random, count)];
        int32_t ends[2] = {pair_lower(chosen->key), pair_higher(chosen->key)};
        int32_t source = test->sides[ends[0]];
        append(list, ends[source], ends[1 - source]);
        *chosen = items[count - 1];
    }
}

/* Of the first `count` items, which are sorted, keeps the distinct ones that are no link. */
static int64_t keep_unlinked(const trial *test, int64_t count) {
    int64_t kept = 0;
    for (int64_t i = 0; i < count; i++) {
        uint64_t key = test->items[i].key;
        if ((kept == 0 || key != test->items[kept - 1].key) &&
            !trial_is_loop(test, pair_lower(key), pair_higher(key)) &&
            snapshot_weight(&test->future, pair_lower(key), pair_higher(key)) == 0) {
            test->items[kept++].key = key;
        }
    }
    return kept;
}

static int32_t draw_member(const trial *test, int32_t side, random_stream *random) {
    return test->members[side][random_below(random, test->member_count[side])];
}

static void draw_absent(trial *test, random_stream *random) {
    int64_t draws = test->links.count > 0 ? ABSENT_DRAWS : 0;
    for (int64_t i = 0; i < draws; i++) {
        int32_t source = draw_member(test, DYNEMB_SOURCE_SIDE, random);
        test->items[i].key = pair_key(source, draw_member(test, test->has_sides, random));
    }
    sort_by_key(test->items, test->scratch, draws);
    sample(test, &test->absent, test->links.count, keep_unlinked(test, draws), random);
}

/* The position in `members` of the `wanted`-th one that is not a neighbour of this row of `future`.
 * Neighbour j has places[it] - j such members before it, so bisection counts those to skip. */
static int64_t skip_neighbours(const trial *test, int32_t row, int64_t wanted) {
    const snapshot *graph = &test->future;
    const int32_t *neighbours = graph->neighbours + graph->offsets[row];
    int32_t low = 0;
    int32_t high = snapshot_degree(graph, row);
    while (low < high) {
        int32_t middle = low + (high - low) / 2;
        if (test->places[graph->nodes[neighbours[middle]]] - middle <= wanted) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return wanted + low;
}

/* There is no contest if the source links to every node that it could. */
static void add_contest(trial *test, int32_t source, int32_t target, random_stream *random) {
    int32_t side = test->sides[target];
    int32_t row = snapshot_find_row(&test->future, source);
    int32_t strangers = test->member_count[side] - snapshot_degree(&test->future, row);
    int32_t itself = test->view == DIRECTED_VIEW ? receiving_half(node_of_half(source)) : source;
    if (strangers == (test->sides[itself] == side && test->places[itself] >= 0)) {
        return;
    }
    append(&test->contests, source, target);
    for (int32_t rivals = 0; rivals < RIVALS;) {
        int64_t place = skip_neighbours(test, row, random_below(random, strangers));
        if (test->members[side][place] != itself) {
            append(&test->contests, source, test->members[side][place]);
            rivals++;
        }
    }
}

static void draw_contests(trial *test, random_stream *random) {
    test->contests.count = 0;
    for (int64_t i = 0; i < min64(test->links.count, MOST_CONTESTS); i++) {
        int32_t ends[2] = {test->links.sources[i], test->links.targets[i]};
        int64_t source = test->has_sides ? 0 : random_below(random, 2);
        add_contest(test, ends[source], ends[1 - source], random);
    }
}

static void draw_listed(trial *test, random_stream *random) {
    int64_t count = 0;
    for (int32_t row = 0; row < test->future.rows; row++) {
        int32_t node = test->future.nodes[row];
        if (test->sides[node] == DYNEMB_SOURCE_SIDE) {
            test->items[count++].key = pair_key(node, node);
        }
    }
    sample(test, &test->listed, MOST_LISTS, count, random);
}

void trial_draw(trial *test, random_stream random) {
    snapshot_to_pairs(&test->future, test->items);
    sample(test, &test->links, MOST_PAIRS, test->future.arcs / 2, &random);
    snapshot_to_pairs(&test->past, test->items);
    sample(test, &test->lapsed, MOST_PAIRS, keep_unlinked(test, test->past.arcs / 2), &random);
    draw_absent(test, &random);
    draw_contests(test, &random);
    draw_listed(test, &random);
}
