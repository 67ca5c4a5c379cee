/* The Python type Splitter. See interface.py. */
#include "binding.h"

typedef struct {
    PyObject_HEAD
    NetworkObject *network;
    PyObject *classes;
    Geometry geometry;
} SplitterObject;

/* A stretch of a paragraph up to a gap, or up to its end, where the odds are infinite. */
typedef struct {
    int64_t start, end;
    double odds;
} Piece;

typedef struct {
    Piece *items;
    size_t count, capacity;
} Pieces;

static bool reserve(Pieces *pieces, size_t more) {
    if (pieces->count + more <= pieces->capacity) return true;
    Piece *items = realloc(pieces->items, 2 * (pieces->count + more) * sizeof *items);
    if (items) *pieces = (Pieces){items, pieces->count, 2 * (pieces->count + more)};
    return items;
}

static bool cut_paragraph(const SplitterObject *self, const Paragraph *paragraph, size_t offset,
                          double least_odds, int16_t *sums, Pieces *pieces) {
    const Network *network = &self->network->network;
    size_t position = 0, start = 0, gaps[BLOCK + 1], batch = BLOCK / network->size;
    double odds[BLOCK + 1];
    for (bool is_last = false; !is_last;) {
        size_t count = 0;
        while (count < batch && (gaps[count] = next_gap(paragraph, &position))) count++;
        if (count) network_weigh_gaps(network, paragraph, self->geometry, gaps, count, sums, odds);
        if ((is_last = count < batch))
            gaps[count] = paragraph->text.length, odds[count++] = INFINITY;
        if (!reserve(pieces, count)) return false;
        for (size_t index = 0; index < count; index++) {
            if (odds[index] < least_odds) continue;
            while (start < gaps[index] && Py_UNICODE_ISSPACE(character_at(paragraph->text, start)))
                start++;
            pieces->items[pieces->count++] =
                (Piece){(int64_t)(offset + start), (int64_t)(offset + gaps[index]), odds[index]};
            start = gaps[index];
        }
    }
    return true;
}

/* The arguments are a text, whether lines end paragraphs, and the least log-odds to cut at. */
static bool cut(const SplitterObject *self, PyObject *arguments, PyObject **string,
                Pieces *pieces) {
    int split_lines;
    double least_odds;
    if (!PyArg_ParseTuple(arguments, "Upd", string, &split_lines, &least_odds)) return false;
    const Network *network = &self->network->network;
    const char *classes = PyBytes_AS_STRING(self->classes);
    Text text = text_of(*string);

    PyThreadState *thread = text.length >= 16 * LONG_TEXT ? PyEval_SaveThread() : NULL;
    int16_t *sums = malloc(BLOCK / network->size * network->hidden * sizeof *sums);
    bool has_memory = sums;
    for (size_t start, end = 0;
         has_memory && next_paragraph(text, classes, split_lines, &start, &end);) {
        const char *data = (const char *)text.data + start * (size_t)text.width;
        Paragraph paragraph = {{data, text.width, end - start}, classes};
        has_memory = cut_paragraph(self, &paragraph, start, least_odds, sums, pieces);
    }
    free(sums);
    if (thread) PyEval_RestoreThread(thread);
    if (!has_memory) PyErr_NoMemory();
    return has_memory;
}

static PyObject *split(PyObject *self, PyObject *arguments) {
    Pieces pieces = {0};
    PyObject *string, *list = NULL;
    if (cut((SplitterObject *)self, arguments, &string, &pieces))
        list = PyList_New((Py_ssize_t)pieces.count);
    for (size_t index = 0; list && index < pieces.count; index++) {
        Piece piece = pieces.items[index];
        PyObject *sentence =
            PyUnicode_Substring(string, (Py_ssize_t)piece.start, (Py_ssize_t)piece.end);
        if (sentence)
            PyList_SET_ITEM(list, (Py_ssize_t)index, sentence);
        else
            Py_CLEAR(list);
    }
    free(pieces.items);
    return list;
}

static PyObject *list_pieces(PyObject *self, PyObject *arguments) {
    Pieces pieces = {0};
    PyObject *string, *records = NULL;
    if (cut((SplitterObject *)self, arguments, &string, &pieces))
        records = PyBytes_FromStringAndSize((char *)pieces.items,
                                            (Py_ssize_t)(pieces.count * sizeof(Piece)));
    free(pieces.items);
    return records;
}

static PyObject *list_records(PyObject *self, PyObject *arguments) {
    Pieces pieces = {0};
    PyObject *string, *bytes = NULL;
    if (cut((SplitterObject *)self, arguments, &string, &pieces))
        bytes = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)(pieces.count * sizeof(Record)));
    for (size_t index = 0; bytes && index < pieces.count; index++) {
        Piece piece = pieces.items[index];
        ((Record *)PyBytes_AS_STRING(bytes))[index] =
            (Record){piece.start, piece.end, .score = 1 / (1 + exp(-piece.odds))};
    }
    free(pieces.items);
    return bytes;
}

static PyObject *splitter_new(PyTypeObject *type, PyObject *arguments,
                              PyObject *Py_UNUSED(keywords)) {
    PyObject *object, *classes;
    Py_ssize_t before;
    int has_opener;
    if (!PyArg_ParseTuple(arguments, "O!Snp", &NetworkType, &object, &classes, &before,
                          &has_opener))
        return NULL;
    const Network *network = &((NetworkObject *)object)->network;
    if (!require(PyBytes_GET_SIZE(classes) == CLASSIFIED, "the classes do not cover two planes") ||
        !require(before >= 1 && (size_t)before + (size_t)has_opener <= network->size,
                 "the window does not fit the network") ||
        !require(network->tags == 2 && reads_only(network, true), "the network is not for gaps"))
        return NULL;
    SplitterObject *self = (SplitterObject *)type->tp_alloc(type, 0);
    if (self) {
        self->network = (NetworkObject *)Py_NewRef(object);
        self->classes = Py_NewRef(classes);
        self->geometry = (Geometry){(size_t)before, has_opener};
    }
    return (PyObject *)self;
}

static void splitter_dealloc(PyObject *self) {
    Py_DECREF(((SplitterObject *)self)->network);
    Py_DECREF(((SplitterObject *)self)->classes);
    Py_TYPE(self)->tp_free(self);
}

static PyMethodDef splitter_methods[] = {
    {"split", split, METH_VARARGS, NULL},
    {"pieces", list_pieces, METH_VARARGS, NULL},
    {"records", list_records, METH_VARARGS, NULL},
    {0},
};

PyTypeObject SplitterType = {
    .ob_base = {PyObject_HEAD_INIT(NULL) 0},
    .tp_name = "_seqlabel_kernel.Splitter",
    .tp_basicsize = sizeof(SplitterObject),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = splitter_new,
    .tp_dealloc = splitter_dealloc,
    .tp_methods = splitter_methods,
};
