#include "daemon/control/connection.h"

#include <linux/sockios.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/bytes.h"
#include "common/params/params.h"
#include "common/socket.h"
#include "daemon/control/message.h"

#define USER_MESSAGE_BYTES_MAX (256 * MIB)
#define UNCHARGED_MESSAGE_BYTES (64 * KIB) /* so that ordinary commands never need the budget */
#define USER_UNREAD_BYTES_MAX (1024 * MIB)

enum {
    CONNECTIONS_MAX = 1024,
    USER_CONNECTIONS_MAX = 256,
    MESSAGE_SECONDS = 10,
    /* How often to look whether a result has been read: while the next call waits for that, and
     * while only its memory does. */
    UNREAD_POLL_US = 5000,
    UNREAD_SLOW_POLL_US = 100000,
};

struct connection {
    struct server *server;
    LIST_ENTRY(connection) link;
    int fd;
    struct account account;
    sd_event_source *source;
    sd_event_source *deadline;     /* for a message that has begun to arrive */
    sd_event_source *unread_timer; /* runs while a result has not been read */
    bool ended;                    /* nothing more will be read */
    bool gone;                     /* nothing more can be sent */

    struct bytes in;
    size_t taken;       /* bytes of `in` that earlier calls have used */
    size_t message_end; /* where the search for the next NUL has got to */

    struct bytes out;
    size_t sent;
    int passed_fd; /* goes with the byte of `out` at `passed_at` */
    size_t passed_at;
    size_t unread_bytes; /* of the last result that was passed as a descriptor */
    struct reservation result_memory, message_memory;

    json_t *request; /* of the call under way, or NULL */
    size_t request_bytes;
    struct call call;
};

static struct connection *connection_of(struct call *call)
{
    return CONTAINER_OF(call, struct connection, call);
}

/* What a user holds */

/* A result's memory cannot be freed while its descriptor sits in the socket. Once the result has
 * left, this also returns its memory to the budget. */
static size_t unread_bytes(struct connection *connection)
{
    int queued = 0;
    if (connection->out.size > 0 ||
        (connection->unread_bytes && ioctl(connection->fd, SIOCOUTQ, &queued) == 0 && queued > 0))
        return connection->unread_bytes;
    reservation_shrink(&connection->result_memory, 0);
    return connection->unread_bytes = 0;
}

/* Text that has yet to be parsed counts twice, since parsing copies it. */
static int charge_for_messages(struct connection *connection, struct error *err)
{
    size_t parsed = connection->request ? connection->request_bytes : 0;
    size_t bytes = 2 * connection->in.size + parsed;
    bool is_small = connection->in.size + parsed <= UNCHARGED_MESSAGE_BYTES;
    return reservation_resize_generously(&connection->message_memory, is_small ? 0 : bytes,
                                         "the message", err);
}

struct user_usage {
    int connections;
    size_t message_bytes, unread_bytes;
};

static struct user_usage user_usage_of(const struct connection *connection)
{
    struct user_usage usage = { 0 };
    for (struct connection *each = LIST_FIRST(&connection->server->connections); each;
         each = LIST_NEXT(each, link)) {
        if (each->account.user != connection->account.user)
            continue;
        usage.connections++;
        usage.message_bytes += each->in.size + (each->request ? each->request_bytes : 0);
        usage.unread_bytes += unread_bytes(each);
    }
    return usage;
}

/* Sending */

static void clear_output(struct connection *connection)
{
    bytes_finish(&connection->out);
    connection->sent = 0;
    if (connection->passed_fd >= 0)
        close(connection->passed_fd);
    connection->passed_fd = -1;
}

static void lose_client(struct connection *connection)
{
    const struct call *call = &connection->call;
    clear_output(connection);
    connection->gone = true;
    if (connection->request && !call->oneway && call->on_hangup)
        call->on_hangup(call->owner);
}

