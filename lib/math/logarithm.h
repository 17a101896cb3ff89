/* The natural logarithm, in a form that the compiler can vectorise. */
#ifndef DYNEMB_MATH_LOGARITHM_H
#define DYNEMB_MATH_LOGARITHM_H

#include "base/real.h"

/* For x > 0, within 1e-6. With x = 2^n m and m near 1, it sums the series of
 * ln m = 2 atanh((m - 1) / (m + 1)). */
INLINED real real_log(real x) {
#ifdef DYNEMB_FLOAT64
    return log(x);
#else
    int32_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    int32_t exponent = (bits - 0x3f3504f3) >> 23; /* those bits are sqrt(1/2) */
    bits -= exponent * (1 << 23);
    memcpy(&x, &bits, sizeof bits);
    real z = (x - 1) / (x + 1);
    real series = 2 + z * z * (2.0F / 3 + z * z * (2.0F / 5 + z * z * (2.0F / 7)));
    return (real)exponent * 0.69314718F + z * series;
#endif
}

#endif
