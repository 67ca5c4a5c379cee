/* The integer matrix product of a dense layer, for each instruction set. */
#include <string.h>

#include "dense.h"
#include "versions.h"

/* Plain dot products, which compilers know how to vectorise, for four outputs at a time. */
static void portable(const DenseLayer *layer, const int32_t *rows, size_t count, int32_t *sums) {
    size_t length = 2 * layer->words;
    for (size_t first = 0; first < layer->outputs; first += 4)
        for (size_t row = 0; row < count; row++) {
            const int16_t *inputs = (const int16_t *)rows + row * length;
            const int16_t *weights = (const int16_t *)layer->weights + first * length;
            int32_t tile[4] = {0}, *own = sums + row * layer->padded + first;
            for (size_t at = 0; at < length; at++)
                for (size_t output = 0; output < 4; output++)
                    tile[output] += inputs[at] * weights[output * length + at];
            for (size_t output = 0; output < 4; output++) own[output] = tile[output];
        }
}

/* Defines a product from `name_tile`, which sums up to four rows for `width` outputs. */
#define BY_TILES(name, width)                                                                      \
    static void name(const DenseLayer *layer, const int32_t *rows, size_t count, int32_t *sums) {  \
        for (size_t first = 0; first < layer->outputs; first += width)                             \
            for (size_t row = 0; row < count; row += 4) {                                          \
                const int32_t *own = rows + row * layer->words;                                    \
                int32_t *out = sums + row * layer->padded;                                         \
                if (count - row >= 4) name##_tile(layer, first, own, 4, out);                      \
                if (count - row == 3) name##_tile(layer, first, own, 3, out);                      \
                if (count - row == 2) name##_tile(layer, first, own, 2, out);                      \
                if (count - row == 1) name##_tile(layer, first, own, 1, out);                      \
            }                                                                                      \
    }

INLINE int32_t word_at(const int32_t *address) {
    int32_t word;
    memcpy(&word, address, sizeof word); /* it was written in parts */
    return word;
}

#ifdef HAS_VERSIONS
#include <immintrin.h>

/* Keeps a tile of sums in registers: up to four rows by two vectors of outputs. `dot(sums, inputs,
 * weights)` adds the products within each word to that word's sum. */
#define PRODUCT(name, features, bits, dot)                                                         \
    __attribute__((target(features))) INLINE void name##_tile(                                     \
        const DenseLayer *layer, size_t first, const int32_t *rows, size_t count, int32_t *sums) { \
        typedef __m##bits##i Vector;                                                               \
        size_t lanes = bits / 32, words = layer->words, padded = layer->padded;                    \
        const int32_t *weights = layer->weights + first * words;                                   \
        Vector tile[4][2] = {0};                                                                   \
        for (size_t word = 0; word < words; word++, weights += PANEL) {                            \
            Vector left = *(const Vector *)weights;                                                \
            Vector right = *(const Vector *)(weights + (lanes < PANEL ? lanes : words * PANEL));   \
            UNROLLED(row, count) {                                                                 \
                Vector inputs = _mm##bits##_set1_epi32(word_at(rows + row * words + word));        \
                tile[row][0] = dot(tile[row][0], inputs, left);                                    \
                tile[row][1] = dot(tile[row][1], inputs, right);                                   \
            }                                                                                      \
        }                                                                                          \
        UNROLLED(row, count) {                                                                     \
            Vector *out = (Vector *)(sums + row * padded + first);                                 \
            out[0] = tile[row][0], out[1] = tile[row][1];                                          \
        }                                                                                          \
    }                                                                                              \
    __attribute__((target(features))) BY_TILES(name, bits / 16)

#define WIDE_DOT(sums, inputs, weights) _mm256_add_epi32(sums, _mm256_madd_epi16(inputs, weights))
/* The inputs are at most 127, so a pair of products fits 16 bits and nothing saturates. */
#define NARROW_DOT(sums, inputs, weights)                                                          \
    WIDE_DOT(sums, _mm256_maddubs_epi16(inputs, weights), _mm256_set1_epi16(1))

PRODUCT(wide_avx2, "avx2", 256, WIDE_DOT)
PRODUCT(narrow_avx2, "avx2", 256, NARROW_DOT)
#endif

