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

PORTABLE real select_real(bool choice, real a, real b)
{
    return BY_PRECISION(select_float, select_double)(choice, a, b);
}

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

PORTABLE struct number select_number(bool choice, struct number a, struct number b)
{
    return number_at(select_real(choice, a.re, b.re), select_real(choice, a.im, b.im));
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
