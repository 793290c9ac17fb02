#include "clients/ctl/varlink.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "clients/ctl/fields.h"
#include "clients/ctl/progress.h"
#include "common/access.h"
#include "common/bytes.h"
#include "common/socket.h"

/* A job reports ten times a second, so only a stuck daemon is quiet for this long. */
enum { SILENCE_SECONDS = 30 };

struct connection {
    int fd;
    int passed_fd;
    struct bytes received;
};

static int dial(const struct call *call, struct error *err)
{
    struct sockaddr_un places[SOCKET_PLACES_MAX];
    int count = socket_places(call->socket_path, call->instance, places, err);
    if (count <= 0)
        return -EINVAL;

    const char *forbidden = NULL;
    for (int i = 0; i < count; i++) {
        int fd = socket_connect(&places[i]);
        if (fd >= 0)
            return fd;
        if (fd == -EACCES)
            forbidden = places[i].sun_path;
    }
    if (forbidden)
        return access_refused("send commands", forbidden, err);
    return FAIL(err, -ENOENT,
                "no daemon is listening on %s%s%s; start shimmerd, or give its --instance or "
                "--socket",
                places[0].sun_path, count > 1 ? " or " : "", count > 1 ? places[1].sun_path : "");
}

static int explain_break(struct error *err)
{
    if (errno == EAGAIN)
        return FAIL(err, -ETIMEDOUT, "the daemon has not answered for %d s; restart it",
                    SILENCE_SECONDS);
    return FAIL(err, -ECONNRESET, "the daemon hung up before it answered; its log may say why");
}

static int send_call(int fd, const struct call *call, struct error *err)
{
    const struct timeval silence = { .tv_sec = SILENCE_SECONDS };
    setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &silence, sizeof silence);
    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &silence, sizeof silence);

    json_t *message = json_pack("{ss+ sO sb}", "method", INTERFACE ".", call->method, "parameters",
                                call->parameters, "more", call->is_job);
    char *text = json_dumps(message, JSON_COMPACT);
    json_decref(message);
    if (!text)
        return FAIL_MEMORY(err);

    /* If the daemon has hung up, it may have said why first, so reading decides. */
    for (size_t done = 0, size = strlen(text) + 1; done < size;) {
        ssize_t sent = send(fd, text + done, size - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            break;
        done += (size_t)MAX(sent, 0);
    }
    free(text);
    return 0;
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
    errno = 0;
    ssize_t size = TEMP_FAILURE_RETRY(recvmsg(connection->fd, &message, MSG_CMSG_CLOEXEC));
    if (size <= 0)
        return explain_break(err);

    const struct cmsghdr *header = CMSG_FIRSTHDR(&message);
    if (header && header->cmsg_level == SOL_SOCKET && header->cmsg_type == SCM_RIGHTS)
        memcpy(&connection->passed_fd, CMSG_DATA(header), sizeof(int));
    return bytes_append(&connection->received, chunk, (size_t)size) < 0 ? FAIL_MEMORY(err) : 0;
}

static int receive(struct connection *connection, json_t **message, struct error *err)
{
    struct bytes *received = &connection->received;
    while (!received->data || (strlen(received->data) == received->size && received->size < MIB)) {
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
        return FAIL(err, -EPROTO, "the daemon answered %s; use a shimmerctl of its version", name);
    error_set(err, "%s", text_field(fields, "message"));
    snprintf(err->key, sizeof err->key, "%s", text_field(fields, "field"));
    return strcmp(name, INTERFACE ".BadRequest") == 0 ? -EBADR : -EREMOTEIO;
}

static int await_reply(struct connection *connection, struct reply *reply, struct error *err)
{
    struct progress progress = { 0 };
    int r = 0;
    for (bool continues = true; r == 0 && continues;) {
        json_t *message = NULL;
        r = receive(connection, &message, err);
        json_t *fields = json_object_get(message, "parameters");
        continues = json_is_true(json_object_get(message, "continues"));
        if (*text_field(message, "error"))
            r = take_error(text_field(message, "error"), fields, err);
        else if (continues)
            progress_show(&progress, whole_field(fields, "job"), real_field(fields, "progress"));
        else
            reply->fields = fields ? json_incref(fields) : json_object();
        json_decref(message);
    }
    progress_clear(&progress);
    return r;
}

int varlink_call(const struct call *call, struct reply *reply, struct error *err)
{
    *reply = (struct reply){ 0 };
    struct connection connection = { .fd = dial(call, err), .passed_fd = -1 };
    if (connection.fd < 0)
        return connection.fd;

    int r = send_call(connection.fd, call, err);
    if (r == 0)
        r = await_reply(&connection, reply, err);
    json_t *data = json_object_get(reply->fields, "data");
    if (r == 0 && data)
        r = grid_map(&reply->grid, data, connection.passed_fd, err);

    if (connection.passed_fd >= 0)
        close(connection.passed_fd);
    close(connection.fd);
    bytes_finish(&connection.received);
    return r;
}

void reply_finish(struct reply *reply)
{
    json_decref(reply->fields);
    grid_finish(&reply->grid);
}
