/* Columns in memory, whatever holds them: a caller's arrays, or a batch of Arrow. They are read by
 * the rules for files. */
#ifndef DYNEMB_TABLE_FRAME_H
#define DYNEMB_TABLE_FRAME_H

#include "table/edge_feed.h"

typedef enum {
    VALUE_MISSING = 0,
    VALUE_TEXT,        /* `text`, with no terminator */
    VALUE_INTEGER,     /* `integer` */
    VALUE_HUGE,        /* `huge`, which no int64_t holds */
    VALUE_NUMBER,      /* `number`; NaN stands for a missing value */
    VALUE_DATE,        /* `number`, in Unix seconds */
    VALUE_ZONED_DATE,  /* the same, from a clock that was `offset` seconds ahead of UTC */
    VALUE_TIME_OF_DAY, /* `number`, in seconds since midnight */
} value_kind;

typedef struct {
    value_kind kind;
    int32_t offset;
    union {
        node_name text;
        int64_t integer;
        uint64_t huge;
        double number;
    };
} frame_value;

typedef struct frame {
    int64_t rows;
    int64_t first_index; /* of row 0, for messages */
    /* Gives `count` values of a column, from the row `first` on. */
    void (*read)(const struct frame *table, int32_t column, int64_t first, int32_t count,
                 frame_value *values);
    const void *holder;
} frame;

/* A frame's headings as a file's header. NULL `headings` are all "_". Free top->cells. */
enum { SHOWN_HEADER_BYTES = 128 };
dynemb_status frame_header(table_row *top, int32_t count, const char *const *headings,
                           char shown[SHOWN_HEADER_BYTES]);

/* Finds the roles of `count` columns, which have no header if `headings` is NULL, and tells the
 * feed. */
dynemb_status frame_find_columns(edge_feed *feed, int32_t count, const char *const *headings,
                                 edge_columns *columns);

/* Of any kind from VALUE_NUMBER on, or of an integer. */
static inline double frame_value_number(const frame_value *value) {
    return value->kind == VALUE_INTEGER ? (double)value->integer : value->number;
}

/* `what` is "time", "weight" and so on. */
dynemb_status refuse_missing_value(const char *what);

/* Whether it is null, NaN or empty text. */
bool frame_value_is_missing(const frame_value *value);

/* A value as a node's name, which is empty if it is missing. Refuses a date, and a number that is
 * not exactly an integer. `role` is for messages, and `digits` may come to hold the name. */
dynemb_status frame_name(const frame_value *value, const char *role, char digits[NUMBER_TEXT_SIZE],
                         edge_end *end);

/* A cell with the values of one row in `parts` columns, as text. */
column_cell frame_cell(const frame *table, const int32_t *columns, int32_t parts, int64_t row,
                       char text[TIME_TEXT_SIZE]);

/* A value as a number; text is read as a file's cell is. `what` names it in messages. */
dynemb_status frame_number(const frame *table, int32_t column, int64_t row,
                           const frame_value *value, const char *what, cell_style *style,
                           double *number);

/* Feeds every row. A failure's message has its index. */
dynemb_status frame_append(edge_feed *feed, const edge_columns *columns, const frame *table);

/* Ends a feed of such rows, as edge_feed_finish does. */
dynemb_status frame_finish(edge_feed *feed, const edge_columns *columns, dynemb_status status);

/* A caller's arrays, each of one of the public types. */
typedef struct {
    const int32_t *types;
    const void *const *columns;
} typed_arrays;

frame frame_of_arrays(const typed_arrays *arrays, int64_t rows);

/* DYNEMB_BAD_ARGUMENT if the column is NULL or of no known type. */
dynemb_status typed_arrays_check(const typed_arrays *arrays, int32_t column, int64_t rows,
                                 const char *role);

#endif
