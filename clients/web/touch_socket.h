/* The WebSocket on which a page sends its touches. Unlike a request, it never queues behind
 * pictures for one of a browser's six connections, and its end shows that the page has gone. */
#pragma once

#include <microhttpd.h>

#include "clients/web/web.h"
#include "common/error.h"

/* Answers a request for /touch/STREAM, and returns the HTTP status. With 101, `*response` is the
 * handshake, or NULL if memory has run out. With any other, `err` has the reason. */
unsigned touch_socket_accept(struct web *web, struct MHD_Connection *connection, const char *stream,
                             struct MHD_Response **response, struct error *err);

/* libmicrohttpd's callback for the end of any request, which frees a touch socket's place. */
void touch_socket_release(void *web, struct MHD_Connection *connection, void **state,
                          enum MHD_RequestTerminationCode reason);
