/* shimmer-web: the streams and their health, for browsers. It cannot command the daemon. */
#include <netdb.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "clients/web/jpeg_cache.h"
#include "clients/web/routes.h"
#include "clients/web/touch_socket.h"
#include "common/cli.h"
#include "common/clock.h"
#include "common/text.h"

static const char help[] =
    "Usage: shimmer-web [OPTION]...\n"
    "Serves every stream to browsers, with no password.\n"
    "\n"
    "  --listen ADDRESS:PORT    default: 127.0.0.1:8080, for this machine only\n"
    "  --fps N            the most frames a second to send (default: 30)\n"
    "  --quality N        of the JPEGs, from 1 to 100 (default: 80)\n"
    "  --touch            let whoever may watch also touch the streams that have touch = true\n"
    "  --origin URL       with --touch: the pages' address behind a proxy or a DNS name, such as\n"
    "                     https://kiosk.example.org\n";

enum { CONNECTIONS_MAX = 256, IDLE_TIMEOUT_S = 20, HOUSEKEEPING_MS = 250 };

/* Resolves "127.0.0.1:8080", "[::]:8080", or a port alone on the loopback address. Exits if it
 * cannot. */
static struct addrinfo *find_address(const char *text)
{
    const char *colon = strrchr(text, ':'), *port = colon ? colon + 1 : text;
    char host[NI_MAXHOST] = "127.0.0.1", service[8];
    int brackets = text[0] == '[';
    if (colon && colon > text + brackets)
        snprintf(host, sizeof host, "%.*s", (int)(colon - text) - 2 * brackets, text + brackets);
    snprintf(service, sizeof service, "%u",
             (uint16_t)cli_whole("--listen's port", port, 0, UINT16_MAX, 0));
    struct addrinfo *address;
    int r = getaddrinfo(host, service, &(struct addrinfo){ .ai_socktype = SOCK_STREAM }, &address);
    if (r != 0)
        cli_refuse("--listen: \"%.60s\": %s", host, gai_strerror(r));
    return address;
}

static void announce(int fd)
{
    struct sockaddr_storage address = { 0 };
    socklen_t length = sizeof address;
    char host[NI_MAXHOST] = "", port[NI_MAXSERV] = "";
    if (getsockname(fd, (struct sockaddr *)&address, &length) == 0)
        getnameinfo((struct sockaddr *)&address, length, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV);
    bool six = address.ss_family == AF_INET6;
    cli_say("serving http://%s%s%s:%s/", six ? "[" : "", host, six ? "]" : "", port);
}

static int listen_at(const char *text, struct error *err)
{
    struct addrinfo *address = find_address(text);
    int fd = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0), r = 0;
    if (fd < 0 || setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){ 1 }, sizeof(int)) < 0 ||
        bind(fd, address->ai_addr, address->ai_addrlen) < 0 || listen(fd, SOMAXCONN) < 0)
        r = FAIL(err, -EIO, "cannot listen on %s: %m; choose another address or port with --listen",
                 text);
    freeaddrinfo(address);
    if (r < 0 && fd >= 0)
        close(fd);
    return r < 0 ? r : fd;
}

static int serve(struct server *server, int fd, struct error *err)
{
    sigset_t quit_signals;
    sigemptyset(&quit_signals);
    sigaddset(&quit_signals, SIGINT);
    sigaddset(&quit_signals, SIGTERM);
    sigaddset(&quit_signals, SIGHUP);
    sigprocmask(SIG_BLOCK, &quit_signals, NULL);
    signal(SIGPIPE, SIG_IGN);

    struct MHD_Daemon *httpd =
        MHD_start_daemon(MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD |
                             MHD_USE_ITC | MHD_ALLOW_UPGRADE,
                         0, NULL, NULL, routes_answer, server, MHD_OPTION_LISTEN_SOCKET, fd,
                         MHD_OPTION_CONNECTION_LIMIT, (unsigned)CONNECTIONS_MAX,
                         MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_TIMEOUT_S,
                         MHD_OPTION_NOTIFY_COMPLETED, touch_socket_release, server, MHD_OPTION_END);
    if (!httpd)
        return FAIL(err, -EIO, "cannot start the server");
    stream_counter_update(&server->counter, server->instance);
    announce(fd);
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

/* Exits if a browser could never send that origin. */
static void check_origin(const char *origin)
{
    if (origin && (!(text_starts_with(origin, "http://") || text_starts_with(origin, "https://")) ||
                   strchr(strstr(origin, "//") + 2, '/')))
        cli_refuse("--origin: give the scheme, the host and any port, with no slash after them, "
                   "as in https://kiosk.example.org");
}

int main(int argc, char **argv)
{
    const char *listen_text = "127.0.0.1:8080", *fps = NULL, *quality = NULL;
    const char *touch = NULL, *origin = NULL;
    const struct flag flags[] = {
        { "--listen", &listen_text, FLAG_VALUE }, { "--fps", &fps, FLAG_VALUE },
        { "--quality", &quality, FLAG_VALUE },    { "--touch", &touch, FLAG_SWITCH },
        { "--origin", &origin, FLAG_VALUE },      { 0 },
    };
    struct command_line line = cli_parse(argc, argv, flags, help);
    cli_limit_operands(&line, 0);
    check_origin(origin);
    struct server server = {
        .instance = line.instance,
        .quality = (int)cli_whole("--quality", quality, 1, 100, 80),
        .fps = (int)cli_whole("--fps", fps, 1, 240, 30),
        .touch = touch != NULL,
        .origin = origin,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .counter.lock = PTHREAD_MUTEX_INITIALIZER,
    };
    struct error err;
    int fd = listen_at(listen_text, &err);
    return cli_exit_status(fd < 0 ? fd : serve(&server, fd, &err), &err);
}
