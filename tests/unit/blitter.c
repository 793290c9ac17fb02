/* Compares what the blitter puts on a screen with each pixel computed on its own. */
#include "clients/shared/blitter.h"

#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "clients/shared/scale_filter.h"
#include "common/thread_pool.h"
#include "tests/unit/unit.h"

struct trial {
    struct transform transform;
    struct picture frame;
    struct size screen;
};

static int draw_below(uint64_t *seed, int limit)
{
    return (int)(next_random(seed) % (uint32_t)limit);
}

/* The share of source pixel `tap` in a scaled pixel whose centre is at the fraction `place`. */
static double share_of(int tap, double place, int from, int to)
{
    double centre = place * from, width = (double)from / to;
    if (to >= from)
        return MAX(1 - fabs(CLAMP(centre - 0.5, 0, from - 1) - tap), 0);
    return MAX(MIN(tap + 1, centre + width / 2) - MAX(tap, centre - width / 2), 0) / width;
}

/* A range of source pixels outside which the share is 0. */
static struct taps near(double place, int from, int to)
{
    int centre = (int)(place * from), reach = from / to / 2 + 1;
    return (struct taps){ MAX(centre - reach, 0), MIN(centre + reach, from - 1) };
}

static double expected_level(const struct trial *trial, struct placement placement, int x, int y,
                             int shift)
{
    struct rectangle area = placement.area, source = placement.source;
    double across = (x + 0.5 - area.x) / area.width, down = (y + 0.5 - area.y) / area.height;
    if (MIN(across, down) < 0 || MAX(across, down) > 1)
        return 0;
    for (int turn = 0; turn < trial->transform.rotate; turn++) {
        double before = across;
        across = down;
        down = 1 - before;
        SWAP(area.width, area.height);
    }
    struct taps rows = near(down, source.height, area.height);
    struct taps columns = near(across, source.width, area.width);
    double level = 0;
    for (int row = rows.first; row <= rows.last; row++) {
        const uint32_t *line =
            &trial->frame.pixels[(source.y + row) * trial->frame.width + source.x];
        double share = share_of(row, down, source.height, area.height);
        for (int column = columns.first; column <= columns.last; column++)
            level += share * share_of(column, across, source.width, area.width) *
                     (line[column] >> shift & 255);
    }
    return level;
}

/* The caller frees the pixels. */
static struct picture draw(const struct trial *trial, int threads)
{
    struct size size = { trial->frame.width, trial->frame.height };
    struct picture screen = picture_allocate(trial->screen.width, trial->screen.height);
    memset(screen.pixels, 0x55, picture_bytes(screen.width, screen.height));
    struct blitter *blitter =
        blitter_create_with_threads(&trial->transform, size, trial->screen, threads);
    struct shimmer_frame frame = { .pixels = (void *)trial->frame.pixels,
                                   .stride_bytes = picture_bytes(size.width, 1) };
    blitter_draw(blitter, &frame, screen.pixels, picture_bytes(screen.width, 1));
    blitter_destroy(blitter);
    return screen;
}

static struct picture noise(uint64_t *seed, int width, int height)
{
    struct picture picture = picture_allocate(width, height);
    for (int i = 0; i < width * height; i++)
        picture.pixels[i] = next_random(seed);
    return picture;
}

static void compare(const struct trial *trial, double tolerance)
{
    struct size size = { trial->frame.width, trial->frame.height };
    struct picture screen = draw(trial, 1), in_bands = draw(trial, 3);
    assert_memory_equal(screen.pixels, in_bands.pixels, picture_bytes(screen.width, screen.height));

    struct placement placement = transform_place(&trial->transform, size, trial->screen);
    for (int i = 0; i < 3 * screen.width * screen.height; i++) {
        int pixel = i / 3, shift = i % 3 * 8;
        double expected =
            expected_level(trial, placement, pixel % screen.width, pixel / screen.width, shift);
        assert_true(fabs((screen.pixels[pixel] >> shift & 255) - expected) <= tolerance);
    }
    free(in_bands.pixels);
    free(screen.pixels);
}

/* Picks a screen. `index` decides whether there is a crop or a wall. */
static void draw_layout(struct trial *trial, uint64_t *seed, int index)
{
    trial->screen = (struct size){ 1 + draw_below(seed, 70), 1 + draw_below(seed, 70) };
    if (index % 3 == 0)
        trial->transform.crop =
            (struct rectangle){ draw_below(seed, 40), draw_below(seed, 40),
                                1 + draw_below(seed, 60), 1 + draw_below(seed, 60) };
    if (index % 5 < 2)
        trial->transform.wall = (struct wall){ 3, 2, draw_below(seed, 9) };
    trial->transform.tile = 1 + draw_below(seed, 6);
}

