/* The integer matrix product of a dense layer, for each instruction set. */
#include <string.h>

#include "dense.h"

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

#ifdef HAS_VERSIONS
#include <immintrin.h>

#define UNROLLED(index, count) _Pragma("GCC unroll 4") for (int index = 0; index < count; index++)

/* Keeps a tile of sums in registers: up to four rows by two vectors of outputs. `dot(sums, inputs,
 * weights)` adds the products within each word to that word's sum. */
#define PRODUCT(name, features, bits, dot)                                                         \
    __attribute__((target(features))) INLINE void name##_tile(                                     \
        const DenseLayer *layer, size_t first, const int32_t *rows, int count, int32_t *sums) {    \
        typedef __m##bits##i Vector;                                                               \
        size_t lanes = bits / 32, words = layer->words, padded = layer->padded;                    \
        const int32_t *weights = layer->weights + first * words;                                   \
        Vector tile[4][2] = {0};                                                                   \
        for (size_t word = 0; word < words; word++, weights += PANEL) {                            \
            Vector left = *(const Vector *)weights;                                                \
            Vector right = *(const Vector *)(weights + (lanes < PANEL ? lanes : words * PANEL));   \
            UNROLLED(row, count) {                                                                 \
                int32_t input;                                                                     \
                memcpy(&input, rows + row * words + word,                                          \
                       sizeof input); /* it was written in parts */                                \
                Vector inputs = _mm##bits##_set1_epi32(input);                                     \
                tile[row][0] = dot(tile[row][0], inputs, left);                                    \
                tile[row][1] = dot(tile[row][1], inputs, right);                                   \
            }                                                                                      \
        }                                                                                          \
        UNROLLED(row, count) {                                                                     \
            Vector *out = (Vector *)(sums + row * padded + first);                                 \
            out[0] = tile[row][0], out[1] = tile[row][1];                                          \
        }                                                                                          \
    }                                                                                              \
    __attribute__((target(features))) static void name(                                            \
        const DenseLayer *layer, const int32_t *rows, size_t count, int32_t *sums) {               \
        for (size_t first = 0; first < layer->outputs; first += bits / 16)                         \
            for (size_t row = 0; row < count; row += 4) {                                          \
                const int32_t *own = rows + row * layer->words;                                    \
                int32_t *out = sums + row * layer->padded;                                         \
                if (count - row >= 4) name##_tile(layer, first, own, 4, out);                      \
                if (count - row == 3) name##_tile(layer, first, own, 3, out);                      \
                if (count - row == 2) name##_tile(layer, first, own, 2, out);                      \
                if (count - row == 1) name##_tile(layer, first, own, 1, out);                      \
            }                                                                                      \
    }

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
    product(layer, rows, count, sums);
}
