/* Builds the perfect hash tables of a trie, which trie.c describes, from its stored arrays. */
#define _DEFAULT_SOURCE /* for madvise */
#include <stdlib.h>
#include <string.h>
#if defined(__linux__)
#include <sys/mman.h>
#endif

#include "trie.h"

enum { MAX_NODES = 1 << 26, HUGE_PAGE = 1 << 21 };
enum { BUCKET_SIZE = 3, ATTEMPTS = 8 };
enum { AHEAD = 24 }; /* nodes that are fetched before they are written */

/* Scratch for one level at a time. */
typedef struct {
    uint64_t *keys, *hashes; /* the hashes are in the order of their buckets */
    uint32_t *bounds;        /* [bucket + 2] */
    uint8_t *is_taken;       /* [slot] */
} Work;

/* Finds a pilot that sends some hashes to free slots, and takes those. A hash may come twice. */
static bool place_bucket(Level level, size_t bucket, uint64_t *hashes, size_t count,
                         uint8_t *is_taken) {
    for (size_t first = 0; first < count; first++)
        for (size_t other = count; --other > first;)
            if (hashes[other] == hashes[first]) hashes[other] = hashes[--count];
    for (uint64_t pilot = 0; pilot <= UINT16_MAX; pilot++) {
        uint8_t any = 0;
        for (size_t index = 0; index < count; index++)
            any |= is_taken[slot_with(level, hashes[index], pilot)];
        if (any) continue;
        size_t done = 0;
        for (uint32_t slot; done < count && !is_taken[slot = slot_with(level, hashes[done], pilot)];
             done++)
            is_taken[slot] = true;
        level.pilots[bucket] = (uint16_t)pilot;
        if (done == count) return true;
        while (done) is_taken[slot_with(level, hashes[--done], pilot)] = false;
    }
    return false;
}

static bool find_pilots(Level level, Work work, size_t count) {
    enum { LARGE = 2 * BUCKET_SIZE, CROWDED = 16 * BUCKET_SIZE };
    uint32_t *bounds = memset(work.bounds, 0, (level.buckets + 2) * sizeof *bounds);
    for (size_t index = 0; index < count; index++)
        if (++bounds[below(level.buckets, work.keys[index] * level.factor) + 2] > CROWDED)
            return false;
    for (size_t bucket = 0; bucket < level.buckets; bucket++)
        bounds[bucket + 2] += bounds[bucket + 1];
    for (size_t index = 0; index < count; index++) {
        uint64_t hash = work.keys[index] * level.factor;
        work.hashes[bounds[below(level.buckets, hash) + 1]++] = hash;
    }
    memset(work.is_taken, false, level.slots);
    for (size_t turn = LARGE; turn; turn--) /* the large buckets first, while there is room */
        for (size_t bucket = 0; bucket < level.buckets; bucket++) {
            size_t size = bounds[bucket + 1] - bounds[bucket];
            if (MIN(size, LARGE) == turn &&
                !place_bucket(level, bucket, work.hashes + bounds[bucket], size, work.is_taken))
                return false;
        }
    return true;
}

/* Gives each of the keys a slot. Only a key that comes many times fails with every factor. */
static bool place_keys(Level *level, Work work, size_t count) {
    level->factor = 1;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        level->factor *= UINT64_C(0x9E3779B97F4A7C15);
        if (find_pilots(*level, work, count)) return true;
    }
    return false;
}

/* Sizes the levels, whose `slots` hold their numbers of keys so far. Random reads in a large table
 * wait longer for the page's address than for the data, unless its pages are huge. */
static bool allocate_levels(Trie *trie) {
    Level *first = trie->levels + 2, *end = trie->levels + trie->depth + 1;
    size_t slots = 0, buckets = 0;
    for (Level *level = first; level < end; level++) {
        buckets += level->buckets = level->slots / BUCKET_SIZE + 1;
        slots += level->slots += level->slots / 6 + 4;
    }
    buckets += -buckets % CACHE_LINE;
    size_t size = buckets * sizeof(uint16_t) + slots * sizeof(Node);
    size_t alignment = size < HUGE_PAGE ? CACHE_LINE : HUGE_PAGE;
    char *memory = trie->memory = calloc(size + alignment, 1);
    if (!memory) return false;
    memory += -(uintptr_t)memory % alignment;
#if defined(MADV_HUGEPAGE)
    if (alignment == HUGE_PAGE) madvise(memory, size - size % HUGE_PAGE, MADV_HUGEPAGE);
#endif
    uint16_t *pilots = (uint16_t *)memory;
    Node *nodes = (Node *)(pilots + buckets); /* only the deepest miss a huge page */
    for (Level *level = first; level < end; level++) {
        level->nodes = nodes;
        level->pilots = pilots;
        nodes += level->slots;
        pilots += level->buckets;
    }
    return true;
}

static void note_member(Trie *trie, uint32_t value, size_t length) {
    trie->shortest = MIN(trie->shortest, length);
    trie->longest = length;
    if (value > trie->max_value) trie->max_value = value;
    for (int source = 0; source < MAX_SOURCES; source++) {
        uint8_t grade = (uint8_t)(value >> 8 * source);
        if (grade > trie->max_grade[source]) trie->max_grade[source] = grade;
    }
}

/* The stored entries of one depth. Entry `i` is node `i + 1`. */
typedef struct {
    size_t first, stop;
    size_t parent; /* of the entry before `first`, and then of the one before `stop` */
} Entries;

