#include "clients/web/channel.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <turbojpeg.h>

#include "clients/shared/feed.h"
#include "common/clock.h"

#define IDLE_NS (5 * NS_PER_S)

enum { LOOK_MS = 100 };

struct channel {
    struct station *station;
    LIST_ENTRY(channel) link;
    char name[SHIMMER_NAME_MAX + 1];
    int users;
    int64_t left_ns;

    pthread_mutex_t lock; /* over the next three */
    struct jpeg *newest;
    int64_t looked_ns;
    bool looking;
    pthread_cond_t news;

    /* For whoever is looking. */
    struct feed feed;
    tjhandle encoder;
    int64_t due_ns;
};

void jpeg_release(struct jpeg *jpeg)
{
    if (!jpeg || --jpeg->users > 0)
        return;
    tjFree(jpeg->data);
    free(jpeg);
}

static void channel_destroy(struct channel *channel)
{
    jpeg_release(channel->newest);
    feed_finish(&channel->feed);
    if (channel->encoder)
        tjDestroy(channel->encoder);
    free(channel);
}

static struct channel *channel_create(struct station *station, const char *stream)
{
    struct channel *channel = malloc(sizeof *channel);
    if (!channel)
        return NULL;
    *channel = (struct channel){
        .station = station,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .news = PTHREAD_COND_INITIALIZER,
        .feed = { .in_place = true, .started = true },
        .encoder = tjInitCompress(),
    };
    snprintf(channel->name, sizeof channel->name, "%s", stream);
    struct error ignored;
    if (!channel->encoder ||
        feed_open(&channel->feed, station->instance, channel->name, &ignored) < 0) {
        channel_destroy(channel);
        return NULL;
    }
    LIST_INSERT_HEAD(&station->channels, channel, link);
    return channel;
}

struct channel *channel_join(struct station *station, const char *stream)
{
    pthread_mutex_lock(&station->lock);
    struct channel *channel = LIST_FIRST(&station->channels);
    while (channel && strcmp(channel->name, stream) != 0)
        channel = LIST_NEXT(channel, link);
    if (!channel)
        channel = channel_create(station, stream);
    if (channel)
        channel->users++;
    pthread_mutex_unlock(&station->lock);
    return channel;
}

void channel_leave(struct channel *channel)
{
    struct station *station = channel->station;
    pthread_mutex_lock(&station->lock);
    channel->users--;
    channel->left_ns = monotonic_ns();
    pthread_mutex_unlock(&station->lock);
}

void station_tidy(struct station *station)
{
    pthread_mutex_lock(&station->lock);
    for (struct channel *channel = LIST_FIRST(&station->channels), *next; channel; channel = next) {
        next = LIST_NEXT(channel, link);
        if (channel->users == 0 &&
            (station->closing || monotonic_ns() > channel->left_ns + IDLE_NS)) {
            LIST_REMOVE(channel, link);
            channel_destroy(channel);
        }
    }
    pthread_mutex_unlock(&station->lock);
}

static struct jpeg *encode(struct channel *channel, const struct shimmer_frame *frame)
{
    struct jpeg *jpeg = calloc(1, sizeof *jpeg);
    if (!jpeg)
        return NULL;
    unsigned long bytes = 0;
    int r = tjCompress2(channel->encoder, frame->pixels, (int)frame->width,
                        (int)frame->stride_bytes, (int)frame->height, TJPF_BGRX, &jpeg->data,
                        &bytes, TJSAMP_420, channel->station->quality, 0);
    channel->station->encoded++;
    jpeg->users = 1;
    jpeg->frame = frame->number;
    jpeg->bytes = bytes;
    if (r == 0 && feed_intact(&channel->feed))
        return jpeg;
    jpeg_release(jpeg);
    return NULL;
}

/* NULL if there is no new frame. */
static struct jpeg *look(struct channel *channel, int wait_ms)
{
    sleep_until(channel->due_ns);
    struct error ignored;
    struct shimmer_frame frame;
    struct jpeg *jpeg = NULL;
    int r;
    do {
        r = feed_next(&channel->feed, &frame, channel->feed.in_place ? wait_ms : LOOK_MS, &ignored);
        int64_t period_ns = NS_PER_S / channel->station->fps;
        if (r > 0 && (jpeg = encode(channel, &frame)))
            channel->due_ns = MAX(channel->due_ns + period_ns, monotonic_ns() - period_ns / 2);
    } while (r > 0 && !jpeg && channel->feed.tears > 0);
    if (r < 0)
        sleep_until(monotonic_ns() + wait_ms * NS_PER_MS);
    return jpeg;
}

static void take_turn(struct channel *channel, int wait_ms)
{
    channel->looking = true;
    pthread_mutex_unlock(&channel->lock);
    struct jpeg *jpeg = look(channel, wait_ms);
    pthread_mutex_lock(&channel->lock);
    if (jpeg) {
        jpeg->serial = channel->newest ? channel->newest->serial + 1 : 1;
        jpeg_release(channel->newest);
        channel->newest = jpeg;
    }
    channel->looking = false;
    channel->looked_ns = monotonic_ns();
    pthread_cond_broadcast(&channel->news);
}

struct jpeg *channel_next(struct channel *channel, uint64_t serial, int64_t patience_ns)
{
    const struct station *station = channel->station;
    int64_t asked_ns = monotonic_ns();
    struct jpeg *jpeg = NULL;
    pthread_mutex_lock(&channel->lock);
    while (!station->closing) {
        bool fresh = channel->looked_ns >= asked_ns - NS_PER_S / station->fps;
        bool other = channel->newest && channel->newest->serial != serial;
        if (fresh && (other || monotonic_ns() >= asked_ns + patience_ns)) {
            jpeg = channel->newest;
            break;
        }
        if (channel->looking)
            pthread_cond_wait(&channel->news, &channel->lock);
        else
            take_turn(channel, fresh ? LOOK_MS : 0);
    }
    if (jpeg)
        jpeg->users++;
    pthread_mutex_unlock(&channel->lock);
    return jpeg;
}
