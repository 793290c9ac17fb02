/* Finding the screens, choosing which to light, and giving each a CRTC and a stream. */
#include <string.h>

#include "clients/kms/kiosk.h"
#include "clients/kms/report.h"
#include "common/clock.h"

/* Some screens answer a mode set with a hotplug event, which must not lead to another mode set. */
#define HOTPLUG_ECHO_NS (3 * NS_PER_S)

/* Returns the remembered screen of that name, or else a new one, or NULL if there are too many. */
static struct screen *absent_screen(struct kiosk *kiosk, const struct kiosk_card *card,
                                    const struct output_name *stable_name)
{
    FOR_EACH_SCREEN(screen, kiosk)
        if (!screen->found && strcmp(screen->names.stable.text, stable_name->text) == 0)
            return screen;
    if (kiosk->screen_count == OUTPUTS_MAX)
        return NULL;
    struct screen *screen = &kiosk->screens[kiosk->screen_count++];
    *screen = (struct screen){ .card = &card->card, .card_address = card->address };
    return screen;
}

/* A screen that returns is known by its stable name, since its card may have been numbered anew. */
static struct screen *screen_for(struct kiosk *kiosk, const struct kiosk_card *card,
                                 const drmModeConnector *connector)
{
    FOR_EACH_SCREEN(screen, kiosk)
        if (screen->card == &card->card && screen->connector &&
            screen->connector_id == connector->connector_id)
            return screen;
    struct connector_names names = connector_names(card->card.fd, card->address, connector);
    struct screen *screen = absent_screen(kiosk, card, &names.stable);
    if (screen) {
        screen->names = names;
        screen->config = connector_config(&names, kiosk->config);
    }
    return screen;
}

static drmModeConnector *read_connector(const struct kiosk_card *card, uint32_t id)
{
    drmModeConnector *connector = drmModeGetConnectorCurrent(card->card.fd, id);
    if (card->probe ||
        (connector && connector->connection == DRM_MODE_CONNECTED && !connector->count_modes)) {
        drmModeFreeConnector(connector);
        connector = drmModeGetConnector(card->card.fd, id);
    }
    return connector;
}

/* Returns whether a screen has come. */
static bool find_screens(struct kiosk *kiosk, struct kiosk_card *card)
{
    bool come = false;
    drmModeRes *resources = drmModeGetResources(card->card.fd);
    for (int i = 0; resources && i < resources->count_connectors; i++) {
        drmModeConnector *connector = read_connector(card, resources->connectors[i]);
        struct screen *screen =
            connector_may_have_screen(connector) ? screen_for(kiosk, card, connector) : NULL;
        if (screen) {
            come |= !screen->connector;
            screen->found = card->used = true;
            screen_set_connector(screen, connector);
        } else {
            drmModeFreeConnector(connector);
        }
    }
    drmModeFreeResources(resources);
    return come;
}

/* A hotplug event that names no connector, and that no screen's coming or going explains, means
 * that one of the card's screens has gone and returned since the last scan. */
static void scan_card(struct kiosk *kiosk, struct kiosk_card *card)
{
    bool changed = find_screens(kiosk, card);
    FOR_EACH_SCREEN(screen, kiosk) {
        if (screen->card == &card->card && screen->connector && !screen->found) {
            cli_say("%s: the screen has gone", screen->names.kernel.text);
            screen_set_connector(screen, NULL);
            changed = true;
        }
    }
    FOR_EACH_SCREEN(screen, kiosk)
        screen->replugged |= screen->card == &card->card && card->replugged && !changed;
    card->replugged = false;
}

/* A doubtful screen is lit only if it is named, or if no ordinary card has a certain one. */
static bool is_wanted(const struct kiosk *kiosk, const struct screen *screen)
{
    if (!screen->connector || screen->config->mode.off)
        return false;
    if (!screen_is_doubtful(screen) || screen->config != &kiosk->config->defaults)
        return true;
    FOR_EACH_SCREEN(other, kiosk)
        if (other->connector && !other->config->mode.off && !screen_is_doubtful(other) &&
            other->card->kind == CARD_ORDINARY)
            return false;
    return true;
}

