/* The ripple, and frames that reach the host by a staged copy. */
#include <math.h>

#include "tests/kernels/harness.h"
#include "tests/kernels/reference.h"

static const struct ripple classic = { .scale = 1, .source_count = 1, .sources = { { 0.5, 0.5 } } };

/* Two colormap entries are a sixteenth of a grey level. */
static void compare(const struct ripple *ripple, const struct picture *picture)
{
    const uint32_t *pixel = picture->pixels;
    for (int y = 0; y < picture->height; y++) {
        for (int x = 0; x < picture->width; x++, pixel++) {
            double height = reference_ripple(ripple, picture->width, picture->height, x, y);
            double expected = (height + 1) / 2 * (COLORMAP_SIZE - 1);
            uint32_t entry = *pixel ^ OPAQUE_BLACK;
            EXPECT(fabs(entry - expected) <= 2, "%dx%d, step %g, at %d,%d: entry %u, not %.1f",
                   picture->width, picture->height, ripple->step, x, y, entry, expected);
        }
    }
}

/* The colormap's entries are their own indices, as opaque pixels, which are not dithered. */
static struct fixture opaque_fixture(struct queue *queue, int width, int height)
{
    struct fixture fixture = fixture_create(queue, width, height);
    uint32_t entries[COLORMAP_SIZE];
    for (uint32_t i = 0; i < COLORMAP_SIZE; i++)
        entries[i] = OPAQUE_BLACK | i;
    colormap_fill(queue, fixture.colormap, entries);
    return fixture;
}

static void draw_and_compare(struct queue *queue, const struct ripple *ripple, int width,
                             int height)
{
    struct fixture fixture = opaque_fixture(queue, width, height);
    ripple_draw(ripple, fixture.colormap, &fixture.frame);
    queue_wait(queue);
    compare(ripple, &fixture.frame.picture);
    fixture_destroy(&fixture);
}

static void awkward_sizes(struct queue *queue)
{
    static const int sizes[][2] = { { 1, 1 },   { 2, 1 },    { 1, 3 },    { 33, 7 },     { 3, 517 },
                                    { 513, 5 }, { 8191, 2 }, { 1, 8192 }, { 1024, 1024 } };
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        struct ripple ripple = classic;
        ripple.step = random_below(1000);
        draw_and_compare(queue, &ripple, sizes[i][0], sizes[i][1]);
    }
}

static void late_steps(struct queue *queue)
{
    static const double steps[] = { 107893685755.5, -107893685755.0, 1e13 };
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        struct ripple ripple = classic;
        ripple.step = steps[i];
        draw_and_compare(queue, &ripple, 97, 61);
    }
}

static void many_sources(struct queue *queue)
{
    for (int count = 1; count <= RIPPLE_SOURCES_MAX; count += 3) {
        struct ripple ripple = { random_below(1000), 0.2 + random_below(50) / 10.0,
                                 .source_count = count };
        for (int i = 0; i < 2 * count; i++)
            ripple.sources[i / 2][i % 2] = random_below(3001) / 1000.0 - 1;
        draw_and_compare(queue, &ripple, 131, 75);
    }
}

static void staged_copy(struct queue *queue)
{
    struct fixture fixture = opaque_fixture(queue, 1501, 803);
    struct frame frame = fixture.frame;
    frame.target = unmapped_target(queue, &frame.picture);
    EXPECT(target_is_staged(frame.target), "the target is not staged");

    ripple_draw(&classic, fixture.colormap, &frame);
    queue_wait(queue);
    compare(&classic, &frame.picture);
    target_destroy(frame.target);
    fixture_destroy(&fixture);
}

const struct check ripple_checks[] = {
    { "ripple at awkward sizes", awkward_sizes },
    { "ripple decades into the clock", late_steps },
    { "ripple from many sources", many_sources },
    { "ripple by a staged copy, where memory cannot be mapped", staged_copy },
    { 0 },
};
