/* The fake's touch screens and mice, which take the place of libinput's, and its cursor planes. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "clients/kms/input/source.h"
#include "tests/fake_kms/fake.h"

struct input_source {
    int fd;
};

int input_source_create(struct input_source **source, UNUSED struct error *err)
{
    static struct input_source only;
    only.fd = open(fake_path("input"), O_RDWR | O_NONBLOCK);
    *source = &only;
    return 0;
}

void input_source_destroy(struct input_source *source)
{
    if (source)
        close(source->fd);
}

int input_source_fd(const struct input_source *source)
{
    return source->fd;
}

static enum event_kind kind_named(const char *name)
{
    static const char *const names[] = {
        [EVENT_ADDED] = "added", [EVENT_REMOVED] = "removed", [EVENT_TOUCH] = "touch",
        [EVENT_LIFT] = "lift",   [EVENT_MOVE_BY] = "move_by", [EVENT_MOVE_TO] = "move_to",
        [EVENT_PRESS] = "press", [EVENT_RELEASE] = "release", [EVENT_WHEEL] = "wheel",
    };
    enum event_kind kind = 0;
    while (strcmp(names[kind], name) != 0)
        kind++;
    return kind;
}

static struct input_device device_of(json_t *given)
{
    struct input_device device = {
        is_set(given, "mouse") ? DEVICE_MOUSE : DEVICE_TOUCH_SCREEN,
        .size_mm = { (int)number_at(given, "width_mm"), (int)number_at(given, "height_mm") },
        .built_in = is_set(given, "built_in"),
    };
    snprintf(device.name, sizeof device.name, "%s", text_at(given, "name"));
    snprintf(device.port, sizeof device.port, "%s", text_at(given, "port"));
    snprintf(device.output, sizeof device.output, "%s", text_at(given, "output"));
    return device;
}

bool input_source_next(struct input_source *source, struct device_event *event)
{
    json_t *given = json_loadfd(source->fd, JSON_DISABLE_EOF_CHECK, NULL);
    if (!given)
        return false;
    *event = (struct device_event){ kind_named(text_at(given, "kind")),
                                    .device = (int)number_at(given, "device") };
    json_unpack(given, "{s?i s?[FF] s?F s?F s?F}", "slot", &event->slot, "place", &event->place.x,
                &event->place.y, "right", &event->right, "down", &event->down, "notches",
                &event->notches);
    if (event->kind == EVENT_ADDED)
        event->added = device_of(given);
    json_decref(given);
    return true;
}

int drmGetCap(UNUSED int fd, UNUSED uint64_t capability, uint64_t *value)
{
    *value = 128;
    return 0;
}

int drmModeMoveCursor(int fd, uint32_t crtcId, int x, int y)
{
    struct fake_card *card = fake_card(fd);
    struct fake_crtc *crtc = &card->crtcs[crtcId - FIRST_CRTC];
    if (is_set(card->hardware, "no_cursor"))
        return -ENXIO;
    crtc->cursor.corner = (struct position){ x, y };
    fake_card_publish(card);
    return 0;
}

/* A card's file may make it refuse a cursor over a plane that scales, as AMD's cards do. */
int drmModeSetCursor2(int fd, uint32_t crtcId, uint32_t bo_handle, UNUSED uint32_t width,
                      UNUSED uint32_t height, int32_t hot_x, int32_t hot_y)
{
    struct fake_card *card = fake_card(fd);
    struct fake_crtc *crtc = &card->crtcs[crtcId - FIRST_CRTC];
    if (bo_handle && is_set(card->hardware, "no_scaled_cursor") &&
        fake_fb_size(crtc->fb).width != crtc->mode.hdisplay)
        return -EINVAL;
    crtc->cursor.fb = bo_handle;
    crtc->cursor.hot_spot = (struct position){ hot_x, hot_y };
    fake_card_publish(card);
    return 0;
}
