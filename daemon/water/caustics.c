#include "daemon/water/caustics.h"

#include <stdlib.h>

#define RAYS_A_TEXEL 1.5 /* each way */
#define REACH 0.04
#define TEXELS_MAX 4e6

/* The sun is over the top left, so light and shadows fall this far the other way, for each unit of
 * deflection. With REACH, that stays within the surface's margin. */
#define SLANT_X 0.12
#define SLANT_Y 0.2

enum { ROWS_MIN = 360, ROWS_MAX = 1080, BLUR_ROWS = CAUSTIC_BLUR_RADIUS + 1 };

/* The rays start this many texels beyond the map, and the sums have room for where they land. */
static int ray_margin(const struct caustics *caustics)
{
    return caustics->reach + BLUR_ROWS + 1;
}

static int sums_margin(const struct caustics *caustics)
{
    return ray_margin(caustics) + caustics->reach + 2;
}

static struct caustics sized_for(struct size frame)
{
    double aspect = (double)frame.width / frame.height;
    double rows = MIN(CLAMP(frame.height / 2.0, ROWS_MIN, ROWS_MAX), sqrt(TEXELS_MAX / aspect));
    struct caustics caustics = {
        .map_size = { MAX((int)ceil(rows * aspect), 2), (int)ceil(rows) },
        .reach = (int)(REACH * rows),
        .texel = 1 / rows,
    };
    int rays = 2 * ray_margin(&caustics), sums = 2 * sums_margin(&caustics);
    caustics.ray_count = (struct size){ (int)((caustics.map_size.width + rays) * RAYS_A_TEXEL),
                                        (int)((caustics.map_size.height + rays) * RAYS_A_TEXEL) };
    caustics.sums_size =
        (struct size){ caustics.map_size.width + sums, caustics.map_size.height + sums };
    return caustics;
}

static size_t bytes_of(struct size size)
{
    return picture_bytes(size.width, size.height);
}

size_t caustics_memory_bytes(const struct wave_layout *grid, struct size frame)
{
    struct caustics caustics = sized_for(frame);
    return surface_rows_bytes(grid, caustics.ray_count.width) + 5 * bytes_of(caustics.sums_size);
}

/* The walls' shadows, and a gentle fall of the light away from the sun. */
static bool fill_shade(struct caustics *caustics, struct queue *queue, const struct walls *walls)
{
    struct size size = caustics->map_size;
    float *shade = malloc(bytes_of(size)), *next = shade;
    for (int row = 0; shade && row < size.height; row++) {
        for (int column = 0; column < size.width; column++) {
            double x = (column + 0.5) * caustics->texel, y = (row + 0.5) * caustics->texel;
            double across = x / walls->layout.aspect - 0.4, down = y - 0.3;
            struct place above = { x - SLANT_X * caustics->deflection,
                                   y - SLANT_Y * caustics->deflection };
            *next++ = (float)((1 - walls_blurred_at(walls, above)) *
                              (1.1 - 0.55 * (across * across + down * down)));
        }
    }
    if (shade)
        buffer_write(queue, caustics->shade, 0, shade, bytes_of(size));
    free(shade);
    return next != NULL;
}

bool caustics_init(struct caustics *caustics, struct queue *queue, const struct walls *walls,
                   struct size frame, double deflection)
{
    *caustics = sized_for(frame);
    caustics->deflection = deflection;
    struct size map = caustics->map_size;
    caustics->rays =
        buffer_create(queue, surface_rows_bytes(&walls->layout, caustics->ray_count.width));
    caustics->sums = buffer_create(queue, bytes_of(caustics->sums_size));
    caustics->blurred = buffer_create(queue, picture_bytes(map.width, map.height + 2 * BLUR_ROWS));
    caustics->shade = buffer_create(queue, bytes_of(map));
    caustics->map = buffer_create(queue, bytes_of(map));
    return caustics->rays && caustics->sums && caustics->blurred && caustics->shade &&
           caustics->map && fill_shade(caustics, queue, walls);
}

void caustics_finish(struct caustics *caustics)
{
    buffer_destroy(caustics->rays);
    buffer_destroy(caustics->sums);
    buffer_destroy(caustics->blurred);
    buffer_destroy(caustics->shade);
    buffer_destroy(caustics->map);
}

static void trace_rays(struct caustics *caustics, struct queue *queue,
                       const struct surface *surface)
{
    struct size sums = caustics->sums_size, count = caustics->ray_count;
    struct caustic_clear_pass clear = { buffer_address(caustics->sums), sums.width };
    KERNEL_RUN(caustic_clear, queue, &clear, sums.width, sums.height);

    double first = (0.5 - ray_margin(caustics)) * caustics->texel;
    struct surface_lattice lattice = {
        { first - SLANT_X * caustics->deflection, first - SLANT_Y * caustics->deflection },
        caustics->texel / RAYS_A_TEXEL,
        count.width,
    };
    struct caustic_rays_pass rays = {
        .surface = surface_resample(surface, queue, lattice, caustics->rays),
        .sums = clear.sums,
        .stride = sums.width,
        .origin = (float)(sums_margin(caustics) - ray_margin(caustics)),
        .spacing = (float)(1 / RAYS_A_TEXEL),
        .deflection = (float)(caustics->deflection / caustics->texel),
        .reach = (float)caustics->reach,
    };
    KERNEL_RUN(caustic_rays, queue, &rays, count.width, count.height);
}

struct floor_image caustics_trace(struct caustics *caustics, struct queue *queue,
                                  const struct surface *surface, struct size frame)
{
    trace_rays(caustics, queue, surface);

    struct size size = caustics->map_size;
    int margin = sums_margin(caustics), stride = caustics->sums_size.width;
    struct caustic_rows_pass rows = {
        .sums = (const uint32_t *)buffer_address(caustics->sums) + (margin - BLUR_ROWS) * stride +
                margin,
        .blurred = buffer_address(caustics->blurred),
        .sums_stride = stride,
        .stride = size.width,
        .gain = (float)(CAUSTIC_LEVEL_FLAT / pow(CAUSTIC_RAY_STEPS * RAYS_A_TEXEL, 2)),
    };
    KERNEL_RUN(caustic_rows, queue, &rows, size.width, size.height + 2 * BLUR_ROWS);

    struct caustic_map_pass map = {
        .blurred = rows.blurred,
        .shade = buffer_address(caustics->shade),
        .map = buffer_address(caustics->map),
        .stride = size.width,
        .dispersion = (float)MIN(0.006 * caustics->deflection / caustics->texel, 1),
    };
    KERNEL_RUN(caustic_map, queue, &map, size.width, size.height);

    float scale = (float)(1 / (caustics->texel * frame.height)), first = (scale - 1) / 2;
    return (struct floor_image){ map.map, size.width, size.height, first, first, scale };
}
