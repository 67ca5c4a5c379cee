/* Checks records, fills the gaps between them, and makes spans of them. */
#include "binding.h"

#include <structmember.h>

const Record *read_records(PyObject *bytes, size_t *count) {
    if (!require(PyBytes_Check(bytes) && PyBytes_GET_SIZE(bytes) % sizeof(Record) == 0,
                 "the records are not whole"))
        return NULL;
    *count = (size_t)PyBytes_GET_SIZE(bytes) / sizeof(Record);
    return (const Record *)PyBytes_AS_STRING(bytes);
}

const Record *records_in_text(PyObject *const *arguments, size_t *count) {
    const Record *records = read_records(arguments[1], count);
    if (!records || !require(PyUnicode_Check(arguments[0]), "the text is no str")) return NULL;
    bool fit = true;
    for (size_t index = 0; index < *count; index++)
        fit &= (0 <= records[index].start) & (records[index].start < records[index].end) &
               (records[index].end <= PyUnicode_GET_LENGTH(arguments[0]));
    return require(fit, "a record lies outside the text") ? records : NULL;
}

PyObject *pack_records(PyObject *Py_UNUSED(string), const Record *records, size_t count) {
    return PyBytes_FromStringAndSize((const char *)records, (Py_ssize_t)(count * sizeof *records));
}

PyObject *strings(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t given) {
    size_t count;
    const Record *records;
    if (!require(given == 2, "expected a text and records") ||
        !(records = records_in_text(arguments, &count)))
        return NULL;
    return list_strings(arguments[0], records, count);
}

/* Appends a record for each character, and for each CRLF, from `start` to `end`. */
static Record *add_characters(Record *out, Text text, size_t start, size_t end) {
    while (start < end) {
        bool is_crlf = start + 1 < end && character_at(text, start) == '\r' &&
                       character_at(text, start + 1) == '\n';
        *out++ = (Record){(int64_t)start, (int64_t)(start + 1 + is_crlf), .score = NAN};
        start += 1 + (size_t)is_crlf;
    }
    return out;
}

PyObject *make_result(Result result, PyObject *string, const Record *records, size_t count) {
    if (!result.has_gaps) return make_with_inner_words(result, string, records, count);
    Text text = text_of(string);
    size_t missing = text.length, done = 0;
    for (size_t index = 0; index < count; index++)
        missing -= (size_t)(records[index].end - records[index].start);
    if (!missing) return make_with_inner_words(result, string, records, count);

    Record *filled = allocate(count + missing, sizeof *filled), *out = filled;
    if (!filled) return NULL;
    for (size_t index = 0; index < count; done = (size_t)records[index++].end) {
        out = add_characters(out, text, done, (size_t)records[index].start);
        *out++ = records[index];
    }
    out = add_characters(out, text, done, text.length);
    PyObject *made = make_with_inner_words(result, string, filled, (size_t)(out - filled));
    free(filled);
    return made;
}

PyObject *fill_gaps(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t given) {
    size_t count;
    const Record *records;
    if (!require(given == 2, "expected a text and records") ||
        !(records = records_in_text(arguments, &count)))
        return NULL;
    for (size_t index = 1; index < count; index++)
        if (!require(records[index].start >= records[index - 1].end, "the records overlap"))
            return NULL;
    return make_result((Result){true, NULL, pack_records}, arguments[0], records, count);
}

enum { START, END, TEXT, LABEL, SCORE, FIELDS };

/* The class of spans, and where in an instance each of its slots lies. */
typedef struct {
    PyTypeObject *type;
    Py_ssize_t offsets[FIELDS];
} SpanClass;

