/* The one line that "systemctl status" shows for the daemon. */
#pragma once

#include "daemon/daemon.h"

/* Gives a phrase such as "3 streams on cuda (NVIDIA H100)". Returns the frames that they have
 * missed. */
uint64_t status_summarise(struct daemon *daemon, char *text, size_t size);

/* Sends systemd the line, if it has changed. The first report also says that the daemon is ready.
 */
void status_report(struct daemon *daemon);
