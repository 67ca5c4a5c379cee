/* Runs a folded network on the windows of tokens round gaps. The tokens are those of
 * text/windows.py, and their ids those of features/token.py. */
#include "kernel.h"

enum { UPPER, LOWER, DIGIT, SYMBOL, HAN };
enum { FIRST_HAN = 0x3400 };

typedef struct {
    Text text;
    const uint32_t *normaliser;
} Source;

typedef struct {
    size_t start, end; /* outside the text for the edge, which reads as one NUL */
} Token;

static const Token EDGE = {SIZE_MAX - 2, SIZE_MAX - 1};

INLINE uint32_t code_at(Source source, size_t index) {
    return index < source.text.length ? source.normaliser[character_at(source.text, index)] : 0;
}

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

INLINE uint32_t hash_of(Source source, Token token, size_t length) {
    uint32_t hash = 0;
    for (size_t back = 1; back <= MIN(length, token.end - token.start); back++) {
        uint32_t code = code_at(source, token.end - back);
        hash = (hash ^ (code + 0x20u * (code - 'A' < 26))) * UINT32_C(0x01000193);
    }
    return (hash ^ hash >> 15) * UINT32_C(0x9E3779B1);
}

INLINE uint32_t kind_of(uint32_t code) {
    int steps = (code >= FIRST_HAN) - (code == '0') - 2 * (code - 'a' < 26) - 3 * (code - 'A' < 26);
    return (uint32_t)(SYMBOL + steps);
}

INLINE uint32_t symbol_of(uint32_t code) {
    static const uint8_t ascii[0x80] = {
        ['.'] = 1,  ['?'] = 2,  ['!'] = 3,  ['"'] = 7,  ['\''] = 8, ['('] = 9,
        [')'] = 10, ['['] = 11, [']'] = 12, [','] = 13, [':'] = 14, ['-'] = 15,
    };
    return code < 0x80      ? ascii[code]
           : code == 0x2026 ? 4
           : code == 0x3002 ? 5
           : code == 0x263A ? 6
                            : 0;
}

INLINE uint32_t shape_of(Source source, Token token) {
    static const uint8_t bands[] = {0, 0, 1, 2, 3, 4, 4, 5};
    uint32_t others = 0, is_spaced = code_at(source, token.start - 1) == ' ';
    for (size_t index = token.start + 1; index < token.end; index++)
        others |= 1u << MIN(kind_of(code_at(source, index)), SYMBOL);
    uint32_t first = kind_of(code_at(source, token.start));
    if (first == SYMBOL) others = symbol_of(code_at(source, token.start));
    return 1 + ((is_spaced * 5 + first) * 16 + others) * 6 + bands[MIN(token.end - token.start, 7)];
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

    size_t units = count * network->size, hashed = 0;
    uint32_t hashes[BLOCK];
    for (size_t index = 0; index < network->template_count; index++) {
        const Template *template = network->templates + index;
        if (template->kind == SHAPE) {
            for (size_t unit = 0; unit < units; unit++)
                ids[index][unit] = shape_of(source, tokens[unit]);
            continue;
        }
        if (template->length != hashed) {
            hashed = template->length;
            for (size_t unit = 0; unit < units; unit++)
                hashes[unit] = hash_of(source, tokens[unit], hashed);
        }
        trie_look_up_hashes(template->trie, hashes, units, ids[index]);
    }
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
