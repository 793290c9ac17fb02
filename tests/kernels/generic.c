/* What any scene can build on: buffers, queues, and the generic FRAME and GRID kernels. */
#include "gpu/cpu/cpu.h"
#include "gpu/kernels/layers.h"
#include "gpu/kernels/soup.h"
#include "gpu/life/life.h"
#include "tests/kernels/harness.h"

static void *random_bytes(size_t count)
{
    uint8_t *bytes = must(malloc(count));
    for (size_t i = 0; i < count; i++)
        bytes[i] = (uint8_t)random_below(256);
    return bytes;
}

static void expect_holds(struct queue *queue, const struct buffer *buffer, size_t offset,
                         const void *expected, size_t bytes)
{
    void *got = guarded_create(bytes);
    buffer_read(queue, buffer, offset, got, bytes);
    EXPECT(memcmp(got, expected, bytes) == 0, "the %zu bytes from %zu differ", bytes, offset);
    guarded_destroy(got, bytes);
}

/* The largest size takes more than one copy through CUDA's page-locked memory. */
static void buffers(struct queue *queue)
{
    enum { BEFORE = 5, AFTER = 3 };
    static const size_t sizes[] = { 1, 4099, FETCH_BYTES_MAX + 7 };
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        size_t bytes = sizes[i];
        uint8_t *noise = random_bytes(bytes), zeros[BEFORE] = { 0 };
        struct buffer *buffer = must(buffer_create(queue, BEFORE + bytes + AFTER));
        buffer_write(queue, buffer, BEFORE, noise, bytes);
        expect_holds(queue, buffer, 0, zeros, BEFORE);
        expect_holds(queue, buffer, BEFORE, noise, bytes);
        expect_holds(queue, buffer, BEFORE + bytes, zeros, AFTER);
        buffer_destroy(buffer);
        free(noise);
    }
}

/* On the CPU, the larger grids are cut into tasks that begin and end within rows. */
static const struct size grids[] = { { 1, 1 },     { 33, 7 },    { 1, 40000 },
                                     { 40001, 1 }, { 1001, 77 }, { 0, 3 } };

/* A soup of density 1 sets one word for each cell of the grid. Its region is larger than the grid,
 * so a cell that is run outside the grid shows in the margin. */
static void grid_extent(struct queue *queue)
{
    for (const struct size *grid = grids; grid < grids + COUNT_OF(grids); grid++) {
        int stride = grid->width + 2, rows = grid->height + 2;
        size_t bytes = (size_t)stride * (size_t)rows * sizeof(uint32_t);
        struct buffer *buffer = must(buffer_create(queue, bytes));
        struct fill_random_pass pass = {
            .board = { .alive = buffer_address(buffer) },
            .words = stride,
            .region = { 32, 1, 32 * stride, rows },
            .density = 1 << SOUP_DENSITY_BITS,
        };
        KERNEL_RUN(fill_random, queue, &pass, grid->width, grid->height);

        uint32_t *expected = must(calloc(1, bytes));
        for (int y = 1; y <= grid->height; y++)
            memset(&expected[y * stride + 1], 0xff, (size_t)grid->width * sizeof *expected);
        expect_holds(queue, buffer, 0, expected, bytes);
        free(expected);
        buffer_destroy(buffer);
    }
}

/* The layers kernel, given one layer at its own size, shows a buffer as it stands. */
static void frame_from_buffer(struct queue *queue)
{
    enum { WIDTH = 1001, HEIGHT = 77 };
    size_t bytes = picture_bytes(WIDTH, HEIGHT);
    uint32_t *noise = random_bytes(bytes);
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        noise[i] |= OPAQUE_BLACK;
    struct buffer *buffer = must(buffer_create(queue, bytes));
    buffer_write(queue, buffer, 0, noise, bytes);

    struct fixture fixture = fixture_create(queue, WIDTH, HEIGHT);
    struct layers_pass pass = {
        .sources = { { buffer_address(buffer), { 0, 1, WIDTH }, { 0, 1, HEIGHT }, WEIGHT_ONE } },
        .count = 1,
    };
    KERNEL_DRAW(layers, &pass, &fixture.frame);
    queue_wait(queue);
    EXPECT(memcmp(fixture.frame.picture.pixels, noise, bytes) == 0, "the frame differs");
    fixture_destroy(&fixture);
    buffer_destroy(buffer);
    free(noise);
}

