/* A trie whose edges lie in hash tables, one for each depth past the first.
 *
 * A node at depth one is named by its character, and a deeper one by its slot. The time goes in
 * cache misses. A small filter spares most of those for edges that are not there, and a block's
 * walks advance in step, so that the others overlap. */
#define _DEFAULT_SOURCE /* for madvise */
#include <stdlib.h>
#include <string.h>
#if defined(__linux__)
#include <sys/mman.h>
#endif

#include "kernel.h"

enum { MAX_NODES = 1 << 28, SLOT_STRIDE = 8, HUGE_PAGE = 1 << 21 };
enum { AHEAD = 32 }; /* a processor drops the prefetches that it has no room for */

typedef struct {
    uint64_t key;
    uint32_t home, bits; /* its bucket, and what it sets in that bucket's word of the filter */
} Edge;

INLINE Edge edge_of(Level level, uint32_t parent, uint32_t code) {
    uint64_t key = (uint64_t)(code + 1) << 32 | parent;
    uint64_t hash = (key ^ key >> 15) * UINT64_C(0x9E3779B97F4A7C15);
    uint32_t bits = UINT32_C(1) << (hash >> 27 & 31) | UINT32_C(1) << (hash >> 22 & 31);
    return (Edge){key, (uint32_t)((hash >> 32) * level.count >> 32), bits};
}

/* The slot that holds the edge, or else the first of the bucket where it would go. Only a full
 * bucket takes a branch, as the way in which a key lies cannot be predicted. */
INLINE size_t probe(Level level, Edge edge) {
    for (size_t bucket = edge.home;; bucket = bucket + 1 < level.count ? bucket + 1 : 0) {
        const uint64_t *keys = level.buckets[bucket].keys;
        size_t way = 0;
        for (size_t other = 1; other < WAYS; other++) way += other * (keys[other] == edge.key);
        if (!MIN(keys[way] ^ edge.key, keys[WAYS - 1])) return bucket * SLOT_STRIDE + way;
    }
}

static uint32_t insert(Level level, Edge edge, uint32_t value) {
    size_t slot = probe(level, edge), way = slot % SLOT_STRIDE;
    Bucket *bucket = level.buckets + slot / SLOT_STRIDE;
    while (bucket->keys[way] && bucket->keys[way] != edge.key) way++, slot++;
    bucket->keys[way] = edge.key;
    bucket->values[way] = value;
    level.filter[edge.home] |= edge.bits;
    return (uint32_t)slot;
}

/* Turns the number of nodes on each level into a table that they half fill. Random reads in a
 * large one wait longer for the page's address than for the data, unless its pages are huge. */
static bool allocate_levels(Trie *trie, size_t depths) {
    Level *first = trie->levels + 2, *end = trie->levels + depths;
    size_t total = 0;
    for (Level *level = first; level < end; level++)
        total += level->count = 2 * level->count / WAYS + 1;
    size_t size = total * (sizeof(Bucket) + sizeof(uint32_t));
    size_t alignment = size < HUGE_PAGE ? CACHE_LINE : HUGE_PAGE;
    char *memory = trie->memory = calloc(size + 2 * alignment, 1);
    if (!memory) return false;
    Bucket *buckets = (Bucket *)(memory + -(uintptr_t)memory % alignment);
#if defined(MADV_HUGEPAGE)
    if (alignment == HUGE_PAGE) madvise(buckets, size + -size % HUGE_PAGE, MADV_HUGEPAGE);
#endif
    size_t used = 0;
    for (Level *level = first; level < end; used += level++->count)
        *level = (Level){buckets + used, (uint32_t *)(buckets + total) + used, level->count};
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
    uint32_t depth, name;
} Node;

