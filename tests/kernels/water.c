/* The water's kernels, against the functions that define them, run plainly on the host. */
#include "gpu/kernels/water.h"
#include "gpu/kernels/wave.h"
#include "tests/kernels/harness.h"

static float random_float(float low, float high)
{
    return low + (high - low) * (float)random_below(1 << 20) / (1 << 20);
}

/* Four-byte values on the host, and a copy in the back end's memory. */
struct array {
    void *host;
    struct buffer *buffer;
    size_t bytes;
};

static struct array array_of(struct queue *queue, int count, float low, float high)
{
    size_t bytes = (size_t)count * sizeof(float);
    float *values = must(aligned_alloc(16, ROUND_UP(bytes, 16)));
    for (int i = 0; i < count; i++)
        values[i] = random_float(low, high);
    struct array array = { values, must(buffer_create(queue, bytes)), bytes };
    buffer_write(queue, array.buffer, 0, values, bytes);
    return array;
}

static void *address_of(const struct array *array, bool on_host)
{
    return on_host ? array->host : buffer_address(array->buffer);
}

static void *fetch(struct queue *queue, const struct array *array)
{
    void *values = must(malloc(array->bytes));
    buffer_read(queue, array->buffer, 0, values, array->bytes);
    return values;
}

static void arrays_finish(struct array *arrays, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        free(arrays[i].host);
        buffer_destroy(arrays[i].buffer);
    }
}

static const struct size sizes[] = { { 1, 1 }, { 33, 7 }, { 3, 517 }, { 701, 300 } };

/* The heights are the same to the bit, so that the back ends never drift apart. */
static void wave_steps(struct queue *queue)
{
    for (const struct size *size = sizes; size < sizes + COUNT_OF(sizes); size++) {
        int stride = size->width + 2, cells = stride * (size->height + 2);
        struct array arrays[] = { array_of(queue, cells, -3, 3), array_of(queue, cells, -3, 3),
                                  array_of(queue, cells, 7, 8), array_of(queue, cells, 0, 0.5F),
                                  array_of(queue, cells, 0, 1) };
        struct wave_step_pass pass = { .stride = stride, 0.02F, WAVE_SOURCES_MAX };
        for (int i = 0; i < WAVE_SOURCES_MAX; i++)
            pass.sources[i] = (struct wave_source){ random_float(-9, (float)stride + 9),
                                                    random_float(-9, (float)size->height + 9),
                                                    i % 9 ? 0 : 40, random_float(1, 9), 0.3F };
        for (int on_host = 0; on_host < 2; on_host++) {
            pass.previous = address_of(&arrays[0], on_host);
            pass.present = address_of(&arrays[1], on_host);
            pass.next = address_of(&arrays[2], on_host);
            pass.courant_squared = address_of(&arrays[3], on_host);
            pass.retained = address_of(&arrays[4], on_host);
            if (!on_host)
                KERNEL_RUN(wave_step, queue, &pass, size->width, size->height);
        }
        for (int i = 0; i < size->width * size->height; i++)
            wave_step_cell(&pass, i % size->width, i / size->width);
        void *got = fetch(queue, &arrays[2]);
        EXPECT(memcmp(got, pass.next, arrays[2].bytes) == 0, "%dx%d differs", size->width,
               size->height);
        free(got);
        arrays_finish(arrays, COUNT_OF(arrays));
    }
}

/* The rows of a surface for a lattice of this size, with one cell for every four samples. */
static int surface_value_count(struct size size)
{
    return SURFACE_MEMBERS * size.width * (size.height / 4 + 4);
}

static struct surface_rows rows_of(const struct array *array, struct size size, bool on_host)
{
    return (
        struct surface_rows){ address_of(array, on_host), size.width, { 1, 0.25F }, { 1, 0.25F } };
}

