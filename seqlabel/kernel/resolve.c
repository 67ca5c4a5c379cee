/* Viterbi for the S/B/I/E scheme, straight from marks to marks. It finds the path that
 * chain/viterbi.py does, but only two tags can come before any other, so a step is four choices
 * and a bit records each. */
#include <math.h>

#include "kernel.h"

enum { EDGE = TAGS };

static const uint8_t before[TAGS + 1][2] = {
    [S] = {S, E}, [B] = {S, E}, [I] = {B, I}, [E] = {B, I}, [EDGE] = {S, E},
};

static const double penalties[][TAGS] = {
    [FREE] = {0},
    [JOIN] = {[S] = -INFINITY, [B] = -INFINITY},
    [CUT] = {[I] = -INFINITY, [E] = -INFINITY},
};

INLINE double arriving(const double *best, const double *transitions, size_t tag, size_t choice) {
    return best[before[tag][choice]] + transitions[before[tag][choice] * (TAGS + 1) + tag];
}

void resolve_marks(const double *restrict scores, size_t length, const double *restrict transitions,
                   uint8_t *restrict marks) {
    double best[TAGS];
    for (size_t tag = 0; tag < TAGS; tag++)
        best[tag] = scores[tag] + transitions[EDGE * (TAGS + 1) + tag];

    /* Once a unit's mark is read, its byte keeps the unit's choices for the way back. */
    for (size_t unit = 1; unit < length; unit++) {
        const double *penalty = penalties[MIN(marks[unit], CUT)];
        double next[TAGS];
        unsigned choices = 0;
        for (size_t tag = 0; tag < TAGS; tag++) {
            double first = arriving(best, transitions, tag, 0);
            double second = arriving(best, transitions, tag, 1);
            choices |= (unsigned)isgreater(second, first) << tag;
            next[tag] =
                scores[unit * TAGS + tag] + penalty[tag] + (second > first ? second : first);
        }
        for (size_t tag = 0; tag < TAGS; tag++) best[tag] = next[tag];
        marks[unit] = (uint8_t)choices;
    }

    size_t tag =
        before[EDGE][arriving(best, transitions, EDGE, 1) > arriving(best, transitions, EDGE, 0)];
    for (size_t unit = length; unit--;) {
        size_t previous = before[tag][marks[unit] >> tag & 1];
        marks[unit] = tag <= B ? CUT : JOIN;
        tag = previous;
    }
}
