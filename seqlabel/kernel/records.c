/* Makes many instances of a class with slots, without calling its constructor. */
#include "binding.h"

static bool fill_slot(PyObject *list, PyObject *slot, PyObject *column) {
    descrsetfunc set = Py_TYPE(slot)->tp_descr_set;
    PyObject *values = require(Py_IS_TYPE(slot, &PyMemberDescr_Type), "that is no slot")
                           ? PySequence_Tuple(column)
                           : NULL;
    bool is_done = values && require(PyTuple_GET_SIZE(values) == PyList_GET_SIZE(list),
                                     "the columns differ in length");
    for (Py_ssize_t index = 0; is_done && index < PyList_GET_SIZE(list); index++)
        is_done = set(slot, PyList_GET_ITEM(list, index), PyTuple_GET_ITEM(values, index)) == 0;
    Py_XDECREF(values);
    return is_done;
}

PyObject *records(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyTypeObject *type;
    PyObject *slots, *columns;
    Py_ssize_t count;
    if (!PyArg_ParseTuple(arguments, "O!nO!O!", &PyType_Type, &type, &count, &PyTuple_Type, &slots,
                          &PyTuple_Type, &columns) ||
        !require(type->tp_new == PyBaseObject_Type.tp_new, "the class is not a plain one") ||
        !require(PyTuple_GET_SIZE(slots) == PyTuple_GET_SIZE(columns), "each slot needs a column"))
        return NULL;

    PyObject *list = PyList_New(count);
    for (Py_ssize_t index = 0; list && index < count; index++) {
        PyObject *record = type->tp_alloc(type, 0);
        PyList_SET_ITEM(list, index, record);
        if (!record)
            Py_CLEAR(list);
        else if (PyType_IS_GC(type))
            PyObject_GC_UnTrack(record); /* to visit them would take longer than to make them */
    }
    for (Py_ssize_t index = 0; list && index < PyTuple_GET_SIZE(slots); index++)
        if (!fill_slot(list, PyTuple_GET_ITEM(slots, index), PyTuple_GET_ITEM(columns, index)))
            Py_CLEAR(list);
    return list;
}
