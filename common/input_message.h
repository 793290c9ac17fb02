/* What both ends of the input socket agree on; docs/touch.md describes it. Everything is inline, so
 * that libshimmer adds no other symbols to a program. */
#pragma once

#include <sys/socket.h>
#include <sys/un.h>

#include "common/names.h"

enum input_message_kind { MESSAGE_TOUCH = 1, MESSAGE_LIFT = 2, MESSAGE_WHEEL = 3 };

/* One packet on a SOCK_SEQPACKET socket. Nothing is ever sent back. */
struct input_message {
    uint32_t kind;
    uint32_t finger;
    double x, y;
    double notches;
    char stream[SHIMMER_NAME_MAX + 8]; /* ends in a zero byte */
};

_Static_assert(sizeof(struct input_message) == 72, "the layout is fixed");

/* The socket lies beside the rings, so whoever can find those can find it. No stream's name has a
 * dot, so it is never taken for a ring. */
static inline struct sockaddr_un input_address(const char *instance)
{
    struct sockaddr_un address = { .sun_family = AF_UNIX };
    snprintf(address.sun_path, sizeof address.sun_path, SHM_DIRECTORY "/shimmer.%s.input.sock",
             instance);
    return address;
}
