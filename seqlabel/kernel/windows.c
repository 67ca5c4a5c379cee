/* Runs a folded network on the windows of tokens round gaps. The tokens are those of
 * text/windows.py. */
#include "sketch.h"

static const Token EDGE = {SIZE_MAX - 2, SIZE_MAX - 1}; /* which reads as one NUL */

typedef struct {
    Source source;
    const Paragraph *sketched; /* NULL unless the gaps are those of structure */
} Tokeniser;

INLINE bool is_alnum(uint32_t code) { return ((code | 0x20) - 'a' < 26) | (code == '0'); }

INLINE bool is_word(Tokeniser tokeniser, size_t index) {
    Source source = tokeniser.source;
    uint32_t code = code_at(source, index);
    return is_alnum(code) ||
           ((code == '.' || code == '\'') && is_alnum(code_at(source, index + 1)) &&
            is_alnum(code_at(source, index - 1)) &&
            !(tokeniser.sketched && is_unspaced_gap(tokeniser.sketched, index + 1)));
}

/* The token at `index`, or else the nearest in the direction of `step`, which is 1 or -1. */
INLINE Token token_from(Tokeniser tokeniser, size_t index, size_t step) {
    Source source = tokeniser.source;
    while (code_at(source, index) == ' ') index += step;
    if (index >= source.text.length) return EDGE;
    Token token = {index, index + 1};
    uint32_t code = code_at(source, index);
    if (is_word(tokeniser, index)) {
        while (is_word(tokeniser, token.start - 1)) token.start--;
        while (is_word(tokeniser, token.end)) token.end++;
    } else if (code && code < FIRST_HAN) {
        while (code_at(source, token.start - 1) == code) token.start--;
        while (code_at(source, token.end) == code) token.end++;
    }
    return token;
}

INLINE Token token_before(Tokeniser tokeniser, Token token) {
    return token_from(tokeniser, token.start - 1, SIZE_MAX);
}

INLINE void read_window(Tokeniser tokeniser, Geometry geometry, size_t size, size_t gap,
                        size_t opener, Token *tokens) {
    size_t last = geometry.has_opener + geometry.before - 1;
    tokens[last] = token_from(tokeniser, gap - 1, SIZE_MAX);
    for (size_t place = last; place > geometry.has_opener; place--)
        tokens[place - 1] = token_before(tokeniser, tokens[place]);
    for (size_t place = last + 1; place < size; place++)
        tokens[place] = token_from(tokeniser, tokens[place - 1].end, 1);
    if (geometry.has_opener)
        tokens[0] = opener ? token_before(tokeniser, token_from(tokeniser, opener, 1)) : EDGE;
}

INLINE void find_ids(const Paragraph *paragraph, const Network *network, Geometry geometry,
                     const size_t *gaps, size_t count, uint32_t ids[][BLOCK]) {
    const Text text = paragraph->text;
    const Paragraph sketched = {text, geometry.sketch};
    Tokeniser tokeniser = {{text, network->normaliser}, geometry.sketch ? &sketched : NULL};
    size_t size = network->size;
    Token tokens[BLOCK];
    uint32_t facts[BLOCK + FACTS] = {0}; /* as the tokens; a narrow window has only the first */
    for (size_t index = 0; index < count; index++) {
        size_t opener = geometry.has_opener ? opener_of(paragraph, gaps[index]) : 0;
        if (geometry.sketch) {
            size_t bracket = open_bracket(&sketched, gaps[index]);
            facts_of(&sketched, gaps[index], bracket, facts + index * size);
            if (!opener && bracket != SIZE_MAX) opener = bracket;
        }
        read_window(tokeniser, geometry, size, gaps[index], opener, tokens + index * size);
    }
    look_up_tokens(network, text, tokens, count * size, ids);
    for (size_t index = 0; index < network->template_count; index++)
        if (network->templates[index].kind == LAYOUT)
            memcpy(ids[index], facts, count * size * sizeof *facts);
}

void network_weigh_gaps(const Network *network, const Paragraph *paragraph, Geometry geometry,
                        const size_t *gaps, size_t count, int16_t *sums, double *odds) {
    uint32_t ids[MAX_TEMPLATES][BLOCK];
    BY_WIDTH(find_ids, paragraph, network, geometry, gaps, count, ids);

    double scores[BLOCK][2];
    sum_windows(network, ids, count, sums);
    apply_output(network, sums, count, *scores);
    for (size_t index = 0; index < count; index++)
        odds[index] = scores[index][1] - scores[index][0];
}
