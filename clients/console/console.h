/* The state that all of shimmer-console's connections share, and one request. */
#pragma once

#include "clients/console/password.h"
#include "clients/console/peer_list.h"
#include "clients/console/sessions.h"
#include "clients/console/throttle.h"
#include "clients/http/answer.h"
#include "clients/http/origin.h"
#include "clients/http/server.h"
#include "clients/shared/varlink.h"
#include "common/bytes.h"

struct console {
    struct server server;
    struct site site;
    struct peer daemon;
    struct peer_list peers;
    bool tls;

    const struct password *password; /* NULL if anyone who can connect may command */
    struct sessions sessions;
    pthread_mutex_t sign_in_lock; /* guards `throttle`, and keeps to one password check at a time */
    struct throttle throttle;

    _Atomic size_t upload_bytes; /* reserved by the requests that are under way */
};

struct request {
    struct console *console;
    struct MHD_Connection *connection;
    const char *url;
    struct in6_addr address;       /* the client's; IPv4 is mapped into IPv6 */
    char client[INET6_ADDRSTRLEN]; /* the same, for the journal */
    struct bytes body;
    size_t length;         /* of the body, as the headers announced it */
    size_t reserved_bytes; /* its share of the console's upload_bytes */
};
