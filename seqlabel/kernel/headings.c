/* The titles of the sections that are open. HeadingPath in text/outline.py has the rules. */
#include "outline.h"

/* The title of a plain heading that begins with hashes, or else NULL with no exception set. */
static PyObject *hashed_title(PyObject *string, Piece heading, int *level) {
    const Text text = {PyUnicode_DATA(string), PyUnicode_KIND(string), heading.end};
    size_t start = heading.start;
    while (start < heading.end && character_at(text, start) == '#') start++;
    if (start == heading.end || character_at(text, start) != ' ' ||
        character_at(text, heading.end - 1) == '#' ||
        scan_from(&(Scan){0}, match_line_ends, text, start) < heading.end)
        return NULL;
    *level = (int)(start - heading.start);
    while (start < heading.end && Py_UNICODE_ISSPACE(character_at(text, start))) start++;
    return PyUnicode_Substring(string, (Py_ssize_t)start, (Py_ssize_t)heading.end);
}

static PyObject *title_of(const Headings *path, PyObject *string, Piece heading, int *level) {
    PyObject *title = hashed_title(string, heading, level);
    if (title || PyErr_Occurred()) return title;
    PyObject *pair = PyObject_CallFunction(
        path->read, "N",
        PyUnicode_Substring(string, (Py_ssize_t)heading.start, (Py_ssize_t)heading.end));
    bool is_fine = pair && require(PyTuple_Check(pair), "the heading is no tuple") &&
                   PyArg_ParseTuple(pair, "iU", level, &title);
    title = is_fine ? Py_NewRef(title) : NULL;
    Py_XDECREF(pair);
    return title;
}

bool enter_heading(Headings *path, PyObject *string, Piece heading) {
    int level;
    PyObject *title = title_of(path, string, heading, &level), *titles = NULL;
    if (title && require(0 < level && level < 64, "the heading has no such level")) {
        path->levels &= (UINT64_C(1) << level) - 1;
        Py_ssize_t depth = 0;
        for (uint64_t levels = path->levels; levels; levels &= levels - 1) depth++;
        path->levels |= UINT64_C(1) << level;
        titles = PyTuple_New(depth + 1);
        for (Py_ssize_t at = 0; titles && at <= depth; at++)
            PyTuple_SET_ITEM(titles, at,
                             Py_NewRef(at < depth ? PyTuple_GET_ITEM(path->titles, at) : title));
    }
    Py_XDECREF(title);
    Py_SETREF(path->titles, titles);
    return titles;
}
