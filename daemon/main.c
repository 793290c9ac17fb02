/* shimmerd: configure, open, announce, loop, and close in reverse. */
#include <signal.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "common/cli.h"
#include "daemon/config.h"
#include "daemon/control/methods.h"
#include "daemon/instance.h"
#include "daemon/log.h"

static const char help[] =
    "Usage: shimmerd [OPTION]...\n"
    "Publishes live pictures in shared memory, and answers requests on a socket.\n"
    "\n"
    "  --config FILE      the configuration (default: a ripple, Life and a gallery at 1080p)\n"
    "  --check            only check the configuration\n"
    "  --backend NAME     auto, cuda or cpu, whatever the configuration says\n"
    "  --socket PATH      where to listen (default: $SHIMMER_SOCKET, else shimmer/INSTANCE.sock\n"
    "                     in $XDG_RUNTIME_DIR, else in /run)\n"
    "  --state-dir DIR    the folder for state; no scene stores any\n";

struct options {
    const char *config, *check, *backend, *socket, *state_dir;
};

/* A fault poisons the CUDA context, so the only cure is a new process. The rings stay, and
 * viewers hold the last picture until it comes. */
static void on_fault(const char *message)
{
    log_line(LOG_ERR, "%s; exiting, to be restarted", message);
    _exit(EXIT_FAILURE);
}

static int open_backend(struct daemon *daemon, int choice, struct error *err)
{
    struct backend **backend = &daemon->venue.backend;
    if (choice != BACKEND_CPU) {
        const char *cause = daemon->fallback.text;
        int r = backend_open("cuda", on_fault, backend, &daemon->fallback);
        if (r == 0)
            return 0;
        if (choice == BACKEND_CUDA)
            return FAIL(err, r,
                        "cannot use CUDA: %s; choose the back end auto or cpu to do without",
                        cause);
        log_line(LOG_WARNING, "using the CPU, since CUDA is unavailable: %s", cause);
    }
    return backend_open("cpu", on_fault, backend, err);
}

static int on_signal(sd_event_source *source, const struct signalfd_siginfo *info,
                     UNUSED void *context)
{
    if (info->ssi_signo != SIGHUP)
        return sd_event_exit(sd_event_source_get_event(source), 0);
    log_line(LOG_INFO, "ignoring SIGHUP; restart the daemon to read its configuration again");
    return 0;
}

static const int handled_signals[] = { SIGTERM, SIGINT, SIGHUP };

/* Before any thread starts, so that all inherit it and the loop alone hears them. */
static void block_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT_OF(handled_signals); i++)
        sigaddset(&signals, handled_signals[i]);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    signal(SIGPIPE, SIG_IGN);
}

static int open_loop(struct daemon *daemon, struct error *err)
{
    int r = sd_event_new(&daemon->loop);
    for (size_t i = 0; r >= 0 && i < COUNT_OF(handled_signals); i++)
        r = sd_event_add_signal(daemon->loop, NULL, handled_signals[i], on_signal, NULL);
    if (r < 0)
        return FAIL_CODE(err, r, "cannot set up the event loop");
    return mailbox_create(daemon->loop, &daemon->mailbox, err);
}

static int start_streams(struct daemon *daemon, struct config *config, struct error *err)
{
    for (size_t i = 0; i < config->stream_count; i++) {
        struct plan *plan = config->streams[i];
        config->streams[i] = NULL;
        int r = stream_create(&daemon->venue, (uint32_t)i, plan, daemon->mailbox,
                              &daemon->streams[i], err);
        if (r < 0)
            return r;
        daemon->stream_count++;
    }
    return 0;
}

/* The lock comes first, so that a second daemon is refused before it disturbs anything. */
static int daemon_open(struct daemon *daemon, struct config *config, const char *socket_path,
                       struct error *err)
{
    const char *instance = daemon->venue.instance;
    daemon->lock = instance_claim(instance, err);
    int r = MIN(daemon->lock, 0);
    if (r == 0)
        r = listener_open(&daemon->listener, socket_path, instance, err);
    if (r == 0)
        r = open_loop(daemon, err);
    if (r == 0)
        r = open_backend(daemon, config->backend, err);
    if (r == 0)
        r = worker_create(daemon->venue.backend, (size_t)config->job_memory_mib * MIB,
                          daemon->mailbox, &daemon->worker, err);
    if (r == 0)
        r = start_streams(daemon, config, err);
    if (r == 0)
        r = listener_serve(&daemon->listener, daemon->loop, service_dispatch, daemon, err);
    return r;
}

/* Each stage's last letters may make work for the next, and every call gets its answer. */
static void daemon_close(struct daemon *daemon)
{
    worker_destroy(daemon->worker);
    if (daemon->mailbox)
        mailbox_drain(daemon->mailbox);
    for (size_t i = 0; i < daemon->stream_count; i++)
        stream_stop(daemon->streams[i]);
    if (daemon->mailbox)
        mailbox_drain(daemon->mailbox);
    for (size_t i = 0; i < daemon->stream_count; i++)
        stream_destroy(daemon->streams[i]);

    backend_close(daemon->venue.backend);
    mailbox_destroy(daemon->mailbox);
    listener_close(&daemon->listener);
    sd_event_unref(daemon->loop);
    instance_release(daemon->venue.instance, daemon->lock);
}

static void announce(const struct daemon *daemon)
{
    char status[256];
    const struct backend *backend = daemon->venue.backend;
    snprintf(status, sizeof status, "%zu stream%s on %s (%s)", daemon->stream_count,
             daemon->stream_count == 1 ? "" : "s", backend_name(backend), backend_device(backend));
    log_line(LOG_INFO, "ready: %s, listening on %s", status, daemon->listener.address.sun_path);
    sd_notifyf(false, "READY=1\nSTATUS=%s", status);
}

static int serve(struct config *config, const char *instance, const char *socket_path,
                 struct error *err)
{
    struct daemon daemon = {
        .listener.fd = -1,
        .venue = { .instance = instance, .ring_group = config->ring_group },
    };
    TAILQ_INIT(&daemon.tickets);
    block_signals();

    int r = daemon_open(&daemon, config, socket_path, err);
    if (r == 0) {
        announce(&daemon);
        r = sd_event_loop(daemon.loop);
        if (r < 0)
            r = FAIL_CODE(err, r, "the event loop failed");
        log_line(LOG_INFO, "stopping");
        sd_notify(false, "STOPPING=1");
    }
    daemon_close(&daemon);
    return r;
}

int main(int argc, char **argv)
{
    struct options options = { 0 };
    const struct flag flags[] = {
        { "--config", &options.config, FLAG_VALUE },
        { "--check", &options.check, FLAG_SWITCH },
        { "--backend", &options.backend, FLAG_VALUE },
        { "--socket", &options.socket, FLAG_VALUE },
        { "--state-dir", &options.state_dir, FLAG_VALUE },
        { 0 },
    };
    struct command_line line = cli_parse(argc, argv, flags, help);
    cli_limit_operands(&line, 0);
    log_open();

    struct error err;
    struct config config;
    int r = config_load(options.config, &config, &err);
    if (r == 0 && options.backend && config_choose_backend(&config, options.backend, &err) < 0) {
        config_finish(&config);
        cli_refuse("--backend: %s", err.text);
    }
    if (r == 0 && options.check)
        cli_say("%s is valid", options.config ? options.config : "the built-in configuration");
    else if (r == 0)
        r = serve(&config, line.instance, options.socket, &err);
    config_finish(&config);

    if (r < 0)
        log_line(LOG_ERR, "%s", err.text);
    return r < 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
