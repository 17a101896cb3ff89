/* Reads edges from an Arrow stream, one batch at a time. */
#include "table/arrow_column.h"

#include <errno.h>

typedef struct {
    struct ArrowArrayStream *stream;
    struct ArrowSchema schema;
    struct ArrowArray batch;
    edge_feed feed;
    edge_columns roles;
    arrow_column *columns; /* by position; filled in for those with a role */
    memory_pool pool;
} arrow_reader;

static dynemb_status stream_status(struct ArrowArrayStream *stream, int code) {
    if (code == 0) {
        return DYNEMB_OK;
    }
    const char *reason = stream->get_last_error != NULL ? stream->get_last_error(stream) : NULL;
    return fail(code == ENOMEM ? DYNEMB_NO_MEMORY : DYNEMB_FILE_ERROR,
                "the Arrow stream failed with the code %d: %.600s", code,
                reason != NULL ? reason : "it gives no reason");
}

static dynemb_status open_columns(arrow_reader *reader) {
    const struct ArrowSchema *schema = &reader->schema;
    if (strcmp(schema->format, "+s") != 0 || schema->n_children > INT32_MAX) {
        return fail(DYNEMB_BAD_DATA, "the Arrow stream holds one column, not a table");
    }
    int32_t count = (int32_t)schema->n_children;
    const char **headings = pool_take(&reader->pool, count, sizeof *headings);
    reader->columns = pool_take(&reader->pool, count, sizeof *reader->columns);
    if (reader->pool.failed) {
        return DYNEMB_NO_MEMORY;
    }
    bool has_header = false;
    for (int32_t column = 0; column < count; column++) {
        const char *name = schema->children[column]->name;
        headings[column] = name != NULL ? name : "";
        has_header |= *headings[column] != '\0';
    }
    dynemb_status status =
        frame_find_columns(&reader->feed, count, has_header ? headings : NULL, &reader->roles);
    for (int32_t column = 0; status == DYNEMB_OK && column < count; column++) {
        if (edge_columns_role(&reader->roles, column) != ROLE_UNKNOWN) {
            status = arrow_column_open(&reader->columns[column], schema->children[column],
                                       &reader->pool);
        }
    }
    return status;
}

/* A batch's own offset and nulls apply on top of its columns'. */
static void read_batch(const frame *table, int32_t column, int64_t first, int32_t count,
                       frame_value *values) {
    const arrow_reader *reader = table->holder;
    const struct ArrowArray *batch = &reader->batch;
    arrow_column_read(&reader->columns[column], batch->children[column], batch->offset + first,
                      count, values);
    arrow_apply_nulls(batch, first, count, values);
}

static dynemb_status append_batch(arrow_reader *reader, int64_t first_index) {
    const struct ArrowArray *batch = &reader->batch;
    bool fits =
        batch->n_children == reader->schema.n_children && batch->length >= 0 && batch->offset >= 0;
    for (int32_t column = 0; fits && column < reader->roles.needed; column++) {
        fits = edge_columns_role(&reader->roles, column) == ROLE_UNKNOWN ||
               arrow_column_fits(&reader->columns[column], batch->children[column],
                                 batch->offset + batch->length);
    }
    if (!fits) {
        return fail(DYNEMB_BAD_DATA, "the Arrow batch at index %lld does not fit its schema",
                    (long long)first_index);
    }
    return frame_append(&reader->feed, &reader->roles,
                        &(frame){batch->length, first_index, read_batch, reader});
}

static dynemb_status append_batches(arrow_reader *reader) {
    struct ArrowArrayStream *stream = reader->stream;
    dynemb_status status = DYNEMB_OK;
    for (int64_t index = 0; status == DYNEMB_OK;) {
        reader->batch = (struct ArrowArray){0};
        status = stream_status(stream, stream->get_next(stream, &reader->batch));
        if (status != DYNEMB_OK || reader->batch.release == NULL) {
            break;
        }
        status = append_batch(reader, index);
        index += reader->batch.length;
        reader->batch.release(&reader->batch);
    }
    return frame_finish(&reader->feed, &reader->roles, status);
}

dynemb_status dynemb_edges_read_arrow(dynemb_edges *edges, const dynemb_options *options,
                                      struct ArrowArrayStream *stream) {
    if (edges == NULL || stream == NULL) {
        return fail_null("edges and stream");
    }
    if (stream->release == NULL) {
        return fail(DYNEMB_BAD_ARGUMENT, "the Arrow stream has been released");
    }
    arrow_reader reader = {.stream = stream};
    dynemb_status status = stream_status(stream, stream->get_schema(stream, &reader.schema));
    if (status != DYNEMB_OK) {
        return status;
    }
    edge_feed_start(&reader.feed, edges, options, FEED_EDGES);
    status = open_columns(&reader);
    status = status == DYNEMB_OK ? append_batches(&reader) : status;
    reader.schema.release(&reader.schema);
    pool_release(&reader.pool);
    return status;
}
