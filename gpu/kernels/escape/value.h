/* The value of an orbit that has ended. */
#pragma once

#include "gpu/kernels/escape/orbit.h"

/* The continuous count and the distance hold only far from the origin, so an orbit that has escaped
 * is first iterated further. Returns what the continuous count adds to n, which is
 * 1 - log_power(ln |z| / ln radius). If the orbit does not grow, the result is 0 and so is z. */
PORTABLE real escape_run_out(const struct escape_pass *pass, struct escape_map map,
                             struct orbit_state *state)
{
    real power = REAL(map.power);
    const real far = power < BY_PRECISION(4.5F, 16) ? 1e8F : 16;
    int extra = 0;
    for (; power > 1 && extra < 64 && norm_of(state->z) < far; extra++)
        orbit_step(pass, map, state);
    real norm = norm_of(state->z);
    if (power > 1 && norm >= far && norm < INFINITY)
        return (real)(extra + 1) - log(log(norm) / log(MAX(REAL(pass->limit), 4))) / log(power);
    state->z = number_at(0, 0);
    return 0;
}

/* The distance from the set in pixels, |z| ln |z| / |grad |z||, and the direction away from it. The
 * distance is 0 if the Jacobian has overflowed, or the orbit has not grown. */
PORTABLE real escape_distance(const struct escape_pass *pass, struct escape_map map,
                              const struct orbit_state *state, struct number *away)
{
    struct number gradient = jacobian_gradient(pass, map, state->z, state->jacobian);
    real length = sqrt(MAX(norm_of(gradient), (real)1e-36));
    bool known = norm_of(gradient) < INFINITY;
    *away = known ? number_at(gradient.re / length, gradient.im / length) : number_at(0, 0);
    return known ? log(norm_of(state->z)) / 2 / length : 0;
}

/* Colours go up the colormap and down again, more slowly as counts grow. */
PORTABLE uint32_t colour_by_count(const struct escape_pass *pass, uint32_t n, real fraction)
{
    const struct fractal *fractal = &pass->fractal;
    uint32_t dark = fractal->dark_count;
    real above = (n >= dark ? (real)(n - dark) : -(real)(dark - n)) + fraction;
    real cycles = (real)CYCLES_PER_ROOT * (sqrt(MAX(above, 0) + 1) - 1) * pass->shading.per_cycle +
                  pass->shading.offset / 2;
    real height = 1 - fabs(2 * (cycles - floor(cycles)) - 1);
    if (pass->shading.cyclic)
        height = 2 * cycles - floor(2 * cycles);
    return pass->colormap[(int)rint(height * (COLORMAP_SIZE - 1))];
}

PORTABLE_ONCE uint32_t colour_by_distance(const struct escape_pass *pass, uint32_t sample,
                                          real count, real distance, struct number away)
{
    struct exterior point = { MAX((float)count, 0.0F), vector_log2(MAX((float)distance, 0x1p-60F)),
                              (float)away.re, (float)away.im };
    const struct shading *shading = &pass->shading;
    uint32_t fine = shading->colormap[shading_entry(shading, point)];
    uint32_t pixel = sample_pixel(pass, sample), y = pixel / (uint32_t)pass->fractal.width;
    return colour_of_light(shading_light(shading, point, fine),
                           (int)(pixel - y * (uint32_t)pass->fractal.width), (int)y);
}

PORTABLE_ONCE void store_value(const struct escape_pass *pass, uint32_t sample, uint32_t n,
                               real fraction)
{
    enum escape_output output = pass->fractal.output;
    if (output == ESCAPE_PIXELS)
        ((uint32_t *)pass->values)[sample] =
            n < pass->fractal.iterations ? colour_by_count(pass, n, fraction) : pass->interior;
    else if (output == ESCAPE_UINT8)
        ((uint8_t *)pass->values)[sample] = (uint8_t)n;
    else if (output == ESCAPE_UINT16)
        ((uint16_t *)pass->values)[sample] = (uint16_t)n;
    else if (output == ESCAPE_UINT32)
        ((uint32_t *)pass->values)[sample] = n;
    else
        ((double *)pass->values)[sample] =
            output == ESCAPE_LOG ? log(n + 1.0) : MAX(n + (double)fraction, 0);
}

PORTABLE void escape_finish(const struct escape_pass *pass, struct escape_map map,
                            struct orbit_state state)
{
    const struct fractal *fractal = &pass->fractal;
    bool escaped = state.n < fractal->iterations;
    bool continuous = map.columns > 0 || fractal->output == ESCAPE_SMOOTH ||
                      (fractal->output == ESCAPE_PIXELS && fractal->colouring != COLOURING_BANDS);
    real fraction = escaped && continuous ? escape_run_out(pass, map, &state) : 0;
    if (map.columns == 0) {
        store_value(pass, state.sample, state.n, fraction);
        return;
    }
    struct number away = { 0, 0 };
    real distance = escaped ? escape_distance(pass, map, &state, &away) : 0;
    if (fractal->output == ESCAPE_DISTANCE)
        ((double *)pass->values)[state.sample] = distance;
    else
        ((uint32_t *)pass->values)[state.sample] =
            escaped
                ? colour_by_distance(pass, state.sample, (real)state.n + fraction, distance, away)
                : pass->interior;
}

/* Takes an orbit to the end of the pass by the plain loop, which defines the count. If the orbit
 * ends there, this writes its value and returns false. Otherwise it fills in `survivor` for the
 * next pass and returns true. */
PORTABLE bool escape_complete_pass(const struct escape_pass *pass, struct escape_map map,
                                   struct orbit_state state, struct orbit *survivor)
{
    for (; state.n < pass->until && escape_within(pass, state.z); state.n++)
        orbit_step(pass, map, &state);
    if (state.n == pass->fractal.iterations || !escape_within(pass, state.z)) {
        escape_finish(pass, map, state);
        return false;
    }
    *survivor = orbit_of(state.z, state.sample);
    jacobian_store(survivor, state.jacobian);
    return true;
}
