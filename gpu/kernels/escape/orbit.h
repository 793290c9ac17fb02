/* One orbit's start, steps and final value. */
#pragma once

#include "gpu/kernels/escape/real.h"

/* Square and multiply, from the exponent's highest bit down. */
PORTABLE struct number raise_whole(struct number z, int exponent)
{
    int size = exponent < 0 ? -exponent : exponent;
    struct number w = size == 0 ? number_at(1, 0) : z;
    UNROLL
    for (int bit = 5; bit >= 0; bit--) {
        if (size >> bit < 2)
            continue;
        w = multiply(w, w);
        if (size >> bit & 1)
            w = multiply(w, z);
    }
    return exponent >= 0 ? w : number_at(w.re / norm_of(w), -w.im / norm_of(w));
}

/* The principal branch. Adding zero turns -0 into +0, which keeps the cut's side fixed. */
PORTABLE struct number raise_real(struct number z, real power)
{
    real size = exp(power / 2 * log(norm_of(z))), angle = power * atan2(z.im + 0, z.re);
    return number_at(size * cos(angle), size * sin(angle));
}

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

/* The plain loop, which defines the count. Returns the iteration at which it stopped. */
PORTABLE uint32_t escape_plainly(const struct escape_pass *pass, struct escape_map map,
                                 struct number *z, struct number c, uint32_t n)
{
    for (; n < pass->until && escape_within(pass, *z); n++)
        *z = escape_step(map, *z, c);
    return n;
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
};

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
        sample /= side * side;
    }
    uint32_t at = pass->first_pixel + sample;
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
    struct orbit orbit = { { { 0, 0 } }, sample, 0, 0, 0, 0 };
    REAL(orbit.z)[0] = z.re;
    REAL(orbit.z)[1] = z.im;
    return orbit;
}

PORTABLE struct orbit_state escape_resume(const struct escape_pass *pass, uint32_t index)
{
    const struct orbit *orbit = pass->orbits ? &pass->orbits[index] : NULL;
    struct orbit_state state;
    state.sample = orbit ? orbit->sample : index;
    struct number p = sample_point(pass, state.sample), scale = number_of(pass->c_scale);
    state.c = pass->fractal.julia ? number_of(pass->constant)
                                  : number_at(p.re * scale.re, p.im * scale.im);
    state.z = orbit ? number_at(REAL(orbit->z)[0], REAL(orbit->z)[1]) : p;
    bool inside = !orbit && pass->has_bulbs && inside_bulbs(state.z);
    state.n = inside ? pass->fractal.iterations : pass->from;
    return state;
}

/* What the continuous count adds to n: 1 - log_power(ln |z| / ln radius). That form is continuous
 * only far from the origin, so the orbit is first iterated further. If it does not grow, the result
 * is 0. */
PORTABLE real escape_fraction(const struct escape_pass *pass, struct escape_map map,
                              struct orbit_state state)
{
    real power = REAL(map.power);
    if (state.n >= pass->fractal.iterations || power <= 1)
        return 0;
    const real far = power < BY_PRECISION(4.5F, 16) ? 1e8F : 16;
    int extra = 0;
    for (; extra < 64 && norm_of(state.z) < far; extra++)
        state.z = escape_step(map, state.z, state.c);
    real norm = norm_of(state.z);
    if (!(norm >= far && norm < INFINITY))
        return 0;
    return (real)(extra + 1) - log(log(norm) / log(MAX(REAL(pass->limit), 4))) / log(power);
}

/* Colours go up the colormap and down again, more slowly as counts grow, so that deep views do not
 * turn to noise. */
PORTABLE uint32_t escape_colour(const struct escape_pass *pass, uint32_t n, real fraction)
{
    uint32_t dark = pass->fractal.dark_count;
    real above = (n >= dark ? (real)(n - dark) : -(real)(dark - n)) + fraction;
    real cycles = (real)CYCLES_PER_ROOT * (sqrt(MAX(above, 0) + 1) - 1);
    real height = 1 - fabs(2 * (cycles - floor(cycles)) - 1);
    return pass->colormap[(int)rint(height * (COLORMAP_SIZE - 1))];
}

PORTABLE void escape_finish(const struct escape_pass *pass, struct escape_map map,
                            struct orbit_state state)
{
    uint32_t n = state.n;
    enum escape_output output = pass->fractal.output;
    bool continuous = output == ESCAPE_SMOOTH || (output == ESCAPE_PIXELS && !pass->fractal.banded);
    real fraction = continuous ? escape_fraction(pass, map, state) : 0;
    switch (output) {
    case ESCAPE_UINT8:
        ((uint8_t *)pass->values)[state.sample] = (uint8_t)n;
        break;
    case ESCAPE_UINT16:
        ((uint16_t *)pass->values)[state.sample] = (uint16_t)n;
        break;
    case ESCAPE_UINT32:
        ((uint32_t *)pass->values)[state.sample] = n;
        break;
    case ESCAPE_LOG:
        ((double *)pass->values)[state.sample] = log(n + 1.0);
        break;
    case ESCAPE_SMOOTH:
        ((double *)pass->values)[state.sample] = MAX(n + (double)fraction, 0);
        break;
    case ESCAPE_PIXELS:
        ((uint32_t *)pass->values)[state.sample] =
            n == pass->fractal.iterations ? OPAQUE_BLACK : escape_colour(pass, n, fraction);
        break;
    }
}

/* Takes an orbit to the end of the pass by the plain loop. If the orbit ends there, this writes its
 * value and returns false. Otherwise it fills in `survivor` for the next pass and returns true. */
PORTABLE bool escape_complete_pass(const struct escape_pass *pass, struct escape_map map,
                                   struct orbit_state state, struct orbit *survivor)
{
    state.n = escape_plainly(pass, map, &state.z, state.c, state.n);
    if (state.n == pass->fractal.iterations || !escape_within(pass, state.z)) {
        escape_finish(pass, map, state);
        return false;
    }
    *survivor = orbit_of(state.z, state.sample);
    return true;
}
