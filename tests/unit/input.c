/* The touch queue, and TUIO's trackers on top of it. */
#include <math.h>
#include <pthread.h>
#include <sched.h>

#include "daemon/input/tuio.h"
#include "tests/unit/unit.h"

#define START_NS NS_PER_S
#define IDLE_SECONDS 30

static const char viewer, other_viewer;

static void touch(struct touch_queue *queue, uint32_t finger, double x, double y)
{
    touch_queue_touch(queue, (struct finger_id){ &viewer, finger }, x, y, START_NS);
}

static void lift(struct touch_queue *queue, uint32_t finger)
{
    touch_queue_lift(queue, (struct finger_id){ &viewer, finger });
}

static struct touches take(struct touch_queue *queue)
{
    return touch_queue_take(queue, START_NS, IDLE_SECONDS);
}

static void assert_finger(struct finger finger, double from_x, double x, bool landed, bool lifted)
{
    assert_true(finger.from_x == from_x && finger.x == x);
    assert_int_equal(finger.landed, landed);
    assert_int_equal(finger.lifted, lifted);
}

static void a_drag_is_one_stroke_a_frame(UNUSED void **state)
{
    struct touch_queue queue = { 0 };
    assert_false(take(&queue).playing);
    touch(&queue, 7, 0.125, 0.5);
    touch(&queue, 7, 0.25, 0.5);
    assert_finger(take(&queue).fingers[0], 0.125, 0.25, true, false);
    assert_finger(take(&queue).fingers[0], 0.25, 0.25, false, false);
    touch(&queue, 7, 0.5, 0.5);
    touch(&queue, 7, 1e300, -3);
    lift(&queue, 7);
    struct finger last = take(&queue).fingers[0];
    assert_finger(last, 0.25, 1, false, true);
    assert_true(last.from_y == 0.5 && last.y == 0);
    assert_true(touch_queue_is_empty(&queue));
}

static void taps_between_frames_are_all_seen_in_order(UNUSED void **state)
{
    struct touch_queue queue = { 0 };
    for (int i = 0; i < 16; i++) {
        touch(&queue, 0, i / 16.0, 0);
        lift(&queue, 0);
    }
    int seen = 0;
    for (struct touches touches; (touches = take(&queue)).count > 0;)
        for (int i = 0; i < touches.count; i++, seen++)
            assert_finger(touches.fingers[i], seen / 16.0, seen / 16.0, true, true);
    assert_int_equal(seen, 16);
}

static void an_eleventh_finger_waits_for_room(UNUSED void **state)
{
    struct touch_queue queue = { 0 };
    for (uint32_t i = 0; i < FINGERS_MAX; i++)
        touch(&queue, i, i / 16.0, 0);
    struct finger_id eleventh = { &other_viewer, 0 };
    assert_false(touch_queue_touch(&queue, eleventh, 1, 1, START_NS));
    assert_finger(take(&queue).fingers[0], 0, 0, true, false);
    lift(&queue, 0);
    take(&queue);
    assert_true(touch_queue_touch(&queue, eleventh, 1, 1, START_NS));
    assert_finger(take(&queue).fingers[FINGERS_MAX - 1], 1, 1, true, false);
    touch_queue_lift_all(&queue, &viewer);
    assert_int_equal(touch_queue_count(&queue, NULL), 1);
}

static void a_resting_finger_times_out_and_lands_again(UNUSED void **state)
{
    struct touch_queue queue = { 0 };
    touch(&queue, 0, 0.5, 0.5);
    touch_queue_expire(&queue, START_NS + FINGER_TIMEOUT_NS - 1);
    assert_finger(take(&queue).fingers[0], 0.5, 0.5, true, false);
    touch_queue_expire(&queue, START_NS + FINGER_TIMEOUT_NS);
    assert_finger(take(&queue).fingers[0], 0.5, 0.5, false, true);
    touch(&queue, 0, 0.75, 0.5);
    assert_finger(take(&queue).fingers[0], 0.75, 0.75, true, false);
}

static void the_wheel_adds_up_and_playing_follows_idle(UNUSED void **state)
{
    struct touch_queue queue = { 0 };
    touch_queue_wheel(&queue, 0, 0, 2);
    touch_queue_wheel(&queue, 0.25, 0.75, -0.5);
    struct touches touches = take(&queue);
    assert_true(touches.wheel == 1.5 && touches.wheel_x == 0.25 && touches.wheel_y == 0.75);
    int64_t end_ns = START_NS + IDLE_SECONDS * NS_PER_S;
    touches = touch_queue_take(&queue, end_ns - 1, IDLE_SECONDS);
    assert_true(touches.playing && touches.wheel == 0);
    assert_false(touch_queue_take(&queue, end_ns, IDLE_SECONDS).playing);
    touch_queue_wheel(&queue, 0, 0, 1e308);
    touch_queue_wheel(&queue, 0, 0, 1e308);
    assert_true(take(&queue).wheel == WHEEL_NOTCHES_MAX);
}