static ssize_t send_some(struct connection *connection)
{
    bool passing = connection->passed_fd >= 0 && connection->sent == connection->passed_at;
    size_t end =
        connection->passed_fd >= 0 && !passing ? connection->passed_at : connection->out.size;
    struct iovec part = { connection->out.data + connection->sent, end - connection->sent };
    struct msghdr message = { .msg_iov = &part, .msg_iovlen = 1 };
    union descriptor_message control = { 0 };
    if (passing) {
        message.msg_control = &control;
        message.msg_controllen = sizeof control;
        control.header = (struct cmsghdr){
            .cmsg_len = CMSG_LEN(sizeof(int)),
            .cmsg_level = SOL_SOCKET,
            .cmsg_type = SCM_RIGHTS,
        };
        memcpy(CMSG_DATA(&control.header), &connection->passed_fd, sizeof(int));
    }

    ssize_t sent = sendmsg(connection->fd, &message, MSG_NOSIGNAL);
    if (sent > 0 && passing) {
        close(connection->passed_fd);
        connection->passed_fd = -1;
    }
    return sent;
}

static void flush(struct connection *connection)
{
    while (connection->sent < connection->out.size) {
        ssize_t sent = send_some(connection);
        if (sent < 0) {
            if (errno != EAGAIN && errno != EINTR) {
                shutdown(connection->fd, SHUT_RDWR);
                lose_client(connection);
            }
            return;
        }
        connection->sent += (size_t)sent;
    }
    clear_output(connection);
}

static int append_json(const char *text, size_t size, void *bytes)
{
    return bytes_append(bytes, text, size);
}

static void send_message(struct connection *connection, json_t *message, int fd)
{
    if (connection->passed_fd >= 0) /* of an interim reply, which the last has overtaken */
        close(connection->passed_fd);
    connection->passed_fd = fd;
    connection->passed_at = connection->out.size;
    bool is_wanted = !connection->gone && !connection->call.oneway;
    struct stat status;
    if (is_wanted && fd >= 0 && fstat(fd, &status) == 0)
        connection->unread_bytes = (size_t)status.st_size;
    if (!is_wanted) {
        clear_output(connection);
    } else if (!message ||
               json_dump_callback(
                   message, append_json, &connection->out,
                   JSON_COMPACT | JSON_REAL_PRECISION((size_t)param_exact_digits(message))) < 0 ||
               bytes_append(&connection->out, "", 1) < 0) {
        shutdown(connection->fd, SHUT_RDWR); /* Hanging up is the only way left to fail. */
        lose_client(connection);
    }
    json_decref(message);
    flush(connection);
}

/* Waiting */

static bool has_message(struct connection *connection)
{
    const struct bytes *in = &connection->in;
    if (connection->message_end < in->size)
        connection->message_end += strlen(in->data + connection->message_end);
    return connection->message_end < in->size;
}

static bool is_between_calls(const struct connection *connection)
{
    return !connection->request && connection->out.size == 0;
}

static void set_timer(sd_event_source *timer, bool wanted, uint64_t delay_us)
{
    if (wanted && sd_event_source_get_enabled(timer, NULL) <= 0)
        sd_event_source_set_time_relative(timer, delay_us);
    sd_event_source_set_enabled(timer, wanted ? SD_EVENT_ONESHOT : SD_EVENT_OFF);
}

/* Chooses what to wait for next. Nothing is read while a call is under way or a reply is unsent, so
 * a client that does not read stalls only itself. To come back to a connection after the others
 * have had their turn, this waits for it to be writable, which it already is. */
static void watch(struct connection *connection)
{
    struct error ignored;
    charge_for_messages(connection, &ignored); /* The charge can only have fallen. */
    bool between = is_between_calls(connection), unread = unread_bytes(connection) > 0;
    bool call_waits = between && has_message(connection) && !connection->gone && unread;
    if (call_waits)
        set_timer(connection->unread_timer, false, 0);
    set_timer(connection->unread_timer, unread, call_waits ? UNREAD_POLL_US : UNREAD_SLOW_POLL_US);
    set_timer(connection->deadline, between && connection->in.size > 0 && !has_message(connection),
              MESSAGE_SECONDS * UINT64_C(1000000));

    uint32_t events = EPOLLIN;
    if (call_waits || (connection->request && connection->out.size == 0))
        events = 0; /* A hang-up is still reported, and a half-close is not. */
    else if (connection->out.size > 0 || connection->ended || has_message(connection))
        events = EPOLLOUT;
    bool idle = connection->gone && connection->request;
    sd_event_source_set_io_events(connection->source, events);
    sd_event_source_set_enabled(connection->source, idle ? SD_EVENT_OFF : SD_EVENT_ON);
}

/* Answering */

