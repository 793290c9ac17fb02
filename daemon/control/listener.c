#include "daemon/control/listener.h"

#include <fcntl.h>
#include <libgen.h>
#include <sys/stat.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "daemon/base/log.h"

enum { CHECK_US = 1000000, ACCEPT_RETRY_US = 100000 };

static ino_t inode_at(const struct sockaddr_un *address)
{
    struct stat status;
    return lstat(address->sun_path, &status) == 0 ? status.st_ino : 0;
}

static bool has_its_path(const struct listener *listener)
{
    return listener->inode && inode_at(&listener->address) == listener->inode;
}

static int take_from_systemd(struct listener *listener, int count, struct error *err)
{
    int fd = -1, udp_count = 0; /* One for UDP is left to the input server. */
    for (int each = SD_LISTEN_FDS_START; each < SD_LISTEN_FDS_START + count; each++) {
        udp_count += sd_is_socket_inet(each, AF_UNSPEC, SOCK_DGRAM, -1, 0) > 0;
        if (sd_is_socket_unix(each, SOCK_STREAM, 1, NULL, 0) > 0)
            fd = each;
    }
    socklen_t length = sizeof listener->address;
    if (fd < 0 || udp_count > 1 || count != 1 + udp_count)
        return FAIL(err, -EINVAL,
                    "the socket unit must have one ListenStream=, with a path, and may have one "
                    "ListenDatagram=, with a port");
    listener->fd = fd;
    listener->inherited = true;
    if (fcntl(fd, F_SETFL, O_NONBLOCK) < 0 ||
        getsockname(fd, (struct sockaddr *)&listener->address, &length) < 0)
        return FAIL_ERRNO(err, "cannot use the socket from systemd");
    listener->inode = inode_at(&listener->address);
    return 0;
}

/* Removes a socket that a dead daemon left, and nothing else. */
static int clear_place(const struct sockaddr_un *address, struct error *err)
{
    const char *path = address->sun_path;
    struct stat status;
    if (lstat(path, &status) < 0)
        return 0;
    if (!S_ISSOCK(status.st_mode))
        return FAIL(err, -EEXIST, "%s is not a socket; choose another path with --socket", path);

    int fd = socket_connect(address);
    if (fd == -ECONNREFUSED) {
        unlink(path);
        return 0;
    }
    if (fd >= 0)
        close(fd);
    return FAIL(err, -EADDRINUSE, "%s is in use; stop its owner, or choose another with --socket",
                path);
}

/* Returns a listening descriptor. */
static int bind_socket(struct listener *listener, struct error *err)
{
    const struct sockaddr_un *address = &listener->address;
    struct sockaddr_un folder = *address;
    listener->made_folder |= mkdir(dirname(folder.sun_path), 0755) == 0;
    int r = clear_place(address, err);
    if (r < 0)
        return r;

    /* The socket's group may send commands. Nobody can connect before listen(). */
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd >= 0 && bind(fd, (const struct sockaddr *)address, sizeof *address) == 0 &&
        chmod(address->sun_path, 0660) == 0 && listen(fd, SOMAXCONN) == 0) {
        listener->inode = inode_at(address);
        return fd;
    }
    r = FAIL(err, -EIO, "cannot listen on %s: %m; give --socket a path that you may write to",
             address->sun_path);
    if (fd >= 0)
        close(fd);
    return r;
}

int listener_open(struct listener *listener, const char *path, const char *instance,
                  struct error *err)
{
    *listener = (struct listener){ .fd = -1 };
    int passed = sd_listen_fds(false);
    if (passed > 0)
        return take_from_systemd(listener, passed, err);

    struct sockaddr_un places[SOCKET_PLACES_MAX];
    if (socket_places(path, instance, places, err) < 0)
        return -EINVAL;
    listener->address = places[0];
    listener->fd = bind_socket(listener, err);
    return MIN(listener->fd, 0);
}

static void set_timer(const struct listener *listener, uint64_t delay_us)
{
    sd_event_source_set_time_relative(listener->timer, delay_us);
    sd_event_source_set_enabled(listener->timer, SD_EVENT_ONESHOT);
}

static int on_client(sd_event_source *source, int fd, UNUSED uint32_t events, void *context)
{
    struct listener *listener = context;
    int client = accept4(fd, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (client >= 0) {
        connection_open(&listener->server, client);
    } else if (errno != EAGAIN && errno != EINTR && errno != ECONNABORTED) {
        /* Descriptors or memory have run out. The client is still waiting, so the socket stays
         * readable, and watching it would spin. */
        sd_event_source_set_enabled(source, SD_EVENT_OFF);
        set_timer(listener, ACCEPT_RETRY_US);
    }
    return 0;
}

/* The new socket takes the old one's descriptor number, which matters if that came from systemd. */
static int bind_again(struct listener *listener, struct error *err)
{
    int fd = bind_socket(listener, err);
    if (fd < 0)
        return fd;
    sd_event_source_set_enabled(listener->source, SD_EVENT_OFF);
    dup3(fd, listener->fd, O_CLOEXEC);
    close(fd);
    sd_event_source_set_enabled(listener->source, SD_EVENT_ON);
    return 0;
}

static void repair(struct listener *listener)
{
    struct error err = { 0 };
    const char *path = listener->address.sun_path;
    if (bind_again(listener, &err) == 0)
        log_line(LOG_WARNING, "the socket %s was missing, and has been put back", path);
    else if (listener->inherited)
        error_set(&err, "the socket %s is missing; restart the socket unit to put it back", path);
    else
        error_prefix(&err, "the socket is missing");
    if (*err.text && !*listener->problem.text)
        log_line(LOG_ERR, "%s", err.text);
    listener->problem = err;
}

static int on_timer(UNUSED sd_event_source *timer, UNUSED uint64_t now_us, void *context)
{
    struct listener *listener = context;
    sd_event_source_set_enabled(listener->source, SD_EVENT_ON);
    if (has_its_path(listener) || __atomic_load_n(&listener->lock->lost, __ATOMIC_RELAXED))
        listener->problem = (struct error){ 0 };
    else if (listener->inode || !listener->inherited) /* systemd's may have no file in sight */
        repair(listener);
    set_timer(listener, CHECK_US);
    return 0;
}

int listener_serve(struct listener *listener, const struct instance_lock *lock,
                   struct server server, struct error *err)
{
    listener->lock = lock;
    listener->server = server;
    int r =
        sd_event_add_io(server.loop, &listener->source, listener->fd, EPOLLIN, on_client, listener);
    if (r >= 0)
        r = sd_event_add_time_relative(server.loop, &listener->timer, CLOCK_MONOTONIC, CHECK_US,
                                       ACCEPT_RETRY_US, on_timer, listener);
    return r < 0 ? FAIL_CODE(err, r, "cannot watch the socket") : 0;
}

void listener_close(struct listener *listener)
{
    connections_close(&listener->server);
    sd_event_source_unref(listener->source);
    sd_event_source_unref(listener->timer);
    if (listener->inherited) {
        fcntl(listener->fd, F_SETFD, 0);
        return;
    }
    if (has_its_path(listener))
        unlink(listener->address.sun_path);
    if (listener->made_folder)
        rmdir(dirname(listener->address.sun_path));
    if (listener->fd >= 0)
        close(listener->fd);
}
