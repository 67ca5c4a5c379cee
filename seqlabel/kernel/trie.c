/* A trie whose edges lie in hash tables, one for each depth past the first.
 *
 * A node at depth one is named by its character, and a deeper one by its slot. The time goes in
 * cache misses. A small filter spares most of those for edges that are not there, and a block's
 * walks advance in step, so that the others overlap.
 *
 * An edge's key holds its character and only the low bits of its parent. The other bits move its
 * home by a multiple of SPACING buckets, and no edge lies that far from its home. So a key that is
 * found is the edge's own. */
#define _DEFAULT_SOURCE /* for madvise */
#include <stdlib.h>
#include <string.h>
#if defined(__linux__)
#include <sys/mman.h>
#endif
#if defined(__SSE2__)
#include <emmintrin.h>
#endif

#include "versions.h"

#ifdef HAS_NEON
#include <arm_neon.h>
#endif

enum { MAX_NODES = 1 << 26, HUGE_PAGE = 1 << 21 };
enum { CODE_BITS = 21, PARENT_BITS = 32 - CODE_BITS, SPACING = 16 };
enum { AHEAD = 24 }; /* a processor drops the prefetches that it has no room for */

INLINE uint32_t key_of(uint32_t parent, uint32_t code) { return (parent << CODE_BITS) + code + 1; }

INLINE uint32_t home_of(Level level, uint32_t parent, uint32_t key) {
    uint32_t hash = (key ^ key >> 16) * UINT32_C(0x9E3779B1);
    return (uint32_t)((uint64_t)hash * level.homes >> 32) + (parent >> PARENT_BITS) * SPACING;
}

/* What a key sets in its home's word of the filter. */
INLINE uint32_t bits_of(uint32_t key) {
    uint32_t hash = key * UINT32_C(0x85EBCA6B);
    return UINT32_C(1) << (hash >> 27) | UINT32_C(1) << (hash >> 22 & 31);
}

/* The first way of a bucket that holds `key`, or WAYS if none does. */
INLINE size_t way_of(const Bucket *bucket, uint32_t key) {
#if defined(__SSE2__)
    const __m128i *keys = (const __m128i *)bucket->keys, wanted = _mm_set1_epi32((int)key);
    __m128i equal =
        _mm_packs_epi32(_mm_cmpeq_epi32(keys[0], wanted), _mm_cmpeq_epi32(keys[1], wanted));
    return (size_t)__builtin_ctz((unsigned)_mm_movemask_epi8(equal) | 1u << 2 * WAYS) / 2;
#elif defined(HAS_NEON)
    uint32x4_t low = vceqq_u32(vld1q_u32(bucket->keys), vdupq_n_u32(key));
    uint32x4_t high = vceqq_u32(vld1q_u32(bucket->keys + 4), vdupq_n_u32(key));
    uint8x8_t equal = vmovn_u16(vmovn_high_u32(vmovn_u32(low), high)); /* a byte for each way */
    uint64_t bits = vget_lane_u64(vreinterpret_u64_u8(equal), 0);
    return bits ? (size_t)__builtin_ctzll(bits) / 8 : WAYS;
#else
    size_t way = WAYS;
    for (size_t other = WAYS; other--;) way = bucket->keys[other] == key ? other : way;
    return way;
#endif
}

typedef struct {
    uint32_t exists, slot, value; /* the value is 0 where the edge does not exist */
} Edge;

/* Only a full bucket takes a branch, as whether an edge exists cannot be predicted. */
INLINE Edge find_edge(Level level, uint32_t home, uint32_t key) {
    for (uint32_t index = home;; index++) {
        const Bucket *bucket = level.buckets + index;
        uint32_t way = (uint32_t)way_of(bucket, key), missing = way / WAYS;
        if (!(bucket->keys[WAYS - 1] & -missing) || index == home + SPACING - 1)
            return (Edge){!missing, index * WAYS + way, bucket->values[way % WAYS] & (missing - 1)};
    }
}

/* Returns false if the buckets near the edge's home are all full. */
static bool insert(Level level, uint32_t parent, uint32_t code, uint32_t value, uint32_t *slot) {
    uint32_t key = key_of(parent, code), home = home_of(level, parent, key);
    for (uint32_t index = home; index < home + SPACING; index++) {
        Bucket *bucket = level.buckets + index;
        size_t way = way_of(bucket, 0);
        if (way == WAYS) continue;
        bucket->keys[way] = key;
        bucket->values[way] = value;
        level.filter[home] |= bits_of(key);
        *slot = index * WAYS + (uint32_t)way;
        return true;
    }
    return false;
}

