/* Layers of a neural network, with quantised weights. runtime/dense/twin.py is the same in NumPy.
 *
 * A row of input is rounded to the integers from 0 to `levels`, over its own range. Its products
 * with the weights are summed exactly, so every instruction set and every batch gives one result.
 */
#ifndef SEQLABEL_DENSE_H
#define SEQLABEL_DENSE_H

#include "kernel.h"

enum { PANEL = 16 }; /* outputs whose weights lie side by side */

typedef enum { RELU, TANH, HARDTANH, SIGMOID, GELU, IDENTITY, ACTIVATIONS } Activation;

/* A word is 32 bits: two neighbouring inputs or their weights, or four if the layer is narrow.
 * For the portable product, a panel has one output. */
typedef struct {
    const int32_t *weights; /* [padded / PANEL, words, PANEL] */
    size_t words, padded;   /* the outputs are padded to an even number of panels */
    bool is_narrow;
    size_t inputs, outputs;
    const float *scales, *totals, *biases; /* [outputs]; a total is the sum of the weights */
    float levels;
    Activation activation;
} DenseLayer;

typedef struct {
    const int64_t *lengths;
    size_t count;
} Sequences;

/* ---- dense_products.c */

/* Whether the instruction set multiplies 8 bits faster than 16. Otherwise no layer is narrow. */
bool has_narrow_product(void);
/* Fills `sums` [count, padded] from the quantised `rows` [count, words]. The sums and the weights
 * begin at a cache line. */
void dense_multiply(const DenseLayer *layer, const int32_t *rows, size_t count, int32_t *sums);

/* ---- dense.c. interface.py describes these. Two return false if memory runs out. */

bool dense_apply(const DenseLayer *layer, const float *vectors, size_t width, Sequences sequences,
                 size_t dilation, float *out);
/* A unit's state begins at `states + unit * stride`. */
bool dense_recur(const DenseLayer *layer, const float *gates, Sequences sequences, bool is_backward,
                 float *states, size_t stride);
void dense_pool(const uint16_t *table, size_t width, const int32_t *ids, const int64_t *offsets,
                size_t units, size_t slots, bool is_mean, float *out, size_t stride);

#endif