static bool read_slots(PyObject *slots, SpanClass *span) {
    bool fit = PyTuple_Check(slots) && PyTuple_GET_SIZE(slots) == FIELDS;
    for (Py_ssize_t field = 0; fit && field < FIELDS; field++) {
        PyObject *slot = PyTuple_GET_ITEM(slots, field);
        if (!(fit = Py_IS_TYPE(slot, &PyMemberDescr_Type))) break;
        const PyMemberDef *member = ((PyMemberDescrObject *)slot)->d_member;
        if (!field) span->type = PyDescr_TYPE(slot);
        span->offsets[field] = member->offset;
        fit = member->type == T_OBJECT_EX && PyDescr_TYPE(slot) == span->type;
    }
    return require(fit && span->type->tp_new == PyBaseObject_Type.tp_new,
                   "expected the five slots of a plain class");
}

INLINE PyObject **slot_of(const SpanClass *span, PyObject *object, size_t field) {
    return (PyObject **)((char *)object + span->offsets[field]);
}

/* Takes over the references in `values`, and returns NULL if one is missing. */
static PyObject *new_span(const SpanClass *span, PyObject *const values[FIELDS]) {
    bool is_whole = values[START] && values[END] && values[TEXT] && values[SCORE];
    PyObject *object = is_whole ? span->type->tp_alloc(span->type, 0) : NULL;
    for (size_t field = 0; field < FIELDS; field++)
        if (object)
            *slot_of(span, object, field) = values[field];
        else
            Py_XDECREF(values[field]);
    /* A span is in no cycle, and for the collector to visit it takes longer than to make it. */
    if (object && PyType_IS_GC(span->type)) PyObject_GC_UnTrack(object);
    return object;
}

PyObject *relabel(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t given) {
    SpanClass span = {0};
    if (!require(given == 3 && PyTuple_Check(arguments[0]), "expected a tuple of spans") ||
        !read_slots(arguments[2], &span))
        return NULL;
    PyObject *list = PyList_New(PyTuple_GET_SIZE(arguments[0]));
    for (Py_ssize_t index = 0; list && index < PyTuple_GET_SIZE(arguments[0]); index++) {
        PyObject *old = PyTuple_GET_ITEM(arguments[0], index), *object = NULL;
        if (require(Py_IS_TYPE(old, span.type) && *slot_of(&span, old, START) &&
                        *slot_of(&span, old, END) && *slot_of(&span, old, TEXT),
                    "that is no span")) {
            PyObject *values[FIELDS] = {[LABEL] = arguments[1], [SCORE] = Py_None};
            for (size_t field = 0; field < FIELDS; field++)
                values[field] =
                    Py_NewRef(field < LABEL ? *slot_of(&span, old, field) : values[field]);
            object = new_span(&span, values);
        }
        PyList_SET_ITEM(list, index, object);
        if (!object) Py_CLEAR(list);
    }
    return list;
}

PyObject *spans(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t given) {
    size_t count;
    const Record *records;
    SpanClass span = {0};
    if (!require(given == 4 && PyTuple_Check(arguments[2]), "expected a tuple of labels") ||
        !(records = records_in_text(arguments, &count)) || !read_slots(arguments[3], &span))
        return NULL;
    PyObject *labels = arguments[2], *last_end = NULL;
    for (size_t index = 0; index < count; index++)
        if (!require(0 <= records[index].label && records[index].label < PyTuple_GET_SIZE(labels),
                     "a record's label has no name"))
            return NULL;
    PyObject *list = list_strings(arguments[0], records, count); /* each gives way to its span */
    for (size_t index = 0; list && index < count; index++) {
        Record record = records[index];
        bool is_adjacent = index && records[index - 1].end == record.start;
        PyObject *values[FIELDS] = {
            is_adjacent ? Py_NewRef(last_end) : PyLong_FromLongLong(record.start),
            PyLong_FromLongLong(record.end),
            PyList_GET_ITEM(list, (Py_ssize_t)index),
            Py_NewRef(PyTuple_GET_ITEM(labels, record.label)),
            isnan(record.score) ? Py_NewRef(Py_None) : PyFloat_FromDouble(record.score),
        };
        PyObject *object = new_span(&span, values);
        last_end = values[END];
        PyList_SET_ITEM(list, (Py_ssize_t)index, object);
        if (!object) Py_CLEAR(list);
    }
    return list;
}
