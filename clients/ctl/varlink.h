/* One call to the daemon. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

#include "clients/ctl/grid.h"

struct call {
    const char *socket_path; /* or NULL */
    const char *instance;
    const char *method;
    json_t *parameters;
    bool is_job; /* so progress is asked for, and shown */
};

struct reply {
    json_t *fields;
    struct grid grid;
};

/* A request that the daemon refuses as wrong gives -EBADR, with the field at fault in the error's
 * key. The reply must be finished whether or not this succeeds. */
int varlink_call(const struct call *call, struct reply *reply, struct error *err);
void reply_finish(struct reply *reply);
