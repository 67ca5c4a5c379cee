/* The gaps of a paragraph with structure, and the facts of each. text/layout.py has the rules. */
#include "sketch.h"

enum { RECENT = 64 };

/* MAY_BREAK holds at least at each line end, and at a space or a mark before a word that is not in
 * lower case. Both it and MAY_BE_BRACKET also hold at characters that turn out to mean nothing. */
#define IS_HAN(type, code) (uint8_t)((sizeof(type) > 1) * IS_WITHIN(type, code, FIRST_HAN, 0x6C00))
#define IS_BEYOND(type, code) (uint8_t)((uint8_t)((code) > 0x7F) - IS_HAN(type, code))
#define MAY_PRECEDE(type, code)                                                                    \
    (uint8_t)(IS_WITHIN(type, code, 0, '!' + 1) + IS_WITHIN(type, code, '.', 1) +                  \
              IS_WITHIN(type, code, '>', 2) + IS_BEYOND(type, code))
#define MAY_FOLLOW(type, code)                                                                     \
    (uint8_t)(1 - IS_WITHIN(type, code, 'a', 26) - IS_WITHIN(type, code, ' ', 1) -                 \
              IS_HAN(type, code))
#define MAY_BREAK(type, codes)                                                                     \
    (IS_LINE_END(type, codes) | (MAY_PRECEDE(type, *(codes)) & MAY_FOLLOW(type, (codes)[1])))
#define MAY_BE_BRACKET(type, codes)                                                                \
    (IS_WITHIN(type, *(codes), '(', 2) + IS_WITHIN(type, *(codes) | 0x20, '{', 1) +                \
     IS_WITHIN(type, *(codes) | 0x20, '}', 1) + IS_BEYOND(type, *(codes)))

MATCHER(match_breaks, MAY_BREAK)
MATCHER(match_brackets, MAY_BE_BRACKET)

INLINE bool is_mark(char kind) { return kind == '.' || kind == '?' || kind == '!'; }
INLINE bool is_closer(char kind) { return kind == ')' || kind == ']'; }
INLINE bool is_opener(char kind) { return kind == '(' || kind == '['; }

INLINE bool may_begin(char kind) {
    return kind == 'A' || kind == '0' || !strchr("ahNt,.;:?!)]%", kind);
}

INLINE bool may_end_word(char kind) {
    return is_letter(kind) || kind == '0' || kind == ')' || kind == '"';
}

bool is_unspaced_gap(const Paragraph *paragraph, size_t gap) {
    char last = kind_at(paragraph, gap - 1), next = kind_at(paragraph, gap);
    if (next == '<') return last == '>' && kind_at(paragraph, gap + 1) == 'a';
    if (next != 'A' || !is_mark(last)) return false;
    char first = kind_at(paragraph, gap - 3), second = kind_at(paragraph, gap - 2);
    return (first == 'a' && second == 'a') ||
           (may_end_word(first) && may_end_word(second) && kind_at(paragraph, gap + 1) == 'a');
}

INLINE size_t find_unmarked_gap(const Paragraph *paragraph, Search *search) {
    for (size_t index = search->position;;) {
        index = scan_from(&search->scan, match_breaks, paragraph->text, index);
        if (index == paragraph->text.length) return 0;
        if (!is_space(kind_at(paragraph, index))) {
            if (is_unspaced_gap(paragraph, ++index)) return search->position = index;
            continue;
        }
        size_t gap = index, line_end = skip_all(paragraph, index, ' ');
        while (is_space(kind_at(paragraph, gap - 1))) gap--;
        search->position = index = skip_spaces(paragraph, line_end);
        if (index > line_end || may_begin(kind_at(paragraph, index))) return gap;
    }
}

size_t next_unmarked_gap(const Paragraph *paragraph, Search *search) {
    return BY_WIDTH(find_unmarked_gap, paragraph, search);
}

Line line_from(const Paragraph *paragraph, size_t start) {
    size_t end =
        scan_from(&(Scan){0}, match_line_ends, prefix_of(paragraph, start + MAX_LINE).text, start);
    while (end > start && kind_at(paragraph, end - 1) == ' ') end--;
    return line_of(paragraph, start, end);
}

Line line_to(const Paragraph *paragraph, size_t end) {
    size_t limit = end - MIN(end, MAX_LINE);
    size_t start = scan_back(match_line_ends, paragraph->text, limit, end);
    if (limit && start == limit) return (Line){limit, 0, NO_MARKER, limit, end};
    return line_of(paragraph, start, end);
}

bool next_line(const Paragraph *paragraph, size_t gap, Line *line) {
    size_t start = skip_spaces(paragraph, gap);
    while (kind_at(paragraph, start - 1) == ' ') start--;
    if (start > gap) *line = line_from(paragraph, start);
    return start > gap;
}

size_t open_bracket(const Paragraph *paragraph, size_t gap) {
    int depth = 0;
    size_t limit = gap - MIN(gap, MAX_LINE);
    for (size_t index = gap;
         (index = scan_back(match_brackets, paragraph->text, limit, index)) > limit;) {
        char kind = kind_at(paragraph, --index);
        if ((depth += is_closer(kind) - is_opener(kind)) < 0) return index;
    }
    return SIZE_MAX;
}

