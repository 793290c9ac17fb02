/* Arithmetic on real 2 x 2 matrices. */
#pragma once

#include <math.h>

#include "common/picture.h"

static inline struct point matrix_apply(struct matrix m, struct point p)
{
    return (struct point){ m.xx * p.re + m.xy * p.im, m.yx * p.re + m.yy * p.im };
}

static inline struct matrix matrix_scaled(struct matrix m, double factor)
{
    return (struct matrix){ m.xx * factor, m.xy * factor, m.yx * factor, m.yy * factor };
}

/* A matrix is the sum of a scaled rotation and a scaled reflection. `sign` picks the first or the
 * second, and this returns its scale. */
static inline double matrix_part_gain(struct matrix m, double sign)
{
    double re = m.xx + sign * m.yy, im = m.yx - sign * m.xy;
    return sqrt(re * re + im * im) / 2;
}

/* The most and the least that a matrix lengthens a vector: its singular values. */
static inline double matrix_gain_max(struct matrix m)
{
    return matrix_part_gain(m, 1) + matrix_part_gain(m, -1);
}

static inline double matrix_gain_min(struct matrix m)
{
    return fabs(matrix_part_gain(m, 1) - matrix_part_gain(m, -1));
}
