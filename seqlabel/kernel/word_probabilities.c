/* The probabilities of the words on the best path: forward-backward for the four tags of words.
 *
 * Every weight is taken relative to the best path's, whose steps then all weigh 1. So nothing needs
 * normalising on the way, and a word's probability is the forward weight at its first tag, times
 * the backward weight at its last, over the total. */
#include <math.h>

#include "exponential.h"
#include "versions.h"

/* While no weight passes these, all that underflows is far below rounding. */
static const double MAX_LOG_STEP = 300, MAX_WEIGHT = 1e100, MIN_TOTAL = 1e-50;

INLINE bool weigh_steps(const Decoder *decoder, const double *restrict scores,
                        const int32_t *restrict path, size_t length, double *restrict own) {
    for (size_t unit = 0, previous = TAGS; unit < length; previous = (size_t)path[unit++]) {
        size_t best = (size_t)path[unit];
        double step = decoder->transitions[previous * (TAGS + 1) + best] - decoder->peak;
        double base = scores[unit * TAGS + best] + step;
        for (size_t tag = 0; tag < TAGS; tag++)
            own[unit * TAGS + tag] = scores[unit * TAGS + tag] - base;
    }
    uint64_t misfits = 0;
    for (size_t at = 0; at < length * TAGS; at++) {
        misfits |= !(own[at] <= MAX_LOG_STEP);
        own[at] = exp_of(own[at]);
    }
    return !misfits;
}

VERSIONED(weigh_words,
          (const Decoder *decoder, const double *scores, const int32_t *path, size_t length,
           double *work, double *total),
          (decoder, scores, path, length, work, total)) {
    double *restrict own = work + 2 * length;
    *total = NAN;
    if (!weigh_steps(decoder, scores, path, length, own)) return;

    double w[TAGS + 1][TAGS + 1];
    memcpy(w, decoder->weights, sizeof w);
    double before[TAGS], after[TAGS], largest = 0;
    for (size_t tag = 0; tag < TAGS; tag++) before[tag] = w[TAGS][tag], after[tag] = w[tag][TAGS];
    /* The two directions take turns, as each step of one must wait for the step before. */
    for (size_t unit = 0, back = length - 1; unit < length; unit++, back--) {
        double f[TAGS], b[TAGS];
        for (size_t tag = 0; tag < TAGS; tag++) {
            f[tag] = before[tag] * own[unit * TAGS + tag];
            b[tag] = after[tag] * own[back * TAGS + tag];
        }
        work[unit] = f[path[unit]];
        work[length + back] = after[path[back]];
        largest += f[S] + f[B] + f[I] + f[E] + (b[S] + b[B] + b[I] + b[E]);
        before[S] = f[S] * w[S][S] + f[E] * w[E][S];
        before[B] = f[S] * w[S][B] + f[E] * w[E][B];
        before[I] = f[B] * w[B][I] + f[I] * w[I][I];
        before[E] = f[B] * w[B][E] + f[I] * w[I][E];
        after[S] = b[S] * w[S][S] + b[B] * w[S][B];
        after[E] = b[S] * w[E][S] + b[B] * w[E][B];
        after[B] = b[I] * w[B][I] + b[E] * w[B][E];
        after[I] = b[I] * w[I][I] + b[E] * w[I][E];
        *total = f[S] * w[S][TAGS] + f[E] * w[E][TAGS];
    }
    if (!(largest < MAX_WEIGHT && *total > MIN_TOTAL)) *total = NAN;
}
