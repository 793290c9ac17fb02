#include "clients/web/mjpeg.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/clock.h"

/* A picture that does not change is sent again, so that each end notices if the other has gone. */
#define REPEAT_NS NS_PER_S

/* A segment is short because it occupies one of the few connections that a browser's tabs share. */
#define SEGMENT_NS (250 * NS_PER_MS)

#define BOUNDARY "--frame\r\n"

struct watcher {
    struct server *server;
    struct jpeg_cache *cache;
    struct jpeg *jpeg;
    char head[192];
    size_t sent; /* bytes of the current part */

    int64_t end_ns;       /* when the segment ends, or 0 if the response is endless */
    char etag[ETAG_SIZE]; /* of the newest frame that a segment's client has */
};

/* Returns the segment's next JPEG, or NULL at its end. */
static struct jpeg *next_in_segment(struct watcher *watcher)
{
    if (watcher->jpeg && monotonic_ns() >= watcher->end_ns)
        return NULL;
    uint64_t serial = 0;
    do {
        struct jpeg *jpeg =
            jpeg_cache_next(watcher->cache, serial, watcher->end_ns - monotonic_ns());
        if (!jpeg || strcmp(jpeg->etag, watcher->etag) != 0)
            return jpeg;
        serial = jpeg->serial;
        jpeg_release(jpeg);
    } while (monotonic_ns() < watcher->end_ns);
    return NULL;
}

static bool start_part(struct watcher *watcher)
{
    struct jpeg *jpeg =
        watcher->end_ns
            ? next_in_segment(watcher)
            : jpeg_cache_next(watcher->cache, watcher->jpeg ? watcher->jpeg->serial : 0, REPEAT_NS);
    if (!jpeg)
        return false;
    char etag_header[ETAG_SIZE + 8] = "";
    if (watcher->end_ns) {
        memcpy(watcher->etag, jpeg->etag, ETAG_SIZE);
        snprintf(etag_header, sizeof etag_header, "ETag: %s\r\n", jpeg->etag);
    }
    snprintf(watcher->head, sizeof watcher->head,
             "%sContent-Type: image/jpeg\r\nContent-Length: %zu\r\nX-Frame: %" PRIu64 "\r\n%s\r\n",
             watcher->jpeg ? "" : BOUNDARY, jpeg->bytes, jpeg->frame, etag_header);
    jpeg_release(watcher->jpeg);
    watcher->jpeg = jpeg;
    watcher->server->sent++;
    return true;
}

/* Fills libmicrohttpd's buffer. Each JPEG is followed at once by the next boundary, because a
 * browser shows a part only when it has seen the boundary after it. */
static ssize_t read_some(void *context, UNUSED uint64_t position, char *buffer, size_t room)
{
    static const char tail[] = "\r\n" BOUNDARY;
    struct watcher *watcher = context;
    if (watcher->sent == 0 && !start_part(watcher))
        return MHD_CONTENT_READER_END_OF_STREAM;
    const struct {
        const void *data;
        size_t bytes;
    } pieces[] = { { watcher->head, strlen(watcher->head) },
                   { watcher->jpeg->data, watcher->jpeg->bytes },
                   { tail, strlen(tail) } };

    size_t filled = 0, start = 0;
    for (size_t i = 0; i < COUNT_OF(pieces); start += pieces[i++].bytes) {
        size_t at = CLAMP(watcher->sent + filled, start, start + pieces[i].bytes) - start;
        size_t bytes = MIN(pieces[i].bytes - at, room - filled);
        memcpy(buffer + filled, (const char *)pieces[i].data + at, bytes);
        filled += bytes;
    }
    watcher->sent = (watcher->sent + filled) % start;
    return (ssize_t)filled;
}

static void watcher_destroy(void *context)
{
    struct watcher *watcher = context;
    watcher->server->watchers--;
    jpeg_release(watcher->jpeg);
    if (watcher->cache)
        jpeg_cache_release(watcher->cache);
    free(watcher);
}

struct MHD_Response *mjpeg_create(struct server *server, const char *stream, const char *after)
{
    struct watcher *watcher = malloc(sizeof *watcher);
    if (!watcher)
        return NULL;
    *watcher = (struct watcher){ .server = server, .cache = jpeg_cache_acquire(server, stream, 0) };
    if (after) {
        watcher->end_ns = monotonic_ns() + SEGMENT_NS;
        snprintf(watcher->etag, sizeof watcher->etag, "%s", after);
    }
    server->watchers++;
    struct MHD_Response *response =
        watcher->cache ? MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, 128 * KIB, read_some,
                                                           watcher, watcher_destroy)
                       : NULL;
    if (!response)
        watcher_destroy(watcher);
    return response;
}
