/* Layers, the live Julia set and posters. */
#include <math.h>

#include "gpu/kernels/julia.h"
#include "tests/kernels/harness.h"

static const int sizes[][2] = { { 1, 1 }, { 33, 7 }, { 3, 130 }, { 517, 41 } };

static struct texture *noise_on(struct queue *queue, struct picture *picture, int width, int height)
{
    *picture = picture_allocate(width, height);
    must(picture->pixels);
    for (int i = 0; i < width * height; i++)
        picture->pixels[i] = OPAQUE_BLACK | random_below(1 << 24);
    struct texture *texture = must(texture_create(queue, width, height));
    texture_write(queue, texture, picture);
    return texture;
}

static void copies(struct queue *queue)
{
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        struct picture noise;
        struct fixture fixture = fixture_create(queue, sizes[i][0], sizes[i][1]);
        struct texture *texture = noise_on(queue, &noise, sizes[i][0], sizes[i][1]);
        /* The hidden layer and the transparent one have no texture to read. */
        const struct layer layers[] = { { NULL, 2, 1 }, { texture, 1, 1 }, { NULL, 1, 0 } };
        layers_draw(layers, COUNT_OF(layers), &fixture.frame);
        queue_wait(queue);
        EXPECT(memcmp(fixture.frame.picture.pixels, noise.pixels,
                      picture_bytes(noise.width, noise.height)) == 0,
               "%dx%d differs", noise.width, noise.height);
        size_t bytes = picture_bytes(noise.width, noise.height);
        uint32_t *read = guarded_create(bytes);
        texture_read(queue, texture, read);
        EXPECT(memcmp(read, noise.pixels, bytes) == 0, "%dx%d reads back otherwise", noise.width,
               noise.height);
        guarded_destroy(read, bytes);
        texture_destroy(texture);
        free(noise.pixels);
        fixture_destroy(&fixture);
    }
}

/* One channel, between the four pixels around a place given as fractions of the frame. */
static double level_at(const struct picture *picture, struct crop crop, double across, double down,
                       int shift)
{
    double x =
        CLAMP(((across - 0.5) * crop.width + crop.x) * picture->width - 0.5, 0, picture->width - 1);
    double y = CLAMP(((down - 0.5) * crop.height + crop.y) * picture->height - 0.5, 0,
                     picture->height - 1);
    double level = 0;
    for (int row = (int)y; row <= ceil(y); row++)
        for (int column = (int)x; column <= ceil(x); column++)
            level += (1 - fabs(x - column)) * (1 - fabs(y - row)) *
                     (picture->pixels[row * picture->width + column] >> shift & 255);
    return level;
}

static void blends(struct queue *queue)
{
    for (size_t i = 0; i < LAYERS_MAX * COUNT_OF(sizes); i++) {
        int width = sizes[i / LAYERS_MAX][0], height = sizes[i / LAYERS_MAX][1];
        int count = 1 + (int)(i % LAYERS_MAX);
        struct fixture fixture = fixture_create(queue, width, height);
        struct picture noise[LAYERS_MAX];
        struct texture *textures[LAYERS_MAX];
        struct layer layers[LAYERS_MAX];
        for (int n = 0; n < count; n++) {
            textures[n] = noise_on(queue, &noise[n], 1 + (int)random_below(2 * (uint32_t)width),
                                   1 + (int)random_below(2 * (uint32_t)height));
            layers[n] = (struct layer){ textures[n], 1 + random_below(300) / 100.0, 0 };
            layers[n].opacity = random_below(101) / 100.0;
        }
        layers_draw(layers, count, &fixture.frame);
        queue_wait(queue);
        for (int at = 0; at < 3 * width * height; at++) {
            int pixel = at / 3, shift = at % 3 * 8, row = pixel / width;
            double across = (pixel % width + 0.5) / width, down = (row + 0.5) / height;
            double expected = level_at(&noise[0], layer_crop(&layers[0]), across, down, shift);
            for (int n = 1; n < count; n++)
                expected +=
                    layers[n].opacity *
                    (level_at(&noise[n], layer_crop(&layers[n]), across, down, shift) - expected);
            uint32_t got = fixture.frame.picture.pixels[pixel] >> shift & 255;
            EXPECT(fabs(got - expected) <= 3.5, "%dx%d: level %u, not %.1f", width, height, got,
                   expected);
        }
        for (int n = 0; n < count; n++) {
            texture_destroy(textures[n]);
            free(noise[n].pixels);
        }
        fixture_destroy(&fixture);
    }
}