/* On the CPU, the tuned kernels are switched off, so that the generic loops run the same per-pixel
 * functions as the GPU does. */
static void generic_frames(struct queue *queue)
{
    struct queue *plain = must(queue_create(queue->backend, QUEUE_FRAMES));
    struct cpu_kernel kernels[KERNEL_COUNT];
    if (plain->ops == &cpu_ops) {
        memcpy(kernels, cpu_queue(plain)->kernels, sizeof kernels);
        for (int i = 0; i < KERNEL_COUNT; i++)
            kernels[i].tuned = kernels[i].generic ? NULL : kernels[i].tuned;
        cpu_queue(plain)->kernels = kernels;
    }

    frame_from_buffer(plain);
    static const struct check *const painters[] = { ripple_checks, trail_checks, picture_checks,
                                                    stamp_checks, life_table_checks };
    for (size_t i = 0; i < COUNT_OF(painters); i++)
        for (const struct check *check = painters[i]; check->name; check++)
            check->run(plain);
    queue_destroy(plain);
}

/* As in the daemon: objects are made and destroyed on one queue, and used on another. */
static void two_queues(struct queue *queue)
{
    enum { SIDE = 32 };
    struct queue *setup = must(queue_create(queue->backend, QUEUE_SETUP));
    struct life_framing framing = { SIDE, SIDE, 1, SIDE / 2.0, SIDE / 2.0, .torus = true };
    struct life *life = must(life_create(setup, SIDE, SIDE));
    struct life_view *view = must(life_view_create(setup, life, &framing));
    struct fixture fixture = fixture_create(setup, SIDE, SIDE);
    life_write_rows(setup, life, 0, 2, 1, (const uint8_t[4]){ 0x0e }); /* a blinker, lying flat */
    queue_wait(setup);

    fixture.frame.queue = queue;
    life_advance(queue, life, 1);
    life_view_draw(view, 0, 0, fixture.colormap, &fixture.frame);
    EXPECT(life_population(queue, life, 0, SIDE) == 3, "the blinker has lost or gained cells");
    queue_wait(queue);
    for (int i = 0; i < SIDE * SIDE; i++) {
        bool upright = i % SIDE == 2 && i / SIDE >= 1 && i / SIDE <= 3;
        EXPECT((fixture.frame.picture.pixels[i] != 0) == upright, "pixel %d is wrong", i);
    }

    life_destroy(life); /* before the objects that refer to it */
    life_view_destroy(view);
    fixture_destroy(&fixture);
    queue_destroy(setup);
}

static void colormap_limits(UNUSED struct queue *queue)
{
    static const uint32_t colours[COLORMAP_SIZE] = { 1, 2, [COLORMAP_SIZE - 1] = 3 };
    EXPECT(colormap_at(colours, -1) == 1 && colormap_at(colours, 1) == 2 &&
               colormap_at(colours, COLORMAP_SIZE) == 3,
           "a look-up gave the wrong entry");
}

static void pending_waits(struct queue *queue)
{
    uint64_t waits[2];
    for (size_t i = 0; i < COUNT_OF(waits); i++) {
        queue_wait(queue);
        EXPECT(queue_pending_wait(queue) == 0, "a wait is pending after it has ended");
        queue_mark_wait_begin(queue);
        waits[i] = queue_pending_wait(queue);
        queue_mark_wait_end(queue);
    }
    EXPECT(waits[0] && waits[1] && waits[0] != waits[1], "two waits cannot be told apart");
}

const struct check generic_checks[] = {
    { "buffers start as zeros and keep what is written", buffers },
    { "a grid kernel runs for each cell and no other", grid_extent },
    { "generic kernels paint the right frames", generic_frames },
    { "objects are made on one queue and used on another", two_queues },
    { "a colormap look-up stops at both ends", colormap_limits },
    { "each wait for the device has its own number", pending_waits },
    { 0 },
};
