/* The Python type WordSplitter, which cuts a whole text into words in one call. See interface.py.
 */
#include "binding.h"

enum { LONGEST_TEXT = 1 << 15 }; /* which bounds the memory */

typedef struct {
    PyObject_HEAD
    PyObject *arguments; /* keeps the rest alive */
    PyObject *decoder, *network, *settle;
    const uint8_t *classes;
    int is_technical;
    Py_ssize_t longest_row;
} WordSplitterObject;

/* Leaves what the classes do not settle to the patterns, in Python. */
static bool mark(const WordSplitterObject *self, PyObject *string, uint8_t *marks) {
    Text text = text_of(string);
    if (!mark_plain(text, self->classes, marks)) {
        PyObject *copy = PyByteArray_FromStringAndSize((char *)marks, (Py_ssize_t)text.length);
        PyObject *result =
            copy ? PyObject_CallFunctionObjArgs(self->settle, string, copy, NULL) : NULL;
        bool is_settled = result && require((size_t)PyByteArray_GET_SIZE(copy) == text.length,
                                            "the marks do not fit the text");
        if (is_settled) memcpy(marks, PyByteArray_AS_STRING(copy), text.length);
        Py_XDECREF(result);
        Py_XDECREF(copy);
        if (!is_settled) return false;
    }
    if (self->is_technical) mark_technical(text, marks);
    return true;
}

/* Whether white space comes so often that no row needs to be decoded a stretch at a time. */
static bool has_short_rows(const uint8_t *marks, size_t length, size_t longest) {
    for (size_t start = 0; length - start > longest;) {
        const uint8_t *space = memchr(marks + start, SPACE, longest + 1);
        if (!space) return false;
        start = (size_t)(space - marks) + 1;
    }
    return true;
}

static PyObject *cut(PyObject *object, PyObject *string, bool is_weighed, Result result) {
    const WordSplitterObject *self = (WordSplitterObject *)object;
    if (!PyUnicode_Check(string) || PyUnicode_GET_LENGTH(string) > LONGEST_TEXT) Py_RETURN_NONE;
    Scratch scratch;
    uint8_t *marks = scratch_take(&scratch, text_of(string).length);
    if (!marks) return PyErr_NoMemory();
    PyObject *made =
        !mark(self, string, marks) ? NULL
        : has_short_rows(marks, text_of(string).length, (size_t)self->longest_row)
            ? decode_text(self->decoder, self->network, string, marks, is_weighed, result)
            : Py_NewRef(Py_None);
    scratch_free(&scratch);
    return made;
}

static PyObject *split(PyObject *self, PyObject *string) {
    return cut(self, string, false, (Result){.make = list_strings});
}

static PyObject *split_with_spaces(PyObject *self, PyObject *string) {
    return cut(self, string, false, (Result){true, NULL, list_strings});
}

static PyObject *split_for_search(PyObject *self, PyObject *const *arguments, Py_ssize_t count) {
    WordLists lists;
    if (!require(count == 2, "expected a text and a word list") ||
        !read_word_lists(arguments + 1, 1, &lists))
        return NULL;
    return cut(self, arguments[0], false, (Result){true, &lists, list_strings});
}

static PyObject *records(PyObject *self, PyObject *const *arguments, Py_ssize_t count) {
    if (!require(count == 2, "expected a text and whether to weigh")) return NULL;
    return cut(self, arguments[0], arguments[1] == Py_True, (Result){.make = pack_records});
}

static PyObject *word_splitter_new(PyTypeObject *type, PyObject *arguments,
                                   PyObject *Py_UNUSED(keywords)) {
    WordSplitterObject *self = (WordSplitterObject *)type->tp_alloc(type, 0);
    if (!self) return NULL;
    self->arguments = Py_NewRef(arguments);
    Py_ssize_t size;
    if (!PyArg_ParseTuple(arguments, "y#OO!O!pn", &self->classes, &size, &self->settle,
                          &DecoderType, &self->decoder, &NetworkType, &self->network,
                          &self->is_technical, &self->longest_row) ||
        !require(size == 0x10000, "the classes do not cover the first plane") ||
        !network_fits(self->decoder, self->network, false))
        Py_CLEAR(self);
    return (PyObject *)self;
}

static void word_splitter_dealloc(PyObject *self) {
    Py_DECREF(((WordSplitterObject *)self)->arguments);
    Py_TYPE(self)->tp_free(self);
}

static PyMethodDef word_splitter_methods[] = {
    {"records", FAST_CALL(records), METH_FASTCALL, NULL},
    {"split", split, METH_O, NULL},
    {"split_for_search", FAST_CALL(split_for_search), METH_FASTCALL, NULL},
    {"split_with_spaces", split_with_spaces, METH_O, NULL},
    {0},
};

PyTypeObject WordSplitterType = {
    .ob_base = {PyObject_HEAD_INIT(NULL) 0},
    .tp_name = "_seqlabel_kernel.WordSplitter",
    .tp_basicsize = sizeof(WordSplitterObject),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = word_splitter_new,
    .tp_dealloc = word_splitter_dealloc,
    .tp_methods = word_splitter_methods,
};
