/* Passes over a text 64 characters at a time, with tests that a compiler can vectorise. */
#ifndef SEQLABEL_SCAN_H
#define SEQLABEL_SCAN_H

#include <string.h>

#include "versions.h"

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

enum { STRIDE = 64 };

/* The bits that were last worked out, for the characters before `end`. It starts as zeros. */
typedef struct {
    size_t end;
    uint64_t bits;
} Scan;

/* Scans from `index` to the first stride with a match, or that reaches `stop`. It takes the fields
 * of a Text, which then travel in registers. */
typedef void Matcher(const void *data, int width, size_t length, size_t index, size_t stop,
                     Scan *scan);

/* The first of eight bytes is the lowest. */
INLINE uint64_t eight_bytes(const uint8_t *at) {
    return (uint64_t)at[0] | (uint64_t)at[1] << 8 | (uint64_t)at[2] << 16 | (uint64_t)at[3] << 24 |
           (uint64_t)at[4] << 32 | (uint64_t)at[5] << 40 | (uint64_t)at[6] << 48 |
           (uint64_t)at[7] << 56;
}

/* Tests are sums of these, in bytes: a compiler does not vectorise || as well. */
#define IS_WITHIN(type, code, first, count) (uint8_t)((type)((code) - (first)) < (type)(count))

/* The lowest bit of each flag. */
INLINE uint64_t bits_of(const uint8_t flags[STRIDE]) {
    uint64_t bits = 0;
#if defined(__SSE2__)
    for (size_t at = 0; at < STRIDE; at += 16) {
        __m128i some = _mm_slli_epi16(_mm_loadu_si128((const __m128i *)(flags + at)), 7);
        bits |= (uint64_t)_mm_movemask_epi8(some) << at;
    }
#else
    for (size_t at = 0; at < STRIDE; at += 8)
        bits |= (eight_bytes(flags + at) * UINT64_C(0x0102040810204080) >> 56) << at;
#endif
    return bits;
}

/* The last stride of a text is moved back to lie within it. Only a short text is copied. */
#define MATCH(type, TEST)                                                                          \
    do {                                                                                           \
        const type *codes = (const type *)data + index;                                            \
        type padded[STRIDE + 1];                                                                   \
        uint8_t flags[STRIDE];                                                                     \
        uint64_t last = 0, back = 0, is_moved = false;                                             \
        size_t left = length - index;                                                              \
        if (length <= STRIDE) {                                                                    \
            for (size_t at = 0; at <= STRIDE; at++) padded[at] = 'a';                              \
            codes = memcpy(padded, codes, left * sizeof *codes);                                   \
        } else if (left <= STRIDE) {                                                               \
            const type pair[] = {codes[left - 1], 'a'};                                            \
            last = (uint64_t)TEST(type, pair) << (left - 1);                                       \
            codes -= 1 + (back = STRIDE - left);                                                   \
            is_moved = true;                                                                       \
        }                                                                                          \
        for (size_t at = 0; at < STRIDE; at++) flags[at] = (uint8_t)TEST(type, codes + at);        \
        bits = bits_of(flags) >> back >> is_moved | last;                                          \
        index += STRIDE;                                                                           \
    } while (!bits && index < stop);

/* Defines a matcher. TEST gets a pointer to a character, may read the next one too, and gives 0 or
 * 1. Past the text's end it reads the letter a, at which it must give 0. */
#define MATCHER(name, TEST)                                                                        \
    VERSIONED(name,                                                                                \
              (const void *data, int width, size_t length, size_t index, size_t stop, Scan *scan), \
              (data, width, length, index, stop, scan)) {                                          \
        uint64_t bits;                                                                             \
        if (width == 1)                                                                            \
            MATCH(uint8_t, TEST)                                                                   \
        else if (width == 2)                                                                       \
            MATCH(uint16_t, TEST)                                                                  \
        else                                                                                       \
            MATCH(uint32_t, TEST)                                                                  \
        *scan = (Scan){index, bits};                                                               \
    }

/* A bit for each of the STRIDE characters from `index` on, the lowest first. */
INLINE uint64_t matches(Matcher *matcher, Text text, size_t index) {
    Scan scan;
    matcher(text.data, text.width, text.length, index, 0, &scan);
    return scan.bits;
}

#if defined(__GNUC__)
INLINE size_t lowest_bit(uint64_t bits) { return (size_t)__builtin_ctzll(bits); }
INLINE size_t highest_bit(uint64_t bits) { return 63 - (size_t)__builtin_clzll(bits); }
#else
INLINE size_t highest_bit(uint64_t bits) {
    size_t bit = 0;
    for (size_t step = 32; step; step /= 2) bit += step * (bits >> (bit + step) != 0);
    return bit;
}
INLINE size_t lowest_bit(uint64_t bits) { return highest_bit(bits & (0 - bits)); }
#endif

/* The first match from `index` on, or else the text's length. A scan never goes back. */
INLINE size_t scan_from(Scan *scan, Matcher *matcher, Text text, size_t index) {
    for (; index < text.length; index = scan->end) {
        if (index >= scan->end) {
            matcher(text.data, text.width, text.length, index, text.length, scan);
            index = scan->end - STRIDE;
        }
        uint64_t bits = scan->bits >> (index + STRIDE - scan->end);
        if (bits) return index + lowest_bit(bits);
    }
    return text.length;
}

/* The index after the last match in [limit, end), or else `limit`. */
INLINE size_t scan_back(Matcher *matcher, Text text, size_t limit, size_t end) {
    while (end > limit) {
        size_t count = MIN(end - limit, STRIDE);
        uint64_t bits = matches(matcher, text, end -= count) & UINT64_MAX >> (STRIDE - count);
        if (bits) return end + highest_bit(bits) + 1;
    }
    return limit;
}

#endif
