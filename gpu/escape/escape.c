/* Cuts a fractal into slices, by area and by iterations.
 *
 * The picture is taken a tile at a time. Each pass iterates the tile's unfinished orbits as far as
 * one slice allows, and packs the survivors into a list for the next pass. So no thread runs for
 * long, however high the iteration limit, and none idles beside a slow neighbour for long either.
 * While the device works on one tile, the host copies the one before into the result.
 *
 * With adaptive samples, a tile first takes one sample a pixel, and so do the rows around it. The
 * pixels that differ from a neighbour then take all their samples, a batch at a time.
 */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/clock.h"
#include "gpu/escape/deep_copy.h"
#include "gpu/escape/pass.h"
#include "gpu/escape/slicer.h"

struct escape {
    struct queue *queue;
    struct deep_copy deep;
    struct escape_pass pass; /* the next pass; `count` is 0 once the tile is computed */
    struct slicer slicer;
    int64_t launch_ns;     /* when the running pass was started */
    double launch_seconds; /* the processor time of starting it, which on the CPU is all of it */
    void *lists[2];
    struct point *points;
    void *samples;  /* the tile's samples, if they have to be resolved into pixels */
    char *tiles[2]; /* the values of this tile and the last, if they go to the host */
    size_t tile_number;

    char *result;
    uint32_t *texture_pixels; /* in place of `result` */
    size_t total_pixels;
    size_t tile_capacity;
    size_t tile_pixels;
    size_t list_capacity; /* the most samples in one pass */
    size_t batch_samples; /* that the present passes began with */

    /* For adaptive samples. */
    int samples_a_side;    /* or 0 */
    uint32_t *contrasting; /* their number, and then the pixels */
    size_t contrasting_count, refined_count;

    /* How much of `result` has its pages, has been copied to the host, and has been computed. */
    size_t prefaulted_bytes, delivered_bytes, computed_bytes;
};

size_t escape_value_bytes(enum escape_output output)
{
    static const size_t bytes[] = {
        [ESCAPE_UINT8] = 1,  [ESCAPE_UINT16] = 2,   [ESCAPE_UINT32] = 4, [ESCAPE_LOG] = 8,
        [ESCAPE_SMOOTH] = 8, [ESCAPE_DISTANCE] = 8, [ESCAPE_PIXELS] = 4,
    };
    return bytes[output];
}

static size_t samples_each(const struct fractal *fractal)
{
    size_t side = (size_t)MAX(fractal->samples, 1);
    return side * side;
}

static bool is_adaptive(const struct fractal *fractal)
{
    return fractal->adaptive && fractal->samples > 1;
}

static size_t tile_capacity(const struct backend *backend, const struct fractal *fractal)
{
    enum { ADAPTIVE_ROWS_MIN = 16 }; /* so that the two rows around a tile add little */
    struct escape_pass pass = escape_pass_for(fractal, NULL);
    size_t samples = slicer_tile_samples(backend, &pass), width = (size_t)fractal->width;
    size_t pixels = is_adaptive(fractal) ? MAX(samples, ADAPTIVE_ROWS_MIN * width)
                                         : samples / samples_each(fractal);
    return CLAMP(pixels, 1, width * (size_t)fractal->height);
}

static size_t list_capacity(const struct fractal *fractal, size_t tile_pixels)
{
    return is_adaptive(fractal)
               ? MAX(tile_pixels + 2 * (size_t)fractal->width, samples_each(fractal))
               : tile_pixels * samples_each(fractal);
}

size_t escape_memory_bytes(const struct backend *backend, const struct fractal *fractal)
{
    size_t sample_bytes =
        2 * orbit_bytes(escape_map_of(fractal)) + 4 * escape_value_bytes(fractal->output);
    size_t bytes = list_capacity(fractal, tile_capacity(backend, fractal)) * sample_bytes;
    if (fractal->points)
        bytes += (size_t)fractal->width * sizeof *fractal->points;
    return bytes;
}