static size_t buckets_of(Level level, size_t parents) {
    return level.homes + ((parents >> PARENT_BITS) + 1) * SPACING;
}

/* Gives each level a table with `room` slots for each of its edges. Random reads in a large one
 * wait longer for the page's address than for the data, unless its pages are huge. */
static bool allocate_levels(Trie *trie, size_t depths, size_t room) {
    Level *first = trie->levels + 2, *end = trie->levels + depths;
    size_t total = 0, parents = trie->single_count;
    for (Level *level = first; level < end; level++) {
        level->homes = (uint32_t)(room * level->edges / WAYS + 1);
        total += buckets_of(*level, parents);
        parents = buckets_of(*level, parents) * WAYS;
    }
    size_t size = total * (sizeof(Bucket) + sizeof(uint32_t));
    size_t alignment = size < HUGE_PAGE ? CACHE_LINE : HUGE_PAGE;
    free(trie->memory);
    char *memory = trie->memory = calloc(size + 2 * alignment, 1);
    if (!memory) return false;
    Bucket *buckets = (Bucket *)(memory + -(uintptr_t)memory % alignment);
#if defined(MADV_HUGEPAGE)
    if (alignment == HUGE_PAGE) madvise(buckets, size + -size % HUGE_PAGE, MADV_HUGEPAGE);
#endif
    uint32_t *filter = (uint32_t *)(buckets + total);
    parents = trie->single_count;
    for (Level *level = first; level < end; level++) {
        level->buckets = buckets;
        level->filter = filter;
        filter += buckets_of(*level, parents);
        buckets += buckets_of(*level, parents);
        parents = buckets_of(*level, parents) * WAYS;
    }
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

static bool insert_all(Trie *trie, Node *nodes, const uint32_t *parents, const uint32_t *codes,
                       const uint32_t *values, size_t count) {
    for (size_t entry = 0; entry < count; entry++) {
        size_t later = MIN(entry + AHEAD, count - 1);
        Level level = trie->levels[nodes[later + 1].depth];
        uint32_t parent = nodes[parents[later]].name;
        if (level.buckets)
            PREFETCH(level.buckets + home_of(level, parent, key_of(parent, codes[later])));

        Node *node = nodes + entry + 1;
        uint32_t code = codes[entry], value = values[entry];
        if (node->depth == 1)
            trie->singles[node->name = code] = value;
        else if (!insert(trie->levels[node->depth], nodes[parents[entry]].name, code, value,
                         &node->name))
            return false;
        if (value) note_member(trie, value, node->depth);
    }
    return true;
}

static TrieStatus fill(Trie *trie, Node *nodes, const uint32_t *parents, const uint32_t *codes,
                       const uint32_t *values, size_t count) {
    size_t depths = 2;
    for (size_t entry = 0; entry < count; entry++) {
        if (parents[entry] > entry || codes[entry] >= CODE_POINTS) return TRIE_NOT_A_TREE;
        nodes[entry + 1].depth = nodes[parents[entry]].depth + 1;
        depths += nodes[entry + 1].depth == depths;
        if (!parents[entry] && codes[entry] >= trie->single_count)
            trie->single_count = codes[entry] + 1;
    }
    trie->singles = calloc(trie->single_count + 1, sizeof *trie->singles);
    trie->levels = calloc(depths, sizeof *trie->levels);
    if (!trie->singles || !trie->levels) return TRIE_NO_MEMORY;
    for (size_t node = 1; node <= count; node++) trie->levels[nodes[node].depth].edges++;
    for (size_t room = 2; room <= 32; room *= 2) {
        if (!allocate_levels(trie, depths, room)) return TRIE_NO_MEMORY;
        if (insert_all(trie, nodes, parents, codes, values, count)) return TRIE_OK;
    }
    return TRIE_NOT_A_TREE; /* only an edge that is given many times crowds its buckets so */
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

/* Ends the walks whose next edge the filter rules out, and returns how many are left. */
INLINE size_t keep_likely(Walk *walk, const uint32_t *filter, size_t count) {
    uint32_t unseen[BLOCK];
    for (size_t index = 0; index < count; index++)
        unseen[index] = bits_of(walk->key[index]) & ~filter[walk->home[index]];
    size_t kept = 0;
    for (size_t index = 0; index < count; index++) {
        walk->start[kept] = walk->start[index];
        walk->key[kept] = walk->key[index];
        walk->home[kept] = walk->home[index];
        kept += !unseen[index];
    }
    return kept;
}

/* Works out where the next edge of each walk would lie, and starts to fetch the first few. */
INLINE void aim(Walk *walk) {
    size_t count = walk->active;
    while (count && walk->start[count - 1] + walk->length >= walk->available) count--;
    walk->active = count = walk->length < walk->trie->longest ? count : 0;
    if (!count) return;
    const uint32_t *codes = walk->codes + walk->length; /* [start]: the character to follow */
    const Level level = walk->trie->levels[walk->length + 1];
    if (count <= AHEAD) { /* these few misses overlap, and would only wait for the filter's */
        for (size_t index = 0; index < count; index++) {
            uint32_t key = walk->key[index] = key_of(walk->node[index], codes[walk->start[index]]);
            PREFETCH(level.buckets + (walk->home[index] = home_of(level, walk->node[index], key)));
        }
        return;
    }
    for (size_t index = 0; index < count; index++) walk->key[index] = codes[walk->start[index]];
    for (size_t index = 0; index < count; index++) {
        walk->key[index] = key_of(walk->node[index], walk->key[index]);
        walk->home[index] = home_of(level, walk->node[index], walk->key[index]);
    }
    count = walk->active = keep_likely(walk, level.filter, count);
    for (size_t index = 0; index < MIN(AHEAD, count); index++)
        PREFETCH(level.buckets + walk->home[index]);
}

VERSIONED(walk_begin,
          (Walk * walk, const Trie *trie, const uint32_t *codes, size_t count, size_t available),
          (walk, trie, codes, count, available)) {
    walk->trie = trie;
    walk->codes = codes;
    walk->available = available;
    walk->length = 1;
    walk->active = count;
    uint32_t absent = (uint32_t)trie->single_count;
    for (size_t start = 0; start < count; start++) {
        walk->start[start] = (uint32_t)start;
        walk->node[start] = MIN(codes[start], absent);
    }
    aim(walk);
}

/* Each result is written whether it is kept or not, so that no branch depends on the text. */
VERSIONED(walk_step, (Walk * walk), (walk)) {
    const Level level = walk->trie->levels[++walk->length];
    size_t count = walk->active, found = 0, active = 0;
    for (size_t index = 0; index < count; index++) {
        if (index + AHEAD < count) PREFETCH(level.buckets + walk->home[index + AHEAD]);
        Edge edge = find_edge(level, walk->home[index], walk->key[index]);
        walk->found_start[found] = walk->start[active] = walk->start[index];
        walk->found_value[found] = edge.value;
        walk->node[active] = edge.slot;
        found += edge.value != 0;
        active += edge.exists;
    }
    walk->found = found;
    walk->active = active;
    aim(walk);
}

/* Works out where at most BLOCK members of two codes would lie, and starts to fetch a few. */
INLINE void aim_at_pairs(Walk *walk, const Trie *trie, const uint32_t *firsts,
                         const uint32_t *seconds, size_t count) {
    walk->trie = trie;
    if (!(walk->active = count = trie->longest < 2 ? 0 : count)) return;
    const Level level = trie->levels[2];
    uint32_t absent = (uint32_t)trie->single_count;
    uint32_t *restrict keys = walk->key, *restrict homes = walk->home;
    for (size_t index = 0; index < count; index++) {
        uint32_t parent = MIN(firsts[index], absent);
        keys[index] = key_of(parent, seconds[index]);
        homes[index] = home_of(level, parent, keys[index]);
    }
    for (size_t index = 0; index < MIN(AHEAD, count); index++)
        PREFETCH(level.buckets + homes[index]);
}

VERSIONED(bigrams_begin, (Walk * walk, const Trie *trie, const uint32_t *codes, size_t count),
          (walk, trie, codes, count)) {
    aim_at_pairs(walk, trie, codes, codes + 1, count);
}

VERSIONED(bigrams_finish, (Walk * walk, uint32_t *restrict values, size_t count),
          (walk, values, count)) {
    size_t index = 0, active = walk->active;
    for (const Level level = active ? walk->trie->levels[2] : (Level){0}; index < active; index++) {
        if (index + AHEAD < active) PREFETCH(level.buckets + walk->home[index + AHEAD]);
        values[index] = find_edge(level, walk->home[index], walk->key[index]).value;
    }
    while (index < count) values[index++] = 0;
    walk->active = 0;
}

void trie_look_up_hashes(const Trie *trie, const uint32_t *hashes, size_t count, uint32_t *values) {
    uint32_t highs[BLOCK], lows[BLOCK];
    for (size_t index = 0; index < count; index++) {
        highs[index] = hashes[index] >> 20;
        lows[index] = hashes[index] & 0xFFFFF;
    }
    Walk walk;
    aim_at_pairs(&walk, trie, highs, lows, count);
    bigrams_finish(&walk, values, count);
}
