/* The shorter words within a word. text/inner.py has the rules. */
#include "binding.h"

enum { OTHER, HAN, LETTER, DIGIT };
enum { SHORT = 3 };

/* The records so far. After a failure to grow, `records` is NULL. */
typedef struct {
    Record *records;
    size_t count, room;
} Found;

static void append(Found *found, Record record) {
    if (found->records && found->count == found->room) {
        Record *grown = realloc(found->records, (found->room *= 2) * sizeof *grown);
        if (!grown) free(found->records);
        found->records = grown;
    }
    if (found->records) found->records[found->count++] = record;
}

/* Appends a stretch of a word, unless it is the whole word. */
static void append_inner(Found *found, Record word, size_t start, size_t end) {
    if ((int64_t)(end - start) < word.end - word.start)
        append(found,
               (Record){word.start + (int64_t)start, word.start + (int64_t)end, .score = NAN});
}

INLINE bool is_han(uint32_t code) {
    return (0x3400 <= code && code <= 0x9FFF) || code == 0x3007 || code >> 17 == 1;
}

static int class_at(Text word, size_t index) {
    if (index >= word.length) return OTHER;
    uint32_t code = character_at(word, index);
    if (is_han(code)) return HAN;
    if (Py_UNICODE_ISDECIMAL(code)) return DIGIT;
    if (code != '.' && code != ',' && code != 0xFF0E)
        return Py_UNICODE_ISALNUM(code) ? LETTER : OTHER;
    bool is_amid = index && index + 1 < word.length &&
                   Py_UNICODE_ISDECIMAL(character_at(word, index - 1)) &&
                   Py_UNICODE_ISDECIMAL(character_at(word, index + 1));
    return is_amid ? DIGIT : OTHER;
}

static bool is_inside_run(Text word, size_t gap) {
    return class_at(word, gap - 1) >= LETTER && class_at(word, gap) >= LETTER;
}

static void append_parts(Found *found, Text word, Record record) {
    size_t run = 0, same = 0; /* where the run began, and the stretch of one class within it */
    for (size_t gap = 1; gap <= word.length; gap++) {
        int before = class_at(word, gap - 1), after = class_at(word, gap);
        if (before == after) continue;
        if (before >= LETTER && gap - same > 1) append_inner(found, record, same, gap);
        same = gap;
        if (before >= LETTER && after >= LETTER) continue;
        if (before != OTHER) append_inner(found, record, run, gap);
        run = gap;
    }
}

typedef struct {
    const Trie *trie;
    const uint32_t *table; /* [CODE_POINTS] */
    uint32_t mask;
    uint32_t *codes; /* room for any word */
} Dictionary;

/* Returns whether the dictionary has the word itself. */
static bool append_matches(Found *found, Text word, Record record, const Dictionary *dictionary) {
    bool is_listed = false;
    for (size_t index = 0; index < word.length; index++)
        dictionary->codes[index] = dictionary->table[character_at(word, index)];
    for (size_t block = 0; block < word.length; block += BLOCK) {
        Walk walk;
        size_t rest = word.length - block;
        walk_begin(&walk, dictionary->trie, dictionary->codes + block, MIN(BLOCK, rest), rest);
        while (walk.active && (word.length > SHORT || walk.length < 2)) {
            walk_step(&walk);
            for (size_t match = 0; match < walk.found; match++) {
                size_t start = block + walk.found_start[match], end = start + walk.length;
                if (!(walk.found_value[match] & dictionary->mask)) continue;
                is_listed |= walk.length == word.length;
                if (!is_inside_run(word, start) && !is_inside_run(word, end))
                    append_inner(found, record, start, end);
            }
        }
    }
    return is_listed;
}

static int by_length_and_start(const void *left, const void *right) {
    const Record *first = left, *second = right;
    int64_t order = (first->end - first->start) - (second->end - second->start);
    if (!order) order = first->start - second->start;
    return (order > 0) - (order < 0);
}

static void append_within(Found *found, Text word, Record record, const Dictionary *dictionary) {
    size_t first = found->count;
    if (word.length > 2 && append_matches(found, word, record, dictionary) && found->records) {
        size_t kept = first;
        for (size_t index = first; index < found->count; index++)
            if (found->records[index].end - found->records[index].start <= SHORT)
                found->records[kept++] = found->records[index];
        found->count = kept;
    }
    bool is_plain = word.length <= BLOCK; /* so that the matches are all, and in order */
    for (size_t index = 0; index < word.length; index++)
        is_plain &= is_han(character_at(word, index));
    if (is_plain) return;
    append_parts(found, word, record);
    if (!found->records) return;
    Record *inner = found->records + first;
    size_t count = found->count - first, kept = 0;
    qsort(inner, count, sizeof *inner, by_length_and_start);
    for (size_t index = 0; index < count; index++)
        if (!kept || by_length_and_start(inner + kept - 1, inner + index))
            inner[kept++] = inner[index];
    found->count = first + kept;
}

static PyObject *with_inner_words(Text text, const Record *records, size_t count,
                                  Dictionary *dictionary) {
    Found found = {allocate(2 * count + 1, sizeof(Record)), 0, 2 * count + 1};
    dictionary->codes = allocate(text.length + 1, sizeof(uint32_t));
    for (size_t index = 0; dictionary->codes && index < count; index++) {
        Record record = records[index];
        Text word = {(const char *)text.data + record.start * text.width, text.width,
                     (size_t)(record.end - record.start)};
        if (word.length > 1) append_within(&found, word, record, dictionary);
        append(&found, record);
    }
    Py_ssize_t size = (Py_ssize_t)(found.count * sizeof(Record));
    PyObject *bytes = found.records && dictionary->codes
                          ? PyBytes_FromStringAndSize((char *)found.records, size)
                          : PyErr_NoMemory();
    free(found.records);
    free(dictionary->codes);
    return bytes;
}

PyObject *add_inner_words(PyObject *Py_UNUSED(module), PyObject *const *arguments,
                          Py_ssize_t given) {
    size_t count;
    const Record *records;
    if (!require(given == 5 && Py_IS_TYPE(arguments[2], &TrieType), "expected a trie") ||
        !(records = records_in_text(arguments, &count)))
        return NULL;
    Dictionary dictionary = {&((TrieObject *)arguments[2])->trie,
                             .mask = (uint32_t)PyLong_AsUnsignedLongMask(arguments[4])};
    Loans loans;
    loans.count = 0;
    PyObject *bytes = NULL;
    if (!PyErr_Occurred() && (dictionary.table = borrow(&loans, arguments[3], UINT32, false, 1,
                                                        (size_t[]){CODE_POINTS})))
        bytes = with_inner_words(text_of(arguments[0]), records, count, &dictionary);
    release_buffers(&loans);
    return bytes;
}
