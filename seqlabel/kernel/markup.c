/* Paragraphs, fenced code and the markers of lines. text/markup.py has the rules. */
#include "sketch.h"

enum { MAX_CODE = 1 << 16, MAX_FENCE = 6, MAX_QUOTED = 16, MAX_LABEL = 24 };

#define MAY_BE_COLON(type, codes)                                                                  \
    (IS_WITHIN(type, *(codes), ':', 1) + (sizeof(type) > 1) * IS_WITHIN(type, *(codes), 0xFF1A, 1))

MATCHER(match_line_ends, IS_LINE_END)
MATCHER(match_colons, MAY_BE_COLON)

INLINE size_t skip_margin(const Paragraph *paragraph, size_t index) {
    while (kind_at(paragraph, index) == ' ' || kind_at(paragraph, index) == '>') index++;
    return index;
}

/* The end of the fence that closes the one at `start`, or 0. */
static size_t code_end(const Paragraph *whole, size_t start, bool is_under_text) {
    bool is_quoted = kind_at(whole, start) == '>';
    size_t opening = is_quoted ? skip_margin(whole, start) : start;
    char symbol = kind_at(whole, opening);
    if ((symbol != '`' && symbol != '~') || opening - start > MAX_QUOTED) return 0;
    size_t index = skip_all(whole, opening, symbol), fence = index - opening;
    if (fence < 3 || fence > MAX_FENCE) return 0;
    if (is_under_text && symbol == '~' && is_line_end(kind_at(whole, skip_all(whole, index, ' '))))
        return 0;
    for (char kind; !is_line_end(kind = kind_at(whole, index)); index++)
        if (!kind || kind == symbol || kind == 'p') return 0;

    Paragraph near = prefix_of(whole, start + MAX_CODE);
    Scan scan = {0};
    while ((index = scan_from(&scan, match_line_ends, near.text, index)) < near.text.length) {
        if (!is_line_end(kind_at(&near, index++))) continue;
        size_t first = skip_all(&near, index, ' ');
        if (is_quoted) {
            char kind = kind_at(&near, first);
            if (kind != '>' && !is_line_end(kind)) return 0;
            first = skip_margin(&near, first);
        }
        size_t end = skip_all(&near, first, symbol);
        if (end - first < fence) continue;
        char after = kind_at(&near, skip_all(&near, end, ' '));
        return !after || is_space(after) ? end : 0;
    }
    return 0;
}

bool next_block(const Paragraph *whole, bool split_lines, Block *block) {
    size_t start = skip_spaces(whole, block->end), end;
    if (start == whole->text.length) return false;
    if (!split_lines && (end = code_end(whole, start, false))) {
        *block = (Block){start, end, true};
        return true;
    }
    Scan scan = {0};
    for (end = start;
         (end = scan_from(&scan, match_line_ends, whole->text, end)) < whole->text.length;) {
        size_t line_ends = 0, index = end;
        for (char kind; is_space(kind = kind_at(whole, index)); index++)
            line_ends +=
                kind == 'p' ? 2u : kind == 'n' || (kind == 'r' && kind_at(whole, index + 1) != 'n');
        if (line_ends > !split_lines || code_end(whole, index, true)) break;
        end = index;
    }
    while (is_space(kind_at(whole, end - 1))) end--;
    *block = (Block){start, end, false};
    return true;
}

INLINE bool ends_marker(char kind) { return !kind || kind == ' ' || is_han(kind); }

/* These return where what starts at `index` ends, or 0 if it is not there. */

static size_t skip_up_to(const Paragraph *line, size_t index, char kind, size_t most) {
    size_t end = skip_all(line, index, kind);
    return end > index && end - index <= most ? end : 0;
}

static size_t skip_number(const Paragraph *line, size_t index) {
    if (kind_at(line, index) == 'N') return skip_up_to(line, index, 'N', 3);
    index = skip_up_to(line, index, '0', 3);
    while (index && kind_at(line, index) == '.' && kind_at(line, index + 1) == '0')
        index = skip_up_to(line, index + 1, '0', 3);
    return index;
}

static size_t skip_closer(const Paragraph *line, size_t index) {
    char kind = kind_at(line, index), next = kind_at(line, index + 1);
    if (kind == '.' && next == ')') return index + 2;
    return kind == ')' || (kind == '.' && ends_marker(next)) ? index + 1 : 0;
}

static bool is_label(const Paragraph *line, size_t index) {
    if (index >= line->text.length || !matches(match_colons, line->text, index)) return false;
    for (int words = 0; words < 2; words++, index++) {
        size_t start = index;
        char kind;
        while ((kind = kind_at(line, index)) && kind != ' ' && kind != ':')
            if (++index - start > MAX_LABEL) return false;
        if (index == start || !kind) return false;
        if (kind == ':') return ends_marker(kind_at(line, index + 1));
    }
    return false;
}

/* Moves `*index` past the marker, if it is one that stays with the text after it. */
static Marker read_marker(const Paragraph *line, size_t *index) {
    size_t at = *index, end;
    char kind = kind_at(line, at), next = kind_at(line, at + 1);
    if (is_letter(kind) && is_letter(next)) return is_label(line, at) ? LABEL : NO_MARKER;
    if (kind && next == kind && strchr("-=~*_#^+`", kind) &&
        !kind_at(line, skip_all(line, at, kind)))
        return RULE;
    if (kind == '|' || (kind == '+' && (next == '-' || next == '='))) return TABLE;
    if ((end = skip_up_to(line, at, '#', 6)) && kind_at(line, end) &&
        ends_marker(kind_at(line, end)))
        return *index = end, HEADING;
    if (kind == 'b' || (next == ' ' && (kind == '-' || kind == '*' || kind == '+')))
        return ++*index, BULLET;
    size_t label = at + (kind == '(');
    if ((end = skip_number(line, label)) &&
        (end = kind_at(line, end) == 'd' ? end + 1 : skip_closer(line, end)))
        return *index = end, NUMBER;
    if (is_letter(kind_at(line, label)) && (end = skip_closer(line, label + 1)))
        return *index = end, LETTER;
    if (kind == 'e') {
        while (kind_at(line, *index) == 'e' || kind_at(line, *index) == 't') ++*index;
        return EMOJI;
    }
    if (kind == '.' && next == '.' && kind_at(line, at + 2) == ' ') return *index += 2, DIRECTIVE;
    return is_label(line, at) ? LABEL : NO_MARKER;
}

Line line_of(const Paragraph *paragraph, size_t start, size_t end) {
    const Paragraph line = prefix_of(paragraph, end);
    size_t body = skip_margin(&line, start), indent = body - start;
    Marker marker = read_marker(&line, &body);
    if (marker == HEADING || marker == BULLET) {
        size_t after = skip_all(&line, body, ' ');
        Marker second = read_marker(&line, &after);
        if (second == NUMBER || second == EMOJI) body = after;
    }
    return (Line){start, indent, marker, body, end};
}
