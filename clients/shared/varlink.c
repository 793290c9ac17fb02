#include "clients/shared/varlink.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "clients/shared/fields.h"
#include "common/access.h"
#include "common/bytes.h"
#include "common/socket.h"

struct connection {
    const struct peer *daemon;
    int fd;
    int *passed_fd;
    struct bytes received;
};

/* The timeout also covers connect(), which waits while the listen backlog is full. 0 is none. */
static void set_timeout(int fd, int seconds)
{
    const struct timeval timeout = { .tv_sec = seconds };
    setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
}

static int fail_as_silent(const struct peer *daemon, struct error *err)
{
    return FAIL(
        err, -ETIMEDOUT,
        "the daemon is running, but has not answered for %d s; if it stays stuck, restart it",
        daemon->timeout_seconds);
}

/* Tries each place in turn, but only moves on from one where no daemon could be reached. */
static int connect_to_daemon(int fd, const struct peer *daemon, struct error *err)
{
    struct sockaddr_un places[SOCKET_PLACES_MAX];
    int count = socket_places(daemon->socket_path, daemon->instance, places, err);
    if (count <= 0)
        return -EINVAL;

    const char *forbidden = NULL;
    for (int i = 0; i < count; i++) {
        const struct sockaddr *address = (const struct sockaddr *)&places[i];
        if (TEMP_FAILURE_RETRY(connect(fd, address, sizeof places[i])) == 0)
            return 0;
        if (errno == EAGAIN)
            return fail_as_silent(daemon, err);
        if (errno == EACCES)
            forbidden = places[i].sun_path;
        else if (errno != ENOENT && errno != ENOTDIR && errno != ECONNREFUSED)
            return FAIL_ERRNO(err, "cannot connect to %s", places[i].sun_path);
    }
    if (forbidden)
        return access_refused("send commands", forbidden, err);
    return FAIL(err, -ENOENT,
                "no daemon is listening on %s%s%s; start shimmerd, or give its --instance or "
                "--socket",
                places[0].sun_path, count > 1 ? " or " : "", count > 1 ? places[1].sun_path : "");
}

static int send_call(const struct connection *connection, const struct call *call,
                     struct error *err)
{
    json_t *message = json_pack("{ss+ sO sb}", "method", INTERFACE ".", call->method, "parameters",
                                call->parameters, "more", call->on_interim != NULL);
    char *text = json_dumps(message, JSON_COMPACT);
    json_decref(message);
    if (!text)
        return FAIL_MEMORY(err);

    /* A daemon that has hung up may have said why first, so that failure is left to the reading. */
    int r = 0;
    for (size_t done = 0, size = strlen(text) + 1; done < size;) {
        ssize_t sent =
            TEMP_FAILURE_RETRY(send(connection->fd, text + done, size - done, MSG_NOSIGNAL));
        if (sent < 0) {
            r = errno == EAGAIN ? fail_as_silent(connection->daemon, err) : 0;
            break;
        }
        done += (size_t)sent;
    }
    free(text);
    return r;
}

static int receive_more(struct connection *connection, struct error *err)
{
    char chunk[64 * KIB];
    union descriptor_message control;
    struct msghdr message = {
        .msg_iov = &(struct iovec){ chunk, sizeof chunk },
        .msg_iovlen = 1,
        .msg_control = &control,
        .msg_controllen = sizeof control,
    };
    ssize_t size = TEMP_FAILURE_RETRY(recvmsg(connection->fd, &message, MSG_CMSG_CLOEXEC));
    if (size < 0 && errno == EAGAIN)
        return fail_as_silent(connection->daemon, err);
    if (size <= 0)
        return FAIL(err, -ECONNRESET, "the daemon hung up before it answered; its log may say why");

    const struct cmsghdr *header = CMSG_FIRSTHDR(&message);
    if (header && header->cmsg_level == SOL_SOCKET && header->cmsg_type == SCM_RIGHTS)
        memcpy(connection->passed_fd, CMSG_DATA(header), sizeof(int));
    return bytes_append(&connection->received, chunk, (size_t)size) < 0 ? FAIL_MEMORY(err) : 0;
}

static int receive(struct connection *connection, json_t **message, struct error *err)
{
    struct bytes *received = &connection->received;
    for (size_t searched = 0; searched < MESSAGE_MAX_BYTES;) {
        searched += received->data ? strlen(received->data + searched) : 0;
        if (searched < received->size)
            break;
        int r = receive_more(connection, err);
        if (r < 0)
            return r;
    }
    *message = json_loads(received->data, 0, NULL);
    if (!json_is_object(*message))
        return FAIL(err, -EPROTO, "what answered is not shimmerd; check --socket");

    size_t used = MIN(strlen(received->data) + 1, received->size);
    received->size -= used;
    memmove(received->data, received->data + used, received->size + 1);
    return 0;
}

static int take_error(const char *name, const json_t *fields, struct error *err)
{
    if (!*text_field(fields, "message"))
        return FAIL(err, -EPROTO, "the daemon answered %s; use a client of its version", name);
    error_set(err, "%s", text_field(fields, "message"));
    snprintf(err->key, sizeof err->key, "%s", text_field(fields, "field"));
    return strcmp(name, INTERFACE ".BadRequest") == 0 ? -EBADR : -EREMOTEIO;
}

static int await_reply(struct connection *connection, const struct call *call, struct reply *reply,
                       struct error *err)
{
    int r = 0;
    while (r == 0 && !reply->fields) {
        json_t *message = NULL;
        r = receive(connection, &message, err);
        json_t *fields = json_object_get(message, "parameters");
        if (*text_field(message, "error"))
            r = take_error(text_field(message, "error"), fields, err);
        else if (call->on_interim && json_is_true(json_object_get(message, "continues")))
            r = call->on_interim(call->context, fields, err);
        else if (r == 0)
            reply->fields = fields ? json_incref(fields) : json_object();
        json_decref(message);
        if (call->is_endless)
            set_timeout(connection->fd, 0);
    }
    return r;
}

int varlink_call(const struct peer *daemon, const struct call *call, struct reply *reply,
                 struct error *err)
{
    *reply = (struct reply){ 0 };
    int data_fd = -1;
    struct connection connection = {
        .daemon = daemon,
        .fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0),
        .passed_fd = call->passed_fd ? call->passed_fd : &data_fd,
    };
    if (connection.fd < 0)
        return FAIL_ERRNO(err, "cannot make a socket");
    set_timeout(connection.fd, daemon->timeout_seconds);

    int r = connect_to_daemon(connection.fd, daemon, err);
    if (r == 0)
        r = send_call(&connection, call, err);
    if (r == 0)
        r = await_reply(&connection, call, reply, err);
    json_t *data = json_object_get(reply->fields, "data");
    if (r == 0 && data)
        r = grid_map(&reply->grid, data, data_fd, err);

    if (data_fd >= 0)
        close(data_fd);
    close(connection.fd);
    bytes_finish(&connection.received);
    return r;
}

void reply_finish(struct reply *reply)
{
    json_decref(reply->fields);
    grid_finish(&reply->grid);
}
