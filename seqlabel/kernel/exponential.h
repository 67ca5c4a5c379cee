/* What the files that turn scores into probabilities share. */
#ifndef SEQLABEL_EXPONENTIAL_H
#define SEQLABEL_EXPONENTIAL_H

#include <math.h>
#include <string.h>

#include "versions.h"

#define LEAK 1e-120 /* chain.c explains these two */
#define LEAST 1e-90

/* exp(x) for x < 700, in a form that a compiler can vectorise: 2^k exp(r), with r = x - k log 2.
 * Adding ROUNDER leaves k in the low bits. What would underflow is 0. */
INLINE double exp_of(double x) {
    const double ROUNDER = 0x1.8p52 + 1023, LOG2_HIGH = 0x1.62e42feep-1,
                 LOG2_LOW = 0x1.a39ef35793c76p-33;
    double shifted = x * 0x1.71547652b82fep0 + ROUNDER, k = shifted - ROUNDER;
    double r = x - k * LOG2_HIGH - k * LOG2_LOW, r2 = r * r, r4 = r2 * r2, power;
    /* Taylor's series by Estrin's scheme, in which few steps wait for each other. */
    double low = 1 / 2. + r * (1 / 6.) + r2 * (1 / 24. + r * (1 / 120.));
    double middle = 1 / 720. + r * (1 / 5040.) + r2 * (1 / 40320. + r * (1 / 362880.));
    double high = 1 / 3628800. + r * (1 / 39916800.) + r2 * (1 / 479001600.);
    double series = 1 + (r + r2 * (low + r4 * (middle + r4 * high)));
    uint64_t bits;
    memcpy(&bits, &shifted, sizeof bits);
    bits <<= 52;
    memcpy(&power, &bits, sizeof power);
    series *= power;
    memcpy(&bits, &series, sizeof bits);
    bits &= -(uint64_t)!isless(x, -700);
    memcpy(&series, &bits, sizeof series);
    return series;
}

INLINE void exponentiate(double *values, size_t count) {
    for (size_t at = 0; at < count; at++) values[at] = exp_of(values[at]);
}

#endif
