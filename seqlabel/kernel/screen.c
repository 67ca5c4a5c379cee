/* The linear model that settles plain gaps. text/screen.py has its hashes. */
#include "sketch.h"

enum { FIELDS = 5, SCALE = 8, WORD = 8 };

static const uint64_t ONES = UINT64_C(0x0101010101010101), MIXER = UINT64_C(0x9E3779B97F4A7C15);

INLINE uint64_t eight_bytes_back(const uint8_t *at) {
    return (uint64_t)at[0] | (uint64_t)at[-1] << 8 | (uint64_t)at[-2] << 16 |
           (uint64_t)at[-3] << 24 | (uint64_t)at[-4] << 32 | (uint64_t)at[-5] << 40 |
           (uint64_t)at[-6] << 48 | (uint64_t)at[-7] << 56;
}

/* WORD characters from `index` on in the direction of `step`, a byte for each, the first lowest. */
INLINE uint64_t bytes_from(Text text, size_t index, size_t step) {
    uint64_t bytes = 0;
    if (text.width == 1 && index + (WORD - 1) * step < text.length) {
        const uint8_t *at = (const uint8_t *)text.data + index;
        return step == 1 ? eight_bytes(at) : eight_bytes_back(at);
    }
    for (size_t count = 0; count < WORD && index < text.length; count++, index += step)
        bytes |= (uint64_t)MIN(character_at(text, index), 0xFF) << 8 * count;
    return bytes;
}

/* Counts the bytes before the first, other than the lowest, that is below `least`. */
INLINE size_t word_length(uint64_t bytes, uint8_t least) {
    bytes |= 0xFF;
    uint64_t stops = (bytes - least * ONES) & ~bytes & 0x80 * ONES;
    return lowest_bit(stops >> 7 | UINT64_C(1) << 63) / 8 + !stops;
}

INLINE uint64_t first_bytes(uint64_t bytes, size_t count) {
    return bytes & UINT64_MAX >> 8 * (WORD - count);
}

INLINE uint64_t packed(int first, int second, int third, int fourth) {
    return (uint32_t)(first | second << 8 | third << 16 | fourth << 24);
}

INLINE int sum_weights(const Paragraph *paragraph, const int8_t *weights, size_t gap) {
    static const int bits[FIELDS] = {13, 13, 13, 16, 16};
    size_t spaced = skip_all(paragraph, gap, ' '), next = skip_spaces(paragraph, spaced);
    uint64_t spacing = (uint64_t)(next > gap) + (next > spaced);
    uint64_t before = bytes_from(paragraph->text, gap - 1, SIZE_MAX);
    uint64_t after = bytes_from(paragraph->text, next, 1);
    size_t length = word_length(before, '!');
    char first = kind_at(paragraph, gap - length), outside = kind_at(paragraph, gap - length - 1);
    char inner = kind_at(paragraph, gap - 2), last = kind_at(paragraph, gap - 1);
    char initial = kind_at(paragraph, next);

    int markers = 0;
    size_t offset = gap;
    Line following;
    if (next > spaced && next_line(paragraph, gap, &following)) {
        Line line = line_to(paragraph, gap);
        markers = 16 * (int)line.marker + (int)following.marker;
        offset -= line.start;
    }
    const uint64_t fields[FIELDS] = {
        packed(first, last, initial, kind_at(paragraph, next + 1)),
        packed(first, inner, last, 2 * (int)length + (!outside | is_line_end(outside))),
        packed(markers, (int)MIN(offset / 16, 5), last, initial),
        first_bytes(before, length),
        first_bytes(after, word_length(after, 'A')),
    };
    int sum = 0;
    for (size_t field = 0; field < FIELDS; weights += 1 << bits[field++])
        sum += weights[(fields[field] * MIXER + spacing) * MIXER >> (64 - bits[field])];
    return sum;
}

double screen_odds(const Paragraph *paragraph, const int8_t *weights, size_t gap) {
    return BY_WIDTH(sum_weights, paragraph, weights, gap) / (double)SCALE;
}
