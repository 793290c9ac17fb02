#include "daemon/render/palette.h"

#include <math.h>
#include <string.h>

#include "common/number.h"
#include "common/params/lines.h"
#include "common/socket.h"
#include "common/text.h"

static const struct palette palettes[] = {
    { "ocean", false, 7, { 0x01040f, 0x041a3d, 0x073f73, 0x0b6fa4, 0x27a9c9, 0x8fe0e3, 0xf4fffb } },
    { "aurora",
      false,
      7,
      { 0x04050f, 0x1b1446, 0x233f84, 0x14809b, 0x1fbf9a, 0x96ee8f, 0xfaffdc } },
    { "ember", false, 7, { 0x060208, 0x330a24, 0x7a1430, 0xc9391f, 0xf2821b, 0xfcc95a, 0xfffbe0 } },
    { "dusk", false, 7, { 0x060720, 0x211a5c, 0x58288a, 0xa83a8e, 0xe9627a, 0xfcad7e, 0xfff4d6 } },
    { "gold", false, 7, { 0x020617, 0x0c2150, 0x24508c, 0x7d8a94, 0xdba548, 0xf8d98a, 0xfffdf2 } },
    { "gray", false, 7, { 0x000000, 0x2b2b2b, 0x555555, 0x808080, 0xaaaaaa, 0xd5d5d5, 0xffffff } },
};

static const char *palette_name_at(UNUSED const void *context, size_t index)
{
    return index < COUNT_OF(palettes) ? palettes[index].name : NULL;
}

/* "R G B", and then any remark. */
static bool scan_colour(const char *line, uint32_t *colour)
{
    *colour = 0;
    for (int channel = 0; channel < 3; channel++) {
        size_t digits = strspn(line, "0123456789");
        unsigned long level = strtoul(line, NULL, 10);
        if (digits == 0 || level > 255 || line[digits] == '.')
            return false;
        *colour = *colour << 8 | (uint32_t)level;
        line += digits;
        scan_mark(&line, ",");
    }
    return true;
}

static int read_map(struct lines *lines, struct palette *palette, struct error *err)
{
    *palette = (struct palette){ .name = "" };
    for (const char *line; (line = lines_next(lines)); palette->count++) {
        if (palette->count == PALETTE_STOPS_MAX)
            return FAIL(err, -EINVAL, "a palette has at most %d colours", PALETTE_STOPS_MAX);
        if (!scan_colour(line, &palette->stops[palette->count]))
            return FAIL(err, -EINVAL, "line %d: \"%.40s\" is not R G B, each from 0 to 255",
                        lines->number, line);
    }
    if (palette->count < 2)
        return FAIL(err, -EINVAL, "a palette needs two lines of R G B or more");
    return 0;
}

static int parse_palette(UNUSED const struct param *param, const char *text, void *field,
                         struct error *err)
{
    if (text_starts_with(text, BASE64_PREFIX) || strchr(text, '\n')) {
        struct lines lines;
        int r = lines_init(&lines, text, err);
        if (r == 0)
            r = read_map(&lines, field, err);
        lines_finish(&lines);
        return r;
    }
    int index = param_choose(text, palette_name_at, NULL, err);
    if (index < 0)
        return file_param_explain(text, index, err);
    *(struct palette *)field = palettes[index];
    return 0;
}

const struct param_type palette_type = { .parse = parse_palette, .info = &palette_type_info };

json_t *palette_describe(const struct palette *palette)
{
    char map[PALETTE_STOPS_MAX * sizeof "255 255 255\n"] = "";
    for (size_t i = 0; i < palette->count; i++)
        text_append(map, sizeof map, "%u %u %u\n", palette->stops[i] >> 16,
                    palette->stops[i] >> 8 & 255, palette->stops[i] & 255);
    return json_string(*palette->name ? palette->name : map);
}

/* One channel of a stop. Stops beyond either end are extrapolated linearly. */
static double channel_at(const struct palette *palette, int stop, int shift)
{
    int end = CLAMP(stop, 0, (int)palette->count - 1), mirrored = 2 * end - stop;
    return 2.0 * (palette->stops[end] >> shift & 255) - (palette->stops[mirrored] >> shift & 255);
}

/* A Catmull-Rom spline: straight lines between the stops would show as bands. */
static double level_at(const struct palette *palette, double place, int shift)
{
    double along = CLAMP(place, 0, 1) * (double)(palette->count - 1);
    int stop = MIN((int)along, (int)palette->count - 2);
    double t = along - stop;
    double a = channel_at(palette, stop - 1, shift), b = channel_at(palette, stop, shift);
    double c = channel_at(palette, stop + 1, shift), d = channel_at(palette, stop + 2, shift);
    double level =
        b + t / 2 * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
    return CLAMP(level, 0, 255) / 255;
}

struct levels palette_levels(const struct palette *palette, double place)
{
    return (struct levels){ level_at(palette, place, 16), level_at(palette, place, 8),
                            level_at(palette, place, 0) };
}

uint32_t palette_colour(const struct palette *palette, double place)
{
    return levels_pixel(palette_levels(palette, place));
}

void palette_as_released(struct palette *palette)
{
    for (size_t i = 0; i < COUNT_OF(palettes); i++) {
        if (strcmp(palette->name, palettes[i].name) == 0)
            *palette = palettes[i];
    }
}

void palette_load(struct queue *queue, const struct palette *palette, struct colormap *colormap)
{
    uint32_t colours[COLORMAP_SIZE];
    for (int i = 0; i < COLORMAP_SIZE; i++)
        colours[i] = palette_colour(palette, i / (COLORMAP_SIZE - 1.0));
    colormap_fill(queue, colormap, colours);
}

bool palette_equal(const struct palette *a, const struct palette *b)
{
    return a->count == b->count && memcmp(a->stops, b->stops, a->count * sizeof *a->stops) == 0;
}