static double warped_level(const struct picture *noise, const struct layer *layer, struct matrix m,
                           const struct picture *frame, int pixel, int shift)
{
    int column = pixel % frame->width, row = pixel / frame->width;
    double right = column + 0.5 - frame->width / 2.0, up = frame->height / 2.0 - row - 0.5;
    return level_at(noise, layer_crop(layer), 0.5 + (m.xx * right + m.xy * up) / frame->width,
                    0.5 - (m.yx * right + m.yy * up) / frame->height, shift);
}

static void warps(struct queue *queue)
{
    const struct matrix transforms[] = { { 1.2, 0.1, -0.3, 0.8 }, { 0.9, -0.2, 0.05, 1.1 } };
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        int width = sizes[i][0], height = sizes[i][1];
        struct fixture fixture = fixture_create(queue, width, height);
        const struct picture *frame = &fixture.frame.picture;
        struct picture noise[2];
        struct texture *lower = noise_on(queue, &noise[0], 2 * width, 2 * height);
        struct texture *upper = noise_on(queue, &noise[1], width + 1, height);
        const struct layer layers[] = { { lower, 1.7, 0 }, { upper, 1.2, 0.25 } };
        warp_draw(layers, transforms, &fixture.frame);
        queue_wait(queue);
        for (int at = 0; at < 3 * width * height; at++) {
            int pixel = at / 3, shift = at % 3 * 8;
            double expected =
                0.75 * warped_level(&noise[0], &layers[0], transforms[0], frame, pixel, shift) +
                0.25 * warped_level(&noise[1], &layers[1], transforms[1], frame, pixel, shift);
            uint32_t got = frame->pixels[pixel] >> shift & 255;
            EXPECT(fabs(got - expected) <= 3.5, "%dx%d: level %u, not %.1f", width, height, got,
                   expected);
        }
        texture_destroy(lower);
        texture_destroy(upper);
        free(noise[0].pixels);
        free(noise[1].pixels);
        fixture_destroy(&fixture);
    }
}

/* How much of a layer shows at a pixel, along one axis: it fades in over 6 % of the frame. */
static double edge_share(int pixel, int length, double middle, double size)
{
    double first = round(CLAMP(0.5 - middle / size, 0, 1) * length);
    double end = round(CLAMP(0.5 + (1 - middle) / size, 0, 1) * length);
    double feather = floor(0.06 * length);
    double rising = (pixel + 1 - first) / (1 + MIN(first, feather));
    double falling = (end - pixel) / (1 + MIN(length - end, feather));
    return CLAMP(MIN(rising, falling), 0, 1);
}

static double reprojected_level(const struct cropped_layer *layers, const struct picture *noise,
                                int count, const struct picture *frame, int pixel, int shift)
{
    int x = pixel % frame->width, y = pixel / frame->width;
    double across = (x + 0.5) / frame->width, down = (y + 0.5) / frame->height;
    double level = level_at(&noise[0], layers[0].crop, across, down, shift);
    for (int n = 1; n < count; n++) {
        struct crop crop = layers[n].crop;
        level += layers[n].opacity * edge_share(x, frame->width, crop.x, crop.width) *
                 edge_share(y, frame->height, crop.y, crop.height) *
                 (level_at(&noise[n], crop, across, down, shift) - level);
    }
    return level;
}

static double random_between(double low, double high)
{
    return low + (high - low) * random_below(1 << 20) / (1 << 20);
}

