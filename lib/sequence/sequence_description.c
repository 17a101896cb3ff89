#include "sequence/sequence_description.h"

#include "base/integers.h"

#include <stdlib.h>

/* Adds members to an object, and remembers whether memory ran out. */
typedef struct {
    json_t *object;
    bool failed;
} json_builder;

static void put(json_builder *builder, const char *key, json_t *value) {
    builder->failed |= json_object_set_new(builder->object, key, value) != 0;
}

static json_t *time_value(const timeline *line, double ticks) {
    char date[DATE_TEXT_SIZE];
    if (line->clock == ROWS_DATED) {
        return json_string(date_format(date, ticks));
    }
    bool whole = ticks == floor(ticks) && fabs(ticks) < 0x1p63;
    return whole ? json_integer((json_int_t)ticks) : json_real(ticks);
}

static void put_time(json_builder *builder, const dynemb_sequence *sequence) {
    const timeline *line = &sequence->time;
    char text[DATE_TEXT_SIZE];
    put(builder, "clock", json_string(row_clock_name(line->clock)));
    put(builder, "origin", time_value(line, timeline_boundary(line, 0)));
    put(builder, "oldest", time_value(line, line->oldest));
    put(builder, "newest", time_value(line, line->newest));
    if (line->clock == ROWS_TIMED && line->length.unit != NO_UNIT) {
        double per_second = timeline_ticks_per_second(line);
        put(builder, "oldest_date", json_string(date_format(text, line->oldest / per_second)));
        put(builder, "newest_date", json_string(date_format(text, line->newest / per_second)));
    }
    if (clock_has_times(line->clock)) {
        put(builder, "every", json_string(timeline_format_length(line, text)));
    }
    put(builder, "open", json_boolean(line->elapsed < 1));
    put(builder, "elapsed", json_real(line->elapsed));
}

/* JSON holds only UTF-8, so any other text is shown with '?' for each byte outside ASCII. */
static json_t *text_value(const char *text) {
    char shown[OPTION_TEXT_SIZE] = "";
    bool is_valid = true;
    for (int32_t i = 0; text[i] != '\0'; i++) {
        shown[i] = (char)((uint8_t)text[i] > 0x7f ? '?' : text[i]);
        is_valid &= shown[i] == text[i];
    }
    json_t *value = json_string(text);
    return value != NULL || is_valid ? value : json_string(shown);
}

/* What later tables will be read by, under the names of the options. */
static void put_reading(json_builder *builder, const input_form *form) {
    static const char *const roles[FORM_ROLES] = {"source", "target", "time", "snapshot", "weight"};
    static const char *const orders[] = {"", "dmy", "mdy"};
    static const char *const ids[] = {"", "integers", "text"};
    const char *const settings[][2] = {
        {"columns", form->columns.is_by_position ? form->columns.roles : ""},
        {"separator", form->separator},
        {"encoding", form->encoding},
        {"time_format", form->time_format},
        {"date_order", orders[form->date_order]},
        {"missing", form->missing == MISSING_SKIP ? "skip" : ""},
        {"ids", ids[form->ids]}};
    json_builder reading = {json_object(), false};
    for (int32_t i = 0; i < FORM_ROLES + COUNT_OF(settings); i++) {
        const char *text = i < FORM_ROLES ? form->columns.headings[i] : settings[i - FORM_ROLES][1];
        if (*text != '\0') {
            put(&reading, i < FORM_ROLES ? roles[i] : settings[i - FORM_ROLES][0],
                text_value(text));
        }
    }
    builder->failed |= reading.failed;
    put(builder, "reading", reading.object);
}

typedef struct {
    row_tally tally;
    int64_t edges;
} sequence_counts;

