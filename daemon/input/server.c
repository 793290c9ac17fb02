#include "daemon/input/server.h"

#include <sys/epoll.h>
#include <unistd.h>

#include "daemon/base/log.h"
#include "daemon/input/message.h"

/* After BURST messages the server pauses, so a flood takes a small share of one core and leaves the
 * event loop free. Clients share a burst equally. Accepting one counts as ACCEPT_WORK messages, and
 * each TUIO_WORK_BYTES of TUIO as one. */
enum { BURST = 32, SHARE_MIN = 4, ACCEPT_WORK = 16, TUIO_WORK_BYTES = 128, PAUSE_US = 500 };

/* The streams */

static struct stream *next_stream(const struct input_server *server, const struct stream *previous)
{
    return stream_list_next(server->list, previous);
}

/* Returns NULL unless there is such a stream and it takes touches. */
static struct stream *find_stream(const struct input_server *server, const char *name)
{
    for (struct stream *stream = NULL; (stream = next_stream(server, stream));)
        if (strcmp(stream->name.text, name) == 0)
            return stream->renderer->config->touch ? stream : NULL;
    return NULL;
}

static bool has_finger_down(const struct input_server *server, const struct input_client *client)
{
    for (struct stream *stream = NULL; (stream = next_stream(server, stream));)
        if (touch_queue_count(frame_thread_touches(stream->thread), client) > 0)
            return true;
    return false;
}

/* The clients. These functions need the list's lock too. */

static int watch(const struct input_server *server, int fd, void *owner)
{
    return epoll_ctl(server->epoll_fd, EPOLL_CTL_ADD, fd,
                     &(struct epoll_event){ EPOLLIN, { .ptr = owner } });
}

/* Closing is not enough while a child process that is being started has a copy. */
static void unwatch(const struct input_server *server, int fd)
{
    epoll_ctl(server->epoll_fd, EPOLL_CTL_DEL, fd, NULL);
}

static void drop_client(const struct input_server *server, struct input_client *client)
{
    if (client->fd < 0)
        return;
    for (struct stream *stream = NULL; (stream = next_stream(server, stream));)
        touch_queue_lift_all(frame_thread_touches(stream->thread), client);
    unwatch(server, client->fd);
    close(client->fd);
    client->fd = -1;
}

static void read_client(struct input_server *server, struct input_client *client, int share)
{
    int64_t now_ns = monotonic_ns();
    for (int i = 0; client->fd >= 0 && i < share; i++) {
        struct input_message message;
        ssize_t bytes = recv(client->fd, &message, sizeof message, MSG_TRUNC);
        if (bytes < 0 && errno == EAGAIN)
            return;
        server->work++;
        if (bytes < 0 || !input_message_is_valid(&message, (size_t)bytes)) {
            drop_client(server, client);
            return;
        }
        client->heard_ns = now_ns;
        struct stream *stream = find_stream(server, message.stream);
        if (stream &&
            input_message_apply(&message, client, frame_thread_touches(stream->thread), now_ns))
            frame_thread_wake(stream->thread);
    }
}

/* Returns a free entry, or else the one that has been silent longest with no finger down, whose
 * client can connect again when it has something to send. Returns NULL if there is neither. */
static struct input_client *find_room(struct input_server *server)
{
    struct input_client *quietest = NULL;
    for (int i = 0; i < INPUT_CLIENTS_MAX; i++) {
        struct input_client *client = &server->clients[i];
        if (client->fd < 0)
            return client;
        if ((!quietest || client->heard_ns < quietest->heard_ns) &&
            !has_finger_down(server, client))
            quietest = client;
    }
    return quietest;
}

