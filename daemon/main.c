/* shimmerd: configure, open, announce, loop, and close in reverse. */
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "common/cli.h"
#include "daemon/base/log.h"
#include "daemon/config.h"
#include "daemon/control/methods.h"
#include "daemon/control/reload.h"
#include "daemon/control/subscribe.h"
#include "daemon/health/checks.h"
#include "daemon/health/gpu_faults.h"
#include "daemon/health/status.h"
#include "daemon/stream/handover.h"

static const char help[] =
    "Usage: shimmerd [OPTION]...\n"
    "Publishes live pictures in shared memory, and answers requests on a socket.\n"
    "\n"
    "  --config FILE      the configuration (default: a ripple, Life and a gallery at 1080p)\n"
    "  --check            only check the configuration\n"
    "  --backend NAME     auto, cuda or cpu, whatever the configuration says\n"
    "  --socket PATH      where to listen (default: $SHIMMER_SOCKET, else shimmer/INSTANCE.sock\n"
    "                     in $XDG_RUNTIME_DIR, else in /run)\n"
    "  --state-dir DIR    where Life and settings are kept between runs (default: "
    "$STATE_DIRECTORY,\n"
    "                     else nowhere)\n"
    "  " PROBE_FLAG "        only check that CUDA works\n";

enum { GPU_START_SECONDS = 60 };

struct options {
    const char *config, *check, *backend, *socket, *state_dir, *probe;
};

static int open_backend(struct daemon *daemon, int choice, struct error *err)
{
    struct backend **backend = &daemon->backend;
    if (choice == BACKEND_CPU)
        return backend_open("cpu", gpu_faults_exit, backend, err);

    gpu_faults_set_start_limit(GPU_START_SECONDS);
    const char *cause = daemon->fallback.text;
    int r = choice == BACKEND_AUTO && gpu_faults_repeat(&daemon->fallback)
                ? -EIO
                : backend_open("cuda", gpu_faults_exit, backend, &daemon->fallback);
    if (r == 0)
        return 0;
    gpu_faults_set_start_limit(0);
    if (choice == BACKEND_CUDA)
        return FAIL(err, r, "cannot use CUDA: %s; choose the back end auto or cpu to do without",
                    cause);
    log_line(LOG_WARNING, "using the CPU, since CUDA is unavailable: %s", cause);
    if (r != -ENOTSUP && gpu_probe_start(&daemon->gpu_probe, daemon->loop, err) < 0)
        return -ENOMEM;
    return backend_open("cpu", gpu_faults_exit, backend, err);
}

static int on_signal(UNUSED sd_event_source *source, const struct signalfd_siginfo *info,
                     void *context)
{
    struct daemon *daemon = context;
    if (info->ssi_signo != SIGHUP)
        return sd_event_exit(daemon->loop, 0);
    reload_for_signal(daemon);
    return 0;
}

static const int handled_signals[] = { SIGTERM, SIGINT, SIGHUP };

/* Call this before any thread starts, so that all inherit the mask and only the event loop receives
 * the signals. */
static void block_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT_OF(handled_signals); i++)
        sigaddset(&signals, handled_signals[i]);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

/* The usual limit on descriptors is lower than the clients and their results may need. */
static void allow_all_descriptors(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){ limit.rlim_max, limit.rlim_max });
}

static int on_tasks(UNUSED sd_event_source *source, int fd, UNUSED uint32_t events, void *tasks)
{
    eventfd_t posts;
    eventfd_read(fd, &posts);
    work_queue_run_all(tasks);
    return 0;
}

static int open_loop(struct daemon *daemon, struct error *err)
{
    int r = work_queue_init(&daemon->tasks, err);
    if (r == 0)
        r = sd_event_new(&daemon->loop);
    for (size_t i = 0; r >= 0 && i < COUNT_OF(handled_signals); i++)
        r = sd_event_add_signal(daemon->loop, NULL, handled_signals[i], on_signal, daemon);
    if (r >= 0)
        r = sd_event_add_io(daemon->loop, NULL, daemon->tasks.wake_fd, EPOLLIN, on_tasks,
                            &daemon->tasks);
    return r < 0 ? FAIL_CODE(err, r, "cannot set up the event loop") : 0;
}

