/* The shorter words within a word. text/inner.py has the rules. */
#include "binding.h"

enum { OTHER, HAN, LETTER, DIGIT };
enum { SHORT = 3, LONGEST = 32 };

/* The records so far. After a failure to grow, `records` is NULL. */
typedef struct {
    Record *records;
    size_t count, room;
} Found;

INLINE void append(Found *found, const Record *records, size_t count) {
    if (found->records && found->count + count > found->room) {
        found->room = 2 * (found->count + count);
        Record *grown = realloc(found->records, found->room * sizeof *grown);
        if (!grown) free(found->records);
        found->records = grown;
    }
    if (!found->records) return;
    memcpy(found->records + found->count, records, count * sizeof *records);
    found->count += count;
}

/* Appends a stretch of a word, unless it is the whole word. */
INLINE void append_inner(Found *found, Record word, size_t start, size_t end) {
    Record inner = {word.start + (int64_t)start, word.start + (int64_t)end, .score = NAN};
    if (inner.end - inner.start < word.end - word.start) append(found, &inner, 1);
}

INLINE bool is_han(uint32_t code) {
    return (code - 0x3400 < 0xA000 - 0x3400) | (code == 0x3007) | (code >> 17 == 1);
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

INLINE bool is_inside_run(Text text, size_t gap) {
    return gap && !is_han(character_at(text, gap - 1)) && class_at(text, gap - 1) >= LETTER &&
           class_at(text, gap) >= LETTER;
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

/* The words that begin at an offset. Bit `length - 1` stands for each. */
typedef struct {
    uint32_t listed, added;
} Lengths;

/* Notes the words of a list that lie in `codes`. */
static void match(const WordList *list, const uint32_t *codes, size_t count, Lengths *lengths) {
    for (size_t block = 0; block < count; block += BLOCK) {
        Walk walk;
        walk_begin(&walk, list->trie, codes + block, MIN(BLOCK, count - block), count - block);
        while (walk.active && walk.length < LONGEST) {
            walk_step(&walk);
            for (size_t index = 0; index < walk.found; index++) {
                uint32_t number = word_number(list, walk.found_value[index]);
                uint32_t bit = (uint32_t)(number != 0) << (walk.length - 1);
                Lengths *own = lengths + block + walk.found_start[index];
                if (!list->is_added)
                    own->listed |= bit;
                else if (list->frequencies[number] == 0)
                    own->listed &= ~bit;
                else
                    own->added |= bit;
            }
        }
    }
}

INLINE uint32_t up_to(size_t length) {
    return length < LONGEST ? (UINT32_C(1) << length) - 1 : UINT32_MAX;
}

/* Appends the dictionary words that begin in a word. `lengths` begins with the word's, and
 * `counting` is scratch. */
static void append_matches(Found *found, Text text, Record record, const Lengths *lengths,
                           uint32_t *counting) {
    size_t first = (size_t)record.start, size = (size_t)record.end - first;
    bool is_listed = size <= LONGEST && lengths[0].listed >> (size - 1) & 1;
    uint32_t shorter = up_to(size - 1), any = 0;
    uint32_t listed_within = is_listed ? shorter & up_to(SHORT) : shorter;
    for (size_t at = 0; at < size; at++) {
        uint32_t fit = up_to(size - at), listed = lengths[at].listed, added = lengths[at].added;
        uint32_t within = (listed & listed_within) | (added & shorter);
        any |= counting[at] = (within & fit) | ((listed | added) & ~fit & ~up_to(SHORT - 1));
    }
    for (size_t length = 2; (any >>= 1); length++)
        for (size_t at = first; any & 1 && at < first + size; at++)
            if (counting[at - first] >> (length - 1) & 1 && !is_inside_run(text, at) &&
                !is_inside_run(text, at + length))
                append(found, &(Record){(int64_t)at, (int64_t)(at + length), .score = NAN}, 1);
}

static int by_length_and_start(const void *left, const void *right) {
    const Record *first = left, *second = right;
    int64_t order = (first->end - first->start) - (second->end - second->start);
    if (!order) order = first->start - second->start;
    return (order > 0) - (order < 0);
}

static void append_within(Found *found, Text text, Record record, const Lengths *lengths,
                          uint32_t *scratch) {
    Text word = {(const char *)text.data + record.start * text.width, text.width,
                 (size_t)(record.end - record.start)};
    size_t first = found->count;
    bool is_plain = true;
    for (size_t index = 0; index < word.length; index++)
        is_plain &= is_han(character_at(word, index));
    append_matches(found, text, record, lengths, scratch);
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

/* Few words have anything to add. They are picked out first, with no branch to mispredict. */
static Found with_inner_words(Text text, const Record *records, size_t count, WordLists lists) {
    size_t low = text.length, high = 0, picks = 0, done = 0;
    for (size_t index = 0; index < count; index++) {
        low = MIN(low, (size_t)records[index].start);
        high = Py_MAX(high, (size_t)records[index].end);
    }
    size_t size = count ? high - low : 0;
    Scratch scratch;
    size_t *picked = scratch_take(&scratch, (count + 1) * sizeof *picked +
                                                size * (sizeof(Lengths) + sizeof(uint32_t)));
    if (!picked) return (Found){0};
    Lengths *lengths = memset(picked + count + 1, 0, size * sizeof *lengths);
    uint32_t *codes = (uint32_t *)(lengths + size);
    for (size_t index = 0; index < lists.count; index++) {
        const uint32_t *table = lists.each[index]->table;
        for (size_t at = 0; at < size; at++) codes[at] = table[character_at(text, low + at)];
        match(lists.each[index], codes, size, lengths);
    }

    for (size_t index = 0; index < count; index++) {
        size_t first = (size_t)records[index].start, last = (size_t)records[index].end - 1;
        bool is_plain = is_han(character_at(text, first)) & is_han(character_at(text, last));
        Lengths head = lengths[first - low], tail = lengths[last - low];
        uint32_t longer = (head.listed | head.added | tail.listed | tail.added) >> (SHORT - 1);
        picked[picks] = index;
        picks += (last - first > (size_t)is_plain) | (longer != 0);
    }
    size_t room = count + picks * SHORT + 1;
    Found found = {malloc(room * sizeof(Record)), 0, room};
    for (size_t pick = 0; pick < picks; done = picked[pick++]) {
        Record record = records[picked[pick]];
        append(&found, records + done, picked[pick] - done);
        append_within(&found, text, record, lengths + ((size_t)record.start - low), codes);
    }
    append(&found, records + done, count - done);
    scratch_free(&scratch);
    return found;
}

PyObject *make_with_inner_words(Result result, PyObject *string, const Record *records,
                                size_t count) {
    if (!result.inner) return result.make(string, records, count);
    Found found = with_inner_words(text_of(string), records, count, *result.inner);
    PyObject *made =
        found.records ? result.make(string, found.records, found.count) : PyErr_NoMemory();
    free(found.records);
    return made;
}

PyObject *add_inner_words(PyObject *Py_UNUSED(module), PyObject *const *arguments,
                          Py_ssize_t given) {
    size_t count;
    const Record *records;
    WordLists lists;
    if (!require(given >= 2, "expected a text and records") ||
        !(records = records_in_text(arguments, &count)) ||
        !read_word_lists(arguments + 2, given - 2, &lists))
        return NULL;
    return make_result((Result){false, &lists, pack_records}, arguments[0], records, count);
}