static void answer(struct call *call, json_t *message, int fd)
{
    struct connection *connection = connection_of(call);
    call->on_hangup = NULL;
    send_message(connection, message, fd);
    json_decref(connection->request);
    connection->request = NULL;
    *call = (struct call){ 0 };
    watch(connection);
}

void call_reply(struct call *call, json_t *parameters)
{
    answer(call, json_pack("{so}", "parameters", parameters), -1);
}

void call_fail_as(struct call *call, const char *error, json_t *parameters)
{
    answer(call, json_pack("{ss so}", "error", error, "parameters", parameters), -1);
}

bool call_continue(struct call *call, json_t *parameters)
{
    return call_continue_passing(call, parameters, -1);
}

bool call_continue_passing(struct call *call, json_t *parameters, int fd)
{
    struct connection *connection = connection_of(call);
    if (!call->more || connection->out.size > 0) {
        json_decref(parameters);
        return false;
    }
    send_message(connection, json_pack("{sb so}", "continues", true, "parameters", parameters), fd);
    watch(connection);
    return true;
}

static const char *error_name(int code)
{
    switch (code) {
    case -EINVAL:
        return INTERFACE ".BadRequest";
    case -ENODEV:
        return INTERFACE ".NoSuchStream";
    case -ESRCH:
        return INTERFACE ".NoSuchJob";
    case -ECANCELED:
        return INTERFACE ".Cancelled";
    default:
        return INTERFACE ".Failed";
    }
}

void call_fail(struct call *call, int code, const struct error *err)
{
    call_fail_as(call, error_name(code),
                 json_pack("{ss ss*}", "message", err->text, "field", *err->key ? err->key : NULL));
}

void call_answer(struct call *call, struct outcome *outcome)
{
    if (outcome->result < 0) {
        call_fail(call, outcome->result, &outcome->err);
        outcome_discard(outcome);
        return;
    }
    struct connection *connection = connection_of(call);
    reservation_merge(&connection->result_memory, &outcome->memory);
    answer(call, json_pack("{so}", "parameters", outcome->reply), outcome->fd);
}

/* Receiving */

static void clear_input(struct connection *connection)
{
    bytes_finish(&connection->in);
    connection->taken = connection->message_end = 0;
}

static void dispatch(struct connection *connection)
{
    struct error err;
    int r = message_parse(connection->in.data + connection->taken, &connection->request,
                          &connection->call, &err);
    if (r == 0 && user_usage_of(connection).unread_bytes > USER_UNREAD_BYTES_MAX)
        r = FAIL(&err, -EBUSY, "you have over %zu MiB of results unread; read them, or hang up",
                 USER_UNREAD_BYTES_MAX / MIB);
    connection->call.account = connection->account;
    connection->request_bytes = connection->message_end - connection->taken;
    set_timer(connection->deadline, false, 0);
    connection->taken = ++connection->message_end;
    if (connection->taken == connection->in.size)
        clear_input(connection);

    if (r < 0)
        call_fail(&connection->call, r, &err);
    else
        connection->server->handler(connection->server->context, &connection->call);
    if (connection->gone)
        lose_client(connection);
}

/* Refuses the message that is arriving, and reads no more. */
static void end_with(struct connection *connection, int code, const struct error *err)
{
    const struct bytes *in = &connection->in;
    connection->call.oneway = in->data && message_is_oneway(in->data + connection->taken);
    clear_input(connection);
    connection->ended = true;
    call_fail(&connection->call, code, err);
}

/* recv() closes any descriptors that a client passes. */
static void receive(struct connection *connection)
{
    struct bytes *in = &connection->in;
    if (connection->taken > 0) {
        in->size -= connection->taken;
        memmove(in->data, in->data + connection->taken, in->size + 1);
        connection->message_end -= connection->taken;
        connection->taken = 0;
    }

    char chunk[64 * KIB];
    struct error err;
    ssize_t size = recv(connection->fd, chunk, sizeof chunk, 0);
    if (size < 0 && (errno == EAGAIN || errno == EINTR))
        return;
    if (size <= 0 && in->size > 0)
        end_with(connection, FAIL(&err, -EINVAL, "a message must end with a NUL byte"), &err);
    else if (size <= 0)
        connection->ended = true;
    else if (bytes_append(in, chunk, (size_t)size) < 0)
        end_with(connection, FAIL_MEMORY(&err), &err);
    else if (in->size > MESSAGE_MAX_BYTES && !has_message(connection))
        end_with(connection,
                 FAIL(&err, -EINVAL, "a message has at most %zu MiB", MESSAGE_MAX_BYTES / MIB),
                 &err);
    else if (in->size > sizeof chunk &&
             user_usage_of(connection).message_bytes > USER_MESSAGE_BYTES_MAX)
        end_with(connection,
                 FAIL(&err, -EBUSY, "your messages hold %zu MiB already; send fewer at once",
                      USER_MESSAGE_BYTES_MAX / MIB),
                 &err);
    else if (charge_for_messages(connection, &err) < 0)
        end_with(connection, -EBUSY, &err);
}

