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

/* Passes over the commonest Han characters, which are all PLAIN. */
INLINE size_t skip_han(Text text, size_t index) {
    const uint16_t *codes = text.data;
    while (text.width == 2 && index < text.length && codes[index] - 0x4E00u < 0x5200) index++;
    return index;
}

void mark_plain(Text text, const uint8_t classes[0x10000], uint8_t *marks) {
    if (!text.length) return;
    memset(marks, FREE, text.length);
    marks[0] = CUT;
    for (size_t index = 0; (index = skip_han(text, index)) < text.length; index++) {
        int here = class_at(text, classes, index);
        if (here == PLAIN) continue;
        int before = class_at(text, classes, index - 1), after = class_at(text, classes, index + 1);
        bool follows_run = before == LETTER || before == DIGIT;
        bool amid_digits = before == DIGIT && after == DIGIT;
        switch (here) {
        case BLANK:
            marks[index] = SPACE;
            if (index + 1 < text.length) marks[index + 1] = CUT;
            break;
        case LETTER:
        case DIGIT:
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
        case WIDE_COMMA:
            if (amid_digits) marks[index] = marks[index + 1] = CUT;
            break;
        case PERCENT:
            if (before == DIGIT) marks[index] = JOIN;
            break;
        case COLON:
            if (after != BLANK && character_at(text, index + 1) == '/') marks[index] = UNSURE;
            break;
        default: marks[index] = UNSURE;
        }
    }
}
