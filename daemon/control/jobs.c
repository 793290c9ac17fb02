/* The methods that start jobs, follow them and cancel them. */
#include <inttypes.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/schema/fields.h"
#include "daemon/control/methods.h"
#include "daemon/control/subscribe.h"

#define PROGRESS_US 100000
#define GALLERY "gallery"

enum { USER_JOBS_MAX = 128 };

/* A job, and all that the event loop keeps about it. */
struct job_request {
    struct job job;
    struct daemon *daemon;
    struct call *call;
    int64_t id, asked_ns;
    sd_event_source *timer;
    json_t *announcement; /* that has yet to be sent, with the job's descriptor */
    char *show;
    double show_seconds;
    struct stream_command showing; /* its stream is empty if the result is not to be shown */
    TAILQ_ENTRY(job_request) link;
};

static const struct param data_params[] = { INLINE_FIELD(struct job_request, job.in_line), { 0 } };

static const struct param show_params[] = { SHOW_FIELDS(struct job_request), { 0 } };

static void job_request_destroy(struct job_request *request)
{
    TAILQ_REMOVE(&request->daemon->requests, request, link);
    sd_event_source_unref(request->timer);
    params_finish(show_params, request);
    json_decref(request->job.stream_keys);
    if (request->announcement)
        close(request->job.announced_fd);
    json_decref(request->announcement);
    free(request);
}

/* Adds how far the job has come to `fields`, and returns that. */
static json_t *add_progress(json_t *fields, const struct job *job)
{
    double progress;
    __atomic_load(&job->progress, &progress, __ATOMIC_RELAXED);
    const char *stage = __atomic_load_n(&job->status.stage, __ATOMIC_RELAXED);
    int64_t iterations = __atomic_load_n(&job->status.iterations, __ATOMIC_RELAXED);
    int64_t end_ns = __atomic_load_n(&job->expected_end_ns, __ATOMIC_RELAXED);
    json_object_set_new(fields, "progress", json_real(progress));
    if (progress >= 1)
        return fields;
    if (stage)
        json_object_set_new(fields, "stage", json_string(stage));
    if (iterations)
        json_object_set_new(fields, "iterations", json_integer(iterations));
    if (end_ns)
        json_object_set_new(fields, "seconds_left", json_real(MAX(-seconds_since(end_ns), 0)));
    return fields;
}

static json_t *progress_reply(const struct job_request *request)
{
    return add_progress(json_pack("{sI}", "job", (json_int_t)request->id), &request->job);
}

static void answer(struct job_request *request, struct outcome *outcome)
{
    struct daemon *daemon = request->daemon;
    if (outcome->result == 0) {
        json_t *reply = progress_reply(request);
        json_object_update_new(reply, outcome->reply);
        if (*request->showing.stream.text)
            json_object_set_new(reply, "shown", json_string(request->showing.stream.text));
        outcome->reply = reply;
    }
    call_answer(request->call, outcome);
    job_request_destroy(request);
    subscribers_notify(daemon);
}

static void on_shown(struct task *task)
{
    struct job_request *request = CONTAINER_OF(task, struct job_request, showing.done);
    answer(request, &request->showing.outcome);
}

static void on_done(struct task *task)
{
    struct job_request *request = CONTAINER_OF(task, struct job_request, job.done);
    struct job *job = &request->job;
    if (job->outcome.result < 0 || !*request->showing.stream.text) {
        answer(request, &job->outcome);
        return;
    }
    request->showing = (struct stream_command){
        command_show,
        .stream = request->showing.stream,
        .in_line = job->in_line,
        .shown = { job->kind->shown_by,
                   { job->result.data, job->result.width, job->result.height },
                   job->outcome.reply,
                   request->show_seconds },
        .result = &job->result,
        .outcome = job->outcome,
        .done.run = on_shown,
    };
    stream_manager_run(&request->daemon->manager, &request->showing);
}

