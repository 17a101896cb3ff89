#include "ingest/arrivals.h"

#include "base/integers.h"
#include "ingest/gaps.h"

/* A row with no nodes yet. */
static edge_row timed_row(const timeline *line, const given_events *given, int64_t i) {
    const dynemb_edges *edges = given->edges;
    double next_snapshot =
        timeline_boundary(line, clock_has_times(line->clock) ? 0 : line->periods);
    if (edges == NULL) {
        return (edge_row){.time = given->times != NULL
                                      ? timeline_ticks_of(line, ROWS_TIMED, given->times[i])
                                      : next_snapshot,
                          .weight = given->weights != NULL ? given->weights[i] : 1};
    }
    return (edge_row){.time = timeline_ticks_of(line, edges->clock, edges->rows[i].time) +
                              (edges->clock == ROWS_UNTIMED ? next_snapshot : 0),
                      .weight = edges->rows[i].weight};
}

static dynemb_status check_row(const timeline *line, edge_row row) {
    if (!isfinite(row.time)) {
        return fail(DYNEMB_BAD_DATA, "the time is not a finite number");
    }
    if (!clock_has_times(line->clock) &&
        (row.time != floor(row.time) || fabs(row.time) > MAX_SNAPSHOT_NUMBER)) {
        return fail(DYNEMB_BAD_DATA, "the fit's rows had %s, so a time must be a snapshot's number",
                    row_clock_name(line->clock));
    }
    if (!(row.weight >= 0 && row.weight <= MAX_WAITING_WEIGHT)) {
        return fail(DYNEMB_BAD_DATA, "a weight must be from 0 to 1e290");
    }
    return DYNEMB_OK;
}

static dynemb_status fail_at(dynemb_status status, int64_t index) {
    return fail(status, "at index %lld: %s", (long long)index, dynemb_last_error());
}

static dynemb_status take_times(arrivals *coming, const dynemb_sequence *sequence,
                                const given_events *given, const char *max_gap) {
    timeline *line = &coming->time;
    double longest = 0;
    dynemb_status status = gaps_allowed(line, max_gap, &longest);
    for (int64_t i = 0; i < coming->rows.count && status == DYNEMB_OK; i++) {
        edge_row row = coming->rows.rows[i] = timed_row(line, given, i);
        status = check_row(line, row);
        status = status == DYNEMB_OK ? gaps_check_time(line, row.time, longest) : status;
        if (status != DYNEMB_OK) {
            return fail_at(status, i);
        }
        timeline_include(line, row.time);
    }
    if (status == DYNEMB_OK) {
        status = intake_check_reach(sequence, line->newest);
    }
    if (status == DYNEMB_OK) {
        timeline_advance(line, INFINITY, longest);
    }
    return status;
}

static node_name name_of(const given_events *given, int64_t i, int32_t side,
                         char digits[NUMBER_TEXT_SIZE]) {
    if (given->edges != NULL) {
        edge_row row = given->edges->rows[i];
        return nodes_sized_name(given->edges->nodes,
                                side == DYNEMB_SOURCE_SIDE ? row.source : row.target);
    }
    return name_list_get(side == DYNEMB_SOURCE_SIDE ? given->sources : given->targets, i, digits);
}

enum { SIDES = 2, REMEMBERED_IDS = 512 };

/* The nodes of ids that came before, since finding one means spelling it out. Start from zeros. */
typedef struct {
    int64_t id;
    int32_t node_plus_1;
} known_id;

static int64_t id_of(const given_events *given, int64_t i, int32_t side) {
    return (side == DYNEMB_SOURCE_SIDE ? given->sources : given->targets).ids[i];
}