/* The entries of the next depth: all whose parents have come by now. */
static Entries children_of(Entries parents, Text steps) {
    Entries own = {parents.stop, parents.stop, parents.parent};
    while (own.stop < steps.length && character_at(steps, own.stop) <= own.first - own.parent)
        own.parent += character_at(steps, own.stop++);
    return own;
}

static Node *node_for(Level level, uint64_t key) {
    Node *node = level.nodes + slot_of(level, key);
    node->edge |= key << KINDS;
    return node;
}

/* `names` [node] has those of the depth before, and gets those of this one. */
static bool fill_level(Trie *trie, size_t depth, StoredTrie stored, Entries parents, Level bigrams,
                       uint32_t *names, Work work) {
    Entries own = children_of(parents, stored.steps);
    size_t count = own.stop - own.first, total = count;
    for (size_t index = 0, parent = parents.parent; index < count; index++) {
        uint32_t code = character_at(stored.codes, own.first + index);
        parent += character_at(stored.steps, own.first + index);
        work.keys[index] = key_of(names[parent], code);
        if (depth > 2) trie->levels[depth - 1].nodes[names[parent]].edge |= 1u << code % KINDS;
    }
    for (Node *node = bigrams.nodes; node && node < bigrams.nodes + bigrams.slots; node++)
        if (node->value) work.keys[total++] = node->edge >> KINDS;
    if (!place_keys(trie->levels + depth, work, total)) return false;

    const Level level = trie->levels[depth];
    names += own.first + 1;
    for (size_t index = 0; index < count; index++) names[index] = slot_of(level, work.keys[index]);
    for (size_t index = 0; index < count; index++) {
        PREFETCH_TO_WRITE(level.nodes + names[MIN(index + AHEAD, count - 1)]);
        uint32_t value = character_at(stored.values, own.first + index);
        level.nodes[names[index]] = (Node){work.keys[index] << KINDS, value, 0};
        if (value) note_member(trie, value, depth);
    }
    for (Node *node = bigrams.nodes; node && node < bigrams.nodes + bigrams.slots; node++)
        if (node->value) node_for(level, node->edge >> KINDS)->bigram = node->value;
    return true;
}

static TrieStatus fill(Trie *trie, StoredTrie stored, Level bigrams, uint32_t *names, Work work) {
    Entries entries = children_of((Entries){0}, stored.steps);
    for (size_t entry = 0; entry < entries.stop; entry++) {
        uint32_t value = character_at(stored.values, entry);
        trie->singles[names[entry + 1] = character_at(stored.codes, entry)] = value;
        if (value) note_member(trie, value, 1);
    }
    for (size_t depth = 2; depth <= trie->depth; depth++) {
        if (!fill_level(trie, depth, stored, entries, depth == 2 ? bigrams : (Level){0}, names,
                        work))
            return TRIE_NOT_A_TREE;
        entries = children_of(entries, stored.steps);
    }
    return TRIE_OK;
}

/* Checks the entries, and finds the trie's depth and its highest first character. */
static bool survey(Trie *trie, StoredTrie stored) {
    for (Entries own = {0}; own.stop < stored.steps.length; trie->depth++) {
        own = children_of(own, stored.steps);
        if (own.stop == own.first) return false;
        for (size_t entry = own.first; entry < own.stop; entry++) {
            uint32_t code = character_at(stored.codes, entry);
            if (code >= CODE_POINTS) return false;
            if (!trie->depth && code >= trie->single_count) trie->single_count = code + 1;
        }
    }
    if (trie->depth < 2) trie->depth = 2;
    return true;
}

TrieStatus trie_build(Trie *trie, StoredTrie stored, const Trie *bigrams) {
    *trie = (Trie){.shortest = SIZE_MAX, .max_bigram = bigrams ? bigrams->max_value : 0};
    const Level taken = bigrams ? bigrams->levels[2] : (Level){0};
    if (stored.steps.length + taken.slots >= MAX_NODES) return TRIE_NO_MEMORY;
    if (!survey(trie, stored)) return TRIE_NOT_A_TREE;
    trie->singles = calloc(trie->single_count + 1, sizeof *trie->singles);
    trie->levels = calloc(trie->depth + 1, sizeof *trie->levels);
    if (!trie->singles || !trie->levels) return TRIE_NO_MEMORY;

    size_t most = 0;
    Entries own = children_of((Entries){0}, stored.steps);
    for (size_t depth = 2; depth <= trie->depth; depth++) {
        own = children_of(own, stored.steps);
        trie->levels[depth].slots = own.stop - own.first + (depth == 2 ? taken.slots : 0);
        if (trie->levels[depth].slots > most) most = trie->levels[depth].slots;
    }
    most += 4; /* and then twice as many bytes hold a level's slots, and as many words its bounds */
    Work work = {malloc(most * sizeof *work.keys), malloc(most * sizeof *work.hashes),
                 malloc(most * sizeof *work.bounds), malloc(2 * most)};
    uint32_t *names = malloc((stored.steps.length + 1) * sizeof *names);
    bool has_memory =
        work.keys && work.hashes && work.bounds && work.is_taken && names && allocate_levels(trie);
    TrieStatus status = has_memory ? fill(trie, stored, taken, names, work) : TRIE_NO_MEMORY;
    free(work.keys), free(work.hashes), free(work.bounds), free(work.is_taken), free(names);
    return status;
}

void trie_free(Trie *trie) {
    free(trie->singles);
    free(trie->levels);
    free(trie->memory);
}
