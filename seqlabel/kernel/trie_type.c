/* The Python type Trie. See interface.py. */
#include "binding.h"

static bool borrow_unsigned(Loans *loans, PyObject *array, size_t *count, Text *out) {
    const void *data = borrow(loans, array, UNSIGNED, false, 1, count);
    if (data) *out = (Text){data, (int)loans->views[loans->count - 1].itemsize, *count};
    return data;
}

static PyObject *trie_new(PyTypeObject *type, PyObject *arguments, PyObject *Py_UNUSED(keywords)) {
    PyObject *steps, *codes, *values;
    TrieObject *self = NULL, *bigrams = NULL;
    if (!PyArg_ParseTuple(arguments, "OOO|O!", &steps, &codes, &values, &TrieType, &bigrams))
        return NULL;
    Loans loans = {.count = 0};
    size_t count = ANY;
    StoredTrie stored;
    if (borrow_unsigned(&loans, steps, &count, &stored.steps) &&
        borrow_unsigned(&loans, codes, &count, &stored.codes) &&
        borrow_unsigned(&loans, values, &count, &stored.values) &&
        (self = (TrieObject *)type->tp_alloc(type, 0))) {
        TrieStatus status = trie_build(&self->trie, stored, bigrams ? &bigrams->trie : NULL);
        if (status == TRIE_NO_MEMORY) PyErr_NoMemory();
        require(status != TRIE_NOT_A_TREE, "the nodes are not a tree of characters");
        if (status != TRIE_OK) Py_CLEAR(self);
    }
    release_buffers(&loans);
    return (PyObject *)self;
}

static void trie_dealloc(PyObject *self) {
    trie_free(&((TrieObject *)self)->trie);
    Py_TYPE(self)->tp_free(self);
}

static bool append(PyObject *triples, size_t start, size_t length, uint32_t value) {
    Py_ssize_t size = PyByteArray_GET_SIZE(triples);
    uint32_t triple[3] = {(uint32_t)start, (uint32_t)length, value};
    if (PyByteArray_Resize(triples, size + (Py_ssize_t)sizeof triple) < 0) return false;
    memcpy(PyByteArray_AS_STRING(triples) + size, triple, sizeof triple);
    return true;
}

static bool append_all(PyObject *triples, const Trie *trie, const uint32_t *codes, size_t length) {
    for (size_t start = 0; start < length; start++) {
        uint32_t value = trie_single(trie, codes[start]);
        if (value && !append(triples, start, 1, value)) return false;
    }
    for (size_t block = 0; block < length; block += BLOCK) {
        Walk walk;
        walk_begin(&walk, trie, codes + block, MIN(BLOCK, length - block), length - block);
        while (walk.active) {
            walk_step(&walk);
            for (size_t match = 0; match < walk.found; match++)
                if (!append(triples, block + walk.found_start[match], walk.length,
                            walk.found_value[match]))
                    return false;
        }
    }
    return true;
}

static PyObject *trie_matches(PyObject *self, PyObject *arguments) {
    PyObject *string;
    if (!PyArg_ParseTuple(arguments, "U", &string)) return NULL;
    size_t length = text_of(string).length;
    if (!require(length <= UINT32_MAX, "the text is too long")) return NULL;
    Py_UCS4 *codes = PyUnicode_AsUCS4Copy(string);
    PyObject *triples = codes ? PyByteArray_FromStringAndSize(NULL, 0) : NULL;
    if (triples && !append_all(triples, &((TrieObject *)self)->trie, codes, length))
        Py_CLEAR(triples);
    PyMem_Free(codes);
    return triples;
}

static PyMethodDef trie_methods[] = {{"matches", trie_matches, METH_VARARGS, NULL}, {0}};

PyTypeObject TrieType = {
    .ob_base = {PyObject_HEAD_INIT(NULL) 0},
    .tp_name = "_seqlabel_kernel.Trie",
    .tp_basicsize = sizeof(TrieObject),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = trie_new,
    .tp_dealloc = trie_dealloc,
    .tp_methods = trie_methods,
};
