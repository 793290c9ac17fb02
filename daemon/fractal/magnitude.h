/* Numbers that are not negative, with a double's precision and an exponent of any size. They use
 * only operations that IEEE 754 rounds exactly, so every machine gets the same results. */
#pragma once

#include <math.h>
#include <mpfr.h>

#include "common/base.h"

enum { MAGNITUDE_ZERO_EXPONENT = -(1 << 28) };

/* mantissa * 2^exponent, where the mantissa is 0, or at least 0.5 and below 1. */
struct magnitude {
    double mantissa;
    int exponent;
};

static inline struct magnitude magnitude_of(double value, int exponent)
{
    int shift;
    double mantissa = frexp(fabs(value), &shift);
    bool is_zero = mantissa == 0 || exponent < MAGNITUDE_ZERO_EXPONENT;
    return is_zero ? (struct magnitude){ 0, MAGNITUDE_ZERO_EXPONENT }
                   : (struct magnitude){ mantissa, exponent + shift };
}

/* The value in units of 2^exponent. */
static inline double magnitude_in(struct magnitude a, int exponent)
{
    return ldexp(a.mantissa, a.exponent - exponent);
}

static inline struct magnitude magnitude_sum(struct magnitude a, struct magnitude b)
{
    int exponent = MAX(a.exponent, b.exponent);
    return magnitude_of(magnitude_in(a, exponent) + magnitude_in(b, exponent), exponent);
}

static inline struct magnitude magnitude_product(struct magnitude a, struct magnitude b)
{
    return magnitude_of(a.mantissa * b.mantissa, a.exponent + b.exponent);
}

static inline struct magnitude magnitude_times(struct magnitude a, double factor)
{
    return magnitude_of(a.mantissa * factor, a.exponent);
}

/* factor * a^power */
static inline struct magnitude magnitude_term(double factor, struct magnitude a, int power)
{
    struct magnitude term = magnitude_of(factor, 0);
    for (int i = 0; i < power; i++)
        term = magnitude_product(term, a);
    return term;
}

static inline bool magnitude_less(struct magnitude a, struct magnitude b)
{
    return a.exponent == b.exponent ? a.mantissa < b.mantissa : a.exponent < b.exponent;
}

/* The exponent that magnitude_of() would give. */
static inline int exponent_of(mpfr_srcptr value)
{
    return mpfr_regular_p(value) ? (int)MAX(mpfr_get_exp(value), MAGNITUDE_ZERO_EXPONENT)
                                 : MAGNITUDE_ZERO_EXPONENT;
}

/* The value in units of 2^exponent, with its sign. */
static inline double number_in(mpfr_srcptr value, int exponent)
{
    long own;
    double mantissa = mpfr_get_d_2exp(&own, value, MPFR_RNDN);
    return ldexp(mantissa, (int)own - exponent);
}

static inline struct magnitude magnitude_hypot(mpfr_srcptr re, mpfr_srcptr im)
{
    int exponent = MAX(exponent_of(re), exponent_of(im));
    double x = number_in(re, exponent), y = number_in(im, exponent);
    return magnitude_of(sqrt(x * x + y * y), exponent);
}
