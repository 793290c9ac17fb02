/* The input socket's file in /dev/shm, which has the same group as the rings. */
#pragma once

#include <sys/types.h>

#include "common/error.h"
#include "common/input_message.h"

struct socket_file {
    int fd; /* listening; -1 while the socket is closed */
    struct sockaddr_un address;
    ino_t inode; /* tells the file from a later one at the same path */
};

/* The caller holds the instance's lock, so a file of the daemon's own user is replaced. */
int socket_file_open(struct socket_file *file, const char *instance, gid_t group,
                     struct error *err);

/* Whether the socket is open, and its path still leads to it. */
bool socket_file_is_findable(const struct socket_file *file);

/* Accepts a socket that is closed. */
void socket_file_close(struct socket_file *file);
