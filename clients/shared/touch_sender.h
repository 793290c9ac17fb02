/* A libshimmer input, with what every viewer adds to it: knowing which fingers are down, leaving
 * out those that land beside the picture, and telling the user why touches have no effect. */
#pragma once

#include "clients/shared/transform.h"
#include "shimmer.h"

enum {
    SENDER_FINGERS_MAX = 10,
    POINTER_IDLE_S = 3, /* a viewer hides the pointer of a mouse that has rested this long */
};

/* All zeros while it is closed, and it then ignores every call. */
struct touch_sender {
    struct shimmer_input *input;
    struct {
        uint64_t id;
        bool down;
    } fingers[SENDER_FINGERS_MAX];
    int reported; /* the failure that the user was last told of */
};

/* Closes the sender, and opens it for a stream, or for the first if `stream` is NULL. It stays
 * closed if memory runs out. */
void touch_sender_open(struct touch_sender *sender, const char *instance, const char *stream);

/* Lifts the fingers too. */
void touch_sender_close(struct touch_sender *sender);

/* Lands or moves the finger that the caller knows as `id`. A finger lands only on the picture, but
 * may then leave it. An eleventh finger is ignored until another lifts. */
void touch_sender_move(struct touch_sender *sender, uint64_t id, struct frame_place place);

void touch_sender_lift(struct touch_sender *sender, uint64_t id);
void touch_sender_lift_all(struct touch_sender *sender);
void touch_sender_wheel(struct touch_sender *sender, struct frame_place place, double notches);
