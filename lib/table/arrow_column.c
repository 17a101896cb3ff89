#include "table/arrow_column.h"

#include "base/integers.h"

#include <stdlib.h>

__extension__ typedef __int128 int128;

/* A view holds its length, and then either a short text or where a longer one is. */
enum { VIEW_BYTES = 16, LONGEST_INLINE_VIEW = 12 };

/* ---- Types ----------------------------------------------------------------------------------- */

#define PLAIN(storage, bytes) \
    { storage, bytes, VALUE_INTEGER, 1, 1 }
#define TICKS(bytes, kind, ticks) \
    { ARROW_SIGNED, bytes, kind, 1, ticks }

static const struct {
    const char *format;
    arrow_type type;
} fixed_types[] = {{"n", PLAIN(ARROW_NULLS, 0)},
                   {"b", PLAIN(ARROW_BITS, 0)},
                   {"c", PLAIN(ARROW_SIGNED, 1)},
                   {"s", PLAIN(ARROW_SIGNED, 2)},
                   {"i", PLAIN(ARROW_SIGNED, 4)},
                   {"l", PLAIN(ARROW_SIGNED, 8)},
                   {"C", PLAIN(ARROW_UNSIGNED, 1)},
                   {"S", PLAIN(ARROW_UNSIGNED, 2)},
                   {"I", PLAIN(ARROW_UNSIGNED, 4)},
                   {"L", PLAIN(ARROW_UNSIGNED, 8)},
                   {"f", PLAIN(ARROW_FLOATS, 4)},
                   {"g", PLAIN(ARROW_FLOATS, 8)},
                   {"u", PLAIN(ARROW_STRINGS, 4)},
                   {"z", PLAIN(ARROW_STRINGS, 4)},
                   {"U", PLAIN(ARROW_STRINGS, 8)},
                   {"Z", PLAIN(ARROW_STRINGS, 8)},
                   {"vu", PLAIN(ARROW_VIEWS, VIEW_BYTES)},
                   {"vz", PLAIN(ARROW_VIEWS, VIEW_BYTES)},
                   {"tdD", TICKS(4, VALUE_DATE, -SECONDS_PER_DAY)},
                   {"tdm", TICKS(8, VALUE_DATE, 1000)}};

/* After "d:": the precision, the scale, and the bits unless they are 128. */
static bool parse_decimal(const char *parameters, arrow_type *type) {
    char *rest = NULL;
    (void)strtol(parameters, &rest, 10);
    long scale = *rest == ',' ? strtol(rest + 1, &rest, 10) : 0;
    long bits = *rest == ',' ? strtol(rest + 1, &rest, 10) : 128;
    *type = (arrow_type){.storage = ARROW_DECIMALS,
                         .bytes = (int32_t)(bits / 8),
                         .kind = scale == 0 ? VALUE_INTEGER : VALUE_NUMBER,
                         .divisor = pow(10, (double)scale)};
    return *rest == '\0' && (bits == 32 || bits == 64 || bits == 128);
}

/* After "t": s for a timestamp, t for a time of day or D for a duration, and then the unit. */
static bool parse_time(const char *format, arrow_type *type) {
    static const char units[] = "smun";
    static const int64_t ticks[] = {1, 1000, 1000000, 1000000000};
    const char *unit = format[0] != '\0' && format[1] != '\0' ? strchr(units, format[1]) : NULL;
    if (unit == NULL || strchr("stD", format[0]) == NULL) {
        return false;
    }
    *type = (arrow_type)TICKS(8, VALUE_NUMBER, ticks[unit - units]);
    if (format[0] == 't') {
        type->kind = VALUE_TIME_OF_DAY;
        type->bytes = type->ticks <= 1000 ? 4 : 8;
    } else if (format[0] == 's') {
        type->kind = format[2] == ':' && format[3] != '\0' ? VALUE_ZONED_DATE : VALUE_DATE;
    }
    return true;
}

static bool parse_type(const char *format, arrow_type *type) {
    for (int32_t i = 0; i < COUNT_OF(fixed_types); i++) {
        if (strcmp(format, fixed_types[i].format) == 0) {
            *type = fixed_types[i].type;
            return true;
        }
    }
    return strncmp(format, "d:", 2) == 0 ? parse_decimal(format + 2, type)
                                         : format[0] == 't' && parse_time(format + 1, type);
}

