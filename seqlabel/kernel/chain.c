/* The recursions of a linear chain, a sequence at a time. The package `chain` has the formulas. */
#include <math.h>
#include <string.h>

#include "exponential.h"

/* ---- A step is the product of a vector and a matrix, in sums of products or maxima of sums. */

typedef enum { SUM, MAXIMUM } Semiring;

typedef struct {
    const double *values;
    size_t stride;
} Strided;

INLINE double plus(Semiring semiring, double a, double b) {
    return semiring == SUM ? a + b : a > b ? a : b;
}

INLINE double term(Semiring semiring, Strided vector, Strided matrix, size_t row, size_t column) {
    double a = vector.values[row * vector.stride], b = matrix.values[row * matrix.stride + column];
    return semiring == SUM ? a * b : a + b;
}

/* Takes four rows at a time, so that fewer additions wait for the one before. */
INLINE void columns_of_product(Semiring semiring, Strided vector, Strided matrix, size_t rows,
                               size_t first, size_t count, double *restrict out) {
    double totals[32];
    FOR_EACH(column, count) totals[column] = semiring == SUM ? 0 : -INFINITY;
    size_t row = 0;
#define TERM(offset) term(semiring, vector, matrix, row + offset, first + column)
    for (; row + 4 <= rows; row += 4)
        FOR_EACH(column, count) {
            double low = plus(semiring, TERM(0), TERM(1)), high = plus(semiring, TERM(2), TERM(3));
            totals[column] = plus(semiring, plus(semiring, low, high), totals[column]);
        }
    for (; row < rows; row++)
        FOR_EACH(column, count) totals[column] = plus(semiring, TERM(0), totals[column]);
    memcpy(out + first, totals, count * sizeof(double));
}

/* Works on blocks of columns whose width is a constant, so that their totals stay in registers. */
INLINE void product(Semiring semiring, Strided vector, Strided matrix, size_t rows, size_t columns,
                    double *restrict out) {
    size_t done = 0;
#define BLOCKS_OF(count)                                                                           \
    for (; done + count <= columns; done += count)                                                 \
    columns_of_product(semiring, vector, matrix, rows, done, count, out)
    BLOCKS_OF(32);
    BLOCKS_OF(16);
    BLOCKS_OF(8);
    BLOCKS_OF(4);
    if (done && done < columns) /* the last four overlap those before */
        columns_of_product(semiring, vector, matrix, rows, (done = columns) - 4, 4, out);
    BLOCKS_OF(1);
}

/* ---- The best path. */

/* The score of going from `previous` to `tag` at a unit, but for the unit's shared score. */
INLINE double step(const Chain *chain, size_t time, size_t previous, size_t tag) {
    size_t tags = chain->tags;
    double transition = chain->transitions[previous * (tags + 1) + tag];
    if (!chain->has_edges || tag == tags) return transition;
    return chain->scores[(time * (tags + 1) + previous) * tags + tag] + transition;
}

INLINE double shared_score(const Chain *chain, size_t time, size_t tag) {
    return chain->has_edges ? 0 : chain->scores[time * chain->tags + tag];
}

VERSIONED(chain_viterbi, (const Chain *chain, double *scratch, int32_t *path),
          (chain, scratch, path)) {
    size_t tags = chain->tags, edge = tags;
    double *best = scratch, *steps = scratch + chain->length * tags;
    Strided matrix =
        chain->has_edges ? (Strided){steps, tags} : (Strided){chain->transitions, tags + 1};
    for (size_t time = 0; time < chain->length; time++, best += tags) {
        if (time && chain->has_edges)
            for (size_t previous = 0; previous < tags; previous++)
                for (size_t tag = 0; tag < tags; tag++)
                    steps[previous * tags + tag] = step(chain, time, previous, tag);
        if (time)
            product(MAXIMUM, (Strided){best - tags, 1}, matrix, tags, tags, best);
        else
            for (size_t tag = 0; tag < tags; tag++) best[tag] = step(chain, 0, edge, tag);
        for (size_t tag = 0; tag < tags; tag++) best[tag] += shared_score(chain, time, tag);
    }
    for (size_t time = chain->length, next = edge; time--;) {
        best -= tags;
        size_t winner = 0;
        double top = -INFINITY;
        for (size_t tag = 0; tag < tags; tag++) {
            double score = best[tag] + step(chain, time + 1, tag, next);
            winner += (tag - winner) & -(size_t)(score > top); /* no branch to mispredict */
            top = score > top ? score : top;
        }
        path[time] = (int32_t)(next = winner);
    }
}