#ifdef HAS_VNNI
PRODUCT(wide_vnni, "avx2,avxvnni", 256, _mm256_dpwssd_avx_epi32)
PRODUCT(narrow_vnni, "avx2,avxvnni", 256, _mm256_dpbusd_avx_epi32)
PRODUCT(wide_vnni512, "avx512f,avx512vnni", 512, _mm512_dpwssd_epi32)
PRODUCT(narrow_vnni512, "avx512f,avx512vnni", 512, _mm512_dpbusd_epi32)
#endif

#ifdef HAS_NEON
#include <arm_neon.h>

/* Keeps four rows by a panel of sums in 16 of the 32 registers. `add(sums, input, weights)` adds
 * one word's products to a row's four vectors. */
#define NEON_TILE(name, add)                                                                       \
    INLINE void name##_tile(const DenseLayer *layer, size_t first, const int32_t *rows,            \
                            size_t count, int32_t *sums) {                                         \
        size_t words = layer->words;                                                               \
        const int32_t *weights = layer->weights + first * words;                                   \
        int32x4_t tile[4][4] = {0};                                                                \
        for (size_t word = 0; word < words; word++, weights += PANEL)                              \
            UNROLLED(row, count) add(tile[row], word_at(rows + row * words + word), weights);      \
        UNROLLED(row, count) UNROLLED(part, 4)                                                     \
            vst1q_s32(sums + row * layer->padded + first + 4 * part, tile[row][part]);             \
    }

INLINE void add_wide(int32x4_t sums[4], int32_t input, const int32_t *weights) {
    int16x4_t inputs = vreinterpret_s16_s32(vdup_n_s32(input));
    UNROLLED(half, 2) {
        /* The load parts the weights of the first input from those of the second. */
        int16x8x2_t own = vld2q_s16((const int16_t *)(weights + half * PANEL / 2));
        int32x4_t *low = sums + 2 * half, *high = low + 1;
        *low = vmlal_lane_s16(*low, vget_low_s16(own.val[0]), inputs, 0);
        *high = vmlal_high_lane_s16(*high, own.val[0], inputs, 0);
        *low = vmlal_lane_s16(*low, vget_low_s16(own.val[1]), inputs, 1);
        *high = vmlal_high_lane_s16(*high, own.val[1], inputs, 1);
    }
}

NEON_TILE(wide_neon, add_wide)
BY_TILES(wide_neon, PANEL)
#endif

#ifdef HAS_DOTPROD
#ifdef __ARM_FEATURE_DOTPROD
#define WITH_DOTPROD
#else
#define WITH_DOTPROD __attribute__((target("arch=armv8.2-a+dotprod")))
#endif

WITH_DOTPROD INLINE void add_narrow(int32x4_t sums[4], int32_t input, const int32_t *weights) {
    int8x16_t inputs = vreinterpretq_s8_s32(vdupq_n_s32(input)); /* at most 127, so signed too */
    UNROLLED(part, 4)
        sums[part] = vdotq_s32(sums[part], inputs, vld1q_s8((const int8_t *)(weights + 4 * part)));
}

WITH_DOTPROD NEON_TILE(narrow_neon, add_narrow)
WITH_DOTPROD BY_TILES(narrow_neon, PANEL)
#endif

bool has_narrow_product(void) { return instruction_set >= AVX2 || uses_dotprod; }

void dense_multiply(const DenseLayer *layer, const int32_t *rows, size_t count, int32_t *sums) {
    void (*product)(const DenseLayer *, const int32_t *, size_t, int32_t *) = portable;
#ifdef HAS_VERSIONS
    bool is_narrow = layer->is_narrow;
    if (instruction_set != PORTABLE) product = is_narrow ? narrow_avx2 : wide_avx2;
#endif
#ifdef HAS_VNNI
    if (uses_vnni && instruction_set == AVX2) product = is_narrow ? narrow_vnni : wide_vnni;
    if (uses_vnni && instruction_set == AVX512) product = is_narrow ? narrow_vnni512 : wide_vnni512;
#endif
#ifdef HAS_NEON
    if (instruction_set == NEON) product = wide_neon;
#endif
#ifdef HAS_DOTPROD
    if (layer->is_narrow) product = narrow_neon;
#endif
    product(layer, rows, count, sums);
}