/* Finding a name waits for memory, so the names of a few rows are fetched side by side. */
static dynemb_status take_names(row_list list, dynemb_nodes *nodes, const given_events *given) {
    enum { GROUP = 16 };
    char digits[GROUP][SIDES][NUMBER_TEXT_SIZE];
    node_name names[GROUP][SIDES];
    known_id known[REMEMBERED_IDS][SIDES];
    bool remembers =
        given->sources.ids != NULL && given->targets.ids != NULL && list.count > REMEMBERED_IDS;
    if (remembers) {
        memset(known, 0, sizeof known);
    }
    for (int64_t first = 0; first < list.count; first += GROUP) {
        int64_t count = min64(GROUP, list.count - first);
        int32_t found[GROUP][SIDES];
        for (int64_t i = 0; i < count; i++) {
            for (int32_t side = 0; side < SIDES; side++) {
                int64_t id = remembers ? id_of(given, first + i, side) : 0;
                const known_id *slot = &known[(uint64_t)id % REMEMBERED_IDS][side];
                found[i][side] = remembers && slot->id == id ? slot->node_plus_1 - 1 : -1;
                if (found[i][side] < 0) {
                    names[i][side] = name_of(given, first + i, side, digits[i][side]);
                }
                if (found[i][side] < 0 && names[i][side].length > 0) {
                    nodes_prefetch(nodes, side, names[i][side]);
                }
            }
        }
        for (int64_t i = 0; i < count; i++) {
            for (int32_t side = 0; side < SIDES; side++) {
                dynemb_status status = found[i][side] < 0
                                           ? nodes_add(nodes, side, names[i][side], &found[i][side])
                                           : DYNEMB_OK;
                if (status != DYNEMB_OK) {
                    return fail_at(status, first + i);
                }
                if (remembers) {
                    int64_t id = id_of(given, first + i, side);
                    known[(uint64_t)id % REMEMBERED_IDS][side] = (known_id){id, found[i][side] + 1};
                }
            }
            list.rows[first + i].source = found[i][DYNEMB_SOURCE_SIDE];
            list.rows[first + i].target = found[i][DYNEMB_TARGET_SIDE];
        }
    }
    return DYNEMB_OK;
}

static dynemb_status check_given(const dynemb_sequence *sequence, const given_events *given) {
    if (sequence->totals.in_use) {
        return fail(
            DYNEMB_BAD_OPTION,
            "the model was fitted with `totals`, which are not events; give them to update");
    }
    if (given->edges != NULL) {
        return given->edges->feature_count > 0
                   ? fail(DYNEMB_BAD_DATA, "features are not events; give them to update")
                   : intake_check_kind(sequence, given->edges);
    }
    if (given->count > MAX_ROWS) {
        return fail(DYNEMB_OVER_LIMIT, "there are more rows than the limit of %d", MAX_ROWS);
    }
    if (given->count > 0 && given->times == NULL && clock_has_times(sequence->time.clock)) {
        return fail(DYNEMB_BAD_DATA, "these events have no times, but the fit's rows had %s",
                    row_clock_name(sequence->time.clock));
    }
    dynemb_status status = name_list_check(given->sources, given->count);
    return status == DYNEMB_OK ? name_list_check(given->targets, given->count) : status;
}

dynemb_status arrivals_prepare(arrivals *coming, dynemb_sequence *sequence, given_events given,
                               const char *max_gap) {
    *coming =
        (arrivals){.time = sequence->time, .nodes_before = dynemb_nodes_count(sequence->nodes)};
    dynemb_status status = check_given(sequence, &given);
    if (status == DYNEMB_OK) {
        status = row_log_reserve(
            &sequence->log, given.edges != NULL ? given.edges->count : given.count, &coming->rows);
    }
    if (status == DYNEMB_OK && given.edges != NULL) {
        status = timeline_follow_clock(&coming->time, given.edges);
    }
    if (status == DYNEMB_OK && coming->rows.count > 0) {
        status = take_times(coming, sequence, &given, max_gap);
    }
    if (status == DYNEMB_OK) {
        status = take_names(coming->rows, sequence->nodes, &given);
    }
    if (status != DYNEMB_OK) {
        arrivals_abandon(coming, sequence);
    }
    return status;
}

void arrivals_commit(const arrivals *coming, dynemb_sequence *sequence) {
    row_log_extend(&sequence->log, coming->rows.count, sequence->time.newest);
    sequence->time = coming->time;
}

void arrivals_abandon(const arrivals *coming, dynemb_sequence *sequence) {
    nodes_truncate(sequence->nodes, coming->nodes_before);
}
