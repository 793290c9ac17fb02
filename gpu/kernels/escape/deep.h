/* Fractals beyond the precision of their arithmetic, by perturbation.
 *
 * A pixel's orbit is Z + d, where Z is a reference orbit that the host has worked out in full
 * precision, and d is a small distance. A step turns d into f(Z + d) - f(Z) + dc, in a form that
 * subtracts nothing. Whenever the orbit comes nearer to zero than to Z, or the reference ends, the
 * orbit is rebased: it is taken as a distance from point 0 of the critical orbit, which is zero,
 * and so keeps all its digits.
 *
 * While d is tiny, it has an exponent of its own, and BLAs do many steps at once. Once it is too
 * large for any BLA, a much shorter loop takes over, in plain numbers. */
#pragma once

#include "gpu/kernels/escape/scaled.h"
#include "gpu/kernels/escape/value.h"

enum {
    PLAIN_BLOCK = 16,     /* plain steps between checks of the limits */
    SCALED_STEP_COST = 4, /* in plain steps */
    LONG_BLA_STEPS =
        32, /* after a shorter BLA, plain steps are likely to be quicker than another */
};

struct deep_state {
    struct scaled d, dc;
    struct scaled columns[2]; /* of the Jacobian, as many as the map has */
    bool is_plain;            /* the next step is to be tried in plain numbers */
    uint32_t sample, place, n;
    float gain_log2; /* of |dz/dz_1|^2 */
    int budget;      /* the steps that are left in this pass */
    struct number z; /* Z + d, once the orbit has escaped */
};

enum deep_status { DEEP_RUNNING, DEEP_SUSPENDED, DEEP_ENDED };

/* The step */

/* |x + dx| - |x| */
PORTABLE real fold_difference(real x, real dx)
{
    real crossed = x + x + dx;
    return select_real(x >= 0, select_real(x + dx >= 0, dx, -crossed),
                       select_real(x + dx > 0, crossed, -dx));
}

/* Returns f(z) - f(reference) + dc, where z is reference + d, and `folded` is what folding makes of
 * d. The difference of two powers is d times a sum of products. */
PORTABLE struct number perturb(struct escape_map map, struct number reference, struct number z,
                               struct number folded, struct number dc)
{
    if (map.fold) {
        reference = number_at(fabs(reference.re), fabs(reference.im));
        z = number_at(fabs(z.re), fabs(z.im));
    }
    struct number sum = add(reference, z), power = reference;
    for (int i = 2; i < map.exponent; i++) {
        power = multiply(power, reference);
        sum = multiply_add(sum, z, power);
    }
    if (map.conjugate) {
        sum.im = -sum.im;
        folded.im = -folded.im;
    }
    return multiply_add(sum, folded, dc);
}

PORTABLE struct number fold_distance(struct escape_map map, struct number reference,
                                     struct number d)
{
    return map.fold
               ? number_at(fold_difference(reference.re, d.re), fold_difference(reference.im, d.im))
               : d;
}

/* Adds some steps to the gain, given log2 of the product of their |z|^2. */
PORTABLE float gain_after(const struct escape_pass *pass, struct escape_map map, float gain_log2,
                          int steps, float norms_log2)
{
    return gain_log2 + (float)steps * pass->step_gain_log2 + (float)(map.exponent - 1) * norms_log2;
}

/* An orbit is inside the set once it has forgotten its start. An orbit that escapes forgets it too
 * while it creeps past a parabolic point, but only as 1 / n^2, so the threshold stays below that.
 */
PORTABLE bool is_inside(const struct escape_pass *pass, float gain_log2, uint32_t n)
{
    return gain_log2 < pass->inside_gain_log2 - 4 * quick_log2((real)(int)(n / 2 + 1));
}

/* Steps with an exponent */

PORTABLE struct deep_section section_at(const struct escape_pass *pass, uint32_t place)
{
    return place > pass->tables.critical.last ? pass->tables.start : pass->tables.critical;
}

