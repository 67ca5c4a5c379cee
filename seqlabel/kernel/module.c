/* The module's functions. interface.py describes them. */
#include "binding.h"

static PyObject *mark(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *string, *classes;
    if (!PyArg_ParseTuple(arguments, "US", &string, &classes) ||
        !require(PyBytes_GET_SIZE(classes) == 0x10000, "the classes do not cover the first plane"))
        return NULL;
    PyObject *marks = PyByteArray_FromStringAndSize(NULL, PyUnicode_GET_LENGTH(string));
    if (marks)
        mark_plain(text_of(string), (const uint8_t *)PyBytes_AS_STRING(classes),
                   (uint8_t *)PyByteArray_AS_STRING(marks));
    return marks;
}

static PyObject *tokens(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *string, *list = NULL;
    Py_buffer marks;
    if (!PyArg_ParseTuple(arguments, "Uy*", &string, &marks)) return NULL;
    if (require(marks.len == PyUnicode_GET_LENGTH(string), "the marks do not fit the text"))
        list = tokens_of(string, marks.buf);
    PyBuffer_Release(&marks);
    return list;
}

/* The arguments that the two recursions share, and the array that is to take their result. */
typedef struct {
    Loans loans;
    const double *values, *transitions;
    const int64_t *lengths;
    size_t units, tags, sequences;
    PyObject *out;
} Chain;

static bool read_chain(Chain *chain, PyObject *arguments) {
    PyObject *values, *lengths, *transitions;
    size_t shape[2] = {ANY, ANY};
    Loans *loans = &chain->loans;
    loans->count = 0;
    bool fits = PyArg_ParseTuple(arguments, "OOOO", &values, &lengths, &transitions, &chain->out) &&
                (chain->values = borrow(loans, values, FLOAT64, false, 2, shape)) &&
                require(shape[1] > 0, "there is no tag") &&
                (chain->lengths = borrow_lengths(loans, lengths, shape[0], &chain->sequences)) &&
                (chain->transitions = borrow(loans, transitions, FLOAT64, false, 2,
                                             (size_t[]){shape[1] + 1, shape[1] + 1}));
    chain->units = shape[0];
    chain->tags = shape[1];
    return fits;
}

static PyObject *viterbi(PyObject *Py_UNUSED(module), PyObject *arguments) {
    Chain chain;
    int32_t *path;
    if (read_chain(&chain, arguments) &&
        (path = borrow(&chain.loans, chain.out, INT32, true, 1, &chain.units))) {
        size_t size = chain.units * chain.tags * sizeof(double);
        double *best = malloc(size + 1);
        if (best) {
            PyThreadState *thread = PyEval_SaveThread();
            memcpy(best, chain.values, size);
            for (size_t index = 0, start = 0; index < chain.sequences; index++) {
                size_t length = (size_t)chain.lengths[index];
                loops->viterbi(best + start * chain.tags, length, chain.tags, chain.transitions,
                               path + start);
                start += length;
            }
            PyEval_RestoreThread(thread);
        } else {
            PyErr_NoMemory();
        }
        free(best);
    }
    give_back(&chain.loans);
    return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
}

static PyObject *forward(PyObject *Py_UNUSED(module), PyObject *arguments) {
    Chain chain;
    double *out;
    if (read_chain(&chain, arguments) && (out = borrow(&chain.loans, chain.out, FLOAT64, true, 2,
                                                       (size_t[]){chain.units, chain.tags}))) {
        PyThreadState *thread = PyEval_SaveThread();
        for (size_t index = 0, at = 0; index < chain.sequences; index++) {
            size_t length = (size_t)chain.lengths[index];
            loops->forward(chain.values + at, length, chain.tags, chain.transitions, out + at);
            at += length * chain.tags;
        }
        PyEval_RestoreThread(thread);
    }
    give_back(&chain.loans);
    return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
}

static PyMethodDef functions[] = {
    {"mark", mark, METH_VARARGS, NULL},
    {"tokens", tokens, METH_VARARGS, NULL},
    {"viterbi", viterbi, METH_VARARGS, NULL},
    {"forward", forward, METH_VARARGS, NULL},
    {0},
};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT,
    .m_name = "_seqlabel_kernel",
    .m_size = -1,
    .m_methods = functions,
};

PyMODINIT_FUNC PyInit__seqlabel_kernel(void) {
    const char *limit = getenv("SEQLABEL_KERNEL");
    choose_loops(limit ? limit : "");
    PyObject *module = PyModule_Create(&definition);
    if (module &&
        (PyModule_AddType(module, &TrieType) < 0 || PyModule_AddType(module, &NetworkType) < 0 ||
         PyModule_AddType(module, &SplitterType) < 0 ||
         PyModule_AddStringConstant(module, "instruction_set", loops->name) < 0))
        Py_CLEAR(module);
    return module;
}
