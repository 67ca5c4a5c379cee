/* The Python type Splitter. See interface.py. */
#include "binding.h"
#include "sketch.h"

typedef struct {
    PyObject_HEAD
    const Network *network;
    PyObject *arguments; /* keeps the tables alive */
    const char *classes;
    Geometry geometry;
    const int8_t *screen;              /* NULL where the network weighs every gap */
    double margins[2], least_unmarked; /* log-odds; the margins without an end mark and with one */
    double blend;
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

/* The gaps of a paragraph in order, of both kinds. */
typedef struct {
    size_t marked, unmarked; /* the next of each, or 0 */
    Search marked_search, unmarked_search;
} Gaps;

INLINE size_t take_gap(Gaps *gaps, const Paragraph *paragraph, const Paragraph *sketched,
                       bool *is_marked) {
    size_t gap = MIN(gaps->marked - 1, gaps->unmarked - 1) + 1; /* 0 wraps round, to come last */
    if (!gap) return 0;
    if ((*is_marked = gap == gaps->marked))
        gaps->marked = next_gap(paragraph, &gaps->marked_search);
    if (gap == gaps->unmarked) gaps->unmarked = next_unmarked_gap(sketched, &gaps->unmarked_search);
    return gap;
}

/* Gaps whose odds are known, or are waiting for the network. */
typedef struct {
    size_t gaps[BLOCK + 1], count;
    double odds[BLOCK + 1], least[BLOCK + 1];
    size_t doubtful[BLOCK], places[BLOCK], doubtful_count;
} Batch;

/* Returns whether the paragraph has no more gaps. */
static bool fill(const SplitterObject *self, const Paragraph *paragraph, Gaps *gaps,
                 size_t marker_end, double least_odds, Batch *batch) {
    const Paragraph sketched = {paragraph->text, self->geometry.sketch};
    batch->count = batch->doubtful_count = 0;
    size_t capacity = BLOCK / self->network->size;
    for (size_t room; (room = MIN(capacity - batch->doubtful_count, BLOCK - batch->count));) {
        /* The gaps are found, screened and sorted in loops of their own, so that the screen's
         * cache misses overlap. */
        size_t found[BLOCK], count = 0;
        bool is_marked[BLOCK];
        double odds[BLOCK];
        while (count < room &&
               (found[count] = take_gap(gaps, paragraph, &sketched, is_marked + count)))
            count += found[count] > marker_end;
        if (self->screen)
            screen_gaps(&sketched, self->screen, found, count, odds);
        else
            memset(odds, 0, count * sizeof *odds);

        const double least[] = {
            least_odds > self->least_unmarked ? least_odds : self->least_unmarked, least_odds};
        for (size_t index = 0; index < count; index++) {
            bool is_doubtful = fabs(odds[index]) < self->margins[is_marked[index]];
            batch->doubtful[batch->doubtful_count] = batch->gaps[batch->count] = found[index];
            batch->places[batch->doubtful_count] = batch->count;
            batch->odds[batch->count] = odds[index];
            batch->least[batch->count] = least[is_marked[index]];
            batch->doubtful_count += is_doubtful;
            batch->count += is_doubtful | !(odds[index] < least[is_marked[index]]);
        }
        if (count < room) return true;
    }
    return false;
}

static bool cut_block(const SplitterObject *self, Text text, Block block, double least_odds,
                      int16_t **sums, Pieces *pieces) {
    text.data = (const char *)text.data + block.start * (size_t)text.width;
    text.length = block.end - block.start;
    const Paragraph paragraph = {text, self->classes}, sketched = {text, self->geometry.sketch};
    Gaps gaps = {0};
    size_t start = 0, marker_end = 0;
    if (!block.is_code) gaps.marked = next_gap(&paragraph, &gaps.marked_search);
    if (!block.is_code && sketched.kinds) {
        gaps.unmarked = next_unmarked_gap(&sketched, &gaps.unmarked_search);
        bool is_word = is_letter(kind_at(&sketched, 0)) && is_letter(kind_at(&sketched, 1));
        if (!is_word) marker_end = line_from(&sketched, 0).body;
    }
    for (bool is_last = false; !is_last;) {
        Batch batch;
        if ((is_last = fill(self, &paragraph, &gaps, marker_end, least_odds, &batch))) {
            batch.gaps[batch.count] = text.length;
            batch.odds[batch.count] = batch.least[batch.count] = INFINITY;
            batch.count++;
        }
        double odds[BLOCK];
        if (batch.doubtful_count) {
            const Network *network = self->network;
            if (!*sums) *sums = malloc(BLOCK / network->size * network->hidden * sizeof **sums);
            if (!*sums) return false;
            network_weigh_gaps(network, &paragraph, self->geometry, batch.doubtful,
                               batch.doubtful_count, *sums, odds);
        }
        for (size_t index = 0; index < batch.doubtful_count; index++) {
            double *own = batch.odds + batch.places[index];
            *own = (1 - self->blend) * odds[index] + self->blend * *own;
        }
        if (!reserve(pieces, batch.count)) return false;
        for (size_t index = 0; index < batch.count; index++) {
            if (batch.odds[index] < batch.least[index]) continue;
            pieces->items[pieces->count++] =
                (Piece){(int64_t)(block.start + skip_spaces(&paragraph, start)),
                        (int64_t)(block.start + batch.gaps[index]), batch.odds[index]};
            start = batch.gaps[index];
        }
    }
    return true;
}

/* The arguments are a text, whether lines end paragraphs, and the least log-odds to cut at. */
static bool cut(const SplitterObject *self, PyObject *const *arguments, Py_ssize_t count,
                Pieces *pieces) {
    if (count != 3 || !PyUnicode_Check(arguments[0]) || !PyBool_Check(arguments[1])) {
        PyErr_SetString(PyExc_TypeError, "expected a str, a bool and a float");
        return false;
    }
    bool split_lines = arguments[1] == Py_True;
    double least_odds = PyFloat_AsDouble(arguments[2]);
    if (least_odds == -1 && PyErr_Occurred()) return false;
    Text text = text_of(arguments[0]);
    const Paragraph whole = {text, self->geometry.sketch ? self->geometry.sketch : self->classes};

    PyThreadState *thread = text.length >= 16 * LONG_TEXT ? PyEval_SaveThread() : NULL;
    int16_t *sums = NULL;
    bool has_memory = true;
    for (Block block = {0}; has_memory && next_block(&whole, split_lines, &block);)
        has_memory = cut_block(self, text, block, least_odds, &sums, pieces);
    free(sums);
    if (thread) PyEval_RestoreThread(thread);
    if (!has_memory) PyErr_NoMemory();
    return has_memory;
}

static PyObject *split(PyObject *self, PyObject *const *arguments, Py_ssize_t count) {
    Pieces pieces = {0};
    PyObject *list = NULL;
    if (cut((SplitterObject *)self, arguments, count, &pieces))
        list = PyList_New((Py_ssize_t)pieces.count);
    for (size_t index = 0; list && index < pieces.count; index++) {
        Piece piece = pieces.items[index];
        PyObject *sentence =
            PyUnicode_Substring(arguments[0], (Py_ssize_t)piece.start, (Py_ssize_t)piece.end);
        if (sentence)
            PyList_SET_ITEM(list, (Py_ssize_t)index, sentence);
        else
            Py_CLEAR(list);
    }
    free(pieces.items);
    return list;
}

static PyObject *list_pieces(PyObject *self, PyObject *const *arguments, Py_ssize_t count) {
    Pieces pieces = {0};
    PyObject *records = NULL;
    if (cut((SplitterObject *)self, arguments, count, &pieces))
        records = PyBytes_FromStringAndSize((char *)pieces.items,
                                            (Py_ssize_t)(pieces.count * sizeof(Piece)));
    free(pieces.items);
    return records;
}

static PyObject *list_records(PyObject *self, PyObject *const *arguments, Py_ssize_t count) {
    Pieces pieces = {0};
    PyObject *bytes = NULL;
    if (cut((SplitterObject *)self, arguments, count, &pieces))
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
    PyObject *object;
    const char *classes, *sketch = NULL, *screen = NULL;
    Py_ssize_t class_count, sketch_count = 0, screen_count = 0, before;
    int has_opener;
    double margin = 0, marked_margin = 0, blend = 0, least_unmarked = 0;
    if (!PyArg_ParseTuple(arguments, "O!y#np|y#y#dddd", &NetworkType, &object, &classes,
                          &class_count, &before, &has_opener, &sketch, &sketch_count, &screen,
                          &screen_count, &margin, &marked_margin, &blend, &least_unmarked))
        return NULL;
    const Network *network = &((NetworkObject *)object)->network;
    if (!require(class_count == CLASSIFIED && (!sketch_count || sketch_count == CLASSIFIED),
                 "the classes do not cover two planes") ||
        !require(!screen_count || (sketch_count && screen_count == SCREEN_WEIGHTS),
                 "the screen does not have a weight for each hash") ||
        !require(before >= 1 && (size_t)before + (size_t)has_opener <= network->size,
                 "the window does not fit the network") ||
        !require(network->tags == 2 && reads_only(network, true), "the network is not for gaps"))
        return NULL;
    SplitterObject *self = (SplitterObject *)type->tp_alloc(type, 0);
    if (self) {
        self->network = network;
        self->arguments = Py_NewRef(arguments);
        self->classes = classes;
        self->geometry = (Geometry){(size_t)before, has_opener, sketch_count ? sketch : NULL};
        self->screen = screen_count ? (const int8_t *)screen : NULL;
        self->margins[false] = screen_count ? margin : INFINITY;
        self->margins[true] = screen_count ? marked_margin : INFINITY;
        self->blend = screen_count ? blend : 0;
        self->least_unmarked = least_unmarked;
    }
    return (PyObject *)self;
}

static void splitter_dealloc(PyObject *self) {
    Py_DECREF(((SplitterObject *)self)->arguments);
    Py_TYPE(self)->tp_free(self);
}

static PyMethodDef splitter_methods[] = {
    {"split", FAST_CALL(split), METH_FASTCALL, NULL},
    {"pieces", FAST_CALL(list_pieces), METH_FASTCALL, NULL},
    {"records", FAST_CALL(list_records), METH_FASTCALL, NULL},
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
