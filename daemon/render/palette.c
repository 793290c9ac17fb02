#include "daemon/render/palette.h"

#include <math.h>
#include <string.h>

#include "common/params/files.h"
#include "common/schema/palettes.h"
#include "daemon/render/formats/formats.h"

static const struct built_in_palette built_ins[] = { BUILT_IN_PALETTES(BUILT_IN_PALETTE_ROW) };

static const char *built_in_name_at(UNUSED const void *context, size_t index)
{
    return index < COUNT_OF(built_ins) ? built_ins[index].name : NULL;
}

static int read_name(const char *text, struct palette *palette, struct error *err)
{
    int index = param_choose(text, built_in_name_at, NULL, err);
    if (index < 0 && strchr(text, ',') && !strchr(text, '.'))
        return FAIL(err, index, "start each colour with #, as in \"#0b1d51,#f2a900,#ffffff\"");
    if (index < 0)
        return file_param_explain(text, index, err);
    palette->name = built_ins[index].name;
    palette->is_spline = true;
    palette->count = BUILT_IN_STOPS;
    memcpy(palette->stops, built_ins[index].stops, sizeof built_ins[index].stops);
    return 0;
}

static int parse_palette(UNUSED const struct param *param, const char *text, void *field,
                         struct error *err)
{
    struct palette *palette = field;
    *palette = (struct palette){ .name = "", .cycle = 1 };
    int r = param_is_file_content(text) ? palette_file_read(text, palette, err)
            : colour_list_is(text)      ? colour_list_read(text, palette, err)
                                        : read_name(text, palette, err);
    if (r < 0)
        return r;
    if (palette->count < 2)
        return FAIL(err, -EINVAL, "a palette needs two colours or more");
    palette->cyclic =
        !palette->is_spline && palette->stops[0] == palette->stops[palette->count - 1];
    return 0;
}

const struct param_type palette_type = { .parse = parse_palette, .info = &palette_type_info };

json_t *palette_describe(const struct palette *palette)
{
    if (palette_is_built_in(palette))
        return json_string(palette->name);
    char *text = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&text, &size);
    if (!file)
        return NULL;
    if (palette->is_spline)
        map_write(palette, file);
    else
        colour_list_write(palette, file);
    json_t *description = fclose(file) == 0 ? json_string(text) : NULL;
    free(text);
    return description;
}

void palette_as_released(struct palette *palette)
{
    static const uint32_t gold[BUILT_IN_STOPS] = { 0x020617, 0x0c2150, 0x24508c, 0x7d8a94,
                                                   0xdba548, 0xf8d98a, 0xfffdf2 };
    if (strcmp(palette->name, "gold") == 0)
        memcpy(palette->stops, gold, sizeof gold);
}

/* One channel of a stop. Stops beyond either end are extrapolated linearly. */
static double channel_at(const struct palette *palette, int stop, int shift)
{
    int end = CLAMP(stop, 0, (int)palette->count - 1), mirrored = 2 * end - stop;
    return 2.0 * (palette->stops[end] >> shift & 255) - (palette->stops[mirrored] >> shift & 255);
}

/* A Catmull-Rom spline: straight lines between the stops would show as bands. */
static double spline_level(const struct palette *palette, double place, int shift)
{
    double along = place * (double)(palette->count - 1);
    int stop = MIN((int)along, (int)palette->count - 2);
    double t = along - stop;
    double a = channel_at(palette, stop - 1, shift), b = channel_at(palette, stop, shift);
    double c = channel_at(palette, stop + 1, shift), d = channel_at(palette, stop + 2, shift);
    double level =
        b + t / 2 * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
    return CLAMP(level, 0, 255) / 255;
}

static struct levels blended_levels(const struct palette *palette, double place)
{
    double position = place * PALETTE_LENGTH;
    size_t low = 0, high = palette->count - 1;
    if (position < palette->positions[low])
        return levels_of_pixel(palette->stops[low]);
    if (position >= palette->positions[high])
        return levels_of_pixel(palette->stops[high]);
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (palette->positions[middle] <= position)
            low = middle;
        else
            high = middle;
    }
    double start = palette->positions[low], end = palette->positions[high];
    return blend_oklab(levels_of_pixel(palette->stops[low]), levels_of_pixel(palette->stops[high]),
                       (position - start) / (end - start));
}

struct levels palette_levels(const struct palette *palette, double place)
{
    place = CLAMP(place, 0, 1) / palette->cycle + palette->offset;
    if (place > 1)
        place = palette->cyclic ? place - floor(place) : fabs(remainder(place, 2));
    if (!palette->is_spline)
        return blended_levels(palette, place);
    return (struct levels){ spline_level(palette, place, 16), spline_level(palette, place, 8),
                            spline_level(palette, place, 0) };
}

uint32_t palette_colour(const struct palette *palette, double place)
{
    return levels_pixel(palette_levels(palette, place));
}

void palette_load(struct queue *queue, const struct palette *palette, struct colormap *colormap)
{
    uint32_t colours[COLORMAP_SIZE];
    for (int i = 0; i < COLORMAP_SIZE; i++)
        colours[i] = palette_colour(palette, i / (COLORMAP_SIZE - 1.0));
    colormap_fill(queue, colormap, colours);
    for (int i = 0; i < COLORMAP_SIZE; i++)
        colours[i] = levels_fine_colour(palette_levels(palette, i / (COLORMAP_SIZE - 1.0)));
    colormap_fill_fine(queue, colormap, colours);
}

bool palette_equal(const struct palette *a, const struct palette *b)
{
    return a->count == b->count && a->is_spline == b->is_spline && a->offset == b->offset &&
           a->cycle == b->cycle && memcmp(a->stops, b->stops, a->count * sizeof *a->stops) == 0 &&
           memcmp(a->positions, b->positions, a->count * sizeof *a->positions) == 0;
}