static void random_transforms(UNUSED void **state)
{
    uint64_t seed = 1;
    for (int i = 0; i < 400; i++) {
        struct trial trial = { .transform = { i % 4, draw_below(&seed, 3), .wall = { 1, 1, 0 } } };
        int width = 1 + draw_below(&seed, 80), height = 1 + draw_below(&seed, 80);
        trial.frame = noise(&seed, width, height);
        trial.screen = i % 2 ? (struct size){ height, width } : (struct size){ width, height };
        compare(&trial, 1e-6);

        draw_layout(&trial, &seed, i);
        compare(&trial, 3);
        free(trial.frame.pixels);
    }
}

/* Each pixel of the frame holds its own place, in blue and green, so the screen tells which place
 * it shows. Red is full, and so tells the picture from the bars. */
static void a_touch_lands_on_what_the_screen_shows(UNUSED void **state)
{
    enum { LEVELS_PER_PIXEL = 4, SIDE_MAX = 256 / LEVELS_PER_PIXEL };
    uint64_t seed = 4;
    for (int i = 0; i < 600; i++) {
        struct size size = { 1 + draw_below(&seed, SIDE_MAX), 1 + draw_below(&seed, SIDE_MAX) };
        struct trial trial = { { i % 4, draw_below(&seed, 3), .wall = { 1, 1, 0 } },
                               .frame = picture_allocate(size.width, size.height) };
        for (int at = 0; at < size.width * size.height; at++)
            trial.frame.pixels[at] =
                0xff0000 | (uint32_t)(at / size.width << 8 | at % size.width) * LEVELS_PER_PIXEL;
        draw_layout(&trial, &seed, i);
        struct picture screen = draw(&trial, 1);
        for (int at = 0; at < screen.width * screen.height; at++) {
            int x = at % screen.width, y = at / screen.width;
            struct fraction point = { (x + 0.5) / screen.width, (y + 0.5) / screen.height };
            struct frame_place place =
                transform_locate(&trial.transform, size, trial.screen, point);
            uint32_t pixel = screen.pixels[at];
            assert_int_equal(place.on_picture, (pixel & 0xff0000) != 0);
            assert_true(MIN(place.x, place.y) >= 0 && MAX(place.x, place.y) <= 1);
            double column = (double)(pixel & 255) / LEVELS_PER_PIXEL + 0.5,
                   row = (double)(pixel >> 8 & 255) / LEVELS_PER_PIXEL + 0.5;
            assert_true(!place.on_picture || MAX(fabs(place.x * size.width - column),
                                                 fabs(place.y * size.height - row)) <= 0.75);
        }
        free(screen.pixels);
        free(trial.frame.pixels);
    }
}

/* Halving and doubling have shortcuts of their own. */
static void whole_ratios(UNUSED void **state)
{
    uint64_t seed = 2;
    for (int i = 0; i < 4 * 6; i++) {
        static const int scales[] = { 3, 4, 6, 24, 36, 48 }; /* the frame's is 12 */
        int rotate = i % 4, scale = scales[i / 4];
        struct trial trial = { { rotate, .wall = { 1, 1, 0 } },
                               noise(&seed, 7 * 12, 3 * 12),
                               { 7 * scale, 3 * scale } };
        if (rotate % 2)
            SWAP(trial.screen.width, trial.screen.height);
        compare(&trial, 2);
        free(trial.frame.pixels);
    }
}

/* When libyuv halves a row, it may round the last few pixels differently. */
static void expect_same_row(const uint32_t *a, const uint32_t *b, int width)
{
    for (size_t i = 0; i < picture_bytes(width, 1); i++)
        assert_true(abs(((const uint8_t *)a)[i] - ((const uint8_t *)b)[i]) <= 1);
}

static void tiles_add_up_to_one_large_screen(UNUSED void **state)
{
    enum { WIDTH = 37, HEIGHT = 23 };
    static const struct size frames[] = { { 31, 17 }, { 148, 92 }, { 200, 131 }, { 20, 99 } };
    uint64_t seed = 3;
    for (size_t i = 0; i < COUNT_OF(frames); i++) {
        struct trial trial = { { .scale = SCALE_STRETCH, .wall = { 1, 1, 0 } },
                               noise(&seed, frames[i].width, frames[i].height),
                               { 2 * WIDTH, 2 * HEIGHT } };
        struct picture whole = draw(&trial, 1);
        trial.screen = (struct size){ WIDTH, HEIGHT };
        trial.transform.wall = (struct wall){ 2, 2, 0 };
        for (int tile = 0; tile < 4; tile++) {
            trial.transform.tile = tile + 1;
            struct picture part = draw(&trial, 2);
            for (ptrdiff_t y = 0; y < HEIGHT; y++) {
                ptrdiff_t row = y + (tile < 2 ? 0 : HEIGHT), column = tile % 2 ? WIDTH : 0;
                expect_same_row(&part.pixels[y * WIDTH], &whole.pixels[row * whole.width + column],
                                WIDTH);
            }
            free(part.pixels);
        }
        free(whole.pixels);
        free(trial.frame.pixels);
    }
}

enum { DETAIL_SIDE = 120 };

