#include "clients/http/listener.h"

#include <netdb.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "clients/http/jpeg_cache.h"
#include "common/cli.h"
#include "common/clock.h"

enum { CONNECTIONS_MAX = 256, IDLE_TIMEOUT_S = 20, HOUSEKEEPING_MS = 250 };
enum { ADDRESS_TEXT_SIZE = NI_MAXHOST + NI_MAXSERV + 2 };

struct sockaddr_storage listener_address(const char *text)
{
    const char *colon = strrchr(text, ':'), *port = colon ? colon + 1 : text;
    char host[NI_MAXHOST] = "127.0.0.1", service[8];
    int brackets = text[0] == '[';
    if (colon && colon > text + brackets)
        snprintf(host, sizeof host, "%.*s", (int)(colon - text) - 2 * brackets, text + brackets);
    snprintf(service, sizeof service, "%u",
             (uint16_t)cli_whole("--listen's port", port, 0, UINT16_MAX, 0));
    struct addrinfo *found;
    int r = getaddrinfo(host, service, &(struct addrinfo){ .ai_socktype = SOCK_STREAM }, &found);
    if (r != 0)
        cli_refuse("--listen: \"%.60s\": %s", host, gai_strerror(r));
    struct sockaddr_storage address = { 0 };
    memcpy(&address, found->ai_addr, found->ai_addrlen);
    freeaddrinfo(found);
    return address;
}

static void describe(const struct sockaddr_storage *address, char text[ADDRESS_TEXT_SIZE])
{
    char host[NI_MAXHOST] = "", port[NI_MAXSERV] = "";
    getnameinfo((const struct sockaddr *)address, sizeof *address, host, sizeof host, port,
                sizeof port, NI_NUMERICHOST | NI_NUMERICSERV);
    bool six = address->ss_family == AF_INET6;
    snprintf(text, ADDRESS_TEXT_SIZE, "%s%s%s:%s", six ? "[" : "", host, six ? "]" : "", port);
}

/* The socket's own address has the port that the kernel chose, if port 0 was asked for. */
static void announce(int fd, bool tls)
{
    struct sockaddr_storage address = { 0 };
    getsockname(fd, (struct sockaddr *)&address, &(socklen_t){ sizeof address });
    char text[ADDRESS_TEXT_SIZE];
    describe(&address, text);
    cli_say("serving %s://%s/", tls ? "https" : "http", text);
}

static int listen_at(const struct sockaddr_storage *address, struct error *err)
{
    char text[ADDRESS_TEXT_SIZE];
    describe(address, text);
    int fd = socket(address->ss_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd >= 0 && setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){ 1 }, sizeof(int)) == 0 &&
        bind(fd, (const struct sockaddr *)address, sizeof *address) == 0 &&
        listen(fd, SOMAXCONN) == 0)
        return fd;
    error_set(err, "cannot listen on %s: %m; choose another address or port with --listen", text);
    if (fd >= 0)
        close(fd);
    return -EIO;
}

int listener_run(const struct listener *listener, struct server *server, struct error *err)
{
    int fd = listen_at(&listener->address, err);
    if (fd < 0)
        return fd;
    sigset_t quit_signals;
    sigemptyset(&quit_signals);
    sigaddset(&quit_signals, SIGINT);
    sigaddset(&quit_signals, SIGTERM);
    sigaddset(&quit_signals, SIGHUP);
    sigprocmask(SIG_BLOCK, &quit_signals, NULL);
    signal(SIGPIPE, SIG_IGN);

    static const struct MHD_OptionItem no_options[] = { { MHD_OPTION_END, 0, NULL } };
    struct MHD_Daemon *httpd = MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC |
            listener->flags,
        0, NULL, NULL, listener->answer, listener->context, MHD_OPTION_LISTEN_SOCKET, fd,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)CONNECTIONS_MAX, MHD_OPTION_CONNECTION_TIMEOUT,
        (unsigned)IDLE_TIMEOUT_S, MHD_OPTION_NOTIFY_COMPLETED, listener->completed,
        listener->context, MHD_OPTION_ARRAY, listener->options ? listener->options : no_options,
        MHD_OPTION_END);
    bool tls = listener->flags & MHD_USE_TLS;
    if (!httpd)
        return FAIL(err, -EIO, "cannot start the server%s",
                    tls ? "; check that the certificate and its key are PEM files that belong "
                          "together, and that the key has no passphrase"
                        : "");
    stream_counter_update(&server->counter, server->instance);
    announce(fd, tls);
    const struct timespec period = timespec_from_ns(HOUSEKEEPING_MS * NS_PER_MS);
    while (sigtimedwait(&quit_signals, NULL, &period) < 0) {
        jpeg_cache_evict_idle(server);
        stream_counter_update(&server->counter, server->instance);
    }
    server->closing = true;
    MHD_stop_daemon(httpd);
    jpeg_cache_evict_idle(server);
    stream_counter_finish(&server->counter);
    return 0;
}
