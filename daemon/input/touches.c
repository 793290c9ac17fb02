#include "daemon/input/touches.h"

#include <math.h>

#define ZOOM_PER_NOTCH 1.25
/* Fingers that are closer than this, as a fraction of the frame's shorter side, count as this far
 * apart. Otherwise two that cross would zoom without limit. */
#define SPREAD_MIN 0.02

struct gesture touches_gesture(const struct touches *touches, struct size frame)
{
    double wheel_zoom = pow(ZOOM_PER_NOTCH, touches->wheel);
    if (touches->count == 0) {
        double x = touches->wheel != 0 ? touches->wheel_x : 0.5;
        double y = touches->wheel != 0 ? touches->wheel_y : 0.5;
        return (struct gesture){ x, y, x, y, wheel_zoom };
    }

    struct gesture gesture = { 0 };
    for (int i = 0; i < touches->count; i++) {
        const struct finger *finger = &touches->fingers[i];
        gesture.x += finger->x / touches->count;
        gesture.y += finger->y / touches->count;
        gesture.from_x += finger->from_x / touches->count;
        gesture.from_y += finger->from_y / touches->count;
    }

    double spread = 0, from_spread = 0;
    for (int i = 0; i < touches->count; i++) {
        const struct finger *finger = &touches->fingers[i];
        spread +=
            hypot((finger->x - gesture.x) * frame.width, (finger->y - gesture.y) * frame.height);
        from_spread += hypot((finger->from_x - gesture.from_x) * frame.width,
                             (finger->from_y - gesture.from_y) * frame.height);
    }
    double least = touches->count * SPREAD_MIN / 2 * MIN(frame.width, frame.height);
    gesture.zoom = wheel_zoom * MAX(spread, least) / MAX(from_spread, least);
    return gesture;
}