static void reprojects(struct queue *queue)
{
    for (size_t i = 0; i < CROPPED_LAYERS_MAX * COUNT_OF(sizes); i++) {
        const int *size = sizes[i / CROPPED_LAYERS_MAX];
        int count = 1 + (int)(i % CROPPED_LAYERS_MAX);
        struct fixture fixture = fixture_create(queue, size[0], size[1]);
        const struct picture *frame = &fixture.frame.picture;
        struct picture noise[CROPPED_LAYERS_MAX];
        struct texture *textures[CROPPED_LAYERS_MAX];
        struct cropped_layer layers[CROPPED_LAYERS_MAX];
        for (int n = 0; n < count; n++) {
            textures[n] = noise_on(queue, &noise[n], 1 + (int)random_below(2 * (uint32_t)size[0]),
                                   1 + (int)random_below(2 * (uint32_t)size[1]));
            struct crop crop = { random_between(-0.3, 1.3), random_between(-0.3, 1.3),
                                 random_between(0.05, 3), random_between(0.05, 3) };
            layers[n] = (struct cropped_layer){ textures[n], crop, random_below(5) / 4.0 };
        }
        reproject_draw(layers, count, 1, &fixture.frame);
        queue_wait(queue);
        for (int at = 0; at < 3 * size[0] * size[1]; at++) {
            double expected = reprojected_level(layers, noise, count, frame, at / 3, at % 3 * 8);
            uint32_t got = frame->pixels[at / 3] >> at % 3 * 8 & 255;
            EXPECT(fabs(got - expected) <= 6, "%dx%d, %d layers: level %u, not %.1f", size[0],
                   size[1], count, got, expected);
        }
        for (int n = 0; n < count; n++) {
            texture_destroy(textures[n]);
            free(noise[n].pixels);
        }
        fixture_destroy(&fixture);
    }
}

/* The layers below and above are as far out of view as a crop can be. */
static void reprojects_exactly_and_dims(struct queue *queue)
{
    struct picture noise;
    struct fixture fixture = fixture_create(queue, 517, 41);
    const uint32_t *pixels = fixture.frame.picture.pixels;
    struct texture *texture = noise_on(queue, &noise, 517, 41);
    const struct cropped_layer layers[] = {
        { texture, { INFINITY, -1e300, 1e300, 0 }, 1 },
        { texture, { 0.5, 0.5, 1, 1 }, 1 },
        { texture, { -INFINITY, 0.5, 1e-300, 1 }, 1 },
    };
    reproject_draw(layers, 1, 1, &fixture.frame);
    reproject_draw(layers, COUNT_OF(layers), 1, &fixture.frame);
    queue_wait(queue);
    EXPECT(memcmp(pixels, noise.pixels, picture_bytes(517, 41)) == 0, "the copy differs");

    reproject_draw(layers, COUNT_OF(layers), 0.25, &fixture.frame);
    queue_wait(queue);
    for (int i = 0; i < 517 * 41; i++) {
        uint32_t red = noise.pixels[i] >> 16 & 255, green = noise.pixels[i] >> 8 & 255;
        double level = MAX(MAX(red, green), (noise.pixels[i] & 255) / 2.0);
        double expected = red / (1 + 3 * level / 255);
        EXPECT(fabs((pixels[i] >> 16 & 255) - expected) <= 2, "%08x is dimmed to %08x",
               noise.pixels[i], pixels[i]);
    }
    texture_destroy(texture);
    free(noise.pixels);
    fixture_destroy(&fixture);
}

/* The live set is drawn by code of its own, and must look as a picture of it does. The colormap is
 * a ramp of blue. An upright frame has the set on its side, so it is left out. */
