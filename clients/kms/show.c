/* Getting each stream's frames onto its screens, straight from the ring. */
#include "clients/kms/kiosk.h"
#include "common/clock.h"

#define FLIP_PATIENCE_NS NS_PER_S

static int screens_of(struct kiosk *kiosk, const struct channel *channel,
                      struct screen *screens[OUTPUTS_MAX])
{
    int count = 0;
    for (struct screen *screen = kiosk->screens; screen < kiosk->screens + kiosk->screen_count;
         screen++)
        if (screen->channel == channel && screen->output.connector && !screen->wish->mode.off)
            screens[count++] = screen;
    return count;
}

static bool is_flipping(const struct output *output)
{
    return output->flip_ns && monotonic_ns() < output->flip_ns + FLIP_PATIENCE_NS;
}

static void show_frame(struct channel *channel, struct screen *screens[], int count,
                       const struct shimmer_frame *frame)
{
    struct error err;
    for (int i = 0; i < count; i++)
        if (output_paint(&screens[i]->output, frame, &err) < 0)
            trouble_note(&screens[i]->trouble, screens[i]->name.text, -ENOMEM, &err);
    if (!feed_intact(&channel->feed))
        return;
    /* A screen that is in trouble is tried again by each scan, and not for every frame. */
    for (int i = 0; i < count; i++)
        if (screens[i]->output.lit || !*screens[i]->trouble.text)
            trouble_note(&screens[i]->trouble, screens[i]->name.text,
                         output_flip(&screens[i]->output, &err), &err);
        else
            screens[i]->output.front ^= 1;
}

static void show_channel(struct kiosk *kiosk, struct channel *channel)
{
    struct screen *screens[OUTPUTS_MAX];
    int count = screens_of(kiosk, channel, screens);
    for (int i = 0; i < count; i++)
        if (is_flipping(&screens[i]->output))
            return;

    struct error err;
    struct shimmer_frame frame;
    int r = feed_next(&channel->feed, &frame, 0, &err);
    trouble_note(&channel->trouble, "waiting for frames", r, &err);
    if (r <= 0)
        return;
    channel->closed = feed_is_closed(&channel->feed);
    for (int i = 0; i < count && channel->closed; i++)
        output_darken(&screens[i]->output);
    if (!channel->closed)
        show_frame(channel, screens, count, &frame);
}

void kiosk_show(struct kiosk *kiosk)
{
    for (int i = 0; i < kiosk->channel_count; i++)
        show_channel(kiosk, &kiosk->channels[i]);
}
