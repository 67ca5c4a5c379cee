/* Protected runs in plain text. text/patterns.py has the rules in full. */
#include <string.h>

#include "kernel.h"

/* As in text/protect.py. */
enum { HARD, PLAIN, BLANK, LETTER, DIGIT, POINT, COMMA, WIDE_COMMA, PERCENT, COLON };

/* An index before the start wraps round, so both ends of the text look blank. */
INLINE int class_at(Text text, const uint8_t *classes, size_t index) {
    if (index >= text.length) return BLANK;
    uint32_t character = character_at(text, index);
    return character < 0x10000 ? classes[character] : HARD;
}

static bool is_thousands_group(Text text, const uint8_t *classes, size_t start) {
    for (size_t index = start; index < start + 3; index++)
        if (class_at(text, classes, index) != DIGIT) return false;
    return class_at(text, classes, start + 3) != DIGIT;
}

/* Marks a character that may not be PLAIN, and perhaps its neighbours. Returns false if UNSURE. */
INLINE bool mark_character(Text text, const uint8_t *classes, size_t index, uint8_t *marks) {
    int here = class_at(text, classes, index);
    if (here == PLAIN || here == WIDE_COMMA) return true;
    int before = class_at(text, classes, index - 1), after = class_at(text, classes, index + 1);
    bool follows_run = before == LETTER || before == DIGIT;
    bool amid_digits = before == DIGIT && after == DIGIT;
    switch (here) {
    case BLANK:
        marks[index] = SPACE;
        if (index + 1 < text.length) marks[index + 1] = CUT;
        break;
    case DIGIT:
        if (before == WIDE_COMMA && class_at(text, classes, index - 2) == DIGIT)
            marks[index - 1] = marks[index] = CUT;
        /* fall through */
    case LETTER:
        if (follows_run) marks[index] = JOIN;
        break;
    case POINT:
        if (amid_digits) marks[index] = marks[index + 1] = JOIN;
        if (after == LETTER && before != BLANK &&
            (follows_run || character_at(text, index - 1) < 0x80))
            marks[index] = UNSURE; /* a host name, perhaps */
        break;
    case COMMA:
        if (amid_digits && is_thousands_group(text, classes, index + 1))
            marks[index] = marks[index + 1] = JOIN;
        break;
    case PERCENT:
        if (before == DIGIT) marks[index] = JOIN;
        break;
    case COLON:
        if (after != BLANK && character_at(text, index + 1) == '/') marks[index] = UNSURE;
        break;
    default: marks[index] = UNSURE;
    }
    return marks[index] != UNSURE;
}

/* Whether a character is among the commonest that need no look in the table: Han, and ，、。“”. */
INLINE bool is_common(uint16_t code) {
    return ((uint16_t)(code - 0x4E00) < 0x5200) | (code == 0xFF0C) |
           ((uint16_t)(code - 0x3001) < 2) | ((code | 1) == 0x201D);
}

bool mark_plain(Text text, const uint8_t classes[0x10000], uint8_t *marks) {
    if (!text.length) return true;
    memset(marks, FREE, text.length);
    marks[0] = CUT;
    bool is_sure = true;
    if (text.width != 2) {
        for (size_t index = 0; index < text.length; index++)
            is_sure &= mark_character(text, classes, index, marks);
        return is_sure;
    }
    const uint16_t *codes = text.data;
    for (size_t block = 0; block < text.length; block += BLOCK) {
        size_t count = MIN(BLOCK, text.length - block);
        uint8_t are_common[BLOCK], *flag = are_common, *end = flag + count;
        for (size_t at = 0; at < count; at++) are_common[at] = is_common(codes[block + at]);
        while ((flag = memchr(flag, false, (size_t)(end - flag))))
            for (; flag < end && !*flag; flag++)
                is_sure &= mark_character((Text){codes, 2, text.length}, classes,
                                          block + (size_t)(flag - are_common), marks);
    }
    return is_sure;
}
