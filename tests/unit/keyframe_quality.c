/* How finely key frames are rendered in the time that there is. */
#include "daemon/fractal/zoom/keyframe_quality.h"

#include "tests/unit/unit.h"

static const struct size frame_4k = { 3840, 2160 };

static struct keyframe_quality quality_at(double load)
{
    return keyframe_quality_for(load, keyframe_scale_max(frame_4k));
}

static void a_4k_frame_is_sharp_if_that_fits_in_the_time(UNUSED void **state)
{
    for (int ms = 1; ms <= 220; ms++) {
        struct size size = keyframe_size(frame_4k, quality_at(ms / 1e3).scale);
        assert_true(size_equal(size, (struct size){ 7680, 4320 }));
    }
    assert_int_equal(quality_at(0.01).samples, 2);
    assert_int_equal(quality_at(0.02).samples, 1);
}

static void only_the_coarsest_key_frame_takes_too_long(UNUSED void **state)
{
    for (int ms = 1; ms < 10000; ms++) {
        struct keyframe_quality quality = quality_at(ms / 1e3);
        assert_true(quality.scale >= KEY_SCALE_MIN);
        assert_true(quality.scale == KEY_SCALE_MIN || ms * keyframe_quality_cost(quality) < 1000);
    }
}

static void a_larger_frame_gets_no_larger_key_frames(UNUSED void **state)
{
    struct size frame = { 5120, 2880 }, key = keyframe_size(frame, keyframe_scale_max(frame));
    assert_in_range(key.width, 7680, 7750);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_4k_frame_is_sharp_if_that_fits_in_the_time),
        cmocka_unit_test(only_the_coarsest_key_frame_takes_too_long),
        cmocka_unit_test(a_larger_frame_gets_no_larger_key_frames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
