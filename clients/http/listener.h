/* Listening on an address, and serving it until a signal comes. */
#pragma once

#include <microhttpd.h>

#include "clients/http/server.h"
#include "common/error.h"

/* Resolves "127.0.0.1:8080", "[::]:8080", or a port alone on the loopback address. Exits if it
 * cannot. */
struct sockaddr_storage listener_address(const char *text);

struct listener {
    struct sockaddr_storage address;
    MHD_AccessHandlerCallback answer; /* runs on the connection's own thread */
    MHD_RequestCompletedCallback completed;
    void *context;                        /* for both of those */
    unsigned flags;                       /* further ones, of enum MHD_FLAG */
    const struct MHD_OptionItem *options; /* further ones, or NULL */
};

/* Says where it listens, and serves until SIGINT, SIGTERM or SIGHUP. */
int listener_run(const struct listener *listener, struct server *server, struct error *err);
