/* The Python type WordList. See interface.py. */
#include "binding.h"

typedef struct {
    PyObject_HEAD
    WordList list;
    PyObject *trie; /* keeps it alive */
    Loans loans;
} WordListObject;

static bool read_word_list(WordListObject *self, PyObject *arguments) {
    WordList *list = &self->list;
    PyObject *trie, *table, *frequencies;
    int is_added;
    size_t count = ANY;
    if (!PyArg_ParseTuple(arguments, "O!OIIOp", &TrieType, &trie, &table, &list->shift, &list->mask,
                          &frequencies, &is_added) ||
        !(list->table = borrow(&self->loans, table, UINT32, false, 1, (size_t[]){CODE_POINTS})) ||
        !(list->frequencies = borrow(&self->loans, frequencies, FLOAT64, false, 1, &count)) ||
        !require(list->shift < 32, "the shift is too great"))
        return false;
    self->trie = Py_NewRef(trie);
    list->trie = &((TrieObject *)trie)->trie;
    list->is_added = is_added;
    return require(MIN(list->trie->max_value >> list->shift, list->mask) < count,
                   "a word has no frequency");
}

static PyObject *word_list_new(PyTypeObject *type, PyObject *arguments,
                               PyObject *Py_UNUSED(keywords)) {
    WordListObject *self = (WordListObject *)type->tp_alloc(type, 0);
    if (self && !read_word_list(self, arguments)) Py_CLEAR(self);
    return (PyObject *)self;
}

static void word_list_dealloc(PyObject *self) {
    release_buffers(&((WordListObject *)self)->loans);
    Py_XDECREF(((WordListObject *)self)->trie);
    Py_TYPE(self)->tp_free(self);
}

PyTypeObject WordListType = {
    .ob_base = {PyObject_HEAD_INIT(NULL) 0},
    .tp_name = "_seqlabel_kernel.WordList",
    .tp_basicsize = sizeof(WordListObject),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = word_list_new,
    .tp_dealloc = word_list_dealloc,
};

bool read_word_lists(PyObject *const *arguments, Py_ssize_t count, WordLists *lists) {
    bool fit = count <= (Py_ssize_t)Py_ARRAY_LENGTH(lists->each);
    for (lists->count = 0; fit && (Py_ssize_t)lists->count < count; lists->count++)
        if ((fit = Py_IS_TYPE(arguments[lists->count], &WordListType)))
            lists->each[lists->count] = &((WordListObject *)arguments[lists->count])->list;
    return require(fit, "expected a few word lists");
}
