#include "daemon/life/finger_roles.h"

#include <math.h>

/* Distances are shares of the frame's shorter side. */
#define ONE_HAND 0.3
#define TWO_HANDS 0.8  /* or one hand on a phone */
#define TRAVEL_MAX 0.1 /* a finger that has gone further is drawing in earnest */
#define TOGETHER_SECONDS 0.2

static double distance(struct size frame, double dx, double dy)
{
    return hypot(dx * frame.width, dy * frame.height) / MIN(frame.width, frame.height);
}

/* Fingers keep their order, and each one starts where it ended the last frame. One that is not
 * found so landed while the scene was not shown. */
static void track(struct finger_roles *roles, const struct touches *touches, struct size frame,
                  double elapsed)
{
    const struct finger_roles before = *roles;
    roles->count = touches->count;
    for (int i = 0, unclaimed = 0; i < touches->count; i++) {
        const struct finger *finger = &touches->fingers[i];
        struct tracked_finger tracked = { FINGER_DRAWS };
        for (int j = unclaimed; !finger->landed && j < before.count; j++)
            if (before.fingers[j].x == finger->from_x && before.fingers[j].y == finger->from_y) {
                tracked = before.fingers[j];
                tracked.seconds += elapsed;
                tracked.travel += distance(frame, finger->x - tracked.x, finger->y - tracked.y);
                unclaimed = j + 1;
                break;
            }
        tracked.x = finger->x;
        tracked.y = finger->y;
        roles->fingers[i] = tracked;
    }
}

/* Whether two fingers are within reach of each other, with no third finger close to either. */
static bool are_pair(const struct finger_roles *roles, const struct tracked_finger *a,
                     const struct tracked_finger *b, struct size frame)
{
    for (const struct tracked_finger *c = roles->fingers; c < roles->fingers + roles->count; c++)
        if (c != a && c != b &&
            MIN(distance(frame, c->x - a->x, c->y - a->y),
                distance(frame, c->x - b->x, c->y - b->y)) < ONE_HAND)
            return false;
    bool alone_together = roles->count == 2 && MAX(a->seconds, b->seconds) < TOGETHER_SECONDS;
    return distance(frame, a->x - b->x, a->y - b->y) < (alone_together ? TWO_HANDS : ONE_HAND);
}

/* A pinch ends when a finger lifts. If more fingers join it at once, it was a whole hand coming
 * down, and they all draw. Returns whether a pinch goes on. */
static bool continue_pinch(struct finger_roles *roles, const struct touches *touches,
                           struct size frame)
{
    struct tracked_finger *pair[2];
    int count = 0;
    bool landing = false;
    for (int i = 0; i < roles->count; i++) {
        landing |= touches->fingers[i].landed;
        if (roles->fingers[i].role == FINGER_PINCHES)
            pair[count++] = &roles->fingers[i];
    }
    if (count == 1)
        pair[0]->role = FINGER_RESTS;
    if (count < 2)
        return false;
    if (!landing || pair[0]->seconds >= TOGETHER_SECONDS ||
        are_pair(roles, pair[0], pair[1], frame))
        return true;
    pair[0]->role = pair[1]->role = FINGER_DRAWS;
    return false;
}

static void start_pinch(struct finger_roles *roles, const struct touches *touches,
                        struct size frame)
{
    for (int second = 1; second < roles->count; second++)
        for (int first = 0; first < second; first++) {
            struct tracked_finger *a = &roles->fingers[first], *b = &roles->fingers[second];
            bool down = !touches->fingers[first].lifted && !touches->fingers[second].lifted;
            bool available = a->role == FINGER_RESTS || a->travel < TRAVEL_MAX;
            if (touches->fingers[second].landed && down && available &&
                are_pair(roles, a, b, frame)) {
                a->role = b->role = FINGER_PINCHES;
                return;
            }
        }
}

void finger_roles_update(struct finger_roles *roles, const struct touches *touches,
                         struct size frame, double elapsed)
{
    track(roles, touches, frame, elapsed);
    if (!continue_pinch(roles, touches, frame))
        start_pinch(roles, touches, frame);
}