/* A reply that the client has no room for is made up for by a later one. */
static void send_progress(struct job_request *request)
{
    struct job *job = &request->job;
    /* This is read first, so that a count is never sent ahead of the announcement. */
    int64_t ready = __atomic_load_n(&job->ready, __ATOMIC_ACQUIRE);
    if (!request->announcement)
        request->announcement = __atomic_exchange_n(&job->announcement, NULL, __ATOMIC_ACQUIRE);
    json_t *reply = progress_reply(request);
    if (ready)
        json_object_set_new(reply, "ready", json_integer(ready));
    json_object_update(reply, request->announcement);
    if (call_continue_passing(request->call, reply,
                              request->announcement ? job->announced_fd : -1)) {
        json_decref(request->announcement);
        request->announcement = NULL;
    }
}

static void on_news(struct task *task)
{
    struct job_request *request = CONTAINER_OF(task, struct job_request, job.news);
    (void)__atomic_exchange_n(&request->job.has_news, false, __ATOMIC_ACQ_REL);
    send_progress(request);
}

static int on_timer(sd_event_source *timer, UNUSED uint64_t now_us, void *context)
{
    send_progress(context);
    sd_event_source_set_time_relative(timer, PROGRESS_US);
    return sd_event_source_set_enabled(timer, SD_EVENT_ONESHOT);
}

static void on_hangup(void *job)
{
    job_cancel(job);
}

/* The stream called GALLERY if it is a still, else the first that is, else NULL. */
static struct stream *default_gallery(const struct stream_list *list)
{
    struct stream *found = NULL;
    for (struct stream *stream = NULL; (stream = stream_list_next(list, stream));)
        if (stream->renderer->config->scene == &still_scene &&
            (!found || strcmp(stream->name.text, GALLERY) == 0))
            found = stream;
    return found;
}

static int choose_stream(struct job_request *request, const struct stream_list *list,
                         struct error *err)
{
    bool for_a_while = request->show_seconds > 0;
    if (!request->show)
        return for_a_while ? REFUSE(err, "for", "it goes with show; add that") : 0;
    struct stream *stream = default_gallery(list);
    if (*request->show && stream_list_find(list, request->show, &stream, err) < 0)
        return -ENODEV;
    if (!stream && for_a_while)
        stream = stream_list_next(list, NULL);
    if (!stream)
        return FAIL(err, -ENODEV,
                    "no stream shows pictures; give one the scene \"still\", or add --for 30s");
    request->showing.stream = stream->name;
    request->job.screen = stream_config_size(stream->renderer->config);
    return check_can_show(stream, request->show_seconds, err);
}

static int read_stream_keys(struct job_request *request, const struct stream_list *list,
                            struct error *err)
{
    struct named {
        struct name stream;
    } named = { 0 };
    static const struct param params[] = { STREAM_FIELD(struct named), { 0 } };
    if (!params_has(request->call->parameters, "stream"))
        return 0;
    struct stream *stream;
    int r = params_read(params, request->call->parameters, &named, err);
    if (r == 0)
        r = stream_list_find(list, named.stream.text, &stream, err);
    if (r == 0)
        request->job.stream_keys = json_incref(stream->renderer->config->given);
    return r;
}

/* Checks all the keys, and reads those that say where the result goes. The job queue reads the
 * kind's own, because a large pattern takes time. */
static int read_delivery(struct job_request *request, struct error *err)
{
    const struct job_kind *kind = request->job.kind;
    json_t *given = request->call->parameters;
    const struct param *const tables[] = {
        kind->params,
        kind->has_data ? data_params : no_params,
        kind->shown_by ? show_params : no_params,
        kind->own_params ? kind->own_params : no_params,
        kind->shared_params,
        NULL,
    };
    int r = params_check_keys(given, tables, err);
    if (r == 0)
        r = params_read(data_params, given, request, err);
    if (r == 0)
        r = params_read(show_params, given, request, err);
    if (r < 0)
        return r;
    const struct stream_list *list = daemon_lock_streams(request->daemon);
    r = kind->reads_stream ? read_stream_keys(request, list, err)
                           : choose_stream(request, list, err);
    daemon_unlock_streams(request->daemon);
    return r;
}

