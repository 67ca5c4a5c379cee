/* Makes the list of a text's tokens. Allocating the strings costs as much as the network does. */
#include "binding.h"

/* Half of all Chinese words are one character. Their strings are made once and kept, as Python
 * does for Latin-1; the GIL guards the table. */
static PyObject *singles[0x10000];

static PyObject *substring(PyObject *string, Text text, size_t start, size_t end) {
    uint32_t first = character_at(text, start);
    if (end - start == 1 && first < Py_ARRAY_LENGTH(singles)) {
        if (!singles[first]) singles[first] = PyUnicode_FromOrdinal((int)first);
        return Py_XNewRef(singles[first]);
    }
    if (text.width != 2 || first <= 0xFF)
        return PyUnicode_Substring(string, (Py_ssize_t)start, (Py_ssize_t)end);

    /* The first character shows that the token needs two bytes each, so no scan is needed. */
    PyObject *token = PyUnicode_New((Py_ssize_t)(end - start), 0xFFFF);
    if (!token) return NULL;
    Py_UCS2 *target = PyUnicode_2BYTE_DATA(token);
    const Py_UCS2 *source = (const Py_UCS2 *)text.data + start;
    memcpy(target, source, 2 * sizeof *source);
    for (size_t index = 2; index < end - start; index++) target[index] = source[index];
    return token;
}

PyObject *tokens_of(PyObject *string, const uint8_t *marks) {
    Text text = text_of(string);
    Py_ssize_t count = 0, filled = 0;
    for (size_t index = 0; index < text.length; index++)
        count += (marks[index] != JOIN) & (marks[index] != SPACE);
    PyObject *tokens = PyList_New(count);

    size_t start = 0;
    bool is_open = false;
    for (size_t block = 0; tokens && block <= text.length; block += BLOCK) {
        /* Gathering the edges first spares a branch per character that no processor can predict. */
        size_t edges[BLOCK + 1], found = 0;
        for (size_t index = block; index < MIN(block + BLOCK, text.length); index++) {
            edges[found] = index;
            found += marks[index] != JOIN;
        }
        if (text.length - block < BLOCK) edges[found++] = text.length;

        for (size_t edge = 0; edge < found; edge++) {
            if (is_open && filled < count) {
                PyObject *token = substring(string, text, start, edges[edge]);
                if (!token) {
                    Py_CLEAR(tokens);
                    break;
                }
                PyList_SET_ITEM(tokens, filled++, token);
            }
            start = edges[edge];
            is_open = start < text.length && marks[start] != SPACE;
        }
    }
    return tokens;
}
