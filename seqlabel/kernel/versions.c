/* Chooses the instruction set. */
#include <string.h>

#include "kernel.h"

InstructionSet instruction_set = PORTABLE;

const char *choose_instruction_set(const char *limit) {
    static const char *const names[] = {"portable", "avx2", "avx512"};
#ifdef HAS_VERSIONS
    if (strcmp(limit, names[PORTABLE]) && __builtin_cpu_supports("avx2")) {
        bool is_wide = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
        instruction_set = is_wide && strcmp(limit, names[AVX2]) ? AVX512 : AVX2;
    }
#else
    (void)limit;
#endif
    return names[instruction_set];
}