/* ---- The n best paths. */

/* The `n` best ways to reach `tag`, by merging the sorted lists `before` [tag][n]. */
static void merge(const Chain *chain, size_t time, size_t tag, size_t n, const Ranked *before,
                  size_t *heads, Ranked *out) {
    memset(heads, 0, chain->tags * sizeof *heads);
    for (size_t rank = 0; rank < n; rank++) {
        Ranked top = {-INFINITY, heads[0]};
        for (size_t previous = 0; previous < chain->tags; previous++) {
            size_t source = previous * n + heads[previous];
            double score = before[source].score + step(chain, time, previous, tag);
            if (score > top.score) top = (Ranked){score, source};
        }
        heads[top.source / n]++;
        out[rank] = top;
    }
}

void chain_n_best(const Chain *chain, size_t n, Ranked *lists, size_t *heads, int32_t *paths,
                  double *scores) {
    size_t tags = chain->tags, edge = tags, span = tags * n;
    for (size_t time = 0; time < chain->length; time++)
        for (size_t tag = 0; tag < tags; tag++) {
            Ranked *list = lists + time * span + tag * n;
            if (time) merge(chain, time, tag, n, lists + (time - 1) * span, heads, list);
            for (size_t rank = 0; rank < n; rank++) {
                if (!time) list[rank] = (Ranked){rank ? -INFINITY : step(chain, 0, edge, tag), 0};
                list[rank].score += shared_score(chain, time, tag);
            }
        }
    Ranked *closed = lists + chain->length * span;
    merge(chain, chain->length, edge, n, closed - span, heads, closed);
    for (size_t rank = 0; rank < n; rank++) {
        scores[rank] = closed[rank].score;
        for (size_t time = chain->length, source = closed[rank].source; time--;) {
            paths[time * n + rank] = (int32_t)(source / n);
            source = lists[time * span + source].source;
        }
    }
}

/* ---- The posterior.
 *
 * This works on probabilities, renormalised at each step, so a step has no exponential in it. Each
 * step's weight gains LEAK, which is more than underflow can take away. Wherever the forward and
 * the backward weights overlap by more than LEAST, the leak's share of Z is far below rounding, and
 * so is all that underflowed. Where they do not, the answer is NaN. */

/* Subtracts the peak from some scores, and returns it. */
INLINE double lower(double *values, size_t count) {
    double peak = -INFINITY;
    size_t at = 0;
    for (const double *four = values; at + 4 <= count; at += 4, four += 4)
        peak = plus(MAXIMUM,
                    plus(MAXIMUM, plus(MAXIMUM, four[0], four[1]), plus(MAXIMUM, four[2], four[3])),
                    peak);
    for (; at < count; at++) peak = plus(MAXIMUM, values[at], peak);
    if (peak > -INFINITY)
        for (at = 0; at < count; at++) values[at] -= peak;
    return peak;
}

double chain_weigh_transitions(const Chain *chain, double *weights) {
    size_t side = chain->tags + 1;
    memcpy(weights, chain->transitions, side * side * sizeof(double));
    double peak = lower(weights, side * side), *transposed = weights + side * side;
    exponentiate(weights, side * side);
    for (size_t row = 0; row < side; row++)
        for (size_t column = 0; column < side; column++)
            transposed[column * side + row] = weights[row * side + column];
    return peak;
}

