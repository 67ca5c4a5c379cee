/* Chooses the instruction set. */
#include <string.h>

#include "kernel.h"

#ifdef HAS_VNNI
#include <cpuid.h>

static bool has_vnni(void) {
    if (instruction_set == AVX512) return __builtin_cpu_supports("avx512vnni");
    unsigned features, others[3]; /* not every compiler's __builtin_cpu_supports knows AVX-VNNI */
    return __get_cpuid_count(7, 1, &features, others, others + 1, others + 2) && features >> 4 & 1;
}
#else
#define has_vnni() false
#endif

#if defined(HAS_DOTPROD) && !defined(__ARM_FEATURE_DOTPROD)
#include <sys/auxv.h>
#define has_dotprod() (getauxval(AT_HWCAP) & HWCAP_ASIMDDP)
#elif defined(HAS_DOTPROD)
#define has_dotprod() true
#else
#define has_dotprod() false
#endif

InstructionSet instruction_set = PORTABLE;
bool uses_vnni = false, uses_dotprod = false;

const char *choose_instruction_set(const char *limit) {
    static const char *const names[] = {"portable", "neon", "avx2", "avx512"};
#ifdef HAS_VERSIONS
    if (strcmp(limit, names[PORTABLE]) && __builtin_cpu_supports("avx2")) {
        bool is_wide = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
        instruction_set = is_wide && strcmp(limit, names[AVX2]) ? AVX512 : AVX2;
        uses_vnni = strcmp(limit, names[AVX2]) && has_vnni();
    }
#elif defined(HAS_NEON)
    if (strcmp(limit, names[PORTABLE])) {
        instruction_set = NEON;
        uses_dotprod = strcmp(limit, names[NEON]) && has_dotprod();
    }
#else
    (void)limit;
#endif
    if (uses_dotprod) return "neon, dotprod";
    if (uses_vnni) return instruction_set == AVX512 ? "avx512, vnni" : "avx2, vnni";
    return names[instruction_set];
}
