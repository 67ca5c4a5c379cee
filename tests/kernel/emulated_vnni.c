/* The dense products, with SIMDe's portable code in place of each VNNI and AVX-512 instruction. */
#include <immintrin.h>
#include <simde/x86/avx512/dpbusd.h>
#include <simde/x86/avx512/dpwssd.h>
#include <simde/x86/avx512/set1.h>

#define target(features) target("avx2")
#define __m512i simde__m512i
#define _mm512_set1_epi32 simde_mm512_set1_epi32
#define _mm512_dpbusd_epi32 simde_mm512_dpbusd_epi32
#define _mm512_dpwssd_epi32 simde_mm512_dpwssd_epi32
#define _mm256_dpbusd_avx_epi32 simde_mm256_dpbusd_epi32
#define _mm256_dpwssd_avx_epi32 simde_mm256_dpwssd_epi32

#include "../../seqlabel/kernel/dense_products.c"

#ifndef HAS_VNNI
#error "this compiler leaves the VNNI code out"
#endif

InstructionSet instruction_set;
bool uses_vnni = true, uses_dotprod;

void multiply(int bits, int is_narrow, const int32_t *weights, int words, int outputs,
              const int32_t *rows, int count, int32_t *sums) {
    instruction_set = bits == 512 ? AVX512 : AVX2;
    DenseLayer layer = {weights, words, outputs, is_narrow, .outputs = outputs};
    dense_multiply(&layer, rows, count, sums);
}
