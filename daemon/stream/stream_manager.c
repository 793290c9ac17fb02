#include "daemon/stream/stream_manager.h"

#include "common/clock.h"
#include "daemon/base/log.h"
#include "daemon/settings/report.h"
#include "daemon/stream/handover.h"
#include "daemon/stream/stream_values.h"

#define REPAIR_INTERVAL_NS NS_PER_S

/* What the event loop reads */

static void publish_problem(struct stream_manager *manager)
{
    struct stream_list *list = &manager->list;
    struct error problem = manager->repair_failure;
    for (struct stream *stream = NULL; !*problem.text && (stream = stream_list_next(list, stream));)
        checkpoint_file_get_problem(&stream->checkpoint, &problem);
    pthread_mutex_lock(&list->lock);
    list->problem = *problem.text ? problem : manager->settings.problem;
    pthread_mutex_unlock(&list->lock);
}

static void publish_report(struct stream_manager *manager)
{
    json_t *report = settings_report(&manager->settings);
    pthread_mutex_lock(&manager->list.lock);
    if (report)
        SWAP(manager->list.report, report);
    pthread_mutex_unlock(&manager->list.lock);
    json_decref(report);
}

/* Recurring work */

static void store_all(void *argument)
{
    struct stream_manager *manager = argument;
    for (struct stream *stream = NULL; (stream = stream_list_next(&manager->list, stream));)
        stream_store_state(&manager->list, stream, false);
    manager->stored_ns = monotonic_ns();
}

/* A change of no keys gives a stream a new ring if its own cannot be found. */
static int replace_ring(struct stream_list *list, struct stream *stream, struct error *err)
{
    json_t *no_keys = json_object();
    int r = change_keys(list, stream, no_keys, (struct renderer_options){ 0 }, err);
    json_decref(no_keys);
    if (r == 0)
        log_line(LOG_WARNING,
                 "stream %s: its ring was missing from " SHM_DIRECTORY ", and has been put back",
                 stream->name.text);
    else
        error_prefix(err, "stream %s has no ring", stream->name.text);
    return r;
}

/* logind removes a user's shared memory when that user logs out, and so may anyone's clean-up. */
static void repair(struct stream_manager *manager)
{
    struct stream_list *list = &manager->list;
    struct error problem = { 0 };
    int r = instance_lock_hold(list->instance_lock, &problem);
    for (struct stream *stream = NULL; r == 0 && (stream = stream_list_next(list, stream));) {
        struct error err;
        if (!ring_is_findable(stream->renderer->ring) && replace_ring(list, stream, &err) < 0)
            problem = err;
    }
    if (*problem.text && !*manager->repair_failure.text)
        log_line(LOG_ERR, "%s", problem.text);
    manager->repair_failure = problem;
    publish_problem(manager);
    manager->repaired_ns = monotonic_ns();
}

static int64_t poll_streams(struct worker *worker)
{
    struct stream_manager *manager = CONTAINER_OF(worker, struct stream_manager, worker);
    if (!manager->streams_running)
        return NO_DEADLINE;
    int64_t store_interval_ns = (int64_t)(manager->config->checkpoint_interval * NS_PER_S);
    if (monotonic_ns() >= manager->repaired_ns + REPAIR_INTERVAL_NS)
        repair(manager);
    if (monotonic_ns() >= manager->stored_ns + store_interval_ns)
        store_all(manager);
    return MIN(manager->repaired_ns + REPAIR_INTERVAL_NS, manager->stored_ns + store_interval_ns);
}

/* Commands */

static struct stream_manager *manager_of(const struct stream_command *command)
{
    return CONTAINER_OF(command->list, struct stream_manager, list);
}

static void complete(struct stream_command *command, int result)
{
    if (!command->is_query) {
        publish_report(manager_of(command));
        publish_problem(manager_of(command));
    }
    command->outcome.result = result;
    if (result < 0) {
        outcome_discard(&command->outcome);
        if (command->result)
            result_buffer_finish(command->result);
    }
    work_queue_post(command->loop, &command->done);
}

/* The fields are written as JSON, so that no text in them can pass for a part of the log. */
static void log_change(const struct stream_command *command)
{
    json_t *fields = json_copy(command->parameters);
    json_object_del(fields, "stream");
    json_object_del(fields, "settings"); /* An import is too long. */
    json_t *described = stream_values_describe_files("", fields);
    char *text =
        json_object_size(described) > 0
            ? json_dumps(described, JSON_REAL_PRECISION((size_t)param_exact_digits(described)))
            : NULL;
    const char *name = command->stream.text;
    log_line(LOG_INFO, "%s%s%s%s by user %u%s%s", *name ? "stream " : "", name, *name ? ": " : "",
             command->method, command->outcome.memory.account.user, text ? ": " : "",
             text ? text : "");
    free(text);
    json_decref(described);
    json_decref(fields);
}

