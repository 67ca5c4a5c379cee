/* Lists the places where a flag is set.
 *
 * A branch on each flag cannot be predicted, so the flags become bits, and the loop is over the
 * bits that are set. */
#ifndef SEQLABEL_FLAGS_H
#define SEQLABEL_FLAGS_H

#include <string.h>

#include "kernel.h"

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define IS_LITTLE_ENDIAN false
#else
#define IS_LITTLE_ENDIAN true
#endif

INLINE uint32_t lowest_bit(uint64_t bits) {
#if defined(__GNUC__)
    return (uint32_t)__builtin_ctzll(bits);
#else
    uint32_t place = 0;
    while (!(bits >> place & 1)) place++;
    return place;
#endif
}

/* The flags are 0 or 1. Returns how many are equal to `wanted`, having written their places. */
INLINE size_t list_flagged(const uint8_t *flags, size_t count, bool wanted, uint32_t *places) {
    uint32_t *next = places;
    for (size_t first = 0; first < count; first += 64) {
        size_t size = MIN(64, count - first), at = 0;
        uint64_t bits = 0;
        for (; IS_LITTLE_ENDIAN && at + 8 <= size; at += 8) {
            uint64_t eight;
            memcpy(&eight, flags + first + at, sizeof eight);
            bits |= (eight * UINT64_C(0x0102040810204080) >> 56) << at;
        }
        for (; at < size; at++) bits |= (uint64_t)flags[first + at] << at;
        if (!wanted) bits ^= UINT64_MAX >> (64 - size);
        for (; bits; bits &= bits - 1) *next++ = (uint32_t)first + lowest_bit(bits);
    }
    return (size_t)(next - places);
}

#endif
