#include "table/edge_feed.h"

#include "table/heading_hints.h"

#include <stdio.h>
#include <stdlib.h>

void edge_feed_start(edge_feed *feed, dynemb_edges *edges, const dynemb_options *options,
                     feed_kind kind) {
    *feed =
        (edge_feed){.edges = edges, .mark = edges_begin(edges), .kind = kind, .form = edges->form};
    options_resolve(&feed->options, options);
    if (kind == FEED_PAIRS && edges->follows_model) {
        /* Pairs are often the library's own output, and each one is owed a score. */
        feed->form.encoding[0] = '\0';
        feed->form.missing = MISSING_ERROR;
    }
    input_form_take_options(&feed->form, options);
    feed->style = cell_style_start(&feed->form, feed->options.date_order);
}

column_rules edge_feed_rules(const edge_feed *feed, table_reader *table) {
    return (column_rules){&feed->options, &feed->edges->form.columns, feed->edges->follows_model,
                          feed->kind == FEED_PAIRS, table};
}

void edge_feed_note_columns(edge_feed *feed, const edge_columns *columns, const table_row *header,
                            int32_t width) {
    column_form *own = &feed->form.columns;
    edge_columns_record(columns, &feed->options, header, width, own);
    heading_kinds kinds = kinds_of_headings(own->headings[ROLE_SOURCE], own->headings[ROLE_TARGET]);
    feed->is_weakly_two_kinds = kinds == MAYBE_TWO_KINDS;
    if (kinds != ONE_KIND) {
        (void)snprintf(feed->two_kinds, sizeof feed->two_kinds,
                       "the headings '%.80s' and '%.80s' seem to name two kinds of thing",
                       own->headings[ROLE_SOURCE], own->headings[ROLE_TARGET]);
    }
}

void edge_feed_classify(edge_feed *feed, int32_t end, edge_end *name, int64_t place) {
    int32_t side = end & feed->edges->waiting.target_side;
    int64_t number = 0;
    int32_t kind = name_kind(name->name.bytes, name->name.length, &number);
    if (kind == NAME_FLOAT && feed->form.ids == IDS_INTEGERS && feed->kind != FEED_LABELS) {
        char *digits = feed->floats[end].text; /* free, since no float is left to be seen */
        *name = number >= 0 ? (edge_end){.id = number}
                            : (edge_end){NO_ID, {digits, number_format_integer(digits, number)}};
        kind = NAME_INTEGER;
    }
    if ((kind & (NAME_FLOAT | NAME_PLACEHOLDER) & ~feed->name_kinds[side]) != 0) {
        name_sighting *first = kind == NAME_FLOAT ? &feed->floats[side] : &feed->placeholders[side];
        *first = (name_sighting){.place = place, .end = end};
        memcpy(first->text, name->name.bytes, (size_t)name->name.length);
    }
    feed->name_kinds[side] |= (uint8_t)kind;
}

dynemb_status edge_feed_locate(const edge_feed *feed, dynemb_status status, int64_t place) {
    if (feed->file == NULL) {
        return fail(status, "at index %lld: %s", (long long)place, dynemb_last_error());
    }
    return fail(status, "%s, line %lld: %s", feed->file, (long long)place, dynemb_last_error());
}

static dynemb_status name_file(const edge_feed *feed, dynemb_status status) {
    if (status != DYNEMB_OK && feed->file != NULL) {
        error_message("%s: %s", feed->file, dynemb_last_error());
    }
    return status;
}

/* ---- Placeholders and floats among integer ids ----------------------------------------------- */

/* Whether a side's names are numbers, here and in earlier tables. */
static bool has_numeric_ids(const edge_feed *feed, int32_t side) {
    int32_t kinds = feed->name_kinds[side] | feed->form.name_kinds[side];
    return feed->form.ids != IDS_TEXT && (kinds & NAME_WORD) == 0 &&
           (kinds & (NAME_INTEGER | NAME_FLOAT)) != 0;
}

static bool has_placeholders(const edge_feed *feed, int32_t side) {
    int32_t new_kinds = feed->name_kinds[side] & ~feed->form.name_kinds[side];
    return has_numeric_ids(feed, side) && (new_kinds & NAME_PLACEHOLDER) != 0;
}

