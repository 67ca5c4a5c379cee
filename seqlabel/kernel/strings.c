/* Makes the strings of records. Allocating each anew would cost as much as the network does. */
#include "binding.h"

/* Nearly all Chinese words have at most three characters. Their strings are kept, by a hash of the
 * characters. A newcomer takes an occupied place only once in TURNS, so that the common words stay.
 * The GIL guards the table. Without it nothing is kept, as threads would also fight over the
 * reference counts of the strings. */
#ifdef Py_GIL_DISABLED
enum { KEPT_LENGTH = 0, KEPT_BITS = 1 };
#else
enum { KEPT_LENGTH = 3, KEPT_BITS = 15 };
#endif
enum { TURNS = 8 };
static const uint64_t NOT_KEPT = UINT64_MAX;

typedef struct {
    uint64_t key;
    PyObject *string;
} Kept;

INLINE uint64_t key_of(Text text, Record record) {
    size_t start = (size_t)record.start, length = (size_t)record.end - start;
    uint64_t first = character_at(text, start), middle = character_at(text, start + length / 2);
    uint64_t last = character_at(text, start + length - 1);
    bool is_kept = (length <= KEPT_LENGTH) & ((first | middle | last) <= 0xFFFF);
    return first | middle << 16 | last << 32 | (uint64_t)length << 48 | ((uint64_t)is_kept - 1);
}

INLINE Kept *place_of(uint64_t key) {
    static Kept kept[1 << KEPT_BITS];
    return kept + (key * UINT64_C(0x9E3779B97F4A7C15) >> (64 - KEPT_BITS));
}

/* Makes the strings of at most BLOCK records. Those that are kept are taken first, with no branch
 * to mispredict. Returns false if memory runs out, and then some of `out` are NULL. */
INLINE bool take_strings(PyObject *string, Text text, const Record *records, size_t count,
                         PyObject **out) {
    uint64_t keys[BLOCK];
    uint32_t hits[BLOCK], misses[BLOCK];
    size_t hit_count = 0;
    for (size_t index = 0; index < count; index++)
        PREFETCH(place_of(keys[index] = key_of(text, records[index])));
    for (size_t index = 0; index < count; index++) {
        Kept kept = *place_of(keys[index]);
        PREFETCH(out[index] = kept.string);
        hits[hit_count] = misses[index - hit_count] = (uint32_t)index;
        hit_count += kept.key == keys[index];
    }
    for (size_t hit = 0; hit < hit_count; hit++) Py_INCREF(out[hits[hit]]);
    bool has_memory = true;
    for (size_t miss = 0; miss < count - hit_count; miss++) {
        size_t index = misses[miss];
        Kept *kept = place_of(keys[index]);
        if (kept->key == keys[index]) { /* it came earlier in the block */
            out[index] = Py_NewRef(kept->string);
            continue;
        }
        out[index] = PyUnicode_Substring(string, (Py_ssize_t)records[index].start,
                                         (Py_ssize_t)records[index].end);
        has_memory &= out[index] != NULL;
        static unsigned turn;
        if (!out[index] || keys[index] == NOT_KEPT || (kept->string && ++turn % TURNS)) continue;
        kept->key = keys[index];
        Py_XSETREF(kept->string, Py_NewRef(out[index]));
    }
    return has_memory;
}

static bool make_strings(PyObject *string, const Record *records, size_t count, PyObject **out) {
    Text text = text_of(string), wide = {text.data, 2, text.length};
    return text.width == 2 ? take_strings(string, wide, records, count, out)
                           : take_strings(string, text, records, count, out);
}

PyObject *list_strings(PyObject *string, const Record *records, size_t count) {
    PyObject *list = PyList_New((Py_ssize_t)count);
    for (size_t block = 0; list && block < count; block += BLOCK)
        if (!make_strings(string, records + block, MIN(BLOCK, count - block),
                          PySequence_Fast_ITEMS(list) + block))
            Py_CLEAR(list);
    return list;
}
