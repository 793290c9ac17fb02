#include "clients/http/jpeg_cache.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <turbojpeg.h>

#include "clients/shared/blitter.h"
#include "clients/shared/frame_source.h"
#include "common/clock.h"

#define IDLE_NS (5 * NS_PER_S)

enum { POLL_MS = 100 };

struct jpeg_cache {
    struct server *server;
    LIST_ENTRY(jpeg_cache) link;
    char name[SHIMMER_NAME_MAX + 1];
    int side_limit, users;
    int64_t released_ns;

    pthread_mutex_t lock; /* guards the next three fields */
    struct jpeg *newest;
    int64_t polled_ns;
    bool polling;
    pthread_cond_t polled;

    /* While `polling` is set, only the thread that set it may use these. */
    struct frame_source source;
    tjhandle encoder;
    int64_t due_ns;
    struct blitter *shrinker; /* from frames of `frame_size` to `shrunk`, or NULL */
    struct size frame_size;
    struct picture shrunk;
};

void jpeg_release(struct jpeg *jpeg)
{
    if (!jpeg || --jpeg->users > 0)
        return;
    tjFree(jpeg->data);
    free(jpeg);
}

static void cache_destroy(struct jpeg_cache *cache)
{
    jpeg_release(cache->newest);
    frame_source_finish(&cache->source);
    if (cache->encoder)
        tjDestroy(cache->encoder);
    blitter_destroy(cache->shrinker);
    free(cache->shrunk.pixels);
    free(cache);
}

static struct jpeg_cache *cache_create(struct server *server, const char *stream, int side_limit)
{
    struct jpeg_cache *cache = malloc(sizeof *cache);
    if (!cache)
        return NULL;
    *cache = (struct jpeg_cache){
        .server = server,
        .side_limit = side_limit,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .polled = PTHREAD_COND_INITIALIZER,
        .source = { .in_place = true, .started = true },
        .encoder = tjInitCompress(),
    };
    snprintf(cache->name, sizeof cache->name, "%s", stream);
    struct error ignored;
    if (!cache->encoder ||
        frame_source_open(&cache->source, server->instance, cache->name, &ignored) < 0) {
        cache_destroy(cache);
        return NULL;
    }
    LIST_INSERT_HEAD(&server->caches, cache, link);
    return cache;
}

struct jpeg_cache *jpeg_cache_acquire(struct server *server, const char *stream, int side_limit)
{
    pthread_mutex_lock(&server->lock);
    struct jpeg_cache *cache = LIST_FIRST(&server->caches);
    while (cache && (strcmp(cache->name, stream) != 0 || cache->side_limit != side_limit))
        cache = LIST_NEXT(cache, link);
    if (!cache)
        cache = cache_create(server, stream, side_limit);
    if (cache)
        cache->users++;
    pthread_mutex_unlock(&server->lock);
    return cache;
}

void jpeg_cache_release(struct jpeg_cache *cache)
{
    struct server *server = cache->server;
    pthread_mutex_lock(&server->lock);
    cache->users--;
    cache->released_ns = monotonic_ns();
    pthread_mutex_unlock(&server->lock);
}

void jpeg_cache_evict_idle(struct server *server)
{
    pthread_mutex_lock(&server->lock);
    for (struct jpeg_cache *cache = LIST_FIRST(&server->caches), *next; cache; cache = next) {
        next = LIST_NEXT(cache, link);
        if (cache->users == 0 &&
            (server->closing || monotonic_ns() > cache->released_ns + IDLE_NS)) {
            LIST_REMOVE(cache, link);
            cache_destroy(cache);
        }
    }
    pthread_mutex_unlock(&server->lock);
}

/* Points the frame at a smaller copy, if it is over the limit. Returns false if memory runs out. */
static bool shrink(struct jpeg_cache *cache, struct shimmer_frame *frame)
{
    const struct size size = { (int)frame->width, (int)frame->height };
    if (!cache->side_limit || MAX(size.width, size.height) <= cache->side_limit)
        return true;
    if (!cache->shrinker || !size_equal(size, cache->frame_size)) {
        const struct transform whole = { .scale = SCALE_STRETCH, .wall = { 1, 1, 0 } };
        struct rectangle fit =
            rectangle_fit(size.width, size.height, cache->side_limit, cache->side_limit);
        const struct size small = { MAX(fit.width, 1), MAX(fit.height, 1) };
        blitter_destroy(cache->shrinker);
        free(cache->shrunk.pixels);
        cache->frame_size = size;
        cache->shrunk = picture_allocate(small.width, small.height);
        cache->shrinker =
            cache->shrunk.pixels ? blitter_create_with_threads(&whole, size, small, 1) : NULL;
        if (!cache->shrinker)
            return false;
    }
    size_t stride_bytes = picture_bytes(cache->shrunk.width, 1);
    blitter_draw(cache->shrinker, frame, cache->shrunk.pixels, stride_bytes);
    frame->pixels = (const void *)cache->shrunk.pixels;
    frame->width = (uint32_t)cache->shrunk.width;
    frame->height = (uint32_t)cache->shrunk.height;
    frame->stride_bytes = (uint32_t)stride_bytes;
    return true;
}

