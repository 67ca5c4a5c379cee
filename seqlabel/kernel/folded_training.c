/* One embedder's share of a window network's first layer, and its gradient. nn/folded.py has the
 * method. Each distinct id is multiplied by the weights once, however often the batch has it. */
#include <string.h>

#include "training.h"
#include "versions.h"

typedef float Lanes[FLOAT_LANES];
#define EACH_LANE FOR_EACH(lane, FLOAT_LANES)

enum { TILE = 8 }; /* the ids that share each load of the weights */

/* The occurrences of each id, as a linked list. Links count from 1, and 0 ends a list. */
typedef struct {
    uint32_t *heads;    /* [id] */
    uint32_t *links;    /* [occurrence] */
    uint32_t *distinct; /* [count] */
    size_t count;
} Occurrences;

INLINE Occurrences occurrences_of(const Lookups *lookups, uint32_t *memory) {
    Occurrences all = {memory, memory + lookups->rows, memory + lookups->rows + lookups->count, 0};
    memset(all.heads, 0, lookups->rows * sizeof *all.heads);
    for (size_t at = 0; at < lookups->count; at++) {
        uint32_t id = all.distinct[all.count] = (uint32_t)lookups->ids[at];
        all.count += !(all.links[at] = all.heads[id]);
        all.heads[id] = (uint32_t)at + 1;
    }
    return all;
}

/* Adds a folded row to the sums round each occurrence of its id, or those sums to the row. */
INLINE void exchange(const Lookups *lookups, Occurrences all, size_t id, bool is_forward,
                     float *restrict row, float *restrict sums) {
    size_t hidden = lookups->hidden, before = (lookups->size - 1) / 2;
    for (uint32_t link = all.heads[id]; link; link = all.links[link - 1]) {
        size_t owner = (size_t)lookups->owners[link - 1];
        size_t time = (uint32_t)owner % (uint32_t)lookups->time, cut = before - MIN(before, time);
        size_t count = (MIN(lookups->size, before + lookups->time - time) - cut) * hidden;
        float *own = row + cut * hidden, *round = sums + (owner + cut - before) * hidden;
        float *to = is_forward ? round : own, *from = is_forward ? own : round;
        for (float *end = to + count; to < end; to += FLOAT_LANES, from += FLOAT_LANES) {
            Lanes sum; /* with this between them, no compiler checks whether the two overlap */
            EACH_LANE sum[lane] = to[lane] + from[lane];
            EACH_LANE to[lane] = sum[lane];
        }
    }
}

/* Copies the vectors of a tile's ids to [width][TILE]. Spare places get zeros. */
INLINE void load_tile(const Lookups *lookups, const uint32_t *ids, size_t count, float *vectors) {
    for (size_t id = 0; id < TILE; id++)
        for (size_t at = 0; at < lookups->width; at++)
            vectors[at * TILE + id] =
                id < count ? lookups->table[ids[id] * lookups->width + at] : 0;
}

size_t fold_scratch(const Lookups *lookups) {
    return TILE * (lookups->size * lookups->hidden + lookups->width) + lookups->rows +
           2 * lookups->count;
}

VERSIONED(fold_forward, (const Lookups *lookups, float *scratch, float *sums),
          (lookups, scratch, sums)) {
    size_t width = lookups->width, span = lookups->size * lookups->hidden;
    float *rows = scratch, *vectors = rows + TILE * span;
    Occurrences all = occurrences_of(lookups, (uint32_t *)(vectors + TILE * width));
    for (size_t first = 0; first < all.count; first += TILE) {
        size_t count = MIN(TILE, all.count - first);
        load_tile(lookups, all.distinct + first, count, vectors);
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
                    rows[id * span + column + lane] = totals[id][lane];
        }
        for (size_t id = 0; id < count; id++)
            exchange(lookups, all, all.distinct[first + id], true, rows + id * span, sums);
    }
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
    float *rows = scratch, *vectors = rows + TILE * span, by_vector[TILE];
    Occurrences all = occurrences_of(lookups, (uint32_t *)(vectors + TILE * width));
    for (size_t first = 0; first < all.count; first += TILE) {
        const uint32_t *ids = all.distinct + first;
        size_t count = MIN(TILE, all.count - first);
        load_tile(lookups, ids, count, vectors);
        memset(rows, 0, TILE * span * sizeof(float));
        for (size_t id = 0; id < count; id++)
            exchange(lookups, all, ids[id], false, rows + id * span, by_sum);
        for (size_t at = 0; at < width; at++) {
            unfold(rows, span, vectors + at * TILE, lookups->weights + at * span,
                   by_weight + at * span, by_vector);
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
