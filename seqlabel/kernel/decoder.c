/* The constrained decoder: from the scores and the marks of a row's units to its spans. */
#include <math.h>
#include <string.h>
#if defined(__SSE2__)
#include <emmintrin.h>
#endif

#include "kernel.h"

#ifdef HAS_NEON
#include <arm_neon.h>
#endif

enum { EDGE = TAGS };

/* The two tags that can come before each tag of a word, and before the row's end. */
static const uint8_t before[TAGS + 1][2] = {
    [S] = {S, E}, [B] = {S, E}, [I] = {B, I}, [E] = {B, I}, [EDGE] = {S, E},
};

ChainKind chain_kind_of(const Decoder *decoder) {
    size_t tags = decoder->tags;
    static const uint8_t of_words[TAGS] = {[S] = OPENS, [B] = OPENS, [I] = GOES_ON, [E] = GOES_ON};
    bool is_words = tags == TAGS && !memcmp(decoder->kinds, of_words, TAGS), is_free = true;
    for (size_t previous = 0; previous <= tags; previous++)
        for (size_t tag = 0; tag <= tags; tag++) {
            double transition = decoder->transitions[previous * (tags + 1) + tag];
            is_free = is_free && transition == 0 && (tag == tags || decoder->kinds[tag] != GOES_ON);
            if (is_words && previous < TAGS && transition != -INFINITY)
                is_words = previous == before[tag][0] || previous == before[tag][1];
        }
    return is_words ? WORD_CHAIN : is_free ? NO_CHAIN : ANY_CHAIN;
}

INLINE bool are_free(const uint8_t marks[8]) {
    uint64_t eight;
    memcpy(&eight, marks, sizeof eight);
    return eight == FREE;
}

/* Gives minus infinity to the tags that the marks rule out. Most units have no mark. */
static void constrain(const Decoder *decoder, Row row, double *scores, bool has_edges) {
    size_t tags = decoder->tags, width = has_edges ? (tags + 1) * tags : tags;
    for (size_t unit = 0; unit < row.length; unit++) {
        while (unit + 8 < row.length && are_free(row.marks + unit)) unit += 7;
        size_t pair = row.marks[unit] * MARKS + row.marks[unit + 1];
        if (pair == FREE) continue;
        for (size_t first = unit * width; first < (unit + 1) * width; first += tags)
            for (size_t tag = 0; tag < tags; tag++)
                scores[first + tag] += decoder->penalties[pair * tags + tag];
    }
}

/* Takes `best` from the first unit to the last. Each unit's choices between two tags before it are
 * kept in a bit for each tag. */
