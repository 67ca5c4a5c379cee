/* Runs a folded network on the windows of tokens round gaps. The tokens are those of
 * text/windows.py. */
#include "kernel.h"

static const Token EDGE = {SIZE_MAX - 2, SIZE_MAX - 1}; /* which reads as one NUL */

INLINE bool is_alnum(uint32_t code) { return ((code | 0x20) - 'a' < 26) | (code == '0'); }

INLINE bool is_word(Source source, size_t index) {
    uint32_t code = code_at(source, index);
    return is_alnum(code) ||
           ((code == '.' || code == '\'') && is_alnum(code_at(source, index + 1)) &&
            is_alnum(code_at(source, index - 1)));
}

/* The token at `index`, or else the nearest in the direction of `step`, which is 1 or -1. */
INLINE Token token_from(Source source, size_t index, size_t step) {
    while (code_at(source, index) == ' ') index += step;
    if (index >= source.text.length) return EDGE;
    Token token = {index, index + 1};
    uint32_t code = code_at(source, index);
    if (is_word(source, index)) {
        while (is_word(source, token.start - 1)) token.start--;
        while (is_word(source, token.end)) token.end++;
    } else if (code && code < FIRST_HAN) {
        while (code_at(source, token.start - 1) == code) token.start--;
        while (code_at(source, token.end) == code) token.end++;
    }
    return token;
}

INLINE Token token_before(Source source, Token token) {
    return token_from(source, token.start - 1, SIZE_MAX);
}

INLINE void read_window(Source source, const Paragraph *paragraph, Geometry geometry, size_t size,
                        size_t gap, Token *tokens) {
    size_t last = geometry.has_opener + geometry.before - 1;
    tokens[last] = token_from(source, gap - 1, SIZE_MAX);
    for (size_t place = last; place > geometry.has_opener; place--)
        tokens[place - 1] = token_before(source, tokens[place]);
    for (size_t place = last + 1; place < size; place++)
        tokens[place] = token_from(source, tokens[place - 1].end, 1);
    if (geometry.has_opener) {
        size_t opener = opener_of(paragraph, gap);
        tokens[0] = opener ? token_before(source, token_from(source, opener, 1)) : EDGE;
    }
}

INLINE void find_ids(const Network *network, const Paragraph *paragraph, int width,
                     Geometry geometry, const size_t *gaps, size_t count, uint32_t ids[][BLOCK]) {
    Source source = {{paragraph->text.data, width, paragraph->text.length}, network->normaliser};
    Token tokens[BLOCK];
    for (size_t index = 0; index < count; index++)
        read_window(source, paragraph, geometry, network->size, gaps[index],
                    tokens + index * network->size);
    look_up_tokens(network, paragraph->text, tokens, count * network->size, ids);
}

void network_weigh_gaps(const Network *network, const Paragraph *paragraph, Geometry geometry,
                        const size_t *gaps, size_t count, int16_t *sums, double *odds) {
    uint32_t ids[MAX_TEMPLATES][BLOCK];
    if (paragraph->text.width == 1) /* the commonest width gets loops of its own */
        find_ids(network, paragraph, 1, geometry, gaps, count, ids);
    else
        find_ids(network, paragraph, paragraph->text.width, geometry, gaps, count, ids);

    double scores[BLOCK][2];
    sum_windows(network, ids, count, sums);
    apply_output(network, sums, count, *scores);
    for (size_t index = 0; index < count; index++)
        odds[index] = scores[index][1] - scores[index][0];
}
