/* Runs a folded window network over a row of units. */
#include <stdlib.h>
#include <string.h>

#include "kernel.h"

enum { REACH = BLOCK + MAX_MATCH - 1 }; /* the units that a block's matches can cover */

static Sums sums_from(Sums sums, size_t position, size_t hidden) {
    return (Sums){sums.narrow + position * hidden, sums.wide + position * hidden,
                  sums.is_wide + position, sums.long_words + position};
}

static void look_up_ngrams(const Template *template, const uint32_t *codes, size_t count,
                           size_t available, uint32_t *ids) {
    if (template->length == 1) {
        for (size_t unit = 0; unit < count; unit++)
            ids[unit] = trie_single(template->trie, codes[unit]);
        return;
    }
    memset(ids, 0, count * sizeof *ids);
    Walk walk;
    walk_begin(&walk, template->trie, codes, count, available);
    while (walk.active) {
        walk_step(&walk);
        for (size_t match = 0; match < walk.found; match++)
            ids[walk.found_start[match]] = walk.found_value[match];
    }
}

static void add_lexicon(const Network *network, const Template *template, const uint32_t *codes,
                        size_t count, size_t available, Sums sums) {
    Walk walk;
    walk_begin(&walk, template->trie, codes, count, available);
    while (walk.active) {
        walk_step(&walk);
        add_matches(network, template, &walk, sums);
    }
}

static void add_characters(const Network *network, const uint32_t *raw, size_t count,
                           size_t available, Sums sums) {
    uint32_t normalised[REACH], written[REACH], ids[BLOCK];
    for (size_t unit = 0; unit < available; unit++)
        normalised[unit] = network->normaliser[raw[unit]];
    for (size_t index = 0; index < network->template_count; index++) {
        const Template *template = network->templates + index;
        if (template->kind == NGRAM) {
            look_up_ngrams(template, normalised, count, available, ids);
            add_rows(network, template, ids, count, sums.narrow);
        } else if (template->kind == LEXICON) {
            add_lexicon(network, template, normalised, count, available, sums);
        } else { /* preferred words match as written, but in either Chinese script */
            for (size_t unit = 0; unit < available; unit++)
                written[unit] = normalised[unit] >= FIRST_HAN ? normalised[unit] : raw[unit];
            add_lexicon(network, template, written, count, available, sums);
        }
    }
}

/* Returns how many characters the tokens have. */
static size_t add_tokens(const Network *network, const uint32_t *codes, const int64_t *sizes,
                         size_t count, int16_t *sums) {
    Token tokens[BLOCK];
    uint32_t ids[MAX_TEMPLATES][BLOCK];
    size_t end = 0;
    for (size_t unit = 0; unit < count; unit++) {
        tokens[unit].start = end + (network->normaliser[codes[end]] == ' ');
        tokens[unit].end = end += (size_t)sizes[unit];
    }
    look_up_tokens(network, (Text){codes, sizeof *codes, end}, tokens, count, ids);
    for (size_t index = 0; index < network->template_count; index++)
        add_rows(network, network->templates + index, ids[index], count, sums);
    return end;
}

/* Position `p` of the sums belongs to the unit `p - lag`: a unit's table row starts with what it
 * adds to the earliest unit whose window sees it. */
bool network_score(const Network *network, const uint32_t *codes, const int64_t *sizes,
                   size_t length, double *scores) {
    size_t hidden = network->hidden, lag = (network->size - 1) / 2;
    size_t positions = length + network->size - 1, values = positions * hidden;
    char *memory = malloc(CACHE_LINE + values * (sizeof(int16_t) + sizeof(int32_t)) + 2 * positions);
    if (!memory) return false;
    Sums sums = {.narrow = (int16_t *)(memory + -(uintptr_t)memory % CACHE_LINE)};
    sums.wide = (int32_t *)(sums.narrow + values);
    sums.is_wide = memset(sums.wide + values, 0, 2 * positions);
    sums.long_words = sums.is_wide + positions;

    for (size_t block = 0, started = 0, finished = lag; block < length; block += BLOCK) {
        size_t count = MIN(BLOCK, length - block), available = MIN(REACH, length - block);
        for (; started < block + available + network->size - 1; started++)
            for (size_t at = 0; at < hidden; at += LANES)
                memcpy(sums.narrow + started * hidden + at, network->bias + at,
                       LANES * sizeof(int16_t));
        Sums own = sums_from(sums, block, hidden);
        if (sizes)
            codes += add_tokens(network, codes, sizes + block, count, own.narrow);
        else
            add_characters(network, codes + block, count, available, own);

        size_t last = block + count == length ? length + lag : block + count;
        double *out = scores + (finished - lag) * network->tags;
        apply_output(network, sums.narrow + finished * hidden, last - finished, out);
        apply_wide_output(network, sums_from(sums, finished, hidden), last - finished, out);
        finished = last;
    }
    free(memory);
    return true;
}
