/* Writes out records without making a string of each, which takes as long as finding it. */
#include "binding.h"

/* As BREAKS in corpus/writing.py. */
INLINE bool is_break(uint32_t code) {
    return (code - '\t' < 5) | (code - 0x1C < 4) | (code == 0x85) | ((code | 1) == 0x2029);
}

INLINE void put(int width, void *out, size_t index, uint32_t code) {
    if (width == 2)
        ((uint16_t *)out)[index] = (uint16_t)code;
    else
        ((uint32_t *)out)[index] = code;
}

typedef struct {
    const Record *words, *lines;
    size_t count, line_count;
    PyObject *suffixes;
} Page;

/* `width` is that of `out`, which is the text's or more. Returns how many characters it has. */
INLINE size_t write_lines(Text text, Page page, int width, void *restrict out) {
    size_t size = 0;
#define PUT(code) put(width, out, size++, code)
    for (size_t line = 0, index = 0; line < page.line_count; line++) {
        size_t first = size;
        for (; index < page.count && page.words[index].start < page.lines[line].end; index++) {
            Record word = page.words[index];
            /* Most words have one or two characters, and take no branch that depends on which. */
            size_t end = size + (size_t)(word.end - word.start), at = (size_t)word.start;
            PUT(character_at(text, at));
            PUT(character_at(text, MIN(at + 1, (size_t)word.end - 1)));
            for (at += 2; at < (size_t)word.end; at++) PUT(character_at(text, at));
            size = end;
            Text suffix = text_of(PyTuple_GET_ITEM(page.suffixes, word.label));
            for (at = 0; at < suffix.length; at++) PUT(character_at(suffix, at));
            PUT(' ');
        }
        size -= size > first;
        for (size_t at = first; at < size; at++) {
            uint32_t code = character_at((Text){out, width, size}, at);
            put(width, out, at, is_break(code) ? ' ' : code);
        }
        PUT('\n');
    }
#undef PUT
    return size;
}

PyObject *spaced_lines(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t given) {
    Page page;
    if (!require(given == 4 && PyTuple_Check(arguments[3]),
                 "expected a text, records, the bounds of lines and suffixes") ||
        !(page.words = records_in_text(arguments, &page.count)) ||
        !(page.lines = read_records(arguments[2], &page.line_count)))
        return NULL;
    page.suffixes = arguments[3];
    Text text = text_of(arguments[0]), wide = {text.data, 2, text.length};
    size_t labels = (size_t)PyTuple_GET_SIZE(page.suffixes), longest = 0;
    bool is_wide = text.width == 2, fit = true;
    for (size_t label = 0; label < labels; label++) {
        PyObject *suffix = PyTuple_GET_ITEM(page.suffixes, label);
        if (!require(PyUnicode_Check(suffix), "a suffix is no str")) return NULL;
        longest = Py_MAX(longest, text_of(suffix).length);
        is_wide &= text_of(suffix).width <= 2;
    }
    size_t size = page.line_count + page.count * (longest + 1);
    for (size_t index = 0; index < page.count; index++) {
        size += (size_t)(page.words[index].end - page.words[index].start);
        fit &= (size_t)page.words[index].label < labels;
    }
    int width = is_wide ? 2 : 4;
    void *codes =
        require(fit, "a record's label has no suffix") ? allocate(size + 1, (size_t)width) : NULL;
    if (!codes) return NULL;
    size = is_wide ? write_lines(wide, page, 2, codes) : write_lines(text, page, 4, codes);
    PyObject *written = PyUnicode_FromKindAndData(width, codes, (Py_ssize_t)size);
    free(codes);
    return written;
}