/* With no `b`, the sum of `a`. Four sums side by side need not wait for each other. */
INLINE double dot(const double *a, const double *b, size_t count) {
    double totals[4] = {0};
    size_t at = 0;
    for (; at + 4 <= count; at += 4)
        for (size_t lane = 0; lane < 4; lane++)
            totals[lane] += a[at + lane] * (b ? b[at + lane] : 1);
    for (; at < count; at++) totals[0] += a[at] * (b ? b[at] : 1);
    return totals[0] + totals[1] + (totals[2] + totals[3]);
}

INLINE double total_of(const double *values, size_t count) { return dot(values, NULL, count); }

INLINE void scale(double *values, size_t count, double factor) {
    for (size_t at = 0; at < count; at++) values[at] *= factor;
}

/* Leaves p(y(t) | the scores up to t) in the marginals, and the weights of the scores in `own` or
 * in the edges. Returns log Z without the closing step. */
INLINE double forward(const Chain *chain, const Posterior *out, double *own) {
    size_t tags = chain->tags, edge = tags;
    double log_partition = 0, partition = 1, *reached = out->marginals;
    if (!chain->has_edges) {
        memcpy(own, chain->scores, chain->length * tags * sizeof(double));
        for (size_t time = 0; time < chain->length; time++)
            log_partition += lower(own + time * tags, tags) + out->peak;
        exponentiate(own, chain->length * tags);
    }
    for (size_t time = 0; time < chain->length; time++, reached += tags, own += tags) {
        Strided matrix = {out->weights, tags + 1};
        if (chain->has_edges) {
            double *steps = out->edges + time * (tags + 1) * tags;
            for (size_t previous = 0; previous <= edge; previous++)
                for (size_t tag = 0; tag < tags; tag++)
                    steps[previous * tags + tag] =
                        (previous == edge) == !time ? step(chain, time, previous, tag) : -INFINITY;
            log_partition += lower(steps, (tags + 1) * tags);
            exponentiate(steps, (tags + 1) * tags);
            matrix = (Strided){steps, tags};
            for (size_t tag = 0; tag < tags; tag++) own[tag] = 1;
        }
        if (time)
            product(SUM, (Strided){reached - tags, 1}, matrix, tags, tags, reached);
        else
            memcpy(reached, matrix.values + edge * matrix.stride, tags * sizeof(double));
        for (size_t tag = 0; tag < tags; tag++) reached[tag] = reached[tag] * own[tag] + LEAK;
        double total = total_of(reached, tags);
        scale(reached, tags, 1 / total);
        partition *= total;
        if (partition < LEAK || partition > 1 / LEAK)
            log_partition += log(partition), partition = 1;
    }
    return log_partition + log(partition);
}

/* Scales what `forward` left, so that p(y(t - 1) = i, y(t) = j) is marginals[t - 1][i] *
 * (the weight of the step) * own[t][j]. Returns the weight of the closing step. */
INLINE double backward(const Chain *chain, const Posterior *out, double *own) {
    size_t tags = chain->tags, edge = tags, side = tags + 1;
    const double *transposed = out->weights + side * side;
    double closing = NAN;
    for (size_t time = chain->length; time--;) {
        double *after = out->after + time * tags, *onward = own + (time + 1) * tags;
        if (time == chain->length - 1)
            memcpy(after, transposed + edge * side, tags * sizeof(double));
        else if (chain->has_edges)
            for (size_t tag = 0; tag < tags; tag++)
                after[tag] = dot(out->edges + ((time + 1) * side + tag) * tags, onward, tags);
        else
            product(SUM, (Strided){onward, 1}, (Strided){transposed, side}, tags, tags, after);
        for (size_t tag = 0; tag < tags; tag++) after[tag] += LEAK;

        double overlap = dot(out->marginals + time * tags, after, tags);
        if (!(overlap > LEAST)) return NAN;
        if (time == chain->length - 1) closing = overlap;
        scale(out->marginals + time * tags, tags, 1 / overlap);
        double factor = 1 / total_of(after, tags);
        for (size_t tag = 0; tag < tags; tag++) own[time * tags + tag] *= after[tag] * factor;
    }
    const double *opening =
        chain->has_edges ? out->edges + edge * tags : out->weights + edge * side;
    return dot(opening, own, tags) > LEAST ? closing : NAN;
}

