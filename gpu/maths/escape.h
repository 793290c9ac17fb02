/* Escape-time fractals in double precision: one orbit's start, steps and final value. */
#pragma once

#include "gpu/maths/portable.h"

enum { ESCAPE_BLOCK = 16 }; /* iterations between deferred escape tests */

struct escape_map {
    double power;
    int exponent; /* the same, if it is whole */
    bool whole, fold, conjugate;
};

/* The maps that are compiled with their fields as constants: X(exponent, fold, conjugate). */
#define ESCAPE_TUNED_MAPS(X) \
    X(2, false, false)       \
    X(2, false, true)        \
    X(2, true, false)        \
    X(3, false, false)       \
    X(3, false, true)        \
    X(4, false, false)

struct orbit {
    struct point z;
    uint32_t pixel; /* within the tile */
};

/* Takes `count` orbits from iteration `from` to `until`. Those that end write their value; the
 * others go to `survivors`, in any order. */
struct escape_pass {
    struct fractal fractal;
    struct escape_map map;
    double limit; /* radius^2 */
    bool never_returns, has_bulbs;
    const uint32_t *ramp;

    uint32_t first_pixel;       /* of the tile, in reading order */
    void *values;               /* the tile's */
    const struct orbit *orbits; /* NULL in a tile's first pass: orbit i starts at pixel i */
    struct orbit *survivors;
    uint32_t count;
    uint32_t from, until;
};

PORTABLE struct escape_map tuned_map(int exponent, bool fold, bool conjugate)
{
    struct escape_map map = { (double)exponent, exponent, true, fold, conjugate };
    return map;
}

PORTABLE bool map_is(struct escape_map map, int exponent, bool fold, bool conjugate)
{
    return map.whole && map.exponent == exponent && map.fold == fold && map.conjugate == conjugate;
}

PORTABLE bool escape_is_tuned(struct escape_map map)
{
#define OR_IS(exponent, fold, conjugate) || map_is(map, exponent, fold, conjugate)
    return false ESCAPE_TUNED_MAPS(OR_IS);
#undef OR_IS
}

PORTABLE struct point point_at(double re, double im)
{
    struct point point = { re, im };
    return point;
}

PORTABLE double norm_of(struct point z)
{
    return fma(z.re, z.re, z.im * z.im);
}

PORTABLE struct point multiply(struct point a, struct point b)
{
    return point_at(fma(a.re, b.re, -(a.im * b.im)), fma(a.re, b.im, a.im * b.re));
}

/* Square and multiply, from the exponent's highest bit down. */
PORTABLE struct point raise_whole(struct point z, int exponent)
{
    int size = exponent < 0 ? -exponent : exponent;
    struct point w = size == 0 ? point_at(1, 0) : z;
    UNROLL
    for (int bit = 5; bit >= 0; bit--) {
        if (size >> bit < 2)
            continue;
        w = multiply(w, w);
        if (size >> bit & 1)
            w = multiply(w, z);
    }
    return exponent >= 0 ? w : point_at(w.re / norm_of(w), -w.im / norm_of(w));
}

/* The principal branch. Adding zero turns -0 into +0, which keeps the cut's side fixed. */
PORTABLE struct point raise_real(struct point z, double power)
{
    double size = exp(0.5 * power * log(norm_of(z))), angle = power * atan2(z.im + 0.0, z.re);
    return point_at(size * cos(angle), size * sin(angle));
}

PORTABLE struct point escape_step(struct escape_map map, struct point z, struct point c)
{
    if (map.fold)
        z = point_at(fabs(z.re), fabs(z.im));
    if (map.whole && map.exponent == 2) {
        double twice = z.re + z.re;
        return point_at(fma(z.re, z.re, fma(-z.im, z.im, c.re)),
                        fma(map.conjugate ? -twice : twice, z.im, c.im));
    }
    if (map.power <= 0 && z.re == 0 && z.im == 0)
        return point_at(INFINITY, 0);
    struct point w = map.whole ? raise_whole(z, map.exponent) : raise_real(z, map.power);
    return point_at(w.re + c.re, (map.conjugate ? -w.im : w.im) + c.im);
}

/* False for NaN, which an orbit becomes if it is iterated past overflow. */
PORTABLE bool escape_within(const struct escape_pass *pass, struct point z)
{
    return norm_of(z) <= pass->limit;
}

/* Whether this orbit's escape can be tested every ESCAPE_BLOCK steps, rounding included. */
PORTABLE bool escape_may_defer(const struct escape_pass *pass, struct point c)
{
    return pass->never_returns && norm_of(c) < 0.999999 * pass->limit;
}

