/* Sends touches to the input socket. The daemon never answers, so the stream's ring tells whether
 * they will be taken. */
#include <errno.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

#include "clients/lib/explain.h"
#include "common/access.h"
#include "common/clock.h"
#include "common/input_message.h"

#define CHECK_PERIOD_NS (100 * NS_PER_MS)

struct shimmer_input {
    char instance[SHIMMER_NAME_MAX + 1];
    char name[SHIMMER_NAME_MAX + 1];
    bool takes_first;
    int fd;           /* -1 while there is no connection */
    int64_t check_ns; /* when the ring is next to be looked at */
};

int shimmer_input_open(const char *instance, const char *stream, struct shimmer_input **input)
{
    instance = instance_or_default(instance);
    if (!name_is_valid(instance) || (stream && !name_is_valid(stream)))
        return -EINVAL;
    struct shimmer_input *made = malloc(sizeof *made);
    if (!made)
        return -ENOMEM;
    *made = (struct shimmer_input){ .takes_first = !stream, .fd = -1 };
    snprintf(made->instance, sizeof made->instance, "%s", instance);
    snprintf(made->name, sizeof made->name, "%s", stream ? stream : "");
    *input = made;
    return 0;
}

/* The daemon reads what was sent, and then lifts the connection's fingers. The shutdown() tells it
 * so even if a child process has a copy of the descriptor. */
static void disconnect(struct shimmer_input *input)
{
    if (input->fd >= 0) {
        shutdown(input->fd, SHUT_WR);
        close(input->fd);
    }
    input->fd = -1;
}

void shimmer_input_close(struct shimmer_input *input)
{
    if (input)
        disconnect(input);
    free(input);
}

/* Fails unless the stream exists and takes touches. */
static int check_stream(struct shimmer_input *input)
{
    struct shimmer_stream streams[SHIMMER_STREAMS_MAX];
    int count = shimmer_list(input->instance, streams, COUNT_OF(streams));
    if (count <= 0)
        return count < 0 ? count : -ECONNREFUSED;
    for (int i = 0; i < count; i++) {
        bool same_name = strcmp(streams[i].name, input->name) == 0;
        if (input->takes_first ? streams[i].index != 0 : !same_name)
            continue;
        if (!same_name)
            disconnect(input);
        memcpy(input->name, streams[i].name, sizeof input->name);
        return streams[i].touch ? 0 : -ENOTSUP;
    }
    return input->takes_first ? -ECONNREFUSED : -ENODEV;
}

/* Anyone may create a file in SHM_DIRECTORY, so the socket must be the ring's owner's. */
static bool is_the_daemons(const struct shimmer_input *input, const char *socket_path)
{
    char name[SHM_NAME_SIZE], path[sizeof SHM_DIRECTORY + SHM_NAME_SIZE];
    ring_name(name, input->instance, input->name);
    snprintf(path, sizeof path, SHM_DIRECTORY "%s", name);
    struct stat ring_status, socket_status;
    return lstat(path, &ring_status) == 0 && lstat(socket_path, &socket_status) == 0 &&
           S_ISSOCK(socket_status.st_mode) && socket_status.st_uid == ring_status.st_uid;
}

static int connect_to_daemon(struct shimmer_input *input)
{
    struct sockaddr_un address = input_address(input->instance);
    if (!is_the_daemons(input, address.sun_path))
        return -ECONNREFUSED;
    input->fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (input->fd >= 0 &&
        connect(input->fd, (const struct sockaddr *)&address, sizeof address) == 0)
        return 0;
    int r = errno == ENOENT ? -ECONNREFUSED : -errno;
    disconnect(input);
    return r;
}

static int send_message(const struct shimmer_input *input, struct input_message message)
{
    memcpy(message.stream, input->name, sizeof input->name);
    return send(input->fd, &message, sizeof message, MSG_NOSIGNAL) < 0 ? -errno : 0;
}

static int try_to_deliver(struct shimmer_input *input, struct input_message message)
{
    int r = 0;
    int64_t now_ns = monotonic_ns();
    if (input->fd < 0 || now_ns >= input->check_ns) {
        r = check_stream(input);
        input->check_ns = now_ns + CHECK_PERIOD_NS;
    }
    if (r == 0 && input->fd < 0)
        r = connect_to_daemon(input);
    if (r == 0)
        r = send_message(input, message);
    if (r < 0 && r != -EAGAIN)
        disconnect(input);
    return r;
}

static bool is_hangup(int error)
{
    return error == -EPIPE || error == -ECONNRESET;
}

static int deliver(struct shimmer_input *input, struct input_message message)
{
    if (!isfinite(message.x) || !isfinite(message.y) || !isfinite(message.notches))
        return -EDOM;
    int r = try_to_deliver(input, message);
    if (is_hangup(r))
        r = try_to_deliver(input, message);
    return is_hangup(r) ? -EAGAIN : r;
}

int shimmer_touch(struct shimmer_input *input, uint32_t finger, double x, double y)
{
    return deliver(input, (struct input_message){ MESSAGE_TOUCH, finger, .x = x, .y = y });
}

int shimmer_wheel(struct shimmer_input *input, double x, double y, double notches)
{
    return deliver(input, (struct input_message){ MESSAGE_WHEEL, .x = x, y, .notches = notches });
}

/* If the lift cannot be sent, hanging up has the same effect. Other fingers that this lifts land
 * again when they move. */
int shimmer_lift(struct shimmer_input *input, uint32_t finger)
{
    input->check_ns = 0;
    if (input->fd < 0)
        return check_stream(input);
    if (send_message(input, (struct input_message){ MESSAGE_LIFT, .finger = finger }) < 0)
        disconnect(input);
    return 0;
}

void shimmer_input_explain(const struct shimmer_input *input, int error, char *text, size_t size)
{
    if (!input) {
        shimmer_explain(NULL, error, text, size);
        return;
    }
    const struct sockaddr_un address = input_address(input->instance);
    if (error == -ENOTSUP) {
        snprintf(text, size,
                 "stream %s has touch = false; turn it on in the configuration, or with "
                 "\"shimmerctl set %s touch=true\"",
                 input->name, input->name);
    } else if (error == -EACCES && access(address.sun_path, F_OK) == 0) {
        access_explain("touch the streams", address.sun_path, text, size);
    } else if (error == -EDOM) {
        snprintf(text, size, "a place or a turn of the wheel is not a finite number");
    } else if (error == -EAGAIN) {
        snprintf(text, size, "the daemon is not keeping up with the input; send less of it");
    } else if (error == -ECONNREFUSED || error == -ENODEV || error == -EACCES || error == -EPROTO) {
        enum shimmer_cause cause =
            shimmer_explain_stream(input->instance, input->takes_first ? NULL : input->name,
                                   &(struct mapping){ 0 }, text, size);
        if (cause == SHIMMER_CAUSE_IDLE || cause == SHIMMER_CAUSE_PAUSED ||
            cause == SHIMMER_CAUSE_CLOSED)
            snprintf(text, size, "cannot connect to %s: %s; see \"shimmerctl status\"",
                     address.sun_path, strerror(-error));
    } else {
        snprintf(text, size, "cannot send input: %s", strerror(-error));
    }
}
