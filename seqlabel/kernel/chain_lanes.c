/* The loss of a CRF and its gradient, for a padded batch.
 *
 * This is the posterior of chain.c, with a sequence in each lane of a vector. So no sum runs across
 * lanes, a few tags fill the vectors as well as many, and a transition is loaded once for all. */
#include <math.h>
#include <string.h>

#include "exponential.h"
#include "training.h"

typedef double Lanes[CHAIN_LANES];
#define EACH_LANE FOR_EACH(lane, CHAIN_LANES)

enum { TILE = 4 }; /* the tags whose totals stay in registers together */

/* The sequences that share the lanes. A spare lane has a length of 0. */
typedef struct {
    const PaddedChains *chains;
    size_t first, tags, longest;
    size_t lengths[CHAIN_LANES];
    Lanes *own, *reached; /* [time][tag], as in chain.c */
    Lanes *after;         /* [tag] */
    double *log_partition;
} Group;

/* out[row] = the sum over columns of matrix[row][column] * vector[column] */
INLINE void multiply(const double *matrix, const Lanes *vector, size_t tags, Lanes *restrict out) {
    for (size_t first = 0; first < tags; first += TILE) {
        const double *rows[TILE];
        Lanes totals[TILE] = {{0}};
        for (size_t row = 0; row < TILE; row++)
            rows[row] = matrix + MIN(first + row, tags - 1) * (tags + 1);
        for (size_t column = 0; column < tags; column++)
            UNROLLED(row, TILE)
                EACH_LANE
                    totals[row][lane] += rows[row][column] * vector[column][lane];
        UNROLLED(row, TILE)
            EACH_LANE
                out[MIN(first + row, tags - 1)][lane] = totals[row][lane];
    }
}

/* Sets the weights of the scores, and begins log Z with what they were lowered by. */
INLINE void weigh_scores(const Group *group) {
    size_t tags = group->tags;
    memset(group->own, 0, group->longest * tags * sizeof(Lanes));
    for (size_t lane = 0; lane < CHAIN_LANES; lane++) {
        size_t start = (group->first + lane) * group->chains->time * tags;
        for (size_t at = 0; at < group->lengths[lane] * tags; at++)
            group->own[at][lane] = group->chains->scores[start + at];
    }
    Lanes total = {0};
    for (Lanes *own = group->own; own < group->own + group->longest * tags; own += tags) {
        Lanes peak;
        EACH_LANE
            peak[lane] = -INFINITY;
        for (size_t tag = 0; tag < tags; tag++)
            EACH_LANE
                peak[lane] = own[tag][lane] > peak[lane] ? own[tag][lane] : peak[lane];
        for (size_t tag = 0; tag < tags; tag++)
            EACH_LANE
                own[tag][lane] -= peak[lane];
        EACH_LANE
            total[lane] += peak[lane];
    }
    exponentiate((double *)group->own, group->longest * tags * CHAIN_LANES);
    EACH_LANE
        group->log_partition[lane] = total[lane];
}

INLINE void forward(const Group *group, const double *weights) {
    size_t tags = group->tags, side = tags + 1;
    Lanes partition;
    EACH_LANE
        partition[lane] = 1;
    for (size_t time = 0; time < group->longest; time++) {
        Lanes *restrict reached = group->reached + time * tags, total = {0}, factor;
        Lanes *restrict own = group->own + time * tags;
        if (time)
            multiply(weights + side * side, group->reached + (time - 1) * tags, tags, reached);
        else
            for (size_t tag = 0; tag < tags; tag++)
                EACH_LANE
                    reached[tag][lane] = weights[tags * side + tag];
        for (size_t tag = 0; tag < tags; tag++)
            EACH_LANE
                total[lane] += reached[tag][lane] = reached[tag][lane] * own[tag][lane] + LEAK;
        EACH_LANE
            factor[lane] = 1 / total[lane];
        for (size_t tag = 0; tag < tags; tag++)
            EACH_LANE
                reached[tag][lane] *= factor[lane];
        for (size_t lane = 0; lane < CHAIN_LANES; lane++) {
            if (time < group->lengths[lane]) partition[lane] *= total[lane];
            if (partition[lane] < LEAK || partition[lane] > 1 / LEAK)
                group->log_partition[lane] += log(partition[lane]), partition[lane] = 1;
        }
    }
    EACH_LANE
        group->log_partition[lane] += log(partition[lane]);
}

/* Writes the marginals, and scales `reached` and `own` as chain.c does. Past its end, a sequence's
 * `own` becomes 0. */
