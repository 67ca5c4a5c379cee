/* Cuts a sentence that is too long at a clause or a word. chunking/within.py has the rules, and
 * also those for Chinese, for graphemes and for an overlap. */
#include "outline.h"

enum { FIRST_WIDE = 0x3000, EN_DASH = 0x2013, EM_DASH = 0x2014 };

INLINE bool is_white(Text text, size_t index) {
    return index < text.length && Py_UNICODE_ISSPACE(character_at(text, index));
}

static size_t skip_white(Text text, size_t index) {
    while (is_white(text, index)) index++;
    return index;
}

/* The text up to `stop`, or up to the ruler's horizon. It is empty if it may be Chinese. */
static Text window_from(Text text, size_t first, size_t stop, size_t size) {
    size_t width = size < 8 ? 16 : (size_t)32 << highest_bit(size / 8);
    text.length = MIN(first + width, stop);
    for (size_t index = first; text.width > 1 && index < text.length; index++)
        if (character_at(text, index) >= FIRST_WIDE) text.length = 0;
    return text;
}

INLINE bool is_closer(uint32_t code) {
    return code == '"' || code == '\'' || code == ')' || code == 0x201D || code == 0x2019;
}

/* The end of the first clause from `index` on, or 0. */
static size_t clause_end(Text text, size_t index) {
    while (index + 1 < text.length) {
        uint32_t code = character_at(text, index++);
        if (code == ',' || code == ';' || code == ':' || code == '|') {
            while (index < text.length && is_closer(character_at(text, index))) index++;
            if (is_white(text, index)) return index;
        } else if (code == EN_DASH || code == EM_DASH) {
            uint32_t next = character_at(text, index);
            bool is_letter =
                next == '_' || (Py_UNICODE_ISALNUM(next) && !Py_UNICODE_ISDECIMAL(next));
            if (is_letter || is_white(text, index)) return index;
        }
    }
    return 0;
}

size_t plain_cut(Text text, size_t size, size_t start, size_t floor, size_t stop) {
    size_t reach = start + size, end = floor, first = skip_white(text, floor), next;
    Text window = window_from(text, first, stop, size);
    if (!window.length) return 0;
    while ((next = clause_end(window, end)) && next <= reach) end = next;
    if (next) stop = next;
    first = skip_white(text, end);
    if (end > floor && (2 * (end - start) >= size || stop <= first + size)) return end;

    window = window_from(text, first, stop, size);
    for (end = MIN(reach, window.length); end > first; end--)
        if (is_white(window, end) && !is_white(window, end - 1)) return end;
    return 0;
}
