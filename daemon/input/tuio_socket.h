/* The UDP socket for TUIO: handed over by systemd, or bound here. */
#pragma once

#include <netinet/in.h>

#include "common/params/types.h"

union ip_address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
};

extern const struct param_type ip_address_type; /* union ip_address, with a port of 0 */

struct tuio_settings {
    int64_t port; /* 0 if the daemon binds no socket */
    union ip_address address;
    struct name stream; /* empty for the first */
};

struct tuio_socket {
    int fd; /* -1 while it is closed */
    bool inherited;
};

/* Succeeds, and leaves the socket closed, if systemd has passed none and there is no port. */
int tuio_socket_open(struct tuio_socket *tuio, const struct tuio_settings *settings,
                     struct error *err);

/* systemd's socket stays open, for a daemon that replaces this one in the same process. */
void tuio_socket_close(struct tuio_socket *tuio);
