/* Edges from a frame whose columns are a caller's arrays. */
#include "table/frame.h"

static frame_value zoned_date(const double pair[2]) {
    return fabs(pair[1]) < SECONDS_PER_DAY
               ? (frame_value){VALUE_ZONED_DATE, (int32_t)pair[1], .number = pair[0]}
               : (frame_value){.kind = VALUE_MISSING};
}

static void read_array(const frame *table, int32_t column, int64_t first, int32_t count,
                       frame_value *values) {
    const typed_arrays *arrays = table->holder;
    const void *array = arrays->columns[column];
    int32_t type = arrays->types[column];
    for (int64_t row = first; row < first + count; row++) {
        frame_value *value = &values[row - first];
        if (type == DYNEMB_INT64) {
            *value = (frame_value){VALUE_INTEGER, .integer = ((const int64_t *)array)[row]};
        } else if (type == DYNEMB_TEXT) {
            const char *text = ((const char *const *)array)[row];
            *value = (frame_value){VALUE_TEXT, .text = node_name_of(text != NULL ? text : "")};
        } else if (type == DYNEMB_ZONED_DATE) {
            *value = zoned_date((const double *)array + 2 * row);
        } else {
            *value = (frame_value){type == DYNEMB_DATE ? VALUE_DATE : VALUE_NUMBER,
                                   .number = ((const double *)array)[row]};
        }
    }
}

frame frame_of_arrays(const typed_arrays *arrays, int64_t rows) {
    return (frame){.rows = rows, .read = read_array, .holder = arrays};
}

dynemb_status typed_arrays_check(const typed_arrays *arrays, int32_t column, int64_t rows,
                                 const char *role) {
    if (rows < 0) {
        return fail(DYNEMB_BAD_ARGUMENT, "the count %lld is negative", (long long)rows);
    }
    if (arrays->columns[column] == NULL) {
        return rows > 0 ? fail(DYNEMB_BAD_ARGUMENT, "the %s column is NULL", role) : DYNEMB_OK;
    }
    int32_t type = arrays->types[column];
    return type >= DYNEMB_TEXT && type <= DYNEMB_ZONED_DATE
               ? DYNEMB_OK
               : fail(DYNEMB_BAD_ARGUMENT, "the %s column cannot have the type %d", role, type);
}

static dynemb_status add_arrays(edge_feed *feed, const edge_columns *columns,
                                const typed_arrays *arrays, int64_t rows) {
    dynemb_status status = DYNEMB_OK;
    for (int32_t column = 0; status == DYNEMB_OK && column < columns->needed; column++) {
        column_role role = edge_columns_role(columns, column);
        if (role != ROLE_UNKNOWN) {
            status = typed_arrays_check(arrays, column, rows, edge_role_name(role));
        }
    }
    frame table = frame_of_arrays(arrays, rows);
    status = status == DYNEMB_OK ? frame_append(feed, columns, &table) : status;
    return frame_finish(feed, columns, status);
}

dynemb_status dynemb_edges_add_frame(dynemb_edges *edges, const dynemb_options *options,
                                     int32_t column_count, const char *const *headers,
                                     const int32_t *types, const void *const *columns,
                                     int64_t row_count) {
    if (edges == NULL || types == NULL || columns == NULL) {
        return fail_null("edges, types and columns");
    }
    edge_feed feed;
    edge_columns found;
    edge_feed_start(&feed, edges, options, FEED_EDGES);
    dynemb_status status = frame_find_columns(&feed, column_count, headers, &found);
    return status == DYNEMB_OK
               ? add_arrays(&feed, &found, &(typed_arrays){types, columns}, row_count)
               : status;
}

dynemb_status dynemb_edges_add_columns(dynemb_edges *edges, const dynemb_options *options,
                                       int64_t count, const int32_t *types,
                                       const void *const *columns) {
    if (edges == NULL || types == NULL || columns == NULL) {
        return fail_null("edges, types and columns");
    }
    if (columns[ROLE_TIME] != NULL && columns[ROLE_SNAPSHOT] != NULL) {
        return fail(DYNEMB_BAD_ARGUMENT, "give times or snapshots, not both");
    }
    edge_columns in_order = {.time_parts = columns[ROLE_TIME] != NULL,
                             .time_columns = {ROLE_TIME},
                             .needed = EDGE_ROLES};
    for (int32_t role = 0; role < EDGE_ROLES; role++) {
        in_order.of[role] = role <= ROLE_TARGET || columns[role] != NULL ? role : -1;
    }
    edge_feed feed;
    edge_feed_start(&feed, edges, options, FEED_EDGES);
    return add_arrays(&feed, &in_order, &(typed_arrays){types, columns}, count);
}

/* Finding columns only reads the edges. */
static dynemb_status find_columns(const dynemb_edges *edges, const dynemb_options *options,
                                  int32_t count, const char *const *headers, int32_t pairs,
                                  edge_columns *found) {
    edge_feed feed;
    edge_feed_start(&feed, (dynemb_edges *)edges, options, pairs != 0 ? FEED_PAIRS : FEED_EDGES);
    return frame_find_columns(&feed, count, headers, found);
}

dynemb_status dynemb_edges_column_roles(const dynemb_edges *edges, const dynemb_options *options,
                                        int32_t count, const char *const *headers, int32_t pairs,
                                        int32_t *roles) {
    if (edges == NULL || roles == NULL) {
        return fail_null("edges and roles");
    }
    edge_columns found;
    dynemb_status status = find_columns(edges, options, count, headers, pairs, &found);
    for (int32_t column = 0; status == DYNEMB_OK && column < count; column++) {
        column_role role = edge_columns_role(&found, column);
        roles[column] = role == ROLE_UNKNOWN ? -1 : (int32_t)role;
    }
    return status;
}

dynemb_status dynemb_columns_find(const dynemb_options *options, int32_t count,
                                  const char *const *headers, int32_t pairs, int32_t *found) {
    if (found == NULL) {
        return fail_null("found");
    }
    edge_columns columns;
    dynemb_status status =
        find_columns(&(dynemb_edges){0}, options, count, headers, pairs, &columns);
    if (status == DYNEMB_OK && columns.time_parts > 1) {
        return fail(DYNEMB_BAD_OPTION, "a time that spans columns needs dynemb_edges_add_frame");
    }
    if (status == DYNEMB_OK) {
        memcpy(found, columns.of, sizeof columns.of);
    }
    return status;
}
