/* Names that a person would take for one. They stay different nodes, since ids such as aB3 and Ab3
 * are, but an interface can point them out. */
#include "base/ascii.h"
#include "base/random.h"
#include "base/sort.h"
#include "graph/nodes.h"

#include <stdlib.h>

enum { FIRST_ACCENTED = 0xc0, FIRST_FULL_WIDTH = 0xff01, IGNORED = 0 };

/* The letter under each accent from U+00C0 to U+017F, or '?' for another kind of character. */
static const char bare_letters[] =
    "aaaaaa?ceeeeiiii?nooooo?ouuuuy??aaaaaa?ceeeeiiii?nooooo?ouuuuy?y"
    "aaaaaaccccccccddddeeeeeeeeeegggggggghhhhiiiiiiiiii??jjkk?lllllll"
    "lllnnnnnn???oooooo??rrrrrrssssssssttttttuuuuuuuuuuuuwwyyyzzzzzz?";
_Static_assert(sizeof bare_letters == 0x180 - FIRST_ACCENTED + 1, "one for each character");

/* A character of up to three bytes in UTF-8. Any other byte counts as Latin-1. */
static uint32_t take_character(const uint8_t **text) {
    const uint8_t *byte = *text;
    int32_t size = byte[0] >> 5 == 6 ? 2 : byte[0] >> 4 == 14 ? 3 : 1;
    uint32_t character = byte[0] & (size == 1 ? 0xffU : 0xffU >> (size + 1));
    for (int32_t i = 1; i < size; i++) {
        if (byte[i] >> 6 != 2) {
            return *(*text)++;
        }
        character = character << 6 | (byte[i] & 0x3fU);
    }
    *text += size;
    return character;
}

/* Without its letter case, accent or width. Spaces of any kind, and accents alone, are IGNORED. */
static uint32_t plain_form(uint32_t character) {
    if (character <= ' ' || character == 0xa0 || character == 0x202f || character == 0x3000 ||
        (character >= 0x300 && character < 0x370) || (character >= 0x2000 && character < 0x2010)) {
        return IGNORED;
    }
    if (character >= FIRST_FULL_WIDTH && character <= FIRST_FULL_WIDTH + '~' - '!') {
        character -= FIRST_FULL_WIDTH - '!';
    }
    if (character >= FIRST_ACCENTED && character - FIRST_ACCENTED < sizeof bare_letters - 1 &&
        bare_letters[character - FIRST_ACCENTED] != '?') {
        return (uint32_t)bare_letters[character - FIRST_ACCENTED];
    }
    return character < 0x80 ? (uint32_t)lower_case((char)character) : character;
}

/* Of the plain forms, but for a last full stop. */
static uint64_t plain_digest(const char *name, uint64_t side) {
    uint64_t digest = side;
    for (const uint8_t *text = (const uint8_t *)name; *text != '\0';) {
        uint32_t character = plain_form(take_character(&text));
        if (character != IGNORED && !(character == '.' && *text == '\0')) {
            digest = random_mix(digest + 2 * character);
        }
    }
    return digest;
}

static bool is_all_digits(const char *name) {
    while (is_digit(*name)) {
        name++;
    }
    return *name == '\0';
}

dynemb_status dynemb_nodes_lookalikes(const dynemb_nodes *nodes, int32_t *count, const char **first,
                                      const char **second) {
    if (nodes == NULL || count == NULL || first == NULL || second == NULL) {
        return fail_null("nodes, count, first and second");
    }
    int32_t total = dynemb_nodes_count(nodes);
    int32_t node = 0;
    while (node < total && is_all_digits(nodes_name(nodes, node))) {
        node++;
    }
    total = node < total ? total : 0; /* no two numbers look alike */
    keyed_item *items = memory_zeroed(2 * (int64_t)total, sizeof *items);
    if (items == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    for (node = 0; node < total; node++) {
        items[node] = (keyed_item){plain_digest(nodes_name(nodes, node), nodes_sides(nodes)[node]),
                                   .index = node};
    }
    sort_by_key(items, items + total, total);
    *count = 0;
    *first = *second = NULL;
    for (int32_t i = 1; i < total; i++) {
        if (items[i].key == items[i - 1].key && (*count)++ == 0) {
            *first = nodes_name(nodes, (int32_t)items[i - 1].index);
            *second = nodes_name(nodes, (int32_t)items[i].index);
        }
    }
    free(items);
    return DYNEMB_OK;
}
