#include "daemon/palette.h"

#include <math.h>

static const struct palette palettes[] = {
    { "ocean", { 0x01040f, 0x041a3d, 0x073f73, 0x0b6fa4, 0x27a9c9, 0x8fe0e3, 0xf4fffb } },
    { "aurora", { 0x04050f, 0x1b1446, 0x233f84, 0x14809b, 0x1fbf9a, 0x96ee8f, 0xfaffdc } },
    { "ember", { 0x060208, 0x330a24, 0x7a1430, 0xc9391f, 0xf2821b, 0xfcc95a, 0xfffbe0 } },
    { "dusk", { 0x060720, 0x211a5c, 0x58288a, 0xa83a8e, 0xe9627a, 0xfcad7e, 0xfff4d6 } },
    { "gold", { 0x020617, 0x0c2150, 0x24508c, 0x7d8a94, 0xdba548, 0xf8d98a, 0xfffdf2 } },
    { "gray", { 0x000000, 0x2b2b2b, 0x555555, 0x808080, 0xaaaaaa, 0xd5d5d5, 0xffffff } },
};

static const char *palette_name_at(UNUSED const void *context, size_t index)
{
    return index < COUNT_OF(palettes) ? palettes[index].name : NULL;
}

static int parse_palette(UNUSED const struct param *param, const char *text, void *field,
                         struct error *err)
{
    int index = param_choose(text, palette_name_at, NULL, err);
    if (index < 0)
        return index;
    *(const struct palette **)field = &palettes[index];
    return 0;
}

const struct param_type palette_type = { .parse = parse_palette };

/* One channel of a stop. Past each end, the line through the last two stops goes on. */
static double channel_at(const struct palette *palette, int stop, int shift)
{
    int end = CLAMP(stop, 0, PALETTE_STOPS - 1), mirrored = 2 * end - stop;
    return 2.0 * (palette->stops[end] >> shift & 255) - (palette->stops[mirrored] >> shift & 255);
}

/* A Catmull-Rom spline: straight lines between the stops would show as bands. */
uint32_t palette_colour(const struct palette *palette, double place)
{
    double along = CLAMP(place, 0, 1) * (PALETTE_STOPS - 1);
    int stop = MIN((int)along, PALETTE_STOPS - 2);
    double t = along - stop;

    uint32_t colour = OPAQUE_BLACK;
    for (int shift = 0; shift < 24; shift += 8) {
        double a = channel_at(palette, stop - 1, shift), b = channel_at(palette, stop, shift);
        double c = channel_at(palette, stop + 1, shift), d = channel_at(palette, stop + 2, shift);
        double level =
            b + t / 2 * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
        colour |= (uint32_t)lround(CLAMP(level, 0, 255)) << shift;
    }
    return colour;
}

void palette_load(const struct palette *palette, struct ramp *ramp)
{
    uint32_t colours[RAMP_SIZE];
    for (int i = 0; i < RAMP_SIZE; i++)
        colours[i] = palette_colour(palette, i / (RAMP_SIZE - 1.0));
    ramp_fill(ramp, colours);
}