static struct jpeg *encode(struct jpeg_cache *cache, struct shimmer_frame *frame)
{
    struct jpeg *jpeg = shrink(cache, frame) ? calloc(1, sizeof *jpeg) : NULL;
    if (!jpeg)
        return NULL;
    unsigned long bytes = 0;
    int r = tjCompress2(cache->encoder, frame->pixels, (int)frame->width, (int)frame->stride_bytes,
                        (int)frame->height, TJPF_BGRX, &jpeg->data, &bytes, TJSAMP_420,
                        cache->server->quality, 0);
    cache->server->encoded++;
    jpeg->users = 1;
    jpeg->frame = frame->number;
    snprintf(jpeg->etag, sizeof jpeg->etag, "\"%" PRIx64 "-%" PRIu64 "\"", frame->ring_id,
             frame->number);
    jpeg->bytes = bytes;
    if (r == 0 && frame_source_intact(&cache->source))
        return jpeg;
    jpeg_release(jpeg);
    return NULL;
}

/* Waits for the next frame that the rate allows, and encodes it. Returns NULL if none comes. */
static struct jpeg *encode_next(struct jpeg_cache *cache, int wait_ms)
{
    sleep_until(cache->due_ns);
    struct error ignored;
    struct shimmer_frame frame;
    struct jpeg *jpeg = NULL;
    int r;
    do {
        r = frame_source_next(&cache->source, &frame, cache->source.in_place ? wait_ms : POLL_MS,
                              &ignored);
        int64_t period_ns = NS_PER_S / cache->server->fps;
        if (r > 0 && (jpeg = encode(cache, &frame)))
            cache->due_ns = MAX(cache->due_ns + period_ns, monotonic_ns() - period_ns / 2);
    } while (r > 0 && !jpeg && cache->source.torn_in_a_row > 0);
    if (r < 0)
        sleep_until(monotonic_ns() + wait_ms * NS_PER_MS);
    return jpeg;
}

/* Called with the lock held, which it releases while it waits and encodes. */
static void poll_stream(struct jpeg_cache *cache, int wait_ms)
{
    cache->polling = true;
    pthread_mutex_unlock(&cache->lock);
    struct jpeg *jpeg = encode_next(cache, wait_ms);
    pthread_mutex_lock(&cache->lock);
    if (jpeg) {
        jpeg->serial = cache->newest ? cache->newest->serial + 1 : 1;
        jpeg_release(cache->newest);
        cache->newest = jpeg;
    }
    cache->polling = false;
    cache->polled_ns = monotonic_ns();
    pthread_cond_broadcast(&cache->polled);
}

struct jpeg *jpeg_cache_next(struct jpeg_cache *cache, uint64_t serial, int64_t timeout_ns)
{
    const struct server *server = cache->server;
    int64_t asked_ns = monotonic_ns(), deadline_ns = asked_ns + timeout_ns;
    const struct timespec deadline = timespec_from_ns(deadline_ns);
    struct jpeg *jpeg = NULL;
    pthread_mutex_lock(&cache->lock);
    while (!server->closing) {
        bool fresh = cache->polled_ns >= asked_ns - NS_PER_S / server->fps;
        bool other = cache->newest && cache->newest->serial != serial;
        if (fresh && (other || monotonic_ns() >= deadline_ns)) {
            jpeg = cache->newest;
            break;
        }
        /* At a low --fps, a poll sleeps until the next frame is due, maybe past the deadline. */
        if (fresh && (cache->polling || cache->due_ns > deadline_ns))
            pthread_cond_clockwait(&cache->polled, &cache->lock, CLOCK_MONOTONIC, &deadline);
        else if (cache->polling)
            pthread_cond_wait(&cache->polled, &cache->lock);
        else
            poll_stream(cache, fresh ? POLL_MS : 0);
    }
    if (jpeg)
        jpeg->users++;
    pthread_mutex_unlock(&cache->lock);
    return jpeg;
}
