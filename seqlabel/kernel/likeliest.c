/* The best path over word frequencies, and the added words that lie on it.
 * compat/jieba/dictionary.py has the rules, and the same arithmetic. */
#include "binding.h"

/* A word, in the chain of those that start where it does, from the shortest to the longest. */
typedef struct {
    uint32_t next, length; /* `next` is 0 at the end of the chain */
    double frequency;      /* if `is_open`, NaN or one that it must exceed */
    double weight;
    bool is_added, is_open; /* an open word was given no frequency, and has none yet */
} Word;

/* The best way on from an offset. */
typedef struct {
    double score;
    uint32_t end, word; /* of its first step; `word` is 0 for a unit that no list has */
} Step;

typedef struct {
    const uint8_t *marks;
    uint32_t length;
    double total, log_total;
    uint32_t *codes, *chains; /* [offset] */
    Word *words;              /* from 1. NULL after a failure to grow */
    size_t count, room;
} Lattice;

INLINE bool is_edge(const Lattice *lattice, size_t offset) {
    return offset == lattice->length || lattice->marks[offset] != JOIN;
}

/* Adds a word. If a list that came before has it too, that one's frequency counts. */
static void add_word(Lattice *lattice, const WordList *list, size_t start, size_t length,
                     uint32_t value) {
    uint32_t number = word_number(list, value);
    if (!number || !lattice->words || !is_edge(lattice, start) || !is_edge(lattice, start + length))
        return;
    if (lattice->count == lattice->room) {
        size_t room = lattice->room *= 2;
        Word *grown = room <= UINT32_MAX ? realloc(lattice->words, room * sizeof *grown) : NULL;
        if (!grown) free(lattice->words);
        if (!(lattice->words = grown)) return;
    }
    uint32_t *link = lattice->chains + start;
    while (*link && lattice->words[*link].length < length) link = &lattice->words[*link].next;
    double frequency = list->frequencies[number];
    Word *word = lattice->words + *link;
    if (word->length != length) {
        lattice->words[lattice->count] =
            (Word){*link, (uint32_t)length, frequency, 0, list->is_added, isnan(frequency)};
        *link = (uint32_t)lattice->count++;
    } else if (isnan(word->frequency)) {
        word->frequency = frequency;
    }
}

static void add_words_of(Lattice *lattice, const WordList *list, Text text) {
    uint32_t *codes = lattice->codes;
    for (size_t at = 0; at < text.length; at++) codes[at] = list->table[character_at(text, at)];
    for (size_t at = 0; list->trie->shortest == 1 && at < text.length; at++)
        add_word(lattice, list, at, 1, trie_single(list->trie, codes[at]));
    for (size_t block = 0; block < text.length; block += BLOCK) {
        Walk walk;
        size_t left = text.length - block;
        walk_begin(&walk, list->trie, codes + block, MIN(BLOCK, left), left);
        while (walk.active) {
            walk_step(&walk);
            for (size_t index = 0; index < walk.found; index++)
                add_word(lattice, list, block + walk.found_start[index], walk.length,
                         walk.found_value[index]);
        }
    }
}

/* Chooses among the words from `start` that end by `end`, and are not open. Of equals, the
 * longer wins. `steps` are known up to `end`. */
INLINE Step best_step(const Lattice *lattice, const Step *steps, uint32_t start, uint32_t end) {
    uint32_t unit_end = start + 1;
    while (!is_edge(lattice, unit_end)) unit_end++;
    Step best = {-lattice->log_total + steps[unit_end].score, unit_end, 0};
    for (uint32_t index = lattice->chains[start]; index; index = lattice->words[index].next) {
        const Word *word = lattice->words + index;
        if (word->is_open || start + word->length > end) break;
        double score = word->weight + steps[start + word->length].score;
        if (score >= best.score) best = (Step){score, start + word->length, index};
    }
    return best;
}

/* Gives an open word the least frequency that beats its parts, which have theirs already. */
static void suggest_frequency(const Lattice *lattice, Step *steps, uint32_t start, Word *word) {
    uint32_t end = start + word->length;
    steps[end].score = 0;
    for (uint32_t at = end; at-- > start;)
        if (is_edge(lattice, at)) steps[at] = best_step(lattice, steps, at, end);
    double share = 1;
    for (uint32_t at = start; at < end; at = steps[at].end)
        share *= (steps[at].word ? lattice->words[steps[at].word].frequency : 1) / lattice->total;
    word->frequency = fmax(floor(share * lattice->total), word->frequency) + 1;
    word->is_open = false;
}

