#include "daemon/signage/logo.h"

#include <math.h>

/* Of the panel, as fractions of the side of the logo's square. */
#define PADDING 0.16
#define CORNER_RADIUS 0.07

static uint32_t premultiplied_pixel(struct rgba colour)
{
    uint32_t alpha = (uint32_t)lround(255 * CLAMP(colour.opacity, 0, 1)), pixel = alpha;
    const double levels[] = { colour.red, colour.green, colour.blue };
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        pixel = pixel << 8 | MIN((uint32_t)lround(255 * levels[i]), alpha);
    return pixel;
}

/* How much of a pixel a panel with round corners covers. */
static double panel_coverage(const struct image *panel, double radius, int x, int y)
{
    double across = MAX(radius - MIN(x, panel->width - 1 - x) - 0.5, 0);
    double down = MAX(radius - MIN(y, panel->height - 1 - y) - 0.5, 0);
    return across > 0 && down > 0 ? CLAMP(radius + 0.5 - hypot(across, down), 0, 1) : 1;
}

int logo_fit(struct image *logo, double side, struct size room, uint32_t background,
             struct error *err)
{
    double own_side = sqrt((double)logo->width * logo->height);
    double own_padding = background ? PADDING * own_side : 0;
    double scale = MIN(room.width / (logo->width + 2 * own_padding),
                       room.height / (logo->height + 2 * own_padding));
    scale = MIN(scale, side / own_side);
    int padding = (int)(scale * own_padding);
    int width = (int)CLAMP(lround(scale * logo->width), 1, room.width - 2 * padding);
    int height = (int)CLAMP(lround(scale * logo->height), 1, room.height - 2 * padding);
    struct image fitted = { .width = width + 2 * padding, .height = height + 2 * padding };
    if (!bytes_extend(&fitted.pixels, picture_bytes(fitted.width, fitted.height)))
        return FAIL_MEMORY(err);

    double across = (double)logo->width / width, down = (double)logo->height / height;
    double radius = CORNER_RADIUS * scale * own_side;
    uint32_t *pixel = image_pixels(&fitted);
    for (int y = -padding; y < height + padding; y++) {
        for (int x = -padding; x < width + padding; x++) {
            struct rgba colour =
                rgba_of(background,
                        background ? panel_coverage(&fitted, radius, x + padding, y + padding) : 0);
            if (x >= 0 && x < width && y >= 0 && y < height)
                colour = rgba_over(
                    image_average(logo, (x + 0.5) * across, (y + 0.5) * down, 1 / scale), colour);
            *pixel++ = premultiplied_pixel(colour);
        }
    }
    image_finish(logo);
    *logo = fitted;
    return 0;
}