static size_t tile_start(const struct escape *escape)
{
    return escape->tile_number * escape->tile_capacity;
}

static void start_batch(struct escape *escape, size_t pixels)
{
    struct escape_pass *pass = &escape->pass;
    escape->batch_samples = pixels * samples_each(&pass->fractal);
    pass->count = (uint32_t)escape->batch_samples;
    pass->orbits = NULL;
    pass->from = 0;
}

static void start_tile(struct escape *escape, size_t number)
{
    struct escape_pass *pass = &escape->pass;
    escape->tile_number = number;
    size_t first = tile_start(escape),
           around = escape->samples_a_side ? (size_t)pass->fractal.width : 0;
    escape->tile_pixels = MIN(escape->tile_capacity, escape->total_pixels - first);
    if (escape->samples_a_side)
        pass->fractal.samples = 1;
    pass->values = escape->samples ? escape->samples : escape->tiles[number % 2];
    pass->pixels = NULL;
    pass->first_pixel = (uint32_t)(first - MIN(around, first));
    start_batch(escape, MIN(first + escape->tile_pixels + around, escape->total_pixels) -
                            pass->first_pixel);
}

static bool prepare_points(struct escape *escape)
{
    struct queue *queue = escape->queue;
    struct fractal *fractal = &escape->pass.fractal;
    size_t bytes = escape->total_pixels * sizeof *escape->points;
    escape->points = queue->ops->allocate(queue, bytes, false);
    if (escape->points)
        queue->ops->upload(queue, escape->points, fractal->points, bytes);
    fractal->points = escape->points;
    return escape->points != NULL;
}

static bool prepare(struct escape *escape)
{
    struct queue *queue = escape->queue;
    const struct fractal *fractal = &escape->pass.fractal;
    size_t samples = escape->list_capacity, unit = escape_value_bytes(fractal->output);
    bool allocated = true;
    for (size_t i = 0; i < COUNT_OF(escape->lists); i++) {
        allocated &= (escape->lists[i] = queue->ops->allocate(
                          queue, samples * orbit_bytes(escape->pass.map), false)) != NULL;
        if (escape->result)
            allocated &= (escape->tiles[i] = queue->ops->allocate(
                              queue, escape->tile_capacity * unit, false)) != NULL;
    }
    if (fractal->samples > 1 || !escape->result)
        allocated &= (escape->samples = queue->ops->allocate(queue, samples * unit, false)) != NULL;
    if (escape->samples_a_side)
        allocated &= (escape->contrasting = queue->ops->allocate(
                          queue, (1 + escape->tile_capacity) * sizeof(uint32_t), false)) != NULL;
    return allocated && (!fractal->points || prepare_points(escape)) &&
           (!precision_is_deep(fractal->precision) ||
            deep_copy_init(&escape->deep, queue, fractal, &escape->pass.tables));
}

struct escape *escape_create(struct queue *queue, const struct fractal *fractal,
                             const struct colormap *colormap, void *result)
{
    struct escape *escape = malloc(sizeof *escape);
    if (!escape)
        return NULL;
    *escape = (struct escape){
        .queue = queue,
        .pass = escape_pass_for(fractal, colormap),
        .result = result,
        .total_pixels = (size_t)fractal->width * (size_t)fractal->height,
        .tile_capacity = tile_capacity(queue->backend, fractal),
        .samples_a_side = is_adaptive(fractal) ? fractal->samples : 0,
    };
    escape->list_capacity = list_capacity(fractal, escape->tile_capacity);
    escape->slicer = slicer_for(queue, &escape->pass);
    if (!prepare(escape)) {
        escape_destroy(escape);
        return NULL;
    }
    start_tile(escape, 0);
    return escape;
}

