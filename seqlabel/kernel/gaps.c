/* Paragraphs, and the gaps at which their sentences may end. text/gaps.py has the rules. */
#include <string.h>

#include "kernel.h"

enum { LOOK_BACK = 200, MAX_FOOTNOTE = 20 };

/* 0 outside the paragraph: an index before the start wraps round. */
INLINE char class_at(const Paragraph *paragraph, size_t index) {
    if (index >= paragraph->text.length) return 0;
    uint32_t code = character_at(paragraph->text, index);
    return code < CLASSIFIED ? paragraph->classes[code] : code < 0xE0000 ? 'h' : '+';
}

INLINE bool is_space(char class) { return class == ' ' || class == 'r' || class == 'n'; }

static size_t skip_spaces(const Paragraph *paragraph, size_t index) {
    while (is_space(class_at(paragraph, index))) index++;
    return index;
}

/* Nearly all of a text is passed over by these tests. A compiler can vectorise them as sums, in
 * the type of its characters. They also stop at some characters that turn out to mean nothing. */
#define IS_LINE_END(type, code) (uint8_t)((code == '\n') + (code == '\r'))
#define MAY_END(type, code)                                                                        \
    (uint8_t)((code == '.') + (code == '?') + (code == '!') + ((type)(code - ':') < 2) +           \
              ((code >= (type)0x2026) & (sizeof(type) > 1) &                                       \
               ((type)(code - 0x3400) > (type)0x6BFF)))

#define FIND(type, TEST)                                                                           \
    for (const type *codes = text.data; index < text.length; index += STRIDE) {                    \
        uint8_t flags[STRIDE];                                                                     \
        size_t count = MIN(STRIDE, text.length - index);                                           \
        for (size_t at = 0; at < count; at++) flags[at] = TEST(type, codes[index + at]);           \
        const uint8_t *hit = memchr(flags, 1, count);                                              \
        if (hit) return index + (size_t)(hit - flags);                                             \
    }

#define FINDER(name, TEST, stride)                                                                 \
    static size_t name(Text text, size_t index) {                                                  \
        enum { STRIDE = stride };                                                                  \
        if (text.width == 1) FIND(uint8_t, TEST)                                                   \
        if (text.width == 2) FIND(uint16_t, TEST)                                                  \
        if (text.width == 4) FIND(uint32_t, TEST)                                                  \
        return text.length;                                                                        \
    }

FINDER(find_line_end, IS_LINE_END, 256)
FINDER(find_mark, MAY_END, 96)

bool next_paragraph(Text text, const char *classes, bool split_lines, size_t *start, size_t *end) {
    const Paragraph whole = {text, classes};
    *start = *end = skip_spaces(&whole, *end);
    if (*start == text.length) return false;
    while ((*end = find_line_end(text, *end)) < text.length) {
        size_t line_ends = 0, index = *end;
        for (char class; is_space(class = class_at(&whole, index)); index++)
            line_ends += class == 'n' || (class == 'r' && class_at(&whole, index + 1) != 'n');
        if (line_ends > !split_lines) break;
        *end = index;
    }
    while (is_space(class_at(&whole, *end - 1))) --*end;
    return true;
}

/* These return where what starts at `index` ends, or `index` if it is not there. */

static size_t skip_footnote(const Paragraph *paragraph, size_t index) {
    if (class_at(paragraph, index) != '[') return index;
    for (size_t length = 0; length <= MAX_FOOTNOTE; length++) {
        char class = class_at(paragraph, index + 1 + length);
        if (class == ']' && length) return index + length + 2;
        if (class == ']' || class == '[') break;
    }
    return index;
}

static size_t skip_references(const Paragraph *paragraph, size_t index) {
    char word = class_at(paragraph, index - 2);
    if (class_at(paragraph, index - 1) != '.' || (word != 'a' && word != ')' && word != '"'))
        return index;
    for (;; index++) {
        char class = class_at(paragraph, index);
        bool is_link = (class == ',' || class == '-') && class_at(paragraph, index + 1) == '0';
        if (class != '0' && !is_link) return index;
    }
}