static int jobs_of(const struct daemon *daemon, uid_t user)
{
    int count = 0;
    const struct job_request *request;
    TAILQ_FOREACH(request, &daemon->requests, link)
        count += request->call->account.user == user;
    return count;
}

static int submit(struct daemon *daemon, struct call *call, const struct job_kind *kind,
                  struct error *err)
{
    if (jobs_of(daemon, call->account.user) >= USER_JOBS_MAX)
        return FAIL(err, -EBUSY, "you have %d jobs already; wait for one to end", USER_JOBS_MAX);
    struct job_request *request = malloc(sizeof *request);
    if (!request)
        return FAIL_MEMORY(err);
    *request = (struct job_request){
        .job = { kind, call->parameters, .outcome = outcome_for(call->account), .done.run = on_done,
                 .news.run = on_news },
        .daemon = daemon,
        .call = call,
        .id = ++daemon->last_job_id,
        .asked_ns = monotonic_ns(),
    };
    TAILQ_INSERT_TAIL(&daemon->requests, request, link);

    int r = read_delivery(request, err);
    if (r == 0 && kind->needs_more && (!call->more || call->oneway))
        r = FAIL(err, -EINVAL, "the result comes in many replies; make the call with \"more\"");
    if (r == 0 && call->more &&
        sd_event_add_time_relative(daemon->loop, &request->timer, CLOCK_MONOTONIC, PROGRESS_US,
                                   PROGRESS_US / 10, on_timer, request) < 0)
        r = FAIL_MEMORY(err);
    if (r < 0) {
        job_request_destroy(request);
        return r;
    }
    call->on_hangup = on_hangup;
    call->owner = &request->job;
    call_continue(call, progress_reply(request));
    job_queue_submit(&daemon->job_queue, &request->job);
    subscribers_notify(daemon);
    return 0;
}

int method_fractal(struct daemon *daemon, struct call *call, struct error *err)
{
    return submit(daemon, call, &fractal_job, err);
}

int method_record(struct daemon *daemon, struct call *call, struct error *err)
{
    return submit(daemon, call, &record_job, err);
}

int method_minibrot(struct daemon *daemon, struct call *call, struct error *err)
{
    return submit(daemon, call, &minibrot_job, err);
}

int method_pi(struct daemon *daemon, struct call *call, struct error *err)
{
    return submit(daemon, call, &pi_job, err);
}

int method_life_run(struct daemon *daemon, struct call *call, struct error *err)
{
    return submit(daemon, call, &life_job, err);
}

json_t *jobs_describe(const struct daemon *daemon, bool with_progress)
{
    json_t *jobs = json_array();
    const struct job_request *request;
    TAILQ_FOREACH(request, &daemon->requests, link) {
        bool started = __atomic_load_n(&request->job.started, __ATOMIC_RELAXED);
        json_t *job = json_pack("{sI ss ss}", "id", (json_int_t)request->id, "kind",
                                request->job.kind->name, "state", started ? "running" : "waiting");
        if (with_progress)
            json_object_set_new(add_progress(job, &request->job), "seconds",
                                json_real(seconds_since(request->asked_ns)));
        json_array_append_new(jobs, job);
    }
    return jobs;
}

int method_jobs(struct daemon *daemon, struct call *call, struct error *err)
{
    if (call_read(call, no_params, NULL, err) < 0)
        return -EINVAL;
    call_reply(call, json_pack("{so}", "jobs", jobs_describe(daemon, true)));
    return 0;
}

int method_cancel(struct daemon *daemon, struct call *call, struct error *err)
{
    struct cancel_request {
        int64_t id;
    } cancel = { 0 };
    static const struct param params[] = { CANCEL_FIELDS(struct cancel_request), { 0 } };
    if (call_read(call, params, &cancel, err) < 0)
        return -EINVAL;
    struct job_request *request;
    TAILQ_FOREACH(request, &daemon->requests, link) {
        if (request->id == cancel.id) {
            job_cancel(&request->job);
            call_reply(call, json_object());
            return 0;
        }
    }
    return FAIL(err, -ESRCH, "there is no job %" PRId64 "; \"shimmerctl jobs\" lists them",
                cancel.id);
}
