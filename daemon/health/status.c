#include "daemon/health/status.h"

#include <inttypes.h>
#include <systemd/sd-daemon.h>

#include "common/text.h"

uint64_t status_summarise(struct daemon *daemon, char *text, size_t size)
{
    size_t count = 0;
    uint64_t missed = 0;
    const struct stream_list *list = daemon_lock_streams(daemon);
    for (const struct stream *stream = NULL; (stream = stream_list_next(list, stream));) {
        count++;
        missed += ring_missed(stream->renderer->ring);
    }
    daemon_unlock_streams(daemon);
    snprintf(text, size, "%zu stream%s on %s (%s)", count, count == 1 ? "" : "s",
             backend_name(daemon->backend), backend_device(daemon->backend));
    return missed;
}

void status_report(struct daemon *daemon)
{
    char status[sizeof daemon->reported_status];
    uint64_t missed = status_summarise(daemon, status, sizeof status);
    text_append(status, sizeof status, ", %" PRIu64 " frames missed", missed);
    daemon_lock_streams(daemon);
    if (daemon_problem(daemon))
        text_append(status, sizeof status, "; %s", daemon_problem(daemon));
    daemon_unlock_streams(daemon);

    if (*daemon->fallback.text)
        text_append(status, sizeof status, "; not on the GPU: %s", daemon->fallback.text);
    if (*daemon->reloads.refusal.text)
        text_append(status, sizeof status, "; the last reload was refused: %s",
                    daemon->reloads.refusal.text);
    if (strcmp(status, daemon->reported_status) != 0)
        sd_notifyf(false, "%sSTATUS=%s", *daemon->reported_status ? "" : "READY=1\n", status);
    memcpy(daemon->reported_status, status, sizeof status);
}
