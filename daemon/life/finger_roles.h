/* Tells the fingers that draw on a Life board from a pair that pinches. Several visitors may share
 * a screen, so two fingers are a pair only if they look like one person's. */
#pragma once

#include "daemon/input/touches.h"

enum finger_role {
    FINGER_DRAWS,
    FINGER_PINCHES, /* either two fingers do, or none */
    FINGER_RESTS,   /* its partner has lifted */
};

struct tracked_finger {
    enum finger_role role;
    double x, y;
    double seconds; /* since it landed */
    double travel;  /* since it landed, as a share of the frame's shorter side */
};

/* Starts as zeros. */
struct finger_roles {
    int count;
    struct tracked_finger fingers[FINGERS_MAX];
};

/* Takes a frame's touches. Each of `roles->fingers` then describes the finger with that index. */
void finger_roles_update(struct finger_roles *roles, const struct touches *touches,
                         struct size frame, double elapsed);
