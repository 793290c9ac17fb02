/* Finding screens, and giving each a mode, a stream and a place in its wall. */
#include <string.h>
#include <unistd.h>

#include "clients/kms/kiosk.h"

void trouble_note(struct error *trouble, const char *subject, int r, const struct error *err)
{
    if (r >= 0) {
        *trouble->text = '\0';
    } else if (strcmp(trouble->text, err->text) != 0) {
        cli_say("%s: %s", subject, err->text);
        *trouble = *err;
    }
}

static const struct wish *wish_for(const struct setup *setup, const struct name *name)
{
    for (int i = 0; i < setup->named_count; i++)
        if (strcasecmp(setup->named[i].name.text, name->text) == 0)
            return &setup->named[i];
    return &setup->usual;
}

static struct screen *screen_for(struct kiosk *kiosk, const drmModeConnector *connector)
{
    struct name name = connector_name(connector);
    int i = 0;
    while (i < kiosk->screen_count && strcmp(kiosk->screens[i].name.text, name.text) != 0)
        i++;
    if (i == OUTPUTS_MAX)
        return NULL;
    if (i == kiosk->screen_count)
        kiosk->screens[kiosk->screen_count++] =
            (struct screen){ .name = name, .wish = wish_for(kiosk->setup, &name) };
    kiosk->screens[i].connector = connector->connector_id;
    return &kiosk->screens[i];
}

static int tune_in(struct kiosk *kiosk, struct screen *screen, struct error *err)
{
    const char *name = screen->wish->stream.text, *instance = kiosk->setup->instance;
    struct channel *channel = kiosk->channels;
    while (channel < kiosk->channels + kiosk->channel_count && strcmp(channel->name, name) != 0)
        channel++;
    if (channel == kiosk->channels + kiosk->channel_count) {
        *channel =
            (struct channel){ name, .feed.in_place = true,
                              .bell = bell_create(instance, *name ? name : NULL, kiosk->bell) };
        if (!channel->bell || feed_open(&channel->feed, instance, *name ? name : NULL, err) < 0) {
            bell_destroy(channel->bell);
            return FAIL_MEMORY(err);
        }
        kiosk->channel_count++;
    }
    screen->channel = channel;
    return 0;
}

static bool is_taken(const struct kiosk *kiosk, uint32_t crtc)
{
    for (int i = 0; i < kiosk->screen_count; i++)
        if (kiosk->screens[i].output.crtc == crtc)
            return true;
    return false;
}

/* The one that drives the connector already is best: the console's picture can go back there. */
static uint32_t free_crtc(const struct kiosk *kiosk, const drmModeRes *resources,
                          const drmModeConnector *connector)
{
    drmModeEncoder *encoder = drmModeGetEncoder(kiosk->card, connector->encoder_id);
    uint32_t crtc = encoder ? encoder->crtc_id : 0,
             possible = drmModeConnectorGetPossibleCrtcs(kiosk->card, connector);
    drmModeFreeEncoder(encoder);
    if (crtc && !is_taken(kiosk, crtc))
        return crtc;
    for (int i = resources->count_crtcs - 1; i >= 0; i--)
        if (possible >> i & 1 && !is_taken(kiosk, resources->crtcs[i]))
            return resources->crtcs[i];
    return 0;
}

static int connect_screen(struct kiosk *kiosk, struct screen *screen, const drmModeRes *resources,
                          const drmModeConnector *connector, struct error *err)
{
    const struct mode *wish = &screen->wish->mode;
    const drmModeModeInfo *mode = output_choose_mode(connector, wish);
    struct output *output = &screen->output;
    if (output->connector && memcmp(&output->mode, mode, offsetof(drmModeModeInfo, type)) == 0)
        return 0;
    output_finish(output, false);
    uint32_t crtc = free_crtc(kiosk, resources, connector);
    int r = crtc ? tune_in(kiosk, screen, err)
                 : FAIL(err, -ENOSPC, "the card cannot drive one more screen");
    if (r == 0)
        r = output_init(output, kiosk->card, connector->connector_id, crtc, mode, err);
    if (r < 0) {
        output_finish(output, true);
        return r;
    }
    if (wish->off || screen->channel->closed)
        output_darken(output);
    bool lacking = wish->size.width &&
                   !size_equal(wish->size, (struct size){ mode->hdisplay, mode->vdisplay });
    if (!wish->off)
        cli_say("%s: %dx%d at %.4g Hz%s", screen->name.text, mode->hdisplay, mode->vdisplay,
                mode_hertz(mode),
                lacking ? ", since the screen lacks the mode that was asked for" : "");
    return 0;
}