dynemb_status arrow_column_open(arrow_column *column, const struct ArrowSchema *schema,
                                memory_pool *pool) {
    const struct ArrowSchema *values = schema->dictionary != NULL ? schema->dictionary : schema;
    *column = (arrow_column){0};
    bool is_known = parse_type(values->format, &column->values);
    if (is_known && values != schema) {
        const arrow_type *indices = &column->indices;
        is_known = values->dictionary == NULL && parse_type(schema->format, &column->indices) &&
                   (indices->storage == ARROW_SIGNED || indices->storage == ARROW_UNSIGNED) &&
                   indices->kind == VALUE_INTEGER;
    }
    if (is_known && column->values.kind == VALUE_ZONED_DATE) {
        return time_zone_open(&column->zone, strchr(values->format, ':') + 1, pool);
    }
    return is_known ? DYNEMB_OK
                    : fail(DYNEMB_BAD_DATA,
                           "the column '%.80s' has the Arrow format '%.40s', which holds no names, "
                           "times or numbers; cast it to a string, a timestamp or a number",
                           schema->name != NULL ? schema->name : "", values->format);
}

static bool has_buffers(const arrow_type *type, const struct ArrowArray *array) {
    int64_t needed = type->storage == ARROW_NULLS ? 0 : type->storage >= ARROW_STRINGS ? 3 : 2;
    return array->offset >= 0 && array->n_buffers >= needed &&
           (needed == 0 || array->length == 0 || array->buffers[1] != NULL);
}

bool arrow_column_fits(const arrow_column *column, const struct ArrowArray *array, int64_t length) {
    if (array->length < length || column->indices.storage == ARROW_NULLS) {
        return array->length >= length && has_buffers(&column->values, array);
    }
    return has_buffers(&column->indices, array) && array->dictionary != NULL &&
           has_buffers(&column->values, array->dictionary);
}

/* ---- Values ---------------------------------------------------------------------------------- */

static inline bool bit_at(const void *bits, int64_t index) {
    return (((const uint8_t *)bits)[index / 8] >> (index % 8) & 1) != 0;
}

/* Arrow recommends alignment, but does not promise it. */
#define ELEMENT(type, data, index)                                                       \
    (*(type *)memcpy(&(type){0}, (const char *)(data) + (index) * (int64_t)sizeof(type), \
                     sizeof(type)))

static inline int64_t signed_at(const void *data, int32_t bytes, int64_t index) {
    return bytes == 8   ? ELEMENT(int64_t, data, index)
           : bytes == 4 ? ELEMENT(int32_t, data, index)
           : bytes == 2 ? ELEMENT(int16_t, data, index)
                        : ELEMENT(int8_t, data, index);
}

static inline uint64_t unsigned_at(const void *data, int32_t bytes, int64_t index) {
    return (uint64_t)signed_at(data, bytes, index) & UINT64_MAX >> (64 - 8 * bytes);
}

/* Whole seconds and their fraction are added as they are for text, so both give the same bits. */
static inline double seconds_of(int64_t count, int64_t ticks) {
    int64_t whole = count / ticks;
    return (double)whole + (double)(count - whole * ticks) / (double)ticks;
}

/* Dividing by a constant is many times faster. */
static inline double time_of(int64_t count, int64_t ticks) {
    return ticks == 1000000000 ? seconds_of(count, 1000000000)
           : ticks == 1000000  ? seconds_of(count, 1000000)
           : ticks == 1000     ? seconds_of(count, 1000)
                               : (double)count * fabs((double)ticks);
}

static frame_value decimal_at(const arrow_type *type, const void *data, int64_t index) {
    int128 digits =
        type->bytes == 16 ? ELEMENT(int128, data, index) : signed_at(data, type->bytes, index);
    return type->kind == VALUE_INTEGER && digits >= INT64_MIN && digits <= INT64_MAX
               ? (frame_value){VALUE_INTEGER, .integer = (int64_t)digits}
               : (frame_value){VALUE_NUMBER, .number = (double)digits / type->divisor};
}

/* A null's view may hold anything, so it is checked before it is followed. */
static inline node_name view_at(const struct ArrowArray *array, int64_t index) {
    const char *view = (const char *)array->buffers[1] + index * VIEW_BYTES;
    int64_t length = ELEMENT(int32_t, view, 0);
    int64_t buffer = 2 + (int64_t)ELEMENT(int32_t, view, 2);
    if (length <= LONGEST_INLINE_VIEW) {
        return (node_name){view + sizeof(int32_t), max64(length, 0)};
    }
    return buffer >= 2 && buffer < array->n_buffers - 1
               ? (node_name){(const char *)array->buffers[buffer] + ELEMENT(int32_t, view, 3),
                             length}
               : (node_name){"", 0};
}