static const int LENGTHS[] = {3, 5, 8, 12, 17, 23, 30, 38, 46, 54, 62, 70, 78, 90, 110, 150};
static const int SLACKS[] = {-20, -8, -2, 0, 2, 5, 9, 14, 20, 30, 45, 70};
static const int DIFFERENCES[] = {-12, -3, 4, 13};
static const int CAPITALS[] = {1, 2, 4, 8};

#define BAND(value, limits) band(value, limits, sizeof limits / sizeof *limits)

INLINE uint32_t band(int value, const int *limits, size_t count) {
    uint32_t passed = 0;
    for (size_t index = 0; index < count; index++) passed += value >= limits[index];
    return passed;
}

INLINE int width_of(const Paragraph *paragraph, Line line) {
    int width = (int)(line.end - line.start);
    for (size_t index = line.start; paragraph->text.width > 1 && index < line.end; index++)
        width += is_han(kind_within(paragraph, index));
    return width;
}

static uint32_t bracketing(const Paragraph *paragraph, size_t gap, size_t bracket) {
    if (bracket == SIZE_MAX) return 0;
    char later = 0;
    for (size_t index = gap; index < gap + RECENT && !is_opener(later) && !is_closer(later);)
        later = kind_at(paragraph, index++);
    return 1u + (kind_at(paragraph, bracket) == '(') + 2u * is_closer(later);
}

INLINE bool has_columns(const Paragraph *paragraph, Line line) {
    uint32_t last = 0, found = 0; /* the last three kinds */
    for (size_t index = line.body; index < line.end; index++) {
        last = last >> 8 | (uint32_t)kind_within(paragraph, index) << 16;
        found |= (last >> 16 == '|') | (last == ' ' * 0x010101);
    }
    return found;
}

static bool is_marked(const Paragraph *paragraph, Line line) {
    for (size_t index = line.end; index-- > line.start && line.end - index <= 2;)
        if (is_mark(kind_at(paragraph, index)) || kind_at(paragraph, index) == ':') return true;
    return false;
}

static uint32_t indentation(Line line, Line following) {
    if (following.indent <= line.indent) return following.indent == line.indent;
    size_t hanging = line.body - line.start + 1;
    return 2u + (following.indent >= hanging) + (following.indent > hanging);
}

static uint32_t opening_of(const Paragraph *paragraph, Line line) {
    static const char openings[] = "Aa0h[<*`\"";
    size_t first = skip_all(paragraph, line.body, ' ');
    const char *found = first < line.end ? strchr(openings, kind_at(paragraph, first)) : NULL;
    return found ? 1 + (uint32_t)(found - openings) : 0;
}

INLINE void describe(const Paragraph *paragraph, size_t gap, size_t bracket, uint32_t *facts) {
    Line line = line_to(paragraph, gap), following;
    bool is_line = next_line(paragraph, gap, &following);
    size_t spaces = MIN(skip_all(paragraph, gap, ' ') - gap, 2);
    int width = width_of(paragraph, line), above = 0, capitals = 0;
    size_t recent = gap - MIN(gap, RECENT), marked = gap - MIN(gap, 3);
    for (size_t index = recent; index < gap; index++)
        capitals += kind_within(paragraph, index) == 'A';
    while ((marked = scan_back(match_marks, paragraph->text, recent, marked)) > recent &&
           !is_mark(kind_within(paragraph, marked - 1)))
        marked--;
    memset(facts, 0, FACTS * sizeof *facts);
    facts[0] = (is_line ? 3u + (spaces == 2) : (uint32_t)spaces) + 5u * (line.start == 0);
    facts[1] = line.marker + MARKERS * (uint32_t)(line.body == gap);
    facts[2] = BAND(width, LENGTHS);
    facts[3] = bracketing(paragraph, gap, bracket) + 5 * BAND(capitals, CAPITALS);
    facts[4] = BAND((int)(gap - marked), LENGTHS);
    facts[5] = opening_of(paragraph, line) + 10u * (is_line && has_columns(paragraph, line));
    if (!is_line && line.body != gap) return;

    size_t limit = line.start - MIN(line.start, MAX_LINE), end = line.start;
    while (end > limit && is_space(kind_at(paragraph, end - 1))) end--;
    if (end > limit) {
        Line previous = line_to(paragraph, end);
        above = width_of(paragraph, previous);
        facts[6] = 1 + BAND(above - width, DIFFERENCES) + 5u * is_marked(paragraph, previous) +
                   10u * (previous.marker != NO_MARKER);
    }
    if (!is_line) return;

    int below = width_of(paragraph, following), slack = (above > below ? above : below) - width;
    for (size_t index = following.start + following.indent; index < following.end; index++, slack--)
        if (kind_at(paragraph, index) == ' ' || is_han(kind_at(paragraph, index))) break;
    facts[7] = 1 + following.marker + MARKERS * (uint32_t)has_columns(paragraph, following);
    facts[8] = 1 + BAND(slack, SLACKS);
    facts[9] = 1 + indentation(line, following) + 5u * is_marked(paragraph, following) +
               10u * (following.end == paragraph->text.length);
    facts[10] = 1 + BAND(below, LENGTHS);
}

void facts_of(const Paragraph *paragraph, size_t gap, size_t bracket, uint32_t facts[FACTS]) {
    BY_WIDTH(describe, paragraph, gap, bracket, facts);
}
