#include "table/heading_hints.h"

#include "base/ascii.h"

enum { MOST_WORDS = 8, WORD_SIZE = 32, SHARED_STEM = 4 };

/* Each word in a list is followed by a space. */
static const char time_words[] = "time timestamp ts date datetime epoch when ";
static const char weak_time_words[] = "at on day year month week hour period created utc ";
static const char not_time_words[] = "duration zone elapsed ";
static const char *const end_words[2] = {"start begin first pickup pu ",
                                         "end stop second dropoff do "};
static const char id_words[] = "id idx index key no nr num number code name node vertex ";

/* What people act on, as opposed to those who act. */
static const char things[] = "item product movie film page article song track album artist book "
                             "video game business venue place poi paper post tag subreddit repo "
                             "course sku asin isbn app ad merchant store shop thread question "
                             "stock recipe anime topic group event ";

/* Words for one end of a tie between like nodes. */
static const char relations[] = "follower followee followed following friend parent child head "
                                "tail left right winner loser buyer seller lender borrower manager "
                                "mentor voter candidate neighbor neighbour contact partner other "
                                "ego alter subject object exporter importer reference reply asker "
                                "answerer attacker victim predator prey in out input output peer "
                                "opponent white black visitor host mentioned von nach ";

typedef struct {
    int32_t count;
    char words[MOST_WORDS][WORD_SIZE];
} word_list;

static bool is_word_byte(char byte) {
    return is_letter(byte) || (uint8_t)byte > 0x7f;
}

/* In lower case. A word ends at a digit, at punctuation, or before a capital, as in "userId". */
static word_list words_of(const char *text) {
    word_list list = {0};
    while (*text != '\0' && list.count < MOST_WORDS) {
        int32_t length = 0;
        for (bool is_over = false; !is_over && is_word_byte(*text); text++) {
            if (length < WORD_SIZE - 1) {
                list.words[list.count][length++] = lower_case(*text);
            }
            is_over = *text == lower_case(*text) && text[1] != lower_case(text[1]);
        }
        text += length == 0;
        list.count += length > 0;
    }
    return list;
}

static bool is_in(const char *list, const char *word) {
    return is_listed(list, word, strlen(word));
}

static bool has_any(const word_list *words, const char *list) {
    for (int32_t i = 0; i < words->count; i++) {
        if (is_in(list, words->words[i])) {
            return true;
        }
    }
    return false;
}

static bool has_role(const word_list *words, column_role role) {
    for (int32_t i = 0; i < words->count; i++) {
        if (role_of_heading(words->words[i]) == role) {
            return true;
        }
    }
    return false;
}

/* Takes "id" off a word such as "userid", and then the s off a plural. True if it had that id. */
static bool trim_word(char *word) {
    size_t length = strlen(word);
    bool has_id = length > 4 && strcmp(word + length - 2, "id") == 0;
    length -= has_id ? 2 : 0;
    word[length - (length > 3 && word[length - 1] == 's')] = '\0';
    return has_id;
}

/* The words that say what kind of thing a column holds. */
static word_list nouns_of(const char *heading) {
    word_list all = words_of(heading);
    word_list nouns = {0};
    for (int32_t i = 0; i < all.count; i++) {
        char *word = all.words[i];
        bool is_end = role_of_heading(word) <= ROLE_TARGET || is_in(end_words[0], word) ||
                      is_in(end_words[1], word);
        (void)trim_word(word);
        if (!is_end && strlen(word) > 1 && !is_in(id_words, word)) {
            memcpy(nouns.words[nouns.count++], word, WORD_SIZE);
        }
    }
    return nouns;
}

int32_t heading_hints_time(const char *heading) {
    word_list words = words_of(heading);
    bool has_time = has_any(&words, time_words) || strstr(words.words[0], "time") != NULL;
    return has_any(&words, not_time_words) ? 0 : has_time ? 2 : has_any(&words, weak_time_words);
}

int32_t heading_hints_end(const char *heading, column_role end) {
    word_list words = words_of(heading);
    bool is_end = has_any(&words, end_words[end]) || has_role(&words, end);
    return is_end && heading_hints_time(heading) == 0 ? 1 + has_any(&words, "id ") : 0;
}

bool heading_hints_node(const char *heading) {
    word_list words = words_of(heading);
    if (words.count == 0) {
        return false;
    }
    char *last = words.words[words.count - 1];
    bool has_id = strcmp(last, "id") == 0;
    (void)trim_word(last);
    return has_id || (words.count == 1 &&
                      (is_in(things, last) || is_in("user customer account person member ", last)));
}

bool heading_rules_out_time(const char *heading) {
    column_role role = role_of_heading(heading);
    return role == ROLE_NODE || role == ROLE_LABEL || equal_ignoring_case(heading, "type") ||
           equal_ignoring_case(heading, "kind");
}

/* As rater and ratee are, or user and otheruser. */
static bool are_related(const char *first, const char *second) {
    return strncmp(first, second, SHARED_STEM) == 0 ||
           (strlen(first) >= SHARED_STEM && strstr(second, first) != NULL) ||
           (strlen(second) >= SHARED_STEM && strstr(first, second) != NULL);
}

heading_kinds kinds_of_headings(const char *source, const char *target) {
    if (equal_ignoring_case(source, "u") && equal_ignoring_case(target, "i")) {
        return MAYBE_TWO_KINDS;
    }
    word_list first = nouns_of(source);
    word_list second = nouns_of(target);
    bool is_one_kind = first.count == 0 || second.count == 0;
    for (int32_t i = 0; i < first.count * second.count; i++) {
        is_one_kind |= are_related(first.words[i / second.count], second.words[i % second.count]);
    }
    if (is_one_kind) {
        return ONE_KIND;
    }
    if (has_any(&first, things) || has_any(&second, things)) {
        return TWO_KINDS;
    }
    return has_any(&first, relations) || has_any(&second, relations) ? ONE_KIND : MAYBE_TWO_KINDS;
}

bool headings_name_one_thing(const char *first, const char *second) {
    word_list nouns[2] = {nouns_of(first), nouns_of(second)};
    bool are_same = nouns[0].count > 0 && nouns[0].count == nouns[1].count;
    for (int32_t i = 0; are_same && i < nouns[0].count; i++) {
        are_same = strcmp(nouns[0].words[i], nouns[1].words[i]) == 0;
    }
    return are_same || (*first != '\0' && equal_ignoring_case(first, second));
}