/* Each of these reads the elements from `first` on, counted from the start of the buffers. */

static void read_texts(const arrow_type *type, const struct ArrowArray *array, int64_t first,
                       int32_t count, frame_value *values) {
    const int32_t bytes = type->bytes;
    const void *offsets = array->buffers[1];
    const char *text = array->buffers[2] != NULL ? array->buffers[2] : "";
    for (int32_t i = 0; i < count; i++) {
        values[i].kind = VALUE_TEXT;
        if (bytes == VIEW_BYTES) {
            values[i].text = view_at(array, first + i);
        } else {
            int64_t start = signed_at(offsets, bytes, first + i);
            values[i].text.bytes = text + start;
            values[i].text.length = signed_at(offsets, bytes, first + i + 1) - start;
        }
    }
}

static void read_signed(arrow_type type, const void *data, int64_t first, int32_t count,
                        frame_value *values) {
    for (int32_t i = 0; i < count; i++) {
        int64_t whole = signed_at(data, type.bytes, first + i);
        values[i].kind = type.kind;
        values[i].offset = 0;
        if (type.kind == VALUE_INTEGER) {
            values[i].integer = whole;
        } else {
            values[i].number = time_of(whole, type.ticks);
        }
    }
}

static void read_other_numbers(arrow_type type, const void *data, int64_t first, int32_t count,
                               frame_value *values) {
    for (int64_t index = first; index < first + count; index++, values++) {
        values->offset = 0;
        if (type.storage == ARROW_FLOATS) {
            values->kind = VALUE_NUMBER;
            values->number = type.bytes == 8 ? ELEMENT(double, data, index)
                                             : (double)ELEMENT(float, data, index);
        } else if (type.storage == ARROW_DECIMALS) {
            *values = decimal_at(&type, data, index);
        } else {
            values->huge = type.storage == ARROW_BITS ? bit_at(data, index)
                                                      : unsigned_at(data, type.bytes, index);
            values->kind = values->huge > INT64_MAX ? VALUE_HUGE : VALUE_INTEGER;
        }
    }
}

void arrow_apply_nulls(const struct ArrowArray *array, int64_t first, int32_t count,
                       frame_value *values) {
    const void *bits = array->null_count != 0 && array->n_buffers > 0 ? array->buffers[0] : NULL;
    for (int32_t i = 0; bits != NULL && i < count; i++) {
        values[i].kind = bit_at(bits, array->offset + first + i) ? values[i].kind : VALUE_MISSING;
    }
}

static void read_values(const arrow_type *type, const struct ArrowArray *array, int64_t first,
                        int32_t count, frame_value *values) {
    if (type->storage == ARROW_NULLS) {
        memset(values, 0, (size_t)count * sizeof *values);
    } else if (type->storage >= ARROW_STRINGS) {
        read_texts(type, array, array->offset + first, count, values);
    } else if (type->storage == ARROW_SIGNED) {
        read_signed(*type, array->buffers[1], array->offset + first, count, values);
    } else {
        read_other_numbers(*type, array->buffers[1], array->offset + first, count, values);
    }
    arrow_apply_nulls(array, first, count, values);
}

/* Turns indices into their dictionary's values. */
static void look_up(const arrow_type *type, const struct ArrowArray *dictionary, int32_t count,
                    frame_value *values) {
    for (int32_t i = 0; i < count; i++) {
        if (values[i].kind == VALUE_INTEGER && values[i].integer >= 0 &&
            values[i].integer < dictionary->length) {
            read_values(type, dictionary, values[i].integer, 1, &values[i]);
        } else {
            values[i].kind = VALUE_MISSING;
        }
        if (values[i].kind == VALUE_TEXT) {
            __builtin_prefetch(values[i].text.bytes);
        }
    }
}

void arrow_column_read(const arrow_column *column, const struct ArrowArray *array, int64_t first,
                       int32_t count, frame_value *values) {
    bool has_dictionary = column->indices.storage != ARROW_NULLS;
    read_values(has_dictionary ? &column->indices : &column->values, array, first, count, values);
    if (has_dictionary) {
        look_up(&column->values, array->dictionary, count, values);
    }
    for (int32_t i = 0; column->values.kind == VALUE_ZONED_DATE && i < count; i++) {
        if (values[i].kind == VALUE_ZONED_DATE) {
            values[i].offset = time_zone_offset(&column->zone, values[i].number);
        }
    }
}
