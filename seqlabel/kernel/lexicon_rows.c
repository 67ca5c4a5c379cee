/* Adds the rows of the words that a lexicon has matched. */
#include "rows.h"

INLINE void add_two_rows(int16_t *restrict sums, const int16_t *restrict first,
                         const int16_t *restrict second, size_t span) {
    for (size_t at = 0; at < span; at += LANES)
        FOR_EACH(lane, LANES)
            sums[at + lane] = (int16_t)(sums[at + lane] + first[at + lane] + second[at + lane]);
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

bool prepare_words(size_t hidden, size_t span, Template *template, size_t grades) {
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
