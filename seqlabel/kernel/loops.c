/* The arithmetic, in plain C whose loops a compiler can vectorise. The end of the file compiles it
 * once for each instruction set, so all of them compute the same thing.
 *
 * Sums wrap round in 16 bits, as NumPy's do: their order then changes nothing. */
#include <math.h>
#include <string.h>

#include "kernel.h"

/* Without this GCC unrolls a short loop before it can vectorise it. */
#if defined(__GNUC__) && !defined(__clang__)
#define FOR_LANES(lane) _Pragma("GCC unroll 2") for (size_t lane = 0; lane < LANES; lane++)
#else
#define FOR_LANES(lane) for (size_t lane = 0; lane < LANES; lane++)
#endif

INLINE void add_row(int16_t *restrict sums, const int16_t *restrict row, size_t span) {
    for (size_t at = 0; at < span; at += LANES)
        FOR_LANES(lane) sums[at + lane] = (int16_t)(sums[at + lane] + row[at + lane]);
}

INLINE void add_two_rows(int16_t *restrict sums, const int16_t *restrict first,
                         const int16_t *restrict second, size_t span) {
    for (size_t at = 0; at < span; at += LANES)
        FOR_LANES(lane)
            sums[at + lane] = (int16_t)(sums[at + lane] + first[at + lane] + second[at + lane]);
}

INLINE int16_t high_half(int16_t a, int16_t b) { return (int16_t)(a * b >> 16); }

INLINE void add_group(int16_t *restrict sums, const int16_t *restrict factors,
                      const int16_t *restrict rows, size_t span, size_t count) {
    for (size_t at = 0; at < count; at += LANES)
        FOR_LANES(lane) {
            int16_t sum = (int16_t)(sums[at + lane] + GROUP / 2); /* each product rounds down */
            for (size_t row = 0; row < GROUP; row++)
                sum = (int16_t)(sum + high_half(factors[row], rows[row * span + at + lane]));
            sums[at + lane] = sum;
        }
}

INLINE void add_rows(int16_t *sums, size_t hidden, size_t span, const Template *template,
                     const uint32_t *ids, size_t count) {
    for (size_t unit = 0; unit < count; unit++)
        add_row(sums + unit * hidden, template->rows + ids[unit] * span, span);
}

INLINE void add_projected(int16_t *sums, size_t hidden, size_t span, const Template *template,
                          const uint32_t *ids, size_t count) {
    size_t width = template->width;
    for (size_t unit = 0; unit < count; unit++) PREFETCH(template->rows + ids[unit] * width);
    for (size_t group = 0; group < width; group += GROUP)
        for (size_t unit = 0; unit < count; unit++)
            add_group(sums + unit * hidden, template->rows + ids[unit] * width + group,
                      template->projection + group * span, span, span);
}

/* The rows of grade 0 are zeros, so a source that lacks a word needs no branch. */
INLINE void add_matches(int16_t *sums, size_t hidden, size_t span, const Template *template,
                        const Walk *walk) {
    size_t length = walk->length, band = MIN(length - 2, BANDS - 1);
    for (size_t source = 0; source < template->sources; source += 2)
        for (size_t match = 0; match < walk->found; match++) {
            const int16_t *rows[2];
            for (size_t other = 0; other < 2; other++) {
                size_t grade = walk->found_value[match] >> 8 * (source + other) & 0xFF;
                size_t first =
                    template->first_row[source + other] + (grade * BANDS + band) * PLACES;
                rows[other] = template->rows + first * span;
            }
            for (size_t offset = 0; offset < length; offset++) {
                size_t place = (size_t)(offset > 0) + (offset == length - 1);
                add_two_rows(sums + (walk->found_start[match] + offset) * hidden,
                             rows[0] + place * span, rows[1] + place * span, span);
            }
        }
}

INLINE void sum_windows(const Network *network, uint32_t ids[][BLOCK], size_t count,
                        int16_t *sums) {
    size_t size = network->size, hidden = network->hidden, span = size * hidden;
    for (size_t index = 0; index < network->template_count; index++) {
        const Template *template = network->templates + index;
        for (size_t unit = 0; unit < count * size; unit += size)
            for (size_t place = 0; place < size; place++)
                PREFETCH(template->rows + ids[index][unit + place] * template->width +
                         (template->projection ? 0 : span - (place + 1) * hidden));
    }
    for (size_t window = 0; window < count; window++)
        for (size_t at = 0; at < hidden; at += LANES) {
            int16_t sum[LANES];
            memcpy(sum, network->bias + at, sizeof sum);
            for (size_t index = 0; index < network->template_count; index++) {
                const Template *template = network->templates + index;
                for (size_t place = 0; place < size; place++) {
                    const int16_t *row =
                        template->rows + ids[index][window * size + place] * template->width;
                    size_t share = span - (place + 1) * hidden + at;
                    if (!template->projection)
                        add_row(sum, row + share, LANES);
                    else
                        for (size_t group = 0; group < template->width; group += GROUP)
                            add_group(sum, row + group, template->projection + group * span + share,
                                      span, LANES);
                }
            }
            memcpy(sums + window * hidden + at, sum, sizeof sum);
        }
}

