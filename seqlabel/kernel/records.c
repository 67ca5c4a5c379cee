/* Makes strings and spans of records. Allocating them costs as much as the network does. */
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

/* The GIL guards the two tables below. Without it they are left out, as threads would also fight
 * over the reference counts of the strings. */
#ifndef Py_GIL_DISABLED

/* Half of all Chinese words are one character. Their strings are made once and kept, as Python
 * does for Latin-1. */
static PyObject *singles[0x10000];

/* Most of the others have two characters. The latest of those are kept, by a hash of the two. */
enum { PAIR_BITS = 14 };
static struct {
    uint32_t codes;
    PyObject *string;
} pairs[1 << PAIR_BITS];

INLINE size_t pair_slot(uint32_t codes) {
    return codes * UINT32_C(0x9E3779B1) >> (32 - PAIR_BITS);
}

/* Starts to fetch the kept strings of a few records, whose cache misses then overlap. */
INLINE void prefetch_strings(Text text, const Record *records, size_t count) {
    if (text.width != 2) return;
    const uint16_t *codes = text.data;
    PyObject *const *places[BLOCK];
    for (size_t index = 0; index < count; index++) {
        uint32_t first = codes[records[index].start], last = codes[records[index].end - 1];
        size_t slot = pair_slot(first << 16 | last);
        PyObject *const *choices[] = {&pairs[slot].string, singles + first};
        PREFETCH(places[index] = choices[records[index].end - records[index].start == 1]);
    }
    for (size_t index = 0; index < count; index++) PREFETCH(*places[index]);
}

INLINE PyObject *pair_of(uint32_t first, uint32_t second) {
    uint32_t codes = first << 16 | second;
    size_t slot = pair_slot(codes);
    if (pairs[slot].codes != codes) {
        PyObject *word = PyUnicode_New(2, 0xFFFF);
        if (!word) return NULL;
        PyUnicode_2BYTE_DATA(word)[0] = (Py_UCS2)first;
        PyUnicode_2BYTE_DATA(word)[1] = (Py_UCS2)second;
        Py_XSETREF(pairs[slot].string, word);
        pairs[slot].codes = codes;
    }
    return Py_NewRef(pairs[slot].string);
}
#else
#define prefetch_strings(text, records, count) ((void)0)
#endif

INLINE PyObject *substring(PyObject *string, Text text, size_t start, size_t end) {
#ifndef Py_GIL_DISABLED
    uint32_t first = character_at(text, start), last = character_at(text, end - 1);
    if (end - start == 1 && first < Py_ARRAY_LENGTH(singles)) {
        if (!singles[first]) singles[first] = PyUnicode_FromOrdinal((int)first);
        return Py_XNewRef(singles[first]);
    }
    if (end - start == 2 && first > 0xFF && (first | last) <= 0xFFFF) return pair_of(first, last);
#endif
    return PyUnicode_Substring(string, (Py_ssize_t)start, (Py_ssize_t)end);
}

PyObject *strings(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t given) {
    size_t count;
    const Record *records;
    if (!require(given == 2, "expected a text and records") ||
        !(records = records_in_text(arguments, &count)))
        return NULL;
    Text text = text_of(arguments[0]);
    PyObject *list = PyList_New((Py_ssize_t)count);
    for (size_t block = 0; list && block < count; block += BLOCK) {
        /* Taking the single characters first spares a branch that no processor can predict. */
        size_t order[BLOCK], size = MIN(BLOCK, count - block), front = 0;
        prefetch_strings(text, records + block, size);
        for (size_t index = 0; index < size; index++) {
            order[front] = order[size - 1 - (index - front)] = index;
            front += records[block + index].end - records[block + index].start == 1;
        }
        for (size_t place = 0; list && place < size; place++) {
            Record record = records[block + order[place]];
            PyObject *word =
                substring(arguments[0], text, (size_t)record.start, (size_t)record.end);
            PyList_SET_ITEM(list, (Py_ssize_t)(block + order[place]), word);
            if (!word) Py_CLEAR(list);
        }
    }
    return list;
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

PyObject *fill_gaps(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t given) {
    size_t count, done = 0, missing = 0;
    const Record *records;
    if (!require(given == 2, "expected a text and records") ||
        !(records = records_in_text(arguments, &count)))
        return NULL;
    Text text = text_of(arguments[0]);
    for (size_t index = 0; index < count; done = (size_t)records[index++].end) {
        if (!require((size_t)records[index].start >= done, "the records overlap")) return NULL;
        missing += (size_t)records[index].start - done;
    }
    if (!(missing += text.length - done)) return Py_NewRef(arguments[1]);

    Record *filled = allocate(count + missing, sizeof *filled), *out = filled;
    if (!filled) return NULL;
    done = 0;
    for (size_t index = 0; index < count; done = (size_t)records[index++].end) {
        out = add_characters(out, text, done, (size_t)records[index].start);
        *out++ = records[index];
    }
    out = add_characters(out, text, done, text.length);
    PyObject *bytes = PyBytes_FromStringAndSize((char *)filled, (char *)out - (char *)filled);
    free(filled);
    return bytes;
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
    Text text = text_of(arguments[0]);
    PyObject *labels = arguments[2], *list = PyList_New((Py_ssize_t)count), *last_end = NULL;
    for (size_t index = 0; list && index < count; index++) {
        Record record = records[index];
        PyObject *object = NULL;
        if (index % BLOCK == 0) prefetch_strings(text, records + index, MIN(BLOCK, count - index));
        if (require(0 <= record.label && record.label < PyTuple_GET_SIZE(labels),
                    "a record's label has no name")) {
            bool is_adjacent = index && records[index - 1].end == record.start;
            PyObject *values[FIELDS] = {
                is_adjacent ? Py_NewRef(last_end) : PyLong_FromLongLong(record.start),
                PyLong_FromLongLong(record.end),
                substring(arguments[0], text, (size_t)record.start, (size_t)record.end),
                Py_NewRef(PyTuple_GET_ITEM(labels, record.label)),
                isnan(record.score) ? Py_NewRef(Py_None) : PyFloat_FromDouble(record.score),
            };
            object = new_span(&span, values);
            last_end = values[END];
        }
        PyList_SET_ITEM(list, (Py_ssize_t)index, object);
        if (!object) Py_CLEAR(list);
    }
    return list;
}
