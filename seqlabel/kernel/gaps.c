/* The gaps after end marks, at which sentences may end. text/gaps.py has the rules. */
#include "sketch.h"

enum { LOOK_BACK = 200, MAX_FOOTNOTE = 20 };

/* Also holds at some characters that turn out to mean nothing. */
#define MAY_END(type, codes)                                                                       \
    ((*(codes) == '.') + (*(codes) == '?') + (*(codes) == '!') + ((type)(*(codes) - ':') < 2) +    \
     ((*(codes) >= (type)0x2026) & (sizeof(type) > 1) &                                            \
      ((type)(*(codes) - 0x3400) > (type)0x6BFF)))

MATCHER(match_marks, MAY_END)

/* These return where what starts at `index` ends, or `index` if it is not there. */

INLINE size_t skip_footnote(const Paragraph *paragraph, size_t index) {
    if (kind_at(paragraph, index) != '[') return index;
    for (size_t length = 0; length <= MAX_FOOTNOTE; length++) {
        char class = kind_at(paragraph, index + 1 + length);
        if (class == ']' && length) return index + length + 2;
        if (class == ']' || class == '[') break;
    }
    return index;
}

INLINE size_t skip_references(const Paragraph *paragraph, size_t index) {
    char word = kind_at(paragraph, index - 2);
    if (kind_at(paragraph, index - 1) != '.' || (word != 'a' && word != ')' && word != '"'))
        return index;
    for (;; index++) {
        char class = kind_at(paragraph, index);
        bool is_link = (class == ',' || class == '-') && kind_at(paragraph, index + 1) == '0';
        if (class != '0' && !is_link) return index;
    }
}

INLINE size_t skip_spaces_within(const Paragraph *paragraph, size_t index) {
    size_t end = skip_spaces(paragraph, index);
    char next = kind_at(paragraph, end), later = kind_at(paragraph, end + 1);
    bool is_mark = (next == ')' || next == '.') && later != 'a' && later != '0';
    return is_mark || next == 'e' ? end : index;
}

INLINE size_t skip_mark(const Paragraph *paragraph, size_t index) {
    char class = kind_at(paragraph, index);
    if (class != ':') return index + (class == '.' || class == '!' || class == 'e');
    size_t mouth = index + 1 + (kind_at(paragraph, index + 1) == '-');
    class = kind_at(paragraph, mouth);
    return (class == '(' || class == ')') && is_space(kind_at(paragraph, mouth + 1)) ? mouth + 1
                                                                                     : index;
}

INLINE size_t skip_tail(const Paragraph *paragraph, size_t index) {
    for (size_t end = index;; index = end) {
        switch (kind_at(paragraph, index)) {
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

INLINE bool needs_no_space(const Paragraph *paragraph, size_t start, size_t end) {
    char after = kind_at(paragraph, end);
    if (!after || after == ',' || after == ':') return false;
    bool is_chinese = after == 'h' || kind_at(paragraph, start - 1) == 'h';
    if (character_at(paragraph->text, end) - 'a' < 26) is_chinese = false;
    for (size_t index = start; index < end; index++) {
        char class = kind_at(paragraph, index);
        if (class == '!' || (is_chinese && (class == '.' || class == '['))) return true;
    }
    return false;
}

static bool opens(const Paragraph *paragraph, size_t position) {
    bool is_open = false;
    for (size_t index = position; index-- && position - index <= LOOK_BACK;)
        if (character_at(paragraph->text, index) == character_at(paragraph->text, position)) {
            is_open = !is_open;
            if (kind_at(paragraph, index - 1) == ':') break;
        }
    return !is_open;
}

INLINE size_t find_gap(const Paragraph *paragraph, Search *search) {
    size_t start = search->position, end = start;
    /* Only a gap before white space leaves the position on white space. */
    if (start && is_space(kind_at(paragraph, start))) {
        size_t bracket = skip_spaces(paragraph, start), closed = skip_footnote(paragraph, bracket);
        if (closed > bracket) end = closed;
    }
    for (;; start = end) {
        while (end == start) {
            start = scan_from(&search->scan, match_marks, paragraph->text, start);
            if (start == paragraph->text.length) return 0;
            if ((end = skip_mark(paragraph, start)) == start) end = ++start;
        }
        search->position = end = skip_tail(paragraph, end);
        if (is_space(kind_at(paragraph, end))) return end;
        if (needs_no_space(paragraph, start, end))
            return end - (kind_at(paragraph, end - 1) == '"' && opens(paragraph, end - 1));
    }
}

size_t next_gap(const Paragraph *paragraph, Search *search) {
    return BY_WIDTH(find_gap, paragraph, search);
}

size_t opener_of(const Paragraph *paragraph, size_t gap) {
    char closer = kind_at(paragraph, gap - 1);
    if (closer != ')' && closer != '"') return 0;
    int depth = 1;
    for (size_t index = gap - 1; index-- > 1 && gap - 1 - index < LOOK_BACK;) {
        if (closer == '"')
            depth = character_at(paragraph->text, index) != character_at(paragraph->text, gap - 1);
        else
            depth += (kind_at(paragraph, index) == ')') - (kind_at(paragraph, index) == '(');
        if (!depth) return index;
    }
    return 0;
}
