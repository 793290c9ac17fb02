/* Complex numbers with an exponent of their own, for sizes that no float or double can hold. */
#pragma once

#include "gpu/kernels/escape/real.h"

enum {
    REAL_FRACTION_BITS = BY_PRECISION(23, 52),
    REAL_BIAS = BY_PRECISION(127, 1023),
};

/* mantissa * 2^exponent. The larger part of the mantissa is from 1 up to 2 in size. */
struct scaled {
    struct number mantissa;
    int exponent;
};

PORTABLE real power_of_biased(int biased_exponent)
{
    real_bits bits = (real_bits)biased_exponent << REAL_FRACTION_BITS;
    real power;
    memcpy(&power, &bits, sizeof power);
    return power;
}

/* As power_of_two(), for an exponent that is known not to be too large. */
PORTABLE real power_within_range(int exponent)
{
    return power_of_biased(MAX(exponent, -REAL_BIAS) + REAL_BIAS);
}

/* Returns 2^exponent: zero if that is too small for a normal number, and at most the largest power
 * of two that there is. */
PORTABLE real power_of_two(int exponent)
{
    return power_within_range(MIN(exponent, REAL_BIAS));
}

/* The exponent of a value that is not negative; -REAL_BIAS for zero. */
PORTABLE int exponent_of(real size)
{
    real_bits bits;
    memcpy(&bits, &size, sizeof bits);
    return (int)(bits >> REAL_FRACTION_BITS) - REAL_BIAS;
}

PORTABLE struct number number_shifted(struct number z, int exponent)
{
    real factor = power_of_two(exponent);
    return number_at(z.re * factor, z.im * factor);
}

/* The exponent of a value's larger part. */
PORTABLE int number_exponent(struct number z)
{
#ifdef __CUDA_ARCH__
    return exponent_of(fmax(fabs(z.re), fabs(z.im)));
#else
    return exponent_of(MAX(fabs(z.re), fabs(z.im))); /* fmax() would be a library call */
#endif
}

/* z must be finite. */
PORTABLE struct scaled scaled_of(struct number z, int exponent)
{
    int own = number_exponent(z);
    real factor = power_of_biased(REAL_BIAS - own);
    struct scaled scaled = { number_at(z.re * factor, z.im * factor),
                             own == -REAL_BIAS ? DEEP_ZERO_EXPONENT
                                               : MAX(exponent + own, DEEP_ZERO_EXPONENT) };
    return scaled;
}

PORTABLE struct number scaled_value(struct scaled a)
{
    return number_shifted(a.mantissa, a.exponent);
}

/* a * 2^a_exponent + b * 2^b_exponent, where a and b are not far from 1 in size. */
PORTABLE struct scaled scaled_sum(struct number a, int a_exponent, struct number b, int b_exponent)
{
    int top = MAX(a_exponent, b_exponent);
    real a_factor = power_within_range(a_exponent - top),
         b_factor = power_within_range(b_exponent - top);
    return scaled_of(
        number_at(fma(a.re, a_factor, b.re * b_factor), fma(a.im, a_factor, b.im * b_factor)), top);
}

/* log2(size) within 2e-5. Zero gives about the logarithm of the least normal number. */
PORTABLE float quick_log2(real size)
{
#if defined(__CUDA_ARCH__) && defined(SINGLE)
    return __log2f(fmaxf(size, 0x1p-126F));
#else
    int exponent = exponent_of(size);
    return (float)exponent + vector_log2((float)(size * power_of_biased(REAL_BIAS - exponent)));
#endif
}
