/* Receives visitors' input on the event loop, and passes it to the streams. The input socket
 * exists only while some stream has touch = true. */
#pragma once

#include <systemd/sd-event.h>

#include "daemon/input/socket_file.h"
#include "daemon/input/tuio.h"
#include "daemon/input/tuio_socket.h"
#include "daemon/stream/stream.h"

enum { INPUT_CLIENTS_MAX = 64 };

struct input_client {
    int fd; /* -1 if this entry is free */
    int64_t heard_ns;
};

struct input_server {
    struct stream_list *list; /* NULL until the server has started */
    struct socket_file socket;
    struct error problem; /* why a socket cannot be opened; otherwise empty */
    struct input_client clients[INPUT_CLIENTS_MAX];

    struct tuio_settings tuio_settings;
    struct tuio_socket tuio;
    struct trackers trackers;
    bool tuio_opened; /* or found not to be wanted */
    bool tuio_drop_logged;

    /* All the descriptors are watched through this one, so that they can be paused together. */
    int epoll_fd;
    sd_event_source *source, *pause_timer;
    int work; /* in messages, since the last pause */
};

/* The server starts as zeros, and must be stopped whether or not this succeeds. */
int input_server_start(struct input_server *server, sd_event *loop, struct stream_list *list,
                       const struct tuio_settings *tuio, struct error *err);

/* Opens, closes or puts back the socket as the streams need it, and lifts fingers that have timed
 * out. Call it after a change of settings, and several times a second. */
void input_server_update(struct input_server *server);

void input_server_stop(struct input_server *server);
