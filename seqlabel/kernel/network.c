/* Runs a folded window network over a row of units. */
#include <string.h>

#include "kernel.h"

enum { REACH = BLOCK + MAX_MATCH - 1 }; /* the units that a block's matches can cover */

static Sums sums_from(Sums sums, size_t position, size_t hidden) {
    return (Sums){sums.narrow + position * hidden, sums.wide + position * hidden,
                  sums.is_wide + position, sums.long_words + position};
}

static void look_up_characters(const Template *template, const uint32_t *codes, size_t count,
                               uint32_t *restrict ids) {
    const Trie trie = *template->trie;
    for (size_t unit = 0; unit < count; unit++) ids[unit] = trie_single(&trie, codes[unit]);
}

static void look_up_ngrams(Walk *walk, size_t count, uint32_t *ids) {
    memset(ids, 0, count * sizeof *ids);
    while (walk->active) {
        walk_step(walk);
        for (size_t match = 0; match < walk->found; match++)
            ids[walk->found_start[match]] = walk->found_value[match];
    }
}

static void add_characters(const Network *network, const uint32_t *raw, size_t count,
                           size_t available, Sums sums) {
    uint32_t codes[REACH], written[REACH], ids[BLOCK];
    const uint32_t *normaliser = network->normaliser;
    for (size_t unit = 0; unit < available; unit++) codes[unit] = normaliser[raw[unit]];
    Walk walk;
    size_t index = starts_like_words(network) ? 2 : 0;
    if (index) add_characters_and_bigrams(network, &walk, codes, count, available, sums.narrow);
    for (; index < network->template_count; index++) {
        const Template *template = network->templates + index;
        if (template->kind == NGRAM && template->length == 1) {
            look_up_characters(template, codes, count, ids);
            add_rows(network, template, ids, count, sums.narrow);
            continue;
        }
        /* Preferred words match as written, but in either Chinese script. */
        bool is_raw = template->kind == RAW_LEXICON;
        for (size_t unit = 0; is_raw && unit < available; unit++)
            written[unit] = codes[unit] >= FIRST_HAN ? codes[unit] : raw[unit];
        /* A lexicon goes on from the first step, if the bigrams before it have taken that. */
        if (template->kind != LEXICON || !index || template[-1].kind != BIGRAM ||
            template[-1].trie != template->trie)
            walk_begin(&walk, template->trie, is_raw ? written : codes, count, available);

        if (template->kind == NGRAM) {
            look_up_ngrams(&walk, count, ids);
            add_rows(network, template, ids, count, sums.narrow);
        } else if (template->kind == BIGRAM) {
            walk_step(&walk);
            add_rows(network, template, walk.bigrams, count, sums.narrow);
        } else {
            for (;; walk_step(&walk)) {
                if (walk.found) add_matches(network, template, &walk, sums);
                if (!walk.active) break;
            }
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
    Scratch scratch;
    size_t size = values * (sizeof(int16_t) + sizeof(int32_t)) + 2 * positions;
    Sums sums = {.narrow = scratch_take(&scratch, size)};
    if (!sums.narrow) return false;
    sums.wide = (int32_t *)(sums.narrow + values);
    sums.is_wide = memset(sums.wide + values, 0, 2 * positions);
    sums.long_words = sums.is_wide + positions;

    for (size_t block = 0, started = 0, finished = lag; block < length; block += BLOCK) {
        size_t count = MIN(BLOCK, length - block), available = MIN(REACH, length - block);
        size_t reached = block + available + network->size - 1;
        set_to_bias(network, reached - started, sums.narrow + started * hidden);
        started = reached;
        Sums own = sums_from(sums, block, hidden);
        if (sizes)
            codes += add_tokens(network, codes, sizes + block, count, own.narrow);
        else
            add_characters(network, codes + block, count, available, own);

        size_t last = block + count == length ? length + lag : block + count;
        double *out = scores + (finished - lag) * network->tags;
        apply_wide_output(network, sums_from(sums, finished, hidden), last - finished, out);
        finished = last;
    }
    scratch_free(&scratch);
    return true;
}