static void announce(struct daemon *daemon)
{
    char status[256];
    status_summarise(daemon, status, sizeof status);
    log_line(LOG_INFO, "ready: %s, listening on %s", status, daemon->listener.address.sun_path);
    daemon->ready = true;
    status_report(daemon);
    if (daemon->reloads.signal_waiting)
        reload_for_signal(daemon);
}

/* A failure ends the event loop, and stays in the outcome for serve() to report. */
static void on_streams_started(struct task *task)
{
    struct daemon *daemon = CONTAINER_OF(task, struct daemon, start.done);
    struct outcome *outcome = &daemon->start.outcome;
    if (daemon->stopping)
        return;
    /* If the GPU's memory is what lacks, enough such failures send the daemon to the CPU. */
    if (outcome->result == -ENOMEM && daemon_is_on_gpu(daemon))
        gpu_faults_record(outcome->err.text);
    if (outcome->result == 0)
        outcome->result = listener_serve(
            &daemon->listener, &daemon->lock,
            (struct server){ daemon->loop, &daemon->budget, service_dispatch, .context = daemon },
            &outcome->err);
    if (outcome->result == 0)
        outcome->result = input_server_start(&daemon->input, daemon->loop, &daemon->manager.list,
                                             &daemon->manager.config->tuio, &outcome->err);
    if (outcome->result == 0)
        announce(daemon);
    else
        sd_event_exit(daemon->loop, 0);
}

static int start_streams(struct daemon *daemon, struct error *err)
{
    /* A folder that cannot be written to is no reason to leave the screens dark. */
    if (state_dir_open(&daemon->state_dir, err) < 0)
        log_line(LOG_WARNING, "%s", err->text);
    struct stream_manager *manager = &daemon->manager;
    manager->list = (struct stream_list){
        .env = { daemon->instance, manager->config->ring_group, .backend = daemon->backend },
        .instance_lock = &daemon->lock,
        .state_dir = &daemon->state_dir,
    };
    manager->loop = &daemon->tasks;
    manager->budget = &daemon->budget;
    int r = stream_manager_start(manager, err);
    if (r < 0)
        return r;
    daemon->start = (struct stream_command){ .outcome = outcome_for((struct account){ 0 }),
                                             .done.run = on_streams_started };
    stream_manager_start_streams(manager, &daemon->start);
    return 0;
}

/* The lock comes first, so that a second daemon is refused before it disturbs anything. */
static int daemon_open(struct daemon *daemon, int backend, const char *socket_path,
                       struct error *err)
{
    int r = instance_lock_hold(&daemon->lock, err);
    if (r < 0)
        return r;
    ring_sweep(daemon->instance);
    r = listener_open(&daemon->listener, socket_path, daemon->instance, err);
    if (r == 0)
        r = open_loop(daemon, err);
    if (r == 0)
        r = open_backend(daemon, backend, err);
    if (r == 0)
        r = job_queue_start(&daemon->job_queue, daemon->backend, &daemon->tasks, err);
    gpu_faults_set_start_limit(0);
    if (r == 0)
        r = checks_start(daemon, err);
    return r < 0 ? r : start_streams(daemon, err);
}

/* The tasks that a thread posts as it ends are run before the next one is stopped, because a job's
 * last task may send the manager a command. Every call therefore gets its answer. */