/* `steps` and `inner_steps` have room for each offset, and for the text's end. */
static void find_best_path(Lattice *lattice, Step *steps, Step *inner_steps) {
    steps[lattice->length].score = 0;
    for (uint32_t start = lattice->length; start--;) {
        if (!is_edge(lattice, start)) continue;
        for (uint32_t index = lattice->chains[start]; index; index = lattice->words[index].next) {
            Word *word = lattice->words + index;
            if (word->is_open) suggest_frequency(lattice, inner_steps, start, word);
            word->weight =
                word->frequency > 0 ? log(word->frequency) - lattice->log_total : -INFINITY;
        }
        steps[start] = best_step(lattice, steps, start, lattice->length);
    }
}

/* Does what `isolate` in text/marks.py does. Returns whether any word was isolated. */
static bool isolate_added(const Lattice *lattice, const Step *steps, uint8_t *marks) {
    bool any = false;
    for (uint32_t start = 0, end; start < lattice->length; start = end) {
        end = steps[start].end;
        if (end - start < 2 || !lattice->words[steps[start].word].is_added) continue;
        marks[start] = CUT;
        memset(marks + start + 1, JOIN, end - start - 1);
        if (end < lattice->length && marks[end] != SPACE) marks[end] = CUT;
        any = true;
    }
    return any;
}

/* Returns 1 if an added word won, 0 if none did, and -1 for want of memory. */
static int isolate_likeliest(Text text, uint8_t *marks, double total, WordLists lists) {
    size_t offsets = text.length + 1;
    Scratch scratch;
    Step *steps = scratch_take(&scratch, 2 * offsets * (sizeof *steps + sizeof(uint32_t)));
    if (!steps) return -1;
    Lattice lattice = {marks, (uint32_t)text.length, total, log(total), .room = 2 * offsets};
    lattice.codes = (uint32_t *)(steps + 2 * offsets);
    lattice.chains = memset(lattice.codes + offsets, 0, offsets * sizeof(uint32_t));
    if ((lattice.words = malloc(lattice.room * sizeof(Word))))
        lattice.words[lattice.count++] = (Word){0};

    /* Most texts hold no word of a short list, and then the main dictionary is not searched. */
    for (size_t index = lists.count; index-- && (lists.each[index]->is_added || lattice.count > 1);)
        add_words_of(&lattice, lists.each[index], text);
    int result = lattice.words ? 0 : -1;
    if (lattice.words && lattice.count > 1) {
        find_best_path(&lattice, steps, steps + offsets);
        result = isolate_added(&lattice, steps, marks);
    }
    free(lattice.words);
    scratch_free(&scratch);
    return result;
}

PyObject *isolate_added_words(PyObject *Py_UNUSED(module), PyObject *const *arguments,
                              Py_ssize_t given) {
    WordLists lists;
    if (!require(given >= 3 && PyUnicode_Check(arguments[0]) && PyFloat_Check(arguments[2]),
                 "expected a text, its marks and a total") ||
        !read_word_lists(arguments + 3, given - 3, &lists))
        return NULL;
    Text text = text_of(arguments[0]);
    double total = PyFloat_AsDouble(arguments[2]);
    Loans loans;
    loans.count = 0;
    uint8_t *marks = borrow(&loans, arguments[1], UINT8, true, 1, &text.length);
    int result = 0;
    if (marks && require(text.length < INT32_MAX && (!text.length || marks[0] != JOIN),
                         "the text is too long, or begins within a token")) {
        PyThreadState *thread = text.length >= LONG_TEXT ? PyEval_SaveThread() : NULL;
        result = isolate_likeliest(text, marks, total, lists);
        if (thread) PyEval_RestoreThread(thread);
    }
    release_buffers(&loans);
    return result < 0 ? PyErr_NoMemory() : PyErr_Occurred() ? NULL : PyBool_FromLong(result);
}