/* What a step adds to a column of the Jacobian, divided by 2^pitch_exponent. */
PORTABLE struct number column_addend(const struct escape_pass *pass, int column)
{
    real unit = MAX(REAL(pass->pitch[0]), REAL(pass->pitch[1]));
    return column == 0 ? number_at(unit * REAL(pass->c_scale[0]), 0)
                       : number_at(0, unit * REAL(pass->c_scale[1]));
}

/* A Julia set's addend is zero, and must not hide a smaller column. */
PORTABLE int addend_exponent(const struct escape_pass *pass)
{
    return pass->fractal.julia ? DEEP_ZERO_EXPONENT : pass->pitch_exponent;
}

/* Applies the longest BLA that starts here and is valid for this distance, if there is one. */
PORTABLE bool deep_apply_bla(const struct escape_pass *pass, struct escape_map map,
                             struct deep_state *deep)
{
    const struct deep_section section = section_at(pass, deep->place);
    uint32_t from = deep->place - section.first, length = section.last - section.first;
    if (from >= length)
        return false;
    for (int level = COUNT_TRAILING_ZEROS(from | 1U << section.top_level); level >= BLA_LEVEL_MIN;
         level--) {
        uint32_t end = from + (1U << level);
        uint32_t index = end > length ? section.first_tail + (uint32_t)level
                                      : section.first_bla + bla_index(end, level);
        const struct bla_scale scale = pass->tables.bla_scales[index];
        if (deep->d.exponent >= scale.d_limit || deep->dc.exponent >= scale.dc_limit)
            continue;

        const real *matrices =
            (const real *)__builtin_assume_aligned(pass->tables.bla_matrices, 16) +
            8 * (size_t)index;
        deep->d = scaled_sum(transform_number(matrices, deep->d.mantissa),
                             scale.a_exponent + deep->d.exponent,
                             transform_number(matrices + 4, deep->dc.mantissa),
                             scale.b_exponent + deep->dc.exponent);
        UNROLL
        for (int i = 0; i < 2; i++)
            if (i < map.columns)
                deep->columns[i] =
                    scaled_sum(transform_number(matrices, deep->columns[i].mantissa),
                               scale.a_exponent + deep->columns[i].exponent,
                               transform_number(matrices + 4, column_addend(pass, i)),
                               scale.b_exponent + addend_exponent(pass));
        deep->gain_log2 +=
            quick_log2(norm_of(number_at(matrices[0], matrices[2]))) + 2 * (float)scale.a_exponent;
        uint32_t steps = MIN(end, length) - from;
        deep->place += steps;
        deep->n += steps;
        deep->is_plain = steps < LONG_BLA_STEPS && deep->d.exponent >= pass->plain_exponent;
        return true;
    }
    return false;
}

/* |Z + d|^2 - radius^2 is the point's excess, plus the real part of (2 Z + d) conj(d). That is
 * exact even where the reference runs along the radius itself. `sum` is (2 Z + d) / 2^top. */
PORTABLE bool deep_has_escaped(struct point_scale scale, struct number sum, int top,
                               struct scaled d)
{
    int above = scale.excess_exponent - top - d.exponent;
    real added = fma(sum.re, d.mantissa.re, sum.im * d.mantissa.im);
    return fma((real)scale.excess, power_of_two(MIN(above, 16)), added) > 0;
}

/* Does one BLA or one step, for a distance of any size. */
PORTABLE enum deep_status deep_step(const struct escape_pass *pass, struct escape_map map,
                                    struct deep_state *deep)
{
    deep->budget -= SCALED_STEP_COST;
    if (deep_apply_bla(pass, map, deep))
        return DEEP_RUNNING;

