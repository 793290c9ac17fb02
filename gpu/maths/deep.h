/* The Mandelbrot set past the reach of doubles, by perturbation.
 *
 * A pixel's orbit is Z + d, where Z is the deep orbit and d a small distance, which a step turns
 * into (2 Z + d) d + dc. Whenever the orbit comes nearer to zero than to Z, it is taken as a
 * distance from Z's first point, which is zero; that keeps all its digits. While d^2 is lost in the
 * rounding of 2 Z d, steps are linear in d and dc, and a leap does many of them at once. */
#pragma once

#include "gpu/maths/orbit.h"

enum {
    PLAIN_FROM_EXPONENT = -40, /* a larger distance is a plain double */
    GRAZING_EXPONENT = -30,    /* with less excess, the distance decides what escapes */
    LINEAR_BITS = 53,
};

PORTABLE struct scaled deep_z(const struct deep_point *point)
{
    return scaled_of(point->z, point->shift);
}

/* No leap passes over a point at which an orbit might escape. */
PORTABLE struct leap single_leap(const struct deep_point *point)
{
    struct scaled a = scaled_of(point->z, point->shift + 1), size = scaled_size(a);
    bool safe = point->excess < 0 && point->excess_exponent >= GRAZING_EXPONENT;
    struct leap leap = { a, scaled_real(1, 0),
                         scaled_real(safe ? size.mantissa.re : 0, size.exponent - LINEAR_BITS) };
    return leap;
}

PORTABLE struct leap leap_after(struct leap first, struct leap second, struct scaled farthest)
{
    struct scaled drift = scaled_times(scaled_size(first.b), farthest), gain = scaled_size(first.a);
    drift.mantissa.re = -drift.mantissa.re;
    struct scaled room = scaled_plus(second.reach, drift), reach = scaled_real(0, 0);
    if (room.mantissa.re > 0 && gain.mantissa.re > 0)
        reach = scaled_real(room.mantissa.re / gain.mantissa.re, room.exponent - gain.exponent);
    bool nearer = reach.exponent != first.reach.exponent
                      ? reach.exponent < first.reach.exponent
                      : reach.mantissa.re < first.reach.mantissa.re;
    struct leap both = { scaled_times(second.a, first.a),
                         scaled_plus(scaled_times(second.a, first.b), second.b),
                         nearer ? reach : first.reach };
    return both;
}

PORTABLE void leap_build(const struct leap_pass *pass, uint32_t index)
{
    const struct deep_tables *tables = &pass->tables;
    struct leap *leap = &tables->leaps[pass->level_start + index];
    if (pass->level > LEAP_LEVEL_MIN) {
        uint32_t below = pass->level_start - leap_count(tables, pass->level - 1) + 2 * index;
        *leap = leap_after(tables->leaps[below], tables->leaps[below + 1], pass->farthest);
        return;
    }
    const struct deep_point *points = &tables->points[1 + (index << LEAP_LEVEL_MIN)];
    struct leap so_far = single_leap(&points[0]);
    for (int i = 1; i < 1 << LEAP_LEVEL_MIN; i++)
        so_far = leap_after(so_far, single_leap(&points[i]), pass->farthest);
    *leap = so_far;
}

struct dive {
    struct scaled d, dc;
    uint32_t place, n;
    uint32_t turns;  /* that are left in this pass */
    struct number z; /* the whole orbit's, once it has ended */
};

enum dive_state { DIVE_GOING, DIVE_RESTING, DIVE_ENDED };

/* Takes the longest leap that starts here and is within reach, if there is one. */
PORTABLE bool dive_leap(const struct escape_pass *pass, struct dive *dive)
{
    const struct leap *longest = NULL;
    uint32_t from = dive->place - 1, steps = 0, level_start = 0;
    for (int level = LEAP_LEVEL_MIN; (from & ((1U << level) - 1)) == 0; level++) {
        uint32_t count = leap_count(&pass->tables, level);
        if (from >> level >= count || 1U << level > pass->fractal.iterations - dive->n)
            break;
        const struct leap *leap = &pass->tables.leaps[level_start + (from >> level)];
        if (dive->d.exponent + 2 > leap->reach.exponent)
            break;
        longest = leap;
        steps = 1U << level;
        level_start += count;
    }
    if (!longest)
        return false;
    dive->d = scaled_plus(scaled_times(longest->a, dive->d), scaled_times(longest->b, dive->dc));
    dive->place += steps;
    dive->n += steps;
    return true;
}

