/* The hidden layer of a folded network: sums of table rows. A 16-bit sum may wrap round on its
 * way, but folding has left room for its final value. */
#include "rows.h"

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

/* A vocabulary numbers its entries by falling frequency. To fold more of them than this many values
 * for each dimension of the vectors would cost more in cache misses than it saves in products. */
enum { PREPARED_VALUES = 1 << 14 };

int16_t *allocate_prepared(Template *template, size_t count, size_t values) {
    char *memory = template->memory = calloc(count * values * sizeof(int16_t) + CACHE_LINE, 1);
    template->prepared_count = count;
    return template->prepared =
               memory ? (int16_t *)(memory + -(uintptr_t)memory % CACHE_LINE) : NULL;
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
