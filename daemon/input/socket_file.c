#include "daemon/input/socket_file.h"

#include <sys/stat.h>
#include <unistd.h>

int socket_file_open(struct socket_file *file, const char *instance, gid_t group, struct error *err)
{
    *file = (struct socket_file){ .fd = -1, .address = input_address(instance) };
    const char *path = file->address.sun_path;
    if (unlink(path) < 0 && errno != ENOENT)
        return FAIL(err, -EEXIST,
                    "touch does not work, since %s cannot be replaced: %m; remove that", path);

    /* The directory is sticky, so nobody else can swap the file once it is bound, and nobody can
     * connect before listen(). */
    struct stat status;
    file->fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (file->fd >= 0 &&
        bind(file->fd, (const struct sockaddr *)&file->address, sizeof file->address) == 0 &&
        lstat(path, &status) == 0) {
        file->inode = status.st_ino;
        if (lchown(path, (uid_t)-1, group) == 0 && chmod(path, 0660) == 0 &&
            listen(file->fd, SOMAXCONN) == 0)
            return 0;
    }
    int r = FAIL_ERRNO(err, "touch does not work: cannot listen on %s", path);
    socket_file_close(file);
    return r;
}

bool socket_file_is_findable(const struct socket_file *file)
{
    struct stat status;
    return file->fd >= 0 && lstat(file->address.sun_path, &status) == 0 &&
           status.st_ino == file->inode;
}

void socket_file_close(struct socket_file *file)
{
    if (socket_file_is_findable(file))
        unlink(file->address.sun_path);
    if (file->fd >= 0)
        close(file->fd);
    file->fd = -1;
}
