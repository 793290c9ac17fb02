#include "gpu/escape/pass.h"

#include <float.h>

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
    bool needs_distance =
        fractal->output == ESCAPE_DISTANCE ||
        (fractal->output == ESCAPE_PIXELS && fractal->colouring == COLOURING_DISTANCE);
    bool keeps_angles = !fractal->fold && !fractal->conjugate &&
                        (fractal->julia || fractal_starts_critical(fractal));
    return (struct escape_map){
        .power = either_of(fractal->power),
        .exponent = (int)fractal->power,
        .whole = fractal->power == trunc(fractal->power),
        .fold = fractal->fold,
        .conjugate = fractal->conjugate,
        .columns = !needs_distance ? 0
                   : keeps_angles  ? 1
                                   : 2,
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

static void add_jacobian_constants(struct escape_pass *pass, struct matrix m, struct point c_scale)
{
    struct point pitch = pass->fractal.pitch;
    double larger = MAX(pitch.re, pitch.im), across = pitch.re / larger, up = pitch.im / larger;
    /* A deep view's pitch may be too small for a normal number, and is then nothing in plain steps.
     */
    double unit = ldexp(larger, pass->fractal.pitch_exponent);
    if (unit < (precision_is_single(pass->fractal.precision) ? 0x1p-119 : 0x1p-1000))
        unit = 0;
    const double to_pixels[] = { m.xx * across, m.yx * up, m.xy * across, m.yy * up };
    for (int i = 0; i < 4; i++)
        pass->gradient_to_pixels[i] = either_of(to_pixels[i]);
    pass->jacobian_start = either_of(unit);
    pass->jacobian_step[0] = either_of(unit * c_scale.re);
    pass->jacobian_step[1] = either_of(unit * c_scale.im);
}

struct shading shading_for(const struct fractal_look *look, const struct colormap *colormap,
                           int height, double pitch_log2)
{
    double cycle = look->cycle > 0 ? look->cycle : 1;
    double pixel = look->screen_pixel > 0 ? look->screen_pixel : 1;
    double screen_height = look->screen_height > 0 ? look->screen_height * pixel : height;
    return (struct shading){
        .colormap = colormap_address(colormap) + COLORMAP_SIZE,
        .cyclic = look->cyclic,
        .per_cycle = (float)(1 / cycle),
        /* This is reduced in double precision, since a view may be 30,000 octaves deep. */
        .offset = (float)fmod(look->offset - RUNS_PER_OCTAVE * pitch_log2 / cycle, 2),
        .ridge_turns = (float)fmod(pitch_log2 / RIDGE_OCTAVES, 1),
        .light = (float)look->light,
        .filament_log2 = (float)log2(pixel),
        .relief_log2 = (float)log2(screen_height / 8),
        .interior = light_of_colour(look->interior),
    };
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
        .interior = OPAQUE_BLACK | fractal->look.interior,
    };
    add_jacobian_constants(&pass, m, c_scale);
    if (colormap) {
        double pitch_log2 = log2(fractal->pitch.im) + fractal->pitch_exponent;
        pass.shading = shading_for(&fractal->look, colormap, fractal->height,
                                   fractal->colouring == COLOURING_DISTANCE ? pitch_log2 : 0);
        pass.colormap = colormap_address(colormap);
    }
    if (precision_is_deep(fractal->precision))
        add_deep_constants(&pass);
    return pass;
}
