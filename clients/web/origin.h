/* Telling this server's own pages from another site's, which a browser lets open a WebSocket to
 * any server. */
#pragma once

#include <stdbool.h>

/* `origin` and `host` are a request's headers, or NULL. `trusted` is one more origin, or NULL.
 *
 * The origin must be the address that the request was sent to. Since another site can point a name
 * of its own at this machine, that address must also be a number, localhost or `hostname`. A
 * request with no origin does not come from a page, and is accepted. */
bool origin_is_own(const char *origin, const char *host, const char *hostname, const char *trusted);
