/* Adds the rows of characters and bigrams in one pass, for the shape of the bundled word models. */
#include "rows.h"
#include "trie.h"

/* One position's sums so far, with its shares of a character's row and of a bigram's vector. */
INLINE void add_shares(int16_t *restrict out, const int16_t *restrict sums,
                       const int16_t *restrict row, const int16_t factors[GROUP],
                       const int16_t *restrict weights) {
#ifdef HAS_NEON
    UNROLLED(part, LANES / 8) {
        int16x8_t start = vaddq_s16(vld1q_s16(sums + 8 * part), vld1q_s16(row + 8 * part));
        vst1q_s16(out + 8 * part, with_high_halves(start, factors, weights + 8 * part, WORDS_SPAN));
    }
#else
    int16_t first = factors[0], second = factors[1], third = factors[2], fourth = factors[3];
    FOR_EACH(lane, LANES) {
        int16_t sum = (int16_t)(sums[lane] + row[lane]);
        sum = (int16_t)(sum + high_half(first, weights[lane]));
        sum = (int16_t)(sum + high_half(second, weights[WORDS_SPAN + lane]));
        sum = (int16_t)(sum + high_half(third, weights[2 * WORDS_SPAN + lane]));
        out[lane] = (int16_t)(sum + high_half(fourth, weights[3 * WORDS_SPAN + lane]));
    }
#endif
}

/* A unit's look-ups, in three stages that each start to fetch what the next needs. */
typedef struct {
    const uint32_t *codes;
    size_t available;
    Trie characters;
    Level pairs;
    const int16_t *rows, *vectors;
    Tally tally;
} Stages;

enum { PILOT_AHEAD = 32, NODE_AHEAD = 24, ROW_AHEAD = 8 }; /* units */

INLINE void fetch_pilot(Stages *stages, Walk *walk, size_t unit) {
    uint32_t next = code_or_none(stages->codes, unit + 1, stages->available);
    PREFETCH(pilot_of(stages->pairs, walk->key[unit] = key_of(stages->codes[unit], next)));
}

INLINE void fetch_node(Stages *stages, Walk *walk, size_t unit, uint32_t *ids) {
    PREFETCH(stages->pairs.nodes + (walk->slot[unit] = slot_of(stages->pairs, walk->key[unit])));
    ids[unit] = trie_single(&stages->characters, stages->codes[unit]);
}

INLINE void fetch_rows(Stages *stages, Walk *walk, size_t unit, const uint32_t *ids) {
    prefetch_row(stages->rows + ids[unit] * WORDS_SPAN, WORDS_SPAN);
    uint32_t next = code_or_none(stages->codes, unit + 2, stages->available);
    walk->bigrams[unit] =
        visit(walk, stages->pairs.nodes, unit, (uint32_t)unit, next, &stages->tally);
    PREFETCH(stages->vectors + walk->bigrams[unit] * GROUP);
}

/* The shares of the next four positions wait in registers. The look-ups run a few units ahead of
 * the products, which then hide most of the waiting for memory. */
VERSIONED(add_characters_and_bigrams,
          (const Network *network, Walk *restrict walk, const uint32_t *codes, size_t count,
           size_t available, int16_t *restrict sums),
          (network, walk, codes, count, available, sums)) {
    enum { H = WORDS_HIDDEN };
    const Template *characters = network->templates, *bigrams = characters + 1;
    Stages stages = {
        codes,        available, *characters->trie, bigrams->trie->levels[2], characters->rows,
        bigrams->rows};
    uint32_t ids[BLOCK];
    for (size_t unit = 0; unit < MIN(PILOT_AHEAD, count); unit++) fetch_pilot(&stages, walk, unit);
    for (size_t unit = 0; unit < MIN(NODE_AHEAD, count); unit++)
        fetch_node(&stages, walk, unit, ids);
    for (size_t unit = 0; unit < MIN(ROW_AHEAD, count); unit++)
        fetch_rows(&stages, walk, unit, ids);

    const int16_t *weights = bigrams->projection;
    /* Each product rounds down. A position makes up for all of its own when it enters. */
    _Alignas(CACHE_LINE) int16_t done[H], a[H], b[H], c[H], d[H], entering[H];
    enum { HALF = GROUP / 2 };
    FOR_EACH(lane, H) {
        a[lane] = HALF, b[lane] = 2 * HALF, c[lane] = 3 * HALF, d[lane] = 4 * HALF;
        entering[lane] = 5 * HALF;
    }
    for (size_t unit = 0; unit < count; unit++, sums += H) {
        if (unit + PILOT_AHEAD < count) fetch_pilot(&stages, walk, unit + PILOT_AHEAD);
        if (unit + NODE_AHEAD < count) fetch_node(&stages, walk, unit + NODE_AHEAD, ids);
        if (unit + ROW_AHEAD < count) fetch_rows(&stages, walk, unit + ROW_AHEAD, ids);
        const int16_t *row = stages.rows + ids[unit] * WORDS_SPAN;
        int16_t factors[GROUP];
        for (size_t at = 0; at < GROUP; at++)
            factors[at] = stages.vectors[walk->bigrams[unit] * (size_t)GROUP + at];
        add_shares(done, a, row, factors, weights);
        add_shares(a, b, row + H, factors, weights + H);
        add_shares(b, c, row + 2 * H, factors, weights + 2 * H);
        add_shares(c, d, row + 3 * H, factors, weights + 3 * H);
        add_shares(d, entering, row + 4 * H, factors, weights + 4 * H);
        add_row(sums, done, H);
    }
    FOR_EACH(lane, H) {
        sums[lane] = (int16_t)(sums[lane] + a[lane] - HALF);
        sums[H + lane] = (int16_t)(sums[H + lane] + b[lane] - 2 * HALF);
        sums[2 * H + lane] = (int16_t)(sums[2 * H + lane] + c[lane] - 3 * HALF);
        sums[3 * H + lane] = (int16_t)(sums[3 * H + lane] + d[lane] - 4 * HALF);
    }
    walk->trie = bigrams->trie;
    walk->codes = codes;
    walk->available = available;
    walk->length = 2;
    walk_aim(walk, stages.tally);
}
