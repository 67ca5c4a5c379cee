/* Compiles a function once for each instruction set. All the versions come from one body of plain
 * C, whose loops a compiler can vectorise, so they compute the same thing. */
#ifndef SEQLABEL_VERSIONS_H
#define SEQLABEL_VERSIONS_H

#include "kernel.h"

/* Without this GCC unrolls a short loop before it can vectorise it. */
#if defined(__GNUC__) && !defined(__clang__)
#define FOR_EACH(index, count)                                                                     \
    _Pragma("GCC unroll 2") for (size_t index = 0; index < (count); index++)
#define UNROLLED(index, count)                                                                     \
    _Pragma("GCC unroll 16") for (size_t index = 0; index < (count); index++)
#else
#define UNROLLED FOR_EACH
#define FOR_EACH(index, count) for (size_t index = 0; index < (count); index++)
#endif

/* VERSIONED(name, (parameters), (their names)) { body } defines a function with no result. */
#ifdef HAS_VERSIONS
#define VERSIONED(name, parameters, arguments)                                                     \
    INLINE void name##_body parameters;                                                            \
    __attribute__((target("avx2"))) static void name##_avx2 parameters { name##_body arguments; }  \
    __attribute__((                                                                                \
        target("avx512f,avx512bw,avx512vl,prfchw"))) static void name##_avx512 parameters {        \
        name##_body arguments;                                                                     \
    }                                                                                              \
    __attribute__((noinline)) static void name##_portable parameters { name##_body arguments; }    \
    void name parameters {                                                                         \
        (instruction_set == AVX512 ? name##_avx512                                                 \
         : instruction_set == AVX2 ? name##_avx2                                                   \
                                   : name##_portable) arguments;                                   \
    }                                                                                              \
    INLINE void name##_body parameters
#else
#define VERSIONED(name, parameters, arguments) void name parameters
#endif

#endif