static size_t skip_spaces_within(const Paragraph *paragraph, size_t index) {
    size_t end = skip_spaces(paragraph, index);
    char next = class_at(paragraph, end), later = class_at(paragraph, end + 1);
    bool is_mark = (next == ')' || next == '.') && later != 'a' && later != '0';
    return is_mark || next == 'e' ? end : index;
}

static size_t skip_mark(const Paragraph *paragraph, size_t index) {
    char class = class_at(paragraph, index);
    if (class != ':') return index + (class == '.' || class == '!' || class == 'e');
    size_t mouth = index + 1 + (class_at(paragraph, index + 1) == '-');
    class = class_at(paragraph, mouth);
    return (class == '(' || class == ')') && is_space(class_at(paragraph, mouth + 1)) ? mouth + 1
                                                                                      : index;
}

static size_t skip_tail(const Paragraph *paragraph, size_t index) {
    for (size_t end = index;; index = end) {
        switch (class_at(paragraph, index)) {
        case '.':
        case '!':
        case 'e':
        case ')':
        case '+':
        case '"':
        case ']': end++; break;
        case '[': end = skip_footnote(paragraph, index); break;
        case '0': end = skip_references(paragraph, index); break;
        case ' ':
        case 'r':
        case 'n': end = skip_spaces_within(paragraph, index); break;
        }
        if (end == index) return end;
    }
}

static bool needs_no_space(const Paragraph *paragraph, size_t start, size_t end) {
    char after = class_at(paragraph, end);
    if (!after || after == ',' || after == ':') return false;
    bool is_chinese = after == 'h' || class_at(paragraph, start - 1) == 'h';
    if (character_at(paragraph->text, end) - 'a' < 26) is_chinese = false;
    for (size_t index = start; index < end; index++) {
        char class = class_at(paragraph, index);
        if (class == '!' || (is_chinese && (class == '.' || class == '['))) return true;
    }
    return false;
}

static bool opens(const Paragraph *paragraph, size_t position) {
    bool is_open = false;
    for (size_t index = position; index-- && position - index <= LOOK_BACK;)
        if (character_at(paragraph->text, index) == character_at(paragraph->text, position)) {
            is_open = !is_open;
            if (class_at(paragraph, index - 1) == ':') break;
        }
    return !is_open;
}

size_t next_gap(const Paragraph *paragraph, size_t *position) {
    size_t start = *position, end = start;
    /* Only a gap before white space leaves the position on white space. */
    if (start && is_space(class_at(paragraph, start))) {
        size_t bracket = skip_spaces(paragraph, start), closed = skip_footnote(paragraph, bracket);
        if (closed > bracket) end = closed;
    }
    for (;; start = end) {
        while (end == start) {
            if ((start = find_mark(paragraph->text, start)) == paragraph->text.length) return 0;
            if ((end = skip_mark(paragraph, start)) == start) end = ++start;
        }
        *position = end = skip_tail(paragraph, end);
        if (is_space(class_at(paragraph, end))) return end;
        if (needs_no_space(paragraph, start, end))
            return end - (class_at(paragraph, end - 1) == '"' && opens(paragraph, end - 1));
    }
}

size_t opener_of(const Paragraph *paragraph, size_t gap) {
    char closer = class_at(paragraph, gap - 1);
    if (closer != ')' && closer != '"') return 0;
    int depth = 1;
    for (size_t index = gap - 1; index-- > 1 && gap - 1 - index < LOOK_BACK;) {
        if (closer == '"')
            depth = character_at(paragraph->text, index) != character_at(paragraph->text, gap - 1);
        else
            depth += (class_at(paragraph, index) == ')') - (class_at(paragraph, index) == '(');
        if (!depth) return index;
    }
    return 0;
}