static TrieStatus fill(Trie *trie, Node *nodes, const uint32_t *parents, const uint32_t *codes,
                       const uint32_t *values, size_t count) {
    size_t depths = 2;
    for (size_t entry = 0; entry < count; entry++) {
        if (parents[entry] > entry || codes[entry] >= CODE_POINTS) return TRIE_NOT_A_TREE;
        nodes[entry + 1].depth = nodes[parents[entry]].depth + 1;
        depths += nodes[entry + 1].depth == depths;
        if (!parents[entry] && values[entry] && codes[entry] >= trie->single_count)
            trie->single_count = codes[entry] + 1;
    }
    trie->singles = calloc(trie->single_count + 1, sizeof *trie->singles);
    trie->levels = calloc(depths, sizeof *trie->levels);
    if (!trie->singles || !trie->levels) return TRIE_NO_MEMORY;
    for (size_t node = 1; node <= count; node++) trie->levels[nodes[node].depth].count++;
    if (!allocate_levels(trie, depths)) return TRIE_NO_MEMORY;

    for (size_t entry = 0; entry < count; entry++) {
        size_t later = MIN(entry + AHEAD, count - 1);
        Level level = trie->levels[nodes[later + 1].depth];
        if (level.buckets)
            PREFETCH(level.buckets + edge_of(level, nodes[parents[later]].name, codes[later]).home);

        Node *node = nodes + entry + 1;
        uint32_t code = codes[entry], value = values[entry];
        level = trie->levels[node->depth];
        if (node->depth == 1 && value) trie->singles[code] = value;
        node->name = node->depth == 1
                         ? code
                         : insert(level, edge_of(level, nodes[parents[entry]].name, code), value);
        if (value) note_member(trie, value, node->depth);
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
    free(trie->singles);
    free(trie->levels);
    free(trie->memory);
}

void walk_begin(Walk *walk, const Trie *trie, const uint32_t *codes, size_t count,
                size_t available) {
    walk->trie = trie;
    walk->codes = codes;
    walk->available = available;
    walk->length = 1;
    walk->active = count;
    for (size_t start = 0; start < count; start++) {
        walk->start[start] = (uint32_t)start;
        walk->node[start] = codes[start];
    }
}

/* Each result is written whether it is kept or not, so that no branch depends on the text. */
bool walk_step(Walk *walk) {
    size_t count = walk->active;
    while (count && walk->start[count - 1] + walk->length >= walk->available) count--;
    if (!count || walk->length >= walk->trie->longest) return false;
    const uint32_t *codes = walk->codes + walk->length; /* [start]: the character to follow */
    const Level level = walk->trie->levels[++walk->length];

    Edge edges[BLOCK];
    for (size_t index = 0; index < count; index++) {
        edges[index] = edge_of(level, walk->node[index], codes[walk->start[index]]);
        PREFETCH(level.filter + edges[index].home);
    }
    uint32_t likely[BLOCK];
    size_t passed = 0;
    for (size_t index = 0; index < count; index++) {
        likely[passed] = (uint32_t)index;
        passed += !(edges[index].bits & ~level.filter[edges[index].home]);
    }
    for (size_t index = 0; index < MIN(AHEAD, passed); index++)
        PREFETCH(level.buckets + edges[likely[index]].home);

    size_t found = 0, active = 0;
    for (size_t index = 0; index < passed; index++) {
        PREFETCH(level.buckets + edges[likely[MIN(index + AHEAD, passed - 1)]].home);
        Edge edge = edges[likely[index]];
        size_t slot = probe(level, edge);
        const Bucket *bucket = level.buckets + slot / SLOT_STRIDE;
        bool is_there = bucket->keys[slot % SLOT_STRIDE] == edge.key;
        uint32_t value = bucket->values[slot % SLOT_STRIDE];
        walk->found_start[found] = walk->start[active] = walk->start[likely[index]];
        walk->found_value[found] = value;
        walk->node[active] = (uint32_t)slot;
        found += is_there & (value != 0);
        active += is_there;
    }
    walk->found = found;
    walk->active = active;
    return true;
}

void trie_look_up_hashes(const Trie *trie, const uint32_t *hashes, size_t count, uint32_t *values) {
    memset(values, 0, count * sizeof *values);
    if (trie->longest < 2) return;
    const Level level = trie->levels[2];
    Edge edges[BLOCK];
    for (size_t index = 0; index < count; index++) {
        edges[index] = edge_of(level, hashes[index] >> 20, hashes[index] & 0xFFFFF);
        PREFETCH(level.buckets + edges[index].home);
    }
    for (size_t index = 0; index < count; index++) {
        size_t slot = probe(level, edges[index]), way = slot % SLOT_STRIDE;
        const Bucket *bucket = level.buckets + slot / SLOT_STRIDE;
        values[index] = bucket->values[way] & -(uint32_t)(bucket->keys[way] == edges[index].key);
    }
}
