/* Finds the options that a message names, so that each interface can spell them its own way. */
#include "options/option_table.h"

#include <string.h>

static bool is_option(const char *name, size_t length) {
    for (int32_t i = 0; i < option_definition_count; i++) {
        const char *known = option_definitions[i].name;
        if (strlen(known) == length && memcmp(known, name, length) == 0) {
            return true;
        }
    }
    return false;
}

int32_t dynemb_message_option(const char *message, int32_t *name_length, int32_t *value_length) {
    if (message == NULL || name_length == NULL || value_length == NULL) {
        return -1;
    }
    for (const char *open = strchr(message, '`'); open != NULL; open = strchr(open + 1, '`')) {
        size_t name = strcspn(open + 1, "=`");
        size_t whole = strcspn(open + 1, "`");
        if (open[1 + whole] == '`' && is_option(open + 1, name)) {
            *name_length = (int32_t)name;
            *value_length = (int32_t)whole - (int32_t)name - 1;
            return (int32_t)(open - message);
        }
    }
    return -1;
}
