/* The apostrophe that keeps a spreadsheet from running a name in a CSV file as a formula. */
#ifndef DYNEMB_TABLE_FORMULA_GUARD_H
#define DYNEMB_TABLE_FORMULA_GUARD_H

#include "base/ascii.h"
#include "text/number.h"

#include <string.h>

/* Whether a name is written with an apostrophe in front. One that already looks guarded gets
 * another, so that the reader can always take exactly one off. */
static inline bool needs_formula_guard(const char *name) {
    const char *start = name + strspn(name, "' ");
    if (*start == '\0' || strchr("=+-@\t\r", *start) == NULL) {
        return false;
    }
    double number = 0;
    return !((is_digit(start[1]) || start[1] == '.') && number_parse_double(start, &number));
}

static inline bool has_formula_guard(const char *cell) {
    return cell[0] == '\'' && needs_formula_guard(cell + 1);
}

#endif
