/* The touch screens and mice of the first seat, as libinput reports them. */
#include <fcntl.h>
#include <libinput.h>
#include <linux/input-event-codes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "clients/kms/input/source.h"
#include "common/access.h"
#include "common/text.h"

/* libinput gives a wheel's notch as 120, and scrolling on a touchpad in pixels. */
#define UNITS_PER_NOTCH 120.0
#define PIXELS_PER_NOTCH 15.0

struct input_source {
    struct udev *udev; /* its own, since libudev's objects are for one thread at a time */
    struct libinput *libinput;
    struct libinput_device *devices[DEVICES_MAX];
    bool refusal_reported;
};

static int open_device(const char *path, int flags, void *data)
{
    struct input_source *source = data;
    int fd = open(path, flags | O_CLOEXEC);
    if (fd >= 0)
        return fd;
    int r = -errno;
    if ((r == -EACCES || r == -EPERM) && !source->refusal_reported) {
        struct error err;
        access_refused("use touch screens and mice", path, &err);
        cli_say("%s", err.text);
        source->refusal_reported = true;
    }
    return r;
}

static void close_device(int fd, UNUSED void *data)
{
    close(fd);
}

int input_source_create(struct input_source **source, struct error *err)
{
    static const struct libinput_interface interface = { open_device, close_device };
    struct input_source *made = *source = calloc(1, sizeof *made);
    if (!made)
        return FAIL_MEMORY(err);
    made->udev = udev_new();
    made->libinput = libinput_udev_create_context(&interface, made, made->udev);
    if (made->libinput && libinput_udev_assign_seat(made->libinput, "seat0") == 0)
        return 0;
    input_source_destroy(made);
    *source = NULL;
    return FAIL(err, -EIO, "libinput cannot follow the devices; check that udev is running");
}

void input_source_destroy(struct input_source *source)
{
    if (!source)
        return;
    libinput_unref(source->libinput);
    udev_unref(source->udev);
    free(source);
}

int input_source_fd(const struct input_source *source)
{
    return libinput_get_fd(source->libinput);
}

/* A keyboard with a scroll wheel counts as a pointer for libinput, but has no button. */
static enum device_kind kind_of(struct libinput_device *device)
{
    if (libinput_device_has_capability(device, LIBINPUT_DEVICE_CAP_TOUCH))
        return DEVICE_TOUCH_SCREEN;
    return libinput_device_pointer_has_button(device, BTN_LEFT) == 1 ? DEVICE_MOUSE : DEVICE_NONE;
}

/* A device chooses its own name, which ends up in the log. */
static void copy_text(char to[DEVICE_TEXT_SIZE], const char *from)
{
    snprintf(to, DEVICE_TEXT_SIZE, "%s", from ? from : "");
    text_sanitize(to);
}

static struct input_device describe(struct libinput_device *device)
{
    struct input_device described = { .kind = kind_of(device) };
    struct udev_device *node = libinput_device_get_udev_device(device);
    copy_text(described.name, libinput_device_get_name(device));
    copy_text(described.port, udev_device_get_property_value(node, "ID_PATH"));
    copy_text(described.output, udev_device_get_property_value(node, "WL_OUTPUT"));
    described.built_in = udev_device_get_parent_with_subsystem_devtype(node, "i2c", NULL) ||
                         udev_device_get_parent_with_subsystem_devtype(node, "spi", NULL);
    udev_device_unref(node);
    double width, height;
    if (libinput_device_get_size(device, &width, &height) == 0)
        described.size_mm = (struct size){ (int)lround(width), (int)lround(height) };
    return described;
}

/* Returns -1 if the device is not listed. NULL finds a free index. */
static int index_of(const struct input_source *source, const struct libinput_device *device)
{
    for (int i = 0; i < DEVICES_MAX; i++)
        if (source->devices[i] == device)
            return i;
    return -1;
}

/* Disabling a device closes it, so that what is typed on a keyboard never reaches this program. */
static bool add_device(struct input_source *source, struct libinput_device *device,
                       struct device_event *event)
{
    *event =
        (struct device_event){ EVENT_ADDED, index_of(source, NULL), .added = describe(device) };
    if (event->added.kind != DEVICE_NONE && event->device >= 0) {
        source->devices[event->device] = device;
        libinput_device_config_tap_set_enabled(device, LIBINPUT_CONFIG_TAP_ENABLED);
        return true;
    }
    if (event->added.kind != DEVICE_NONE)
        cli_say("leaving out %s: the limit is %d touch screens and mice", event->added.name,
                DEVICES_MAX);
    libinput_device_config_send_events_set_mode(device, LIBINPUT_CONFIG_SEND_EVENTS_DISABLED);
    return false;
}