/* |Z + d|^2 - radius^2 is the point's excess, plus the real part of (2 Z + d) conj(d). */
PORTABLE bool dive_has_escaped(const struct deep_point *point, struct scaled d)
{
    if (point->excess_exponent >= GRAZING_EXPONENT)
        return point->excess > 0;
    struct scaled sum = scaled_plus(scaled_of(point->z, point->shift + 1), d);
    double along = sum.mantissa.re * d.mantissa.re + sum.mantissa.im * d.mantissa.im;
    struct scaled added = scaled_real(along, sum.exponent + d.exponent);
    return scaled_plus(scaled_real(point->excess, point->excess_exponent), added).mantissa.re > 0;
}

/* One step or leap, while the distance is tiny. */
PORTABLE enum dive_state dive_scaled(const struct escape_pass *pass, struct dive *dive)
{
    const struct deep_point *point = &pass->tables.points[dive->place];
    struct scaled guide = deep_z(point), z = scaled_plus(guide, dive->d);
    if (dive->n == pass->fractal.iterations || dive_has_escaped(point, dive->d)) {
        dive->z = number_of(scaled_value(z));
        return DIVE_ENDED;
    }
    if (dive->turns == 0)
        return DIVE_RESTING;
    dive->turns--;
    if (z.exponent < dive->d.exponent || dive->place == pass->tables.last) {
        dive->d = z;
        dive->place = 0;
        guide = scaled_real(0, 0);
    }
    if (!dive_leap(pass, dive)) {
        dive->d = scaled_plus(scaled_times(scaled_plus(guide, z), dive->d), dive->dc);
        dive->place++;
        dive->n++;
    }
    return DIVE_GOING;
}

/* Steps for as long as the distance is a plain double. */
PORTABLE enum dive_state dive_plainly(const struct escape_pass *pass, struct dive *dive)
{
    const struct deep_point *points = pass->tables.points;
    struct point d = scaled_value(dive->d), dc = scaled_value(dive->dc);
    for (;; dive->place++, dive->n++, dive->turns--) {
        struct point guide = points[dive->place].z;
        struct number z = number_at(guide.re + d.re, guide.im + d.im);
        double norm = norm_of(z), size = norm_of(number_of(d));
        if (dive->n == pass->fractal.iterations || !(norm <= pass->limit)) {
            dive->z = z;
            return DIVE_ENDED;
        }
        if (norm < size || dive->place == pass->tables.last) {
            d = point_at(z.re, z.im);
            guide = point_at(0, 0);
            dive->place = 0;
        }
        if (dive->turns == 0 || size < power_of_two(2 * PLAIN_FROM_EXPONENT))
            break;
        struct point sum = point_at(guide.re + z.re, guide.im + z.im);
        d = point_at(fma(sum.re, d.re, fma(-sum.im, d.im, dc.re)),
                     fma(sum.re, d.im, fma(sum.im, d.re, dc.im)));
    }
    dive->d = scaled_of(d, 0);
    return dive->turns == 0 ? DIVE_RESTING : DIVE_GOING;
}

/* As escape_settle(), for the pass's orbit number `index`. */
PORTABLE bool deep_settle(const struct escape_pass *pass, uint32_t index, struct orbit *survivor)
{
    const struct fractal *fractal = &pass->fractal;
    const struct orbit *before = pass->orbits ? &pass->orbits[index] : NULL;
    uint32_t sample = before ? before->sample : index;
    struct point offset = sample_offset(pass, sample);
    struct scaled dc =
        scaled_of(point_at(offset.re * fractal->pitch.re, offset.im * fractal->pitch.im),
                  fractal->pitch_exponent);
    struct dive dive = { before ? scaled_of(before->z, before->exponent) : dc,
                         dc,
                         before ? before->place : 1,
                         before ? before->count : 0,
                         pass->until - pass->from,
                         { 0, 0 } };

    enum dive_state state = DIVE_GOING;
    while (state == DIVE_GOING)
        state = dive.d.exponent < PLAIN_FROM_EXPONENT ? dive_scaled(pass, &dive)
                                                      : dive_plainly(pass, &dive);
    if (state == DIVE_RESTING) {
        struct orbit orbit = { dive.d.mantissa, sample, dive.d.exponent, dive.place, dive.n };
        *survivor = orbit;
        return true;
    }
    struct point away = scaled_value(dc);
    struct flight flight = {
        dive.z, { fractal->center.re + away.re, fractal->center.im + away.im }, sample, dive.n
    };
    escape_finish(pass, tuned_map(2, false, false), flight);
    return false;
}
