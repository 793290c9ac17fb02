/* Each stream's newest frame as a JPEG, shared by all the clients that watch it.
 *
 * A cache has no thread of its own. The first client that wants a newer frame encodes it, and the
 * others wait for the result. So no frame is encoded twice, none is encoded when nobody watches,
 * and a slow client skips to the newest frame. */
#pragma once

#include "clients/http/server.h"
#include "common/error.h"

enum { ETAG_SIZE = 48 };

struct jpeg {
    atomic_int users;
    uint64_t serial;      /* counts from 1 in each cache */
    uint64_t frame;       /* the frame's number in its ring */
    char etag[ETAG_SIZE]; /* the HTTP entity tag, made of the ring's id and `frame` */
    unsigned char *data;
    size_t bytes;
};

/* Drops one reference, and frees the JPEG with the last. Accepts NULL. */
void jpeg_release(struct jpeg *jpeg);

struct jpeg_cache;

/* Finds or creates a stream's cache, which the caller must release. NULL if memory runs out.
 * Unless `side_limit` is 0, a frame with a longer side is shrunk to that many pixels. */
struct jpeg_cache *jpeg_cache_acquire(struct server *server, const char *stream, int side_limit);
void jpeg_cache_release(struct jpeg_cache *cache);

/* Blocks until there is a JPEG other than number `serial`, or until `timeout_ns` has passed.
 * Returns the newest, which the caller must release, or NULL if the stream has had no frame or the
 * server is closing. */
struct jpeg *jpeg_cache_next(struct jpeg_cache *cache, uint64_t serial, int64_t timeout_ns);

/* Frees the caches that have been unused for a few seconds, or every unused one if the server is
 * closing. */
void jpeg_cache_evict_idle(struct server *server);