INLINE void output_for(const Network *network, size_t tags, const int16_t *restrict sums,
                       size_t count, double *restrict scores) {
    size_t hidden = network->hidden;
    for (size_t unit = 0; unit < count; unit++, sums += hidden, scores += tags)
        for (size_t tag = 0; tag < tags; tag++) {
            const int16_t *weights = network->output + tag * hidden;
            int32_t total = 0;
            for (size_t at = 0; at < hidden; at += LANES)
                FOR_LANES(lane) {
                    int16_t active = sums[at + lane] > 0 ? sums[at + lane] : 0;
                    total += active * weights[at + lane];
                }
            scores[tag] = total * network->scale + network->output_bias[tag];
        }
}

INLINE void output(const Network *network, const int16_t *sums, size_t count, double *scores) {
    if (network->tags == TAGS) /* common enough to have its loop unrolled */
        output_for(network, TAGS, sums, count, scores);
    else
        output_for(network, network->tags, sums, count, scores);
}

INLINE void viterbi(double *restrict best, size_t length, size_t tags,
                    const double *restrict transitions, int32_t *restrict path) {
    size_t edge = tags, stride = tags + 1;
    for (size_t tag = 0; tag < tags; tag++) best[tag] += transitions[edge * stride + tag];
    for (size_t time = 1; time < length; time++) {
        const double *before = best + (time - 1) * tags;
        for (size_t tag = 0; tag < tags; tag++) {
            double top = before[0] + transitions[tag];
            for (size_t previous = 1; previous < tags; previous++) {
                double score = before[previous] + transitions[previous * stride + tag];
                top = score > top ? score : top;
            }
            best[time * tags + tag] += top;
        }
    }
    size_t next = edge;
    for (size_t time = length; time--;) {
        size_t winner = 0;
        double top = best[time * tags] + transitions[next];
        for (size_t tag = 1; tag < tags; tag++) {
            double score = best[time * tags + tag] + transitions[tag * stride + next];
            winner += (tag - winner) & -(size_t)(score > top); /* no branch to mispredict */
            top = score > top ? score : top;
        }
        path[time] = (int32_t)(next = winner);
    }
}

INLINE void forward(const double *restrict weights, size_t length, size_t tags,
                    const double *restrict transitions, double *restrict out) {
    size_t edge = tags, stride = tags + 1;
    memcpy(out, transitions + edge * stride, tags * sizeof(double));
    for (size_t time = 1; time < length; time++, weights += tags, out += tags) {
        double *next = out + tags, total = 0;
        for (size_t tag = 0; tag < tags; tag++) next[tag] = 0;
        for (size_t previous = 0; previous < tags; previous++) {
            double reached = out[previous] * weights[previous];
            total += reached;
            for (size_t tag = 0; tag < tags; tag++)
                next[tag] += reached * transitions[previous * stride + tag];
        }
        for (size_t tag = 0; tag < tags; tag++) next[tag] /= total;
    }
}

#define ADDER(set, target, name, ...)                                                              \
    target static void set##_##name(int16_t *sums, size_t hidden, size_t span,                     \
                                    const Template *template, __VA_ARGS__)

#define COMPILE(set, target)                                                                       \
    ADDER(set, target, add_rows, const uint32_t *ids, size_t count) {                              \
        add_rows(sums, hidden, span, template, ids, count);                                        \
    }                                                                                              \
    ADDER(set, target, add_projected, const uint32_t *ids, size_t count) {                         \
        add_projected(sums, hidden, span, template, ids, count);                                   \
    }                                                                                              \
    ADDER(set, target, add_matches, const Walk *walk) {                                            \
        add_matches(sums, hidden, span, template, walk);                                           \
    }                                                                                              \
    target static void set##_sum_windows(const Network *network, uint32_t ids[][BLOCK],            \
                                         size_t count, int16_t *sums) {                            \
        sum_windows(network, ids, count, sums);                                                    \
    }                                                                                              \
    target static void set##_output(const Network *network, const int16_t *sums, size_t count,     \
                                    double *scores) {                                              \
        output(network, sums, count, scores);                                                      \
    }                                                                                              \
    target static void set##_viterbi(double *scores, size_t length, size_t tags,                   \
                                     const double *transitions, int32_t *path) {                   \
        viterbi(scores, length, tags, transitions, path);                                          \
    }                                                                                              \
    target static void set##_forward(const double *weights, size_t length, size_t tags,            \
                                     const double *transitions, double *out) {                     \
        forward(weights, length, tags, transitions, out);                                          \
    }                                                                                              \
    static const Loops set = {                                                                     \
        #set,         set##_add_rows, set##_add_projected, set##_add_matches, set##_sum_windows,   \
        set##_output, set##_viterbi,  set##_forward};

COMPILE(portable, )

const Loops *loops = &portable;

#if defined(__GNUC__) && defined(__x86_64__)
COMPILE(avx2, __attribute__((target("avx2"))))
COMPILE(avx512, __attribute__((target("avx512f,avx512bw,avx512vl"))))

void choose_loops(const char *limit) {
    if (!strcmp(limit, portable.name) || !__builtin_cpu_supports("avx2")) return;
    bool is_wide = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
    loops = is_wide && strcmp(limit, avx2.name) ? &avx512 : &avx2;
}
#else
void choose_loops(const char *limit) { (void)limit; }
#endif