struct escape *escape_create_on(struct queue *queue, const struct fractal *fractal,
                                const struct colormap *colormap, struct texture *texture)
{
    struct escape *escape = escape_create(queue, fractal, colormap, NULL);
    struct frame frame = texture_frame(queue, texture, fractal->width, fractal->height);
    if (escape)
        escape->texture_pixels = frame_begin(&frame);
    return escape;
}

void escape_destroy(struct escape *escape)
{
    if (!escape)
        return;
    void *const memories[] = { escape->samples,    escape->tiles[0], escape->tiles[1],
                               escape->lists[0],   escape->lists[1], escape->points,
                               escape->contrasting };
    for (size_t i = 0; i < COUNT_OF(memories); i++)
        escape->queue->ops->release(escape->queue, memories[i]);
    deep_copy_finish(&escape->deep);
    free(escape);
}

/* Faulting in the result's pages can take as long as computing it, so it is done while the device
 * is at work. If the system refuses, the pages are faulted in as they are written. */
static void prefault_result(struct escape *escape, size_t bytes)
{
    char *start = escape->result + escape->prefaulted_bytes;
    size_t into_page = (uintptr_t)start % (size_t)getpagesize();
    madvise(start - into_page, into_page + bytes, MADV_POPULATE_WRITE);
    escape->prefaulted_bytes += bytes;
}

static uint32_t *tile_colours(const struct escape *escape)
{
    return escape->result ? (uint32_t *)(void *)escape->tiles[escape->tile_number % 2]
                          : escape->texture_pixels + tile_start(escape);
}

static void resolve(const struct escape *escape)
{
    const struct escape_pass *pass = &escape->pass;
    size_t each = samples_each(&pass->fractal);
    struct resolve_pass samples = { pass->values, tile_colours(escape), (uint32_t)each,
                                    pass->pixels, (uint32_t)tile_start(escape) };
    KERNEL_RUN(resolve, escape->queue, &samples, (int)(escape->batch_samples / each), 1);
}

static void find_contrasts(struct escape *escape)
{
    struct queue *queue = escape->queue;
    const struct escape_pass *pass = &escape->pass;
    uint32_t count = 0;
    struct contrast_pass contrast = {
        .colours = (const uint32_t *)pass->values + (tile_start(escape) - pass->first_pixel),
        .pixels = tile_colours(escape),
        .list = escape->contrasting + 1,
        .count = escape->contrasting,
        .first_pixel = (uint32_t)tile_start(escape),
        .width = (uint32_t)pass->fractal.width,
        .total = (uint32_t)escape->total_pixels,
    };
    queue->ops->upload(queue, contrast.count, &count, sizeof count);
    KERNEL_RUN(contrast, queue, &contrast, (int)escape->tile_pixels, 1);
    queue->ops->download(queue, &count, contrast.count, sizeof count);
    escape->contrasting_count = count;
    escape->refined_count = 0;
}

/* Turns samples into pixels, and starts the tile's next batch if it has one. */
static void finish_batch(struct escape *escape)
{
    struct escape_pass *pass = &escape->pass;
    if (escape->samples_a_side && !pass->pixels) {
        find_contrasts(escape);
    } else {
        resolve(escape);
        escape->refined_count += escape->batch_samples / samples_each(&pass->fractal);
    }
    if (!escape->samples_a_side)
        return;
    pass->fractal.samples = escape->samples_a_side;
    pass->pixels = escape->contrasting + 1 + escape->refined_count;
    start_batch(escape, MIN(escape->contrasting_count - escape->refined_count,
                            escape->list_capacity / samples_each(&pass->fractal)));
}

/* The share of the tile's work that is done. */
static double tile_progress(const struct escape *escape)
{
    const double first_samples_share = 0.4;
    const struct escape_pass *pass = &escape->pass;
    if (pass->count == 0)
        return 1;
    double batch = 1 - pass->count / (double)escape->batch_samples *
                           (1 - (double)pass->from / pass->fractal.iterations);
    if (!pass->pixels)
        return escape->samples_a_side ? first_samples_share * batch : batch;
    double refined = (double)escape->refined_count +
                     batch * (double)escape->batch_samples / (double)samples_each(&pass->fractal);
    return first_samples_share +
           (1 - first_samples_share) * refined / (double)escape->contrasting_count;
}

