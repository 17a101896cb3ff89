/* Numbers as text, the same in every locale. */
#ifndef DYNEMB_TEXT_NUMBER_H
#define DYNEMB_TEXT_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

enum { NUMBER_TEXT_SIZE = 32 };

/* Each is true only if the whole text is one such decimal number. "inf" and "nan" count as doubles.
 */
bool number_parse_integer(const char *text, int64_t *value);
bool number_parse_double(const char *text, double *value);

/* Whether a double is a whole number that no other whole number rounds to. */
static inline bool is_exact_integer(double value) {
    return value > -0x1p53 && value < 0x1p53 && value == (double)(int64_t)value;
}

/* Each writes terminated text that reads back exactly, and returns its length. Between 1e-14 and
 * 1e15 (for floats, 1e-22 and 1e6) no shorter digits would. */
int32_t number_format_integer(char text[NUMBER_TEXT_SIZE], int64_t value);
int32_t number_format_double(char text[NUMBER_TEXT_SIZE], double value);
int32_t number_format_float(char text[NUMBER_TEXT_SIZE], float value);

#endif
