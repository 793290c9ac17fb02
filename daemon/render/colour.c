#include "daemon/render/colour.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/number.h"
#include "gpu/kernels/fine_colour.h"

bool scan_hex_colour(const char **text, uint32_t *pixel)
{
    if (!scan_mark(text, "#"))
        return false;
    size_t count = strspn(*text, "0123456789abcdefABCDEF");
    if (count != 3 && count != 6)
        return false;
    char digits[7] = "";
    for (size_t i = 0; i < 6; i++)
        digits[i] = (*text)[i * count / 6];
    *pixel = OPAQUE_BLACK | (uint32_t)strtoul(digits, NULL, 16);
    *text += count;
    scan_mark(text, "");
    return true;
}

static int parse_colour(const struct param *param, const char *text, void *field, struct error *err)
{
    const char *rest = text;
    if (scan_hex_colour(&rest, field) && !*rest)
        return 0;
    return param_misfit(param, text, err, "a colour such as #0b1d51 or #fff");
}

static json_t *format_colour(UNUSED const struct param *param, const void *field)
{
    uint32_t pixel = *(const uint32_t *)field;
    return pixel ? json_sprintf("#%06x", pixel & ~OPAQUE_BLACK) : json_null();
}

const struct param_type colour_type = { parse_colour, NULL, format_colour, &colour_type_info };

struct levels levels_of_pixel(uint32_t pixel)
{
    return (struct levels){ (pixel >> 16 & 255) / 255.0, (pixel >> 8 & 255) / 255.0,
                            (pixel & 255) / 255.0 };
}

static uint32_t byte_of(double level)
{
    return (uint32_t)lround(255 * CLAMP(level, 0, 1));
}

uint32_t levels_pixel(struct levels levels)
{
    return OPAQUE_BLACK | byte_of(levels.red) << 16 | byte_of(levels.green) << 8 |
           byte_of(levels.blue);
}

static uint32_t quarters_of(double level)
{
    return (uint32_t)lround(4 * 255 * CLAMP(level, 0, 1));
}

uint32_t levels_fine_colour(struct levels levels)
{
    return fine_colour(quarters_of(levels.red), quarters_of(levels.green),
                       quarters_of(levels.blue));
}

static double between(double a, double b, double share)
{
    return a + (b - a) * share;
}

struct levels blend_levels(struct levels a, struct levels b, double share)
{
    return (struct levels){ between(a.red, b.red, share), between(a.green, b.green, share),
                            between(a.blue, b.blue, share) };
}

static double light_of_level(double level)
{
    return level <= 0.04045 ? level / 12.92 : pow((level + 0.055) / 1.055, 2.4);
}

static double level_of_light(double light)
{
    light = CLAMP(light, 0, 1);
    return light <= 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055;
}

/* Oklab is a linear map of the cube roots of three cone responses, so a straight line among those
 * roots is a straight line in Oklab. The matrices are those that define it. */
struct levels blend_oklab(struct levels a, struct levels b, double share)
{
    static const double to_cones[3][3] = { { 0.4122214708, 0.5363325363, 0.0514459929 },
                                           { 0.2119034982, 0.6806995451, 0.1073969566 },
                                           { 0.0883024619, 0.2817188376, 0.6299787005 } };
    static const double from_cones[3][3] = { { 4.0767416621, -3.3077115913, 0.2309699292 },
                                             { -1.2684380046, 2.6097574011, -0.3413193965 },
                                             { -0.0041960863, -0.7034186147, 1.7076147010 } };
    const double lights[2][3] = {
        { light_of_level(a.red), light_of_level(a.green), light_of_level(a.blue) },
        { light_of_level(b.red), light_of_level(b.green), light_of_level(b.blue) },
    };
    double blended[3] = { 0 };
    for (int cone = 0; cone < 3; cone++) {
        const double *row = to_cones[cone];
        double roots[2];
        for (int end = 0; end < 2; end++)
            roots[end] =
                cbrt(row[0] * lights[end][0] + row[1] * lights[end][1] + row[2] * lights[end][2]);
        double root = between(roots[0], roots[1], share);
        for (int channel = 0; channel < 3; channel++)
            blended[channel] += from_cones[channel][cone] * root * root * root;
    }
    return (struct levels){ level_of_light(blended[0]), level_of_light(blended[1]),
                            level_of_light(blended[2]) };
}

struct hsv hsv_of_levels(struct levels levels)
{
    double red = levels.red, green = levels.green, blue = levels.blue;
    double value = fmax(red, fmax(green, blue)), range = value - fmin(red, fmin(green, blue));
    if (range <= 0)
        return (struct hsv){ 0, 0, value };
    double sixths = value == red     ? 6 + (green - blue) / range
                    : value == green ? 2 + (blue - red) / range
                                     : 4 + (red - green) / range;
    return (struct hsv){ fmod(sixths, 6) / 6, range / value, value };
}

/* The level of the primary whose own hue is `primary`. */
static double primary_level(struct hsv hsv, double primary)
{
    double sixths_away = 6 * fabs(remainder(hsv.hue - primary, 1));
    return hsv.value * (1 - hsv.saturation * CLAMP(sixths_away - 1, 0, 1));
}

struct levels levels_of_hsv(struct hsv hsv)
{
    return (struct levels){ primary_level(hsv, 0), primary_level(hsv, 1.0 / 3),
                            primary_level(hsv, 2.0 / 3) };
}

struct levels blend_hsv(struct hsv a, struct hsv b, double share)
{
    return levels_of_hsv((struct hsv){ between(a.hue, b.hue, share),
                                       between(a.saturation, b.saturation, share),
                                       between(a.value, b.value, share) });
}
