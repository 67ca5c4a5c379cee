/* One embedder's share of a window network's first layer, and its gradient. nn/folded.py has the
 * method. Each distinct id is multiplied by the weights once, however often the batch has it. */
#include <string.h>

#include "training.h"
#include "versions.h"

typedef float Lanes[FLOAT_LANES];
#define EACH_LANE FOR_EACH(lane, FLOAT_LANES)

/* The ids that share each load of the weights. AVX2 has registers for the sums of no more. */
enum { TILE = 4 };

/* A batch's distinct ids, and a folded row for each. */
typedef struct {
    float *rows;       /* [count, rounded up to a tile][size * hidden] */
    float *vectors;    /* [width][TILE], of the tile in hand */
    uint32_t *numbers; /* [id]: its place among `ids`, counting from 1, or else 0 */
    uint32_t *ids;
    size_t count;
} Distinct;

INLINE size_t most_distinct(const Lookups *lookups) {
    return MIN(lookups->rows, lookups->count) + TILE;
}

size_t fold_scratch(const Lookups *lookups) {
    return most_distinct(lookups) * (lookups->size * lookups->hidden + 1) + TILE * lookups->width +
           lookups->rows;
}

INLINE Distinct distinct_of(const Lookups *lookups, float *scratch) {
    Distinct all = {scratch, scratch + most_distinct(lookups) * lookups->size * lookups->hidden};
    all.numbers = (uint32_t *)(all.vectors + TILE * lookups->width);
    all.ids = all.numbers + lookups->rows;
    memset(all.numbers, 0, lookups->rows * sizeof *all.numbers);
    for (size_t at = 0; at < lookups->count; at++) {
        uint32_t id = all.ids[all.count] = (uint32_t)lookups->ids[at], number = all.numbers[id];
        all.count += !number;
        all.numbers[id] = number ? number : (uint32_t)all.count;
    }
    return all;
}

INLINE void add_floats(float *restrict to, const float *restrict from, size_t count) {
    for (float *end = to + count; to < end; to += FLOAT_LANES, from += FLOAT_LANES)
        EACH_LANE
            to[lane] += from[lane];
}

/* Adds each occurrence's folded row to the sums round it, or those sums to the row. In the order
 * of the text, the sums and the rows of common ids are in the first cache. */
INLINE void exchange(const Lookups *lookups, Distinct all, bool is_forward, float *sums) {
    size_t size = lookups->size, hidden = lookups->hidden, before = (size - 1) / 2;
    for (size_t at = 0; at < lookups->count; at++) {
        size_t owner = (size_t)lookups->owners[at], row = all.numbers[lookups->ids[at]] - 1;
        size_t time = (uint32_t)owner % (uint32_t)lookups->time, cut = before - MIN(before, time);
        size_t count = (MIN(size, before + lookups->time - time) - cut) * hidden;
        float *own = all.rows + (row * size + cut) * hidden;
        float *round = sums + (owner + cut - before) * hidden;
        add_floats(is_forward ? round : own, is_forward ? own : round, count);
    }
}

/* Copies the vectors of a tile's ids to [width][TILE]. Spare places get zeros. */
INLINE void load_tile(const Lookups *lookups, const uint32_t *ids, size_t count, float *vectors) {
    for (size_t id = 0; id < TILE; id++)
        for (size_t at = 0; at < lookups->width; at++)
            vectors[at * TILE + id] =
                id < count ? lookups->table[ids[id] * lookups->width + at] : 0;
}

VERSIONED(fold_forward, (const Lookups *lookups, float *scratch, float *sums),
          (lookups, scratch, sums)) {
    size_t width = lookups->width, span = lookups->size * lookups->hidden;
    Distinct all = distinct_of(lookups, scratch);
    for (size_t first = 0; first < all.count; first += TILE) {
        float *rows = all.rows + first * span, *vectors = all.vectors;
        load_tile(lookups, all.ids + first, MIN(TILE, all.count - first), vectors);
        for (size_t column = 0; column < span; column += FLOAT_LANES) {
            Lanes totals[TILE];
            UNROLLED(id, TILE)
                EACH_LANE
                    totals[id][lane] = 0;
            for (size_t at = 0; at < width; at++) {
                const float *weights = lookups->weights + at * span + column;
                UNROLLED(id, TILE)
                    EACH_LANE
                        totals[id][lane] += vectors[at * TILE + id] * weights[lane];
            }
            UNROLLED(id, TILE)
                EACH_LANE
                    /* A plain copy would become a memcpy, by way of the stack. */
                    rows[id * span + column + lane] = totals[id][lane] + 0;
        }
    }
    exchange(lookups, all, true, sums);
}

