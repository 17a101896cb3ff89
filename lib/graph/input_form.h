/* How tables are read: which column plays which role, and in what form their cells are. Edges
 * record it as they read, and a model keeps its fit's, so that an update is read alike. */
#ifndef DYNEMB_GRAPH_INPUT_FORM_H
#define DYNEMB_GRAPH_INPUT_FORM_H

#include "graph/nodes.h"
#include "options/options.h"

/* Source, target, time, snapshot and weight. */
enum { FORM_ROLES = 5 };

enum { MARK_UNKNOWN, MARK_POINT, MARK_COMMA };

/* The columns of a table of edges. */
typedef struct {
    char headings[FORM_ROLES][OPTION_TEXT_SIZE]; /* by role, or ""; a time's parts have commas */
    char roles[OPTION_TEXT_SIZE];                /* by position, as the option `columns` has them */
    int32_t width;                               /* 0 if no table has been read */
    bool is_by_position;                         /* the option `columns` was given */
    bool are_ends_picked;                        /* by that option, or by `source` and `target` */
    bool has_weight;
} column_form;

/* Holds no pointers, so it is copied by assignment. {0} says nothing: each field is then at its
 * option's default, or not known. */
typedef struct {
    column_form columns;
    char separator[OPTION_TEXT_SIZE], encoding[OPTION_TEXT_SIZE], time_format[OPTION_TEXT_SIZE];
    int32_t header, missing, ids; /* as the options */
    int32_t date_order;           /* the option's, or what the dates showed */
    int32_t decimal_mark;         /* of numbers that had a comma or were grouped */
    bool has_numeric_times;  /* found not to spell dates; not stored, since the timeline knows */
    bool is_directed;        /* as that option; a model's sequence knows it, so it is not stored */
    bool are_sides_settled;  /* the option `bipartite` was given, either way */
    bool are_sides_in_doubt; /* it was not, the headings name two kinds, and no name is both yet */
    uint8_t name_kinds[2];   /* by side: a set of those in text/name_kinds.h */
} input_form;

/* Takes over the options that were given and that hold for every table. `options` may be NULL. */
void input_form_take_options(input_form *form, const dynemb_options *options);

/* Sets `name_kinds` from all the nodes. */
void input_form_survey_names(input_form *form, const dynemb_nodes *nodes);

/* For rows that were read with no regard to a model: refuses them if they plainly lost what the
 * form of its fit would have given them. */
dynemb_status input_form_check_update(const input_form *fitted, const input_form *given);

/* A failure is left in the archive. */
void input_form_store(const input_form *form, archive *store);
void input_form_restore(input_form *form, archive *store);

#endif
