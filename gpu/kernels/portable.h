/* The headers in this folder hold the arithmetic that both back ends compile, so that one order
 * of operations serves both. They are C that is also CUDA C++. Contraction is off in both
 * compilers: a multiply-add is fused only where it is written as fma(). Each back end includes all
 * the headers together, so no two may define the same name. */
#pragma once

#include <math.h>
#include <string.h>

#include "gpu/kernel.h"

#ifdef __CUDACC__
#define PORTABLE static __host__ __device__ __forceinline__
#define PORTABLE_ONCE PORTABLE
#else
#define PORTABLE static inline __attribute__((always_inline))
/* For a long function with many callers, which would be slow to compile into each. */
#define PORTABLE_ONCE static __attribute__((noinline, unused))
#endif

#if defined(__CUDA_ARCH__) || defined(__clang__)
#define UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define UNROLL
#else
#define UNROLL _Pragma("GCC unroll 16")
#endif

#ifdef __CUDA_ARCH__
#define COUNT_BITS __popc
#define COUNT_TRAILING_ZEROS(bits) __clz((int)__brev(bits))
#define ATOMIC_ADD(pointer, amount) atomicAdd(pointer, amount)
#else
#define COUNT_BITS __builtin_popcount
#define COUNT_TRAILING_ZEROS __builtin_ctz
#define ATOMIC_ADD(pointer, amount) __atomic_fetch_add(pointer, amount, __ATOMIC_RELAXED)
#endif

/* The colour at an entry of a colormap, or at the nearer end if the entry is out of range. The
 * limits are two statements because GCC does not vectorise a look-up with CLAMP() as its index. */
PORTABLE uint32_t colormap_at(const uint32_t *colormap, int entry)
{
    entry = MAX(entry, 0);
    entry = MIN(entry, COLORMAP_SIZE - 1);
    return colormap[entry];
}

/* Limits a float. Unlike fminf() and fmaxf(), this is vectorised without -ffast-math. */
PORTABLE float clamp_float(float value, float low, float high)
{
    value = MAX(value, low);
    return MIN(value, high);
}

/* The nearest whole number to a value that is not negative. */
PORTABLE int round_half_up(float value)
{
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): SSE2 has no rintf()
    return (int)(value + 0.5F);
}

/* As eased(), in single precision. */
PORTABLE float smoothstep(float share)
{
    share = clamp_float(share, 0, 1);
    return share * share * (3 - 2 * share);
}

PORTABLE float lerp(float from, float to, float share)
{
    return from + (to - from) * share;
}

/* These are `choice ? a : b`. GCC would turn several of those with one condition into a branch, and
 * then not vectorise the loop. */
#ifdef __CUDACC__
#define DEFINE_SELECT(name, type, bits_type)        \
    PORTABLE type name(bool choice, type a, type b) \
    {                                               \
        return choice ? a : b;                      \
    }
#else
#define DEFINE_SELECT(name, type, bits_type)                                          \
    PORTABLE type name(bool choice, type a, type b)                                   \
    {                                                                                 \
        union {                                                                       \
            type value;                                                               \
            bits_type bits;                                                           \
        } first = { a }, second = { b };                                              \
        first.bits = second.bits ^ ((first.bits ^ second.bits) & -(bits_type)choice); \
        return first.value;                                                           \
    }
#endif

DEFINE_SELECT(select_float, float, uint32_t)
DEFINE_SELECT(select_double, double, uint64_t)
DEFINE_SELECT(select_index, uint32_t, uint32_t)

/* From 0 to just below 1: the R2 sequence, which dithers a slow gradient with no visible pattern.
 */
PORTABLE float ordered_noise(int x, int y)
{
    return (float)(int)(((uint32_t)x * 0xc13fa9a9 + (uint32_t)y * 0x91e10da5) >> 24) * (1.0F / 256);
}
