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

static PyObject *technical(PyObject *Py_UNUSED(module), PyObject *const *arguments,
                           Py_ssize_t count) {
    if (!require(count == 2 && PyUnicode_Check(arguments[0]), "expected a text and its marks"))
        return NULL;
    Text text = text_of(arguments[0]);
    Loans loans;
    loans.count = 0;
    uint8_t *marks = borrow(&loans, arguments[1], UINT8, true, 1, &text.length);
    if (marks) mark_technical(text, marks);
    return finish(&loans);
}

static PyObject *table_of_runs(const uint32_t *starts, const uint32_t *lengths,
                               const uint32_t *targets, size_t count) {
    for (size_t run = 0; run < count; run++)
        if (!require((uint64_t)starts[run] + lengths[run] <= CODE_POINTS, "a run leaves Unicode"))
            return NULL;
    PyObject *bytes = PyBytes_FromStringAndSize(NULL, CODE_POINTS * sizeof(uint32_t));
    if (!bytes) return NULL;
    uint32_t *table = (uint32_t *)PyBytes_AS_STRING(bytes);
    for (uint32_t code = 0; code < CODE_POINTS; code++) table[code] = code;
    for (size_t run = 0; run < count; run++)
        for (size_t at = 0, length = lengths[run]; at < length; at++)
            table[starts[run] + at] = targets[run];
    PyObject *view = PyMemoryView_FromObject(bytes);
    PyObject *typed = view ? PyObject_CallMethod(view, "cast", "s", "I") : NULL;
    Py_XDECREF(view);
    Py_DECREF(bytes);
    return typed;
}

static PyObject *code_table(PyObject *Py_UNUSED(module), PyObject *const *arguments,
                            Py_ssize_t given) {
    Loans loans = {.count = 0};
    const uint32_t *runs[3];
    size_t count = ANY;
    bool fit = require(given == 3, "expected starts, lengths and targets");
    for (size_t index = 0; fit && index < 3; index++)
        fit = (runs[index] = borrow(&loans, arguments[index], UINT32, false, 1, &count));
    PyObject *table = fit ? table_of_runs(runs[0], runs[1], runs[2], count) : NULL;
    release_buffers(&loans);
    return table;
}

static PyMethodDef functions[] = {
    {"add_inner_words", FAST_CALL(add_inner_words), METH_FASTCALL, NULL},
    {"code_table", FAST_CALL(code_table), METH_FASTCALL, NULL},
    {"spaced_lines", FAST_CALL(spaced_lines), METH_FASTCALL, NULL},
    {"fill_gaps", FAST_CALL(fill_gaps), METH_FASTCALL, NULL},
    {"isolate_added_words", FAST_CALL(isolate_added_words), METH_FASTCALL, NULL},
    {"mark", mark, METH_VARARGS, NULL},
    {"outline", outline, METH_VARARGS, NULL},
    {"pack_passages", pack_passages, METH_VARARGS, NULL},
    {"pool", pool, METH_VARARGS, NULL},
    {"mark_technical", FAST_CALL(technical), METH_FASTCALL, NULL},
    {"relabel", FAST_CALL(relabel), METH_FASTCALL, NULL},
    {"spans", FAST_CALL(spans), METH_FASTCALL, NULL},
    {"strings", FAST_CALL(strings), METH_FASTCALL, NULL},
    {"word2vec", word2vec, METH_VARARGS, NULL},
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
    const char *chosen = choose_instruction_set(limit ? limit : "");
    PyObject *module = PyModule_Create(&definition);
    if (module &&
        (PyModule_AddFunctions(module, chain_functions) < 0 ||
         PyModule_AddFunctions(module, training_functions) < 0 ||
         PyModule_AddType(module, &TrieType) < 0 || PyModule_AddType(module, &NetworkType) < 0 ||
         PyModule_AddType(module, &DecoderType) < 0 ||
         PyModule_AddType(module, &SplitterType) < 0 ||
         PyModule_AddType(module, &WordSplitterType) < 0 ||
         PyModule_AddType(module, &WordListType) < 0 ||
         PyModule_AddType(module, &DenseLayerType) < 0 ||
         PyModule_AddStringConstant(module, "instruction_set", chosen) < 0))
        Py_CLEAR(module);
#ifdef Py_GIL_DISABLED
    /* No object changes once it is made, and no variable outside a call does after this one. */
    if (module && PyUnstable_Module_SetGIL(module, Py_MOD_GIL_NOT_USED) < 0) Py_CLEAR(module);
#endif
    return module;
}
