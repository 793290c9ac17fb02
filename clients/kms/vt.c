#include "clients/kms/vt.h"

#include <fcntl.h>
#include <linux/major.h>
#include <linux/vt.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <systemd/sd-login.h>
#include <unistd.h>

/* The virtual terminal that the program was started from, or else the first. */
static int default_vt(void)
{
    struct stat input;
    if (fstat(STDIN_FILENO, &input) < 0 || !S_ISCHR(input.st_mode) ||
        major(input.st_rdev) != TTY_MAJOR || minor(input.st_rdev) > MAX_NR_CONSOLES)
        return 1;
    return MAX((int)minor(input.st_rdev), 1);
}

void vt_watch_init(struct vt_watch *watch, const struct kms_config *config)
{
    int own = config->vt == VT_DEFAULT ? default_vt() : (int)config->vt;
    *watch = (struct vt_watch){
        .fd = own ? open("/sys/class/tty/tty0/active", O_RDONLY | O_CLOEXEC) : -1,
        .own = own,
        .beside_desktop = config->card != NULL,
    };
}

void vt_watch_finish(const struct vt_watch *watch)
{
    if (watch->fd >= 0)
        close(watch->fd);
}

static bool desktop_is_in_front(void)
{
    char *session = NULL, *type = NULL;
    bool desktop = sd_seat_get_active("seat0", &session, NULL) >= 0 &&
                   sd_session_get_type(session, &type) >= 0 &&
                   (strcmp(type, "x11") == 0 || strcmp(type, "wayland") == 0);
    free(session);
    free(type);
    return desktop;
}

bool vt_watch_is_beside_desktop(const struct vt_watch *watch)
{
    return watch->beside_desktop && desktop_is_in_front();
}

bool vt_watch_is_away(const struct vt_watch *watch)
{
    char name[16] = ""; /* such as "tty2\n" */
    if (watch->fd < 0 || pread(watch->fd, name, sizeof name - 1, 0) <= 0)
        return false;
    return strtol(name + strlen("tty"), NULL, 10) != watch->own &&
           !vt_watch_is_beside_desktop(watch);
}