INLINE void backward(const Group *group, const double *weights) {
    const PaddedChains *chains = group->chains;
    size_t tags = group->tags, side = tags + 1;
    Lanes *restrict after = group->after;
    memset(after, 0, tags * sizeof(Lanes));
    for (size_t time = group->longest; time--;) {
        Lanes *restrict reached = group->reached + time * tags, overlap = {0}, total = {0};
        Lanes *restrict own = group->own + time * tags, share, factor;
        if (time + 1 < group->longest) multiply(weights, own + tags, tags, after);
        for (size_t lane = 0; lane < CHAIN_LANES; lane++)
            if (time + 1 == group->lengths[lane])
                for (size_t tag = 0; tag < tags; tag++)
                    after[tag][lane] = weights[tag * side + tags];
        for (size_t tag = 0; tag < tags; tag++)
            EACH_LANE {
                total[lane] += after[tag][lane] += LEAK;
                overlap[lane] += reached[tag][lane] * after[tag][lane];
            }
        EACH_LANE
            share[lane] = 1 / overlap[lane], factor[lane] = 1 / total[lane];
        for (size_t tag = 0; tag < tags; tag++)
            EACH_LANE {
                reached[tag][lane] *= share[lane];
                own[tag][lane] *= after[tag][lane] * factor[lane];
                after[tag][lane] *= reached[tag][lane];
            }
        for (size_t lane = 0; lane < CHAIN_LANES; lane++) {
            if (time >= group->lengths[lane]) {
                for (size_t tag = 0; tag < tags; tag++) own[tag][lane] = 0;
                continue;
            }
            float *out =
                chains->score_counts + ((group->first + lane) * chains->time + time) * tags;
            for (size_t tag = 0; tag < tags; tag++) out[tag] = (float)after[tag][lane];
            if (!(overlap[lane] > LEAST)) group->log_partition[lane] = NAN;
            if (time + 1 == group->lengths[lane]) group->log_partition[lane] += log(overlap[lane]);
        }
    }
    for (size_t lane = 0; lane < CHAIN_LANES; lane++) {
        double opening = 0;
        for (size_t tag = 0; tag < tags; tag++)
            opening += weights[tags * side + tag] * group->own[tag][lane];
        if (!(opening > LEAST)) group->log_partition[lane] = NAN;
    }
}

/* Counts the transitions from TILE tags to TILE others. */
INLINE void count_tile(const Group *group, const double *weights, size_t first_row,
                       size_t first_column) {
    size_t tags = group->tags, side = tags + 1, rows[TILE], columns[TILE];
    for (size_t at = 0; at < TILE; at++) {
        rows[at] = MIN(first_row + at, tags - 1);
        columns[at] = MIN(first_column + at, tags - 1);
    }
    Lanes totals[TILE][TILE] = {{{0}}};
    for (size_t time = 1; time < group->longest; time++) {
        const Lanes *before = group->reached + (time - 1) * tags, *own = group->own + time * tags;
        UNROLLED(row, TILE)
            UNROLLED(column, TILE)
                EACH_LANE
                    totals[row][column][lane] +=
                        before[rows[row]][lane] * own[columns[column]][lane];
    }
    Lanes counts[TILE][TILE];
    UNROLLED(row, TILE)
        UNROLLED(column, TILE)
            EACH_LANE
                counts[row][column][lane] =
                    totals[row][column][lane] * weights[rows[row] * side + columns[column]];
    for (size_t lane = 0; lane < CHAIN_LANES && group->lengths[lane]; lane++) {
        float *out = group->chains->transition_counts + (group->first + lane) * side * side;
        UNROLLED(row, TILE)
            UNROLLED(column, TILE)
                out[rows[row] * side + columns[column]] = (float)counts[row][column][lane];
    }
}

/* Adds the transitions at a sequence's edges, and takes away all that its gold path uses. */
static void finish_sequence(const PaddedChains *chains, size_t index, double total) {
    size_t tags = chains->tags, edge = tags, side = tags + 1, start = index * chains->time;
    size_t length = (size_t)chains->lengths[index], previous = edge;
    float *marginals = chains->score_counts + start * tags;
    float *counts = chains->transition_counts + index * side * side;
    memset(marginals + length * tags, 0, (chains->time - length) * tags * sizeof(float));
    for (size_t tag = 0; tag < tags; tag++) {
        counts[edge * side + tag] = marginals[tag];
        counts[tag * side + edge] = marginals[(length - 1) * tags + tag];
    }
    counts[edge * side + edge] = 0;
    for (size_t time = 0; chains->paths && time <= length; time++) {
        size_t tag = time < length ? (size_t)chains->paths[start + time] : edge;
        total -= chains->transitions[previous * side + tag];
        counts[previous * side + tag] -= 1;
        if (time < length) {
            total -= chains->scores[(start + time) * tags + tag];
            marginals[time * tags + tag] -= 1;
        }
        previous = tag;
    }
    chains->totals[index] = (float)total;
}

VERSIONED(chain_losses, (const PaddedChains *chains, double *scratch), (chains, scratch)) {
    size_t tags = chains->tags, span = chains->time * tags;
    Lanes *memory = (Lanes *)scratch, log_partition;
    double *weights = (double *)(memory + 2 * span + tags);
    double peak = chain_weigh_transitions(
        &(Chain){.transitions = chains->transitions, .tags = tags}, weights);
    for (size_t first = 0; first < chains->count; first += CHAIN_LANES) {
        Group group = {chains,       first, tags, 0, {0}, memory, memory + span, memory + 2 * span,
                       log_partition};
        size_t count = MIN(CHAIN_LANES, chains->count - first);
        for (size_t lane = 0; lane < count; lane++) {
            group.lengths[lane] = (size_t)chains->lengths[first + lane];
            if (group.lengths[lane] > group.longest) group.longest = group.lengths[lane];
        }
        weigh_scores(&group);
        forward(&group, weights);
        backward(&group, weights);
        for (size_t row = 0; row < tags; row += TILE)
            for (size_t column = 0; column < tags; column += TILE)
                count_tile(&group, weights, row, column);
        for (size_t lane = 0; lane < count; lane++)
            finish_sequence(chains, first + lane,
                            log_partition[lane] + (double)(group.lengths[lane] + 1) * peak);
    }
}
