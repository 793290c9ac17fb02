/* Blending over a finished frame: captions, logos and brightness. */
#include <math.h>

#include "gpu/stamp.h"
#include "tests/kernels/harness.h"

/* One pixel in four is opaque, and one in four transparent. */
static uint32_t random_premultiplied(void)
{
    int unlimited = (int)random_below(512) - 128;
    uint32_t alpha = (uint32_t)CLAMP(unlimited, 0, 255), pixel = alpha;
    for (int i = 0; i < 3; i++)
        pixel = pixel << 8 | (random_below(2) ? alpha : random_below(alpha + 1));
    return pixel;
}

/* Starts a kernel that fills the frame with noise, and returns a copy of that. */
static struct picture draw_noise(const struct frame *frame, struct texture *texture)
{
    struct picture noise = picture_allocate(frame->picture.width, frame->picture.height);
    must(noise.pixels);
    for (int i = 0; i < noise.width * noise.height; i++)
        noise.pixels[i] = OPAQUE_BLACK | (random_below(4) ? random_below(1 << 24) : 0xffffff);
    texture_write(frame->queue, texture, &noise);
    layers_draw(&(struct layer){ texture, 1, 1 }, 1, frame);
    return noise;
}

static void expect_blend(uint32_t got, uint32_t under, uint32_t over, double opacity, int index)
{
    double cover = (over >> 24) / 255.0 * opacity;
    double tolerance = cover == 0 || cover == 1 ? 0 : 2;
    EXPECT(got >> 24 == 255, "pixel %d is not opaque", index);
    for (int shift = 0; shift < 24; shift += 8) {
        double level = (under >> shift & 255) * (1 - cover) + (over >> shift & 255) * opacity;
        EXPECT(fabs((got >> shift & 255) - level) <= tolerance, "pixel %d has %u, not %.1f", index,
               got >> shift & 255, level);
    }
}

static void check_stamp(const struct frame *frame, struct rectangle place, double opacity)
{
    struct queue *queue = frame->queue;
    size_t bytes = picture_bytes(place.width, place.height);
    uint32_t *stamp = must(malloc(bytes));
    for (int i = 0; i < place.width * place.height; i++)
        stamp[i] = random_premultiplied();
    struct buffer *buffer = must(buffer_create(queue, bytes));
    buffer_write(queue, buffer, 0, stamp, bytes);

    const struct picture *picture = &frame->picture;
    struct texture *texture = must(texture_create(queue, picture->width, picture->height));
    struct picture noise = draw_noise(frame, texture);
    stamp_draw(buffer, place, opacity, frame);
    queue_wait(queue);
    for (int i = 0; i < noise.width * noise.height; i++) {
        int x = i % noise.width - place.x, y = i / noise.width - place.y;
        bool inside = x >= 0 && x < place.width && y >= 0 && y < place.height;
        expect_blend(picture->pixels[i], noise.pixels[i], inside ? stamp[y * place.width + x] : 0,
                     opacity, i);
    }
    free(noise.pixels);
    texture_destroy(texture);
    buffer_destroy(buffer);
    free(stamp);
}

static struct rectangle random_place(struct size size)
{
    int x = (int)random_below((uint32_t)size.width), y = (int)random_below((uint32_t)size.height);
    return (struct rectangle){ x, y, 1 + (int)random_below((uint32_t)(size.width - x)),
                               1 + (int)random_below((uint32_t)(size.height - y)) };
}

static void any_place(struct queue *queue)
{
    enum { PLACES = 12 };
    static const struct size sizes[] = { { 1, 1 }, { 3, 50 }, { 33, 7 }, { 128, 9 }, { 203, 31 } };
    for (const struct size *size = sizes; size < sizes + COUNT_OF(sizes); size++) {
        struct fixture fixture = fixture_create(queue, size->width, size->height);
        check_stamp(&fixture.frame, (struct rectangle){ 0, 0, size->width, size->height }, 1);
        for (int i = 0; i < PLACES; i++)
            check_stamp(&fixture.frame, random_place(*size), i / (PLACES - 1.0));
        fixture_destroy(&fixture);
    }
}

static void staged_frame(struct queue *queue)
{
    struct fixture fixture = fixture_create(queue, 301, 77);
    struct frame frame = fixture.frame;
    frame.target = unmapped_target(queue, &frame.picture);
    EXPECT(target_is_staged(frame.target), "the target is not staged");
    check_stamp(&frame, (struct rectangle){ 37, 40, 201, 37 }, 0.7);
    target_destroy(frame.target);
    fixture_destroy(&fixture);
}

/* The frame is large enough for the CPU to share it among threads. */
static void dimming(struct queue *queue)
{
    enum { WIDTH = 701, HEIGHT = 203 };
    static const double levels[] = { 1, 0.6, 0 };
    struct fixture fixture = fixture_create(queue, WIDTH, HEIGHT);
    struct texture *texture = must(texture_create(queue, WIDTH, HEIGHT));
    for (size_t level = 0; level < COUNT_OF(levels); level++) {
        struct picture noise = draw_noise(&fixture.frame, texture);
        frame_dim(&fixture.frame, levels[level]);
        queue_wait(queue);
        for (int i = 0; i < WIDTH * HEIGHT; i++)
            expect_blend(fixture.frame.picture.pixels[i], noise.pixels[i], OPAQUE_BLACK,
                         1 - levels[level], i);
        free(noise.pixels);
    }
    texture_destroy(texture);
    fixture_destroy(&fixture);
}

const struct check stamp_checks[] = {
    { "a stamp blends over its place, and changes nothing else", any_place },
    { "a stamp reaches a frame that goes by a staged copy", staged_frame },
    { "dimming scales every level", dimming },
    { 0 },
};