static void julia_like_a_picture(struct queue *queue)
{
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        int width = MAX(sizes[i][0], sizes[i][1]), height = MIN(sizes[i][0], sizes[i][1]);
        struct fixture fixture = fixture_create(queue, width, height);
        uint32_t ramp[COLORMAP_SIZE], *expected = must(malloc(picture_bytes(width, height)));
        for (uint32_t entry = 0; entry < COLORMAP_SIZE; entry++)
            ramp[entry] = OPAQUE_BLACK | entry * 256 / COLORMAP_SIZE;
        colormap_fill(queue, fixture.colormap, ramp);
        struct fractal fractal = {
            .power = 2,
            .julia = true,
            .constant = { 0.1, 0.9 },
            .radius = 2,
            .iterations = JULIA_ITERATIONS,
            .width = width,
            .height = height,
            .pitch = { 1.5 / height, 1.5 / height },
            .output = ESCAPE_PIXELS,
            .colouring = COLOURING_DISTANCE,
            .look = { .light = 1 },
        };
        struct escape *escape = must(escape_create(queue, &fractal, fixture.colormap, expected));
        while (escape_advance(escape) < 1)
            continue;
        escape_destroy(escape);
        julia_draw(fractal.constant, 1.5, &fractal.look, fixture.colormap, &fixture.frame);
        queue_wait(queue);

        int wrong = 0;
        for (int at = 0; at < width * height; at++)
            wrong +=
                abs((int)(fixture.frame.picture.pixels[at] & 255) - (int)(expected[at] & 255)) > 6;
        EXPECT(wrong <= 1 + width * height / 50, "at %dx%d, %d pixels differ", width, height,
               wrong);
        free(expected);
        fixture_destroy(&fixture);
    }
}

/* The 81 dots within a radius of 5 are lit, and a sprite covers what its coverage says. */
static void posters(struct queue *queue)
{
    enum { WIDTH = 203, HEIGHT = 161, SIDE = 20 };
    const uint32_t white = 0xffffffff, green = 0xff00ff00;
    uint8_t coverage[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++)
        coverage[i] = i % SIDE > i / SIDE ? UINT8_MAX : 0;
    struct buffer *atlas = must(buffer_create(queue, 3 + sizeof coverage));
    buffer_write(queue, atlas, 3, coverage, sizeof coverage);
    struct fixture fixture = fixture_create(queue, WIDTH, HEIGHT);
    static uint32_t whites[COLORMAP_SIZE];
    memset(whites, 0xff, sizeof whites);
    colormap_fill(queue, fixture.colormap, whites);
    struct poster poster = {
        .background = OPAQUE_BLACK,
        .ink = white,
        .opacity = 1,
        .x = 70.5F,
        .y = 70.5F,
        .radius = 50,
        .reach = 70,
        .dots = 1,
        .spacing = 10,
        .lit = 5,
        .rule_spacing = 10,
        .line_count = 1,
        .lines = { { 140, SIDE, 0, 1 } },
        .sprites = { { 190, SIDE, 3, green } },
    };
    poster_draw(&poster, atlas, fixture.colormap, &fixture.frame);
    queue_wait(queue);

    int lit = 0;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            uint32_t pixel = fixture.frame.picture.pixels[y * WIDTH + x];
            bool covered = y >= 140 && x - 190 > y - 140;
            lit += pixel == white && x % 10 == 0 && y % 10 == 0;
            EXPECT(x < 150 || pixel == (covered ? green : OPAQUE_BLACK), "%#x at %d,%d", pixel, x,
                   y);
        }
    }
    EXPECT(lit == 81, "%d dots are lit", lit);
    fixture_destroy(&fixture);
    buffer_destroy(atlas);
}

const struct check picture_checks[] = {
    { "a layer of the frame's size is copied exactly", copies },
    { "layers are scaled and blended", blends },
    { "layers are warped in any direction", warps },
    { "layers are reprojected, and fade towards their edges", reprojects },
    { "a reprojected layer is copied exactly, or dimmed", reprojects_exactly_and_dims },
    { "the live Julia set looks as a picture of it does", julia_like_a_picture },
    { "a poster lights the dots within its circle", posters },
    { 0 },
};
