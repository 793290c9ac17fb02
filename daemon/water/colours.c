#include "daemon/water/colours.h"

static bool is_gray(const struct palette *palette)
{
    return strcmp(palette->name, "gray") == 0;
}

double default_light(const struct palette *palette)
{
    return is_gray(palette) ? 0 : 1;
}

bool water_is_clear(const struct palette *palette, uint32_t background)
{
    return background || !palette_is_built_in(palette);
}

/* Whether the palette passes through what WCAG 2.3.1 calls a saturated red, between ends that are
 * not. */
static bool has_red_middle(const struct palette *palette)
{
    enum { STEPS = 20 };
    bool is_red[STEPS + 1], found = false;
    for (int i = 0; i <= STEPS; i++) {
        struct light light = light_of_colour(palette_colour(palette, (double)i / STEPS));
        is_red[i] = light.red > 0.06F && light.red >= 4 * (light.green + light.blue);
        found |= is_red[i];
    }
    return found && !is_red[0] && !is_red[STEPS];
}

/* Troughs take the first half of the palette, and crests the rest.
 * `swing` is from -1, in a usual trough, to 1. */
static struct levels split_levels(const struct height_colours *colours, double swing)
{
    const struct palette *palette = colours->palette;
    struct levels calm =
        colours->background ? levels_of_pixel(colours->background) : palette_levels(palette, 0);
    double place = swing < 0 ? MIN(-0.9 * swing, 0.5) : 0.7 + 0.45 * swing;
    return blend_oklab(calm, palette_levels(palette, place), eased(2.2 * fabs(swing)));
}

static struct levels levels_of_height(const struct height_colours *colours, bool is_split,
                                      double height)
{
    const struct palette *palette = colours->palette;
    if (!water_is_clear(palette, colours->background)) {
        if (is_gray(palette) && palette->offset == 0 && palette->cycle == 1)
            return levels_of_pixel((uint32_t)(128 + 127 * height) * 0x010101);
        double contrast = colours->contrast;
        return palette_levels(palette, 0.42 + 0.58 * asinh(contrast * height) / asinh(contrast));
    }
    double swing = CLAMP(height / colours->usual_height, -1, 1);
    if (is_split)
        return split_levels(colours, swing);
    /* A wave lingers at its crest and its trough, so the middle colours get more of its height. */
    if (!colours->background)
        return palette_levels(palette, 0.5 + swing * (0.22 + 0.33 * swing * swing));
    return blend_oklab(levels_of_pixel(colours->background),
                       palette_levels(palette, 1.4 * swing - 0.35), eased(4 * swing - 0.1));
}

static void load(struct queue *queue, const struct height_colours *colours,
                 uint32_t (*entry_of)(struct levels), struct colormap *colormap)
{
    /* Fast waves would flash if each passed through red twice. */
    bool is_split = colours->is_fast && has_red_middle(colours->palette);
    uint32_t entries[COLORMAP_SIZE];
    for (int i = 0; i < COLORMAP_SIZE; i++)
        entries[i] =
            entry_of(levels_of_height(colours, is_split, 2.0 * i / (COLORMAP_SIZE - 1) - 1));
    colormap_fill(queue, colormap, entries);
}

void height_colours_load(struct queue *queue, const struct height_colours *colours,
                         struct colormap *colormap)
{
    load(queue, colours, levels_pixel, colormap);
}

void height_colours_load_fine(struct queue *queue, const struct height_colours *colours,
                              struct colormap *colormap)
{
    load(queue, colours, levels_fine_colour, colormap);
}

struct lighting lighting_for(const struct palette *palette, double light, struct size frame)
{
    const struct light daylight = { 0.62F, 0.85F, 1 };
    return (struct lighting){
        .strength = (float)light,
        .middle_x = (float)(frame.width - 1) / 2,
        .middle_y = (float)(frame.height - 1) / 2,
        .per_pixel = 1.0F / (float)frame.height,
        .view_per_pixel = 1 / fmaxf((float)frame.height, (float)frame.width * 9 / 16),
        .sky = light_lerp(daylight, light_of_colour(palette_colour(palette, 0.85)), 0.4F),
    };
}
