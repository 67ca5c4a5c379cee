/* The hidden layer of a folded network: sums of table rows. A 16-bit sum may wrap round on its
 * way, but folding has left room for its final value. */
#include <string.h>

#include "trie.h"
#include "versions.h"

#ifdef HAS_NEON
#include <arm_neon.h>
#endif

#define BY_SHAPE(function, network, ...)                                                           \
    if (network->hidden == WORDS_HIDDEN && network->size * WORDS_HIDDEN == WORDS_SPAN)             \
        function(WORDS_HIDDEN, WORDS_SPAN, __VA_ARGS__);                                           \
    else                                                                                           \
        function(network->hidden, network->size * network->hidden, __VA_ARGS__)

INLINE void add_row(int16_t *restrict sums, const int16_t *restrict row, size_t span) {
    for (size_t at = 0; at < span; at += LANES)
        FOR_EACH(lane, LANES) sums[at + lane] = (int16_t)(sums[at + lane] + row[at + lane]);
}

INLINE void add_two_rows(int16_t *restrict sums, const int16_t *restrict first,
                         const int16_t *restrict second, size_t span) {
    for (size_t at = 0; at < span; at += LANES)
        FOR_EACH(lane, LANES)
            sums[at + lane] = (int16_t)(sums[at + lane] + first[at + lane] + second[at + lane]);
}

INLINE int16_t high_half(int16_t a, int16_t b) { return (int16_t)(a * b >> 16); }

#ifdef HAS_NEON
/* Adds to eight sums their high halves for a group of rows. NEON's product is doubled, and would
 * saturate if a factor were -32768, which folding never makes. */
INLINE int16x8_t with_high_halves(int16x8_t sums, const int16_t factors[GROUP], const int16_t *rows,
                                  size_t span) {
    UNROLLED(row, GROUP)
        sums = vsraq_n_s16(sums, vqdmulhq_n_s16(vld1q_s16(rows + row * span), factors[row]), 1);
    return sums;
}
#endif

INLINE void add_group(int16_t *restrict sums, const int16_t *restrict factors,
                      const int16_t *restrict rows, size_t span, size_t count) {
#ifdef HAS_NEON
    for (size_t at = 0; at < count; at += 8) {
        int16x8_t start = vaddq_s16(vld1q_s16(sums + at), vdupq_n_s16(GROUP / 2));
        vst1q_s16(sums + at, with_high_halves(start, factors, rows + at, span));
    }
#else
    for (size_t at = 0; at < count; at += LANES)
        FOR_EACH(lane, LANES) {
            int16_t sum = (int16_t)(sums[at + lane] + GROUP / 2); /* each product rounds down */
            for (size_t row = 0; row < GROUP; row++)
                sum = (int16_t)(sum + high_half(factors[row], rows[row * span + at + lane]));
            sums[at + lane] = sum;
        }
#endif
}

/* Adds the rows of some units, or without `units`, of the first `count`. */
INLINE void add_folded(size_t hidden, size_t span, const int16_t *rows, const uint32_t *ids,
                       const uint32_t *units, size_t count, int16_t *sums) {
    size_t ahead = 1 + 1024 / span;
    for (size_t index = 0; index < count + ahead; index++) {
        if (index < count) prefetch_row(rows + ids[units ? units[index] : index] * span, span);
        if (index < ahead) continue;
        size_t unit = units ? units[index - ahead] : index - ahead;
        add_row(sums + unit * hidden, rows + ids[unit] * span, span);
    }
}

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
 * the products, which then hide all the waiting for memory. */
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

INLINE void add_rows_of(size_t hidden, size_t span, const Template *template, const uint32_t *ids,
                        size_t count, int16_t *sums) {
    const int16_t *rows = template->rows, *projection = template->projection;
    if (!projection) {
        add_folded(hidden, span, rows, ids, NULL, count, sums);
        return;
    }
    uint32_t common[BLOCK], rare[BLOCK], prepared = (uint32_t)template->prepared_count;
    size_t commons = 0, width = template->width;
    for (size_t unit = 0; unit < count; unit++) {
        common[commons] = rare[unit - commons] = (uint32_t)unit;
        commons += ids[unit] < prepared;
    }
    size_t rares = count - commons;
    for (size_t index = 0; index < rares; index++) PREFETCH(rows + ids[rare[index]] * width);
    add_folded(hidden, span, template->prepared, ids, common, commons, sums);
    for (size_t group = 0; group < width; group += GROUP)
        for (size_t index = 0; index < rares; index++)
            add_group(sums + rare[index] * hidden, rows + ids[rare[index]] * width + group,
                      projection + group * span, span, span);
}

VERSIONED(set_to_bias, (const Network *network, size_t count, int16_t *restrict sums),
          (network, count, sums)) {
    for (size_t at = 0, hidden = network->hidden; at < hidden; at += LANES)
        for (size_t position = 0; position < count; position++) /* a fixed size needs no call */
            memcpy(sums + position * hidden + at, network->bias + at, LANES * sizeof *sums);
}

