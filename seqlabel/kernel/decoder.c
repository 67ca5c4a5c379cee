/* The constrained decoder: from the scores and the marks of a row's units to its spans. */
#include <math.h>
#include <string.h>

#include "kernel.h"

ChainKind chain_kind_of(const Decoder *decoder) {
    size_t tags = decoder->tags;
    bool is_free = !memchr(decoder->kinds, GOES_ON, tags);
    for (size_t at = 0; at < (tags + 1) * (tags + 1); at++)
        is_free &= decoder->transitions[at] == 0;
    return is_word_chain(decoder) ? WORD_CHAIN : is_free ? NO_CHAIN : ANY_CHAIN;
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

/* Leaves only the last grain's scores, at the start. */
static void drop_finer_grains(size_t finer, size_t length, double *scores) {
    for (size_t unit = 0; finer && unit < length; unit++)
        memcpy(scores + unit * TAGS, scores + (unit * (finer + 1) + finer) * TAGS,
               TAGS * sizeof *scores);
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

/* Returns how many of the segments between the cuts are spans. */
static size_t write_spans(const Decoder *decoder, Row row, const int32_t *path,
                          const uint32_t *cuts, size_t count, Record *restrict spans) {
    size_t found = 0;
    if (decoder->chain_kind == WORD_CHAIN && !row.starts) /* with nothing to look up */
        for (int32_t label = decoder->labels[S]; found < count; found++)
            spans[found] = (Record){row.origin + cuts[found], row.origin + cuts[found + 1], label,
                                    row.number, NAN};
    for (size_t index = found; index < count; index++) {
        uint32_t first = cuts[index], stop = cuts[index + 1];
        if (decoder->kinds[path[first]] != OPENS) continue;
        spans[found++] = (Record){row.starts ? row.starts[first] : row.origin + first,
                                  row.starts ? row.ends[stop - 1] : row.origin + stop,
                                  decoder->labels[path[first]], row.number, NAN};
    }
    return found;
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

    Chain chain = {scores, decoder->transitions, length, tags, has_edges};
    ChainKind kind = has_edges ? ANY_CHAIN : decoder->chain_kind;
    if (kind == WORD_CHAIN) best_word_path(decoder, row, scores, path);
    if (kind != WORD_CHAIN || is_weighed) {
        drop_finer_grains(decoder->finer_grains, length, scores);
        constrain(decoder, row, scores, has_edges);
    }
    if (kind == NO_CHAIN) softmax_peaks(scores, length, tags, path, work);
    if (kind == ANY_CHAIN) chain_viterbi(&chain, work, path);

    const uint8_t *kinds = decoder->kinds;
    Record *spans = *records;
    size_t count = list_cuts(kinds, path, length, cuts);
    size_t found = write_spans(decoder, row, path, cuts, count, spans);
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
