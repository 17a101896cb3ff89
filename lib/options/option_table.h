/* The one definition of every option: validation, help, docs and the model file all read it. */
#ifndef DYNEMB_OPTIONS_OPTION_TABLE_H
#define DYNEMB_OPTIONS_OPTION_TABLE_H

#include "options/options.h"

typedef enum {
    OPTION_SWITCH, /* bool */
    OPTION_CHOICE, /* int32_t: a position in `values` */
    OPTION_COUNT,  /* int32_t; OPTION_AUTO where `values` offers "auto" */
    OPTION_SEED,   /* int64_t */
    OPTION_NUMBER, /* double */
    OPTION_WIDTHS, /* layer_widths */
    OPTION_TEXT    /* char[OPTION_TEXT_SIZE] */
} option_type;

typedef struct {
    const char *name;
    size_t offset;
    option_type type;
    const char *values; /* what it accepts, for people; choices are separated by '|' */
    double lowest, highest;
    const char *group;
    const char *fallback; /* the default, unless an option_default applies */
    const char *help;
} option_definition;

/* A default that depends on the model or the preset. The last that applies wins. */
typedef struct {
    int32_t model, preset; /* or ANY_CHOICE */
    const char *name, *value;
} option_default;

enum { ANY_CHOICE = -1 };

extern const option_definition option_definitions[];
extern const int32_t option_definition_count;
extern const option_default option_defaults[];
extern const int32_t option_default_count;

/* The value that models behaved as before there was such an option. */
const char *option_before_it_existed(const option_definition *option);

/* Whether a model file records the option. */
bool option_is_stored(const option_definition *option);

#endif
