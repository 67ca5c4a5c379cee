/* Runs a folded window network over a text. */
#include <stdlib.h>
#include <string.h>

#include "kernel.h"

#define FIRST_HAN 0x3400

/* A block's units add to the sums of this many positions past its end. */
static size_t overhang(const Network *network) { return network->size - 1 + MAX_MATCH - 1; }

static void *allocate_sums(const Network *network, int16_t **sums) {
    char *memory =
        malloc((BLOCK + overhang(network)) * network->hidden * sizeof **sums + CACHE_LINE);
    if (memory) *sums = (int16_t *)(memory + -(uintptr_t)memory % CACHE_LINE);
    return memory;
}

static void look_up_ngrams(const Template *template, const uint32_t *codes, size_t count,
                           size_t available, uint32_t *ids) {
    for (size_t unit = 0; unit < count; unit++)
        ids[unit] = trie_single(template->trie, codes[unit]);
    if (template->length == 1) return;
    Walk walk;
    walk_begin(&walk, template->trie, codes, count, available);
    while (walk_step(&walk))
        for (size_t match = 0; match < walk.found; match++)
            ids[walk.found_start[match]] = walk.found_value[match];
}

static void add_ids(const Network *network, const Template *template, const uint32_t *ids,
                    size_t count, int16_t *sums) {
    size_t hidden = network->hidden, span = network->size * hidden;
    (template->projection ? add_projected : add_rows)(sums, hidden, span, template, ids, count);
}

/* Where the next units lie in a text. Without `sizes` they are characters. */
typedef struct {
    Text text;
    size_t position;
    const int64_t *sizes;
} Cursor;

static void add_characters(const Network *network, Cursor *cursor, size_t count, size_t available,
                           int16_t *sums) {
    uint32_t raw[BLOCK + MAX_MATCH - 1], normalised[BLOCK + MAX_MATCH - 1], ids[BLOCK];
    Cursor at = *cursor;
    for (size_t unit = 0; unit < available; unit++) {
        raw[unit] = character_at(at.text, at.position + unit);
        normalised[unit] = network->normaliser[raw[unit]];
        /* Preferred words match as written, but in either Chinese script. */
        if (normalised[unit] >= FIRST_HAN) raw[unit] = normalised[unit];
    }
    cursor->position += count;
    for (size_t index = 0; index < network->template_count; index++) {
        const Template *template = network->templates + index;
        if (template->kind == NGRAM) {
            look_up_ngrams(template, normalised, count, available, ids);
            add_ids(network, template, ids, count, sums);
            continue;
        }
        Walk walk;
        walk_begin(&walk, template->trie, template->kind == RAW_LEXICON ? raw : normalised, count,
                   available);
        while (walk_step(&walk))
            add_matches(sums, network->hidden, network->size * network->hidden, template, &walk);
    }
}

static void add_tokens(const Network *network, Cursor *cursor, size_t count, int16_t *sums) {
    Source source = {cursor->text, network->normaliser};
    Token tokens[BLOCK];
    uint32_t ids[MAX_TEMPLATES][BLOCK];
    for (size_t unit = 0; unit < count; unit++) {
        tokens[unit].start = cursor->position + (code_at(source, cursor->position) == ' ');
        tokens[unit].end = cursor->position += (size_t)*cursor->sizes++;
    }
    look_up_tokens(network, cursor->text, tokens, count, ids);
    for (size_t index = 0; index < network->template_count; index++)
        add_ids(network, network->templates + index, ids[index], count, sums);
}

/* Row `r` of `sums` belongs to the position `block + r - lag`: a unit's row starts with what it
 * adds to the earliest position whose window sees it. */
static void score_sequence(const Network *network, Cursor *cursor, size_t length, int16_t *sums,
                           double *scores) {
    size_t hidden = network->hidden, lag = (network->size - 1) / 2, carried = 0;
    for (size_t block = 0; block < length; block += BLOCK) {
        size_t count = MIN(BLOCK, length - block);
        size_t available = MIN(BLOCK + MAX_MATCH - 1, length - block);
        size_t rows = available + network->size - 1;
        for (size_t row = carried; row < rows; row++)
            for (size_t at = 0; at < hidden; at += LANES)
                memcpy(sums + row * hidden + at, network->bias + at, LANES * sizeof *sums);
        if (cursor->sizes)
            add_tokens(network, cursor, count, sums);
        else
            add_characters(network, cursor, count, available, sums);

        size_t first = block ? 0 : lag, last = block + count == length ? count + lag : count;
        apply_output(network, sums + first * hidden, last - first,
                     scores + (block + first - lag) * network->tags);
        carried = rows - count;
        memmove(sums, sums + count * hidden, carried * hidden * sizeof *sums);
    }
}

bool network_score(const Network *network, Text text, const int64_t *sizes, const int64_t *lengths,
                   size_t sequences, double *scores) {
    int16_t *sums = NULL;
    void *memory = allocate_sums(network, &sums);
    if (!memory) return false;
    Cursor cursor = {text, 0, sizes};
    for (size_t sequence = 0, start = 0; sequence < sequences; start += (size_t)lengths[sequence++])
        score_sequence(network, &cursor, (size_t)lengths[sequence], sums,
                       scores + start * network->tags);
    free(memory);
    return true;
}

bool network_resolve(const Network *network, Text text, uint8_t *marks) {
    int16_t *sums = NULL;
    void *memory = allocate_sums(network, &sums);
    double *scores = malloc((text.length + 1) * TAGS * sizeof *scores);
    bool has_memory = memory && scores;
    for (size_t start = 0, length; has_memory && start < text.length; start += length + 1) {
        const uint8_t *space = memchr(marks + start, SPACE, text.length - start);
        length = space ? (size_t)(space - marks) - start : text.length - start;
        if (!length) continue;
        score_sequence(network, &(Cursor){text, start, NULL}, length, sums, scores);
        resolve_marks(scores, length, network->transitions, marks + start);
    }
    free(memory);
    free(scores);
    return has_memory;
}
