/* The parts of a training step that torch is slow at on the CPU. */
#include <math.h>

#include "exponential.h"
#include "training.h"

VERSIONED(sum_rows,
          (const float *table, size_t width, const int64_t *ids, const int64_t *places,
           size_t count, float *sums),
          (table, width, ids, places, count, sums)) {
    for (size_t index = 0; index < count; index++) {
        const float *restrict row = table + (size_t)ids[index] * width;
        float *restrict sum = sums + (size_t)places[index] * width;
        size_t at = 0;
#define BLOCKS_OF(size)                                                                            \
    for (; at + size <= width; at += size)                                                         \
        FOR_EACH(lane, size) sum[at + lane] += row[at + lane]
        BLOCKS_OF(16);
        BLOCKS_OF(4);
        BLOCKS_OF(1);
    }
}

/* The loss of one unit. `lowered` are its scores less their peak, and `weights` exp of those. */
INLINE double unit_loss(const double *lowered, const double *weights, const uint8_t *gold,
                        size_t tags, double smoothing, float *restrict gradient) {
    double total = 0, sum = 0, gold_peak = -INFINITY, gold_total = 1;
    size_t allowed = 0, golds = 0, last_gold = 0;
    for (size_t tag = 0; tag < tags; tag++) {
        bool is_allowed = lowered[tag] > -INFINITY;
        total += weights[tag];
        sum += is_allowed ? lowered[tag] : 0;
        allowed += is_allowed;
        golds += gold[tag];
        last_gold += tag * gold[tag];
    }
    /* A unit whose label is unknown has no target to smooth. */
    double sharp = 1 - smoothing, smooth = golds == 1 ? smoothing : 0;
    double factor = (sharp + smooth) / total, floor = smooth / (double)allowed;
    for (size_t tag = 0; tag < tags; tag++)
        gradient[tag] = (float)(weights[tag] * factor - (lowered[tag] > -INFINITY ? floor : 0));
    if (golds == 1) {
        gold_peak = lowered[last_gold];
        gradient[last_gold] -= (float)sharp;
    } else {
        gold_total = 0;
        for (size_t tag = 0; tag < tags; tag++)
            if (gold[tag] && lowered[tag] > gold_peak) gold_peak = lowered[tag];
        for (size_t tag = 0; tag < tags; tag++)
            if (gold[tag]) gold_total += exp(lowered[tag] - gold_peak);
        for (size_t tag = 0; tag < tags; tag++)
            if (gold[tag])
                gradient[tag] -= (float)(sharp * exp(lowered[tag] - gold_peak) / gold_total);
        gold_peak += log(gold_total);
    }
    return (sharp + smooth) * log(total) - sharp * gold_peak - floor * sum;
}

VERSIONED(softmax_loss,
          (const float *scores, const uint8_t *gold, size_t length, size_t tags, double smoothing,
           double *scratch, double *loss, float *gradient),
          (scores, gold, length, tags, smoothing, scratch, loss, gradient)) {
    double *lowered = scratch, *weights = scratch + length * tags;
    for (size_t at = 0; at < length * tags; at += tags) {
        float peak = -INFINITY;
        for (size_t tag = 0; tag < tags; tag++)
            peak = scores[at + tag] > peak ? scores[at + tag] : peak;
        for (size_t tag = 0; tag < tags; tag++) lowered[at + tag] = (double)scores[at + tag] - peak;
    }
    for (size_t at = 0; at < length * tags; at++) weights[at] = exp_of(lowered[at]);
    for (size_t at = 0; at < length * tags; at += tags)
        *loss +=
            tags == TAGS /* common enough to have its loops unrolled */
                ? unit_loss(lowered + at, weights + at, gold + at, TAGS, smoothing, gradient + at)
                : unit_loss(lowered + at, weights + at, gold + at, tags, smoothing, gradient + at);
}