/* The plain loop, which defines the count. Returns the iteration at which it stopped. */
PORTABLE uint32_t escape_plainly(const struct escape_pass *pass, struct escape_map map,
                                 struct point *z, struct point c, uint32_t n)
{
    for (; n < pass->until && escape_within(pass, *z); n++)
        *z = escape_step(map, *z, c);
    return n;
}

/* Whether p is safely inside the Mandelbrot set's main cardioid or its largest bulb. */
PORTABLE bool inside_bulbs(struct point p)
{
    const double margin = 1e-9;
    double q = norm_of(point_at(p.re - 0.25, p.im));
    return q * (q + (p.re - 0.25)) < 0.25 * p.im * p.im - margin ||
           norm_of(point_at(p.re + 1, p.im)) < 0.0625 - margin;
}

/* Finds the pass's orbit number `index`, and its c. Returns the iteration that it has reached,
 * which is the last for one that is known never to escape. */
PORTABLE uint32_t escape_resume(const struct escape_pass *pass, uint32_t index, struct orbit *orbit,
                                struct point *c)
{
    const struct fractal *fractal = &pass->fractal;
    orbit->pixel = pass->orbits ? pass->orbits[index].pixel : index;
    uint32_t at = pass->first_pixel + orbit->pixel;
    uint32_t y = at / (uint32_t)fractal->width, x = at - y * (uint32_t)fractal->width;
    struct point p =
        point_at(fma(x + 0.5 * (1 - fractal->width), fractal->pitch.re, fractal->center.re),
                 fma(0.5 * (fractal->height - 1) - y, fractal->pitch.im, fractal->center.im));

    *c = fractal->julia ? fractal->constant
                        : point_at(p.re * fractal->c_scale.re, p.im * fractal->c_scale.im);
    orbit->z = pass->orbits ? pass->orbits[index].z : p;
    return !pass->orbits && pass->has_bulbs && inside_bulbs(p) ? fractal->iterations : pass->from;
}

PORTABLE bool escape_survives(const struct escape_pass *pass, struct point z, uint32_t n)
{
    return n < pass->fractal.iterations && escape_within(pass, z);
}

/* The continuous count: n + 1 - log_power(ln |z| / ln radius). That form only becomes continuous
 * far from the origin, so the orbit is first followed out. Where it does not grow, it is n. */
PORTABLE double escape_smooth(const struct escape_pass *pass, struct escape_map map, struct point z,
                              struct point c, uint32_t n)
{
    if (n == pass->fractal.iterations || map.power <= 1)
        return n;
    const double far = map.power < 16 ? 1e8 : 16;
    int extra = 0;
    for (; extra < 64 && norm_of(z) < far; extra++)
        z = escape_step(map, z, c);
    double norm = norm_of(z);
    if (!(norm >= far && norm < INFINITY))
        return n;
    double overshoot = log(log(norm) / log(fmax(pass->limit, 4.0))) / log(map.power);
    return fmax((double)n + extra + 1 - overshoot, 0.0);
}

/* Up the ramp and down again, more slowly as counts grow, so that no depth turns to noise. */
PORTABLE uint32_t escape_colour(const uint32_t *ramp, double smooth)
{
    double trips = 0.075 * (sqrt(smooth + 1) - 1);
    double height = 1 - fabs(2 * (trips - floor(trips)) - 1);
    return ramp[(int)rint(height * (RAMP_SIZE - 1))];
}

PORTABLE void escape_finish(const struct escape_pass *pass, struct escape_map map,
                            struct orbit orbit, struct point c, uint32_t n)
{
    enum escape_output output = pass->fractal.output;
    bool continuous = output == ESCAPE_SMOOTH || (output == ESCAPE_PIXELS && !pass->fractal.banded);
    double smooth = continuous ? escape_smooth(pass, map, orbit.z, c, n) : n;
    switch (output) {
    case ESCAPE_UINT8:
        ((uint8_t *)pass->values)[orbit.pixel] = (uint8_t)n;
        break;
    case ESCAPE_UINT16:
        ((uint16_t *)pass->values)[orbit.pixel] = (uint16_t)n;
        break;
    case ESCAPE_UINT32:
        ((uint32_t *)pass->values)[orbit.pixel] = n;
        break;
    case ESCAPE_LOG:
        ((double *)pass->values)[orbit.pixel] = log(n + 1.0);
        break;
    case ESCAPE_SMOOTH:
        ((double *)pass->values)[orbit.pixel] = smooth;
        break;
    case ESCAPE_PIXELS:
        ((uint32_t *)pass->values)[orbit.pixel] =
            n == pass->fractal.iterations ? OPAQUE_BLACK : escape_colour(pass->ramp, smooth);
        break;
    }
}