static bool read_touch(struct libinput_event_touch *touch, enum event_kind kind,
                       struct device_event *event)
{
    event->kind = kind;
    event->slot = libinput_event_touch_get_slot(touch);
    if (kind == EVENT_TOUCH)
        event->place = (struct fraction){ libinput_event_touch_get_x_transformed(touch, 1),
                                          libinput_event_touch_get_y_transformed(touch, 1) };
    return true;
}

static bool read_pointer(struct libinput_event_pointer *pointer, enum libinput_event_type type,
                         struct device_event *event)
{
    const enum libinput_pointer_axis axis = LIBINPUT_POINTER_AXIS_SCROLL_VERTICAL;
    switch (type) {
    case LIBINPUT_EVENT_POINTER_MOTION:
        event->kind = EVENT_MOVE_BY;
        event->right = libinput_event_pointer_get_dx(pointer);
        event->down = libinput_event_pointer_get_dy(pointer);
        return true;
    case LIBINPUT_EVENT_POINTER_MOTION_ABSOLUTE:
        event->kind = EVENT_MOVE_TO;
        event->place.x = libinput_event_pointer_get_absolute_x_transformed(pointer, 1);
        event->place.y = libinput_event_pointer_get_absolute_y_transformed(pointer, 1);
        return true;
    case LIBINPUT_EVENT_POINTER_BUTTON:
        event->kind =
            libinput_event_pointer_get_button_state(pointer) ? EVENT_PRESS : EVENT_RELEASE;
        return libinput_event_pointer_get_button(pointer) == BTN_LEFT;
    default:
        if (!libinput_event_pointer_has_axis(pointer, axis))
            return false;
        event->kind = EVENT_WHEEL;
        event->notches =
            type == LIBINPUT_EVENT_POINTER_SCROLL_WHEEL
                ? libinput_event_pointer_get_scroll_value_v120(pointer, axis) / -UNITS_PER_NOTCH
                : libinput_event_pointer_get_scroll_value(pointer, axis) / -PIXELS_PER_NOTCH;
        return true;
    }
}

/* Returns false for an event that is of no use. */
static bool translate(struct input_source *source, struct libinput_event *from,
                      struct device_event *event)
{
    struct libinput_device *device = libinput_event_get_device(from);
    enum libinput_event_type type = libinput_event_get_type(from);
    *event = (struct device_event){ .device = index_of(source, device) };
    if (event->device < 0)
        return type == LIBINPUT_EVENT_DEVICE_ADDED && add_device(source, device, event);
    switch (type) {
    case LIBINPUT_EVENT_DEVICE_REMOVED:
        source->devices[event->device] = NULL;
        event->kind = EVENT_REMOVED;
        return true;
    case LIBINPUT_EVENT_TOUCH_DOWN:
    case LIBINPUT_EVENT_TOUCH_MOTION:
        return read_touch(libinput_event_get_touch_event(from), EVENT_TOUCH, event);
    case LIBINPUT_EVENT_TOUCH_UP:
    case LIBINPUT_EVENT_TOUCH_CANCEL:
        return read_touch(libinput_event_get_touch_event(from), EVENT_LIFT, event);
    case LIBINPUT_EVENT_POINTER_MOTION:
    case LIBINPUT_EVENT_POINTER_MOTION_ABSOLUTE:
    case LIBINPUT_EVENT_POINTER_BUTTON:
    case LIBINPUT_EVENT_POINTER_SCROLL_WHEEL:
    case LIBINPUT_EVENT_POINTER_SCROLL_FINGER:
    case LIBINPUT_EVENT_POINTER_SCROLL_CONTINUOUS:
        return read_pointer(libinput_event_get_pointer_event(from), type, event);
    default:
        return false;
    }
}

bool input_source_next(struct input_source *source, struct device_event *event)
{
    for (bool useful = false; !useful;) {
        if (libinput_next_event_type(source->libinput) == LIBINPUT_EVENT_NONE)
            libinput_dispatch(source->libinput);
        struct libinput_event *from = libinput_get_event(source->libinput);
        if (!from)
            return false;
        useful = translate(source, from, event);
        libinput_event_destroy(from);
    }
    return true;
}
