/* What the files that face Python share. */
#ifndef SEQLABEL_BINDING_H
#define SEQLABEL_BINDING_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "kernel.h"

typedef struct {
    PyObject_HEAD
    Trie trie;
} TrieObject;

extern PyTypeObject TrieType, NetworkType, DecoderType, SplitterType, WordSplitterType;
extern PyMethodDef chain_functions[], training_functions[];
PyObject *strings(PyObject *module, PyObject *const *arguments, Py_ssize_t count);
PyObject *spaced_lines(PyObject *module, PyObject *const *arguments, Py_ssize_t count);
PyObject *fill_gaps(PyObject *module, PyObject *const *arguments, Py_ssize_t count);
PyObject *add_inner_words(PyObject *module, PyObject *const *arguments, Py_ssize_t count);
PyObject *relabel(PyObject *module, PyObject *const *arguments, Py_ssize_t count);
PyObject *spans(PyObject *module, PyObject *const *arguments, Py_ssize_t count);
extern PyTypeObject DenseLayerType;
PyObject *pool(PyObject *module, PyObject *arguments);
PyObject *outline(PyObject *module, PyObject *arguments);
PyObject *pack_passages(PyObject *module, PyObject *arguments);
PyObject *word2vec(PyObject *module, PyObject *arguments);

enum { LONG_TEXT = 128 }; /* for less, handing over the GIL costs more than it gains */

/* UNSIGNED is any of one, two and four bytes. */
typedef enum { UINT8, INT16, INT32, UINT32, INT64, FLOAT16, FLOAT32, FLOAT64, UNSIGNED } Element;

/* The buffers that a call, or an object, has borrowed and must give back. */
typedef struct {
    Py_buffer views[8 + 3 * MAX_TEMPLATES];
    size_t count;
} Loans;

typedef struct {
    PyObject_HEAD
    Network network;
    PyObject *templates; /* keeps the tries alive */
    Loans loans;
} NetworkObject;

/* Whether all its templates are for tokens, or all for characters. */
bool reads_only(const Network *network, bool tokens);

/* The data of a C-contiguous array with one or two axes, or NULL with an exception set. A size of
 * ANY in `shape` is filled in; any other must match. */
#define ANY SIZE_MAX
void *borrow(Loans *loans, PyObject *array, Element element, bool writable, int axes,
             size_t *shape);
void release_buffers(Loans *loans);
/* Gives them back, and returns None unless an exception is set. */
PyObject *finish(Loans *loans);

/* Memory to be freed, or NULL with an exception set. */
void *allocate(size_t count, size_t size);

/* The lengths of sequences, each positive, that sum to `total`. */
const int64_t *borrow_lengths(Loans *loans, PyObject *array, size_t total, size_t *count);

/* Sets ValueError unless `condition` holds, and returns it. */
bool require(bool condition, const char *message);

INLINE Text text_of(PyObject *string) {
    return (Text){PyUnicode_DATA(string), PyUnicode_KIND(string),
                  (size_t)PyUnicode_GET_LENGTH(string)};
}

/* The records that a bytes object holds, or NULL with an exception set. */
const Record *read_records(PyObject *bytes, size_t *count);
/* The records in a call's second argument, each of which lies within the text in its first. */
const Record *records_in_text(PyObject *const *arguments, size_t *count);

/* These take records that lie within the string, and return them as bytes, and their texts. */
PyObject *pack_records(PyObject *string, const Record *records, size_t count);
PyObject *list_strings(PyObject *string, const Record *records, size_t count);

/* ---- word_list_type.c; text/word_list.py explains the fields. */

typedef struct {
    const Trie *trie;
    const uint32_t *table; /* [CODE_POINTS] */
    unsigned shift, mask;
    const double *frequencies;
    bool is_added;
} WordList;

/* The index of a word's frequency, or 0 if the trie's word is none of the list's. */
INLINE uint32_t word_number(const WordList *list, uint32_t value) {
    return value >> list->shift & list->mask;
}

/* The main dictionary's lists, and then those of added words. A later one overrides an earlier. */
typedef struct {
    const WordList *each[4];
    size_t count;
} WordLists;

extern PyTypeObject WordListType;
bool read_word_lists(PyObject *const *arguments, Py_ssize_t count, WordLists *lists);
PyObject *isolate_added_words(PyObject *module, PyObject *const *arguments, Py_ssize_t count);

/* ---- records.c and inner.c */

/* What a call makes of its records, which are in order and lie within the string. */
typedef struct {
    bool has_gaps;          /* whether it first does `fill_gaps` */
    const WordLists *inner; /* unless NULL, it then does `add_inner_words` */
    PyObject *(*make)(PyObject *string, const Record *records, size_t count);
} Result;

PyObject *make_result(Result result, PyObject *string, const Record *records, size_t count);
/* The same, once the gaps are filled. */
PyObject *make_with_inner_words(Result result, PyObject *string, const Record *records,
                                size_t count);

/* ---- decoder_type.c, for a Decoder and a Network. */

/* Sets ValueError unless the network scores the decoder's tags, for such units. */
bool network_fits(PyObject *decoder, PyObject *network, bool has_tokens);
/* Decodes a whole string, as the method `decode` does. */
PyObject *decode_text(PyObject *decoder, PyObject *network, PyObject *string, const uint8_t *marks,
                      bool is_weighed, Result result);

#define FAST_CALL(function) (PyCFunction)(void (*)(void)) function

#endif
