/* Borrows arrays from Python, checking their types and shapes. */
#include "binding.h"

bool require(bool condition, const char *message) {
    if (!condition) PyErr_SetString(PyExc_ValueError, message);
    return condition;
}

void *borrow(Loans *loans, PyObject *array, Element element, bool writable, int axes,
             size_t *shape) {
    static const struct {
        const char *formats;
        Py_ssize_t least, most; /* bytes */
    } elements[] = {[UINT8] = {"B", 1, 1},   [INT16] = {"h", 2, 2},   [INT32] = {"il", 4, 4},
                    [UINT32] = {"IL", 4, 4}, [INT64] = {"lq", 8, 8},  [FLOAT16] = {"e", 2, 2},
                    [FLOAT32] = {"f", 4, 4}, [FLOAT64] = {"d", 8, 8}, [UNSIGNED] = {"BHIL", 1, 4}};

    if (!require(loans->count < Py_ARRAY_LENGTH(loans->views), "too many arrays")) return NULL;
    Py_buffer *view = loans->views + loans->count;
    int flags = PyBUF_C_CONTIGUOUS | PyBUF_FORMAT | (writable ? PyBUF_WRITABLE : 0);
    if (PyObject_GetBuffer(array, view, flags) < 0) return NULL;
    loans->count++;

    bool fits = view->ndim == axes && view->itemsize >= elements[element].least &&
                view->itemsize <= elements[element].most && strlen(view->format) == 1 &&
                strchr(elements[element].formats, view->format[0]) && view->buf &&
                (uintptr_t)view->buf % (uintptr_t)view->itemsize == 0;
    for (int axis = 0; fits && axis < axes; axis++) {
        if (shape[axis] == ANY) shape[axis] = (size_t)view->shape[axis];
        fits = shape[axis] == (size_t)view->shape[axis];
    }
    return require(fits, "an array has the wrong type or shape") ? view->buf : NULL;
}

void release_buffers(Loans *loans) {
    while (loans->count) PyBuffer_Release(loans->views + --loans->count);
}

PyObject *finish(Loans *loans) {
    release_buffers(loans);
    return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
}

void *allocate(size_t count, size_t size) {
    void *memory = size && count > PY_SSIZE_T_MAX / size ? NULL : malloc(count * size + 1);
    if (!memory) PyErr_NoMemory();
    return memory;
}

const int64_t *borrow_lengths(Loans *loans, PyObject *array, size_t total, size_t *count) {
    *count = ANY;
    const int64_t *lengths = borrow(loans, array, INT64, false, 1, count);
    if (!lengths) return NULL;
    size_t index = 0;
    while (index < *count && lengths[index] > 0 && (uint64_t)lengths[index] <= total)
        total -= (size_t)lengths[index++];
    return require(index == *count && !total, "the lengths do not divide the units") ? lengths
                                                                                     : NULL;
}
