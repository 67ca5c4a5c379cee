/* What the files that add up table rows share. */
#ifndef SEQLABEL_ROWS_H
#define SEQLABEL_ROWS_H

#include <string.h>

#include "versions.h"

#ifdef HAS_NEON
#include <arm_neon.h>
#endif

#define BY_SHAPE(function, network, ...)                                                           \
    if (network->hidden == WORDS_HIDDEN && network->size * WORDS_HIDDEN == WORDS_SPAN)             \
        function(WORDS_HIDDEN, WORDS_SPAN, __VA_ARGS__);                                           \
    else                                                                                           \
        function(network->hidden, network->size * network->hidden, __VA_ARGS__)

INLINE void add_row(int16_t *restrict sums, const int16_t *restrict row, size_t span) {
    for (size_t at = 0; at < span; at += LANES)
        FOR_EACH(lane, LANES) sums[at + lane] = (int16_t)(sums[at + lane] + row[at + lane]);
}

INLINE int16_t high_half(int16_t a, int16_t b) { return (int16_t)(a * b >> 16); }

#ifdef HAS_NEON
/* Adds to eight sums their high halves for a group of rows. NEON's product is doubled, and would
 * saturate if a factor were -32768, which folding never makes. */
INLINE int16x8_t with_high_halves(int16x8_t sums, const int16_t factors[GROUP], const int16_t *rows,
                                  size_t span) {
    UNROLLED(row, GROUP)
        sums = vsraq_n_s16(sums, vqdmulhq_n_s16(vld1q_s16(rows + row * span), factors[row]), 1);
    return sums;
}
#endif

/* Gives a template `count` prepared rows of zeros, and returns them, or NULL. */
int16_t *allocate_prepared(Template *template, size_t count, size_t values);
/* Does `prepare_rows` for a lexicon. */
bool prepare_words(size_t hidden, size_t span, Template *template, size_t grades);

#endif
