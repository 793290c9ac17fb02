#include "clients/http/snapshot.h"

#include <inttypes.h>
#include <string.h>

#include "clients/http/jpeg_cache.h"

bool stream_is_live(const struct server *server, const char *stream)
{
    struct shimmer_stream streams[SHIMMER_STREAMS_MAX];
    int count = shimmer_list(server->instance, streams, COUNT_OF(streams));
    for (int i = 0; i < count; i++)
        if (strcmp(streams[i].name, stream) == 0)
            return true;
    return false;
}

/* There are few sizes, so that clients share their JPEGs and cannot make caches without end. */
static int side_limit(const char *size)
{
    return !size ? 0 : strcmp(size, "small") == 0 ? 480 : strcmp(size, "medium") == 0 ? 960 : 0;
}

bool snapshot_answer(struct server *server, struct MHD_Connection *connection, const char *stream,
                     struct answer *answer)
{
    struct jpeg_cache *cache =
        jpeg_cache_acquire(server, stream, side_limit(request_argument(connection, "size")));
    if (!cache)
        return false;
    struct jpeg *jpeg = jpeg_cache_next(cache, 0, 0);
    jpeg_cache_release(cache);
    if (!jpeg)
        return false;

    /* With status 304, libmicrohttpd sends the length of the body but not the body. */
    bool unchanged = header_contains(connection, MHD_HTTP_HEADER_IF_NONE_MATCH, jpeg->etag);
    char frame[24];
    snprintf(frame, sizeof frame, "%" PRIu64, jpeg->frame);
    *answer = bytes_answer(unchanged ? MHD_HTTP_NOT_MODIFIED : MHD_HTTP_OK, "image/jpeg",
                           jpeg->data, jpeg->bytes);
    answer_add_header(*answer, "X-Frame", frame);
    answer_add_header(*answer, MHD_HTTP_HEADER_ETAG, jpeg->etag);
    server->sent += !unchanged;
    jpeg_release(jpeg);
    return true;
}