VERSIONED(add_rows,
          (const Network *network, const Template *template, const uint32_t *ids, size_t count,
           int16_t *sums),
          (network, template, ids, count, sums)) {
    BY_SHAPE(add_rows_of, network, template, ids, count, sums);
}

/* The rows of a word in one source, for each of its places. Those of grade 0 are zeros, so a source
 * that lacks the word needs no branch. */
INLINE const int16_t *rows_of(const Template *template, size_t span, size_t source, uint32_t value,
                              size_t length) {
    size_t grade = value >> 8 * source & 0xFF, band = MIN(length - 2, BANDS - 1);
    return template->rows + (template->first_row[source] + (grade * BANDS + band) * PLACES) * span;
}

INLINE size_t place_of(size_t offset, size_t length) {
    return (size_t)(offset > 0) + (offset == length - 1);
}

INLINE void add_four_rows(int16_t *restrict sums, const int16_t *restrict a,
                          const int16_t *restrict b, const int16_t *restrict c,
                          const int16_t *restrict d, size_t span) {
    for (size_t at = 0; at < span; at += LANES)
        FOR_EACH(lane, LANES) {
            size_t own = at + lane;
            sums[own] = (int16_t)(sums[own] + a[own] + b[own] + c[own] + d[own]);
        }
}

/* Adds the rows at `at` from all the sources, in one pass over the sums. */
INLINE void add_sources(int16_t *sums, const int16_t *const rows[MAX_SOURCES], size_t sources,
                        size_t at, size_t span) {
    if (sources <= 2)
        add_two_rows(sums, rows[0] + at, rows[1] + at, span);
    else
        add_four_rows(sums, rows[0] + at, rows[1] + at, rows[2] + at, rows[3] + at, span);
}

/* One word's rows fit in 16 bits, whatever the number of sources. */
INLINE void add_wide_rows(size_t hidden, size_t span, Sums sums, size_t unit,
                          const int16_t *const rows[MAX_SOURCES], size_t at) {
    int32_t *restrict wide = sums.wide + unit * hidden;
    for (size_t own = 0; own < span; own += hidden, unit++) {
        if (!sums.is_wide[unit]) memset(wide + own, 0, hidden * sizeof *wide);
        sums.is_wide[unit] = true;
    }
    const int16_t *restrict a = rows[0] + at, *restrict b = rows[1] + at;
    const int16_t *restrict c = rows[2] + at, *restrict d = rows[3] + at;
    for (size_t own = 0; own < span; own++)
        wide[own] += (int16_t)(a[own] + b[own] + c[own] + d[own]);
}

INLINE void add_by_unit(size_t hidden, size_t span, const Template *template, uint32_t value,
                        size_t unit, size_t length, Sums sums) {
    const int16_t *rows[MAX_SOURCES];
    for (size_t source = 0; source < MAX_SOURCES; source++)
        rows[source] = rows_of(template, span, source, value, length);
    for (size_t offset = 0; offset < length; offset++, unit++) {
        size_t at = place_of(offset, length) * span;
        if (sums.long_words[unit] == LONG_WORDS) {
            add_wide_rows(hidden, span, sums, unit, rows, at);
        } else {
            sums.long_words[unit]++;
            add_sources(sums.narrow + unit * hidden, rows, template->sources, at, span);
        }
    }
}

/* All but one in a hundred matches have at most this many characters. Their rows are added up
 * ahead, so that each takes one pass over the sums. */
enum { PREPARED_LENGTH = 5 };

/* The values in a grade's prepared rows, for all the words that are shorter than `length`. */
INLINE size_t prepared_before(size_t hidden, size_t span, size_t length) {
    return (length - 2) * span + (length - 2) * (length - 1) / 2 * hidden;
}

/* Counts a long word on each of its units, unless the narrow sums lack room for it on one. */
INLINE bool take_room(uint8_t *long_words, size_t length) {
    bool has_room = true;
    for (size_t unit = 0; unit < length; unit++) has_room &= long_words[unit] < LONG_WORDS;
    for (size_t unit = 0; unit < length; unit++) long_words[unit] += has_room;
    return has_room;
}

INLINE void add_whole_words(size_t hidden, size_t span, const Template *template, const Walk *walk,
                            size_t length, Sums sums) {
    size_t width = span + (length - 1) * hidden, sources = template->sources;
    const int16_t *firsts[MAX_SOURCES], *rows[MAX_SOURCES];
    for (size_t source = 0; source < MAX_SOURCES; source++)
        firsts[source] = template->prepared +
                         template->prepared_count * prepared_before(hidden, span, length) +
                         template->first_row[source] / (BANDS * PLACES) * width;
    for (size_t match = 0, found = walk->found; match < found; match++) {
        size_t unit = walk->found_start[match];
        uint32_t value = walk->found_value[match];
        if (length > SHORT_WORD && !take_room(sums.long_words + unit, length)) {
            add_by_unit(hidden, span, template, value, unit, length, sums);
            continue;
        }
        UNROLLED(source, MAX_SOURCES)
            rows[source] = firsts[source] + (value >> 8 * source & 0xFF) * width;
        add_sources(sums.narrow + unit * hidden, rows, sources, 0, width);
    }
}

