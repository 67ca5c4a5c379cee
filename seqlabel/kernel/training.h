/* What the files that only training runs share. As in kernel.h, they trust their arguments. */
#ifndef SEQLABEL_TRAINING_H
#define SEQLABEL_TRAINING_H

#include "versions.h"

/* ---- chain_lanes.c */

enum { CHAIN_LANES = 8 };

/* A batch of sequences, padded to one `time`. */
typedef struct {
    size_t count, time, tags;
    const float *scores;       /* [count][time][tags] */
    const int64_t *lengths;    /* [count] */
    const double *transitions; /* [tags + 1][tags + 1] */
    const int64_t *paths;      /* [count][time], the gold tags; or NULL */
    float *totals;             /* [count]: log Z less the gold's score, or NaN as in a Posterior */
    float *score_counts;       /* [count][time][tags], the gradient of each total */
    float *transition_counts;  /* [count][tags + 1][tags + 1], likewise */
} PaddedChains;

/* `scratch` is [2 * time + 1][tags][CHAIN_LANES], and then [2][tags + 1][tags + 1]. */
void chain_losses(const PaddedChains *chains, double *scratch);

/* ---- training.c */

/* Adds row `ids[i]` of `table` to row `places[i]` of `sums`, for each i. */
void sum_rows(const float *table, size_t width, const int64_t *ids, const int64_t *places,
              size_t count, float *sums);
/* Adds a sequence's loss, as nn/objectives.py has it, to `*loss`. `scores`, `gold` and `gradient`
 * are [length][tags], and `scratch` is twice that. */
void softmax_loss(const float *scores, const uint8_t *gold, size_t length, size_t tags,
                  double smoothing, double *scratch, double *loss, float *gradient);

/* ---- folded_training.c */

/* The ids of one embedder in a batch that is padded to `time`. */
typedef struct {
    const float *table;          /* [rows][width] */
    const float *weights;        /* [width][size][hidden]; hidden is a multiple of FLOAT_LANES */
    const int64_t *ids, *owners; /* [count]; an owner is a unit of the batch */
    size_t rows, width, size, hidden, count, time;
} Lookups;

/* Returns how many floats of scratch the next two need. */
size_t fold_scratch(const Lookups *lookups);
/* Adds to `sums` [unit][hidden]. */
void fold_forward(const Lookups *lookups, float *scratch, float *sums);
/* From the gradient of the sums to those of the table and the weights, which start as zeros. */
void fold_backward(const Lookups *lookups, float *scratch, float *by_sum, float *by_table,
                   float *by_weight);

typedef struct {
    const float *sums;    /* [units][hidden]; hidden is a multiple of FLOAT_LANES */
    const float *weights; /* [tags][hidden] */
    size_t units, hidden, tags;
} Readout;

/* Adds to `scores` [units][tags]. */
void readout_forward(const Readout *layer, float *scores);
/* From the gradient of the scores, sets that of the sums and adds to that of the weights. */
void readout_backward(const Readout *layer, const float *by_score, float *by_sum, float *by_weight);

/* ---- word2vec.c; pretraining/word2vec.py has the method. */

enum { FLOAT_LANES = 16, MAX_WINDOW = 64, MAX_NEGATIVES = 64 };

typedef struct {
    float *inputs;          /* [id][width] */
    float *outputs;         /* [unit][width] */
    size_t width, units;    /* the width is a multiple of FLOAT_LANES */
    const int64_t *offsets; /* [units + 1]: where each unit's bag begins in `ids` */
    const int32_t *ids;
    const uint32_t *noise; /* [unit][2]: an alias table, of a threshold and another unit */
    bool is_cbow;
    size_t window, negatives;
} Word2Vec;

/* `text` holds units, and -1 between sequences. `scratch` is [2][width]. */
void word2vec_learn(const Word2Vec *model, const int32_t *text, size_t length, float rate,
                    uint64_t seed, float *scratch);

INLINE float sum_of_lanes(const float lanes[FLOAT_LANES]) {
    float quarters[4];
    FOR_EACH(at, 4) quarters[at] = (lanes[at] + lanes[at + 8]) + (lanes[at + 4] + lanes[at + 12]);
    return (quarters[0] + quarters[2]) + (quarters[1] + quarters[3]);
}

#endif