static void start_pass(struct escape *escape)
{
    struct queue *queue = escape->queue;
    struct escape_pass *pass = &escape->pass;
    if (pass->count == 0)
        return;
    pass->until = pass->from + slicer_steps(&escape->slicer, pass);
    pass->survivors = escape->lists[pass->orbits == escape->lists[0]];
    escape->launch_ns = monotonic_ns();
    int64_t used_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);
    KERNEL_RUN_CUSTOM(escape, queue, pass);
    escape->launch_seconds = (double)(clock_ns(CLOCK_THREAD_CPUTIME_ID) - used_ns) / NS_PER_S;
}

static void finish_pass(struct escape *escape)
{
    struct escape_pass *pass = &escape->pass;
    int64_t wait_ns = monotonic_ns();
    uint32_t survivors = (uint32_t)escape->queue->ops->take_sum(escape->queue);
    struct pass_time time = { escape->launch_seconds + seconds_since(wait_ns),
                              seconds_since(escape->launch_ns) };
    slicer_record(&escape->slicer, pass, survivors, time);
    pass->count = survivors;
    pass->orbits = pass->survivors;
    /* The orbits of a deep view count their own iterations. */
    pass->from = precision_is_deep(pass->fractal.precision) ? 1 : pass->until;
    if (pass->count == 0 && escape->samples)
        finish_batch(escape);
}

/* Starts the tile's next pass, if it has one. Meanwhile the host prefaults part of this tile's
 * place in the result, and copies part of the previous tile. A part is half a tile at most, since
 * a whole one would take longer than a pass. */
static void work_and_deliver(struct escape *escape)
{
    struct queue *queue = escape->queue;
    size_t unit = escape_value_bytes(escape->pass.fractal.output);
    size_t tile_bytes = escape->tile_capacity * unit;
    size_t part = CLAMP(DIVIDE_UP(tile_bytes, 2), FETCH_BYTES_MAX / 2, FETCH_BYTES_MAX);
    size_t at = escape->delivered_bytes, bytes = MIN(escape->computed_bytes - at, part);
    const void *band = NULL;
    if (bytes > 0) {
        band =
            queue->ops->fetch(queue, escape->tiles[at / tile_bytes % 2] + at % tile_bytes, bytes);
        queue->ops->wait_previous(queue);
    }
    start_pass(escape);
    size_t wanted = (tile_start(escape) + escape->tile_pixels) * unit;
    if (wanted > escape->prefaulted_bytes)
        prefault_result(escape, MIN(wanted - escape->prefaulted_bytes, part));
    if (band) {
        queue->ops->wait_previous(queue);
        memcpy(escape->result + at, band, bytes);
        escape->delivered_bytes += bytes;
    }
}

double escape_advance(struct escape *escape)
{
    const struct escape_pass *pass = &escape->pass;
    if (!deep_copy_advance(&escape->deep))
        return 0;
    if (escape->result)
        work_and_deliver(escape);
    else
        start_pass(escape);
    if (pass->count > 0)
        finish_pass(escape);

    size_t tile_end = tile_start(escape) + escape->tile_pixels;
    double unfinished = (double)escape->tile_pixels * (1 - tile_progress(escape));
    if (pass->count == 0 && escape->delivered_bytes == escape->computed_bytes) {
        escape->computed_bytes =
            escape->result ? tile_end * escape_value_bytes(pass->fractal.output) : 0;
        if (tile_end < escape->total_pixels)
            start_tile(escape, escape->tile_number + 1);
        else if (escape->delivered_bytes == escape->computed_bytes)
            return 1;
    }
    return ((double)tile_end - unfinished) / (double)(escape->total_pixels + 1);
}
