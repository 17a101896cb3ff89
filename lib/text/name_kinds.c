#include "text/name_kinds.h"

#include "base/ascii.h"
#include "base/integers.h"
#include "text/number.h"

#include <string.h>

static bool is_integer(const char *name, int64_t length) {
    bool is_hexadecimal = length > 2 && name[0] == '0' && name[1] == 'x';
    int64_t start = is_hexadecimal ? 2 : length > 1 && name[0] == '-';
    for (int64_t i = start; i < length; i++) {
        char letter = lower_case(name[i]);
        if (!is_digit(letter) && !(is_hexadecimal && letter >= 'a' && letter <= 'f')) {
            return false;
        }
    }
    return true;
}

static bool is_placeholder(const char *text) {
    static const char *const placeholders[] = {
        "null", "na",       "n/a",   "nan",     "none",    "nil",    "\\n",       "<na>",
        "#n/a", "(null)",   "-",     "?",       ".",       "nat",    "undefined", "missing",
        "inf",  "infinity", "#ref!", "#value!", "#div/0!", "#name?", "#num!",     "#null!"};
    for (int32_t i = 0; i < COUNT_OF(placeholders); i++) {
        if (equal_ignoring_case(text, placeholders[i])) {
            return true;
        }
    }
    return false;
}

/* The digits that East Asian keyboards type, U+FF10 to U+FF19. */
static bool read_wide_digits(const char *text, int64_t *number) {
    for (*number = 0; take_word(&text, "\xef\xbc"); text++) {
        if ((uint8_t)*text < 0x90 || (uint8_t)*text > 0x99) {
            return false;
        }
        *number = 10 * *number + ((uint8_t)*text - 0x90);
        if (text[1] == '\0') {
            return true;
        }
    }
    return false;
}

int32_t name_kind(const char *name, int64_t length, int64_t *number) {
    if (is_integer(name, length)) {
        return NAME_INTEGER;
    }
    if (length >= NUMBER_TEXT_SIZE) {
        return NAME_WORD;
    }
    char text[NUMBER_TEXT_SIZE] = "";
    memcpy(text, name, (size_t)length);
    double value = 0;
    /* With neither a point nor a sign, 1e5 may as well be hexadecimal. */
    if (strpbrk(text + 1, ".+") != NULL && number_parse_double(text, &value) &&
        is_exact_integer(value)) {
        *number = (int64_t)value;
        return NAME_FLOAT;
    }
    return read_wide_digits(text, number) ? NAME_FLOAT
           : is_placeholder(text)         ? NAME_PLACEHOLDER
                                          : NAME_WORD;
}
