/* Turns a fractal into the constants that its passes need, in both precisions. */
#include <float.h>

#include "gpu/escape/escape.h"

static struct either either_of(double value)
{
    return (struct either){ value, (float)CLAMP(value, -FLT_MAX, FLT_MAX) };
}

#define EITHER_PAIR(point)                           \
    {                                                \
        either_of((point).re), either_of((point).im) \
    }

struct escape_map escape_map_of(const struct fractal *fractal)
{
    return (struct escape_map){
        .power = either_of(fractal->power),
        .exponent = (int)fractal->power,
        .whole = fractal->power == trunc(fractal->power),
        .fold = fractal->fold,
        .conjugate = fractal->conjugate,
    };
}

struct matrix fractal_transform(const struct fractal *fractal)
{
    const struct matrix *given = &fractal->transform;
    return given->xx == 0 && given->xy == 0 ? (struct matrix){ 1, 0, 0, 1 } : *given;
}

bool fractal_starts_critical(const struct fractal *fractal)
{
    return !fractal->julia && fractal->c_scale.re == 1 && fractal->c_scale.im == 1;
}

static void add_deep_constants(struct escape_pass *pass)
{
    const struct fractal *fractal = &pass->fractal;
    bool single = precision_is_single(fractal->precision);
    int exponent = ilogb(MAX(fractal->pitch.re, fractal->pitch.im));
    pass->pitch[0] = either_of(ldexp(fractal->pitch.re, -exponent));
    pass->pitch[1] = either_of(ldexp(fractal->pitch.im, -exponent));
    pass->pitch_exponent = fractal->pitch_exponent + exponent;

    /* No BLA is valid for a larger distance, and its power does not underflow. */
    pass->plain_exponent =
        -MIN(single ? 32 : 56, (single ? 100 : 900) / MAX(pass->map.exponent, 1));
    pass->plain_norm_min = either_of(ldexp(8, 2 * pass->plain_exponent));
    pass->plain_norm_max = either_of(pass->limit.in_double * (1 - 0x1p-18));

    pass->step_gain_log2 = (float)(2 * log2(fractal->power));
    /* Elsewhere, an orbit may forget its start by passing near zero, and still escape. */
    pass->inside_gain_log2 = !fractal_starts_critical(fractal) ? -INFINITY : single ? -20 : -40;
}

struct escape_pass escape_pass_for(const struct fractal *fractal, const struct colormap *colormap)
{
    struct point c_scale = fractal->julia ? (struct point){ 0, 0 } : fractal->c_scale;
    struct point constant = fractal->julia ? fractal->constant
                                           : (struct point){ fractal->center.re * c_scale.re,
                                                             fractal->center.im * c_scale.im };
    struct matrix m = fractal_transform(fractal);
    bool never_returns = fractal->radius >= 2 && fractal->power >= 2;
    struct escape_pass pass = {
        .fractal = *fractal,
        .map = escape_map_of(fractal),
        .center = EITHER_PAIR(fractal->center),
        .pitch = EITHER_PAIR(fractal->pitch),
        .transform = { either_of(m.xx), either_of(m.xy), either_of(m.yx), either_of(m.yy) },
        .c_scale = EITHER_PAIR(c_scale),
        .constant = EITHER_PAIR(constant),
        .limit = either_of(fractal->radius * fractal->radius),
        .never_returns = never_returns,
        .has_bulbs = never_returns && fractal_starts_critical(fractal) && fractal->power == 2 &&
                     !fractal->fold && !fractal->conjugate,
        .colormap = colormap ? colormap_address(colormap) : NULL,
    };
    if (precision_is_deep(fractal->precision))
        add_deep_constants(&pass);
    return pass;
}
