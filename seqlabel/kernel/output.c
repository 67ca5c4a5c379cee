/* The output layer of a folded network. Its sums of products are exact, so every path gives the
 * same scores. */
#include <string.h>

#include "versions.h"

#ifdef HAS_VERSIONS
#include <immintrin.h>
#define VECTORISED __attribute__((target("avx2")))

/* Scores four tags at a time, which share the work of adding up their lanes. */
VECTORISED INLINE void output_of_width(const Network *network, size_t hidden, size_t tags,
                                       const int16_t *sums, size_t count, double *scores) {
    __m256d scale = _mm256_set1_pd(network->scale);
    for (size_t first = 0; first < tags; first += 4) {
        size_t tag = MIN(first, tags - 4); /* the last four may overlap those before */
        const int16_t *weights = network->output + tag * hidden;
        __m256d bias = _mm256_loadu_pd(network->output_bias + tag);
        for (size_t unit = 0; unit < count; unit++) {
            __m256i zero = _mm256_setzero_si256(), totals[4] = {zero, zero, zero, zero};
            for (size_t at = 0; at < hidden; at += 16) {
                __m256i sum = _mm256_loadu_si256((const __m256i *)(sums + unit * hidden + at));
                __m256i active = _mm256_max_epi16(sum, zero);
                for (size_t own = 0; own < 4; own++) {
                    __m256i row =
                        _mm256_loadu_si256((const __m256i *)(weights + own * hidden + at));
                    totals[own] = _mm256_add_epi32(totals[own], _mm256_madd_epi16(active, row));
                }
            }
            __m256i halves = _mm256_hadd_epi32(_mm256_hadd_epi32(totals[0], totals[1]),
                                               _mm256_hadd_epi32(totals[2], totals[3]));
            __m128i whole =
                _mm_add_epi32(_mm256_castsi256_si128(halves), _mm256_extracti128_si256(halves, 1));
            _mm256_storeu_pd(scores + unit * tags + tag,
                             _mm256_add_pd(_mm256_mul_pd(_mm256_cvtepi32_pd(whole), scale), bias));
        }
    }
}
#elif defined(HAS_NEON)
#include <arm_neon.h>
#define VECTORISED

INLINE void output_of_width(const Network *network, size_t hidden, size_t tags, const int16_t *sums,
                            size_t count, double *scores) {
    double scale = network->scale;
    for (size_t first = 0; first < tags; first += 4) {
        size_t tag = MIN(first, tags - 4);
        const int16_t *weights = network->output + tag * hidden;
        const double *bias = network->output_bias + tag;
        for (size_t unit = 0; unit < count; unit++) {
            int32x4_t totals[4] = {0};
            for (size_t at = 0; at < hidden; at += 8) {
                int16x8_t active = vmaxq_s16(vld1q_s16(sums + unit * hidden + at), vdupq_n_s16(0));
                UNROLLED(own, 4) {
                    int16x8_t row = vld1q_s16(weights + own * hidden + at);
                    totals[own] = vmlal_s16(totals[own], vget_low_s16(active), vget_low_s16(row));
                    totals[own] = vmlal_high_s16(totals[own], active, row);
                }
            }
            int32x4_t whole =
                vpaddq_s32(vpaddq_s32(totals[0], totals[1]), vpaddq_s32(totals[2], totals[3]));
            int64x2_t halves[] = {vmovl_s32(vget_low_s32(whole)), vmovl_high_s32(whole)};
            UNROLLED(half, 2) {
                float64x2_t scaled = vmulq_n_f64(vcvtq_f64_s64(halves[half]), scale);
                vst1q_f64(scores + unit * tags + tag + 2 * half,
                          vaddq_f64(scaled, vld1q_f64(bias + 2 * half)));
            }
        }
    }
}
#endif

#ifdef VECTORISED
VECTORISED static void output_in_fours(const Network *network, const int16_t *sums, size_t count,
                                       double *scores) {
    size_t hidden = network->hidden, tags = network->tags;
    if (hidden == 32) /* the usual widths have their loops unrolled */
        output_of_width(network, 32, tags, sums, count, scores);
    else if (hidden == 64)
        output_of_width(network, 64, tags, sums, count, scores);
    else if (hidden == 128)
        output_of_width(network, 128, tags, sums, count, scores);
    else
        output_of_width(network, hidden, tags, sums, count, scores);
}
#endif

VERSIONED(output_by_tag,
          (const Network *network, const int16_t *sums, size_t count, double *scores),
          (network, sums, count, scores)) {
    size_t hidden = network->hidden, tags = network->tags;
    for (size_t unit = 0; unit < count; unit++, sums += hidden, scores += tags)
        for (size_t tag = 0; tag < tags; tag++) {
            const int16_t *weights = network->output + tag * hidden;
            int32_t total = 0;
            for (size_t at = 0; at < hidden; at += LANES)
                FOR_EACH(lane, LANES) {
                    int16_t active = sums[at + lane] > 0 ? sums[at + lane] : 0;
                    total += active * weights[at + lane];
                }
            scores[tag] = total * network->scale + network->output_bias[tag];
        }
}

void apply_output(const Network *network, const int16_t *sums, size_t count, double *scores) {
#ifdef VECTORISED
    if (instruction_set != PORTABLE && network->tags >= 4)
        output_in_fours(network, sums, count, scores);
    else
#endif
        output_by_tag(network, sums, count, scores);
}

/* Leaves the active values of a position in both its sums. Returns whether the narrow ones fit. */
INLINE bool merge(int16_t *restrict narrow, int32_t *restrict wide, size_t hidden) {
    int32_t all = 0;
    for (size_t at = 0; at < hidden; at++) {
        int32_t sum = wide[at] + narrow[at];
        all |= wide[at] = sum > 0 ? sum : 0;
        narrow[at] = (int16_t)MIN(wide[at], INT16_MAX);
    }
    return all <= INT16_MAX;
}

VERSIONED(apply_wide_output, (const Network *network, Sums sums, size_t count, double *scores),
          (network, sums, count, scores)) {
    size_t hidden = network->hidden, tags = network->tags;
    uint8_t *flag = sums.is_wide, *end = flag + count;
    for (; (flag = memchr(flag, true, (size_t)(end - flag))); flag++) {
        size_t unit = (size_t)(flag - sums.is_wide);
        *flag = !merge(sums.narrow + unit * hidden, sums.wide + unit * hidden, hidden);
    }
    apply_output(network, sums.narrow, count, scores);
    for (flag = sums.is_wide; (flag = memchr(flag, true, (size_t)(end - flag))); flag++) {
        size_t unit = (size_t)(flag - sums.is_wide);
        for (size_t tag = 0; tag < tags; tag++) {
            int64_t total = 0;
            for (size_t at = 0; at < hidden; at++)
                total +=
                    (int64_t)sums.wide[unit * hidden + at] * network->output[tag * hidden + at];
            scores[unit * tags + tag] = (double)total * network->scale + network->output_bias[tag];
        }
    }
}
