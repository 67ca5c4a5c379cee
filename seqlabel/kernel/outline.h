/* What outline.c, headings.c and within.c offer to packer.c. */
#ifndef SEQLABEL_OUTLINE_H
#define SEQLABEL_OUTLINE_H

#include "binding.h"
#include "sketch.h"

typedef enum { PARAGRAPH_ELEMENT, CODE_ELEMENT, TABLE_ELEMENT, HEADING_ELEMENT } ElementKind;

/* An element of an outline, or a sentence or line of one. It has no outer white space. */
typedef struct {
    size_t start, end;
    int kind;
} Piece;

/* It starts as zeros, and its items are to be freed. */
typedef struct {
    Piece *items;
    size_t count, capacity;
} Pieces;

/* These two return false if memory runs out. */
bool add_piece(Pieces *pieces, Piece piece);
bool find_outline(const Paragraph *whole, Pieces *elements);

/* The bounds of the first line from `index` on that is not blank: empty if there is none. */
Line line_after(const Paragraph *block, size_t index);

typedef struct {
    PyObject *read;   /* gives the level and the title of a heading that is not a plain one */
    PyObject *titles; /* a tuple, the outermost first */
    uint64_t levels;  /* a bit for each title */
} Headings;

/* On failure the titles are NULL, and an exception is set. */
bool enter_heading(Headings *path, PyObject *string, Piece heading);

/* The end of a passage within the sentence [floor, stop), or 0 if it takes further rules. */
size_t plain_cut(Text text, size_t size, size_t start, size_t floor, size_t stop);

#endif
