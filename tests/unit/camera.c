/* Exact views, and how touches move them. */
#include <math.h>

#include "daemon/fractal/zoom/camera.h"
#include "daemon/fractal/zoom/live_julia.h"
#include "tests/unit/unit.h"

#define FRAME_SECONDS (1 / 60.0)

#define assert_near(value, expected, tolerance)                      \
    do {                                                             \
        double value_ = (value);                                     \
        if (!(fabs(value_ - (expected)) <= (tolerance)))             \
            fail_msg("%s is %.17g, not " #expected, #value, value_); \
    } while (0)

static const struct size frame = { 200, 100 };
static const struct camera_limits limits = { { -0.5, 0 }, 2.5, VIEW_SPAN_LOG2_MIN };

static struct view view_at(double re, double im, int span_log2)
{
    struct view view;
    view_init(&view, &(struct center){ { re, im }, NULL }, (struct length){ 1, span_log2 });
    return view;
}

static double random_share(uint64_t *seed)
{
    return next_random(seed) / 0x1p32;
}

static struct touches finger_moving(double from_x, double x)
{
    return (struct touches){ .count = 1, .fingers = { { x, 0.5, from_x, 0.5, false, false } } };
}

static void a_centre_keeps_every_digit(UNUSED void **state)
{
    struct view view = view_at(-0.75, 0.125, -2000), again;
    view_shift(&view, (struct point){ 0.25, -3 });
    struct center center = { 0 };
    assert_true(view_get_center(&view, &center));
    assert_true(center.rounded.re == -0.75 && center.rounded.im == 0.125);
    assert_contains(center.text, "-0.74999999999");
    assert_contains(center.text, ",0.12499999999");

    view_init(&again, &center, view_span(&view));
    struct view start = view_at(-0.75, 0.125, -2000);
    struct point offset = view_offset(&start, &again);
    assert_near(offset.re, 0.25, 1e-15);
    assert_near(offset.im, -3, 1e-15);
    assert_near(again.span_log2, -2000, 0);
    free(center.text);
}

static void the_picture_sticks_to_the_fingers_at_any_depth(UNUSED void **state)
{
    uint64_t seed = 1;
    for (int depth = 2; depth < 33000; depth += 1 + depth / 8) {
        struct view view = view_at(random_share(&seed) - 1, random_share(&seed) - 0.5, -depth);
        struct motion motion = { random_share(&seed) - 0.5, random_share(&seed) - 0.5,
                                 4 * random_share(&seed) - 1, random_share(&seed),
                                 random_share(&seed) };
        view.orientation = (struct orientation){ 360 * random_share(&seed), random_share(&seed),
                                                 360 * random_share(&seed), depth % 2 };
        struct view touched = view;
        view_shift(&touched, (struct point){ 2 * (motion.x - motion.right - 0.5),
                                             0.5 - (motion.y - motion.down) });
        camera_move(&view, &limits, motion, frame);
        struct point place = view_offset(&view, &touched);
        assert_near(0.5 + place.re / 2, motion.x, 1e-12);
        assert_near(0.5 - place.im, motion.y, 1e-12);
        assert_near(view.span_log2, -depth - motion.doublings, 1e-9);
    }
}

static void a_drag_follows_the_picture_and_not_the_plane(UNUSED void **state)
{
    /* The set is mirrored in its real axis, and then turned so that this points up. */
    struct view view = view_at(0, 0, -1);
    view.orientation = (struct orientation){ .rotate = 90, .flip = true };
    camera_move(&view, &limits, (struct motion){ .down = 0.5, .x = 0.5, .y = 0.5 }, frame);
    struct point center = view_rounded_center(&view);
    assert_near(center.re, 0.25, 1e-15);
    assert_near(center.im, 0, 1e-15);
}

static void the_view_stays_within_its_limits(UNUSED void **state)
{
    struct view view = view_at(0, 1, -10);
    view.orientation.rotate = 180;
    for (int i = 0; i < 100; i++)
        camera_move(&view, &limits, (struct motion){ 0.9, 0.4, -3, 1, 1 }, frame);
    struct point center = view_rounded_center(&view);
    assert_near(view.span_log2, 2, 1e-9);
    assert_near(hypot(center.re + 0.5, center.im), 1.75, 1e-9);

    camera_move(&view, &limits, (struct motion){ 0, 0, 1e6, 0.5, 0.5 }, frame);
    assert_near(view.span_log2, VIEW_SPAN_LOG2_MIN, 0);
}

static void a_view_past_the_limits_does_not_jump(UNUSED void **state)
{
    struct view view = view_at(5, 5, 4), before = view;
    camera_move(&view, &limits, (struct motion){ .x = 0.3, .y = 0.8 }, frame);
    assert_true(view_same_center(&view, &before) && view.span_log2 == 4);
}

static void a_glide_is_straight_and_arrives(UNUSED void **state)
{
    struct view goal = view_at(-1, 0.3, -1500), view = goal;
    view.span_log2 += 5;
    view_shift(&view, (struct point){ 1, -0.5 });
    assert_true(camera_is_near(&view, &goal));
    double last = INFINITY;
    for (int left = 50; left > 0; left--) {
        struct point offset = view_offset(&view, &goal);
        assert_near(offset.im / offset.re, -0.5, 1e-9);
        assert_true(fabs(offset.re) < last);
        last = fabs(offset.re);
        camera_glide(&view, &goal, 1.0 / left);
    }
    assert_near(view_offset(&view, &goal).re, 0, 1e-12);
    assert_near(view.span_log2, -1500, 1e-9);

    struct view elsewhere = view_at(-1, 0.4, -1500), wide = view_at(-1, 0.3, -1400);
    assert_false(camera_is_near(&elsewhere, &goal) || camera_is_near(&wide, &goal));
}

/* Drags at half a frame a second, holds still for a while, and lets go. Returns the coasting. */
static double coasting_after(double held_seconds, double frame_seconds)
{
    struct inertia inertia = { 0 };
    struct touches moving = finger_moving(0.5, 0.5 + frame_seconds / 2);
    struct touches still = finger_moving(0.5, 0.5), none = { 0 };
    for (int i = 0; i < 0.5 / frame_seconds; i++)
        assert_near(inertia_step(&inertia, &moving, frame, frame_seconds).right, frame_seconds / 2,
                    1e-12);
    for (int i = 0; i < held_seconds / frame_seconds; i++)
        inertia_step(&inertia, &still, frame, frame_seconds);
    double distance = 0;
    for (int i = 0; i < 2 / frame_seconds; i++)
        distance += inertia_step(&inertia, &none, frame, frame_seconds).right;
    assert_near(inertia_step(&inertia, &none, frame, frame_seconds).right, 0, 0);
    return distance;
}

static void a_flick_coasts_alike_at_any_frame_rate(UNUSED void **state)
{
    assert_near(coasting_after(0, 1 / 24.0), 0.16, 0.005);
    assert_near(coasting_after(0, 1 / 240.0), 0.16, 0.005);
    assert_near(coasting_after(0.2, FRAME_SECONDS), 0, 0);
}

static void a_wheel_zooms_at_once_and_by_its_notches(UNUSED void **state)
{
    struct inertia inertia = { 0 };
    struct touches wheel = { .wheel = 3, .wheel_x = 0.2, .wheel_y = 0.9 }, none = { 0 };
    double doublings = inertia_step(&inertia, &wheel, frame, FRAME_SECONDS).doublings;
    assert_true(doublings > 0.1 && doublings < 0.3);
    for (int i = 0; i < 60; i++) {
        struct motion motion = inertia_step(&inertia, &none, frame, FRAME_SECONDS);
        assert_true(motion.x == 0.2 && motion.y == 0.9);
        doublings += motion.doublings;
    }
    assert_near(doublings, 3 * log2(1.25), 1e-12);
}

/* `speed` is in frames a second. The motion turns round after each stroke of so many frames. */
static bool agitates(double speed, int stroke_frames)
{
    struct agitation agitation = { 0 };
    bool agitated = false;
    for (int i = 0; i < 60; i++) {
        double right = (i / stroke_frames % 2 ? -speed : speed) * FRAME_SECONDS;
        agitation_step(&agitation, (struct motion){ .right = right }, frame, FRAME_SECONDS);
        agitated |= agitation.seconds_left > 0;
    }
    return agitated;
}

static void only_fast_or_shaking_motion_is_agitated(UNUSED void **state)
{
    assert_false(agitates(1, 60));
    assert_true(agitates(1.5, 60));
    for (int stroke_frames = 1; stroke_frames <= 10; stroke_frames++)
        assert_true(agitates(0.15, stroke_frames));
}

/* c is on the cardioid's edge when the multiplier of its fixed point, 1 - sqrt(1 - 4c), is 1 long.
 */
static void a_julia_constant_stays_near_the_edge_of_the_set(UNUSED void **state)
{
    uint64_t seed = 2;
    struct julia_offset offset = { 0 };
    for (int i = 0; i < 1000; i++) {
        struct motion drag = { .right = random_share(&seed) - 0.3,
                               .down = 2 * random_share(&seed) - 1 };
        struct point before = julia_constant(7, offset);
        julia_offset_move(&offset, drag);
        struct point c = julia_constant(7, offset);
        assert_true(c.re != before.re);
        double size = hypot(1 - 4 * c.re, 4 * c.im), root_re = sqrt((size + 1 - 4 * c.re) / 2);
        assert_near(sqrt(1 - 2 * root_re + size), 1, 0.16);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_centre_keeps_every_digit),
        cmocka_unit_test(the_picture_sticks_to_the_fingers_at_any_depth),
        cmocka_unit_test(a_drag_follows_the_picture_and_not_the_plane),
        cmocka_unit_test(the_view_stays_within_its_limits),
        cmocka_unit_test(a_view_past_the_limits_does_not_jump),
        cmocka_unit_test(a_glide_is_straight_and_arrives),
        cmocka_unit_test(a_flick_coasts_alike_at_any_frame_rate),
        cmocka_unit_test(a_wheel_zooms_at_once_and_by_its_notches),
        cmocka_unit_test(only_fast_or_shaking_motion_is_agitated),
        cmocka_unit_test(a_julia_constant_stays_near_the_edge_of_the_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
