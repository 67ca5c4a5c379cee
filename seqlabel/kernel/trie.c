/* A trie whose edges lie in one hash table.
 *
 * A node at depth one is named by its character, so a search for longer strings starts with the
 * second character; a deeper node is named by its slot. A block's walks advance in step: their
 * slots are prefetched together, and their cache misses overlap. */
#define _DEFAULT_SOURCE /* for madvise */
#include <stdlib.h>
#include <string.h>
#if defined(__linux__)
#include <sys/mman.h>
#endif

#include "kernel.h"

enum { ROOT = 1, FIRST_SHALLOW = 2, FIRST_DEEP = FIRST_SHALLOW + CODE_POINTS, MAX_BITS = 31 };

INLINE uint64_t key_of(uint32_t parent, uint32_t code) { return (uint64_t)parent << 32 | code; }

INLINE size_t home_of(const Trie *trie, uint64_t key) {
    return (size_t)((key ^ key >> 15) * UINT64_C(0x9E3779B97F4A7C15) >> (64 - trie->bits));
}

INLINE uint32_t bit_of(uint32_t code) { return UINT32_C(1) << (code * UINT32_C(0x9E3779B1) >> 27); }

/* The slot of `key`, or the empty one where it would go. */
INLINE size_t probe(const Trie *trie, uint64_t key, size_t slot) {
    /* One test for both, as which of the two comes about cannot be predicted. */
    while (MIN(trie->slots[slot].key, trie->slots[slot].key ^ key))
        slot = (slot + 1) & (((size_t)1 << trie->bits) - 1);
    return slot;
}

/* Random reads in a large table wait longer for the page's address than for the data, unless its
 * pages are huge. */
static void *allocate_zeros(size_t size) {
#if defined(MADV_HUGEPAGE)
    enum { HUGE_PAGE = 1 << 21 };
    if (size % HUGE_PAGE == 0) {
        void *memory = aligned_alloc(HUGE_PAGE, size);
        if (!memory) return NULL;
        madvise(memory, size, MADV_HUGEPAGE);
        return memset(memory, 0, size);
    }
#endif
    return calloc(size, 1);
}

static void note_member(Trie *trie, uint32_t value, size_t length) {
    trie->shortest = MIN(trie->shortest, length);
    if (length > trie->longest) trie->longest = length;
    if (value > trie->max_value) trie->max_value = value;
    for (int source = 0; source < MAX_SOURCES; source++) {
        uint8_t grade = (uint8_t)(value >> 8 * source);
        if (grade > trie->max_grade[source]) trie->max_grade[source] = grade;
    }
}

TrieStatus trie_build(Trie *trie, const uint32_t *parents, const uint32_t *codes,
                      const uint32_t *values, size_t count) {
    *trie = (Trie){.bits = 4, .shortest = SIZE_MAX};
    while (((size_t)1 << trie->bits) / 2 < count)
        if (++trie->bits > MAX_BITS) return TRIE_NO_MEMORY;
    trie->slots = allocate_zeros(sizeof(Slot) << trie->bits);
    struct { uint32_t slot, depth; } *nodes = calloc(count + 1, sizeof *nodes);
    TrieStatus status = trie->slots && nodes ? TRIE_OK : TRIE_NO_MEMORY;

    for (size_t entry = 0; entry < count && status == TRIE_OK; entry++) {
        uint32_t parent = parents[entry], code = codes[entry];
        if (parent > entry || code >= CODE_POINTS) {
            status = TRIE_NOT_A_TREE;
            break;
        }
        uint32_t depth = nodes[parent].depth + 1;
        uint32_t name = depth == 1   ? ROOT
                        : depth == 2 ? FIRST_SHALLOW + codes[parent - 1]
                                     : FIRST_DEEP + nodes[parent].slot;
        uint64_t key = key_of(name, code);
        size_t slot = probe(trie, key, home_of(trie, key));
        trie->slots[slot] = (Slot){key, values[entry], 0};
        if (parent) trie->slots[nodes[parent].slot].children |= bit_of(code);
        nodes[entry + 1].slot = (uint32_t)slot;
        nodes[entry + 1].depth = depth;
        if (values[entry]) note_member(trie, values[entry], depth);
    }
    free(nodes);
    return status;
}

void walk_begin(Walk *walk, const Trie *trie, const uint32_t *codes, size_t count, size_t available) {
    walk->trie = trie;
    walk->codes = codes;
    walk->available = available;
    walk->length = trie->shortest > 1;
    walk->active = available > walk->length ? MIN(count, available - walk->length) : 0;
    for (size_t start = 0; start < walk->active; start++) {
        walk->start[start] = (uint32_t)start;
        walk->node[start] = walk->length ? FIRST_SHALLOW + codes[start] : ROOT;
    }
}

bool walk_step(Walk *walk) {
    const Trie trie = *walk->trie;
    if (!walk->active || walk->length >= trie.longest) return false;
    const uint32_t *codes = walk->codes + walk->length; /* [start]: the character to follow */
    size_t count = walk->active, length = ++walk->length;

    uint64_t keys[BLOCK];
    size_t homes[BLOCK];
    for (size_t index = 0; index < count; index++) {
        keys[index] = key_of(walk->node[index], codes[walk->start[index]]);
        homes[index] = home_of(&trie, keys[index]);
        PREFETCH(trie.slots + homes[index]);
    }

    /* Each result is written whether it is kept or not, so that no branch depends on the text. */
    size_t found = 0, active = 0, room = walk->available - length;
    bool goes_on = length < trie.longest;
    for (size_t index = 0; index < count; index++) {
        uint32_t start = walk->start[index];
        size_t position = probe(&trie, keys[index], homes[index]);
        Slot slot = trie.slots[position];
        walk->found_start[found] = start;
        walk->found_value[found] = slot.value;
        found += slot.value != 0;
        if (goes_on && start < room) {
            walk->start[active] = start;
            walk->node[active] =
                length == 1 ? FIRST_SHALLOW + codes[start] : FIRST_DEEP + (uint32_t)position;
            active += (slot.children & bit_of(codes[start + 1])) != 0;
        }
    }
    walk->found = found;
    walk->active = active;
    return true;
}
