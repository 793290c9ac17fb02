#include "daemon/water/walls.h"

#include <stdlib.h>

#define WALL_COVERAGE 0.4 /* a cell that is covered more than this is a wall */
#define BEVEL 0.003       /* the width of the walls' rounded edges */

/* Reading the picture */

enum { BACKGROUND_NOISE = 24 }; /* levels by which a scanned or compressed background may vary */

static int colour_distance(uint32_t a, uint32_t b)
{
    int distance = 0;
    for (int shift = 0; shift < 24; shift += 8)
        distance = MAX(distance, abs((int)(a >> shift & 255) - (int)(b >> shift & 255)));
    return distance;
}

/* The colour of whichever corner is most like the rest of the picture's rim. */
static uint32_t background_of(const struct image *image)
{
    const uint32_t *top = image_pixels(image);
    size_t width = (size_t)image->width, last = width - 1, height = (size_t)image->height;
    const uint32_t *bottom = top + (height - 1) * width;
    const uint32_t corners[] = { top[0], top[last], bottom[0], bottom[last] };
    uint32_t background = 0;
    int64_t least = INT64_MAX;
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        int64_t unlike = 0;
        for (size_t x = 0; x < width; x++)
            unlike += colour_distance(corners[i], top[x]) + colour_distance(corners[i], bottom[x]);
        for (const uint32_t *row = top; row <= bottom; row += width)
            unlike += colour_distance(corners[i], row[0]) + colour_distance(corners[i], row[last]);
        if (unlike < least) {
            least = unlike;
            background = corners[i];
        }
    }
    return background;
}

/* A pixel at a shape's edge is partly background. Its opacity is its distance from the background's
 * colour, as a share of the greatest distance around it. */
static double opacity_at(const uint8_t *distances, struct size size, int x, int y)
{
    int own = distances[y * size.width + x], greatest = 0;
    if (own <= BACKGROUND_NOISE)
        return 0;
    for (int row = MAX(y - 1, 0); row < MIN(y + 2, size.height); row++)
        for (int column = MAX(x - 1, 0); column < MIN(x + 2, size.width); column++)
            greatest = MAX(greatest, distances[row * size.width + column]);
    return (double)own / greatest;
}

/* The background is also taken out of the colours at the edges, so that shapes have no fringe. */
static int remove_background(struct image *image, struct error *err)
{
    struct size size = { image->width, image->height };
    uint32_t *pixels = image_pixels(image), background = background_of(image);
    struct bytes scratch = { 0 };
    uint8_t *distances =
        (uint8_t *)bytes_extend(&scratch, (size_t)size.width * (size_t)size.height);
    if (!distances)
        return FAIL_MEMORY(err);
    for (size_t i = 0; i < scratch.size; i++)
        distances[i] = (uint8_t)colour_distance(pixels[i], background);
    for (int y = 0; y < size.height; y++) {
        for (int x = 0; x < size.width; x++, pixels++) {
            double opacity = opacity_at(distances, size, x, y);
            struct rgba seen = rgba_of(*pixels, 1), behind = rgba_of(background, 1 - opacity);
            *pixels = rgba_pixel((struct rgba){ seen.red - behind.red, seen.green - behind.green,
                                                seen.blue - behind.blue, opacity });
        }
    }
    bytes_finish(&scratch);
    return 0;
}

static int parse_walls(UNUSED const struct param *param, const char *text, void *field,
                       struct error *err)
{
    struct image *image = field;
    int r = image_decode(image, text, err);
    if (r < 0)
        return r;
    for (size_t i = 0; i < (size_t)image->width * (size_t)image->height; i++)
        if (image_pixels(image)[i] >> 24 < 128)
            return 0;
    return remove_background(image, err);
}

static void finish_walls(void *field)
{
    image_finish(field);
}

const struct param_type walls_type = { parse_walls, finish_walls, .info = &image_type_info };

/* Sampling. Each function describes the square of a given side around a place. */

static double shape_coverage(const struct walls *walls, shape_distance shape, struct place place,
                             double side)
{
    double aspect = walls->layout.aspect;
    double coverage = shape ? 0.5 - shape(place.x - aspect / 2, place.y - 0.5, aspect) / side : 0;
    return CLAMP(coverage, 0, 1);
}

/* The picture is as large as fits in the frame. A wall that meets the frame's edge goes on through
 * the border, so that no wave gets round it. */
static struct rgba picture_at(const struct walls *walls, struct place place, double side)
{
    const struct image *picture = walls->picture;
    double aspect = walls->layout.aspect, scale = MAX(picture->width / aspect, picture->height);
    double x = (CLAMP(place.x, 0, aspect) - aspect / 2) * scale;
    double y = (CLAMP(place.y, 0, 1) - 0.5) * scale;
    if (picture->width == 0 || 2 * fabs(x) > picture->width + 1 ||
        2 * fabs(y) > picture->height + 1)
        return (struct rgba){ 0 };
    return image_average(picture, x + picture->width / 2.0, y + picture->height / 2.0,
                         side * scale);
}

