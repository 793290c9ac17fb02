/* One orbit's start and steps. */
#pragma once

#include "gpu/kernels/escape/jacobian.h"

PORTABLE struct number escape_step(struct escape_map map, struct number z, struct number c)
{
    if (map.fold)
        z = number_at(fabs(z.re), fabs(z.im));
    if (map.whole && map.exponent == 2) {
        real twice = z.re + z.re;
        return number_at(fma(z.re, z.re, fma(-z.im, z.im, c.re)),
                         fma(map.conjugate ? -twice : twice, z.im, c.im));
    }
    if (REAL(map.power) <= 0 && z.re == 0 && z.im == 0)
        return number_at(INFINITY, 0);
    struct number w = map.whole ? raise_whole(z, map.exponent) : raise_real(z, REAL(map.power));
    return number_at(w.re + c.re, (map.conjugate ? -w.im : w.im) + c.im);
}

/* False for NaN, which an orbit becomes if it is iterated past overflow. */
PORTABLE bool escape_within(const struct escape_pass *pass, struct number z)
{
    return norm_of(z) <= REAL(pass->limit);
}

/* Whether this orbit's escape can be tested every ESCAPE_BLOCK steps, rounding included. */
PORTABLE bool escape_may_defer(const struct escape_pass *pass, struct number c)
{
    return pass->never_returns && norm_of(c) < (real)0.999999 * REAL(pass->limit);
}

/* Whether p is safely inside the Mandelbrot set's main cardioid or its largest bulb. */
PORTABLE bool inside_bulbs(struct number p)
{
    const real margin = BY_PRECISION(1e-5F, 1e-9), quarter = 0.25F;
    real q = norm_of(number_at(p.re - quarter, p.im));
    return q * (q + (p.re - quarter)) < quarter * p.im * p.im - margin ||
           norm_of(number_at(p.re + 1, p.im)) < quarter * quarter - margin;
}

/* An orbit while a pass is working on it. */
struct orbit_state {
    struct number z, c;
    uint32_t sample;
    uint32_t n; /* the iteration that it has reached: the last, if it is known never to escape */
    struct jacobian jacobian;
};

/* Takes a step, but does not count it. */
PORTABLE void orbit_step(const struct escape_pass *pass, struct escape_map map,
                         struct orbit_state *state)
{
    state->jacobian = jacobian_step(pass, map, state->z, state->jacobian);
    state->z = escape_step(map, state->z, state->c);
}

/* A sample's pixel, in reading order. */
PORTABLE uint32_t sample_pixel(const struct escape_pass *pass, uint32_t sample)
{
    if (pass->fractal.samples > 1)
        sample /= (uint32_t)(pass->fractal.samples * pass->fractal.samples);
    return pass->pixels ? pass->pixels[sample] : pass->first_pixel + sample;
}

/* Where a sample is, in pixels from the middle of the view. */
PORTABLE struct number sample_offset(const struct escape_pass *pass, uint32_t sample)
{
    const struct fractal *fractal = &pass->fractal;
    struct number within = { (real)(1 - fractal->width) / 2, (real)(fractal->height - 1) / 2 };
    if (fractal->samples > 1) {
        uint32_t side = (uint32_t)fractal->samples, column = sample % side,
                 row = sample / side % side;
        within.re += ((float)column + 0.5F) / (float)side - 0.5F;
        within.im -= ((float)row + 0.5F) / (float)side - 0.5F;
    }
    uint32_t at = sample_pixel(pass, sample);
    uint32_t y = at / (uint32_t)fractal->width, x = at - y * (uint32_t)fractal->width;
    const real transform[] = { REAL(pass->transform[0]), REAL(pass->transform[1]),
                               REAL(pass->transform[2]), REAL(pass->transform[3]) };
    return transform_number(transform, number_at(within.re + (real)x, within.im - (real)y));
}

PORTABLE struct number sample_point(const struct escape_pass *pass, uint32_t sample)
{
    if (pass->fractal.points) {
        struct point point = pass->fractal.points[pass->first_pixel + sample];
        return number_at((real)point.re, (real)point.im);
    }
    struct number offset = sample_offset(pass, sample);
    struct number pitch = number_of(pass->pitch), center = number_of(pass->center);
    return number_at(fma(offset.re, pitch.re, center.re), fma(offset.im, pitch.im, center.im));
}

PORTABLE struct orbit orbit_of(struct number z, uint32_t sample)
{
    struct orbit orbit = { { { 0, 0 } }, sample, 0, 0, 0, 0, false, { { 0, 0, 0, 0 } }, { 0, 0 } };
    REAL(orbit.z)[0] = z.re;
    REAL(orbit.z)[1] = z.im;
    return orbit;
}

PORTABLE struct orbit_state escape_resume(const struct escape_pass *pass, struct escape_map map,
                                          uint32_t index)
{
    const struct orbit *orbit = pass->orbits ? orbit_at(map, pass->orbits, index) : NULL;
    struct orbit_state state;
    state.sample = orbit ? orbit->sample : index;
    struct number p = sample_point(pass, state.sample), scale = number_of(pass->c_scale);
    state.c = pass->fractal.julia ? number_of(pass->constant)
                                  : number_at(p.re * scale.re, p.im * scale.im);
    state.z = orbit ? number_at(REAL(orbit->z)[0], REAL(orbit->z)[1]) : p;
    state.jacobian =
        orbit && map.columns ? jacobian_load(orbit) : jacobian_of(REAL(pass->jacobian_start));
    bool inside = !orbit && pass->has_bulbs && inside_bulbs(state.z);
    state.n = inside ? pass->fractal.iterations : pass->from;
    return state;
}
