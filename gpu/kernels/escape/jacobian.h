/* How z moves with a sample's place, which gives the sample's distance from the set. */
#pragma once

#include "gpu/kernels/escape/power.h"

/* The derivatives by the real and the imaginary part of the place, in units of the larger pitch. If
 * a map has only one column, the second is i times the first, and is not kept. */
struct jacobian {
    struct number x, y;
};

/* Multiplies one column by the derivative of a step at z, whose power gives `slope`. */
PORTABLE struct number column_after_step(struct escape_map map, struct number z,
                                         struct number slope, struct number column,
                                         struct number added)
{
    if (map.fold)
        column =
            number_at(column.re * copysign((real)1, z.re), column.im * copysign((real)1, z.im));
    if (map.conjugate) {
        slope.im = -slope.im;
        column.im = -column.im;
    }
    return multiply_add(slope, column, added);
}

/* power z^(power - 1), for the folded z */
PORTABLE struct number step_slope(struct escape_map map, struct number z)
{
    if (map.fold)
        z = number_at(fabs(z.re), fabs(z.im));
    struct number lower =
        map.whole ? raise_whole(z, map.exponent - 1) : raise_real(z, REAL(map.power) - 1);
    return number_at(REAL(map.power) * lower.re, REAL(map.power) * lower.im);
}

/* The Jacobian after the step from z. */
PORTABLE struct jacobian jacobian_step(const struct escape_pass *pass, struct escape_map map,
                                       struct number z, struct jacobian jacobian)
{
    if (map.columns == 0)
        return jacobian;
    struct number slope = step_slope(map, z), added = number_of(pass->jacobian_step);
    jacobian.x = column_after_step(map, z, slope, jacobian.x, number_at(added.re, 0));
    if (map.columns == 2)
        jacobian.y = column_after_step(map, z, slope, jacobian.y, number_at(0, added.im));
    return jacobian;
}

PORTABLE struct jacobian jacobian_of(real diagonal)
{
    struct jacobian jacobian = { { diagonal, 0 }, { 0, diagonal } };
    return jacobian;
}

PORTABLE struct jacobian jacobian_load(const struct orbit *orbit)
{
    const real *values = REAL(orbit->jacobian);
    struct jacobian jacobian = { { values[0], values[1] }, { values[2], values[3] } };
    return jacobian;
}

PORTABLE void jacobian_store(struct orbit *orbit, struct jacobian jacobian)
{
    real *values = REAL(orbit->jacobian);
    values[0] = jacobian.x.re;
    values[1] = jacobian.x.im;
    values[2] = jacobian.y.re;
    values[3] = jacobian.y.im;
}

/* The gradient of ln |z| over the picture's pixels, with y upwards. */
PORTABLE struct number jacobian_gradient(const struct escape_pass *pass, struct escape_map map,
                                         struct number z, struct jacobian jacobian)
{
    real inverse = 1 / norm_of(z);
    z = number_at(z.re * inverse, z.im * inverse);
    struct number x = jacobian.x, y = map.columns == 2 ? jacobian.y : number_at(-x.im, x.re);
    const real to_pixels[] = { REAL(pass->gradient_to_pixels[0]), REAL(pass->gradient_to_pixels[1]),
                               REAL(pass->gradient_to_pixels[2]),
                               REAL(pass->gradient_to_pixels[3]) };
    return transform_number(to_pixels,
                            number_at(z.re * x.re + z.im * x.im, z.re * y.re + z.im * y.im));
}