INLINE void step_through(const double *restrict scores, const double *restrict transitions,
                         size_t length, double *restrict best, int32_t *restrict choices) {
    double steps[2][TAGS];
    for (size_t choice = 0; choice < 2; choice++)
        for (size_t tag = 0; tag < TAGS; tag++)
            steps[choice][tag] = transitions[before[tag][choice] * (TAGS + 1) + tag];
#if defined(__SSE2__)
    __m128d sb = _mm_loadu_pd(best + S), ie = _mm_loadu_pd(best + I);
    for (size_t unit = 1; unit < length; unit++) {
        __m128d after_s = _mm_add_pd(_mm_unpacklo_pd(sb, sb), _mm_loadu_pd(steps[0] + S));
        __m128d after_e = _mm_add_pd(_mm_unpackhi_pd(ie, ie), _mm_loadu_pd(steps[1] + S));
        __m128d after_b = _mm_add_pd(_mm_unpackhi_pd(sb, sb), _mm_loadu_pd(steps[0] + I));
        __m128d after_i = _mm_add_pd(_mm_unpacklo_pd(ie, ie), _mm_loadu_pd(steps[1] + I));
        choices[unit] = _mm_movemask_pd(_mm_cmplt_pd(after_s, after_e)) +
                        4 * _mm_movemask_pd(_mm_cmplt_pd(after_b, after_i));
        sb = _mm_add_pd(_mm_max_pd(after_e, after_s), _mm_loadu_pd(scores + unit * TAGS + S));
        ie = _mm_add_pd(_mm_max_pd(after_i, after_b), _mm_loadu_pd(scores + unit * TAGS + I));
    }
    _mm_storeu_pd(best + S, sb);
    _mm_storeu_pd(best + I, ie);
#elif defined(HAS_NEON)
    float64x2_t sb = vld1q_f64(best + S), ie = vld1q_f64(best + I);
    for (size_t unit = 1; unit < length; unit++) {
        float64x2_t after_s = vaddq_f64(vdupq_laneq_f64(sb, 0), vld1q_f64(steps[0] + S));
        float64x2_t after_e = vaddq_f64(vdupq_laneq_f64(ie, 1), vld1q_f64(steps[1] + S));
        float64x2_t after_b = vaddq_f64(vdupq_laneq_f64(sb, 1), vld1q_f64(steps[0] + I));
        float64x2_t after_i = vaddq_f64(vdupq_laneq_f64(ie, 0), vld1q_f64(steps[1] + I));
        uint64x2_t takes_e = vcltq_f64(after_s, after_e), takes_i = vcltq_f64(after_b, after_i);
        uint32x4_t taken = vmovn_high_u64(vmovn_u64(takes_e), takes_i);
        choices[unit] = (int32_t)vaddvq_u32(vandq_u32(taken, (uint32x4_t){1, 2, 4, 8}));
        sb = vaddq_f64(vbslq_f64(takes_e, after_e, after_s), vld1q_f64(scores + unit * TAGS + S));
        ie = vaddq_f64(vbslq_f64(takes_i, after_i, after_b), vld1q_f64(scores + unit * TAGS + I));
    }
    vst1q_f64(best + S, sb);
    vst1q_f64(best + I, ie);
#else
    for (size_t unit = 1; unit < length; unit++) {
        double next[TAGS];
        choices[unit] = 0;
        for (size_t tag = 0; tag < TAGS; tag++) {
            double first = best[before[tag][0]] + steps[0][tag];
            double second = best[before[tag][1]] + steps[1][tag];
            choices[unit] |= isgreater(second, first) << tag;
            next[tag] = (second > first ? second : first) + scores[unit * TAGS + tag];
        }
        memcpy(best, next, sizeof next);
    }
#endif
}

/* Finds the path that chain_viterbi does, but a step is only four choices of two tags each. */
static void best_word_path(const double *restrict scores, const double *restrict transitions,
                           size_t length, int32_t *restrict path) {
    double best[TAGS];
    for (size_t tag = 0; tag < TAGS; tag++)
        best[tag] = transitions[EDGE * (TAGS + 1) + tag] + scores[tag];
    path[0] = 0;
    step_through(scores, transitions, length, best, path);

    /* For each set of choices, the tag before each tag in four bits, times four. A look in this
     * table does not wait for the tag after, as a look in `before` would. */
#define BEFORE(c)                                                                                  \
    4 * ((c & 1 ? E : S) | (c & 2 ? E : S) << 4 | (c & 4 ? I : B) << 8 | (c & 8 ? I : B) << 12)
#define FOUR(c) BEFORE(c), BEFORE((c + 1)), BEFORE((c + 2)), BEFORE((c + 3))
    static const uint32_t shifts[] = {FOUR(0), FOUR(4), FOUR(8), FOUR(12)};
    const double *closing = transitions + EDGE;
    uint32_t shift = 4 * (best[E] + closing[E * (TAGS + 1)] > best[S] + closing[S] ? E : S);
    for (size_t unit = length; unit--;) {
        uint32_t previous = shifts[path[unit]] >> shift & 15;
        path[unit] = (int32_t)(shift / 4);
        shift = previous;
    }
}