static bool stands_for_missing_end(const void *feed, int32_t side, node_name name) {
    int64_t number = 0;
    return has_placeholders(feed, side) &&
           name_kind(name.bytes, name.length, &number) == NAME_PLACEHOLDER;
}

static dynemb_status settle_placeholders(edge_feed *feed) {
    bool has_them[2] = {has_placeholders(feed, 0), has_placeholders(feed, 1)};
    if (!has_them[0] && !has_them[1]) {
        return DYNEMB_OK;
    }
    if (feed->form.missing != MISSING_SKIP) {
        const name_sighting *first = &feed->placeholders[!has_them[0]];
        error_message("the %s '%s' stands among numeric ids, so it seems to be missing; give "
                      "`missing=skip` to leave such rows out, or `ids=text` if it is a node",
                      edge_role_name((column_role)first->end), first->text);
        return edge_feed_locate(feed, DYNEMB_BAD_DATA, first->place);
    }
    int64_t count = feed->edges->count;
    dynemb_status status = edges_drop_rows(feed->edges, feed->mark, stands_for_missing_end, feed);
    feed->skipped += count - feed->edges->count;
    for (int32_t side = 0; side < 2; side++) {
        feed->name_kinds[side] &= (uint8_t)(has_them[side] ? ~NAME_PLACEHOLDER : ALL_NAME_KINDS);
    }
    return status;
}

static dynemb_status check_floats(const edge_feed *feed, int32_t side) {
    enum { BOTH = NAME_INTEGER | NAME_FLOAT };
    int32_t earlier = feed->form.name_kinds[side] & BOTH;
    if (!has_numeric_ids(feed, side) || earlier == BOTH ||
        ((earlier | feed->name_kinds[side]) & BOTH) != BOTH) {
        return DYNEMB_OK;
    }
    if (earlier == NAME_FLOAT) {
        return name_file(
            feed, fail(DYNEMB_BAD_DATA,
                       "these ids are integers, but earlier ones were floats such as 29.0, which "
                       "are other names; %sgive `ids=integers` %sto read both alike, or `ids=text` "
                       "to keep them apart",
                       feed->edges->follows_model ? "fit again and " : "",
                       feed->edges->follows_model ? "there " : ""));
    }
    const name_sighting *first = &feed->floats[side];
    error_message("the %s '%s' is a whole number, but not written as the other ids are; give "
                  "`ids=integers` to read it as one, or `ids=text` if it is a node of its own",
                  edge_role_name((column_role)first->end), first->text);
    return edge_feed_locate(feed, DYNEMB_BAD_DATA, first->place);
}

/* ---- Digits that are dates ------------------------------------------------------------------- */

/* The one format that the table's times fit under a reading, or NULL. A few may be placeholders or
 * slips, such as 0 or 99991231. `example` receives one that fits. */
static const char *shared_format(const edge_feed *feed, int32_t reading, double *example) {
    const dynemb_edges *edges = feed->edges;
    const char *format = NULL;
    int64_t spare = (edges->count - feed->mark.rows) / 10;
    int64_t jumps = 0; /* of the kind that a new month makes */
    for (int64_t i = feed->mark.rows; i < edges->count && spare >= 0; i++) {
        double time = edges->rows[i].time;
        const char *own = time_format_in_reading(time, reading);
        *example = format == NULL ? time : *example;
        format = format == NULL ? own : format;
        spare -= own == NULL || own != format;
        jumps += fabs(time - *example) >= 70;
    }
    return spare >= 0 && (reading == 0 || jumps >= 2) ? format : NULL;
}

static dynemb_status check_digit_dates(const edge_feed *feed, row_clock clock) {
    if (clock != ROWS_TIMED || feed->form.has_numeric_times || feed->form.time_format[0] != '\0') {
        return DYNEMB_OK;
    }
    for (int32_t reading = 0; reading < DIGIT_READINGS; reading++) {
        double example = 0;
        const char *format = shared_format(feed, reading, &example);
        if (format != NULL) {
            return name_file(
                feed, fail(DYNEMB_BAD_DATA,
                           "times such as %.0f seem to spell dates; give `time_format=%s` "
                           "if that is their form, or `time_format=number` if they are plain "
                           "numbers",
                           example, format));
        }
    }
    return DYNEMB_OK;
}