/* From the gradients of a tile's folded rows to those of one column of its vectors, and of the
 * weights of that column. */
INLINE void unfold(const float *restrict rows, size_t span, const float *restrict vectors,
                   const float *restrict weights, float *restrict by_weight, float *by_vector) {
    Lanes totals[TILE];
    UNROLLED(id, TILE)
        EACH_LANE
            totals[id][lane] = 0;
    for (size_t column = 0; column < span; column += FLOAT_LANES)
        EACH_LANE {
            float sum = 0;
            UNROLLED(id, TILE) {
                float gradient = rows[id * span + column + lane];
                totals[id][lane] += gradient * weights[column + lane];
                sum += gradient * vectors[id];
            }
            by_weight[column + lane] += sum;
        }
    UNROLLED(id, TILE) by_vector[id] = sum_of_lanes(totals[id]);
}

VERSIONED(fold_backward,
          (const Lookups *lookups, float *scratch, float *by_sum, float *by_table,
           float *by_weight),
          (lookups, scratch, by_sum, by_table, by_weight)) {
    size_t width = lookups->width, span = lookups->size * lookups->hidden;
    Distinct all = distinct_of(lookups, scratch);
    memset(all.rows, 0, (all.count + TILE) * span * sizeof(float));
    exchange(lookups, all, false, by_sum);
    for (size_t first = 0; first < all.count; first += TILE) {
        const uint32_t *ids = all.ids + first;
        size_t count = MIN(TILE, all.count - first);
        load_tile(lookups, ids, count, all.vectors);
        for (size_t at = 0; at < width; at++) {
            float by_vector[TILE];
            unfold(all.rows + first * span, span, all.vectors + at * TILE,
                   lookups->weights + at * span, by_weight + at * span, by_vector);
            for (size_t id = 0; id < count; id++) by_table[ids[id] * width + at] = by_vector[id];
        }
    }
}

/* ---- A ReLU and the output layer in one pass, where the tags are too few for a matrix product. */

/* `value` or 0, by a mask, which a compiler vectorises where it would not a branch. */
INLINE float if_positive(float condition, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits &= -(uint32_t)!(condition <= 0);
    memcpy(&value, &bits, sizeof bits);
    return value;
}

INLINE float relu(float value) { return if_positive(value, value); }

VERSIONED(readout_forward, (const Readout *layer, float *scores), (layer, scores)) {
    size_t hidden = layer->hidden;
    for (size_t unit = 0; unit < layer->units; unit++)
        for (size_t tag = 0; tag < layer->tags; tag++) {
            const float *sums = layer->sums + unit * hidden,
                        *weights = layer->weights + tag * hidden;
            Lanes total = {0};
            for (size_t at = 0; at < hidden; at += FLOAT_LANES)
                EACH_LANE
                    total[lane] += relu(sums[at + lane]) * weights[at + lane];
            *scores++ += sum_of_lanes(total);
        }
}

VERSIONED(readout_backward,
          (const Readout *layer, const float *by_score, float *restrict by_sum,
           float *restrict by_weight),
          (layer, by_score, by_sum, by_weight)) {
    size_t hidden = layer->hidden, tags = layer->tags;
    const float *restrict sums = layer->sums, *restrict weights = layer->weights;
    for (size_t unit = 0; unit < layer->units; unit++, by_score += tags)
        for (size_t at = 0; at < hidden;
             at += FLOAT_LANES, sums += FLOAT_LANES, by_sum += FLOAT_LANES) {
            Lanes total = {0}, active;
            EACH_LANE
                active[lane] = relu(sums[lane]);
            for (size_t tag = 0; tag < tags; tag++) {
                float gradient = by_score[tag];
                EACH_LANE
                    total[lane] += gradient * weights[tag * hidden + at + lane];
                EACH_LANE
                    by_weight[tag * hidden + at + lane] += gradient * active[lane];
            }
            EACH_LANE
                by_sum[lane] = if_positive(sums[lane], total[lane]);
        }
}