static bool share_a_wall(const struct wish *a, const struct wish *b)
{
    return !a->mode.off && strcmp(a->stream.text, b->stream.text) == 0 &&
           memcmp(&a->look.wall, &b->look.wall, sizeof a->look.wall) == 0;
}

/* Outputs that are named come first, in that order, and then the others in the card's order. */
static int64_t tile_of(const struct kiosk *kiosk, const struct screen *screen)
{
    const struct setup *setup = kiosk->setup;
    const struct wish *wish = screen->wish;
    int64_t tile = 1;
    for (int i = 0; i < setup->named_count && &setup->named[i] != wish; i++)
        tile += share_a_wall(&setup->named[i], wish);
    for (int i = 0; i < kiosk->screen_count && wish == &setup->usual; i++)
        tile += kiosk->screens[i].wish == wish && kiosk->screens[i].connector < screen->connector;
    return wish->look.tile ? wish->look.tile : tile;
}

static void settle_screen(struct kiosk *kiosk, struct screen *screen, bool hotplug)
{
    struct output *output = &screen->output;
    struct look look = screen->wish->look;
    look.tile = tile_of(kiosk, screen);
    if (look.tile != output->look.tile) {
        output_set_look(output, &look);
        feed_rewind(&screen->channel->feed);
    }
    struct error err;
    if (output->painter && !screen->channel->closed && (hotplug || !output->lit))
        trouble_note(&screen->trouble, screen->name.text, output_light(output, &err), &err);
}

static void find_screens(struct kiosk *kiosk, bool hotplug)
{
    drmModeRes *resources = drmModeGetResources(kiosk->card);
    for (int i = 0; resources && i < resources->count_connectors; i++) {
        drmModeConnector *connector =
            drmModeGetConnectorCurrent(kiosk->card, resources->connectors[i]);
        if (hotplug ||
            (connector && connector->connection == DRM_MODE_CONNECTED && !connector->count_modes)) {
            drmModeFreeConnector(connector);
            connector = drmModeGetConnector(kiosk->card, resources->connectors[i]);
        }
        struct screen *screen =
            connector && connector_has_screen(connector) ? screen_for(kiosk, connector) : NULL;
        struct error err;
        if (screen && connect_screen(kiosk, screen, resources, connector, &err) < 0)
            trouble_note(&screen->trouble, screen->name.text, -EIO, &err);
        else if (screen)
            screen->found = true;
        drmModeFreeConnector(connector);
    }
    drmModeFreeResources(resources);
}

static void name_the_absent(const struct kiosk *kiosk)
{
    const struct setup *setup = kiosk->setup;
    for (const struct wish *wish = setup->named; wish < setup->named + setup->named_count; wish++) {
        bool found = wish->mode.off;
        for (int i = 0; i < kiosk->screen_count; i++)
            found |= kiosk->screens[i].wish == wish && kiosk->screens[i].found;
        if (!found)
            cli_say("%s: waiting for a screen; --list names the outputs", wish->name.text);
    }
}

/* A card with no screens is let go, since the next screen may turn up on another. */
void kiosk_scan(struct kiosk *kiosk, bool hotplug)
{
    struct error err;
    bool opening = kiosk->card < 0;
    if (opening) {
        kiosk->card = card_open(kiosk->setup->card, &err);
        trouble_note(&kiosk->trouble, "waiting for a screen", kiosk->card, &err);
    }
    if (kiosk->card < 0)
        return;
    for (int i = 0; i < kiosk->screen_count; i++)
        kiosk->screens[i].found = false;
    find_screens(kiosk, hotplug);

    bool any = false;
    for (struct screen *screen = kiosk->screens; screen < kiosk->screens + kiosk->screen_count;
         screen++) {
        any |= screen->found;
        if (screen->found) {
            settle_screen(kiosk, screen, hotplug);
        } else if (screen->output.connector) {
            cli_say("%s: the screen has gone", screen->name.text);
            output_finish(&screen->output, false);
        }
    }
    if (opening && any)
        name_the_absent(kiosk);
    if (!any) {
        close(kiosk->card);
        kiosk->card = -1;
    }
}

void kiosk_finish(struct kiosk *kiosk)
{
    for (int i = 0; i < kiosk->screen_count; i++)
        output_finish(&kiosk->screens[i].output, true);
    if (kiosk->card >= 0)
        close(kiosk->card);
    for (int i = 0; i < kiosk->channel_count; i++) {
        bell_destroy(kiosk->channels[i].bell);
        feed_finish(&kiosk->channels[i].feed);
    }
}
