/* The machine's cards, their screens and the streams that they show, kept matched as cards and
 * screens come and go. */
#pragma once

#include "clients/kms/input/input.h"
#include "clients/kms/screen.h"

/* A card that has been seen. It is remembered by its address, since its path may change. */
struct kiosk_card {
    struct card card;
    char address[ADDRESS_SIZE];
    bool tried;     /* an attempt to open it has been made */
    bool used;      /* it has had a screen, and so stays open without one */
    bool probe;     /* the next scan is to probe its connectors, which is slow */
    bool replugged; /* it has sent a hotplug event that names no connector */
    struct error last_error;
};

struct kiosk {
    const struct kms_config *config;
    struct udev *udev;
    int frame_fd; /* the eventfd that every view's notifier signals, as does a mouse */
    bool hotplug; /* udev has sent an event since the latest scan */
    struct error last_error;
    struct kiosk_card cards[CARDS_MAX];
    int card_count;
    struct screen screens[OUTPUTS_MAX];
    int screen_count;
    struct stream_view views[OUTPUTS_MAX + 1]; /* for each named output, and the default */
    int view_count;
    struct input *input; /* NULL until a stream that takes touches is shown */
    bool beside_desktop; /* a desktop on another card is in front */
};

#define FOR_EACH_CARD(each, kiosk)                                                              \
    for (struct kiosk_card *each = (kiosk)->cards; each < (kiosk)->cards + (kiosk)->card_count; \
         each++)
#define FOR_EACH_SCREEN(each, kiosk)                               \
    for (__typeof__(&(kiosk)->screens[0]) each = (kiosk)->screens; \
         each < (kiosk)->screens + (kiosk)->screen_count; each++)

/* cards.c */

/* Notes one of udev's DRM events, for the next scan to act on. */
void kiosk_note_event(struct kiosk *kiosk, struct udev_device *event);

/* Opens the cards that have come, closes those that have gone, and updates the screens. */
void kiosk_scan(struct kiosk *kiosk);

/* Gives the screens back to the console and closes the cards, until the next scan. */
void kiosk_release_cards(struct kiosk *kiosk);

/* screens.c */

/* Finds the screens of the open cards, and gives each that is to be lit a CRTC and a stream. */
void kiosk_update_screens(struct kiosk *kiosk);

/* wall.c */

/* Returns the screen's place in its wall, from 1. */
int64_t kiosk_tile_of(const struct kiosk *kiosk, const struct screen *screen);

/* show.c */

/* Returns the view of a stream, opening it if need be, or NULL if memory runs out. `name` must
 * outlast the kiosk. */
struct stream_view *kiosk_view_of(struct kiosk *kiosk, const char *name);

/* Puts any new frames on the screens that are ready for them. */
void kiosk_show(struct kiosk *kiosk);

void kiosk_close_views(struct kiosk *kiosk);

/* pointing.c */

/* Tells the input devices what each screen shows, and shows or hides the mouse's pointer. */
void kiosk_update_input(struct kiosk *kiosk);
