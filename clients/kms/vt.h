/* Watches which virtual terminal is in front, so that Ctrl-Alt-F2 can give a console. It reads
 * sysfs, and so needs no terminal, privilege or login session. */
#pragma once

#include "clients/kms/config.h"

struct vt_watch {
    int fd;              /* reports POLLPRI after a switch; -1 if there is nothing to watch */
    int own;             /* the terminal on which the picture is shown */
    bool beside_desktop; /* whether a desktop in front is taken to run on another card */
};

void vt_watch_init(struct vt_watch *watch, const struct kms_config *config);
void vt_watch_finish(const struct vt_watch *watch);

/* Whether another terminal is in front, and should have the screens. Clears the POLLPRI. */
bool vt_watch_is_away(const struct vt_watch *watch);

/* Whether a desktop that runs on another card is in front, and so has the mice. */
bool vt_watch_is_beside_desktop(const struct vt_watch *watch);