    /* The reference and the distance are both divided by 2^top. */
    struct number point = ((const struct number *)pass->tables.points)[deep->place];
    struct point_scale scale = pass->tables.point_scales[deep->place];
    struct scaled d = deep->d;
    int top = MAX(exponent_of(fabs(point.re)) + scale.re_shift,
                  exponent_of(fabs(point.im)) + scale.im_shift);
    top = MAX(top, d.exponent);
    struct number reference = number_at(point.re * power_of_two(scale.re_shift - top),
                                        point.im * power_of_two(scale.im_shift - top));
    struct number distance = number_shifted(d.mantissa, d.exponent - top);
    struct number z = add(reference, distance);
    if (deep_has_escaped(scale, add(reference, z), top, d)) {
        deep->z = number_shifted(z, top);
        return DEEP_ENDED;
    }

    if (norm_of(z) < norm_of(distance) || deep->place == section_at(pass, deep->place).last) {
        d = scaled_of(z, top);
        z = d.mantissa;
        top = d.exponent;
        point = reference = number_at(0, 0);
        deep->place = 0;
    }
    struct number beside_d = number_at(point.re * power_of_two(scale.re_shift - d.exponent),
                                       point.im * power_of_two(scale.im_shift - d.exponent));
    struct number change =
        perturb(map, reference, z, fold_distance(map, beside_d, d.mantissa), number_at(0, 0));
    deep->d = scaled_sum(change, (map.exponent - 1) * top + d.exponent, deep->dc.mantissa,
                         deep->dc.exponent);
    UNROLL
    for (int i = 0; i < 2; i++)
        if (i < map.columns)
            deep->columns[i] =
                scaled_sum(column_after_step(map, z, step_slope(map, z), deep->columns[i].mantissa,
                                             number_at(0, 0)),
                           (map.exponent - 1) * top + deep->columns[i].exponent,
                           column_addend(pass, i), addend_exponent(pass));
    deep->is_plain = deep->d.exponent >= pass->plain_exponent;
    deep->gain_log2 =
        gain_after(pass, map, deep->gain_log2, 1, quick_log2(norm_of(z)) + 2 * (float)top);
    deep->place++;
    deep->n++;
    return DEEP_RUNNING;
}

PORTABLE enum deep_status deep_status_of(const struct escape_pass *pass, uint32_t n, int budget)
{
    return n >= pass->fractal.iterations ? DEEP_ENDED : budget <= 0 ? DEEP_SUSPENDED : DEEP_RUNNING;
}

/* Takes one step or more, until no long BLA applies and the distance is large enough for plain
 * numbers. */
PORTABLE enum deep_status deep_run_scaled(const struct escape_pass *pass, struct escape_map map,
                                          struct deep_state *deep)
{
    enum deep_status status;
    do {
        status = deep_step(pass, map, deep);
        if (status != DEEP_RUNNING)
            break;
        if (deep->gain_log2 < pass->inside_gain_log2 && is_inside(pass, deep->gain_log2, deep->n))
            deep->n = ESCAPE_INSIDE;
        status = deep_status_of(pass, deep->n, deep->budget);
    } while (status == DEEP_RUNNING && !deep->is_plain);
    return status;
}

/* Steps in plain numbers */

struct plain_state {
    struct number d;
    uint32_t place, last;
    real norms; /* the product of |z|^2 over this block */
    struct jacobian jacobian;
};

PORTABLE struct jacobian plain_jacobian(const struct deep_state *deep)
{
    struct jacobian jacobian = { scaled_value(deep->columns[0]), scaled_value(deep->columns[1]) };
    return jacobian;
}

/* A column that has overflowed stays far too large for any distance but 0. */
PORTABLE struct scaled scaled_column(struct number column)
{
    const real large = BY_PRECISION(0x1p100F, 0x1p500);
    return scaled_of(fabs(column.re) + fabs(column.im) < large ? column : number_at(large, 0), 0);
}

