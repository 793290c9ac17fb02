#include "daemon/health/checks.h"

#include "daemon/base/log.h"
#include "daemon/health/gpu_faults.h"
#include "daemon/health/status.h"
#include "daemon/health/suspend.h"

enum { CHECKS_A_REPORT = 40, CLOSE_SECONDS_AFTER_SUSPEND = 10 };

static void check_suspend(struct daemon *daemon)
{
    bool recent = suspend_is_recent();
    if (recent && !daemon->suspend_logged)
        log_line(LOG_INFO, "the machine has just been suspended, so for two minutes no failure of "
                           "the GPU counts as a fault");
    daemon->suspend_logged = recent;
}

/* Returns whether the daemon should start again, to get onto the GPU or to fill its memory anew. */
static bool check_restart(struct daemon *daemon)
{
    struct error loss;
    if (backend_check_memory(daemon->backend, &loss) < 0) {
        log_line(LOG_WARNING, "%s, so starting again", loss.text);
        gpu_faults_set_start_limit(CLOSE_SECONDS_AFTER_SUSPEND);
        return true;
    }
    if (!daemon->gpu_probe.found || !TAILQ_EMPTY(&daemon->requests))
        return false;
    log_line(LOG_INFO, "the GPU works now, so starting again");
    return true;
}

static int on_check(sd_event_source *timer, UNUSED uint64_t now_us, void *context)
{
    struct daemon *daemon = context;
    if (daemon_is_on_gpu(daemon) || daemon->gpu_probe.timer)
        check_suspend(daemon);
    if (daemon_is_on_gpu(daemon))
        watchdog_check_gpu(&daemon->watchdog, &daemon->manager.list, daemon->job_queue.queue);
    if (daemon->ready) {
        watchdog_check_streams(&daemon->watchdog, &daemon->manager.list);
        input_server_update(&daemon->input);
        if (++daemon->checks % CHECKS_A_REPORT == 0)
            status_report(daemon);
        daemon->restarting = check_restart(daemon);
    }
    if (daemon->restarting)
        return sd_event_exit(daemon->loop, 0);
    sd_event_source_set_time_relative(timer, WATCHDOG_CHECK_US);
    return sd_event_source_set_enabled(timer, SD_EVENT_ONESHOT);
}

int checks_start(struct daemon *daemon, struct error *err)
{
    int r = sd_event_add_time_relative(daemon->loop, &daemon->check_timer, CLOCK_MONOTONIC, 0,
                                       WATCHDOG_CHECK_US / 10, on_check, daemon);
    return r < 0 ? FAIL_CODE(err, r, "cannot set a timer") : 0;
}
