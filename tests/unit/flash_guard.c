/* The flash guard, on pictures that flash as a whole or in fine stripes. */
#include <math.h>
#include <stdlib.h>

#include "daemon/render/flash_guard.h"
#include "tests/unit/unit.h"

enum { WIDTH = 63, HEIGHT = 36, FPS = 60, SECONDS = 3 };

#define WHITE 0xffffffffU
#define RED 0xffff0000U

static struct queue *queue;

struct outcome {
    int bright_flashes; /* how often the first pixel's red level rose past `level` */
    int last_level;     /* of that pixel, after it has then been lit steadily for a while */
};

/* Shows `colour` and black in turn. If `striped`, every other row is out of step. */
static struct outcome strobe(uint32_t colour, int period_frames, bool striped, bool strict,
                             int level)
{
    struct flash_guard *guard = flash_guard_create(queue);
    struct texture *source = texture_create(queue, WIDTH, HEIGHT);
    struct texture *screen = texture_create(queue, WIDTH, HEIGHT);
    struct frame frame = texture_frame(queue, screen, WIDTH, HEIGHT);
    struct outcome outcome = { 0 };
    for (int i = 0; i < 2 * SECONDS * FPS; i++) {
        bool flashing = i < SECONDS * FPS,
             lit = !flashing || i % period_frames >= period_frames / 2;
        uint32_t pixels[WIDTH * HEIGHT];
        for (int at = 0; at < WIDTH * HEIGHT; at++)
            pixels[at] = lit != (striped && at / WIDTH % 2) ? colour : OPAQUE_BLACK;
        texture_write(queue, source, &(struct picture){ pixels, WIDTH, HEIGHT });
        flash_guard_draw(guard, &(struct cropped_layer){ source, { 0.5, 0.5, 1, 1 }, 1 }, 1,
                         1.0 / FPS, strict && flashing, &frame);
        texture_read(queue, screen, pixels);
        int shown = (int)(pixels[0] >> 16 & 255);
        outcome.bright_flashes += flashing && shown > level && outcome.last_level == 0;
        outcome.last_level = shown;
    }
    texture_destroy(screen);
    texture_destroy(source);
    flash_guard_destroy(guard);
    return outcome;
}

/* From black, a grey of 89 is a transition of luminance, and a red of 70 one of red. */
static void a_strobe_is_dimmed_until_it_stops(UNUSED void **state)
{
    for (int period_frames = 2; period_frames <= 16; period_frames += 2) {
        struct outcome white = strobe(WHITE, period_frames, false, false, 88);
        struct outcome red = strobe(RED, period_frames, false, false, 70);
        assert_in_range(white.bright_flashes, 1, 3 * SECONDS);
        assert_in_range(red.bright_flashes, 1, 3 * SECONDS);
        assert_true(white.last_level == 255 && red.last_level == 255);
    }
}

static void two_flashes_a_second_are_left_alone(UNUSED void **state)
{
    assert_int_equal(strobe(WHITE, FPS / 2, false, true, 254).bright_flashes, 2 * SECONDS);
}

static void stripes_that_are_out_of_step_count_only_when_strict(UNUSED void **state)
{
    assert_int_equal(strobe(WHITE, 6, true, false, 254).bright_flashes, 10 * SECONDS);
    assert_in_range(strobe(WHITE, 6, true, true, 88).bright_flashes, 1, 3);
}

static void on_fault(UNUSED const char *message)
{
    abort();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_strobe_is_dimmed_until_it_stops),
        cmocka_unit_test(two_flashes_a_second_are_left_alone),
        cmocka_unit_test(stripes_that_are_out_of_step_count_only_when_strict),
    };
    struct error err;
    struct backend *backend;
    if (backend_open("cpu", on_fault, &backend, &err) < 0)
        return EXIT_FAILURE;
    queue = queue_create(backend, QUEUE_SETUP);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    queue_destroy(queue);
    backend_close(backend);
    return failures;
}
