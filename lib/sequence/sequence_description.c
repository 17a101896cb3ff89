#include "sequence/sequence.h"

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
    put(builder, "origin", time_value(line, line->origin));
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
    put(builder, "open", json_boolean(sequence->elapsed < 1));
    put(builder, "elapsed", json_real(sequence->elapsed));
}

json_t *sequence_description(const dynemb_sequence *sequence) {
    json_builder builder = {json_object(), false};
    row_tally tally = sequence_tally(sequence, sequence->count);
    int64_t snapshots = sequence->first + sequence->count;
    put(&builder, "nodes", json_integer(dynemb_nodes_count(sequence->nodes)));
    put(&builder, "snapshots", json_integer(snapshots));
    put(&builder, "rows", json_integer(tally.rows));
    put(&builder, "self_loops", json_integer(tally.loops));
    put(&builder, "edges", json_integer(dynemb_sequence_edge_count(sequence)));
    put(&builder, "empty_snapshots", json_integer(snapshots - tally.filled));
    if (sequence->rows_left_out > 0) {
        put(&builder, "rows_left_out", json_integer(sequence->rows_left_out));
    }
    put(&builder, "bipartite", json_boolean(nodes_are_bipartite(sequence->nodes)));
    put(&builder, "features", json_integer(sequence->features.width));
    put(&builder, "totals", json_boolean(sequence->totals.in_use));
    put_time(&builder, sequence);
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
