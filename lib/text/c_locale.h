/* Switches this thread alone to the C locale, which libc provides without allocating. */
#ifndef DYNEMB_TEXT_C_LOCALE_H
#define DYNEMB_TEXT_C_LOCALE_H

#include <locale.h>

static inline locale_t enter_c_locale(void) {
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static inline void leave_c_locale(locale_t previous) {
    freelocale(uselocale(previous));
}

#endif