static struct rgba wall_at(const struct walls *walls, struct place place, double side,
                           uint32_t colour)
{
    return rgba_over(picture_at(walls, place, side),
                     rgba_of(colour, shape_coverage(walls, walls->tank->walls, place, side)));
}

double walls_blurred_at(const struct walls *walls, struct place place)
{
    if (!walls->blurred)
        return 0;
    const struct wave_layout *layout = &walls->layout;
    double x = wave_layout_cell(layout, place.x), y = wave_layout_cell(layout, place.y);
    const float *top = &walls->blurred[(size_t)y * (size_t)layout->width + (size_t)x];
    const float *bottom = top + layout->width;
    float right = (float)(x - (int)x), down = (float)(y - (int)y);
    return lerp(lerp(top[0], top[1], right), lerp(bottom[0], bottom[1], right), down);
}

/* The grid */

/* One pass of a 1 2 1 filter, between values that are `step` apart. */
static void blur(float *to, const float *from, size_t count, size_t step)
{
    for (size_t i = 0; i < count; i++)
        to[i] =
            (from[i < step ? i : i - step] + 2 * from[i] + from[i + step < count ? i + step : i]) /
            4;
}

bool walls_init(struct walls *walls, const struct wave_layout *layout, const struct tank *tank,
                const struct image *picture)
{
    *walls = (struct walls){ *layout, tank, picture, NULL, NULL };
    if (!walls_exist(tank, picture))
        return true;
    size_t cells = wave_layout_cells(layout), at = 0;
    walls->speeds = malloc(cells * sizeof(float));
    walls->blurred = calloc(cells, sizeof(float));
    float *across = malloc(cells * sizeof(float));
    bool allocated = walls->speeds && walls->blurred && across;

    double side = 1.0 / layout->per_height;
    for (int y = 0; allocated && y < layout->height; y++) {
        for (int x = 0; x < layout->width; x++, at++) {
            struct place place = { wave_layout_place(layout, x), wave_layout_place(layout, y) };
            double coverage = wall_at(walls, place, side, 0).opacity;
            /* A shelf's edge slopes over a few cells, so that it reflects less. */
            double shallow = shape_coverage(walls, tank->shallows, place, 5 * side);
            walls->blurred[at] = (float)coverage;
            walls->speeds[at] =
                coverage > WALL_COVERAGE ? 0 : lerp(1, SHALLOW_SPEED, (float)shallow);
        }
    }
    for (int pass = 0; allocated && pass < 3; pass++) {
        blur(across, walls->blurred, cells, 1);
        blur(walls->blurred, across, cells, (size_t)layout->width);
    }
    free(across);
    return allocated;
}

void walls_finish(struct walls *walls)
{
    free(walls->speeds);
    free(walls->blurred);
}

/* Painting */

/* Lightens the edges that face the sun, and darkens the others. */
static struct rgba bevelled(const struct walls *walls, struct rgba wall, struct place place)
{
    double rise =
        walls_blurred_at(walls, (struct place){ place.x + 0.6 * BEVEL, place.y + BEVEL }) -
        walls_blurred_at(walls, (struct place){ place.x - 0.6 * BEVEL, place.y - BEVEL });
    double share = 0.8 * fabs(rise), white = rise > 0 ? share * wall.opacity : 0;
    return (struct rgba){ wall.red * (1 - share) + white, wall.green * (1 - share) + white,
                          wall.blue * (1 - share) + white, wall.opacity };
}

/* Shallows are a sheet of glass with a bright rim. */
static struct rgba shallows_at(const struct walls *walls, struct place place, double side,
                               uint32_t colour)
{
    double edge = shape_coverage(walls, walls->tank->shallows, place, MAX(2 * side, 0.005));
    return rgba_of(colour, 0.16 * edge + 2 * edge * (1 - edge));
}

void walls_paint(const struct walls *walls, const struct palette *palette,
                 const struct picture *overlay)
{
    uint32_t colour =
        rgba_pixel(rgba_over(rgba_of(palette_colour(palette, 0.8), 0.15), rgba_of(0xe4e0dc, 1)));
    uint32_t glass = palette_colour(palette, 0.75), *pixel = overlay->pixels;
    double side = 1.0 / overlay->height;
    for (int y = 0; y < overlay->height; y++) {
        for (int x = 0; x < overlay->width; x++) {
            struct place place = { (x + 0.5) * side, (y + 0.5) * side };
            struct rgba paint = shallows_at(walls, place, side, glass);
            double near = walls_blurred_at(walls, place);
            if (near > 0)
                paint = rgba_over(bevelled(walls, wall_at(walls, place, side, colour), place),
                                  rgba_over(rgba_of(0, MIN(near, 0.5)), paint));
            *pixel++ = paint.opacity > 0 ? rgba_pixel(paint) : 0;
        }
    }
}
