/* Runs a folded window network over a row of units. */
#include <string.h>

#include "kernel.h"

enum { REACH = BLOCK + MAX_MATCH - 1 }; /* the units that a block's matches can cover */

static Sums sums_from(Sums sums, size_t position, size_t hidden) {
    return (Sums){sums.narrow + position * hidden, sums.wide + position * hidden,
                  sums.is_wide + position, sums.long_words + position};
}

/* The work of one template on a block of characters. */
typedef struct {
    const Template *template;
    Walk walk;
    uint32_t ids[BLOCK];
} Lookup;

enum { LOOKUPS = 4 }; /* that take turns, so that one's cache misses overlap another's sums */

INLINE bool is_ngram(const Template *template, size_t length) {
    return template->kind == NGRAM && template->length == length;
}

static void begin(Lookup *lookup, const Template *template, const uint32_t *codes, size_t count,
                  size_t available) {
    lookup->template = template;
    lookup->walk.active = 0;
    if (is_ngram(template, 1)) {
        const Trie trie = *template->trie;
        for (size_t unit = 0; unit < count; unit++)
            lookup->ids[unit] = trie_single(&trie, codes[unit]);
    } else if (is_ngram(template, 2)) { /* a row's last unit begins no bigram */
        bigrams_begin(&lookup->walk, template->trie, codes, MIN(count, available - 1));
    } else {
        if (template->kind == NGRAM) memset(lookup->ids, 0, count * sizeof *lookup->ids);
        walk_begin(&lookup->walk, template->trie, codes, count, available);
    }
}

/* Follows the trie one character further. Returns false once all the template's rows are added. */
static bool advance(const Network *network, Lookup *lookup, size_t count, Sums sums) {
    const Template *template = lookup->template;
    Walk *walk = &lookup->walk;
    if (is_ngram(template, 2)) bigrams_finish(walk, lookup->ids, count);
    if (!walk->active) {
        if (template->kind == NGRAM) add_rows(network, template, lookup->ids, count, sums.narrow);
        return false;
    }
    walk_step(walk);
    if (template->kind != NGRAM)
        add_matches(network, template, walk, sums);
    else
        for (size_t match = 0, found = walk->found; match < found; match++)
            lookup->ids[walk->found_start[match]] = walk->found_value[match];
    return true;
}

/* Whether the first two templates can take one pass, as those of the bundled word models can. */
INLINE bool starts_like_words(const Network *network) {
    const Template *first = network->templates, *second = first + 1;
    return network->hidden == WORDS_HIDDEN && network->size * WORDS_HIDDEN == WORDS_SPAN &&
           network->template_count > 2 && is_ngram(first, 1) && !first->projection &&
           is_ngram(second, 2) && second->projection && second->width == GROUP;
}

/* Finishes those two. Steps of the third, a lexicon, pass the time while their rows arrive. */
static void finish_like_words(const Network *network, Lookup *lookups, size_t count, Sums sums) {
    Lookup *characters = lookups, *bigrams = lookups + 1, *third = lookups + 2;
    for (size_t unit = 0; unit < MIN(ROWS_AHEAD, count); unit++)
        prefetch_row(characters->template->rows + characters->ids[unit] * WORDS_SPAN, WORDS_SPAN);
    bigrams_finish(&bigrams->walk, bigrams->ids, count);
    for (size_t unit = 0; unit < MIN(4 * ROWS_AHEAD, count); unit++)
        PREFETCH(bigrams->template->rows + bigrams->ids[unit] * GROUP);
    if (third->walk.active && third->template->kind != NGRAM) advance(network, third, count, sums);
    add_characters_and_bigrams(characters->template, characters->ids, bigrams->template,
                               bigrams->ids, count, sums.narrow);
}

static void add_characters(const Network *network, const uint32_t *raw, size_t count,
                           size_t available, Sums sums) {
    uint32_t normalised[REACH], written[REACH];
    const uint32_t *normaliser = network->normaliser;
    for (size_t unit = 0; unit < available; unit++) normalised[unit] = normaliser[raw[unit]];
    for (size_t first = 0; first < network->template_count; first += LOOKUPS) {
        Lookup lookups[LOOKUPS];
        unsigned unfinished = 0;
        /* Lexicons come last in a recipe, and have the longest to wait for memory. */
        for (size_t index = MIN(LOOKUPS, network->template_count - first); index--;) {
            const Template *template = network->templates + first + index;
            /* Preferred words match as written, but in either Chinese script. */
            for (size_t unit = 0; template->kind == RAW_LEXICON && unit < available; unit++)
                written[unit] = normalised[unit] >= FIRST_HAN ? normalised[unit] : raw[unit];
            const uint32_t *codes = template->kind == RAW_LEXICON ? written : normalised;
            begin(lookups + index, template, codes, count, available);
            unfinished |= 1u << index;
        }
        if (!first && starts_like_words(network)) {
            finish_like_words(network, lookups, count, sums);
            unfinished &= ~3u;
        }
        while (unfinished)
            for (size_t index = 0; index < LOOKUPS; index++)
                if (unfinished >> index & 1 && !advance(network, lookups + index, count, sums))
                    unfinished ^= 1u << index;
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