bool keep_finer_words(const Decoder *decoder, Row row, double *scores) {
    static const double inside[TAGS] = {[I] = -INFINITY, [E] = -INFINITY};
    size_t last = decoder->finer_grains, cells = row.length * TAGS;
    Scratch scratch;
    double *finer = scratch_take(&scratch, cells * sizeof *finer + row.length * sizeof(int32_t));
    if (!finer) return false;
    int32_t *path = (int32_t *)(finer + cells);
    for (size_t grain = 0; grain <= last; grain++) {
        double *own = grain < last ? finer : scores;
        for (size_t unit = 0; unit < row.length; unit++) {
            const double *given = scores + (unit * (last + 1) + grain) * TAGS;
            double opening = grain ? inside[path[unit]] : 0;
            for (size_t tag = 0; tag < TAGS; tag++)
                own[unit * TAGS + tag] = given[tag] + (tag == S || tag == B ? opening : 0);
        }
        if (grain == last) break;
        constrain(decoder, row, own, false);
        size_t back = (last - grain) * (TAGS + 1) * (TAGS + 1);
        best_word_path(own, decoder->transitions - back, row.length, path);
    }
    scratch_free(&scratch);
    return true;
}

/* Lists the units at which no segment goes on, and then the row's end. Returns how many units.
 * Listing them first spares a branch for each unit that no processor can predict. */
static size_t list_cuts(const uint8_t *kinds, const int32_t *path, size_t length, uint32_t *cuts) {
    size_t count = 0;
    for (size_t unit = 0; unit < length; unit++) {
        cuts[count] = (uint32_t)unit;
        count += kinds[path[unit]] != GOES_ON;
    }
    cuts[count] = (uint32_t)length;
    return count;
}

DecodeStatus decode_row(const Decoder *decoder, Row row, double *scores, bool has_edges,
                        bool is_weighed, Record **records) {
    size_t tags = decoder->tags, length = row.length, cells = length * tags;
    size_t doubles = 3 * cells + tags * tags + (has_edges ? cells * (tags + 1) : 0);
    Scratch scratch;
    double *work =
        scratch_take(&scratch, doubles * sizeof *work + (length + 1) * 2 * sizeof(int32_t));
    if (!work) return OUT_OF_MEMORY;
    int32_t *path = (int32_t *)(work + doubles);
    uint32_t *cuts = (uint32_t *)(path + length);

    constrain(decoder, row, scores, has_edges);
    Chain chain = {scores, decoder->transitions, length, tags, has_edges};
    ChainKind kind = has_edges ? ANY_CHAIN : decoder->chain_kind;
    if (kind == WORD_CHAIN)
        best_word_path(scores, decoder->transitions, length, path);
    else if (kind == NO_CHAIN)
        softmax_peaks(scores, length, tags, path, work);
    else
        chain_viterbi(&chain, work, path);

    const uint8_t *kinds = decoder->kinds;
    const int32_t *labels = decoder->labels;
    size_t count = list_cuts(kinds, path, length, cuts), found = 0;
    Record *spans = *records;
    for (size_t index = 0; index < count; index++) {
        size_t first = cuts[index], stop = cuts[index + 1];
        if (kinds[path[first]] != OPENS) continue;
        spans[found++] =
            (Record){row.starts[first], row.ends[stop - 1], labels[path[first]], row.number, NAN};
    }
    *records += found;

    double total = NAN;
    if (is_weighed && kind == WORD_CHAIN) weigh_words(decoder, scores, path, length, work, &total);
    if (!isnan(total)) {
        for (size_t index = 0; index < found; index++) {
            double probability = work[cuts[index]] * work[length + cuts[index + 1] - 1] / total;
            spans[index].score = MIN(probability, 1);
        }
        is_weighed = false; /* any further */
    }

    double log_partition = 0, *marginals = work + cells;
    Posterior posterior = {decoder->weights, decoder->peak,     &log_partition,       NULL,
                           marginals,        marginals + cells, marginals + 2 * cells};
    if (is_weighed && found && kind != NO_CHAIN) chain_posterior(&chain, &posterior, work);
    for (size_t index = 0; is_weighed && index < count && !isnan(log_partition); index++) {
        size_t first = cuts[index], stop = cuts[index + 1];
        if (kinds[path[first]] != OPENS) continue;
        spans++->score = kind == NO_CHAIN ? work[first]
                                          : chain_weigh_segment(&chain, &posterior, work, kinds,
                                                                path, first, stop);
    }
    scratch_free(&scratch);
    return isnan(log_partition) ? UNDERFLOW : DECODED;
}
