/* Carries one stream's touches from the event loop to its frame thread, with no lock. An event
 * overwrites its finger's place, so no number of events can fill the queue or cost a frame any
 * more time. It starts as zeros. */
#pragma once

#include "common/clock.h"
#include "daemon/input/touches.h"

/* A finger of which nothing is heard for this long is lifted. */
#define FINGER_TIMEOUT_NS (10 * NS_PER_S)

/* Lifted fingers keep their contacts until a frame has seen them. */
enum { CONTACTS_MAX = 2 * FINGERS_MAX, WHEEL_NOTCHES_MAX = 100 };

struct finger_id {
    const void *source; /* the connection or the tracker */
    uint32_t number;
};

/* Small enough to be stored atomically. */
struct place {
    _Alignas(8) float x;
    float y;
};

struct contact {
    /* Atomic. The event loop makes it DOWN and then LIFTED, and the frame thread FREE. */
    enum { CONTACT_FREE, CONTACT_DOWN, CONTACT_LIFTED } state;
    struct place place; /* atomic */

    /* These belong to the event loop while the contact is free, and then to the frame thread. */
    struct place landing;
    uint64_t order;

    /* For the event loop alone. */
    struct finger_id id;
    int64_t heard_ns;

    /* For the frame thread alone. */
    bool seen;
    struct place seen_place;
};

struct touch_queue {
    struct contact contacts[CONTACTS_MAX];
    uint64_t landings;        /* atomic */
    int64_t wheel;            /* atomic; in fractions of a notch */
    struct place wheel_place; /* atomic */
    int64_t touched_ns;       /* for the frame thread alone; 0 before the first touch */
};

/* For the event loop. Numbers must be finite, and are clamped to their ranges. */

/* Lands or moves a finger, and returns whether it has landed. While FINGERS_MAX others are down, it
 * is ignored. */
bool touch_queue_touch(struct touch_queue *queue, struct finger_id id, double x, double y,
                       int64_t now_ns);
void touch_queue_lift(struct touch_queue *queue, struct finger_id id);
void touch_queue_wheel(struct touch_queue *queue, double x, double y, double notches);

/* These two take a `source` of NULL to mean every source. With that, any thread may count. */
void touch_queue_lift_all(struct touch_queue *queue, const void *source);
int touch_queue_count(const struct touch_queue *queue, const void *source);

/* Lifts the fingers that have timed out. */
void touch_queue_expire(struct touch_queue *queue, int64_t now_ns);

/* For the frame thread. */

bool touch_queue_is_empty(const struct touch_queue *queue);

/* Returns what has happened since the last call. */
struct touches touch_queue_take(struct touch_queue *queue, int64_t now_ns, double idle_seconds);

/* Forgets what has happened. A finger that is still down lands anew at the next take. */
void touch_queue_discard(struct touch_queue *queue);
