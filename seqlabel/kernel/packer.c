/* Packs a text into passages of so many characters. chunking/packer.py has the rules, and
 * interface.py describes the two functions. */
#include "outline.h"

enum { ITEM, SURE, SENTENCE, LIKELY, RANKS };
static const double MARGIN = 2.0;

#define FAILED SIZE_MAX /* in place of an offset, with an exception set */

typedef struct {
    PyObject *string, *gaps, *cut_within;
    Headings path;
    Paragraph whole;
    size_t size, overlap;
    double min_logit;
    Pieces outline;
    struct {
        const Piece *element;
        Pieces pieces; /* the kind of each is the rank of the cut after it */
    } ranked[2];       /* the elements that were last cut, the latest first */
} Packer;

/* The first of the items that ends after `offset`, or else their count. */
static size_t first_past(const Pieces *elements, size_t offset) {
    size_t low = 0;
    for (size_t high = elements->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (elements->items[middle].end > offset)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static bool add_ranked(Pieces *pieces, size_t start, size_t end, int rank) {
    return add_piece(pieces, (Piece){start, end, rank}) || PyErr_NoMemory();
}

/* Adds the sentences from `start` to the end of `text`. The last has the rank ITEM. */
static bool add_sentences(const Packer *packer, const Paragraph *text, size_t start,
                          Pieces *pieces) {
    size_t stop = text->text.length, origin = start;
    PyObject *found = PyObject_CallFunction(
        packer->gaps, "N",
        PyUnicode_Substring(packer->string, (Py_ssize_t)start, (Py_ssize_t)stop));
    bool is_fine = found && require(PyBytes_Check(found), "the gaps are no bytes");
    struct {
        int64_t start, end;
        double logit;
    } gap;
    for (size_t at = sizeof gap; is_fine && at < (size_t)PyBytes_GET_SIZE(found);
         at += sizeof gap) {
        memcpy(&gap, PyBytes_AS_STRING(found) + at - sizeof gap, sizeof gap);
        size_t end = origin + (size_t)gap.end;
        if (!(is_fine = require(start < end && end < stop, "the gaps are out of order"))) break;
        int rank =
            SURE + (gap.logit < packer->min_logit + MARGIN) + (gap.logit < packer->min_logit);
        Line line;
        if (rank <= SENTENCE && next_line(text, end, &line) && line.marker) rank = ITEM;
        is_fine = add_ranked(pieces, start, end, rank);
        start = skip_spaces(text, end);
    }
    Py_XDECREF(found);
    return is_fine && add_ranked(pieces, start, stop, ITEM);
}

static bool precedes_blank_line(const Paragraph *text, size_t end) {
    end = skip_all(text, end, ' ');
    if (!is_line_end(kind_at(text, end))) return false;
    end += 1 + (kind_at(text, end) == 'r' && kind_at(text, end + 1) == 'n');
    return is_line_end(kind_at(text, skip_all(text, end, ' ')));
}

static bool add_lines(const Packer *packer, const Paragraph *text, const Piece *element,
                      Pieces *pieces) {
    for (Line line = {.end = element->start}; line.end < element->end;) {
        line = line_after(text, line.end);
        const Paragraph row = prefix_of(text, line.end);
        bool is_row = element->kind == TABLE_ELEMENT;
        bool is_item = is_row || line.end == element->end || precedes_blank_line(text, line.end);
        if (!(is_row && line.end - line.start > packer->size
                  ? add_sentences(packer, &row, line.start, pieces)
                  : add_ranked(pieces, line.start, line.end, is_item ? ITEM : SENTENCE)))
            return false;
    }
    return true;
}

/* An element's sentences or lines, which last until two others have been asked for; or NULL. */
static const Pieces *pieces_of(Packer *packer, const Piece *element) {
    if (packer->ranked[0].element == element) return &packer->ranked[0].pieces;
    const Piece *older = packer->ranked[1].element;
    Pieces spare = packer->ranked[1].pieces, *pieces = &packer->ranked[0].pieces;
    packer->ranked[1] = packer->ranked[0];
    packer->ranked[0].element = element;
    *pieces = spare;
    if (older == element) return pieces;
    pieces->count = 0;
    const Paragraph text = prefix_of(&packer->whole, element->end);
    bool has_lines = element->kind == CODE_ELEMENT || element->kind == TABLE_ELEMENT;
    return (has_lines ? add_lines(packer, &text, element, pieces)
                      : add_sentences(packer, &text, element->start, pieces))
               ? pieces
               : NULL;
}

/* Whether the pieces from `piece` up to a cut of this rank fit in a passage. */
static bool fit_alone(const Packer *packer, const Piece *piece, size_t start, int rank) {
    for (; piece->end - start <= packer->size; piece++)
        if (piece->kind <= rank) return true;
    return false;
}

static size_t cut_within(const Packer *packer, size_t start, size_t fresh, size_t floor,
                         size_t stop, size_t *following) {
    size_t plain =
        packer->overlap ? 0 : plain_cut(packer->whole.text, packer->size, start, floor, stop);
    if (plain) return *following = skip_spaces(&packer->whole, plain), plain;
    Py_ssize_t end, next;
    PyObject *pair = PyObject_CallFunction(packer->cut_within, "nnnn", start, fresh, floor, stop);
    bool is_fine = pair && require(PyTuple_Check(pair), "the cut is no tuple") &&
                   PyArg_ParseTuple(pair, "nn", &end, &next) &&
                   require(fresh < (size_t)end && (size_t)end < stop && start < (size_t)next &&
                               (size_t)next <= skip_spaces(&packer->whole, (size_t)end),
                           "the cut is outside the sentence");
    Py_XDECREF(pair);
    return is_fine ? (*following = (size_t)next, (size_t)end) : FAILED;
}

/* The end of a passage. If that is within a sentence, `*following` gets the next one's start. */
static size_t cut(Packer *packer, size_t first, size_t start, size_t fresh, size_t *following) {
    const Piece *elements = packer->outline.items;
    size_t size = packer->size, reach = start + size, over = first_past(&packer->outline, reach);
    if (over == packer->outline.count) return elements[over - 1].end;
    for (size_t index = over; index > first; index--)
        if (elements[index].kind == HEADING_ELEMENT && elements[index - 1].kind != HEADING_ELEMENT)
            return elements[index - 1].end;

    const Piece *element = elements + over;
    size_t end = over > first ? element[-1].end : fresh;
    bool has_text = over > first && element[-1].kind != HEADING_ELEMENT;
    if (has_text && 2 * (end - start) >= size) return end;
    bool is_solid = over > first && element->kind != PARAGRAPH_ELEMENT;
    if ((has_text || is_solid) && element->end - element->start <= size) return end;

    const Pieces *pieces = pieces_of(packer, element);
    if (!pieces) return FAILED;
    const Piece *next = pieces->items + first_past(pieces, end);
    for (int rank = ITEM; rank < RANKS; rank++) {
        for (const Piece *piece = next; piece->end <= reach; piece++)
            if (piece->kind <= rank) end = piece->end, next = piece + 1, has_text = true;
        if (has_text && (rank == SENTENCE || 2 * (end - start) >= size)) return end;
        bool may_end = has_text || (rank == SENTENCE && end > fresh);
        if (may_end && fit_alone(packer, next, next->start, rank)) return end;
    }
    return cut_within(packer, start, fresh, end, next->end, following);
}

/* Where the passage after [start, end) starts. */
static size_t next_start(Packer *packer, size_t start, size_t end) {
    size_t fresh = skip_spaces(&packer->whole, end);
    if (!packer->overlap || fresh == packer->whole.text.length) return fresh;
    const Piece *following = packer->outline.items + first_past(&packer->outline, fresh);
    if (following->kind == HEADING_ELEMENT) return fresh;
    size_t needed = following->end, least = end - MIN(packer->overlap, end - start - 1);
    const Pieces *pieces;
    if (needed > least + packer->size &&
        (following->kind == PARAGRAPH_ELEMENT || following->start < fresh)) {
        if (!(pieces = pieces_of(packer, following))) return FAILED;
        const Piece *piece = pieces->items + first_past(pieces, fresh);
        while (piece->kind > SENTENCE && piece->end <= fresh + packer->size) piece++;
        needed = piece->end;
    }
    if (needed > least + packer->size) least = needed - packer->size;
    if (least >= end) return fresh;

    const Piece *element = packer->outline.items + first_past(&packer->outline, least);
    if (element->start >= least) return element->start;
    if (element->kind == PARAGRAPH_ELEMENT || element == following) {
        if (!(pieces = pieces_of(packer, element))) return FAILED;
        size_t index = first_past(pieces, least);
        for (index += !index; index < pieces->count; index++) {
            const Piece *piece = pieces->items + index;
            if (piece->start >= end) return fresh;
            if (piece->start >= least && piece[-1].kind <= SENTENCE) return piece->start;
        }
    }
    return MIN(skip_spaces(&packer->whole, element->end), fresh);
}

/* `shape` has the class, the names of its six fields, and the label. */
static bool append_passage(PyObject *list, PyObject *shape[3], PyObject *string, size_t start,
                           size_t end, PyObject *headings) {
    PyTypeObject *type = (PyTypeObject *)shape[0];
    PyObject *passage = type->tp_alloc(type, 0);
    PyObject *values[] = {PyLong_FromSize_t(start),
                          PyLong_FromSize_t(end),
                          PyUnicode_Substring(string, (Py_ssize_t)start, (Py_ssize_t)end),
                          Py_NewRef(shape[2]),
                          Py_NewRef(Py_None),
                          Py_NewRef(headings)};
    bool is_fine = passage;
    for (size_t field = 0; field < Py_ARRAY_LENGTH(values); field++) {
        is_fine =
            is_fine && values[field] &&
            !PyObject_GenericSetAttr(passage, PyTuple_GET_ITEM(shape[1], field), values[field]);
        Py_XDECREF(values[field]);
    }
    is_fine = is_fine && !PyList_Append(list, passage);
    Py_XDECREF(passage);
    return is_fine;
}

static bool append_passages(Packer *packer, PyObject *shape[3], PyObject *list) {
    const Piece *elements = packer->outline.items;
    Headings *path = &packer->path;
    path->titles = PyTuple_New(0);
    size_t fresh = skip_spaces(&packer->whole, 0), start = fresh, entered = 0;
    while (path->titles && fresh < packer->whole.text.length) {
        size_t first = first_past(&packer->outline, fresh), following = FAILED;
        size_t end = cut(packer, first, start, fresh, &following);
        if (end == FAILED) break;
        for (; path->titles && entered < packer->outline.count && elements[entered].start < end;
             entered++) {
            if (elements[entered].kind == HEADING_ELEMENT)
                enter_heading(path, packer->string, elements[entered]);
            else if (entered >= first)
                break;
        }
        if (!path->titles || !append_passage(list, shape, packer->string, start, end, path->titles))
            break;
        if ((start = following == FAILED ? next_start(packer, start, end) : following) == FAILED)
            break;
        fresh = skip_spaces(&packer->whole, end);
    }
    Py_XDECREF(path->titles);
    return !PyErr_Occurred();
}

static bool read_outline(PyObject *string, PyObject *table, Paragraph *whole, Pieces *elements) {
    *whole = (Paragraph){text_of(string), PyBytes_AS_STRING(table)};
    return require(PyBytes_GET_SIZE(table) == CLASSIFIED, "the sketches do not cover two planes") &&
           (find_outline(whole, elements) || PyErr_NoMemory());
}

PyObject *pack_passages(PyObject *Py_UNUSED(module), PyObject *arguments) {
    Packer packer = {0};
    PyObject *table, *shape[3], *list = NULL;
    Py_ssize_t size, overlap;
    if (PyArg_ParseTuple(arguments, "USnndOOO(O!O!O)", &packer.string, &table, &size, &overlap,
                         &packer.min_logit, &packer.gaps, &packer.cut_within, &packer.path.read,
                         &PyType_Type, shape, &PyTuple_Type, shape + 1, shape + 2) &&
        require(0 <= overlap && overlap <= size, "the overlap does not fit the size") &&
        require(((PyTypeObject *)shape[0])->tp_new == PyBaseObject_Type.tp_new &&
                    PyTuple_GET_SIZE(shape[1]) == 6,
                "expected the six fields of a plain class") &&
        read_outline(packer.string, table, &packer.whole, &packer.outline)) {
        packer.size = (size_t)size;
        packer.overlap = (size_t)overlap;
        if ((list = PyList_New(0)) && !append_passages(&packer, shape, list)) Py_CLEAR(list);
    }
    free(packer.outline.items);
    free(packer.ranked[0].pieces.items);
    free(packer.ranked[1].pieces.items);
    return list;
}

PyObject *outline(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *string, *table, *bytes = NULL;
    Paragraph whole;
    Pieces elements = {0};
    if (PyArg_ParseTuple(arguments, "US", &string, &table) &&
        read_outline(string, table, &whole, &elements))
        bytes = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)(elements.count * sizeof(Record)));
    for (size_t index = 0; bytes && index < elements.count; index++) {
        Piece element = elements.items[index];
        ((Record *)PyBytes_AS_STRING(bytes))[index] =
            (Record){(int64_t)element.start, (int64_t)element.end, element.kind, 0, NAN};
    }
    free(elements.items);
    return bytes;
}
