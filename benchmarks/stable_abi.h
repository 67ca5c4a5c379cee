/* Makes the kernel pay what Python's stable ABI would charge: a call in place of each of these
 * macros, and a copy in four bytes a character of each text that is not ASCII. The copy costs no
 * allocation here, and new strings are still written in place, which that ABI forbids. */
#define PY_SSIZE_T_CLEAN
#include <Python.h>

static inline void *own_data(PyObject *string) { return PyUnicode_DATA(string); }

static inline void *readable_data(PyObject *string) {
    static Py_UCS4 copy[1 << 22];
    if (PyUnicode_IS_ASCII(string)) return own_data(string);
    return PyUnicode_AsUCS4(string, copy, Py_ARRAY_LENGTH(copy), 0);
}

#undef PyUnicode_KIND
#undef PyUnicode_DATA
#undef PyUnicode_2BYTE_DATA
#undef PyUnicode_GET_LENGTH
#undef PyBytes_AS_STRING
#undef PyBytes_GET_SIZE
#undef PyList_SET_ITEM
#undef PyTuple_GET_ITEM
#undef PyTuple_GET_SIZE
#define PyUnicode_KIND(string) (PyUnicode_IS_ASCII(string) ? 1 : 4)
#define PyUnicode_DATA readable_data
#define PyUnicode_2BYTE_DATA(string) ((Py_UCS2 *)own_data(string))
#define PyUnicode_GET_LENGTH PyUnicode_GetLength
#define PyBytes_AS_STRING PyBytes_AsString
#define PyBytes_GET_SIZE PyBytes_Size
#define PyList_SET_ITEM PyList_SetItem
#define PyTuple_GET_ITEM PyTuple_GetItem
#define PyTuple_GET_SIZE PyTuple_Size
