/* The methods that start jobs, follow them and cancel them. */
#include <inttypes.h>

#include "common/clock.h"
#include "daemon/control/methods.h"

#define PROGRESS_US 100000
#define GALLERY "gallery"

enum { USER_JOBS_MAX = 128 };

/* A job, and all that the event loop keeps about it. */
struct ticket {
    struct job job;
    struct daemon *daemon;
    struct call *call;
    int64_t id, asked_ns;
    sd_event_source *timer;
    char *show;
    double show_seconds;
    struct name screen; /* empty if the result is not to be shown */
    struct errand errand;
    TAILQ_ENTRY(ticket) link;
};

static const struct param data_params[] = {
    { "inline", &switch_type, offsetof(struct ticket, job.in_line), .help = "no descriptor" },
    { 0 },
};

static const struct param show_params[] = {
    { PARAM(struct ticket, show, text), .help = "a stream to put the result on" },
    { "for", &duration_type, offsetof(struct ticket, show_seconds), NULL, "how long it stays there",
      0.1, 604800, NULL },
    { 0 },
};

static void ticket_destroy(struct ticket *ticket)
{
    TAILQ_REMOVE(&ticket->daemon->tickets, ticket, link);
    sd_event_source_unref(ticket->timer);
    params_finish(show_params, ticket);
    json_decref(ticket->job.reply);
    blob_finish(&ticket->job.result);
    free(ticket);
}

static double progress_of(const struct ticket *ticket)
{
    double progress;
    __atomic_load(&ticket->job.progress, &progress, __ATOMIC_RELAXED);
    return progress;
}

static json_t *progress_reply(const struct ticket *ticket)
{
    return json_pack("{sI sf}", "job", (json_int_t)ticket->id, "progress", progress_of(ticket));
}

static void conclude(struct ticket *ticket, int outcome, const struct error *err)
{
    if (outcome < 0) {
        call_fail(ticket->call, outcome, err);
    } else {
        json_t *reply = progress_reply(ticket);
        json_object_update(reply, ticket->job.reply);
        if (*ticket->screen.text)
            json_object_set_new(reply, "shown", json_string(ticket->screen.text));
        call_reply_with(ticket->call, reply, &ticket->job.result, ticket->job.in_line);
    }
    ticket_destroy(ticket);
}

static void on_shown(struct letter *letter)
{
    struct ticket *ticket = CONTAINER_OF(letter, struct ticket, errand.letter);
    conclude(ticket, ticket->errand.result, &ticket->errand.err);
}

static void on_done(struct letter *letter)
{
    struct ticket *ticket = CONTAINER_OF(letter, struct ticket, job.letter);
    struct job *job = &ticket->job;
    struct stream *screen = NULL;
    if (job->outcome == 0 && *ticket->screen.text)
        job->outcome = find_stream(ticket->daemon, ticket->screen.text, &screen, &job->err);
    if (job->outcome < 0 || !screen) {
        conclude(ticket, job->outcome, &job->err);
        return;
    }
    ticket->errand = (struct errand){
        .letter.deliver = on_shown,
        .kind = ERRAND_SHOW,
        .exhibit = { job->kind->shown_by,
                     { job->result.data, job->result.width, job->result.height },
                     job->reply,
                     ticket->show_seconds },
    };
    stream_send(screen, &ticket->errand);
}

static int on_timer(sd_event_source *timer, UNUSED uint64_t now_us, void *context)
{
    const struct ticket *ticket = context;
    call_continue(ticket->call, progress_reply(ticket));
    sd_event_source_set_time_relative(timer, PROGRESS_US);
    return sd_event_source_set_enabled(timer, SD_EVENT_ONESHOT);
}

static void on_hangup(void *job)
{
    job_cancel(job);
}

/* The stream called GALLERY if it is a still, else the first that is. */
static struct stream *default_screen(const struct daemon *daemon)
{
    struct stream *found = NULL;
    for (size_t i = 0; i < daemon->roster.count; i++) {
        struct stream *stream = daemon->roster.streams[i];
        struct size size;
        if (stage_is_still(stream_stage(stream), &size) &&
            (!found || strcmp(stream_name(stream), GALLERY) == 0))
            found = stream;
    }
    return found;
}

