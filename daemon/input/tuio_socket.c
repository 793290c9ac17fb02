#include "daemon/input/tuio_socket.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#ifdef HAVE_LIBLO
enum { HAS_LIBLO = true };
#else
enum { HAS_LIBLO = false };
#endif

static int parse_ip_address(const struct param *param, const char *text, void *field,
                            struct error *err)
{
    union ip_address *address = field;
    if (inet_pton(AF_INET, text, &address->v4.sin_addr) == 1)
        address->any.sa_family = AF_INET;
    else if (inet_pton(AF_INET6, text, &address->v6.sin6_addr) == 1)
        address->any.sa_family = AF_INET6;
    else
        return param_misfit(param, text, err, "an IP address such as 127.0.0.1, 0.0.0.0 or ::");
    return 0;
}

const struct param_type ip_address_type = { .parse = parse_ip_address };

static int find_inherited(void)
{
    int end = SD_LISTEN_FDS_START + sd_listen_fds(false);
    for (int fd = SD_LISTEN_FDS_START; fd < end; fd++)
        if (sd_is_socket_inet(fd, AF_UNSPEC, SOCK_DGRAM, -1, 0) > 0)
            return fd;
    return -1;
}

static int bind_port(struct tuio_socket *tuio, const struct tuio_settings *settings,
                     struct error *err)
{
    union ip_address address = settings->address;
    address.v4.sin_port = htons((uint16_t)settings->port); /* It is the same field in both. */
    tuio->fd = socket(address.any.sa_family, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (tuio->fd >= 0 && bind(tuio->fd, &address.any, sizeof address) == 0)
        return 0;
    int r = FAIL(
        err, -EIO, "TUIO does not work: cannot listen on UDP port %d: %m; %s", (int)settings->port,
        tuio->fd < 0 ? "the service has no network, so give its socket unit a "
                       "ListenDatagram= in place of tuio_port"
                     : "stop the program that has it, or change tuio_port or tuio_address");
    tuio_socket_close(tuio);
    return r;
}

int tuio_socket_open(struct tuio_socket *tuio, const struct tuio_settings *settings,
                     struct error *err)
{
    int inherited = find_inherited();
    *tuio = (struct tuio_socket){ .fd = -1 };
    if (inherited < 0 && settings->port == 0)
        return 0;
    if (!HAS_LIBLO)
        return FAIL(err, -ENOTSUP,
                    "TUIO does not work, since this build lacks liblo; install it and build again");
    if (inherited < 0)
        return bind_port(tuio, settings, err);
    *tuio = (struct tuio_socket){ inherited, true };
    return 0;
}

void tuio_socket_close(struct tuio_socket *tuio)
{
    if (tuio->inherited)
        fcntl(tuio->fd, F_SETFD, 0);
    else if (tuio->fd >= 0)
        close(tuio->fd);
    *tuio = (struct tuio_socket){ .fd = -1 };
}