/* ---- Two kinds of thing with the same ids ---------------------------------------------------- */

/* A node that is both a source and a target, or -1. */
static dynemb_status find_overlap(const edge_feed *feed, int32_t *shared) {
    const dynemb_edges *edges = feed->edges;
    uint8_t *ends = memory_zeroed(dynemb_nodes_count(edges->nodes), 1);
    if (ends == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    for (int64_t i = 0; i < edges->count; i++) {
        ends[edges->rows[i].source] |= 1;
        ends[edges->rows[i].target] |= 2;
    }
    const uint8_t *both = memchr(ends, 3, (size_t)dynemb_nodes_count(edges->nodes));
    *shared = both != NULL ? (int32_t)(both - ends) : -1;
    free(ends);
    return DYNEMB_OK;
}

static dynemb_status check_sides(edge_feed *feed) {
    dynemb_edges *edges = feed->edges;
    if (feed->two_kinds[0] == '\0' || nodes_are_bipartite(edges->nodes) ||
        feed->form.are_sides_settled ||
        (options_given(&feed->options, "bipartite") && !feed->options.bipartite) ||
        (feed->is_weakly_two_kinds && (feed->name_kinds[0] & NAME_WORD) != 0)) {
        return DYNEMB_OK;
    }
    feed->form.are_sides_in_doubt = true;
    int32_t shared = -1;
    dynemb_status status = edges_make_room(edges); /* for the numbers of the last names */
    status = status == DYNEMB_OK ? find_overlap(feed, &shared) : status;
    if (status != DYNEMB_OK || shared < 0) {
        return status;
    }
    return name_file(feed, fail(DYNEMB_BAD_DATA,
                                "%s, and '%.80s' is both a source and a target; %s "
                                "`bipartite=true` if those are two nodes, or give "
                                "`bipartite=false` if they are one",
                                feed->two_kinds, nodes_name(edges->nodes, shared),
                                edges->follows_model ? "fit again with" : "give"));
}

/* ---- The end of a table ---------------------------------------------------------------------- */

static dynemb_status check_table(edge_feed *feed, row_clock clock) {
    dynemb_status status = settle_placeholders(feed);
    for (int32_t side = 0; status == DYNEMB_OK && side < 2; side++) {
        status = check_floats(feed, side);
    }
    status = status == DYNEMB_OK ? check_sides(feed) : status;
    return status == DYNEMB_OK ? check_digit_dates(feed, clock) : status;
}

static void record_form(const edge_feed *feed, row_clock clock) {
    input_form *form = &feed->edges->form;
    column_form fitted = form->columns;
    *form = feed->form;
    if (feed->edges->follows_model) {
        form->columns = fitted;
    }
    form->header = feed->options.header != HEADER_AUTO ? feed->options.header : form->header;
    form->are_sides_settled |= options_given(&feed->options, "bipartite");
    form->has_numeric_times |= clock == ROWS_TIMED && feed->edges->count > feed->mark.rows;
    form->name_kinds[0] |= feed->name_kinds[0];
    form->name_kinds[1] |= feed->name_kinds[1];
    cell_style_record(&feed->style, form);
}

dynemb_status edge_feed_finish(edge_feed *feed, dynemb_status status, row_clock clock) {
    if (status == DYNEMB_OK && feed->kind == FEED_EDGES) {
        status = check_table(feed, clock);
    }
    /* Or 29.0 would be scored as a stranger. */
    bool is_for_scores = feed->kind == FEED_PAIRS && feed->edges->follows_model;
    for (int32_t side = 0; status == DYNEMB_OK && is_for_scores && side < 2; side++) {
        status = check_floats(feed, side);
    }
    if (status == DYNEMB_OK) {
        status = name_file(feed, edges_commit(feed->edges, feed->mark, clock));
    }
    if (status != DYNEMB_OK) {
        edges_roll_back(feed->edges, feed->mark);
        return status;
    }
    feed->edges->skipped += feed->skipped;
    if (feed->kind == FEED_EDGES) {
        record_form(feed, clock);
    }
    return DYNEMB_OK;
}
