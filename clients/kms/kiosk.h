/* A card's screens and the streams that they show, kept matched as screens come and go. */
#pragma once

#include "clients/kms/bell.h"
#include "clients/kms/output.h"
#include "clients/shared/feed.h"

/* A stream. All its screens are painted from one frame, and flip together. */
struct channel {
    const char *name; /* empty for the first stream */
    struct feed feed;
    struct bell *bell;
    bool closed;
    struct error trouble;
};

/* An output that has had a screen. It is remembered when that goes, so a wall keeps its order. */
struct screen {
    struct name name;
    uint32_t connector;
    const struct wish *wish;
    struct channel *channel;
    struct output output;
    bool found; /* by the latest scan */
    struct error trouble;
};

struct kiosk {
    const struct setup *setup;
    int card; /* or -1 */
    int bell;
    struct error trouble;
    struct screen screens[OUTPUTS_MAX];
    int screen_count;
    struct channel channels[OUTPUTS_MAX];
    int channel_count;
};

/* Looks for a card and for screens. After a `hotplug`, it asks the screens themselves, and sets
 * each one's mode again, which a television may need when it comes back. */
void kiosk_scan(struct kiosk *kiosk, bool hotplug);

/* Puts any new frames on the screens that are ready for them. */
void kiosk_show(struct kiosk *kiosk);

void kiosk_finish(struct kiosk *kiosk);

/* Says what is wrong if that is not what was last said. A result of 0 or more forgets it. */
void trouble_note(struct error *trouble, const char *subject, int r, const struct error *err);