static const struct screen *user_of(const struct kiosk *kiosk, const struct card *card,
                                    uint32_t crtc)
{
    FOR_EACH_SCREEN(screen, kiosk)
        if (screen->card == card && screen->output.pipe.crtc == crtc)
            return screen;
    return NULL;
}

/* Returns an unused CRTC for the screen, or 0. The CRTC that already drives it is preferred, so
 * that the picture replaces the console's without a blink. */
static uint32_t free_crtc(const struct kiosk *kiosk, const struct screen *screen)
{
    int fd = screen->card->fd;
    uint32_t crtc = connector_crtc(fd, screen->connector_id);
    if (crtc && !user_of(kiosk, screen->card, crtc))
        return crtc;
    crtc = 0;
    uint32_t possible = drmModeConnectorGetPossibleCrtcs(fd, screen->connector);
    drmModeRes *resources = drmModeGetResources(fd);
    for (int i = 0; resources && i < resources->count_crtcs; i++)
        if (possible >> i & 1 && !user_of(kiosk, screen->card, resources->crtcs[i]))
            crtc = resources->crtcs[i];
    drmModeFreeResources(resources);
    return crtc;
}

static int start_screen(struct kiosk *kiosk, struct screen *screen, struct error *err)
{
    uint32_t crtc = free_crtc(kiosk, screen);
    if (!crtc)
        return FAIL(err, -ENOSPC,
                    "the card cannot drive one more screen; set another's mode to off");
    screen->view = kiosk_view_of(kiosk, screen->config->stream.text);
    if (!screen->view)
        return FAIL_MEMORY(err);
    screen_start(screen, crtc);
    return 0;
}

/* Turns off what the console has lit, except where a screen takes over the same CRTC. */
static void disable_other_crtcs(const struct kiosk *kiosk, const struct card *card)
{
    drmModeRes *resources = drmModeGetResources(card->fd);
    for (int i = 0; resources && i < resources->count_connectors; i++) {
        uint32_t connector = resources->connectors[i], crtc = connector_crtc(card->fd, connector);
        const struct screen *user = crtc ? user_of(kiosk, card, crtc) : NULL;
        if (crtc && (!user || user->connector_id != connector))
            card_disable_crtc(card->fd, crtc);
    }
    drmModeFreeResources(resources);
}

static void maintain_screen(const struct kiosk *kiosk, struct screen *screen)
{
    struct output *output = &screen->output;
    struct transform transform = screen->config->transform;
    transform.tile = kiosk_tile_of(kiosk, screen);
    if (transform.tile != output->transform.tile) {
        output_set_transform(output, &transform);
        screen->view->redraw = true;
    }
    screen_retry(screen, kiosk->hotplug);
    if (kiosk->hotplug && connector_link_is_bad(screen->card->fd, screen->connector_id))
        screen_restart(screen, "the link has failed");
    else if (screen->replugged && monotonic_ns() > output->enabled_ns + HOTPLUG_ECHO_NS)
        screen_restart(screen, "the screen may have been away");
}

/* Screens are stopped before others are started, so that their CRTCs are free. */
void kiosk_update_screens(struct kiosk *kiosk)
{
    FOR_EACH_CARD(card, kiosk)
        if (card->card.fd >= 0)
            scan_card(kiosk, card);
    FOR_EACH_SCREEN(screen, kiosk)
        if (!is_wanted(kiosk, screen))
            screen_stop(screen);
    FOR_EACH_SCREEN(screen, kiosk) {
        struct error err;
        if (is_wanted(kiosk, screen) && !screen_is_driven(screen))
            report_once(&screen->last_error, screen->names.kernel.text,
                        start_screen(kiosk, screen, &err), &err);
    }
    FOR_EACH_CARD(card, kiosk)
        if (card->card.fd >= 0 && card->used && card->probe)
            disable_other_crtcs(kiosk, &card->card);
    FOR_EACH_SCREEN(screen, kiosk) {
        if (screen_is_driven(screen))
            maintain_screen(kiosk, screen);
        screen->found = screen->replugged = false;
    }
}
