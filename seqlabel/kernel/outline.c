/* The headings, paragraphs, code blocks and tables of a text. text/outline.py has the rules. */
#include "outline.h"

bool add_piece(Pieces *pieces, Piece piece) {
    if (pieces->count == pieces->capacity) {
        size_t capacity = 2 * pieces->capacity + 64;
        Piece *items = realloc(pieces->items, capacity * sizeof *items);
        if (!items) return false;
        *pieces = (Pieces){items, pieces->count, capacity};
    }
    pieces->items[pieces->count++] = piece;
    return true;
}

Line line_after(const Paragraph *block, size_t index) {
    if (index == block->text.length) return (Line){.start = index, .end = index};
    Scan scan = {0};
    size_t start = skip_spaces(block, index);
    size_t end = scan_from(&scan, match_line_ends, block->text, start);
    while (end > start && is_space(kind_at(block, end - 1))) end--;
    return (Line){.start = start, .end = end};
}

/* A marker is read only where it may be one that the outline cares about. */
static Line marked_line_after(const Paragraph *block, size_t index) {
    Line line = line_after(block, index);
    static const bool is_marking[0x100] = {
        ['#'] = 1, ['|'] = 1, ['>'] = 1, ['b'] = 1, ['-'] = 1, ['='] = 1,
        ['~'] = 1, ['*'] = 1, ['_'] = 1, ['^'] = 1, ['+'] = 1, ['`'] = 1,
    };
    bool may_matter = is_marking[(uint8_t)kind_at(block, line.start)];
    return may_matter ? line_of(block, line.start, line.end) : line;
}

INLINE bool is_indented(const Paragraph *block, Line line) {
    return kind_at(block, line.start - 1) == ' ';
}

/* The end of the heading with a rule that a block begins with, or 0. */
static size_t ruled_heading_end(const Paragraph *block, Line first, Line second) {
    bool has_overline = first.marker == RULE;
    Line title = has_overline ? second : first;
    Line rule = has_overline ? marked_line_after(block, second.end) : second;
    if (rule.marker != RULE || rule.indent || is_indented(block, first) ||
        (RULE <= title.marker && title.marker <= BULLET))
        return 0;
    char symbol = kind_at(block, rule.start);
    bool is_markdown = !has_overline && (symbol == '=' || symbol == '-');
    return is_markdown || rule.end - rule.start >= title.end - title.start ? rule.end : 0;
}

static bool is_delimiter_row(const Paragraph *block, Line line) {
    bool has_bar = false;
    for (size_t index = line.start; index < line.end; index++) {
        char kind = kind_at(block, index);
        if (!strchr("-|: ", kind)) return false;
        has_bar |= kind == '|';
    }
    return has_bar && kind_at(block, line.start) != '|';
}

static ElementKind kind_of(const Paragraph *block, Line line) {
    if (line.indent) return PARAGRAPH_ELEMENT;
    if (line.marker == HEADING && !is_indented(block, line)) return HEADING_ELEMENT;
    return line.marker == TABLE ? TABLE_ELEMENT : PARAGRAPH_ELEMENT;
}

/* `block` is the text up to the block's end. */
static bool divide(const Paragraph *block, size_t start, Pieces *elements) {
    Line line = marked_line_after(block, start), second = marked_line_after(block, line.end);
    size_t first = elements->count, end = ruled_heading_end(block, line, second);
    if (end) {
        if (!add_piece(elements, (Piece){start, end, HEADING_ELEMENT})) return false;
        line = marked_line_after(block, end);
    } else if (is_delimiter_row(block, second)) {
        return add_piece(elements, (Piece){start, block->text.length, TABLE_ELEMENT});
    }
    for (; line.start < line.end;
         line = line.start == start ? second : marked_line_after(block, line.end)) {
        ElementKind kind = kind_of(block, line);
        Piece *last = elements->count > first ? elements->items + elements->count - 1 : NULL;
        if (last && last->kind == (int)kind && kind != HEADING_ELEMENT)
            last->end = line.end;
        else if (!add_piece(elements, (Piece){line.start, line.end, kind}))
            return false;
    }
    return true;
}

bool find_outline(const Paragraph *whole, Pieces *elements) {
    for (Block block = {0}; next_block(whole, false, &block);) {
        const Paragraph own = prefix_of(whole, block.end);
        if (!(block.is_code ? add_piece(elements, (Piece){block.start, block.end, CODE_ELEMENT})
                            : divide(&own, block.start, elements)))
            return false;
    }
    return true;
}
