/* Where the events of touch screens and mice come from. libinput.c implements this, and
 * no_libinput.c stands in for it in a build without that library. */
#pragma once

#include <stdbool.h>

#include "clients/shared/transform.h"

enum { DEVICES_MAX = 32, DEVICE_TEXT_SIZE = 128 };

enum device_kind { DEVICE_NONE, DEVICE_TOUCH_SCREEN, DEVICE_MOUSE };

struct input_device {
    enum device_kind kind;
    char name[DEVICE_TEXT_SIZE];
    char port[DEVICE_TEXT_SIZE];   /* udev's ID_PATH, which is the same at each boot; or empty */
    char output[DEVICE_TEXT_SIZE]; /* udev's WL_OUTPUT, or empty */
    struct size size_mm;           /* 0 wide if it is not known */
    bool built_in;
};

enum event_kind {
    EVENT_ADDED,
    EVENT_REMOVED,
    EVENT_TOUCH,   /* the finger `slot` lands on `place`, or moves there */
    EVENT_LIFT,    /* the finger `slot` lifts, or its touch is cancelled */
    EVENT_MOVE_BY, /* a mouse moves by `right` and `down` */
    EVENT_MOVE_TO, /* a mouse that reports where it is, as a remote console's does, is at `place` */
    EVENT_PRESS,   /* the mouse's first button */
    EVENT_RELEASE,
    EVENT_WHEEL, /* by `notches`, which are positive away from the user */
};

struct device_event {
    enum event_kind kind;
    int device; /* below DEVICES_MAX, and used again after the device has been removed */
    struct input_device added;
    int slot;
    struct fraction place; /* of the screen, as it is before any rotation */
    double right, down;    /* in pixels */
    double notches;
};

struct input_source;

/* The first events add the devices that are already there. */
int input_source_create(struct input_source **source, struct error *err);

/* Accepts NULL. */
void input_source_destroy(struct input_source *source);

/* Readable when more events have come since input_source_next() returned false. */
int input_source_fd(const struct input_source *source);

/* Returns false if no event is waiting. */
bool input_source_next(struct input_source *source, struct device_event *event);