static void discarding_keeps_only_the_fingers_that_are_down(UNUSED void **state)
{
    struct touch_queue queue = { 0 };
    touch(&queue, 0, 0, 0);
    take(&queue);
    touch(&queue, 0, 0.5, 0);
    touch(&queue, 1, 1, 1);
    lift(&queue, 1);
    touch_queue_wheel(&queue, 0, 0, 1);
    touch_queue_discard(&queue);
    struct touches touches = take(&queue);
    assert_true(touches.count == 1 && touches.wheel == 0);
    assert_finger(touches.fingers[0], 0.5, 0.5, true, false);
}

enum { STROKES = 2000 };

/* Stroke n runs across the frame at the height n / 4096. */
static void *make_strokes(void *queue)
{
    for (int n = 0; n < STROKES; n++) {
        while (!touch_queue_touch(queue, (struct finger_id){ &viewer, 0 }, 0, n / 4096.0, START_NS))
            sched_yield();
        for (int x = 1; x <= 64; x++)
            touch(queue, 0, x / 64.0, n / 4096.0);
        lift(queue, 0);
    }
    return NULL;
}

static void strokes_cross_between_threads_whole_and_in_order(UNUSED void **state)
{
    static struct touch_queue queue;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, make_strokes, &queue), 0);
    double x = 0;
    for (int n = 0; n < STROKES;) {
        struct touches touches = take(&queue);
        for (int i = 0; i < touches.count; i++) {
            struct finger finger = touches.fingers[i];
            assert_true(finger.y == n / 4096.0 && finger.from_y == finger.y && finger.from_x == x);
            assert_true(!finger.lifted || finger.x == 1);
            x = finger.lifted ? 0 : finger.x;
            n += finger.lifted;
        }
        if (touches.count == 0)
            sched_yield();
    }
    pthread_join(thread, NULL);
}

struct table {
    struct trackers trackers;
    struct touch_queue queue;
};

/* Sends a frame in which cursor 5 is at `x`, or is gone if that is NaN. */
static void track(struct table *table, sa_family_t sender, int32_t fseq, float x)
{
    struct cursor_list alive = { !isnan(x), { { 5, NAN, NAN } } };
    struct tuio_packet packet = { true, alive, { alive.count, { { 5, x, 0 } } }, fseq };
    trackers_apply(&table->trackers, &(struct sockaddr_storage){ .ss_family = sender }, &packet,
                   &table->queue, START_NS);
}

static void late_frames_are_dropped_but_a_restart_is_followed(UNUSED void **state)
{
    struct table table = { 0 };
    track(&table, 1, 500, 0.25F);
    track(&table, 1, 499, NAN);
    track(&table, 1, 498, 1);
    assert_finger(take(&table.queue).fingers[0], 0.25, 0.25, true, false);
    track(&table, 1, 500, 0.5F);
    track(&table, 1, -1, 0.75F);
    track(&table, 1, 499, 1);
    assert_finger(take(&table.queue).fingers[0], 0.25, 0.75, false, false);
    track(&table, 1, 1, NAN);
    assert_finger(take(&table.queue).fingers[0], 0.75, 0.75, false, true);
}

static void a_cursor_that_is_only_repeated_times_out(UNUSED void **state)
{
    struct table table = { 0 };
    track(&table, 1, 1, 0.25F);
    touch_queue_expire(&table.queue, START_NS + FINGER_TIMEOUT_NS);
    track(&table, 1, -1, 0.25F);
    assert_int_equal(touch_queue_count(&table.queue, NULL), 0);
    track(&table, 1, 2, 0.5F);
    assert_int_equal(touch_queue_count(&table.queue, NULL), 1);
}

static void trackers_are_separate_and_silent_ones_make_room(UNUSED void **state)
{
    struct table table = { 0 };
    for (int sender = 0; sender <= TRACKERS_MAX; sender++)
        track(&table, (sa_family_t)sender, 50 - sender, 0.5F);
    trackers_expire(&table.trackers, &table.queue, START_NS + TRACKER_TIMEOUT_NS - 1);
    assert_int_equal(touch_queue_count(&table.queue, NULL), TRACKERS_MAX);
    trackers_expire(&table.trackers, &table.queue, START_NS + TRACKER_TIMEOUT_NS);
    assert_int_equal(touch_queue_count(&table.queue, NULL), 0);
    track(&table, TRACKERS_MAX, 1, 0.5F);
    assert_int_equal(touch_queue_count(&table.queue, NULL), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_drag_is_one_stroke_a_frame),
        cmocka_unit_test(taps_between_frames_are_all_seen_in_order),
        cmocka_unit_test(an_eleventh_finger_waits_for_room),
        cmocka_unit_test(a_resting_finger_times_out_and_lands_again),
        cmocka_unit_test(the_wheel_adds_up_and_playing_follows_idle),
        cmocka_unit_test(discarding_keeps_only_the_fingers_that_are_down),
        cmocka_unit_test(strokes_cross_between_threads_whole_and_in_order),
        cmocka_unit_test(late_frames_are_dropped_but_a_restart_is_followed),
        cmocka_unit_test(a_cursor_that_is_only_repeated_times_out),
        cmocka_unit_test(trackers_are_separate_and_silent_ones_make_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
