/* What shimmer-web adds to a server: the state of its touch sockets. */
#pragma once

#include "clients/http/server.h"

/* Half of the 64 inputs that the daemon takes, which leaves room for the screens' own. */
enum { TOUCH_SOCKETS_MAX = 32 };

struct touch_slot {
    struct MHD_Connection *_Atomic holder; /* NULL while it is free */
    struct server *server;
    char stream[SHIMMER_NAME_MAX + 1];
};

struct web {
    struct server server;
    bool touch;
    struct touch_slot touch_slots[TOUCH_SOCKETS_MAX];
    atomic_bool refusal_reported;
};
