/* The steps of a look-up in a trie, for loops that do other work between them. See trie.c. */
#ifndef SEQLABEL_TRIE_H
#define SEQLABEL_TRIE_H

#include "kernel.h"

enum { CODE_BITS = 21, NO_CODE = (1 << CODE_BITS) - 1 };
enum { KINDS = 16 }; /* a character's kind is its lowest bits */

INLINE uint64_t key_of(uint32_t parent, uint32_t code) {
    return (uint64_t)parent << CODE_BITS | code;
}

INLINE size_t below(uint64_t limit, uint64_t hash) { return (size_t)((hash >> 32) * limit >> 32); }

INLINE uint32_t slot_with(Level level, uint64_t hash, uint64_t pilot) {
    return (uint32_t)below(level.slots, (hash ^ pilot * level.factor) * level.factor);
}

INLINE const uint16_t *pilot_of(Level level, uint64_t key) {
    return level.pilots + below(level.buckets, key * level.factor);
}

INLINE uint32_t slot_of(Level level, uint64_t key) {
    return slot_with(level, key * level.factor, *pilot_of(level, key));
}

/* All ones if the node has this key, and else 0. An empty node has the key 0, and nothing else. */
INLINE uint32_t mask_of(Node node, uint64_t key) { return -(uint32_t)(node.edge >> KINDS == key); }

INLINE uint32_t code_or_none(const uint32_t *codes, size_t index, size_t available) {
    return index < available ? codes[index] : NO_CODE;
}

/* How many matches a step has found so far, and how many of its walks go on. */
typedef struct {
    size_t found, active;
} Tally;

/* Takes the walk at `index` to its node, and returns the node's bigram. The walk goes on only if
 * the node has a child of the `next` character's kind. Each result is written whether it is kept or
 * not, so that no branch depends on the text. */
INLINE uint32_t visit(Walk *walk, const Node *nodes, size_t index, uint32_t start, uint32_t next,
                      Tally *tally) {
    uint32_t slot = walk->slot[index];
    Node node = nodes[slot];
    uint32_t mask = mask_of(node, walk->key[index]);
    walk->found_start[tally->found] = walk->start[tally->active] = start;
    walk->found_value[tally->found] = node.value;
    walk->key[tally->active] = key_of(slot, next);
    tally->found += (node.value & mask) != 0;
    tally->active += ((uint32_t)node.edge & mask) >> next % KINDS & 1;
    return node.bigram & mask;
}

/* Ends a step: works out where the next nodes would lie, and starts to fetch the first few. */
void walk_aim(Walk *walk, Tally tally);

#endif
