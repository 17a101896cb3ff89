#include "text/number.h"

#include "base/ascii.h"
#include "text/c_locale.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__extension__ typedef unsigned __int128 uint128;

/* Any number of SAFE_DIGITS fits an int64_t, and any of EXACT_DIGITS a double. */
enum { SAFE_DIGITS = 18, EXACT_DIGITS = 15 };

static const uint64_t powers_of_ten[SAFE_DIGITS + 2] = {1ULL,
                                                        10ULL,
                                                        100ULL,
                                                        1000ULL,
                                                        10000ULL,
                                                        100000ULL,
                                                        1000000ULL,
                                                        10000000ULL,
                                                        100000000ULL,
                                                        1000000000ULL,
                                                        10000000000ULL,
                                                        100000000000ULL,
                                                        1000000000000ULL,
                                                        10000000000000ULL,
                                                        100000000000000ULL,
                                                        1000000000000000ULL,
                                                        10000000000000000ULL,
                                                        100000000000000000ULL,
                                                        1000000000000000000ULL,
                                                        10000000000000000000ULL};

/* ---- Reading --------------------------------------------------------------------------------- */

static const char *skip_sign(const char *text) {
    return text + (*text == '-' || *text == '+');
}

bool number_parse_integer(const char *text, int64_t *value) {
    int64_t sign = *text == '-' ? -1 : 1;
    const char *digit = skip_sign(text);
    int64_t total = 0;
    do {
        if (!is_digit(*digit) || __builtin_mul_overflow(total, 10, &total) ||
            __builtin_add_overflow(total, sign * (*digit - '0'), &total)) {
            return false;
        }
    } while (*++digit != '\0');
    *value = total;
    return true;
}

/* Appends a run of digits to `total`, which may wrap, and returns their count. */
static int64_t gather_digits(const char *text, uint64_t *total) {
    int64_t count = 0;
    for (; is_digit(text[count]); count++) {
        *total = 10 * *total + (uint64_t)(text[count] - '0');
    }
    return count;
}

bool number_parse_double(const char *text, double *value) {
    const char *start = skip_sign(text);
    uint64_t digits = 0;
    int64_t whole = gather_digits(start, &digits);
    bool has_point = start[whole] == '.';
    int64_t decimals = has_point ? gather_digits(start + whole + 1, &digits) : 0;
    int64_t count = whole + decimals;
    char next = start[count + has_point];
    if (next == '\0' && count > 0 && count <= (decimals > 0 ? EXACT_DIGITS : SAFE_DIGITS)) {
        /* One operation on exact values rounds correctly (Clinger, PLDI 1990). */
        double magnitude = (double)(int64_t)digits;
        magnitude = decimals > 0 ? magnitude / (double)powers_of_ten[decimals] : magnitude;
        *value = *text == '-' ? -magnitude : magnitude;
        return true;
    }
    /* strtod would also take hexadecimal, and spaces in front. */
    if (next == '\0' ? count == 0 : strchr(count > 0 ? "eE" : "iInN", next) == NULL) {
        return false;
    }
    char *end = NULL;
    locale_t previous = enter_c_locale();
    *value = strtod(text, &end);
    leave_c_locale(previous);
    return end != text && *end == '\0';
}

/* ---- Writing --------------------------------------------------------------------------------- */

/* digits x 10^-decimals */
typedef struct {
    uint64_t digits;
    int32_t decimals;
} decimal;

/* floor(log10(2^exponent)) */
static int32_t decimal_exponent(int32_t exponent) {
    return (exponent * 78913) >> 18;
}

static int32_t count_digits(uint64_t value) {
    int32_t count = decimal_exponent(64 - __builtin_clzll(value | 1));
    return count + ((value | 1) >= powers_of_ten[count]);
}

/* Writes the last `count` digits of `value`, with zeros in front, and returns those left over. */
static uint64_t write_digits(char *text, uint64_t value, int32_t count) {
    for (; count >= 2; count -= 2, value /= 100) {
        uint32_t pair = (uint32_t)(value % 100);
        text[count - 2] = (char)('0' + pair / 10);
        text[count - 1] = (char)('0' + pair % 10);
    }
    if (count == 1) {
        text[0] = (char)('0' + value % 10);
        value /= 10;
    }
    return value;
}