/* Adds what the waiting rows will add, once they are built. */
static dynemb_status count_waiting(const dynemb_sequence *sequence, sequence_counts *counts) {
    row_list waiting = row_log_waiting(&sequence->log);
    snapshot_view view = sequence_finest_view(sequence);
    keyed_item *items = memory_zeroed(2 * waiting.count, sizeof *items);
    int32_t *last_seen = memory_zeroed(sequence->time.periods - sequence->first, sizeof *last_seen);
    if (items == NULL || last_seen == NULL) {
        free(items);
        free(last_seen);
        return DYNEMB_NO_MEMORY;
    }
    for (int64_t i = 0; i < waiting.count; i++) {
        edge_row row = waiting.rows[i];
        items[i] = (keyed_item){.key = view_key(view, row.source, row.target), .index = i};
    }
    sort_by_key(items, items + waiting.count, waiting.count);
    /* last_seen[t] is the latest `pair` with an edge in snapshot t; -1 if t has only other rows. */
    int32_t pair = 0;
    for (int64_t i = 0; i < waiting.count; i++) {
        edge_row row = waiting.rows[items[i].index];
        int64_t t = max64(0, timeline_period(&sequence->time, row.time) - sequence->first);
        bool is_built = t < sequence->count;
        pair += i == 0 || items[i].key != items[i - 1].key;
        counts->tally.rows++;
        counts->tally.loops += row.source == row.target;
        counts->tally.filled += last_seen[t] == 0 && !(is_built && sequence->tallies[t].filled);
        if (row.source == row.target || row.weight == 0) {
            last_seen[t] = last_seen[t] == 0 ? -1 : last_seen[t];
        } else if (last_seen[t] != pair) {
            last_seen[t] = pair;
            counts->edges += !is_built || snapshot_weight(&sequence_view(sequence, view)[t],
                                                          pair_lower(items[i].key),
                                                          pair_higher(items[i].key)) == 0;
        }
    }
    free(items);
    free(last_seen);
    return DYNEMB_OK;
}

json_t *sequence_description(const dynemb_sequence *sequence) {
    sequence_counts counts = {sequence_tally(sequence, sequence->count), 0};
    for (int32_t t = 0; t < sequence->count; t++) {
        counts.edges += sequence_view(sequence, sequence_finest_view(sequence))[t].arcs / 2;
    }
    if (count_waiting(sequence, &counts) != DYNEMB_OK) {
        return NULL;
    }
    json_builder builder = {json_object(), false};
    row_tally tally = counts.tally;
    int64_t snapshots = sequence->time.periods;
    put(&builder, "nodes", json_integer(dynemb_nodes_count(sequence->nodes)));
    put(&builder, "snapshots", json_integer(snapshots));
    put(&builder, "rows", json_integer(tally.rows));
    put(&builder, "self_loops", json_integer(tally.loops));
    put(&builder, "edges", json_integer(counts.edges));
    put(&builder, "empty_snapshots", json_integer(snapshots - tally.filled));
    if (sequence->rows_left_out > 0) {
        put(&builder, "rows_left_out", json_integer(sequence->rows_left_out));
    }
    if (sequence->rows_skipped > 0) {
        put(&builder, "rows_skipped", json_integer(sequence->rows_skipped));
    }
    put(&builder, "bipartite", json_boolean(nodes_are_bipartite(sequence->nodes)));
    put(&builder, "directed", json_boolean(sequence->directed != NULL));
    put(&builder, "features", json_integer(sequence->features.width));
    put(&builder, "totals", json_boolean(sequence->totals.in_use));
    put_time(&builder, sequence);
    put_reading(&builder, &sequence->form);
    if (builder.failed) {
        json_decref(builder.object);
        return NULL;
    }
    return builder.object;
}

dynemb_status description_deliver(json_t *description, char *json, int64_t capacity,
                                  int64_t *size) {
    int64_t length = description != NULL ? (int64_t)json_dumpb(description, NULL, 0, 0) : 0;
    dynemb_status status = DYNEMB_OK;
    if (length > 0 && size != NULL) {
        *size = length + 1;
    }
    if (length > 0 && json != NULL) {
        status = check_capacity(capacity, length + 1);
        if (status == DYNEMB_OK) {
            length = (int64_t)json_dumpb(description, json, (size_t)length, 0);
            json[length] = '\0';
        }
    }
    json_decref(description);
    return length > 0 ? status : fail(DYNEMB_NO_MEMORY, "out of memory for a description");
}

dynemb_status dynemb_sequence_describe(const dynemb_sequence *sequence, char *json,
                                       int64_t capacity, int64_t *size) {
    if (sequence == NULL || (json == NULL && size == NULL)) {
        return fail_null("sequence, and json or size,");
    }
    return description_deliver(sequence_description(sequence), json, capacity, size);
}