static void a_shrunken_checkerboard_is_grey(UNUSED void **state)
{
    struct trial trial = { { .wall = { 1, 1, 0 } },
                           .frame = picture_allocate(DETAIL_SIDE, DETAIL_SIDE) };
    for (int i = 0; i < DETAIL_SIDE * DETAIL_SIDE; i++)
        trial.frame.pixels[i] = (i + i / DETAIL_SIDE) % 2 ? UINT32_MAX : 0;
    for (int side = 1; side <= DETAIL_SIDE * 2 / 3; side++) {
        trial.screen = (struct size){ side, side };
        struct picture screen = draw(&trial, 1);
        for (int i = 0; i < side * side; i++)
            assert_in_range(screen.pixels[i] & 255, 128 - 16, 128 + 16);
        free(screen.pixels);
    }
    free(trial.frame.pixels);
}

/* Wherever a line is, the screen's column across it has the light that the line should give. */
static void a_shrunken_line_keeps_its_light(UNUSED void **state)
{
    static const int sides[] = { 110, 80, 60, 40, 30, 17 };
    struct trial trial = { { .wall = { 1, 1, 0 } },
                           .frame = picture_allocate(DETAIL_SIDE, DETAIL_SIDE) };
    for (int line = 0; line < DETAIL_SIDE; line++) {
        for (int i = 0; i < DETAIL_SIDE * DETAIL_SIDE; i++)
            trial.frame.pixels[i] = i / DETAIL_SIDE == line ? UINT32_MAX : 0;
        for (size_t i = 0; i < 2 * COUNT_OF(sides); i++) {
            int side = sides[i / 2], light = 0;
            trial.screen = (struct size){ side, side };
            trial.transform.rotate = (int)(i % 2);
            struct picture screen = draw(&trial, 1);
            for (int place = 0; place < side; place++)
                light += (int)(screen.pixels[i % 2 ? place : place * side] & 255);
            assert_true(fabs(light - 255.0 * side / DETAIL_SIDE) <= 2);
            free(screen.pixels);
        }
    }
    free(trial.frame.pixels);
}

/* Each thread of the process is a folder in /proc/self/task, and so a link to that. */
static int count_threads(void)
{
    struct stat status;
    assert_int_equal(stat("/proc/self/task", &status), 0);
    return (int)status.st_nlink;
}

static void only_large_scaling_starts_threads(UNUSED void **state)
{
    struct transform plain = { .wall = { 1, 1, 0 } }, turned = { 2, .wall = { 1, 1, 0 } };
    struct size tiny = { 320, 180 }, small = { 640, 360 }, large = { 3840, 2160 };
    int before = count_threads();
    struct blitter *blitters[4] = { blitter_create(&plain, large, large),
                                    blitter_create(&turned, large, large),
                                    blitter_create(&plain, tiny, small) };
    assert_int_equal(count_threads(), before);
    blitters[3] = blitter_create(&plain, small, large);
    assert_int_equal(count_threads(), before + MIN(usable_cores(), BLITTER_THREADS_MAX) - 1);
    for (size_t i = 0; i < COUNT_OF(blitters); i++)
        blitter_destroy(blitters[i]);
}

static void expect_area(struct transform transform, struct size frame, struct size screen,
                        struct rectangle expected)
{
    struct rectangle area = transform_place(&transform, frame, screen).area;
    assert_memory_equal(&area, &expected, sizeof area);
}

static void placements(UNUSED void **state)
{
    struct size square = { 50, 50 }, wide = { 200, 100 };
    struct wall one = { 1, 1, 0 }, four = { 2, 2, 10 };
    expect_area((struct transform){ .wall = one }, square, wide,
                (struct rectangle){ 50, 0, 100, 100 });
    expect_area((struct transform){ .scale = SCALE_FILL, .wall = one }, square, wide,
                (struct rectangle){ 0, -50, 200, 200 });
    expect_area((struct transform){ .scale = SCALE_STRETCH, .wall = one }, square, wide,
                (struct rectangle){ 0, 0, 200, 100 });
    expect_area((struct transform){ .wall = four, .tile = 4 }, (struct size){ 410, 210 }, wide,
                (struct rectangle){ -210, -110, 410, 210 });
    /* On a screen that stands on its side, the wall's right is its bottom, and its top is its
     * right. */
    expect_area((struct transform){ .rotate = 1, .wall = four, .tile = 2 },
                (struct size){ 210, 410 }, wide, (struct rectangle){ -210, -110, 410, 210 });
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_large_scaling_starts_threads), /* first, while no thread is ending */
        cmocka_unit_test(random_transforms),
        cmocka_unit_test(a_touch_lands_on_what_the_screen_shows),
        cmocka_unit_test(whole_ratios),
        cmocka_unit_test(tiles_add_up_to_one_large_screen),
        cmocka_unit_test(a_shrunken_checkerboard_is_grey),
        cmocka_unit_test(a_shrunken_line_keeps_its_light),
        cmocka_unit_test(placements),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