int32_t number_format_integer(char text[NUMBER_TEXT_SIZE], int64_t value) {
    uint64_t magnitude = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    int32_t count = count_digits(magnitude);
    int32_t length = count + (value < 0);
    text[0] = '-';
    write_digits(text + length - count, magnitude, count);
    text[length] = '\0';
    return length;
}

static uint128 power_of_five(int32_t exponent) {
    int32_t half = exponent / 2;
    return (uint128)(powers_of_ten[half] >> half) *
           (powers_of_ten[exponent - half] >> (exponent - half));
}

/* The shortest decimal that is nearer to |value| than to any other number of `bits` binary digits.
 * It scales the bounds to integers of at least `precision` digits, then drops digits while an
 * integer remains between them, as Ryu does (Adams, PLDI 2018). False outside the range in which
 * 128 bits make that exact. */
static bool find_shortest(double value, int32_t bits, int32_t precision, decimal *shortest) {
    uint64_t pattern = 0;
    memcpy(&pattern, &value, sizeof pattern);
    const uint64_t leading_one = 1ULL << (DBL_MANT_DIG - 1);
    uint64_t fraction = pattern % leading_one;
    int32_t exponent = (int32_t)(pattern / leading_one % 2048) - 1023;
    int32_t decimals = precision - 1 - decimal_exponent(exponent);
    int32_t shift = bits + 1 - exponent - decimals;
    if (decimals < 0 || decimals > 31 || shift < 1) {
        return false;
    }
    /* |value| x 10^decimals = scaled / 2^shift, and `quarter` is a quarter of its last place. */
    uint128 quarter = power_of_five(decimals);
    uint128 scaled = 4 * ((leading_one + fraction) >> (DBL_MANT_DIG - bits)) * quarter;
    uint64_t too_low = (uint64_t)((scaled - (fraction == 0 ? 1 : 2) * quarter) >> shift);
    uint64_t highest = (uint64_t)((scaled + 2 * quarter - 1) >> shift);
    uint64_t halves = (uint64_t)(scaled >> (shift - 1));
    for (; decimals > 0 && highest / 10 > too_low / 10; decimals--) {
        too_low /= 10;
        highest /= 10;
        halves /= 10;
    }
    uint64_t nearest = (halves + 1) / 2;
    *shortest = (decimal){nearest + (nearest <= too_low) - (nearest > highest), decimals};
    return true;
}

/* In the style of %g: with an exponent only below 0.0001. */
static int32_t write_decimal(char *text, bool is_negative, decimal number) {
    int32_t whole = count_digits(number.digits) - number.decimals;
    int32_t exponent = whole < -3 ? 1 - whole : 0;
    int32_t decimals = number.decimals - exponent;
    whole = whole < 1 ? 1 : whole;
    text[0] = '-';
    char *point = text + is_negative + whole;
    *point = '.';
    write_digits(point - whole, write_digits(point + 1, number.digits, decimals), whole);
    char *end = point + (decimals > 0) + decimals;
    if (exponent > 0) {
        *end++ = 'e';
        *end++ = '-';
        write_digits(end, (uint64_t)exponent, 2);
        end += 2;
    }
    *end = '\0';
    return (int32_t)(end - text);
}

static inline int32_t format_real(char *text, double value, int32_t bits, int32_t precision) {
    decimal number = {0};
    if (value == 0 || find_shortest(value, bits, precision, &number)) {
        return write_decimal(text, signbit(value) != 0, number);
    }
    locale_t previous = enter_c_locale();
    int32_t length =
        snprintf(text, NUMBER_TEXT_SIZE, "%.*g", precision, isnan(value) ? fabs(value) : value);
    leave_c_locale(previous);
    return length;
}

int32_t number_format_double(char text[NUMBER_TEXT_SIZE], double value) {
    return format_real(text, value, DBL_MANT_DIG, DBL_DECIMAL_DIG);
}

int32_t number_format_float(char text[NUMBER_TEXT_SIZE], float value) {
    return format_real(text, (double)value, FLT_MANT_DIG, FLT_DECIMAL_DIG);
}
