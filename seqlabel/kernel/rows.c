/* The arithmetic of folded networks. Sums wrap round in 16 bits, as NumPy's do: their order then
 * changes nothing. */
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

VERSIONED(add_rows,
          (int16_t *sums, size_t hidden, size_t span, const Template *template, const uint32_t *ids,
           size_t count),
          (sums, hidden, span, template, ids, count)) {
    for (size_t unit = 0; unit < count; unit++)
        add_row(sums + unit * hidden, template->rows + ids[unit] * span, span);
}

VERSIONED(add_projected,
          (int16_t *sums, size_t hidden, size_t span, const Template *template, const uint32_t *ids,
           size_t count),
          (sums, hidden, span, template, ids, count)) {
    size_t width = template->width;
    for (size_t unit = 0; unit < count; unit++) PREFETCH(template->rows + ids[unit] * width);
    for (size_t group = 0; group < width; group += GROUP)
        for (size_t unit = 0; unit < count; unit++)
            add_group(sums + unit * hidden, template->rows + ids[unit] * width + group,
                      template->projection + group * span, span, span);
}

/* The rows of grade 0 are zeros, so a source that lacks a word needs no branch. */
VERSIONED(add_matches,
          (int16_t *sums, size_t hidden, size_t span, const Template *template, const Walk *walk),
          (sums, hidden, span, template, walk)) {
    size_t length = walk->length, band = MIN(length - 2, BANDS - 1);
    for (size_t source = 0; source < template->sources; source += 2)
        for (size_t match = 0; match < walk->found; match++) {
            const int16_t *rows[2];
            for (size_t other = 0; other < 2; other++) {
                size_t grade = walk->found_value[match] >> 8 * (source + other) & 0xFF;
                size_t first =
                    template->first_row[source + other] + (grade * BANDS + band) * PLACES;
                rows[other] = template->rows + first * span;
            }
            for (size_t offset = 0; offset < length; offset++) {
                size_t place = (size_t)(offset > 0) + (offset == length - 1);
                add_two_rows(sums + (walk->found_start[match] + offset) * hidden,
                             rows[0] + place * span, rows[1] + place * span, span);
            }
        }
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

INLINE void output_for(const Network *network, size_t tags, const int16_t *restrict sums,
                       size_t count, double *restrict scores) {
    size_t hidden = network->hidden;
    for (size_t unit = 0; unit < count; unit++, sums += hidden, scores += tags)
        for (size_t tag = 0; tag < tags; tag++) {
            const int16_t *weights = network->output + tag * hidden;
            int32_t total = 0;
            for (size_t at = 0; at < hidden; at += LANES)
                FOR_EACH(lane, LANES) {
                    int16_t active = sums[at + lane] > 0 ? sums[at + lane] : 0;
                    total += active * weights[at + lane];
                }
            scores[tag] = total * network->scale + network->output_bias[tag];
        }
}

VERSIONED(apply_output, (const Network *network, const int16_t *sums, size_t count, double *scores),
          (network, sums, count, scores)) {
    if (network->tags == TAGS) /* common enough to have its loop unrolled */
        output_for(network, TAGS, sums, count, scores);
    else
        output_for(network, network->tags, sums, count, scores);
}
