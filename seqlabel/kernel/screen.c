/* The linear model that settles plain gaps. text/screen.py has its hashes. */
#include "sketch.h"

enum { FIELDS = 5, SCALE = 8, WORD = 8 };

static const uint64_t ONES = UINT64_C(0x0101010101010101), MIXER = UINT64_C(0x9E3779B97F4A7C15);

INLINE uint64_t reversed(uint64_t bytes) {
    const uint64_t pairs = UINT64_C(0x00FF00FF00FF00FF), fours = UINT64_C(0x0000FFFF0000FFFF);
    bytes = (bytes & pairs) << 8 | (bytes >> 8 & pairs);
    bytes = (bytes & fours) << 16 | (bytes >> 16 & fours);
    return bytes << 32 | bytes >> 32;
}

/* WORD characters from `index` on, a byte for each, the first lowest. Outside the text they are 0,
 * and an index before its start wraps round. */
INLINE uint64_t bytes_from(Text text, size_t index) {
    uint8_t bytes[WORD];
    if (index >= text.length || index + WORD > text.length)
        for (size_t at = 0; at < WORD; at++)
            bytes[at] =
                index + at < text.length ? (uint8_t)MIN(character_at(text, index + at), 0xFF) : 0;
    else if (text.width == 1)
        return eight_bytes((const uint8_t *)text.data + index);
    else
        FOR_EACH(at, WORD) bytes[at] = (uint8_t)MIN(character_at(text, index + at), 0xFF);
    return eight_bytes(bytes);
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

/* `following` keeps the line after the last line end, which the next one need not read again. */
INLINE int sum_weights(const Paragraph *paragraph, const int8_t *weights, size_t gap,
                       Line *following) {
    static const int bits[FIELDS] = {13, 13, 13, 16, 16};
    size_t spaced = gap + (kind_at(paragraph, gap) == ' '), next = spaced;
    if (is_space(kind_at(paragraph, next)))
        next = skip_spaces(paragraph, spaced = skip_all(paragraph, spaced, ' '));
    uint64_t spacing = (uint64_t)(next > gap) + (next > spaced);
    uint64_t before = reversed(bytes_from(paragraph->text, gap - WORD));
    uint64_t after = bytes_from(paragraph->text, next);
    size_t length = word_length(before, '!');
    char first = kind_at(paragraph, gap - length), outside = kind_at(paragraph, gap - length - 1);
    char inner = kind_at(paragraph, gap - 2), last = kind_at(paragraph, gap - 1);
    char initial = kind_at(paragraph, next);

    int markers = 0;
    size_t offset = gap;
    if (next > spaced) {
        bool is_known = following->end == gap && gap - following->start < MAX_LINE;
        Line line = is_known ? *following : line_to(paragraph, gap);
        next_line(paragraph, gap, following);
        markers = 16 * (int)line.marker + (int)following->marker;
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
        sum += weights[(fields[field] * (MIXER * MIXER) + spacing * MIXER) >> (64 - bits[field])];
    return sum;
}

INLINE void weigh(const Paragraph *paragraph, const int8_t *weights, const size_t *gaps,
                  size_t count, double *odds) {
    Line following = {0};
    for (size_t index = 0; index < count; index++)
        odds[index] = sum_weights(paragraph, weights, gaps[index], &following) / (double)SCALE;
}

void screen_gaps(const Paragraph *paragraph, const int8_t *weights, const size_t *gaps,
                 size_t count, double *odds) {
    BY_WIDTH(weigh, paragraph, weights, gaps, count, odds);
}
