/* A trie whose nodes lie in perfect hash tables, one for each depth past the first.
 *
 * A node at depth one is named by its character, and a deeper one by its slot. A node's key is its
 * parent's name and its own character. The key's hash picks a bucket of a few keys, and the
 * bucket's pilot is a number that sends each of them to a slot of its own, as in PTHash. So a
 * look-up reads one node and takes no branch. A block's walks advance in step, so that their cache
 * misses overlap. */
#include "trie.h"

void walk_aim(Walk *walk, Tally tally) {
    walk->found = tally.found;
    if (!(walk->active = tally.active)) return;
    const Level level = walk->trie->levels[walk->length + 1];
    for (size_t index = 0; index < tally.active; index++) {
        walk->slot[index] = slot_of(level, walk->key[index]);
        PREFETCH(level.nodes + walk->slot[index]);
    }
}

void walk_begin(Walk *walk, const Trie *trie, const uint32_t *codes, size_t count,
                size_t available) {
    walk->trie = trie;
    walk->codes = codes;
    walk->available = available;
    walk->length = 1;
    for (size_t start = 0; start < count; start++) {
        walk->start[start] = (uint32_t)start;
        walk->key[start] = key_of(codes[start], code_or_none(codes, start + 1, available));
    }
    walk_aim(walk, (Tally){0, count});
}

void walk_step(Walk *walk) {
    size_t length = ++walk->length, available = walk->available, count = walk->active;
    const Node *nodes = walk->trie->levels[length].nodes;
    const uint32_t *codes = walk->codes;
    Tally tally = {0};
    for (size_t index = 0; index < count; index++) {
        uint32_t start = walk->start[index], next = code_or_none(codes, start + length, available);
        walk->bigrams[index] = visit(walk, nodes, index, start, next, &tally);
    }
    walk_aim(walk, tally);
}

void trie_look_up_hashes(const Trie *trie, const uint32_t *hashes, size_t count, uint32_t *values) {
    const Level level = trie->levels[2];
    uint64_t keys[BLOCK];
    uint32_t slots[BLOCK];
    for (size_t index = 0; index < count; index++) {
        keys[index] = key_of(hashes[index] >> 20, hashes[index] & 0xFFFFF);
        PREFETCH(level.nodes + (slots[index] = slot_of(level, keys[index])));
    }
    for (size_t index = 0; index < count; index++) {
        Node node = level.nodes[slots[index]];
        values[index] = node.value & mask_of(node, keys[index]);
    }
}
