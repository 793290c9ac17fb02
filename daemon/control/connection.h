/* One client of the socket: Varlink's framing, and its calls, which are taken one at a time. All of
 * this runs on the event loop. */
#pragma once

#include <sys/queue.h>
#include <systemd/sd-event.h>

#include "daemon/base/outcome.h"
#include "daemon/control/call.h"

typedef void (*call_handler)(void *context, struct call *call);

/* These take ownership of the JSON. NULL means that memory ran out, and closes the connection. */
void call_reply(struct call *call, json_t *parameters);
void call_fail_as(struct call *call, const char *error, json_t *parameters);

/* Replies or fails as the outcome says, and takes ownership of all that the outcome holds. */
void call_answer(struct call *call, struct outcome *outcome);

/* Sends an interim reply, and takes over the JSON. Returns false, having dropped the reply, if the
 * client did not ask for more or an earlier reply is still waiting to be sent. */
bool call_continue(struct call *call, json_t *parameters);

/* Likewise, and passes a descriptor with the reply. It takes that over only if it returns true. */
bool call_continue_passing(struct call *call, json_t *parameters, int fd);

/* The code chooses the Varlink error: -EINVAL is BadRequest, -ENODEV NoSuchStream, -ESRCH
 * NoSuchJob, -ECANCELED Cancelled, and any other Failed. */
void call_fail(struct call *call, int code, const struct error *err);

struct connection;

struct server {
    sd_event *loop;
    struct budget *budget;
    call_handler handler;
    void *context;
    LIST_HEAD(, connection) connections;
    int connection_count;
};

/* Takes ownership of a non-blocking socket. The connection closes itself when its client is done.
 */
void connection_open(struct server *server, int fd);

/* Every call must have been answered. */
void connections_close(struct server *server);
