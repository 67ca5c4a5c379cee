/* The best tag of each unit and its probability, where tags do not depend on their neighbours. */
#include <math.h>
#include <string.h>

#include "versions.h"

enum { EIGHT = 8 }; /* the floats that are worked on side by side */

/* exp(x) for x from -80 to 0, in single precision: 2^k exp(r), with r = x - k log 2. Adding ROUNDER
 * leaves k in the low bits. */
INLINE float exp_of(float x) {
    const float ROUNDER = 0x1.8p23f + 127;
    float shifted = x * 0x1.715476p0f + ROUNDER, k = shifted - ROUNDER;
    float r = x - k * 0x1.62e4p-1f - k * 0x1.7f7d1cp-20f, power;
    float series =
        1 + r * (1 + r * (1 / 2.f +
                          r * (1 / 6.f + r * (1 / 24.f + r * (1 / 120.f + r * (1 / 720.f))))));
    uint32_t bits;
    memcpy(&bits, &shifted, sizeof bits);
    bits <<= 23;
    memcpy(&power, &bits, sizeof power);
    return series * power;
}

INLINE double highest(const double *values, size_t count) {
    double tops[4] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
    size_t at = 0;
    for (; at + 4 <= count; at += 4)
        FOR_EACH(lane, 4)
            tops[lane] = values[at + lane] > tops[lane] ? values[at + lane] : tops[lane];
    for (; at < count; at++) tops[0] = values[at] > tops[0] ? values[at] : tops[0];
    double low = tops[0] > tops[1] ? tops[0] : tops[1],
           high = tops[2] > tops[3] ? tops[2] : tops[3];
    return low > high ? low : high;
}

VERSIONED(softmax_peaks,
          (const double *scores, size_t length, size_t tags, int32_t *restrict best,
           double *restrict work),
          (scores, length, tags, best, work)) {
    float *restrict lowered = (float *)(work + length);
    for (size_t unit = 0; unit < length; unit++) {
        const double *own = scores + unit * tags;
        double top = highest(own, tags);
        int32_t winner = (int32_t)tags - 1;
        for (int32_t tag = 0; tag < (int32_t)tags; tag++) {
            float below = (float)(own[tag] - top);
            int32_t candidate = below == 0 ? tag : INT32_MAX;
            winner = MIN(winner, candidate);
            lowered[unit * tags + (size_t)tag] = below;
        }
        best[unit] = winner;
    }
    for (size_t at = 0; at < length * tags; at++) {
        uint32_t bits,
            floor = 0xC2A00000; /* -80; the lower a negative float, the higher its bits */
        memcpy(&bits, lowered + at, sizeof bits);
        bits = MIN(bits, floor);
        memcpy(lowered + at, &bits, sizeof bits);
        lowered[at] = exp_of(lowered[at]);
    }
    for (size_t unit = 0; unit < length; unit++, lowered += tags) {
        float totals[EIGHT] = {0}, total = 0;
        size_t tag = 0;
        for (; tag + EIGHT <= tags; tag += EIGHT)
            FOR_EACH(lane, EIGHT) totals[lane] += lowered[tag + lane];
        for (; tag < tags; tag++) total += lowered[tag];
        for (size_t lane = 0; lane < EIGHT / 2; lane++)
            total += totals[lane] + totals[lane + EIGHT / 2];
        work[unit] = 1 / (double)total;
    }
}