INLINE void add_matches_of(size_t hidden, size_t span, const Template *template, const Walk *walk,
                           Sums sums) {
    switch (walk->length) { /* each with its loops unrolled */
    case 2: add_whole_words(hidden, span, template, walk, 2, sums); break;
    case 3: add_whole_words(hidden, span, template, walk, 3, sums); break;
    case 4: add_whole_words(hidden, span, template, walk, 4, sums); break;
    case PREPARED_LENGTH:
        add_whole_words(hidden, span, template, walk, PREPARED_LENGTH, sums);
        break;
    default:
        for (size_t match = 0; match < walk->found; match++)
            add_by_unit(hidden, span, template, walk->found_value[match], walk->found_start[match],
                        walk->length, sums);
    }
}

VERSIONED(add_matches,
          (const Network *network, const Template *template, const Walk *walk, Sums sums),
          (network, template, walk, sums)) {
    BY_SHAPE(add_matches_of, network, template, walk, sums);
}

/* A vocabulary numbers its entries by falling frequency. To fold more of them than this many values
 * for each dimension of the vectors would cost more in cache misses than it saves in products. */
enum { PREPARED_VALUES = 1 << 14 };

static int16_t *allocate_prepared(Template *template, size_t count, size_t values) {
    char *memory = template->memory = calloc(count * values * sizeof(int16_t) + CACHE_LINE, 1);
    template->prepared_count = count;
    return template->prepared =
               memory ? (int16_t *)(memory + -(uintptr_t)memory % CACHE_LINE) : NULL;
}

static bool prepare_words(size_t hidden, size_t span, Template *template, size_t grades) {
    int16_t *out =
        allocate_prepared(template, grades, prepared_before(hidden, span, PREPARED_LENGTH + 1));
    for (size_t length = 2; out && length <= PREPARED_LENGTH; length++)
        for (size_t grade = 0; grade < grades; grade++, out += span + (length - 1) * hidden) {
            const int16_t *rows = template->rows + (grade * BANDS + length - 2) * PLACES * span;
            for (size_t offset = 0; offset < length; offset++)
                add_row(out + offset * hidden, rows + place_of(offset, length) * span, span);
        }
    return out;
}

bool prepare_rows(const Network *network, Template *template, size_t rows) {
    size_t hidden = network->hidden, span = network->size * hidden, width = template->width;
    if (template->kind == LEXICON || template->kind == RAW_LEXICON)
        return prepare_words(hidden, span, template, rows / (BANDS * PLACES));
    if (!template->projection || (template == network->templates + 1 && starts_like_words(network)))
        return true;
    int16_t *out = allocate_prepared(template, MIN(rows, PREPARED_VALUES * width / span), span);
    for (size_t id = 0; out && id < template->prepared_count; id++)
        for (size_t group = 0; group < width; group += GROUP)
            add_group(out + id * span, template->rows + id * width + group,
                      template->projection + group * span, span, span);
    return out;
}

VERSIONED(sum_windows, (const Network *network, uint32_t ids[][BLOCK], size_t count, int16_t *sums),
          (network, ids, count, sums)) {
    size_t size = network->size, hidden = network->hidden, span = size * hidden;
    for (size_t index = 0; index < network->template_count; index++) {
        const Template *template = network->templates + index;
        for (size_t unit = 0; unit < count * size; unit += size)
            for (size_t place = 0; place < size; place++)
                PREFETCH(template->rows + ids[index][unit + place] * template->width +
                         (template->projection ? 0 : span - (place + 1) * hidden));
    }
    for (size_t window = 0; window < count; window++)
        for (size_t at = 0; at < hidden; at += LANES) {
            int16_t sum[LANES];
            memcpy(sum, network->bias + at, sizeof sum);
            for (size_t index = 0; index < network->template_count; index++) {
                const Template *template = network->templates + index;
                for (size_t place = 0; place < size; place++) {
                    const int16_t *row =
                        template->rows + ids[index][window * size + place] * template->width;
                    size_t share = span - (place + 1) * hidden + at;
                    if (!template->projection)
                        add_row(sum, row + share, LANES);
                    else
                        for (size_t group = 0; group < template->width; group += GROUP)
                            add_group(sum, row + group, template->projection + group * span + share,
                                      span, LANES);
                }
            }
            memcpy(sums + window * hidden + at, sum, sizeof sum);
        }
}
