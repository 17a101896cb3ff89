/* The values in one Arrow array. Its buffers are trusted, as any array of the caller's is. */
#ifndef DYNEMB_TABLE_ARROW_COLUMN_H
#define DYNEMB_TABLE_ARROW_COLUMN_H

#include "table/arrow_structs.h"
#include "table/frame.h"
#include "text/time_zone.h"

typedef enum {
    ARROW_NULLS,
    ARROW_BITS,
    ARROW_SIGNED,
    ARROW_UNSIGNED,
    ARROW_FLOATS,
    ARROW_DECIMALS,
    ARROW_STRINGS, /* `bytes` is the size of an offset */
    ARROW_VIEWS
} arrow_storage;

typedef struct {
    arrow_storage storage;
    int32_t bytes;   /* of one element */
    value_kind kind; /* for whole numbers: VALUE_INTEGER, or what they become once divided */
    double divisor;  /* of a decimal */
    int64_t ticks;   /* of a time, in a second; negative for the seconds in a tick */
} arrow_type;

typedef struct {
    arrow_type values;
    arrow_type indices; /* ARROW_NULLS unless the values are in a dictionary */
    time_zone zone;     /* of a VALUE_ZONED_DATE */
} arrow_column;

/* DYNEMB_BAD_DATA for a type that holds no names, times or numbers. */
dynemb_status arrow_column_open(arrow_column *column, const struct ArrowSchema *schema,
                                memory_pool *pool);

/* Whether an array has the parts that its type calls for, and at least `length` elements. */
bool arrow_column_fits(const arrow_column *column, const struct ArrowArray *array, int64_t length);

/* An index outside its dictionary gives a missing value. */
void arrow_column_read(const arrow_column *column, const struct ArrowArray *array, int64_t first,
                       int32_t count, frame_value *values);

/* Makes missing those of the `values` that the array's bitmap marks as null. */
void arrow_apply_nulls(const struct ArrowArray *array, int64_t first, int32_t count,
                       frame_value *values);

#endif
