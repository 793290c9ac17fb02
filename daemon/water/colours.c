#include "daemon/water/colours.h"

static bool is_gray(const struct palette *palette)
{
    return strcmp(palette->name, "gray") == 0;
}

double default_light(const struct palette *palette)
{
    return is_gray(palette) ? 0 : 1;
}

static uint32_t colour_of_height(const struct palette *palette, double contrast, double height)
{
    if (is_gray(palette))
        return OPAQUE_BLACK | (uint32_t)(128 + 127 * height) * 0x010101;
    return palette_colour(palette, 0.42 + 0.58 * asinh(contrast * height) / asinh(contrast));
}

void height_colours_load(struct queue *queue, const struct palette *palette, double contrast,
                         struct colormap *colormap)
{
    uint32_t colours[COLORMAP_SIZE];
    for (int i = 0; i < COLORMAP_SIZE; i++)
        colours[i] = colour_of_height(palette, contrast, 2.0 * i / (COLORMAP_SIZE - 1) - 1);
    colormap_fill(queue, colormap, colours);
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
