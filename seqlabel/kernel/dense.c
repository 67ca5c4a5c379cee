/* Runs a dense layer over windows of units, or as the feedback of a recurrence. */
#include <stdlib.h>
#include <string.h>

#include "dense.h"
#include "versions.h"

enum { ROWS = 24 }; /* rows multiplied at a time: they and a panel fit the first cache */

INLINE int32_t bits_of(float value) {
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

INLINE float float_of(int32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Floats are compared by their bits, as compilers will not vectorise a comparison that may trap. */

/* Maps the bits of floats to integers in the same order, and back. */
INLINE int32_t ordered(int32_t bits) { return bits ^ (bits >> 31 & INT32_MAX); }

INLINE float clipped(float value, float limit) {
    int32_t size = bits_of(value) & INT32_MAX, most = bits_of(limit);
    return float_of((bits_of(value) & INT32_MIN) | MIN(size, most));
}

/* A minimax rational function, within 2e-6 of tanh. */
INLINE float fast_tanh(float value) {
    float x = clipped(value, 7), z = x * x;
    return x * (1 + z * (0.12269091f + z * (0.0022460073f + z * 3.7809803e-06f))) /
           (1 + z * (0.45601398f + z * (0.020930983f + z * 0.00013893406f)));
}

INLINE float sigmoid(float x) { return 0.5f + 0.5f * fast_tanh(0.5f * x); }

INLINE void activate(Activation activation, float *x, size_t count) {
    if (activation == RELU)
        FOR_EACH(at, count) x[at] = bits_of(x[at]) < 0 ? 0 : x[at];
    if (activation == TANH)
        FOR_EACH(at, count) x[at] = fast_tanh(x[at]);
    if (activation == HARDTANH)
        FOR_EACH(at, count) x[at] = clipped(x[at], 1);
    if (activation == SIGMOID)
        FOR_EACH(at, count) x[at] = sigmoid(x[at]);
    if (activation == GELU)
        FOR_EACH(at, count) x[at] *= sigmoid(x[at] * (1.5957692f + 0.07135482f * x[at] * x[at]));
}

/* Some rows on their way through a layer. An input is `low + step * its integer`. */
typedef struct {
    char *memory;
    int32_t *rows, *sums; /* [ROWS, words], [ROWS, padded] */
    float *spare;
    float lows[ROWS], steps[ROWS];
} Block;

/* The caller frees `memory`, which is NULL if none was left. */
static Block new_block(const DenseLayer *layer, size_t spare) {
    size_t words = ROWS * (layer->words + layer->padded) + spare;
    Block block = {.memory = malloc(words * sizeof(int32_t) + CACHE_LINE)};
    if (block.memory) {
        block.sums = (int32_t *)(block.memory + -(uintptr_t)block.memory % CACHE_LINE);
        block.rows = block.sums + ROWS * layer->padded;
        block.spare = (float *)(block.rows + ROWS * layer->words);
        memset(block.rows, 0, ROWS * layer->words * sizeof *block.rows);
    }
    return block;
}

INLINE void quantise(const DenseLayer *layer, const float *restrict x, Block *block, size_t row) {
    size_t count = layer->inputs;
    int32_t least = INT32_MAX, most = INT32_MIN;
    FOR_EACH(at, count) {
        int32_t rank = ordered(bits_of(x[at]));
        least = MIN(rank, least);
        most = rank > most ? rank : most;
    }
    float low = float_of(ordered(least)), range = float_of(ordered(most)) - low + 1e-20f;
    float factor = layer->levels / range;
    block->lows[row] = low;
    block->steps[row] = range / layer->levels;

    /* Adding 2^23 leaves the nearest integer in a float's last bits. */
    void *out = block->rows + row * layer->words;
    if (layer->is_narrow)
        FOR_EACH(at, count)
            ((uint8_t *)out)[at] = (uint8_t)bits_of((x[at] - low) * factor + 0x1p23f);
    else
        FOR_EACH(at, count)
            ((int16_t *)out)[at] = (int16_t)bits_of((x[at] - low) * factor + 0x1p23f);
}

INLINE void dequantise(const DenseLayer *layer, const Block *block, size_t row,
                       float *restrict out) {
    const int32_t *sums = block->sums + row * layer->padded;
    const float *scales = layer->scales, *totals = layer->totals, *biases = layer->biases;
    float low = block->lows[row], step = block->steps[row];
    size_t count = layer->outputs;
    FOR_EACH(at, count)
        out[at] = ((float)sums[at] * step + totals[at] * low) * scales[at] + biases[at];
}

/* Returns the window round unit `time` of a sequence, put together in `window` if need be. */
INLINE const float *window_at(const float *sequence, size_t length, size_t time, size_t width,
                              size_t size, size_t dilation, float *window) {
    if (size == 1) return sequence + time * width;
    uint64_t place = time - (uint64_t)(size / 2) * dilation; /* wraps before the start */
    for (size_t at = 0; at < size; at++, place += dilation)
        if (place < length)
            memcpy(window + at * width, sequence + place * width, width * sizeof *window);
        else
            memset(window + at * width, 0, width * sizeof *window);
    return window;
}

VERSIONED(apply_in_blocks,
          (const DenseLayer *layer, const float *vectors, size_t width, Sequences sequences,
           size_t dilation, Block *block, float *out),
          (layer, vectors, width, sequences, dilation, block, out)) {
    size_t size = layer->inputs / width, time = 0;
    while (sequences.count) {
        size_t count = 0;
        for (; count < ROWS && sequences.count; count++) {
            size_t length = (size_t)*sequences.lengths;
            quantise(layer, window_at(vectors, length, time, width, size, dilation, block->spare),
                     block, count);
            if (++time < length) continue;
            vectors += length * width;
            sequences = (Sequences){sequences.lengths + 1, sequences.count - 1};
            time = 0;
        }
        dense_multiply(layer, block->rows, count, block->sums);
        for (size_t row = 0; row < count; row++, out += layer->outputs) {
            dequantise(layer, block, row, out);
            activate(layer->activation, out, layer->outputs);
        }
    }
}

bool dense_apply(const DenseLayer *layer, const float *vectors, size_t width, Sequences sequences,
                 size_t dilation, float *out) {
    Block block = new_block(layer, layer->inputs);
    if (!block.memory) return false;
    apply_in_blocks(layer, vectors, width, sequences, dilation, &block, out);
    free(block.memory);
    return true;
}

/* `x` are the sums of the gates, in torch's order: input, forget, update, output. */
INLINE void lstm_step(float *restrict x, size_t hidden, float *restrict cell,
                      float *restrict state) {
    activate(SIGMOID, x, 2 * hidden);
    activate(TANH, x + 2 * hidden, hidden);
    activate(SIGMOID, x + 3 * hidden, hidden);
    FOR_EACH(at, hidden) {
        cell[at] = x[hidden + at] * cell[at] + x[at] * x[2 * hidden + at];
        state[at] = x[3 * hidden + at] * fast_tanh(cell[at]);
    }
}

/* A sequence that is being read. */
typedef struct {
    size_t unit, left;
    float *cell;
} Reader;

/* Up to ROWS sequences take their steps together, and when one ends the next takes its place. */
VERSIONED(recur_in_blocks,
          (const DenseLayer *layer, const float *gates, Sequences sequences, bool is_backward,
           Block *block, float *states, size_t stride),
          (layer, gates, sequences, is_backward, block, states, stride)) {
    size_t hidden = layer->inputs, outputs = layer->outputs, count = 0, next = 0, start = 0;
    float *restrict sums = block->spare;
    Reader readers[ROWS];
    for (size_t row = 0; row < ROWS; row++) readers[row].cell = sums + outputs + row * hidden;
    while (count || next < sequences.count) {
        for (; count < ROWS && next < sequences.count; count++) {
            Reader *reader = readers + count;
            reader->left = (size_t)sequences.lengths[next++];
            reader->unit = is_backward ? start + reader->left - 1 : start;
            start += reader->left;
            memset(reader->cell, 0, hidden * sizeof(float));
            quantise(layer, reader->cell, block, count); /* the first state is zero too */
        }
        dense_multiply(layer, block->rows, count, block->sums);
        size_t kept = 0;
        for (size_t row = 0; row < count; row++) {
            Reader reader = readers[row];
            const float *own = gates + reader.unit * outputs;
            float *state = states + reader.unit * stride;
            dequantise(layer, block, row, sums);
            FOR_EACH(at, outputs) sums[at] += own[at];
            if (outputs == hidden)
                FOR_EACH(at, hidden) state[at] = fast_tanh(sums[at]);
            else
                lstm_step(sums, hidden, reader.cell, state);
            if (!--reader.left) continue;
            reader.unit = is_backward ? reader.unit - 1 : reader.unit + 1;
            readers[row] = readers[kept];
            readers[kept] = reader;
            quantise(layer, state, block, kept++);
        }
        count = kept;
    }
}

bool dense_recur(const DenseLayer *layer, const float *gates, Sequences sequences, bool is_backward,
                 float *states, size_t stride) {
    Block block = new_block(layer, layer->outputs + ROWS * layer->inputs);
    if (!block.memory) return false;
    recur_in_blocks(layer, gates, sequences, is_backward, &block, states, stride);
    free(block.memory);
    return true;
}

/* Exact for every finite half: its bits in a float's places are 2^112 times too small. */
INLINE float widened(uint16_t half) {
    uint32_t bits = (uint32_t)(int16_t)half << 13 & 0x8FFFE000;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value * 0x1p112f;
}

VERSIONED(dense_pool,
          (const uint16_t *table, size_t width, const int32_t *ids, const int64_t *offsets,
           size_t units, size_t slots, bool is_mean, float *out, size_t stride),
          (table, width, ids, offsets, units, slots, is_mean, out, stride)) {
    for (size_t unit = 0; unit < units; unit++)
        for (size_t slot = 0; slot < slots; slot++) {
            size_t end = (size_t)offsets[unit + 1], first = MIN((size_t)offsets[unit] + slot, end);
            size_t count = slot + 1 < slots ? first < end : end - first;
            float *restrict sum = out + unit * stride + slot * width;
            memset(sum, 0, width * sizeof *sum);
            for (size_t index = first; index < first + count; index++) {
                const uint16_t *row = table + (size_t)ids[index] * width;
                FOR_EACH(at, width) sum[at] += widened(row[at]);
            }
            if (is_mean && count)
                FOR_EACH(at, width) sum[at] /= (float)count;
        }
}
