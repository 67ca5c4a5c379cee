/* Technical tokens. text/technical.py has the same rules as patterns. */
#include <string.h>

#include "versions.h"

enum { MAX_NUMERALS = 12, POINT = 0x70B9, TRADITIONAL_POINT = 0x9EDE };

/* 〇零一二三四五六七八九 */
static const uint16_t digits[] = {0x3007, 0x96F6, 0x4E00, 0x4E8C, 0x4E09, 0x56DB,
                                  0x4E94, 0x516D, 0x4E03, 0x516B, 0x4E5D, 0};
/* 两兩十百千 */
static const uint16_t numerals[] = {0x4E24, 0x5169, 0x5341, 0x767E, 0x5343, 0};
/* 万萬亿億倍元米吨噸度级級 */
static const uint16_t units[] = {0x4E07, 0x842C, 0x4EBF, 0x5104, 0x500D, 0x5143, 0x7C73,
                                 0x5428, 0x5678, 0x5EA6, 0x7EA7, 0x7D1A, 0};
/* 十分 */
static const uint16_t times[] = {0x5341, 0x5206, 0};

/* An index before the start wraps round, so there is a 0 beyond both ends of the text. */
INLINE uint32_t at(Text text, size_t index) {
    return index < text.length ? character_at(text, index) : 0;
}

INLINE bool is_digit(uint32_t c) { return c - '0' < 10; }
INLINE bool is_lower(uint32_t c) { return c - 'a' < 26; }
INLINE bool is_upper(uint32_t c) { return c - 'A' < 26; }
INLINE bool is_letter(uint32_t c) { return is_lower(c) || is_upper(c); }
INLINE bool is_word(uint32_t c) { return is_letter(c) || is_digit(c) || c == '_'; }

static bool is_among(uint32_t character, const uint16_t *set) {
    while (*set && *set != character) set++;
    return *set;
}

static size_t end_of_digits(Text text, size_t index) {
    while (is_digit(at(text, index))) index++;
    return index;
}

static size_t end_of_word(Text text, size_t index) {
    while (is_word(at(text, index))) index++;
    return index;
}

/* The end of the date or the time that begins at `start`, or 0. */
static size_t end_of_date_or_time(Text text, size_t start) {
    size_t index = end_of_digits(text, start), end = 0;
    bool is_time = at(text, index) == ':' && index - start <= 2;
    for (int groups = 1; groups <= (is_time ? 2 : 7); groups++) {
        uint32_t link = at(text, index);
        if (is_time ? link != ':' : link != '-' && link != '/') break;
        size_t next = end_of_digits(text, index + 1);
        if (is_time ? next != index + 3 : next == index + 1) break;
        index = next;
        if ((is_time || groups >= 2) && !is_word(at(text, index))) end = index;
    }
    return end;
}

/* Whether the character at `index` links the word before it to a word after it. */
static bool links(Text text, size_t index, bool follows_number) {
    uint32_t before = at(text, index - 1), after = at(text, index + 1);
    switch (at(text, index)) {
    case '-': return follows_number ? is_letter(after) : is_word(after);
    case '.':
        if (follows_number) return is_lower(after);
        return is_word(after) && !(is_digit(before) && is_upper(after));
    case '&':
    case '\'':
    case 0x2019: return is_letter(before) && is_letter(after);
    default: return false;
    }
}

/* The end of the token that begins with the word at `start`. */
static size_t end_of_token(Text text, size_t start) {
    size_t end = end_of_word(text, start);
    if (is_digit(at(text, start))) {
        size_t date = end_of_date_or_time(text, start);
        if (date || !links(text, end, true)) return date ? date : end;
    }
    while (links(text, end, false)) end = end_of_word(text, end + 1);
    if (!is_letter(at(text, end - 1))) return end;
    if (at(text, end) == '+' && at(text, end + 1) == '+') return end_of_digits(text, end + 2);
    return end +
           (at(text, end) == '#' && !is_word(at(text, end - 2)) && !is_word(at(text, end + 1)));
}

static void join(uint8_t *marks, size_t start, size_t end) {
    for (size_t index = start + 1; index < end; index++)
        if (marks[index] == FREE) marks[index] = JOIN;
}

/* Joins the decimal round a point, none of it before `first`. Returns its end, or 0. */
static size_t join_decimal(Text text, uint8_t *marks, size_t first, size_t point) {
    size_t start = point, end = point + 1;
    while (start > first && point - start < MAX_NUMERALS &&
           (is_among(at(text, start - 1), digits) || is_among(at(text, start - 1), numerals)))
        start--;
    if (start == point) return 0;
    while (is_among(at(text, end), digits)) end++;
    if (end == point + 1) return 0;
    if (end == point + 2 ? !is_among(at(text, end), units) : is_among(at(text, end), times))
        return 0;
    join(marks, start, end);
    return end;
}

/* Passes over Chinese text in which no token can begin, a few characters at a time. */
INLINE size_t skip_plain(Text text, size_t index) {
    enum { STRIDE = 8 };
    for (const uint16_t *codes = text.data; text.width == 2 && index + STRIDE <= text.length;
         index += STRIDE) {
        uint16_t found[STRIDE];
        uint64_t halves[2];
        FOR_EACH(at, STRIDE) {
            uint16_t code = codes[index + at];
            found[at] = (code < 0x80) | (code == POINT) | (code == TRADITIONAL_POINT);
        }
        memcpy(halves, found, sizeof halves);
        if (halves[0] | halves[1]) {
            while (codes[index] >= 0x80 && codes[index] != POINT &&
                   codes[index] != TRADITIONAL_POINT)
                index++;
            break;
        }
    }
    return index;
}

void mark_technical(Text text, uint8_t *marks) {
    size_t done = 0; /* the end of the last token */
    for (size_t index = 0; (index = skip_plain(text, index)) < text.length; index++) {
        uint32_t character = character_at(text, index);
        size_t end = 0;
        if (character == POINT || character == TRADITIONAL_POINT) {
            end = join_decimal(text, marks, done, index);
        } else if (character < 0x80 && is_word(character)) {
            end = end_of_token(text, index);
            size_t plain = index;
            while (is_letter(at(text, plain)) || is_digit(at(text, plain))) plain++;
            if (plain < end) {
                join(marks, index, end);
                if (marks[index] == FREE) marks[index] = CUT;
                if (end < text.length && marks[end] == FREE) marks[end] = CUT;
            }
        }
        if (end) index = (done = end) - 1;
    }
}
