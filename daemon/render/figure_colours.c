#include "daemon/render/figure_colours.h"

#include <math.h>

#define BACKGROUND_REACH 0.35 /* the place from which a given background has no effect */

static double luma(struct levels levels)
{
    return 0.299 * levels.red + 0.587 * levels.green + 0.114 * levels.blue;
}

struct figure_colours figure_colours_of(const struct palette *palette, uint32_t background)
{
    if (!background)
        return (struct figure_colours){ palette, palette_colour(palette, 0), false };
    double own = luma(levels_of_pixel(background));
    double to_start = fabs(luma(palette_levels(palette, 0)) - own);
    double to_end = fabs(luma(palette_levels(palette, 1)) - own);
    return (struct figure_colours){ palette, background, to_end < to_start };
}

static struct levels levels_at(const struct figure_colours *colours, double place)
{
    return palette_levels(colours->palette, colours->reversed ? 1 - place : place);
}

static uint32_t blended_pixel(struct levels from, struct levels to, double share)
{
    return levels_pixel(blend_levels(from, to, share));
}

uint32_t figure_colour(const struct figure_colours *colours, double place)
{
    return levels_pixel(levels_at(colours, place));
}

uint32_t figure_colour_over_background(const struct figure_colours *colours, double place)
{
    if (colours->background == figure_colour(colours, 0))
        return figure_colour(colours, place);
    return blended_pixel(levels_of_pixel(colours->background), levels_at(colours, place),
                         MIN(place / BACKGROUND_REACH, 1));
}

uint32_t figure_haze_colour(const struct figure_colours *colours, double density)
{
    struct levels ground = levels_of_pixel(colours->background);
    struct levels haze = levels_at(colours, 0.25 + 0.25 * density);
    /* Black has no hue to keep, and a light background has no room to brighten. */
    double peak = MAX(MAX(ground.red, ground.green), ground.blue);
    double kept = eased(peak / 0.25) * (1 - eased((peak - 0.4) / 0.3));
    double gain = 1 + kept * density * 1.1 / MAX(peak, 0.25);
    ground = (struct levels){ ground.red * gain, ground.green * gain, ground.blue * gain };
    double early = 1 - pow(1 - density, 3), late = eased((density - 0.35) / 0.35);
    return blended_pixel(ground, haze, early + kept * (late - early));
}
