/* Writes out records without making a string of each, which takes as long as finding it. */
#include "binding.h"

/* As BREAKS in corpus/writing.py. */
INLINE bool is_break(uint32_t code) {
    return code - '\t' < 5 || code - 0x1C < 4 || code == 0x85 || (code | 1) == 0x2029;
}

INLINE uint32_t *write_lines(Text text, const Record *words, size_t count, const Record *lines,
                             size_t line_count, uint32_t *out) {
    for (size_t line = 0, index = 0; line < line_count; line++) {
        uint32_t *first = out;
        for (; index < count && words[index].start < lines[line].end; index++) {
            for (int64_t at = words[index].start; at < words[index].end; at++) {
                uint32_t code = character_at(text, (size_t)at);
                *out++ = is_break(code) ? ' ' : code;
            }
            *out++ = ' ';
        }
        out -= out > first;
        *out++ = '\n';
    }
    return out;
}

PyObject *spaced_lines(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t given) {
    size_t count, line_count;
    const Record *words, *lines;
    if (!require(given == 3, "expected a text, records and the bounds of lines") ||
        !(words = records_in_text(arguments, &count)) ||
        !(lines = read_records(arguments[2], &line_count)))
        return NULL;
    size_t size = line_count + count;
    for (size_t index = 0; index < count; index++)
        size += (size_t)(words[index].end - words[index].start);
    uint32_t *codes = allocate(size + 1, sizeof *codes);
    if (!codes) return NULL;
    Text text = text_of(arguments[0]), wide = {text.data, 2, text.length};
    uint32_t *end = text.width == 2 ? write_lines(wide, words, count, lines, line_count, codes)
                                    : write_lines(text, words, count, lines, line_count, codes);
    PyObject *written = PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, codes, end - codes);
    free(codes);
    return written;
}
