/* The ids of tokens, by their hashes and their shapes. */
#include "kernel.h"

enum { UPPER, LOWER, DIGIT, SYMBOL, HAN };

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
    for (size_t index = token.start + 1; index < token.end; index++) {
        uint32_t code = code_at(source, index);
        others |= (uint32_t)(code != ' ') << MIN(kind_of(code), SYMBOL);
    }
    uint32_t first = kind_of(code_at(source, token.start));
    if (first == SYMBOL) others = symbol_of(code_at(source, token.start));
    return 1 + ((is_spaced * 5 + first) * 16 + others) * 6 + bands[MIN(token.end - token.start, 7)];
}

INLINE void look_up(const Network *network, Text text, int width, const Token *tokens, size_t count,
                    uint32_t ids[][BLOCK]) {
    Source source = {{text.data, width, text.length}, network->normaliser};
    uint32_t hashes[BLOCK];
    const Template *hashed = NULL;
    for (size_t index = 0; index < network->template_count; index++) {
        const Template *template = network->templates + index;
        if (template->kind >= SHAPE) { /* only a window has facts of layout */
            for (size_t unit = 0; unit < count; unit++)
                ids[index][unit] = template->kind == SHAPE ? shape_of(source, tokens[unit]) : 0;
            continue;
        }
        if (!hashed || template->kind != hashed->kind || template->length != hashed->length)
            for (size_t unit = 0; unit < count; unit++) {
                Token token = tokens[unit];
                if (template->kind == PREFIX)
                    token.end = MIN(token.end, token.start + template->length);
                hashes[unit] = hash_of(source, token, template->length);
            }
        hashed = template;
        trie_look_up_hashes(template->trie, hashes, count, ids[index]);
    }
}

void look_up_tokens(const Network *network, Text text, const Token *tokens, size_t count,
                    uint32_t ids[][BLOCK]) {
    if (text.width == 1) /* the common widths get loops of their own */
        look_up(network, text, 1, tokens, count, ids);
    else if (text.width == 2)
        look_up(network, text, 2, tokens, count, ids);
    else
        look_up(network, text, text.width, tokens, count, ids);
}
