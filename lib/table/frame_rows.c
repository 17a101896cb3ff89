/* Feeds the rows of a frame. */
#include "table/frame.h"

#include "base/integers.h"

/* Rows are decoded this many at a time, which stay in the processor's first cache. */
enum { BLOCK_ROWS = 128 };

typedef struct {
    edge_feed *feed;
    const edge_columns *columns;
    const frame *table;
    frame_value block[EDGE_ROLES][BLOCK_ROWS]; /* by role; of a time, its first part */
} frame_reader;

static dynemb_status read_time(frame_reader *reader, const frame_value *value, int64_t row,
                               instant *time) {
    const edge_columns *columns = reader->columns;
    cell_style *style = &reader->feed->style;
    bool is_date = value->kind == VALUE_DATE || value->kind == VALUE_ZONED_DATE;
    bool is_number = value->kind == VALUE_INTEGER || value->kind == VALUE_NUMBER;
    if (frame_value_is_missing(value)) {
        return refuse_missing_value("time");
    }
    if (columns->time_parts == 1 && (is_date || (is_number && style->time_format == NULL))) {
        style->has_times = true;
        style->has_dates = is_date;
        *time =
            (instant){frame_value_number(value), value->offset, value->kind == VALUE_ZONED_DATE};
        return DYNEMB_OK;
    }
    char text[TIME_TEXT_SIZE];
    column_cell cell =
        frame_cell(reader->table, columns->time_columns, columns->time_parts, row, text);
    return cell_time(&cell, style, time);
}

static dynemb_status read_snapshot(frame_reader *reader, const frame_value *value, int64_t row,
                                   double *time) {
    if (value->kind == VALUE_INTEGER) {
        return edges_snapshot_time(value->integer, time);
    }
    char text[TIME_TEXT_SIZE];
    column_cell cell = frame_cell(reader->table, &reader->columns->of[ROLE_SNAPSHOT], 1, row, text);
    return frame_value_is_missing(value) ? refuse_missing_value("snapshot")
                                         : cell_snapshot(&cell, &reader->feed->style, time);
}

static dynemb_status append_row(frame_reader *reader, int64_t row, int32_t place) {
    const int32_t *column = reader->columns->of;
    edge_feed *feed = reader->feed;
    char digits[2][NUMBER_TEXT_SIZE];
    edge_end ends[2];
    instant time = {0};
    double weight = 1;
    dynemb_status status = DYNEMB_OK;
    for (column_role end = ROLE_SOURCE; end <= ROLE_TARGET; end++) {
        const frame_value *value = &reader->block[end][place];
        if (value->kind == VALUE_INTEGER && value->integer >= 0) {
            ends[end] = (edge_end){.id = value->integer};
        } else if (value->kind == VALUE_TEXT && value->text.length > 0) {
            ends[end] = end_of_text(value->text);
        } else if (frame_name(value, edge_role_name(end), digits[end], &ends[end]) != DYNEMB_OK) {
            return DYNEMB_BAD_DATA;
        } else if (end_is_missing(ends[end])) {
            return edge_feed_skips(feed)
                       ? DYNEMB_OK
                       : fail(DYNEMB_BAD_DATA, "the %s is missing; " MISSING_END_REMEDY,
                              edge_role_name(end));
        }
    }
    if (column[ROLE_TIME] >= 0) {
        status = read_time(reader, &reader->block[ROLE_TIME][place], row, &time);
    } else if (column[ROLE_SNAPSHOT] >= 0) {
        status = read_snapshot(reader, &reader->block[ROLE_SNAPSHOT][place], row, &time.seconds);
    }
    if (status == DYNEMB_OK && column[ROLE_WEIGHT] >= 0) {
        status = frame_number(reader->table, column[ROLE_WEIGHT], row,
                              &reader->block[ROLE_WEIGHT][place], "weight", &feed->style, &weight);
    }
    return status == DYNEMB_OK
               ? edge_feed_add(feed, ends, &time, weight, reader->table->first_index + row)
               : status;
}

/* Whether a role is absent, or has in every row a value of this kind that needs no more checks. */
static bool is_plain(const frame_reader *reader, column_role role, value_kind kind, int32_t count) {
    bool are_all = true;
    for (int32_t i = 0; reader->columns->of[role] >= 0 && i < count; i++) {
        const frame_value *value = &reader->block[role][i];
        are_all &= value->kind == kind &&
                   (kind == VALUE_INTEGER ? (uint64_t)value->integer <= MAX_SNAPSHOT_NUMBER
                                          : isfinite(value->number));
    }
    return are_all;
}

