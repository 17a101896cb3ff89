#include "table/header_words.h"

#include "base/ascii.h"

enum { WORD_SIZE = 32 };

/* Each word in a list is followed by a space. */
static const char *const words_for_role[ROLE_UNKNOWN] = {
    [ROLE_SOURCE] = "source src from sender origin caller citing payer home ",
    [ROLE_TARGET] = ("target tgt trg dst dest destination to receiver recipient callee cited "
                     "payee away "),
    [ROLE_TIME] = "time timestamp ts t date datetime unixtime unixtimestamp unixts ",
    [ROLE_SNAPSHOT] = "snapshot snap timestep ",
    [ROLE_WEIGHT] = "weight weights edgeweight w wt ",
    [ROLE_NODE] = "node nodes vertex id name ",
    [ROLE_LABEL] = "label labels class classes category categories group groups community ",
    [ROLE_SIDE] = "side "};

/* These may stand before or after a word without changing its role. */
static const char fillers[] = "node vertex id idx index name user account address addr ip email "
                              "team ";

static const char other_headings[] = "u v i j item product movie page person author actor player "
                                     "member customer follower followee followed friend parent "
                                     "child head tail start end left right gene protein column "
                                     "col ";

bool is_listed(const char *list, const char *word, size_t length) {
    for (; *list != '\0'; list = strchr(list, ' ') + 1) {
        if (strncmp(list, word, length) == 0 && list[length] == ' ') {
            return true;
        }
    }
    return false;
}

/* Drops ASCII punctuation and letter case. Text too long to be a known word gives "". */
static void squash(const char *text, char word[WORD_SIZE]) {
    int32_t length = 0;
    for (; *text != '\0' && length < WORD_SIZE; text++) {
        if (is_letter(*text) || is_digit(*text) || (uint8_t)*text > 0x7f) {
            word[length++] = lower_case(*text);
        }
    }
    word[length % WORD_SIZE] = '\0';
}

/* Whether `text` is at most two fillers. */
static bool is_filling(const char *text) {
    size_t length = strlen(text);
    for (size_t cut = 1; cut <= length; cut++) {
        if (is_listed(fillers, text, cut) &&
            (cut == length || is_listed(fillers, text + cut, length - cut))) {
            return true;
        }
    }
    return length == 0;
}

/* Whether `word` is in the list, alone, after a filler or before fillers. */
static bool matches(const char *list, const char *word) {
    size_t length = strlen(word);
    /* A single letter is a word only by itself: "tip" is not "t" and "ip". */
    for (size_t cut = length < 2 ? 1 : 2; cut <= length; cut++) {
        if ((is_listed(list, word, cut) && is_filling(word + cut)) ||
            (length - cut >= 2 && is_listed(fillers, word, cut) &&
             is_listed(list, word + cut, length - cut))) {
            return true;
        }
    }
    return false;
}

static column_role role_of_word(const char *word) {
    column_role role = ROLE_SOURCE;
    while (role < ROLE_UNKNOWN && !matches(words_for_role[role], word)) {
        role++;
    }
    return role;
}

column_role role_of_heading(const char *heading) {
    char word[WORD_SIZE];
    squash(heading, word);
    return role_of_word(word);
}

int32_t find_role(const table_row *header, column_role role) {
    for (int32_t column = 0; column < header->count; column++) {
        if (role_of_heading(header->cells[column].bytes) == role) {
            return column;
        }
    }
    return -1;
}

int32_t find_heading(const table_row *header, const char *heading) {
    int32_t found = -1;
    for (int32_t column = 0; *heading != '\0' && column < header->count; column++) {
        const char *cell = header->cells[column].bytes;
        const char *unmarked = cell + (column == 0 ? strspn(cell, "#%") : 0);
        if (strcmp(cell, heading) == 0) {
            return column;
        }
        found = found < 0 && equal_ignoring_case(unmarked, heading) ? column : found;
    }
    return found;
}

static void squash_stem(const char *text, char word[WORD_SIZE]) {
    squash(text, word);
    word[strcspn(word, "0123456789")] = '\0';
}

column_role role_of_stem(const char *heading) {
    char word[WORD_SIZE];
    squash_stem(heading, word);
    return role_of_word(word);
}

bool is_heading_word(const char *text) {
    char word[WORD_SIZE];
    squash_stem(text, word);
    return role_of_word(word) != ROLE_UNKNOWN || matches(fillers, word) ||
           matches(other_headings, word);
}

bool is_node_heading(const char *text) {
    column_role role = role_of_heading(text);
    return (role <= ROLE_TARGET || role == ROLE_NODE || role == ROLE_UNKNOWN) && strlen(text) > 1 &&
           strpbrk(text, "0123456789") == NULL && is_heading_word(text);
}

int32_t find_node_column(const table_row *header) {
    int32_t column = find_role(header, ROLE_NODE);
    int32_t first = header->count > 0 && header->cells[0].length == 0; /* after an index */
    bool is_pair = find_role(header, ROLE_SOURCE) >= 0 && find_role(header, ROLE_TARGET) >= 0;
    return column < 0 && !is_pair && is_node_heading(row_cell(header, first).bytes) ? first
                                                                                    : column;
}

bool looks_like_value(const char *text) {
    char word[WORD_SIZE];
    squash(text, word);
    return is_digit(text[strspn(text, "+-.,")]) ||
           is_listed("na nan null none inf infinity div0 ", word, strlen(word));
}

int32_t count_values(const table_row *row) {
    int32_t count = 0;
    for (int32_t column = 0; column < row->count; column++) {
        count += looks_like_value(row->cells[column].bytes);
    }
    return count;
}
