/* The running daemon, as main.c builds it and the event loop uses it. */
#pragma once

#include "daemon/control/listener.h"
#include "daemon/health/gpu_probe.h"
#include "daemon/health/watchdog.h"
#include "daemon/input/server.h"
#include "daemon/jobs/job_queue.h"
#include "daemon/stream/stream_manager.h"

struct reloads {
    /* Signals that come during one signal's reload are served together by one more. */
    bool signal_under_way, signal_waiting;
    struct error refusal; /* of the latest reload; otherwise empty */
};

struct daemon {
    const char *instance;
    struct instance_lock lock;
    struct state_dir state_dir;
    struct budget budget;

    sd_event *loop;
    struct work_queue tasks; /* what other threads hand to the event loop */
    struct listener listener;
    struct input_server input;

    struct backend *backend;
    struct error fallback; /* why "auto" is on the CPU; otherwise empty */
    struct gpu_probe gpu_probe;
    struct watchdog watchdog;
    sd_event_source *check_timer;
    uint64_t checks;
    bool suspend_logged;
    char reported_status[2048]; /* as last sent to systemd */

    struct stream_manager manager;
    struct stream_command start; /* starts the first streams */
    struct reloads reloads;

    struct job_queue job_queue;
    TAILQ_HEAD(, job_request) requests; /* one for each job, oldest first */
    int64_t last_job_id;

    struct subscribers *subscribers; /* NULL while there are none */

    bool ready;      /* the streams have started, and the socket is served */
    bool stopping;   /* the event loop has ended */
    bool restarting; /* it ended in order to start again on the GPU */
};

static inline bool daemon_is_on_gpu(const struct daemon *daemon)
{
    return strcmp(backend_name(daemon->backend), "cuda") == 0;
}

/* The event loop reads the streams between these two calls. */
static inline const struct stream_list *daemon_lock_streams(struct daemon *daemon)
{
    pthread_mutex_lock(&daemon->manager.list.lock);
    return &daemon->manager.list;
}

static inline void daemon_unlock_streams(struct daemon *daemon)
{
    pthread_mutex_unlock(&daemon->manager.list.lock);
}

/* What the daemon cannot mend by itself, or NULL. The streams must be locked. */
static inline const char *daemon_problem(const struct daemon *daemon)
{
    const char *of_streams = daemon->manager.list.problem.text;
    const char *of_socket = daemon->listener.problem.text;
    const char *of_input = daemon->input.problem.text;
    return *of_streams ? of_streams : *of_socket ? of_socket : *of_input ? of_input : NULL;
}