static void run_action(struct task *task)
{
    struct stream_command *command = CONTAINER_OF(task, struct stream_command, task);
    struct stream *stream = NULL;
    int r = command->list_action ? command->list_action(command)
                                 : stream_list_find(command->list, command->stream.text, &stream,
                                                    &command->outcome.err);
    if (r == 0 && stream)
        r = command->action(command, stream);
    if (r == COMMAND_DEFERRED)
        return;
    if (r == 0 && command->method && !command->is_query)
        log_change(command);
    complete(command, r);
}

static void run_start(struct task *task)
{
    struct stream_command *command = CONTAINER_OF(task, struct stream_command, task);
    struct stream_manager *manager = manager_of(command);
    int r = settings_start(&manager->settings, manager->handover, &command->outcome.err);
    handover_finish(manager->handover);
    manager->handover = NULL;
    manager->streams_running = r == 0;
    manager->stored_ns = manager->repaired_ns = monotonic_ns();
    complete(command, r > 0 ? -EIO : r);
}

static void run_reload(struct task *task)
{
    struct stream_command *command = CONTAINER_OF(task, struct stream_command, task);
    struct error *err = &command->outcome.err;
    json_t *overridden = json_array();
    int r = settings_reload(command->settings, overridden, err);
    command->outcome.reply =
        json_pack("{sO*}", "overridden", json_array_size(overridden) > 0 ? overridden : NULL);
    json_decref(overridden);

    if (r > 0)
        error_prefix(err, "the new configuration is in force, but not all of it works");
    if (r == 0)
        log_line(LOG_INFO, "reloaded");
    else
        log_line(LOG_ERR, "%s%s", r < 0 ? "not reloaded, and nothing has changed: " : "",
                 err->text);
    /* Whatever the cause, it is no fault of the caller's request, or of any of its fields. */
    *err->key = '\0';
    complete(command, r == 0 ? 0 : -ENOEXEC);
}

static void post(struct stream_manager *manager, struct stream_command *command,
                 void (*run)(struct task *task))
{
    command->task.run = run;
    command->list = &manager->list;
    command->settings = &manager->settings;
    command->loop = manager->loop;
    work_queue_post(&manager->worker.tasks, &command->task);
}

void stream_manager_run(struct stream_manager *manager, struct stream_command *command)
{
    post(manager, command, run_action);
}

void stream_manager_start_streams(struct stream_manager *manager, struct stream_command *command)
{
    post(manager, command, run_start);
}

void stream_manager_reload(struct stream_manager *manager, struct stream_command *command)
{
    post(manager, command, run_reload);
}

/* The manager's life */

int stream_manager_start(struct stream_manager *manager, struct error *err)
{
    struct stream_list *list = &manager->list;
    list->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    TAILQ_INIT(&list->streams);
    list->manager = list->env.manager = &manager->worker.tasks;
    settings_init(&manager->settings, list, manager->config, manager->budget);
    list->env.queue = queue_create(list->env.backend, QUEUE_SETUP);
    if (!list->env.queue)
        return FAIL_MEMORY(err);
    return worker_start(&manager->worker, "stream manager", poll_streams, err);
}

void stream_manager_store(struct stream_manager *manager)
{
    if (manager->worker.started)
        work_queue_call(&manager->worker.tasks, store_all, manager);
}

struct ending {
    struct stream_manager *manager;
    bool hand_over;
    int handover_fd;
};

static void end_streams(void *argument)
{
    struct ending *ending = argument;
    struct stream_manager *manager = ending->manager;
    struct stream_list *list = &manager->list;
    struct error err;
    if (ending->hand_over &&
        (ending->handover_fd = handover_write(list, manager->config, &err)) < 0)
        log_line(LOG_WARNING, "%s; they will start from the configuration", err.text);
    manager->streams_running = false;
    while (!TAILQ_EMPTY(&list->streams))
        stream_destroy(list, TAILQ_FIRST(&list->streams));
}

int stream_manager_stop(struct stream_manager *manager, bool hand_over)
{
    struct ending ending = { manager, hand_over, -1 };
    if (manager->worker.started)
        work_queue_call(&manager->worker.tasks, end_streams, &ending);
    worker_stop(&manager->worker);
    settings_finish(&manager->settings);
    json_decref(manager->list.report);
    manager->list.report = NULL;
    queue_destroy(manager->list.env.queue);
    handover_finish(manager->handover);
    return MAX(ending.handover_fd, -1);
}
