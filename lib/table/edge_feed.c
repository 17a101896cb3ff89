#include "table/edge_feed.h"

/* The names of fewer nodes stay in the processor's cache. */
enum { MANY_NODES = 1 << 15 };

void edge_feed_start(edge_feed *feed, dynemb_edges *edges, const char *file) {
    *feed = (edge_feed){.edges = edges, .mark = edges_begin(edges), .file = file};
}

static dynemb_status fail_at(const edge_feed *feed, dynemb_status status, int64_t place) {
    if (feed->file == NULL) {
        return fail(status, "at index %lld: %s", (long long)place, dynemb_last_error());
    }
    return fail(status, "%s, line %lld: %s", feed->file, (long long)place, dynemb_last_error());
}

static inline dynemb_status append(const edge_feed *feed, const fed_row *row) {
    dynemb_status status =
        edges_append(feed->edges, row->source, row->target, row->time, row->weight);
    return status == DYNEMB_OK ? DYNEMB_OK : fail_at(feed, status, row->place);
}

static dynemb_status release(edge_feed *feed) {
    for (int32_t i = 0; i < feed->count; i++) {
        nodes_prefetch(feed->edges->nodes, DYNEMB_SOURCE_SIDE, feed->held[i].source);
        nodes_prefetch(feed->edges->nodes, DYNEMB_TARGET_SIDE, feed->held[i].target);
    }
    dynemb_status status = DYNEMB_OK;
    for (int32_t i = 0; status == DYNEMB_OK && i < feed->count; i++) {
        status = append(feed, &feed->held[i]);
    }
    feed->count = 0;
    feed->used = 0;
    return status;
}

/* The copy keeps the terminator, which messages rely on. */
static inline node_name hold_name(edge_feed *feed, node_name name) {
    const char *copy = memcpy(feed->names + feed->used, name.bytes, (size_t)name.length + 1);
    feed->used += name.length + 1;
    return (node_name){copy, name.length};
}

dynemb_status edge_feed_add(edge_feed *feed, const fed_row *row) {
    if (feed->count == 0 && dynemb_nodes_count(feed->edges->nodes) < MANY_NODES) {
        return append(feed, row);
    }
    if (feed->used + row->source.length + row->target.length + 2 > HELD_NAME_BYTES) {
        dynemb_status status = release(feed);
        return status == DYNEMB_OK ? append(feed, row) : status;
    }
    feed->held[feed->count++] =
        (fed_row){hold_name(feed, row->source), hold_name(feed, row->target), row->time,
                  row->weight, row->place};
    return feed->count == HELD_ROWS ? release(feed) : DYNEMB_OK;
}

dynemb_status edge_feed_refuse(edge_feed *feed, dynemb_status status, int64_t place) {
    dynemb_status earlier = release(feed);
    return earlier != DYNEMB_OK ? earlier : fail_at(feed, status, place);
}

dynemb_status edge_feed_finish(edge_feed *feed, dynemb_status status, row_clock clock) {
    dynemb_status earlier = release(feed);
    status = earlier != DYNEMB_OK ? earlier : status;
    if (status == DYNEMB_OK) {
        status = edges_commit(feed->edges, feed->mark, clock);
        if (status != DYNEMB_OK && feed->file != NULL) {
            error_message("%s: %s", feed->file, dynemb_last_error());
        }
    }
    if (status != DYNEMB_OK) {
        edges_roll_back(feed->edges, feed->mark);
    }
    return status;
}