static void daemon_close(struct daemon *daemon)
{
    daemon->stopping = true;
    subscribers_close(daemon);
    input_server_stop(&daemon->input);
    gpu_probe_stop(&daemon->gpu_probe);
    stream_manager_store(&daemon->manager); /* Before a job that has hung can prevent it. */
    job_queue_stop(&daemon->job_queue);
    work_queue_run_all(&daemon->tasks);
    int handover_fd = stream_manager_stop(&daemon->manager, daemon->restarting);
    work_queue_run_all(&daemon->tasks);
    if (handover_fd >= 0)
        handover_export(handover_fd);

    sd_event_source_unref(daemon->check_timer);
    backend_close(daemon->backend);
    listener_close(&daemon->listener);
    sd_event_unref(daemon->loop);
    work_queue_finish(&daemon->tasks);
    budget_finish(&daemon->budget);
    instance_lock_release(&daemon->lock);
}

/* Takes ownership of `handover`. Returns 1 if the daemon should start again, to get onto the GPU.
 */
static int serve(struct config *config, json_t *handover, const char *instance,
                 const struct options *options, struct error *err)
{
    struct daemon daemon = {
        .instance = instance,
        .lock = { instance, .fd = -1 },
        .state_dir = { options->state_dir, instance },
        .tasks.wake_fd = -1,
        .listener.fd = -1,
        .manager = { .config = config, .handover = handover },
    };
    TAILQ_INIT(&daemon.requests);
    budget_init(&daemon.budget, config->limits);
    block_signals();
    allow_all_descriptors();
    gpu_faults_open(&daemon.state_dir);

    int r = daemon_open(&daemon, config->backend, options->socket, err);
    if (r == 0 && (r = sd_event_loop(daemon.loop)) < 0)
        r = FAIL_CODE(err, r, "the event loop failed");
    if (daemon.ready) {
        if (!daemon.restarting)
            log_line(LOG_INFO, "stopping");
        sd_notify(false, daemon.restarting ? "RELOADING=1" : "STOPPING=1");
    }
    daemon_close(&daemon);
    if (r == 0 && daemon.start.outcome.result < 0)
        r = FAIL(err, daemon.start.outcome.result, "%s", daemon.start.outcome.err.text);
    return r < 0 ? r : daemon.restarting;
}

/* A daemon that has restarted itself keeps its configuration, since the file may have changed. */
static int load_config(const char *path, const json_t *handover, struct config *config,
                       struct error *err)
{
    json_t *given = handover_config(handover);
    return given ? config_restore(path, given, config, err) : config_load(path, config, err);
}

static int probe_gpu(struct error *err)
{
    struct backend *backend = NULL;
    gpu_faults_set_start_limit(GPU_START_SECONDS);
    int r = backend_open("cuda", gpu_faults_exit, &backend, err);
    if (r == 0)
        cli_say("CUDA works, on %s", backend_device(backend));
    backend_close(backend);
    return r;
}

int main(int argc, char **argv)
{
    struct options options = { .state_dir = environment_or("STATE_DIRECTORY", NULL) };
    const struct flag flags[] = {
        { "--config", &options.config, FLAG_VALUE },
        { "--check", &options.check, FLAG_SWITCH },
        { "--backend", &options.backend, FLAG_VALUE },
        { "--socket", &options.socket, FLAG_VALUE },
        { "--state-dir", &options.state_dir, FLAG_VALUE },
        { PROBE_FLAG, &options.probe, FLAG_SWITCH },
        { 0 },
    };
    struct command_line line = cli_parse(argc, argv, flags, help);
    cli_limit_operands(&line, 0);
    log_open();

    struct error err;
    if (options.probe)
        return cli_exit_status(probe_gpu(&err), &err);
    struct config config;
    json_t *handover = handover_read();
    int r = load_config(options.config, handover, &config, &err);
    if (r == 0 && options.backend && config_choose_backend(&config, options.backend, &err) < 0) {
        config_finish(&config);
        cli_refuse("--backend: %s", err.text);
    }
    if (r == 0 && options.check)
        cli_say("%s is valid", options.config ? options.config : "the built-in configuration");
    else if (r == 0)
        r = serve(&config, handover, line.instance, &options, &err);
    config_finish(&config);
    if (r > 0)
        r = gpu_probe_restart(argv, &err);

    if (r < 0)
        log_line(LOG_ERR, "%s", err.text);
    return r < 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
