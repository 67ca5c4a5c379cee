/* The hidden layer of a folded network: sums of table rows. A 16-bit sum may wrap round on its
 * way, but folding has left room for its final value. */
#include <string.h>

#include "versions.h"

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

INLINE void add_group(int16_t *restrict sums, const int16_t *restrict factors,
                      const int16_t *restrict rows, size_t span, size_t count) {
    for (size_t at = 0; at < count; at += LANES)
        FOR_EACH(lane, LANES) {
            int16_t sum = (int16_t)(sums[at + lane] + GROUP / 2); /* each product rounds down */
            for (size_t row = 0; row < GROUP; row++)
                sum = (int16_t)(sum + high_half(factors[row], rows[row * span + at + lane]));
            sums[at + lane] = sum;
        }
}

INLINE void prefetch_row(const int16_t *row, size_t width) {
    for (size_t at = 0; at < width; at += CACHE_LINE / sizeof *row) PREFETCH(row + at);
}

INLINE void add_rows_of(size_t hidden, size_t span, const Template *template, const uint32_t *ids,
                        size_t count, int16_t *sums) {
    enum { AHEAD = 4 };
    const int16_t *rows = template->rows, *projection = template->projection;
    size_t width = template->width;
    if (projection) {
        for (size_t unit = 0; unit < count; unit++) PREFETCH(rows + ids[unit] * width);
        for (size_t group = 0; group < width; group += GROUP)
            for (size_t unit = 0; unit < count; unit++)
                add_group(sums + unit * hidden, rows + ids[unit] * width + group,
                          projection + group * span, span, span);
        return;
    }
    for (size_t unit = 0; unit < count; unit++) {
        prefetch_row(rows + ids[MIN(unit + AHEAD, count - 1)] * span, span);
        add_row(sums + unit * hidden, rows + ids[unit] * span, span);
    }
}

/* The shape of the bundled word models, whose loops are short enough to gain from unrolling. */
enum { WORDS_HIDDEN = 32, WORDS_SPAN = 5 * WORDS_HIDDEN };

#define BY_SHAPE(function, network, ...)                                                           \
    if (network->hidden == WORDS_HIDDEN && network->size * WORDS_HIDDEN == WORDS_SPAN)             \
        function(WORDS_HIDDEN, WORDS_SPAN, __VA_ARGS__);                                           \
    else                                                                                           \
        function(network->hidden, network->size * network->hidden, __VA_ARGS__)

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

INLINE void add_short_words(size_t hidden, size_t span, const Template *template, const Walk *walk,
                            size_t length, int16_t *sums) {
    for (size_t source = 0; source < template->sources; source += 2)
        for (size_t match = 0; match < walk->found; match++) {
            uint32_t value = walk->found_value[match];
            const int16_t *first = rows_of(template, span, source, value, length);
            const int16_t *second = rows_of(template, span, source + 1, value, length);
            for (size_t offset = 0; offset < length; offset++) {
                size_t at = place_of(offset, length) * span;
                add_two_rows(sums + (walk->found_start[match] + offset) * hidden, first + at,
                             second + at, span);
            }
        }
}

INLINE void add_wide_row(size_t hidden, size_t span, Sums sums, size_t unit,
                         const int16_t *restrict row) {
    int32_t *restrict wide = sums.wide + unit * hidden;
    for (size_t at = 0; at < span; at += hidden, unit++) {
        if (!sums.is_wide[unit]) memset(wide + at, 0, hidden * sizeof *wide);
        sums.is_wide[unit] = true;
    }
    for (size_t at = 0; at < span; at++) wide[at] += row[at];
}

INLINE void add_long_words(size_t hidden, size_t span, const Template *template, const Walk *walk,
                           Sums sums) {
    for (size_t match = 0, length = walk->length; match < walk->found; match++) {
        const int16_t *rows[MAX_SOURCES];
        size_t sources = 0;
        for (size_t source = 0; source < template->sources; source++) {
            rows[sources] = rows_of(template, span, source, walk->found_value[match], length);
            sources += (walk->found_value[match] >> 8 * source & 0xFF) != 0;
        }
        for (size_t offset = 0; offset < length; offset++) {
            size_t unit = walk->found_start[match] + offset, at = place_of(offset, length) * span;
            bool has_room = sums.long_words[unit] < LONG_WORDS;
            sums.long_words[unit] += has_room;
            for (size_t source = 0; source < sources; source++)
                if (has_room)
                    add_row(sums.narrow + unit * hidden, rows[source] + at, span);
                else
                    add_wide_row(hidden, span, sums, unit, rows[source] + at);
        }
    }
}

INLINE void add_matches_of(size_t hidden, size_t span, const Template *template, const Walk *walk,
                           Sums sums) {
    if (walk->length == 2)
        add_short_words(hidden, span, template, walk, 2, sums.narrow);
    else if (walk->length == SHORT_WORD)
        add_short_words(hidden, span, template, walk, SHORT_WORD, sums.narrow);
    else
        add_long_words(hidden, span, template, walk, sums);
}

VERSIONED(add_matches, (const Network *network, const Template *template, const Walk *walk, Sums sums),
          (network, template, walk, sums)) {
    BY_SHAPE(add_matches_of, network, template, walk, sums);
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
