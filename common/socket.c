#include "common/socket.h"

#include <limits.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/names.h"

static int set_address(struct sockaddr_un *address, const char *path, struct error *err)
{
    size_t length = strlen(path);
    if (length == 0 || length >= sizeof address->sun_path)
        return FAIL(err, -EINVAL, "a socket's path has 1 to %zu bytes; choose another than \"%s\"",
                    sizeof address->sun_path - 1, path);
    *address = (struct sockaddr_un){ .sun_family = AF_UNIX };
    memcpy(address->sun_path, path, length);
    return 0;
}

int socket_places(const char *path, const char *instance,
                  struct sockaddr_un places[SOCKET_PLACES_MAX], struct error *err)
{
    path = path ? path : environment_or("SHIMMER_SOCKET", NULL);
    if (path)
        return set_address(&places[0], path, err) < 0 ? -EINVAL : 1;

    const char *roots[SOCKET_PLACES_MAX] = { environment_or("XDG_RUNTIME_DIR", NULL), "/run" };
    int count = 0;
    for (size_t i = 0; i < COUNT_OF(roots); i++) {
        if (!roots[i])
            continue;
        char usual[PATH_MAX];
        snprintf(usual, sizeof usual, "%s/shimmer/%s.sock", roots[i], instance);
        if (set_address(&places[count++], usual, err) < 0)
            return -EINVAL;
    }
    return count;
}

int socket_connect(const struct sockaddr_un *address)
{
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return -errno;
    if (connect(fd, (const struct sockaddr *)address, sizeof *address) < 0) {
        int r = -errno;
        close(fd);
        return r;
    }
    return fd;
}