PORTABLE void deep_set_jacobian(struct escape_map map, struct deep_state *deep,
                                struct jacobian jacobian)
{
    if (map.columns > 0)
        deep->columns[0] = scaled_column(jacobian.x);
    if (map.columns > 1)
        deep->columns[1] = scaled_column(jacobian.y);
}

/* A dc that is too small for a normal number is nothing beside a plain distance. */
PORTABLE struct number plain_dc(const struct deep_state *deep)
{
    return deep->dc.exponent < 8 - REAL_BIAS ? number_at(0, 0) : scaled_value(deep->dc);
}

/* Whether the next step can be plain. It cannot if the orbit is near to escaping, or if its
 * distance is small. A square's distance cannot underflow within a block, so only the first step
 * checks it. */
PORTABLE bool plain_may_step(const struct escape_pass *pass, struct escape_map map, int step,
                             struct number d, struct number reference)
{
    real norm = norm_of(add(reference, d)), least = REAL(pass->plain_norm_min);
    return (norm < REAL(pass->plain_norm_max)) & (norm >= least) &
           (((step > 0) & (map.exponent == 2)) | (norm_of(d) >= least));
}

/* It has no branch, so that it can be vectorised. */
PORTABLE struct plain_state plain_step(const struct escape_pass *pass, struct escape_map map,
                                       struct plain_state now, struct number reference,
                                       struct number dc)
{
    struct number z = add(reference, now.d);
    real norm = norm_of(z);
    bool rebases = (norm < norm_of(now.d)) | (now.place == now.last);
    reference = select_number(rebases, number_at(0, 0), reference);
    struct number d = select_number(rebases, z, now.d);
    struct plain_state next = {
        perturb(map, reference, z, fold_distance(map, reference, d), dc),
        select_index(rebases, 1, now.place + 1),
        select_index(rebases, pass->tables.critical.last, now.last),
        now.norms * norm,
        jacobian_step(pass, map, z, now.jacobian),
    };
    return next;
}

/* Counts a block of plain steps, which may have been cut short. */
PORTABLE void count_plain_block(const struct escape_pass *pass, struct escape_map map, int steps,
                                real norms, uint32_t *n, float *gain_log2)
{
    *gain_log2 = gain_after(pass, map, *gain_log2, steps, quick_log2(norms));
    *n += (uint32_t)steps;
    *n = is_inside(pass, *gain_log2, *n) ? ESCAPE_INSIDE : *n;
}

/* Returns DEEP_RUNNING if the next step needs deep_step(). */
PORTABLE enum deep_status deep_run_plain(const struct escape_pass *pass, struct escape_map map,
                                         struct deep_state *deep)
{
    const struct number *points = (const struct number *)pass->tables.points;
    struct number dc = plain_dc(deep);
    struct plain_state state = { scaled_value(deep->d), deep->place,
                                 section_at(pass, deep->place).last, 1, plain_jacobian(deep) };
    enum deep_status status = DEEP_RUNNING;
    for (int steps = PLAIN_BLOCK; steps == PLAIN_BLOCK && status == DEEP_RUNNING;) {
        state.norms = 1;
        UNROLL
        for (steps = 0; steps < PLAIN_BLOCK; steps++) {
            struct number reference = points[state.place];
            if (!plain_may_step(pass, map, steps, state.d, reference))
                break;
            state = plain_step(pass, map, state, reference, dc);
        }
        count_plain_block(pass, map, steps, state.norms, &deep->n, &deep->gain_log2);
        deep->budget -= steps;
        status = deep_status_of(pass, deep->n, deep->budget);
    }
    deep->d = scaled_of(state.d, 0);
    deep->place = state.place;
    deep_set_jacobian(map, deep, state.jacobian);
    return status;
}

/* A pass */

/* A sample's distance from the view's centre, divided by 2^pitch_exponent. */
PORTABLE struct number deep_offset(const struct escape_pass *pass, uint32_t sample)
{
    struct number offset = sample_offset(pass, sample), pitch = number_of(pass->pitch);
    return number_at(offset.re * pitch.re, offset.im * pitch.im);
}