INLINE void count_edges(const Chain *chain, const Posterior *out, const double *own) {
    size_t tags = chain->tags, side = tags + 1;
    for (size_t time = 1; time < chain->length; time++)
        for (size_t previous = 0; previous < tags; previous++) {
            double *pairs = out->edges + (time * side + previous) * tags;
            double reached = out->marginals[(time - 1) * tags + previous];
            for (size_t tag = 0; tag < tags; tag++)
                out->counts[previous * side + tag] += pairs[tag] *=
                    reached * own[time * tags + tag];
        }
}

/* A few columns at a time, whose part of `own` stays in the first cache. */
INLINE void count_transitions(const Chain *chain, const Posterior *out, const double *own) {
    size_t tags = chain->tags, side = tags + 1;
    for (size_t first = 0; first < tags; first += 16)
        for (size_t previous = 0; previous < tags; previous++)
            product(SUM, (Strided){out->marginals + previous, tags},
                    (Strided){own + tags + first, tags}, chain->length - 1, MIN(16, tags - first),
                    out->counts + previous * side + first);
    for (size_t at = 0; at < tags * side; at++) out->counts[at] *= out->weights[at];
}

INLINE void posterior(const Chain *chain, const Posterior *out, double *own) {
    size_t tags = chain->tags, edge = tags, side = tags + 1, length = chain->length;
    *out->log_partition = forward(chain, out, own);
    *out->log_partition += log(backward(chain, out, own)) + out->peak;
    if (isnan(*out->log_partition) || !out->counts) return;

    memset(out->counts, 0, side * side * sizeof(double));
    if (chain->has_edges)
        count_edges(chain, out, own);
    else
        count_transitions(chain, out, own);
    for (size_t at = 0; at < length * tags; at++) out->marginals[at] *= out->after[at];
    for (size_t tag = 0; tag < tags; tag++) {
        out->counts[edge * side + tag] = out->marginals[tag];
        out->counts[tag * side + edge] = out->marginals[(length - 1) * tags + tag];
        if (chain->has_edges) out->edges[edge * tags + tag] = out->marginals[tag];
    }
}

VERSIONED(chain_posterior, (const Chain *chain, const Posterior *out, double *own),
          (chain, out, own)) {
    if (chain->tags == TAGS && !chain->has_edges) /* common enough to have its loops unrolled */
        posterior(&(Chain){chain->scores, chain->transitions, chain->length, TAGS, false}, out,
                  own);
    else
        posterior(chain, out, own);
}

double chain_weigh_segment(const Chain *chain, const Posterior *out, const double *own,
                           const uint8_t *kinds, const int32_t *path, size_t start, size_t end) {
    size_t tags = chain->tags, side = tags + 1, first = start * tags + (size_t)path[start];
    double probability = out->marginals[first] * out->after[first];
    for (size_t time = start + 1; time <= end && time < chain->length; time++) {
        size_t previous = (size_t)path[time - 1];
        const double *steps = chain->has_edges ? out->edges + (time * side + previous) * tags
                                               : out->weights + previous * side;
        double total = dot(steps, own + time * tags, tags), wanted = 0;
        if (time < end)
            wanted = steps[path[time]] * own[time * tags + (size_t)path[time]];
        else /* the segment must stop here */
            for (size_t tag = 0; tag < tags; tag++)
                if (kinds[tag] != GOES_ON) wanted += steps[tag] * own[time * tags + tag];
        probability *= wanted / total;
    }
    return probability > 1 ? 1 : probability;
}
