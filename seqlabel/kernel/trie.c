/* A trie whose edges lie in hash tables, one for each depth.
 *
 * A node at depth one is named by its character, so a search for longer strings starts with the
 * second character; a deeper node is named by its slot. A block's walks advance in step: their
 * buckets are prefetched together, and their cache misses overlap. */
#define _DEFAULT_SOURCE /* for madvise */
#include <stdlib.h>
#include <string.h>
#if defined(__linux__)
#include <sys/mman.h>
#endif

#include "kernel.h"

enum { ROOT = 0, MAX_NODES = 1 << 30, HUGE_PAGE = 1 << 21 };

INLINE uint64_t key_of(uint32_t parent, uint32_t code) { return (uint64_t)parent << 32 | (code + 1); }

INLINE size_t home_of(Level level, uint64_t key) {
    uint64_t hash = (key ^ key >> 15) * UINT64_C(0x9E3779B97F4A7C15) >> 32;
    return (size_t)(hash * level.count >> 32);
}

INLINE uint32_t bit_of(uint32_t code) { return UINT32_C(1) << (code * UINT32_C(0x9E3779B1) >> 27); }

/* The slot that holds `key`, or else one that does not, in the bucket where it would go. Only a
 * full bucket takes a branch: whether and where a key is found cannot be predicted. */
INLINE size_t probe(Level level, uint64_t key, size_t bucket) {
    for (;; bucket = bucket + 1 < level.count ? bucket + 1 : 0) {
        const uint64_t *keys = level.buckets[bucket].keys;
        size_t way = 0;
        for (size_t other = 1; other < WAYS; other++) way += other * (keys[other] == key);
        if (!MIN(keys[way] ^ key, keys[WAYS - 1])) return bucket * WAYS + way;
    }
}

static size_t insert(Level level, uint64_t key, uint32_t value) {
    size_t slot = probe(level, key, home_of(level, key));
    Bucket *bucket = level.buckets + slot / WAYS;
    while (bucket->keys[slot % WAYS] && bucket->keys[slot % WAYS] != key) slot++;
    bucket->keys[slot % WAYS] = key;
    bucket->values[slot % WAYS] = value;
    return slot;
}

/* Turns the number of nodes on each level into a table that they half fill. Random reads in a
 * large one wait longer for the page's address than for the data, unless its pages are huge. */
static bool allocate_levels(Trie *trie, size_t depths) {
    size_t total = 0;
    for (Level *level = trie->levels; level < trie->levels + depths; level++)
        total += level->count = 2 * level->count / WAYS + 1;
    size_t alignment = total * sizeof(Bucket) < HUGE_PAGE ? CACHE_LINE : HUGE_PAGE;
    char *memory = trie->memory = calloc(total + alignment / sizeof(Bucket), sizeof(Bucket));
    if (!memory) return false;
    Bucket *next = (Bucket *)(memory + -(uintptr_t)memory % alignment);
#if defined(MADV_HUGEPAGE)
    if (alignment == HUGE_PAGE) madvise(next, total * sizeof(Bucket), MADV_HUGEPAGE);
#endif
    for (Level *level = trie->levels; level < trie->levels + depths; next += level++->count)
        level->buckets = next;
    return true;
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

typedef struct {
    uint32_t depth, slot;
} Node;

static TrieStatus fill(Trie *trie, Node *nodes, const uint32_t *parents, const uint32_t *codes,
                       const uint32_t *values, size_t count) {
    size_t depths = 1;
    for (size_t entry = 0; entry < count; entry++) {
        if (parents[entry] > entry || codes[entry] >= CODE_POINTS) return TRIE_NOT_A_TREE;
        nodes[entry + 1].depth = nodes[parents[entry]].depth + 1;
        depths += nodes[entry + 1].depth == depths;
    }
    if (!(trie->levels = calloc(depths, sizeof(Level)))) return TRIE_NO_MEMORY;
    for (size_t node = 1; node <= count; node++) trie->levels[nodes[node].depth].count++;
    if (!allocate_levels(trie, depths)) return TRIE_NO_MEMORY;

    for (size_t entry = 0; entry < count; entry++) {
        Node parent = nodes[parents[entry]];
        Level *above = trie->levels + parent.depth;
        uint32_t name = parent.depth == 1 ? codes[parents[entry] - 1] : parent.slot;
        nodes[entry + 1].slot = (uint32_t)insert(above[1], key_of(name, codes[entry]), values[entry]);
        above->buckets[parent.slot / WAYS].children[parent.slot % WAYS] |= bit_of(codes[entry]);
        if (values[entry]) note_member(trie, values[entry], parent.depth + 1);
    }
    return TRIE_OK;
}

TrieStatus trie_build(Trie *trie, const uint32_t *parents, const uint32_t *codes,
                      const uint32_t *values, size_t count) {
    *trie = (Trie){.shortest = SIZE_MAX};
    Node *nodes = count < MAX_NODES ? calloc(count + 1, sizeof *nodes) : NULL;
    TrieStatus status = nodes ? fill(trie, nodes, parents, codes, values, count) : TRIE_NO_MEMORY;
    free(nodes);
    return status;
}

void trie_free(Trie *trie) {
    free(trie->memory);
    free(trie->levels);
}

void walk_begin(Walk *walk, const Trie *trie, const uint32_t *codes, size_t count, size_t available) {
    size_t length = walk->length = trie->shortest > 1;
    size_t active = walk->active = available > length ? MIN(count, available - length) : 0;
    walk->trie = trie;
    walk->codes = codes;
    walk->available = available;
    for (size_t start = 0; start < active; start++) {
        walk->start[start] = (uint32_t)start;
        walk->node[start] = length ? codes[start] : ROOT;
    }
}

bool walk_step(Walk *walk) {
    if (!walk->active || walk->length >= walk->trie->longest) return false;
    const uint32_t *codes = walk->codes + walk->length; /* [start]: the character to follow */
    size_t count = walk->active, length = ++walk->length;
    const Level level = walk->trie->levels[length];

    uint64_t keys[BLOCK];
    size_t homes[BLOCK];
    for (size_t index = 0; index < count; index++) {
        keys[index] = key_of(walk->node[index], codes[walk->start[index]]);
        homes[index] = home_of(level, keys[index]);
        PREFETCH(level.buckets + homes[index]);
    }

    /* Each result is written whether it is kept or not, so that no branch depends on the text. */
    size_t found = 0, active = 0;
    size_t room = length < walk->trie->longest ? walk->available - length : 0;
    for (size_t index = 0; index < count; index++) {
        uint32_t start = walk->start[index];
        size_t slot = probe(level, keys[index], homes[index]), way = slot % WAYS;
        const Bucket *bucket = level.buckets + slot / WAYS;
        uint32_t if_there = -(uint32_t)(bucket->keys[way] == keys[index]);
        uint32_t value = bucket->values[way] & if_there;
        walk->found_start[found] = start;
        walk->found_value[found] = value;
        found += value != 0;
        if (start < room) {
            walk->start[active] = start;
            walk->node[active] = length == 1 ? codes[start] : (uint32_t)slot;
            active += (bucket->children[way] & if_there & bit_of(codes[start + 1])) != 0;
        }
    }
    walk->found = found;
    walk->active = active;
    return true;
}
