/* Appends one table's rows to a dynemb_edges, whole or not at all, by the rules that files and
 * frames share: for rows that lack an end, and for what only the whole table can show. */
#ifndef DYNEMB_TABLE_EDGE_FEED_H
#define DYNEMB_TABLE_EDGE_FEED_H

#include "base/ascii.h"
#include "graph/edges.h"
#include "table/cell_values.h"
#include "table/edge_columns.h"
#include "text/name_kinds.h"

/* What the rows are. The names of pairs and labels are taken as they come. */
typedef enum { FEED_EDGES, FEED_PAIRS, FEED_LABELS } feed_kind;

/* The first name of some kind, for a message. */
typedef struct {
    int64_t place;
    int32_t end; /* 0 for a source, 1 for a target */
    char text[NUMBER_TEXT_SIZE];
} name_sighting;

typedef struct {
    dynemb_edges *edges;
    edges_mark mark;
    feed_kind kind;
    dynemb_options options; /* as given */
    input_form form;        /* the edges', under those options, and then with this table's own */
    cell_style style;
    const char *file; /* for messages; NULL if the rows come from a frame */

    int64_t skipped;
    uint8_t name_kinds[2];                    /* by side, in this table */
    name_sighting floats[2], placeholders[2]; /* by side */
    /* Why sources and targets seem to be different kinds of thing, or "". */
    char two_kinds[2 * OPTION_TEXT_SIZE];
    bool is_weakly_two_kinds; /* then only integer ids that overlap are in doubt */
} edge_feed;

/* `options` may be NULL. A feed holds nothing that must be released. */
void edge_feed_start(edge_feed *feed, dynemb_edges *edges, const dynemb_options *options,
                     feed_kind kind);

/* For finding the table's columns. `table` is NULL for a frame. */
column_rules edge_feed_rules(const edge_feed *feed, table_reader *table);

/* Once they are found. `header` is NULL if there is none. */
void edge_feed_note_columns(edge_feed *feed, const edge_columns *columns, const table_row *header,
                            int32_t width);

/* A name from a cell, which needs no terminator. */
static inline edge_end end_of_text(node_name name) {
    enum { SAFE_DIGITS = 18 };
    uint64_t id = 0;
    int64_t count = 0;
    for (; count < name.length && is_digit(name.bytes[count]); count++) {
        id = 10 * id + (uint64_t)(name.bytes[count] - '0');
    }
    bool is_plain = count == name.length && count > 0 && count <= SAFE_DIGITS &&
                    (name.bytes[0] != '0' || count == 1);
    return (edge_end){is_plain ? (int64_t)id : NO_ID, name};
}

static inline bool end_is_missing(edge_end end) {
    return end.id == NO_ID && end.name.length == 0;
}

/* Counts a row that lacks an end. False if the options do not let it be skipped. */
static inline bool edge_feed_skips(edge_feed *feed) {
    feed->skipped += feed->form.missing == MISSING_SKIP;
    return feed->form.missing == MISSING_SKIP;
}

/* Ends the message about such a row. */
#define MISSING_END_REMEDY "fill it in, or give `missing=skip` to leave such rows out"

/* Notes what kind of name an end without an id has, and gives it one if `ids` says so. */
void edge_feed_classify(edge_feed *feed, int32_t end, edge_end *name, int64_t place);

/* `place` is a line or an index. A failure's message does not have it yet. */
static inline dynemb_status edge_feed_add(edge_feed *feed, edge_end ends[2], const instant *time,
                                          double weight, int64_t place) {
    for (int32_t end = 0; end < 2; end++) {
        uint8_t *kinds = &feed->name_kinds[end & feed->edges->waiting.target_side];
        if (ends[end].id != NO_ID) {
            *kinds |= NAME_INTEGER;
        } else if ((*kinds & NAME_WORD) == 0 || feed->form.ids == IDS_INTEGERS) {
            edge_feed_classify(feed, end, &ends[end], place);
        }
    }
    dynemb_status status = edges_append_ends(feed->edges, ends, time->seconds, weight);
    return status == DYNEMB_OK && time->has_offset ? edges_note_offset(feed->edges, time->offset)
                                                   : status;
}

/* Puts a line or an index before this thread's message, and returns `status`. */
dynemb_status edge_feed_locate(const edge_feed *feed, dynemb_status status, int64_t place);

/* If `status` is DYNEMB_OK and the table as a whole is in no doubt, keeps the batch and records its
 * form in the edges. Else forgets it. */
dynemb_status edge_feed_finish(edge_feed *feed, dynemb_status status, row_clock clock);

#endif
