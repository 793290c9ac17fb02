/* The precision of the file that includes this. The kernels of this folder are compiled twice: for
 * doubles, and with SINGLE defined for floats. In single precision they use no double at all, since
 * most cards are 32 to 64 times slower at those. */
#pragma once

#ifndef __cplusplus
#include <tgmath.h>
#endif

#include "gpu/kernels/escape.h"

#ifdef SINGLE
typedef float real;
typedef uint32_t real_bits;
#define BY_PRECISION(for_single, for_double) (for_single)
#else
typedef double real;
typedef uint64_t real_bits;
#define BY_PRECISION(for_single, for_double) (for_double)
#endif

/* Picks this precision's member of a `struct either` or the like. */
#define REAL(either) BY_PRECISION((either).in_single, (either).in_double)

/* These are `choice ? a : b`. GCC would turn several of those with one condition into a branch, and
 * then not vectorise the loop. */
#ifdef __CUDACC__
#define select_real(choice, a, b) ((choice) ? (real)(a) : (real)(b))
#define select_index(choice, a, b) ((choice) ? (uint32_t)(a) : (uint32_t)(b))
#else
PORTABLE real select_real(bool choice, real a, real b)
{
    union {
        real value;
        real_bits bits;
    } first = { a }, second = { b };
    first.bits = second.bits ^ ((first.bits ^ second.bits) & -(real_bits)choice);
    return first.value;
}

PORTABLE uint32_t select_index(bool choice, uint32_t a, uint32_t b)
{
    return b ^ ((a ^ b) & -(uint32_t)choice);
}
#endif

struct __attribute__((aligned(2 * sizeof(real)))) number {
    real re, im;
};

PORTABLE struct number number_at(real re, real im)
{
    struct number number = { re, im };
    return number;
}

PORTABLE struct number number_of(const struct either parts[2])
{
    return number_at(REAL(parts[0]), REAL(parts[1]));
}

PORTABLE real norm_of(struct number z)
{
    return fma(z.re, z.re, z.im * z.im);
}

PORTABLE struct number add(struct number a, struct number b)
{
    return number_at(a.re + b.re, a.im + b.im);
}

PORTABLE struct number multiply(struct number a, struct number b)
{
    return number_at(fma(a.re, b.re, -(a.im * b.im)), fma(a.re, b.im, a.im * b.re));
}

/* a b + c */
PORTABLE struct number multiply_add(struct number a, struct number b, struct number c)
{
    return number_at(fma(a.re, b.re, fma(-a.im, b.im, c.re)),
                     fma(a.re, b.im, fma(a.im, b.re, c.im)));
}

/* Multiplies by a real 2 x 2 matrix, given row by row. */
PORTABLE struct number transform_number(const real matrix[4], struct number z)
{
    return number_at(fma(matrix[0], z.re, matrix[1] * z.im),
                     fma(matrix[2], z.re, matrix[3] * z.im));
}
