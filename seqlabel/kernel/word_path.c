/* The best path through the four tags of words. It is the path that chain_viterbi finds, but a step
 * is only four choices of two tags each, and where transitions have no scores, only two choices. */
#include <math.h>
#include <string.h>
#if defined(__SSE2__)
#include <emmintrin.h>
#endif

#include "kernel.h"

enum { EDGE = TAGS };

/* The two tags that can come before each tag of a word, and before the row's end. */
static const uint8_t before[TAGS + 1][2] = {
    [S] = {S, E}, [B] = {S, E}, [I] = {B, I}, [E] = {B, I}, [EDGE] = {S, E},
};

/* A unit's choices have a bit for each tag, which is set if the second of those is the better. */
static const int32_t bit_of[TAGS] = {[S] = 1, [I] = 2, [B] = 4, [E] = 8};

bool is_word_chain(const Decoder *decoder) {
    static const uint8_t kinds[TAGS] = {[S] = OPENS, [B] = OPENS, [I] = GOES_ON, [E] = GOES_ON};
    bool fits = decoder->tags == TAGS && !memcmp(decoder->kinds, kinds, TAGS);
    for (size_t tag = 0; fits && tag < TAGS; tag++) {
        fits = decoder->labels[tag] == decoder->labels[S];
        for (size_t previous = 0; previous < TAGS; previous++)
            fits &= previous == before[tag][0] || previous == before[tag][1] ||
                    decoder->transitions[previous * (TAGS + 1) + tag] == -INFINITY;
        for (size_t pair = 0; pair < MARKS * MARKS; pair++) /* the next unit's mark is idle */
            fits &= decoder->penalties[pair * TAGS + tag] ==
                    decoder->penalties[(pair - pair % MARKS) * TAGS + tag];
    }
    return fits;
}

/* The scores of one grain's tags in a row. */
typedef struct {
    const double *scores, *penalties;
    const uint8_t *marks;
    size_t stride, length;
} Grain;

INLINE const double *penalties_at(Grain grain, size_t unit) {
    return grain.penalties + grain.marks[unit] * MARKS * TAGS;
}

INLINE double score_at(Grain grain, size_t unit, size_t tag) {
    return grain.scores[unit * grain.stride + tag] + penalties_at(grain, unit)[tag];
}

/* Takes `best` from the first unit to the last, and keeps each unit's choices. */
INLINE void step_through(Grain grain, double steps[2][TAGS], double *restrict best,
                         int32_t *restrict choices) {
    for (size_t unit = 1; unit < grain.length; unit++) {
        double next[TAGS];
        int32_t chosen = 0;
        for (size_t tag = 0; tag < TAGS; tag++) {
            double first = best[before[tag][0]] + steps[0][tag];
            double second = best[before[tag][1]] + steps[1][tag];
            chosen |= isgreater(second, first) * bit_of[tag];
            next[tag] = (second > first ? second : first) + score_at(grain, unit, tag);
        }
        choices[unit] = chosen;
        memcpy(best, next, sizeof next);
    }
}

#if defined(__SSE2__)
/* The same where all the steps are 0, so that S and B choose alike, and so do I and E. */
INLINE void step_freely(Grain grain, double *restrict best, int32_t *restrict choices) {
    __m128d sb = _mm_loadu_pd(best + S), ei = _mm_set_pd(best[I], best[E]);
    for (size_t unit = 1; unit < grain.length; unit++) {
        const double *scores = grain.scores + unit * grain.stride,
                     *penalties = penalties_at(grain, unit);
        __m128d opening = _mm_add_pd(_mm_loadu_pd(scores + S), _mm_loadu_pd(penalties + S));
        __m128d inner = _mm_add_pd(_mm_loadu_pd(scores + I), _mm_loadu_pd(penalties + I));
        __m128d better = _mm_max_pd(ei, sb);
        choices[unit] = _mm_movemask_pd(_mm_cmplt_pd(sb, ei)) * 5;
        sb = _mm_add_pd(_mm_unpacklo_pd(better, better), opening);
        ei = _mm_add_pd(_mm_unpackhi_pd(better, better), _mm_shuffle_pd(inner, inner, 1));
    }
    _mm_storeu_pd(best + S, sb);
    _mm_storeu_pd(best + I, _mm_shuffle_pd(ei, ei, 1));
}
#else
#define step_freely(grain, best, choices) step_through(grain, (double[2][TAGS]){{0}}, best, choices)
#endif

static void find_path(Grain grain, const double *restrict transitions, int32_t *restrict path) {
    double best[TAGS], steps[2][TAGS];
    bool is_free = true;
    for (size_t tag = 0; tag < TAGS; tag++) {
        best[tag] = transitions[EDGE * (TAGS + 1) + tag] + score_at(grain, 0, tag);
        for (size_t choice = 0; choice < 2; choice++)
            is_free &=
                (steps[choice][tag] = transitions[before[tag][choice] * (TAGS + 1) + tag]) == 0;
    }
    path[0] = 0;
    if (is_free)
        step_freely(grain, best, path);
    else
        step_through(grain, steps, best, path);

    /* For each set of choices, the tag before each tag in four bits, times four. A look in this
     * table does not wait for the tag after, as a look in `before` would. */
#define BEFORE(c)                                                                                  \
    4 * ((c & 1 ? E : S) | (c & 4 ? E : S) << 4 | (c & 2 ? I : B) << 8 | (c & 8 ? I : B) << 12)
#define FOUR(c) BEFORE(c), BEFORE((c + 1)), BEFORE((c + 2)), BEFORE((c + 3))
    static const uint32_t shifts[] = {FOUR(0), FOUR(4), FOUR(8), FOUR(12)};
    const double *closing = transitions + EDGE;
    uint32_t shift = 4 * (best[E] + closing[E * (TAGS + 1)] > best[S] + closing[S] ? E : S);
    for (size_t unit = grain.length; unit--;) {
        uint32_t previous = shifts[path[unit]] >> shift & 15;
        path[unit] = (int32_t)(shift / 4);
        shift = previous;
    }
}

void best_word_path(const Decoder *decoder, Row row, const double *scores, int32_t *restrict path) {
    size_t last = decoder->finer_grains;
    uint8_t *restrict marks = row.marks;
    for (size_t number = 0;; number++) {
        Grain grain = {scores + number * TAGS, decoder->penalties, marks, (last + 1) * TAGS,
                       row.length};
        find_path(grain, decoder->transitions - (last - number) * (TAGS + 1) * (TAGS + 1), path);
        if (number == last) break;
        for (size_t unit = 0; unit < row.length; unit++)
            marks[unit] = path[unit] >= I ? JOIN : marks[unit];
    }
}
