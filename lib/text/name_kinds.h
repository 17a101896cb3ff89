/* What a node's name looks like. Among integer ids, the second and third kinds are almost surely
 * the work of a program that exported the table, and not nodes of their own. */
#ifndef DYNEMB_TEXT_NAME_KINDS_H
#define DYNEMB_TEXT_NAME_KINDS_H

#include <stdbool.h>
#include <stdint.h>

/* Bits, so that they can make a set. */
enum {
    NAME_INTEGER = 1,     /* 29, -3, 007 or 0x1f */
    NAME_FLOAT = 2,       /* a whole number spelled otherwise: 29.0, 1e+05, or in wide digits */
    NAME_PLACEHOLDER = 4, /* NULL, NA, \N, #REF! and the like */
    NAME_WORD = 8,        /* anything else */
    ALL_NAME_KINDS = 15
};

/* The name needs no terminator. `number` receives the value of a NAME_FLOAT. */
int32_t name_kind(const char *name, int64_t length, int64_t *number);

#endif