/* The state of the pass's orbit number `index`. */
PORTABLE struct deep_state deep_resume(const struct escape_pass *pass, struct escape_map map,
                                       uint32_t index)
{
    struct deep_state deep;
    const struct orbit *orbit = pass->orbits ? orbit_at(map, pass->orbits, index) : NULL;
    deep.sample = orbit ? orbit->sample : index;
    struct number offset = deep_offset(pass, deep.sample), scale = number_of(pass->c_scale);
    deep.dc =
        scaled_of(number_at(offset.re * scale.re, offset.im * scale.im), pass->pitch_exponent);
    deep.budget = (int)(pass->until - pass->from);
    deep.z = number_at(0, 0);
    struct jacobian jacobian = orbit && map.columns
                                   ? jacobian_load(orbit)
                                   : jacobian_of(MAX(REAL(pass->pitch[0]), REAL(pass->pitch[1])));
    deep.columns[0].mantissa = jacobian.x;
    deep.columns[1].mantissa = jacobian.y;
    for (int i = 0; i < 2; i++)
        deep.columns[i].exponent =
            orbit && map.columns ? orbit->jacobian_exponents[i] : pass->pitch_exponent;
    if (orbit) {
        deep.is_plain = orbit->is_plain;
        deep.d.mantissa = number_at(REAL(orbit->z)[0], REAL(orbit->z)[1]);
        deep.d.exponent = orbit->exponent;
        deep.place = orbit->place;
        deep.n = orbit->count;
        deep.gain_log2 = orbit->gain_log2;
    } else {
        deep.d = scaled_of(offset, pass->pitch_exponent);
        deep.is_plain = false;
        deep.place = pass->tables.start.first;
        deep.n = 0;
        deep.gain_log2 = 0;
    }
    return deep;
}

/* Writes the value of an orbit that has ended, and returns false. For one that is suspended, it
 * fills in `survivor` and returns true. */
PORTABLE bool deep_leave(const struct escape_pass *pass, struct escape_map map,
                         const struct deep_state *deep, enum deep_status status,
                         struct orbit *survivor)
{
    if (status == DEEP_SUSPENDED) {
        *survivor = orbit_of(deep->d.mantissa, deep->sample);
        survivor->exponent = deep->d.exponent;
        survivor->place = deep->place;
        survivor->count = deep->n;
        survivor->gain_log2 = deep->gain_log2;
        survivor->is_plain = deep->is_plain;
        struct jacobian mantissas = { deep->columns[0].mantissa, deep->columns[1].mantissa };
        jacobian_store(survivor, mantissas);
        for (int i = 0; i < 2; i++)
            survivor->jacobian_exponents[i] = deep->columns[i].exponent;
        return true;
    }
    bool marked = deep->n == ESCAPE_INSIDE && pass->fractal.marks_inside;
    struct orbit_state state = { deep->z, add(number_of(pass->constant), scaled_value(deep->dc)),
                                 deep->sample,
                                 marked ? deep->n : MIN(deep->n, pass->fractal.iterations),
                                 plain_jacobian(deep) };
    escape_finish(pass, map, state);
    return false;
}

/* As escape_complete_pass(), for the pass's orbit number `index`. Where the passes end makes no
 * difference to the arithmetic. */
PORTABLE bool deep_complete_pass(const struct escape_pass *pass, struct escape_map map,
                                 uint32_t index, struct orbit *survivor)
{
    struct deep_state deep = deep_resume(pass, map, index);
    enum deep_status status = DEEP_RUNNING;
    while (status == DEEP_RUNNING) {
        if (deep.is_plain)
            status = deep_run_plain(pass, map, &deep);
        if (status == DEEP_RUNNING)
            status = deep_run_scaled(pass, map, &deep);
    }
    return deep_leave(pass, map, &deep, status, survivor);
}
