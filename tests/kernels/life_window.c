/* The trails of a window onto an unbounded universe, and the margins of a board. */
#include "gpu/kernel.h"
#include "gpu/kernels/trail_window.h"
#include "gpu/life/life.h"
#include "tests/kernels/harness.h"

enum { WIDTH = 331, HEIGHT = 9, TEXELS = WIDTH * HEIGHT };

/* Most of each row is empty, as in a real universe. */
static void fill_in_patches(void *data, size_t size)
{
    memset(data, 0, TEXELS * size);
    for (int patch = 0; patch < 12; patch++) {
        size_t first = random_below(TEXELS - 40) * size;
        for (size_t i = first; i < first + 40 * size; i++)
            ((uint8_t *)data)[i] = (uint8_t)(random_below(3) ? random_below(256) : 0);
    }
}

static struct trail_window_pass random_pass(void)
{
    const int64_t one = 1 << WINDOW_FRACTION_BITS, steps[] = { one, one, one / 2, 4 * one };
    struct trail_layout layout = { .x.texels = WIDTH,
                                   .y.texels = HEIGHT,
                                   .span = random_below(2) ? SPAN_ONE : 2 * SPAN_ONE };
    return (struct trail_window_pass){
        .update = { .layout = layout,
                    .plain = random_below(4) == 0,
                    .fading = random_below(LEVEL_ONE),
                    .ageing = random_below(LEVEL_ONE),
                    .easing = random_below(LEVEL_ONE),
                    .cooling = random_below(LEVEL_ONE),
                    .flashes_below = random_below(LEVEL_JUST_DEAD) },
        .from = layout,
        .from_x = ((int64_t)random_below(80) - 40) * one + one / 2,
        .from_y = ((int64_t)random_below(5) - 2) * one + one / 2,
        .from_step = steps[random_below(COUNT_OF(steps))],
        .width = WIDTH,
        .height = HEIGHT,
        .x = (int)random_below(80) - 40,
        .y = (int)random_below(5) - 2,
    };
}

static void check_window(struct queue *queue)
{
    static struct {
        struct trail_texel before[TEXELS], after[TEXELS];
        uint8_t brightness[TEXELS];
    } wanted, got;
    struct buffer *buffer = must(buffer_create(queue, sizeof got));
    for (int trial = 0; trial < 40; trial++) {
        fill_in_patches(wanted.before, sizeof *wanted.before);
        fill_in_patches(wanted.brightness, 1);
        buffer_write(queue, buffer, 0, &wanted, sizeof wanted);
        struct trail_window_pass pass = random_pass(), on_host = pass;
        __typeof__(got) *device = buffer_address(buffer);
        pass.from.texels = device->before;
        pass.update.layout.texels = device->after;
        pass.brightness = device->brightness;
        KERNEL_RUN(trail_window, queue, &pass, WIDTH, HEIGHT);
        buffer_read(queue, buffer, 0, &got, sizeof got);

        on_host.from.texels = wanted.before;
        on_host.update.layout.texels = wanted.after;
        on_host.brightness = wanted.brightness;
        for (int i = 0; i < TEXELS; i++)
            trail_window_cell(&on_host, i % WIDTH, i / WIDTH);
        EXPECT(memcmp(got.after, wanted.after, sizeof got.after) == 0, "trial %d differs", trial);
    }
    buffer_destroy(buffer);
}

static void check_margin_of_a_cell(struct queue *queue, struct size size, int x, int y)
{
    struct life *life = must(life_create(queue, size.width, size.height));
    struct buffer *memory = must(buffer_create(queue, life_margin_bytes(size)));
    life_fill_random(queue, life, &(struct life_soup){ .density = 1, .region = { x, y, 1, 1 } });
    for (int sides = 1; sides < 4; sides++) {
        bool across = sides & 1, down = sides & 2;
        int wanted = MIN(across ? MIN(x, size.width - 1 - x) : LIFE_MARGIN_MAX,
                         down ? MIN(y, size.height - 1 - y) : LIFE_MARGIN_MAX);
        int got = life_measure_margin(queue, life, memory, across, down);
        EXPECT(got == MIN(wanted, LIFE_MARGIN_MAX), "%d,%d of %dx%d has a margin of %d, not %d", x,
               y, size.width, size.height, wanted, got);
    }
    buffer_destroy(memory);
    life_destroy(life);
}

static void check_margins(struct queue *queue)
{
    static const struct size sizes[] = { { 1, 1 }, { 33, 7 }, { 2601, 2300 }, { 40, 9000 } };
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        for (int trial = 0; trial < 8; trial++)
            check_margin_of_a_cell(queue, sizes[i], (int)random_below((uint32_t)sizes[i].width),
                                   (int)random_below((uint32_t)sizes[i].height));
}

const struct check life_window_checks[] = {
    { "life window", check_window },
    { "life margins", check_margins },
    { 0 },
};