/* A connection's life */

static void connection_close(struct connection *connection)
{
    LIST_REMOVE(connection, link);
    connection->server->connection_count--;
    clear_input(connection);
    clear_output(connection);
    reservation_shrink(&connection->message_memory, 0);
    reservation_shrink(&connection->result_memory, 0);
    sd_event_source_unref(connection->source);
    sd_event_source_unref(connection->deadline);
    sd_event_source_unref(connection->unread_timer);
    close(connection->fd);
    free(connection);
}

/* What a client sent before it hung up is still carried out: "oneway" depends on that. */
static int on_ready(UNUSED sd_event_source *source, UNUSED int fd, uint32_t events, void *context)
{
    struct connection *connection = context;
    if (events & (EPOLLHUP | EPOLLERR))
        lose_client(connection);
    flush(connection);
    if (is_between_calls(connection) && !connection->ended && !has_message(connection))
        receive(connection);
    if (is_between_calls(connection) && has_message(connection) &&
        (connection->gone || !unread_bytes(connection)))
        dispatch(connection);

    if (is_between_calls(connection) && connection->ended)
        connection_close(connection);
    else
        watch(connection);
    return 0;
}

static int on_timer(sd_event_source *timer, UNUSED uint64_t now_us, void *context)
{
    struct connection *connection = context;
    struct error err;
    if (timer == connection->deadline)
        end_with(connection,
                 FAIL(&err, -EINVAL, "a message must arrive within %d s, and end with a NUL byte",
                      MESSAGE_SECONDS),
                 &err);
    else
        watch(connection);
    return 0;
}

static int add_sources(struct connection *connection)
{
    sd_event *loop = connection->server->loop;
    int r =
        sd_event_add_io(loop, &connection->source, connection->fd, EPOLLIN, on_ready, connection);
    sd_event_source **timers[] = { &connection->deadline, &connection->unread_timer };
    for (size_t i = 0; r >= 0 && i < COUNT_OF(timers); i++) {
        r = sd_event_add_time(loop, timers[i], CLOCK_MONOTONIC, 0, UNREAD_POLL_US, on_timer,
                              connection);
        if (r >= 0)
            r = sd_event_source_set_enabled(*timers[i], SD_EVENT_OFF);
    }
    return r;
}

static int admit(struct connection *connection, struct error *err)
{
    if (connection->server->connection_count > CONNECTIONS_MAX)
        return FAIL(err, -EBUSY, "the daemon has %d clients already; try again later",
                    CONNECTIONS_MAX);
    if (user_usage_of(connection).connections > USER_CONNECTIONS_MAX)
        return FAIL(err, -EBUSY, "you have %d connections already; close some",
                    USER_CONNECTIONS_MAX);
    return 0;
}

void connection_open(struct server *server, int fd)
{
    struct connection *connection = malloc(sizeof *connection);
    if (!connection) {
        close(fd);
        return;
    }
    struct ucred peer = { .uid = (uid_t)-1 };
    getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){ sizeof peer });
    struct account account = { server->budget, peer.uid };
    *connection = (struct connection){
        .server = server,
        .fd = fd,
        .account = account,
        .passed_fd = -1,
        .result_memory.account = account,
        .message_memory.account = account,
    };
    LIST_INSERT_HEAD(&server->connections, connection, link);
    server->connection_count++;

    struct error err;
    int r = add_sources(connection);
    if (r >= 0 && (r = admit(connection, &err)) < 0)
        call_fail(&connection->call, r, &err);
    if (r < 0)
        connection_close(connection);
}

void connections_close(struct server *server)
{
    for (struct connection *connection = LIST_FIRST(&server->connections), *next; connection;
         connection = next) {
        next = LIST_NEXT(connection, link);
        connection_close(connection);
    }
}
