#include "daemon/fractal/zoom/inertia.h"

#include <math.h>

/* Time constants. */
#define TRACKING_SECONDS 0.05 /* of the average that estimates the fingers' velocity */
#define COASTING_SECONDS 0.35
#define WHEEL_SECONDS 0.08

/* In frames a second, and in doublings a second. */
#define PAN_SPEED_MAX 3.0
#define ZOOM_SPEED_MAX 6.0
#define SPEED_MIN 0.04

#define WHEEL_DOUBLINGS_MIN 0.002

/* Motion is agitated if it passes one of these speeds, in frame widths a second, and for a while
 * after. */
#define AGITATED_SPEED 1.2
#define AGITATED_BURST_SPEED 2.5
#define AGITATED_TO_AND_FRO_SPEED 0.06
#define AGITATED_SECONDS 0.7
#define AGITATION_AVERAGE_SECONDS 0.15

/* How much of an exponential decay happens in `elapsed`. */
static double decayed(double elapsed, double time_constant)
{
    return -expm1(-elapsed / time_constant);
}

/* Takes the average velocity `share` of the way to the present one. */
static void track(struct motion *velocity, struct motion moved, double elapsed, double share)
{
    velocity->right += (moved.right / elapsed - velocity->right) * share;
    velocity->down += (moved.down / elapsed - velocity->down) * share;
    velocity->doublings += (moved.doublings / elapsed - velocity->doublings) * share;
}

static struct motion coast(struct motion *velocity, double elapsed)
{
    double speed = hypot(velocity->right, velocity->down);
    double pan = speed < SPEED_MIN ? 0 : MIN(PAN_SPEED_MAX / speed, 1);
    double zoom = fabs(velocity->doublings) < SPEED_MIN
                      ? 0
                      : CLAMP(velocity->doublings, -ZOOM_SPEED_MAX, ZOOM_SPEED_MAX);
    double share = decayed(elapsed, COASTING_SECONDS), seconds = share * COASTING_SECONDS;
    struct motion moved = { velocity->right * pan * seconds, velocity->down * pan * seconds,
                            zoom * seconds, velocity->x, velocity->y };
    velocity->right *= pan * (1 - share);
    velocity->down *= pan * (1 - share);
    velocity->doublings = zoom * (1 - share);
    return moved;
}

struct motion inertia_step(struct inertia *inertia, const struct touches *touches,
                           struct size frame, double elapsed)
{
    struct touches fingers = *touches, wheel = { .wheel = 1 };
    fingers.wheel = 0;
    inertia->wheel_doublings += touches->wheel * log2(touches_gesture(&wheel, frame).zoom);

    struct motion *velocity = &inertia->velocity, moved;
    if (touches->count > 0) {
        struct gesture gesture = touches_gesture(&fingers, frame);
        moved = (struct motion){ gesture.x - gesture.from_x, gesture.y - gesture.from_y,
                                 log2(gesture.zoom), gesture.x, gesture.y };
        if (touches->fingers[0].landed) /* A hand that catches the picture stops it. */
            *velocity = (struct motion){ 0 };
        track(velocity, moved, elapsed, decayed(elapsed, TRACKING_SECONDS));
        velocity->x = moved.x;
        velocity->y = moved.y;
    } else {
        if (touches->wheel != 0)
            *velocity = (struct motion){ .x = touches->wheel_x, .y = touches->wheel_y };
        moved = coast(velocity, elapsed);
    }

    double turned = inertia->wheel_doublings;
    if (fabs(turned) > WHEEL_DOUBLINGS_MIN)
        turned *= decayed(elapsed, WHEEL_SECONDS);
    inertia->wheel_doublings -= turned;
    moved.doublings += turned;
    return moved;
}

/* How far the motion takes a typical point of the picture, in frame widths. */
static double distance_of(struct motion motion, struct size frame)
{
    return hypot(hypot(motion.right, motion.down * frame.height / frame.width),
                 motion.doublings * M_LN2 / 4);
}

void agitation_step(struct agitation *agitation, struct motion moved, struct size frame,
                    double elapsed)
{
    double share = decayed(elapsed, AGITATION_AVERAGE_SECONDS);
    double speed = distance_of(moved, frame) / elapsed;
    track(&agitation->velocity, moved, elapsed, share);
    agitation->speed += (speed - agitation->speed) * share;
    double to_and_fro = agitation->speed - distance_of(agitation->velocity, frame);
    bool agitated = speed > AGITATED_BURST_SPEED || agitation->speed > AGITATED_SPEED ||
                    to_and_fro > MAX(AGITATED_TO_AND_FRO_SPEED, agitation->speed / 3);
    agitation->seconds_left = agitated ? AGITATED_SECONDS : agitation->seconds_left - elapsed;
}
