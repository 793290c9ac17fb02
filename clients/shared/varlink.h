/* One call to the daemon. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

#include "clients/shared/grid.h"

/* A job reports ten times a second, so only a daemon that is stuck is silent for this long. */
enum { DEFAULT_TIMEOUT_SECONDS = 30 };

/* Which daemon to call. */
struct peer {
    const char *socket_path; /* the value of --socket, or NULL */
    const char *instance;
    int timeout_seconds; /* how long it may stay silent */
};

struct call {
    const char *method;
    json_t *parameters;

    /* If not NULL, the call asks for "more", and this gets each reply before the last. A failure
     * ends the call. */
    int (*on_interim)(void *context, json_t *fields, struct error *err);
    void *context;
    bool is_endless; /* the timeout applies only until the first reply */
    int *passed_fd; /* if not NULL, gets the descriptor of an interim reply, for the caller to close
                     */
};

struct reply {
    json_t *fields;
    struct grid grid;
};

/* Blocks until the last reply. Gives -EBADR if the daemon refuses the request as wrong, with the
 * field at fault in the error's key, and -ECONNRESET if it hangs up. The reply must be finished
 * whether or not this succeeds. */
int varlink_call(const struct peer *daemon, const struct call *call, struct reply *reply,
                 struct error *err);
void reply_finish(struct reply *reply);
