/* CBOW and skip-gram with negative sampling. Threads share the vectors without a lock.
 *
 * The time goes in fetching rows, above all those that another core has just written. So a
 * prediction draws one new negative and shares the others with recent predictions, and each row is
 * prefetched well before it is used. */
#include <math.h>
#include <string.h>

#include "training.h"
#include "versions.h"

enum {
    SPACING = 7, /* the predictions between two uses of a negative */
    AHEAD = 4,   /* the predictions, or units of text, by which a prefetch leads */
    RING = 512,  /* at least SPACING * MAX_NEGATIVES + AHEAD */
};

/* The latest units that have been drawn as noise. */
typedef struct {
    uint64_t state;
    size_t count;
    uint32_t units[RING];
} Noise;

/* SplitMix64 */
INLINE uint64_t draw(uint64_t *state) {
    uint64_t bits = *state += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
}

INLINE size_t below(uint64_t bits, size_t limit) { return (size_t)((bits >> 32) * limit >> 32); }

INLINE void prefetch_vector(const float *row, size_t width) {
    for (size_t at = 0; at < width; at += FLOAT_LANES) PREFETCH_TO_WRITE(row + at);
}

INLINE void draw_noise(const Word2Vec *model, Noise *noise) {
    uint64_t bits = draw(&noise->state);
    size_t unit = below(bits, model->units), other = model->noise[2 * unit + 1];
    /* No branch to mispredict. */
    unit = other + ((unit - other) & -(size_t)((uint32_t)bits < model->noise[2 * unit]));
    noise->units[noise->count++ % RING] = (uint32_t)unit;
    prefetch_vector(model->outputs + unit * model->width, model->width);
    uint64_t next = noise->state;
    PREFETCH(model->noise + 2 * below(draw(&next), model->units));
}

INLINE void add(float *restrict to, const float *restrict row, float factor, size_t width) {
    for (size_t at = 0; at < width; at += FLOAT_LANES)
        FOR_EACH(lane, FLOAT_LANES) to[at + lane] += factor * row[at + lane];
}

INLINE float dot(const float *a, const float *b, size_t width) {
    float sums[FLOAT_LANES] = {0};
    for (size_t at = 0; at < width; at += FLOAT_LANES)
        FOR_EACH(lane, FLOAT_LANES) sums[lane] += a[at + lane] * b[at + lane];
    return sum_of_lanes(sums);
}

/* One step of logistic regression, from `hidden` to a target and to some noise. What it adds
 * to `hidden`, it adds to `change` too. */
INLINE void predict(const Word2Vec *model, size_t target, float rate, Noise *noise,
                    float *restrict hidden, float *restrict change) {
    size_t width = model->width, count = 1;
    float *rows[MAX_NEGATIVES + 1], errors[MAX_NEGATIVES + 1];
    rows[0] = model->outputs + target * width;
    draw_noise(model, noise);
    for (size_t negative = 0; negative < model->negatives; negative++) {
        size_t unit = noise->units[(noise->count - AHEAD - negative * SPACING) % RING];
        rows[count] = model->outputs + unit * width;
        count += unit != target;
    }
    for (size_t row = 0; row < count; row++) errors[row] = dot(hidden, rows[row], width);
    for (size_t row = 0; row < count; row++)
        errors[row] = rate * ((float)!row - 1 / (1 + expf(-errors[row])));
    for (size_t at = 0; at < width; at += FLOAT_LANES) {
        float step[FLOAT_LANES] = {0};
        for (size_t row = 0; row < count; row++) {
            add(step, rows[row] + at, errors[row], FLOAT_LANES);
            add(rows[row] + at, hidden + at, errors[row], FLOAT_LANES);
        }
        add(hidden + at, step, 1, FLOAT_LANES);
        add(change + at, step, 1, FLOAT_LANES);
    }
}

/* Learns to predict each target from the mean vector of the ids of the sources. */
INLINE void learn(const Word2Vec *model, const int32_t *sources, size_t source_count,
                  const int32_t *targets, size_t target_count, float rate, Noise *noise,
                  float *scratch) {
    size_t width = model->width, ids = 0;
    float *hidden = scratch, *change = scratch + width;
    for (size_t source = 0; source < source_count; source++)
        ids += (size_t)(model->offsets[sources[source] + 1] - model->offsets[sources[source]]);
    if (!ids) return;
    memset(scratch, 0, 2 * width * sizeof(float));
    for (size_t source = 0; source < source_count; source++)
        for (int64_t at = model->offsets[sources[source]]; at < model->offsets[sources[source] + 1];
             at++)
            add(hidden, model->inputs + (size_t)model->ids[at] * width, 1 / (float)ids, width);
    for (size_t target = 0; target < target_count; target++)
        predict(model, (size_t)targets[target], rate, noise, hidden, change);
    for (size_t source = 0; source < source_count; source++)
        for (int64_t at = model->offsets[sources[source]]; at < model->offsets[sources[source] + 1];
             at++)
            add(model->inputs + (size_t)model->ids[at] * width, change, 1, width);
}

INLINE void prefetch_unit(const Word2Vec *model, int32_t unit) {
    if (unit < 0) return;
    prefetch_vector(model->outputs + (size_t)unit * model->width, model->width);
    if (model->offsets[unit] < model->offsets[unit + 1])
        prefetch_vector(model->inputs + (size_t)model->ids[model->offsets[unit]] * model->width,
                        model->width);
}

VERSIONED(word2vec_learn,
          (const Word2Vec *model, const int32_t *text, size_t length, float rate, uint64_t seed,
           float *scratch),
          (model, text, length, rate, seed, scratch)) {
    Noise noise = {.state = ~seed};
    while (noise.count < RING) draw_noise(model, &noise);
    for (size_t centre = 0; centre < length; centre++) {
        if (centre + model->window + AHEAD < length)
            prefetch_unit(model, text[centre + model->window + AHEAD]);
        if (text[centre] < 0) continue;
        size_t reach = 1 + below(draw(&seed), model->window), count = 0;
        int32_t context[2 * MAX_WINDOW];
        for (size_t step = 1; step <= MIN(reach, centre) && text[centre - step] >= 0; step++)
            context[count++] = text[centre - step];
        for (size_t at = centre + 1; at <= MIN(centre + reach, length - 1) && text[at] >= 0; at++)
            context[count++] = text[at];
        if (model->is_cbow)
            learn(model, context, count, text + centre, 1, rate, &noise, scratch);
        else
            learn(model, text + centre, 1, context, count, rate, &noise, scratch);
    }
}