/* The slopes are wild, so that rays from far apart meet. A race would lose some of their light. */
static void caustics_keep_all_the_light(struct queue *queue)
{
    enum { REACH = 5, MARGIN = REACH + 2 };
    for (const struct size *size = sizes; size < sizes + COUNT_OF(sizes); size++) {
        int stride = size->width / 2 + 2 * MARGIN,
            texels = stride * (size->height / 2 + 2 * MARGIN);
        struct array arrays[] = { array_of(queue, surface_value_count(*size), -1, 1),
                                  array_of(queue, texels, 0, 0) };
        struct caustic_rays_pass pass = {
            rows_of(&arrays[0], *size, false),
            address_of(&arrays[1], false),
            stride,
            REACH,
            0.5F,
            9,
            REACH,
        };
        KERNEL_RUN(caustic_rays, queue, &pass, size->width, size->height);
        pass.surface = rows_of(&arrays[0], *size, true);
        pass.sums = arrays[1].host;
        for (int i = 0; i < size->width * size->height; i++)
            caustic_rays_cell(&pass, i % size->width, i / size->width);

        uint32_t *got = fetch(queue, &arrays[1]);
        int64_t missing =
            (int64_t)size->width * size->height * CAUSTIC_RAY_STEPS * CAUSTIC_RAY_STEPS;
        for (int i = 0; i < texels; i++) {
            missing -= got[i];
            EXPECT(abs((int)got[i] - (int)pass.sums[i]) <= 2 * CAUSTIC_RAY_STEPS,
                   "texel %d has %u, not %u", i, got[i], pass.sums[i]);
        }
        EXPECT(missing == 0, "%dx%d loses %lld", size->width, size->height, (long long)missing);
        free(got);
        arrays_finish(arrays, COUNT_OF(arrays));
    }
}

static struct water_pass water_pass_of(const struct array *arrays, struct size size, int variant,
                                       bool on_host)
{
    struct floor_image image = { address_of(&arrays[1], on_host), 16, 16, 0, 0, 0.05F };
    return (struct water_pass){
        .surface = rows_of(&arrays[0], size, on_host),
        .lighting = { (float)(variant % 3) / 2, 20, 20, 0.002F, 0.002F, { 0.5F, 0.7F, 1 } },
        .colormap = address_of(&arrays[2], on_host),
        .caustics = image,
        .floor = variant % 2 ? image : (struct floor_image){ 0 },
        .tint = { 0.1F, 0.1F, 0.1F },
        .haze = { 0.01F, 0.02F, 0.03F },
        .refraction = 90,
        .walls = variant < 3 ? NULL : address_of(&arrays[3], on_host),
        .width = size.width,
    };
}

/* The bits of random floats serve as texels. The colormap is one colour, since a height that rounds
 * the other way would pick another entry. */
static void water_pictures(struct queue *queue)
{
    for (int variant = 0; variant < 6; variant++) {
        struct size size = variant % 2 ? (struct size){ 517, 9 } : (struct size){ 33, 70 };
        struct array arrays[] = {
            array_of(queue, surface_value_count(size), -0.5F, 0.5F),
            array_of(queue, 256, 0.1F, 1),
            array_of(queue, COLORMAP_SIZE, 0.3F, 0.3F),
            array_of(queue, size.width * size.height, -1, 1),
        };
        struct fixture fixture = fixture_create(queue, size.width, size.height);
        struct water_pass pass = water_pass_of(arrays, size, variant, false);
        KERNEL_DRAW(water, &pass, &fixture.frame);
        queue_wait(queue);
        pass = water_pass_of(arrays, size, variant, true);
        for (int i = 0; i < size.width * size.height; i++) {
            uint32_t got = fixture.frame.picture.pixels[i];
            uint32_t expected = water_pixel(&pass, i % size.width, i / size.width);
            for (int shift = 0; shift < 32; shift += 8)
                EXPECT(abs((int)(got >> shift & 255) - (int)(expected >> shift & 255)) <= 1,
                       "variant %d, pixel %d: %08x, not %08x", variant, i, got, expected);
        }
        fixture_destroy(&fixture);
        arrays_finish(arrays, COUNT_OF(arrays));
    }
}

const struct check water_checks[] = {
    { "steps of the wave equation", wave_steps },
    { "caustics keep all the light", caustics_keep_all_the_light },
    { "pictures of water", water_pictures },
    { 0 },
};