/* Whether a block is all integer ids and plain values, like the row before it. */
static bool is_plain_block(const frame_reader *reader, int32_t count) {
    const edge_feed *feed = reader->feed;
    const int32_t *column = reader->columns->of;
    value_kind time = column[ROLE_TIME] >= 0 ? reader->block[ROLE_TIME][0].kind : VALUE_INTEGER;
    value_kind weight =
        column[ROLE_WEIGHT] >= 0 ? reader->block[ROLE_WEIGHT][0].kind : VALUE_INTEGER;
    bool is_date = time == VALUE_DATE || time == VALUE_ZONED_DATE;
    bool is_number = time == VALUE_INTEGER || time == VALUE_NUMBER;
    return feed->edges->count > feed->mark.rows && reader->columns->time_parts <= 1 &&
           (is_date || (is_number && feed->style.time_format == NULL)) &&
           (weight == VALUE_INTEGER || weight == VALUE_NUMBER) &&
           is_plain(reader, ROLE_SOURCE, VALUE_INTEGER, count) &&
           is_plain(reader, ROLE_TARGET, VALUE_INTEGER, count) &&
           is_plain(reader, ROLE_TIME, time, count) &&
           is_plain(reader, ROLE_SNAPSHOT, VALUE_INTEGER, count) &&
           is_plain(reader, ROLE_WEIGHT, weight, count);
}

/* What append_row does for such a block. `place` is left at a row that fails. */
static dynemb_status append_plain_block(frame_reader *reader, int32_t count, int32_t *place) {
    const int32_t *column = reader->columns->of;
    const frame_value *times = column[ROLE_TIME] >= 0       ? reader->block[ROLE_TIME]
                               : column[ROLE_SNAPSHOT] >= 0 ? reader->block[ROLE_SNAPSHOT]
                                                            : NULL;
    const frame_value *weights = column[ROLE_WEIGHT] >= 0 ? reader->block[ROLE_WEIGHT] : NULL;
    dynemb_edges *edges = reader->feed->edges;
    reader->feed->name_kinds[0] |= NAME_INTEGER;
    reader->feed->name_kinds[edges->waiting.target_side] |= NAME_INTEGER;
    for (int32_t i = 0; i < count; i++) {
        edge_end ends[2] = {{.id = reader->block[ROLE_SOURCE][i].integer},
                            {.id = reader->block[ROLE_TARGET][i].integer}};
        dynemb_status status =
            edges_append_ends(edges, ends, times != NULL ? frame_value_number(&times[i]) : 0,
                              weights != NULL ? frame_value_number(&weights[i]) : 1);
        if (status == DYNEMB_OK && times != NULL && times[i].kind == VALUE_ZONED_DATE) {
            status = edges_note_offset(edges, times[i].offset);
        }
        if (status != DYNEMB_OK) {
            *place = i;
            return status;
        }
    }
    return DYNEMB_OK;
}

dynemb_status frame_append(edge_feed *feed, const edge_columns *columns, const frame *table) {
    frame_reader reader;
    reader.feed = feed;
    reader.columns = columns;
    reader.table = table;
    if (edges_check_room(feed->edges, table->rows) != DYNEMB_OK) {
        return DYNEMB_OVER_LIMIT;
    }
    for (int64_t first = 0; first < table->rows; first += BLOCK_ROWS) {
        int32_t count = (int32_t)min64(BLOCK_ROWS, table->rows - first);
        for (column_role role = ROLE_SOURCE; role < EDGE_ROLES; role++) {
            if (columns->of[role] >= 0) {
                table->read(table, columns->of[role], first, count, reader.block[role]);
            }
        }
        int32_t place = 0;
        dynemb_status status = DYNEMB_OK;
        if (is_plain_block(&reader, count)) {
            status = append_plain_block(&reader, count, &place);
        } else {
            while (place < count &&
                   (status = append_row(&reader, first + place, place)) == DYNEMB_OK) {
                place++;
            }
        }
        if (status != DYNEMB_OK) {
            return edge_feed_locate(feed, status, table->first_index + first + place);
        }
    }
    return DYNEMB_OK;
}

dynemb_status frame_finish(edge_feed *feed, const edge_columns *columns, dynemb_status status) {
    return edge_feed_finish(
        feed, status,
        clock_of(&feed->style, columns->of[ROLE_TIME] >= 0, columns->of[ROLE_SNAPSHOT] >= 0));
}
