/* Passes each device's events on to the stream that its screen shows. */
#pragma once

#include "clients/kms/input/mouse.h"
#include "clients/shared/touch_sender.h"

/* What the router keeps for one device. */
struct route {
    struct match_text reported;
    const struct input_target *target; /* NULL unless the device's screen shows a picture */
    struct output_name output;         /* the stable name of `target`, or empty */
    struct touch_sender sender;
    struct mouse mouse;
    bool button_held;
};

/* Where the mouse that was used last is to be shown. */
struct pointer {
    struct output_name output; /* a stable name; empty for nowhere */
    struct fraction place;
    int64_t until_ns;
};

/* The caller zeroes it, and sets `config`. */
struct router {
    const struct kms_config *config;
    struct input_targets targets;
    struct input_device devices[DEVICES_MAX];
    struct route routes[DEVICES_MAX];
    struct pointer pointer;
};

/* Lifts the fingers of each device whose screen changes, goes or stops showing a picture. */
void router_set_targets(struct router *router, const struct input_targets *targets);

/* Returns whether `pointer` may have changed. */
bool router_handle_event(struct router *router, const struct device_event *event);

void router_finish(struct router *router);
