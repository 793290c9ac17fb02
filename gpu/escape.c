/* Cuts a fractal into slices, by area and by iterations.
 *
 * The picture is taken a tile at a time. Each pass iterates the tile's unfinished orbits as far as
 * one slice allows, and packs the survivors into a list for the next pass. So no thread runs for
 * long, however high the iteration limit, and none idles beside a slow neighbour for long either.
 */
#include <stdlib.h>

#include "gpu/ops.h"

enum { STEPS_MIN = 2 * ESCAPE_BLOCK };

struct escape {
    struct lane *lane;
    struct escape_pass pass; /* the next one; `count` is 0 once the tile is computed */
    struct orbit *lists[2];
    char *result;
    size_t total_pixels;
    size_t tile_capacity;
    size_t tile_pixels;
    size_t delivered; /* pixels of this tile that are in `result` */
};

size_t escape_value_bytes(enum escape_output output)
{
    static const size_t bytes[] = {
        [ESCAPE_UINT8] = 1, [ESCAPE_UINT16] = 2, [ESCAPE_UINT32] = 4,
        [ESCAPE_LOG] = 8,   [ESCAPE_SMOOTH] = 8, [ESCAPE_PIXELS] = 4,
    };
    return bytes[output];
}

static struct escape_map map_of(const struct fractal *fractal)
{
    return (struct escape_map){
        .power = fractal->power,
        .exponent = (int)fractal->power,
        .whole = fractal->power == trunc(fractal->power),
        .fold = fractal->fold,
        .conjugate = fractal->conjugate,
    };
}

/* Whether an orbit that has left the radius stays outside, given |c| within the radius. */
static bool never_returns(const struct fractal *fractal)
{
    return fractal->radius >= 2 && fractal->power >= 2;
}

/* How many iterations of this fractal fit in a slice. */
static double slice_iterations(const struct backend *backend, const struct fractal *fractal)
{
    struct escape_map map = map_of(fractal);
    double cost = map.exponent == 2 ? 1 : 2;
    if (!escape_is_tuned(map) || !never_returns(fractal))
        cost = map.whole ? 16 : 80;
    return backend->escape_rate * SLICE_SECONDS / cost;
}

static size_t tile_capacity(const struct backend *backend, const struct fractal *fractal)
{
    size_t affordable = (size_t)(slice_iterations(backend, fractal) / STEPS_MIN);
    return MIN(CLAMP(affordable, 1, backend->escape_tile),
               (size_t)fractal->width * (size_t)fractal->height);
}

size_t escape_memory_bytes(const struct backend *backend, const struct fractal *fractal)
{
    return tile_capacity(backend, fractal) *
           (2 * sizeof(struct orbit) + escape_value_bytes(fractal->output));
}

static void start_tile(struct escape *escape, size_t first_pixel)
{
    escape->tile_pixels = MIN(escape->tile_capacity, escape->total_pixels - first_pixel);
    escape->delivered = 0;

    struct escape_pass *pass = &escape->pass;
    pass->first_pixel = (uint32_t)first_pixel;
    pass->count = (uint32_t)escape->tile_pixels;
    pass->orbits = NULL;
    pass->from = 0;
}

struct escape *escape_create(struct lane *lane, const struct fractal *fractal,
                             const struct ramp *ramp, void *result)
{
    struct escape *escape = malloc(sizeof *escape);
    if (!escape)
        return NULL;

    size_t capacity = tile_capacity(lane->backend, fractal);
    bool mandelbrot = fractal->power == 2 && !fractal->fold && !fractal->conjugate &&
                      !fractal->julia && fractal->c_scale.re == 1 && fractal->c_scale.im == 1;
    *escape = (struct escape){
        .lane = lane,
        .result = result,
        .total_pixels = (size_t)fractal->width * (size_t)fractal->height,
        .tile_capacity = capacity,
    };
    escape->pass = (struct escape_pass){
        .fractal = *fractal,
        .map = map_of(fractal),
        .limit = fractal->radius * fractal->radius,
        .never_returns = never_returns(fractal),
        .has_bulbs = mandelbrot && never_returns(fractal),
        .ramp = ramp ? ramp->colours : NULL,
        .values = lane->ops->allocate(lane, capacity * escape_value_bytes(fractal->output), false),
    };
    for (size_t i = 0; i < COUNT_OF(escape->lists); i++)
        escape->lists[i] = lane->ops->allocate(lane, capacity * sizeof(struct orbit), false);
    if (!escape->pass.values || !escape->lists[0] || !escape->lists[1]) {
        escape_destroy(escape);
        return NULL;
    }
    start_tile(escape, 0);
    return escape;
}

void escape_destroy(struct escape *escape)
{
    if (!escape)
        return;
    struct lane *lane = escape->lane;
    lane->ops->release(lane, escape->pass.values);
    lane->ops->release(lane, escape->lists[0]);
    lane->ops->release(lane, escape->lists[1]);
    free(escape);
}

static void iterate(struct escape *escape)
{
    struct lane *lane = escape->lane;
    struct escape_pass *pass = &escape->pass;
    size_t orbits = MAX(pass->count, lane->backend->escape_breadth);
    uint64_t steps = (uint64_t)(slice_iterations(lane->backend, &pass->fractal) / (double)orbits);
    steps = MAX(steps - steps % ESCAPE_BLOCK, STEPS_MIN);

    pass->until = (uint32_t)MIN(pass->from + steps, pass->fractal.iterations);
    pass->survivors = escape->lists[pass->orbits == escape->lists[0]];
    pass->count = lane->ops->escape(lane, pass);
    pass->orbits = pass->survivors;
    pass->from = pass->until;
}

static void deliver(struct escape *escape)
{
    struct lane *lane = escape->lane;
    const struct escape_pass *pass = &escape->pass;
    size_t unit = escape_value_bytes(pass->fractal.output);
    size_t pixels = MIN(escape->tile_pixels - escape->delivered, lane->backend->band_bytes / unit);
    lane->ops->download(lane, escape->result + (pass->first_pixel + escape->delivered) * unit,
                        (const char *)pass->values + escape->delivered * unit, pixels * unit);
    escape->delivered += pixels;
}

double escape_advance(struct escape *escape)
{
    const struct escape_pass *pass = &escape->pass;
    if (pass->count > 0)
        iterate(escape);
    else
        deliver(escape);

    size_t tile_end = pass->first_pixel + escape->tile_pixels;
    if (escape->delivered == escape->tile_pixels) {
        if (tile_end == escape->total_pixels)
            return 1;
        start_tile(escape, tile_end);
        return (double)tile_end / (double)(escape->total_pixels + 1);
    }
    double unfinished = pass->count * (1 - (double)pass->from / pass->fractal.iterations);
    return ((double)tile_end - unfinished) / (double)(escape->total_pixels + 1);
}
