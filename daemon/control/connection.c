#include "daemon/control/connection.h"

#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/bytes.h"
#include "common/socket.h"

enum { CONNECTIONS_MAX = 256 };

struct connection {
    struct switchboard *board;
    LIST_ENTRY(connection) link;
    int fd;
    sd_event_source *source;
    bool ended; /* nothing more will be read */
    bool gone;  /* nothing more can be sent */

    struct bytes in;
    size_t taken;       /* bytes of `in` that earlier calls have used */
    size_t message_end; /* where the search for the next NUL has got to */

    struct bytes out;
    size_t sent;
    int passed_fd; /* goes with the byte of `out` at `passed_at` */
    size_t passed_at;

    json_t *request; /* of the call under way, or NULL */
    struct call call;
};

static struct connection *connection_of(struct call *call)
{
    return CONTAINER_OF(call, struct connection, call);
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
    connection->passed_fd = fd;
    connection->passed_at = connection->out.size;
    if (connection->gone || connection->call.oneway) {
        clear_output(connection);
    } else if (!message ||
               json_dump_callback(message, append_json, &connection->out,
                                  JSON_COMPACT | JSON_REAL_PRECISION(16)) < 0 ||
               bytes_append(&connection->out, "", 1) < 0) {
        shutdown(connection->fd, SHUT_RDWR); /* the only way left to say that it failed */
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

/* Nothing is read while a call is under way or a reply is unsent, so a client that does not read
 * only stalls itself. Waiting to write doubles as "come back soon", after the other clients. */
static void watch(struct connection *connection)
{
    uint32_t events = EPOLLIN;
    if (connection->request && connection->out.size == 0)
        events = 0; /* a hang-up is reported regardless, and a half-close is not one */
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

void call_reply(struct call *call, json_t *parameters, int fd)
{
    answer(call, json_pack("{so}", "parameters", parameters), fd);
}

void call_fail_as(struct call *call, const char *error, json_t *parameters)
{
    answer(call, json_pack("{ss so}", "error", error, "parameters", parameters), -1);
}

void call_continue(struct call *call, json_t *parameters)
{
    struct connection *connection = connection_of(call);
    if (!call->more || connection->out.size > 0) {
        json_decref(parameters);
        return;
    }
    send_message(connection, json_pack("{sb so}", "continues", true, "parameters", parameters), -1);
    watch(connection);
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

/* Receiving */

static int parse_call(struct connection *connection, const char *text, struct error *err)
{
    json_error_t problem;
    json_t *request = connection->request = json_loads(text, JSON_REJECT_DUPLICATES, &problem);
    if (!request)
        return FAIL(err, -EINVAL, "the message is not JSON: %s", problem.text);
    if (json_is_object(request) && !json_is_object(json_object_get(request, "parameters"))) {
        const json_t *other = json_object_get(request, "parameters");
        if (other && !json_is_null(other))
            return FAIL(err, -EINVAL, "a call's \"parameters\" must be an object");
        if (json_object_set_new(request, "parameters", json_object()) < 0)
            return FAIL_MEMORY(err);
    }
    connection->call = (struct call){
        .method = json_string_value(json_object_get(request, "method")),
        .parameters = json_object_get(request, "parameters"),
        .more = json_is_true(json_object_get(request, "more")),
        .oneway = json_is_true(json_object_get(request, "oneway")),
    };
    return connection->call.method ? 0 : FAIL(err, -EINVAL, "a call needs a \"method\" string");
}

static void clear_input(struct connection *connection)
{
    bytes_finish(&connection->in);
    connection->taken = connection->message_end = 0;
}

static void dispatch(struct connection *connection)
{
    struct error err;
    int r = parse_call(connection, connection->in.data + connection->taken, &err);
    connection->taken = ++connection->message_end;
    if (connection->taken == connection->in.size)
        clear_input(connection);

    if (r < 0)
        call_fail(&connection->call, r, &err);
    else
        connection->board->handler(connection->board->context, &connection->call);
    if (connection->gone)
        lose_client(connection);
}

static void end_with(struct connection *connection, int code, const struct error *err)
{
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
}

/* A connection's life */

static void connection_close(struct connection *connection)
{
    LIST_REMOVE(connection, link);
    connection->board->connection_count--;
    clear_input(connection);
    clear_output(connection);
    sd_event_source_unref(connection->source);
    close(connection->fd);
    free(connection);
}

static bool is_between_calls(const struct connection *connection)
{
    return !connection->request && connection->out.size == 0;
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
    if (is_between_calls(connection) && has_message(connection))
        dispatch(connection);

    if (is_between_calls(connection) && connection->ended)
        connection_close(connection);
    else
        watch(connection);
    return 0;
}

void connection_open(struct switchboard *board, int fd)
{
    struct connection *connection = malloc(sizeof *connection);
    if (!connection) {
        close(fd);
        return;
    }
    *connection = (struct connection){ .board = board, .fd = fd, .passed_fd = -1 };
    LIST_INSERT_HEAD(&board->connections, connection, link);
    board->connection_count++;

    int r = sd_event_add_io(board->loop, &connection->source, fd, EPOLLIN, on_ready, connection);
    if (r >= 0 && board->connection_count > CONNECTIONS_MAX) {
        struct error err;
        r = FAIL(&err, -EBUSY, "the daemon has %d clients already; try again later",
                 CONNECTIONS_MAX);
        call_fail(&connection->call, r, &err);
    }
    if (r < 0)
        connection_close(connection);
}

void connections_close(struct switchboard *board)
{
    for (struct connection *connection = LIST_FIRST(&board->connections), *next; connection;
         connection = next) {
        next = LIST_NEXT(connection, link);
        connection_close(connection);
    }
}
