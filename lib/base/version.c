#include "dynemb.h"

/* The Makefile reads the version from this line. */
#define VERSION "0.2.0"

const char *dynemb_version(void) {
    return VERSION;
}