static int choose_screen(struct ticket *ticket, struct error *err)
{
    bool for_a_while = ticket->show_seconds > 0;
    if (!ticket->show)
        return for_a_while ? REFUSE(err, "for", "it goes with show; add that") : 0;
    struct stream *screen = default_screen(ticket->daemon);
    if (*ticket->show && find_stream(ticket->daemon, ticket->show, &screen, err) < 0)
        return -ENODEV;
    if (!screen && for_a_while)
        screen = ticket->daemon->roster.streams[0];
    if (!screen)
        return FAIL(err, -ENODEV,
                    "no stream shows pictures; give one the scene \"still\", or add --for 30s");
    if (!stage_is_still(stream_stage(screen), &ticket->job.screen) && !for_a_while)
        return REFUSE(err, "show",
                      "stream %s has a scene of its own; add --for 30s, or choose one whose scene "
                      "is \"still\"",
                      ticket->show);
    snprintf(ticket->screen.text, sizeof ticket->screen.text, "%s", stream_name(screen));
    return 0;
}

/* The kind's own parameters are read by the worker, since a large pattern takes time. */
static int read_delivery(struct ticket *ticket, struct error *err)
{
    const struct job_kind *kind = ticket->job.kind;
    json_t *given = ticket->call->parameters;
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
        r = params_read(data_params, given, ticket, err);
    if (r == 0)
        r = params_read(show_params, given, ticket, err);
    return r == 0 ? choose_screen(ticket, err) : r;
}

static int jobs_of(const struct daemon *daemon, uid_t user)
{
    int count = 0;
    const struct ticket *ticket;
    TAILQ_FOREACH(ticket, &daemon->tickets, link)
        count += ticket->job.user == user;
    return count;
}

static int submit(struct daemon *daemon, struct call *call, const struct job_kind *kind,
                  struct error *err)
{
    if (jobs_of(daemon, call->user) >= USER_JOBS_MAX)
        return FAIL(err, -EBUSY, "you have %d jobs already; wait for one to end", USER_JOBS_MAX);
    struct ticket *ticket = malloc(sizeof *ticket);
    if (!ticket)
        return FAIL_MEMORY(err);
    *ticket = (struct ticket){
        .job = { .letter.deliver = on_done,
                 .kind = kind,
                 .given = call->parameters,
                 .user = call->user },
        .daemon = daemon,
        .call = call,
        .id = ++daemon->last_job_id,
        .asked_ns = monotonic_ns(),
    };
    TAILQ_INSERT_TAIL(&daemon->tickets, ticket, link);

    int r = read_delivery(ticket, err);
    if (r == 0 && call->more &&
        sd_event_add_time_relative(daemon->loop, &ticket->timer, CLOCK_MONOTONIC, PROGRESS_US,
                                   PROGRESS_US / 10, on_timer, ticket) < 0)
        r = FAIL_MEMORY(err);
    if (r < 0) {
        ticket_destroy(ticket);
        return r;
    }
    call->on_hangup = on_hangup;
    call->owner = &ticket->job;
    call_continue(call, progress_reply(ticket));
    worker_submit(daemon->worker, &ticket->job);
    return 0;
}

int method_fractal(struct daemon *daemon, struct call *call, struct error *err)
{
    return submit(daemon, call, &fractal_job, err);
}

int method_pi(struct daemon *daemon, struct call *call, struct error *err)
{
    return submit(daemon, call, &pi_job, err);
}

int method_life_run(struct daemon *daemon, struct call *call, struct error *err)
{
    return submit(daemon, call, &life_job, err);
}

int method_jobs(struct daemon *daemon, struct call *call, struct error *err)
{
    if (call_read(call, no_params, NULL, err) < 0)
        return -EINVAL;
    json_t *jobs = json_array();
    const struct ticket *ticket;
    TAILQ_FOREACH(ticket, &daemon->tickets, link) {
        bool started = __atomic_load_n(&ticket->job.started, __ATOMIC_RELAXED);
        json_array_append_new(jobs, json_pack("{sI ss ss sf sf}", "id", (json_int_t)ticket->id,
                                              "kind", ticket->job.kind->name, "state",
                                              started ? "running" : "waiting", "progress",
                                              progress_of(ticket), "seconds",
                                              seconds_since(ticket->asked_ns)));
    }
    call_reply(call, json_pack("{so}", "jobs", jobs), -1);
    return 0;
}

int method_cancel(struct daemon *daemon, struct call *call, struct error *err)
{
    static const struct param params[] = {
        { "id", &whole_type, 0, "", "a job's number", 0, 9e18, NULL },
        { 0 },
    };
    int64_t id = 0;
    if (call_read(call, params, &id, err) < 0)
        return -EINVAL;
    struct ticket *ticket;
    TAILQ_FOREACH(ticket, &daemon->tickets, link) {
        if (ticket->id == id) {
            job_cancel(&ticket->job);
            call_reply(call, json_object(), -1);
            return 0;
        }
    }
    return FAIL(err, -ESRCH, "there is no job %" PRId64 "; \"shimmerctl jobs\" lists them", id);
}
