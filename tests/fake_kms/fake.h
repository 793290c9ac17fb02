/* Stands in for the kernel's DRM, libdrm, libinput, udev and logind, so that shimmer-kms can be
 * tested on hardware that no virtual machine has. tests/system/fake_kms.py describes the hardware
 * in the folder $SHIMMER_TEST_KMS, and reads the results there:
 *
 *     cardN           a card, in JSON; it may be replaced or removed at any time
 *     ADDRESS.state   what that card's CRTCs show, in JSON, rewritten at each change
 *     fbN             the pixels of a framebuffer
 *     uevents         a FIFO of udev's events, each a line of JSON
 *     input           a FIFO of the events of touch screens and mice, in JSON
 *     vt, session     the virtual terminal in front, and the type of its login session
 */
#pragma once

#include <jansson.h>
#include <limits.h>
#include <stdbool.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

#include "common/base.h"
#include "common/params/types.h"

/* An object's id is the first of its kind plus its index. */
enum {
    FIRST_CRTC = 100,
    FIRST_PLANE = 200,
    FIRST_CONNECTOR = 300,
    FIRST_ENCODER = 400,
    CONSOLE_FB = 1,
    FAKE_MAX = 8,
};

struct fake_crtc {
    uint32_t connector, fb; /* 0 while the CRTC is off */
    drmModeModeInfo mode;
    bool atomic;      /* whether the last change was an atomic commit */
    int mode_sets;    /* the real ones, which a screen would notice */
    void *flip_event; /* the data of the pending flip, or NULL */
    struct {
        uint32_t fb; /* 0 while it is hidden */
        struct position corner, hot_spot;
    } cursor;
};

struct fake_card {
    char path[PATH_MAX];
    json_t *hardware;
    int fd; /* -1 while the card is closed */
    int refusals;
    struct fake_crtc crtcs[FAKE_MAX];
    json_int_t link_failures_mended[FAKE_MAX];
};

/* The path of a file in the folder, valid until the thread's next call. */
const char *fake_path(const char *format, ...) PRINTF_LIKE(1);

/* Aborts if the descriptor is not that of an open card. */
struct fake_card *fake_card(int fd);

/* Reads the card's file again. Returns false if it has been removed. */
bool fake_card_reload(struct fake_card *card);
void fake_card_publish(const struct fake_card *card);

json_t *fake_connector(const struct fake_card *card, uint32_t id);
drmModeModeInfo fake_mode(json_t *description);
bool fake_link_is_bad(const struct fake_card *card, uint32_t connector);
struct size fake_fb_size(uint32_t fb);

static inline json_int_t number_at(json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static inline bool is_set(json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

static inline const char *text_at(json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}
