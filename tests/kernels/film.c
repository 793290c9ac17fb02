/* The kernels of films, beside plain versions in double precision. */
#include "gpu/kernels/film.h"
#include "tests/kernels/harness.h"

struct noise {
    struct picture picture;
    struct texture *texture;
};

static struct noise noise_create(struct queue *queue, int width, int height)
{
    struct noise noise = { picture_allocate(width, height),
                           must(texture_create(queue, width, height)) };
    must(noise.picture.pixels);
    for (int i = 0; i < width * height; i++)
        noise.picture.pixels[i] = OPAQUE_BLACK | random_below(1 << 24);
    texture_write(queue, noise.texture, &noise.picture);
    return noise;
}

static void noise_destroy(struct noise *noise)
{
    texture_destroy(noise->texture);
    free(noise->picture.pixels);
}

static double level_at(const struct picture *picture, int x, int y, int shift)
{
    x = MIN(x, picture->width - 1);
    y = MIN(y, picture->height - 1);
    return picture->pixels[y * picture->width + x] >> shift & 255;
}

/* The mean square under a tent, which is `scale` times as far from the middle as x, y. */
static double tent_square(const struct picture *picture, double scale, double x, double y,
                          int shift)
{
    x = scale * x + (picture->width - 1) / 2.0;
    y = scale * y + (picture->height - 1) / 2.0;
    double sum = 0, total = 0;
    for (int row = 0; row < picture->height; row++) {
        for (int column = 0; column < picture->width; column++) {
            double share = MAX(scale - fabs(column - x), 0) * MAX(scale - fabs(row - y), 0);
            sum += share * pow(level_at(picture, column, row, shift), 2);
            total += share;
        }
    }
    return sum / total;
}

static struct shrink_source source_of(const struct noise *noise, float scale)
{
    return (struct shrink_source){
        texture_address(noise->texture),
        noise->picture.width,
        noise->picture.height,
        .xx = scale,
        .yy = scale,
        .reach_x = scale,
        .reach_y = scale,
    };
}

static void shrinking_is_a_tent_filter(struct queue *queue)
{
    enum { WIDTH = 33, HEIGHT = 7, BAND = 3 };
    struct noise outer = noise_create(queue, 58, 13), inner = noise_create(queue, 58, 13);
    struct buffer *frame = must(buffer_create(queue, picture_bytes(WIDTH, HEIGHT)));
    struct shrink_pass pass = { source_of(&outer, 1.25F),
                                source_of(&inner, 2.5F),
                                0.75F,
                                4,
                                buffer_address(frame),
                                WIDTH,
                                HEIGHT,
                                0 };
    for (; pass.top < HEIGHT; pass.top += BAND)
        KERNEL_RUN(shrink, queue, &pass, WIDTH, MIN(BAND, HEIGHT - pass.top));
    uint32_t pixels[HEIGHT][WIDTH];
    buffer_read(queue, frame, 0, pixels, sizeof pixels);

    for (int i = 0; i < 3 * WIDTH * HEIGHT; i++) {
        int shift = i % 3 * 8, column = i / 3 % WIDTH, row = i / 3 / WIDTH;
        double x = column - (WIDTH - 1) / 2.0, y = row - (HEIGHT - 1) / 2.0;
        double weight = 0.75 * eased(4 - 20 * fabs(x) / 58) * eased(4 - 20 * fabs(y) / 13);
        double square = (1 - weight) * tent_square(&outer.picture, 1.25, x, y, shift);
        if (weight > 0)
            square += weight * tent_square(&inner.picture, 2.5, x, y, shift);
        uint32_t level = pixels[row][column] >> shift & 255;
        EXPECT(fabs(level - sqrt(square)) <= 0.51, "at %d,%d: %u, not %.2f", column, row, level,
               sqrt(square));
    }
    buffer_destroy(frame);
    noise_destroy(&outer);
    noise_destroy(&inner);
}

/* The factors make each plane a fraction of one channel. */
static void check_planes(struct queue *queue, int width, int height)
{
    int columns = (width + 1) / 2, luma = width * height, chroma = columns * ((height + 1) / 2);
    struct noise noise = noise_create(queue, width, height);
    struct fixture fixture = fixture_create(queue, DIVIDE_UP(luma + 2 * chroma, 4), 1);
    struct yuv_pass pass = { texture_address(noise.texture),
                             width,
                             height,
                             .y.green = 1 << 15,
                             .cb.blue = 1 << 14,
                             .cr.red = -(1 << 14) };
    KERNEL_DRAW(yuv, &pass, &fixture.frame);
    queue_wait(queue);

    const uint8_t *bytes = (const uint8_t *)fixture.frame.picture.pixels;
    for (int i = 0; i < luma; i++)
        EXPECT(fabs(bytes[i] - 16 - level_at(&noise.picture, i % width, i / width, 8) / 2) <= 0.5,
               "%dx%d: luma %d is wrong", width, height, i);
    for (int i = 0; i < 2 * chroma; i++) {
        int x = i % chroma % columns * 2, y = i % chroma / columns * 2;
        double sum = 0;
        for (int corner = 0; corner < 4; corner++)
            sum += level_at(&noise.picture, x + corner % 2, y + corner / 2, i < chroma ? 0 : 16);
        EXPECT(fabs(bytes[luma + i] - 128 - (i < chroma ? sum : -sum) / 16) <= 0.5,
               "%dx%d: chroma %d is wrong", width, height, i);
    }
    fixture_destroy(&fixture);
    noise_destroy(&noise);
}

static void planes_have_no_padding(struct queue *queue)
{
    static const int sizes[][2] = { { 1, 1 }, { 2, 1 }, { 1, 3 }, { 33, 7 }, { 322, 182 } };
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        check_planes(queue, sizes[i][0], sizes[i][1]);
}

const struct check film_checks[] = {
    { "film: shrinking is a tent filter", shrinking_is_a_tent_filter },
    { "film: Y'CbCr planes have no padding", planes_have_no_padding },
    { 0 },
};
