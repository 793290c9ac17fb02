/* What must hold of a touch queue, whatever was put into it. */
#pragma once

#include <math.h>

#include "daemon/input/touch_queue.h"
#include "tests/fuzz/fuzz.h"

static inline bool is_in_frame(double x, double y)
{
    return x >= 0 && x <= 1 && y >= 0 && y <= 1;
}

static inline void check_next_frame(struct touch_queue *queue)
{
    REQUIRE(touch_queue_count(queue, NULL) <= FINGERS_MAX);
    struct touches touches = touch_queue_take(queue, 1, 1);
    for (int i = 0; i < touches.count; i++) {
        const struct finger *finger = &touches.fingers[i];
        REQUIRE(is_in_frame(finger->x, finger->y) && is_in_frame(finger->from_x, finger->from_y));
    }
    REQUIRE(fabs(touches.wheel) <= WHEEL_NOTCHES_MAX);
    REQUIRE(is_in_frame(touches.wheel_x, touches.wheel_y));
}

/* Call this once every source has gone. */
static inline void check_nothing_is_stuck(struct touch_queue *queue)
{
    for (int i = 0; i < CONTACTS_MAX / FINGERS_MAX; i++)
        check_next_frame(queue);
    REQUIRE(touch_queue_is_empty(queue));
}
