/* What the files that find and describe the gaps between sentences share. */
#ifndef SEQLABEL_SKETCH_H
#define SEQLABEL_SKETCH_H

#include "scan.h"

enum { CLASSIFIED = 0x20000 };

/* A text, and a table with a byte for each character: its class (text/gaps.py), or its byte in a
 * sketch (text/markup.py). The two agree on white space. */
typedef struct {
    Text text;
    const char *kinds; /* [CLASSIFIED] */
} Paragraph;

/* Past the table lie Han characters, and then tags, which are of a kind with the zero-width joiner.
 */
INLINE char kind_within(const Paragraph *paragraph, size_t index) {
    uint32_t code = character_at(paragraph->text, index);
    return paragraph->kinds[code < CLASSIFIED ? code : code < 0xE0000 ? FIRST_HAN : 0x200D];
}

/* 0 outside the paragraph: an index before the start wraps round. */
INLINE char kind_at(const Paragraph *paragraph, size_t index) {
    return index < paragraph->text.length ? kind_within(paragraph, index) : 0;
}

#define WITH_WIDTH(paragraph, width)                                                               \
    &(Paragraph){{(paragraph)->text.data, width, (paragraph)->text.length}, (paragraph)->kinds}

/* Calls an inline function. Each width gets a copy of its own, in which it is a constant. */
#define BY_WIDTH(function, paragraph, ...)                                                         \
    ((paragraph)->text.width == 1   ? function(WITH_WIDTH(paragraph, 1), __VA_ARGS__)              \
     : (paragraph)->text.width == 2 ? function(WITH_WIDTH(paragraph, 2), __VA_ARGS__)              \
                                    : function(WITH_WIDTH(paragraph, 4), __VA_ARGS__))

INLINE Paragraph prefix_of(const Paragraph *paragraph, size_t length) {
    Paragraph prefix = *paragraph;
    prefix.text.length = MIN(length, prefix.text.length);
    return prefix;
}

INLINE bool is_line_end(char kind) { return kind == 'r' || kind == 'n'; }
INLINE bool is_space(char kind) { return kind == ' ' || is_line_end(kind) || kind == 'p'; }
INLINE bool is_letter(char kind) { return (kind | 0x20) == 'a'; }
INLINE bool is_han(char kind) { return kind == 'h' || kind == 'N'; }

INLINE size_t skip_all(const Paragraph *paragraph, size_t index, char kind) {
    while (kind_at(paragraph, index) == kind) index++;
    return index;
}

INLINE size_t skip_spaces(const Paragraph *paragraph, size_t index) {
    while (is_space(kind_at(paragraph, index))) index++;
    return index;
}

/* ---- markup.c */

enum { MAX_LINE = 160 };

#define IS_LINE_END(type, codes)                                                                   \
    (uint8_t)(IS_WITHIN(type, *(codes), '\n', 1) + IS_WITHIN(type, *(codes), '\r', 1) +            \
              (sizeof(type) > 1) * IS_WITHIN(type, *(codes), 0x2028, 2))

typedef enum {
    NO_MARKER,
    RULE,
    TABLE,
    HEADING,
    BULLET,
    NUMBER,
    LETTER,
    EMOJI,
    DIRECTIVE,
    LABEL,
    MARKERS
} Marker;

typedef struct {
    size_t start, end;
    bool is_code;
} Block;

typedef struct {
    size_t start, indent;
    Marker marker;
    size_t body, end;
} Line;

Matcher match_line_ends;
/* Finds the first block after `block`, if there is one. Only a sketch shows fences. */
bool next_block(const Paragraph *whole, bool split_lines, Block *block);
Line line_of(const Paragraph *paragraph, size_t start, size_t end);

/* ---- gaps.c, which reads classes */

/* How far a search for gaps has come. It starts as zeros. */
typedef struct {
    size_t position;
    Scan scan;
} Search;

/* Matches each end mark, and some other characters. */
Matcher match_marks;
/* 0 when there are no more. */
size_t next_gap(const Paragraph *paragraph, Search *search);
size_t opener_of(const Paragraph *paragraph, size_t gap);

/* ---- layout.c, which reads sketches */

enum { FACTS = 11, FACT_VALUES = 32 };

/* 0 when there are no more. */
size_t next_unmarked_gap(const Paragraph *paragraph, Search *search);
bool is_unspaced_gap(const Paragraph *paragraph, size_t gap);
Line line_from(const Paragraph *paragraph, size_t start);
Line line_to(const Paragraph *paragraph, size_t end);
/* Whether the gap is at a line end; if so, sets `*line` to the line after it. */
bool next_line(const Paragraph *paragraph, size_t gap, Line *line);
/* SIZE_MAX if none is open. */
size_t open_bracket(const Paragraph *paragraph, size_t gap);
void facts_of(const Paragraph *paragraph, size_t gap, size_t bracket, uint32_t facts[FACTS]);

/* ---- screen.c, which reads sketches */

enum { SCREEN_WEIGHTS = 3 * (1 << 13) + 2 * (1 << 16) };

void screen_gaps(const Paragraph *paragraph, const int8_t *weights, const size_t *gaps,
                 size_t count, double *odds);

/* ---- windows.c */

typedef struct {
    size_t before;
    bool has_opener;
    const char *sketch; /* the table of sketches if the gaps are those of structure, or NULL */
} Geometry;

/* The log-odds of gaps whose windows have at most BLOCK tokens in all. `sums` is [gap][hidden]. */
void network_weigh_gaps(const Network *network, const Paragraph *paragraph, Geometry geometry,
                        const size_t *gaps, size_t count, int16_t *sums, double *odds);

#endif