static void accept_client(struct input_server *server)
{
    int fd = accept4(server->socket.fd, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    /* If descriptors have run out the socket stays readable, so a failure must lead to a pause. */
    server->work += fd < 0 ? BURST : ACCEPT_WORK;
    if (fd < 0)
        return;
    struct input_client *client = find_room(server);
    if (!client || watch(server, fd, client) < 0) {
        close(fd);
        return;
    }
    drop_client(server, client);
    *client = (struct input_client){ fd, monotonic_ns() };
}

/* TUIO */

static struct stream *find_tuio_stream(const struct input_server *server)
{
    const struct stream *first = next_stream(server, NULL);
    const char *name = server->tuio_settings.stream.text;
    return find_stream(server, *name || !first ? name : first->name.text);
}

static void apply_tuio(struct input_server *server, const struct sockaddr_storage *sender,
                       const struct tuio_packet *packet)
{
    const struct stream *stream = find_tuio_stream(server);
    if (!stream && !server->tuio_drop_logged)
        log_line(LOG_WARNING, "TUIO is being ignored, since its stream has touch = false; turn "
                              "that on, or name another as tuio_stream");
    server->tuio_drop_logged = !stream;
    if (stream && trackers_apply(&server->trackers, sender, packet,
                                 frame_thread_touches(stream->thread), monotonic_ns()))
        frame_thread_wake(stream->thread);
}

static void read_tuio(struct input_server *server, int share)
{
    for (int goal = server->work + share; server->work < goal;) {
        char data[UINT16_MAX];
        struct sockaddr_storage sender = { 0 };
        ssize_t bytes = recvfrom(server->tuio.fd, data, sizeof data, MSG_DONTWAIT,
                                 (struct sockaddr *)&sender, &(socklen_t){ sizeof sender });
        server->work += 1 + (int)(MAX(bytes, 0) / TUIO_WORK_BYTES);
        if (bytes < 0)
            return;
        struct tuio_packet packet;
        if (tuio_parse(data, (size_t)bytes, &packet))
            apply_tuio(server, &sender, &packet);
    }
}

static int open_tuio(struct input_server *server, struct error *err)
{
    int r = tuio_socket_open(&server->tuio, &server->tuio_settings, err);
    if (server->tuio.fd >= 0 && watch(server, server->tuio.fd, &server->tuio) < 0) {
        r = FAIL_ERRNO(err, "TUIO does not work: cannot watch its socket");
        tuio_socket_close(&server->tuio);
    }
    return r;
}

/* The event loop */

static int on_pause_over(UNUSED sd_event_source *timer, UNUSED uint64_t now_us, void *context)
{
    const struct input_server *server = context;
    return sd_event_source_set_enabled(server->source, SD_EVENT_ON);
}

static int on_input(sd_event_source *source, int fd, UNUSED uint32_t flags, void *context)
{
    struct input_server *server = context;
    struct epoll_event events[INPUT_CLIENTS_MAX + 2];
    int count = epoll_wait(fd, events, COUNT_OF(events), 0);
    pthread_mutex_lock(&server->list->lock);
    for (int i = 0; i < count; i++) {
        int share = MAX(BURST / count, SHARE_MIN);
        if (events[i].data.ptr == &server->socket)
            accept_client(server);
        else if (events[i].data.ptr == &server->tuio)
            read_tuio(server, share);
        else
            read_client(server, events[i].data.ptr, share);
    }
    pthread_mutex_unlock(&server->list->lock);

    if (server->work >= BURST) {
        server->work = 0;
        sd_event_source_set_enabled(source, SD_EVENT_OFF);
        sd_event_source_set_time(server->pause_timer, (uint64_t)monotonic_ns() / 1000 + PAUSE_US);
        sd_event_source_set_enabled(server->pause_timer, SD_EVENT_ONESHOT);
    }
    return 0;
}

static void close_socket(struct input_server *server)
{
    if (server->socket.fd >= 0)
        unwatch(server, server->socket.fd);
    socket_file_close(&server->socket);
}

/* Clients that are connected stay so when the socket is replaced. */
static int open_socket(struct input_server *server, struct error *err)
{
    const struct stream_env *env = &server->list->env;
    bool was_open = server->socket.fd >= 0;
    close_socket(server);
    int r = socket_file_open(&server->socket, env->instance, env->ring_group, err);
    if (r == 0 && watch(server, server->socket.fd, &server->socket) < 0) {
        r = FAIL_ERRNO(err, "touch does not work: cannot watch its socket");
        socket_file_close(&server->socket);
    }
    if (r == 0 && was_open)
        log_line(LOG_WARNING, "the socket %s was missing, and has been put back",
                 server->socket.address.sun_path);
    return r;
}

/* Lifts the fingers that should not be down, and returns whether any stream takes touches. */
static bool check_streams(struct input_server *server)
{
    bool needed = false;
    pthread_mutex_lock(&server->list->lock);
    for (struct stream *stream = NULL; (stream = next_stream(server, stream));) {
        struct touch_queue *queue = frame_thread_touches(stream->thread);
        if (stream->renderer->config->touch)
            touch_queue_expire(queue, monotonic_ns());
        else
            touch_queue_lift_all(queue, NULL);
        needed |= stream->renderer->config->touch;
    }
    const struct stream *tracked = find_tuio_stream(server);
    if (tracked)
        trackers_expire(&server->trackers, frame_thread_touches(tracked->thread), monotonic_ns());
    for (int i = 0; !needed && i < INPUT_CLIENTS_MAX; i++)
        drop_client(server, &server->clients[i]);
    pthread_mutex_unlock(&server->list->lock);
    return needed;
}

void input_server_update(struct input_server *server)
{
    if (!server->list)
        return;
    struct error err = { 0 };
    if (!check_streams(server) ||
        __atomic_load_n(&server->list->instance_lock->lost, __ATOMIC_RELAXED))
        close_socket(server);
    else if (!socket_file_is_findable(&server->socket))
        open_socket(server, &err);
    if (!server->tuio_opened)
        server->tuio_opened = open_tuio(server, &err) == 0;
    if (*err.text && strcmp(err.text, server->problem.text) != 0)
        log_line(LOG_ERR, "%s", err.text);
    server->problem = err;
}

int input_server_start(struct input_server *server, sd_event *loop, struct stream_list *list,
                       const struct tuio_settings *tuio, struct error *err)
{
    server->list = list;
    server->tuio_settings = *tuio;
    server->socket.fd = server->tuio.fd = -1;
    for (int i = 0; i < INPUT_CLIENTS_MAX; i++)
        server->clients[i].fd = -1;
    server->epoll_fd = epoll_create1(EPOLL_CLOEXEC);
    int r = server->epoll_fd < 0 ? -errno : 0;
    if (r == 0)
        r = sd_event_add_io(loop, &server->source, server->epoll_fd, EPOLLIN, on_input, server);
    if (r >= 0)
        r = sd_event_add_time(loop, &server->pause_timer, CLOCK_MONOTONIC, 0, 1, on_pause_over,
                              server);
    if (r < 0)
        return FAIL_CODE(err, r, "cannot watch for input");
    input_server_update(server);
    return 0;
}

void input_server_stop(struct input_server *server)
{
    if (!server->list)
        return;
    close_socket(server);
    tuio_socket_close(&server->tuio);
    pthread_mutex_lock(&server->list->lock);
    for (int i = 0; i < INPUT_CLIENTS_MAX; i++)
        drop_client(server, &server->clients[i]);
    pthread_mutex_unlock(&server->list->lock);
    sd_event_source_disable_unref(server->source);
    sd_event_source_disable_unref(server->pause_timer);
    if (server->epoll_fd >= 0)
        close(server->epoll_fd);
    server->list = NULL;
}
