#include "daemon/jobs/job_queue.h"

#include <fcntl.h>
#include <stdlib.h>

#include "common/clock.h"

/* A job whose slices are short gets several in a turn, so that long slices do not hold it up. */
#define TURN_NS (2 * NS_PER_MS)

#define RETRY_NS (10 * NS_PER_MS) /* how often waiting jobs look again while none is running */

/* If the end of every running job would not make room for a job, the memory that it lacks belongs
 * to streams, to waiting jobs or to unread results. It waits this long for those, and is then
 * refused. */
#define BLOCKED_NS_MAX (2 * NS_PER_S)

#define ESTIMATE_AFTER_NS (200 * NS_PER_MS) /* a shorter sample says little about the pace */

/* What the functions of one turn return, unless the job has failed. */
enum { JOB_ENDED, JOB_GOES_ON, JOB_WAITS };

static struct job_env env_of(struct job *job)
{
    return (struct job_env){ job->given,   job->screen, job->queue->queue, job->queue->backend,
                             &job->result, job,         job->stream_keys };
}

int job_reserve(const struct job_env *env, size_t more_bytes)
{
    struct job *job = env->job;
    struct reservation *memory = &job->outcome.memory;
    job->refusal = reservation_resize_exactly(memory, memory->bytes + more_bytes, "the job",
                                              &job->outcome.err);
    return job->refusal;
}

static void post_news(struct job *job)
{
    if (!__atomic_exchange_n(&job->has_news, true, __ATOMIC_ACQ_REL))
        work_queue_post(job->queue->loop, &job->news);
}

int job_announce(const struct job_env *env, json_t *fields, int fd, struct error *err)
{
    struct job *job = env->job;
    job->announced_fd = fcntl(fd, F_DUPFD_CLOEXEC, 0);
    if (job->announced_fd < 0) {
        int r = FAIL_ERRNO(err, "cannot pass a descriptor");
        json_decref(fields);
        return r;
    }
    __atomic_store_n(&job->announcement, fields, __ATOMIC_RELEASE);
    post_news(job);
    return 0;
}

void job_deliver(const struct job_env *env, int64_t ready)
{
    __atomic_store_n(&env->job->ready, ready, __ATOMIC_RELEASE);
    post_news(env->job);
}

static int refuse_for_memory(struct job *job)
{
    if (job->refusal < 0)
        return job->refusal;
    return FAIL(&job->outcome.err, -ENOMEM,
                "the job ran out of memory; ask for less, or try again later");
}

static void finish_work(struct job *job)
{
    const struct job_kind *kind = job->kind;
    if (!job->work)
        return;
    kind->finish(job->work);
    params_finish(kind->params, job->work);
    if (kind->shared_params)
        params_finish(kind->shared_params, job->work);
    free(job->work);
    job->work = NULL;
}

/* Admission */

static int read_parameters(struct job *job)
{
    const struct job_kind *kind = job->kind;
    struct error *err = &job->outcome.err;
    struct job_env env = env_of(job);
    int r = params_read(kind->params, job->given, job->work, err);
    if (r == 0 && kind->shared_params)
        r = params_read(kind->shared_params, job->given, job->work, err);
    if (r == 0 && kind->validate)
        r = kind->validate(job->work, &env, &job->needed_bytes, err);
    if (r == 0 && job->in_line)
        r = result_buffer_check_inline(&job->result, err);
    job->needed_bytes += result_buffer_bytes(&job->result);
    return r;
}

/* Fails with -EBUSY, holding nothing, if there is no room at present to parse a file. */
static int validate(struct job *job)
{
    struct reservation *memory = &job->outcome.memory;
    job->needed_bytes = 0;
    job->work = calloc(1, job->kind->work_bytes);
    if (!job->work)
        return refuse_for_memory(job);
    struct meter meter;
    meter_start(&meter, memory->account);
    int r = meter_stop(&meter, read_parameters(job), &job->outcome.err);
    *memory = meter.memory;

    size_t bytes = r == 0 && job->kind->parsed_bytes ? job->kind->parsed_bytes(job->work) : 0;
    if (bytes > memory->bytes)
        r = reservation_resize(memory, bytes, "the job", &job->outcome.err);
    if (r == -EBUSY) {
        finish_work(job);
        reservation_shrink(memory, 0);
        job->needed_bytes = MAX(bytes, meter.refused_bytes);
    }
    return r;
}

static bool same_user(const struct job *a, const struct job *b)
{
    return a->outcome.memory.account.user == b->outcome.memory.account.user;
}

static bool fits(struct room room, size_t bytes)
{
    return (int64_t)bytes <= MIN(room.all_bytes, room.user_bytes);
}

/* Adds to the room for `job` what would come free if `other` ended. One that waits for its client
 * may never end. */
static void add_if_running(struct room *room, const struct job *job, const struct job *other)
{
    int64_t bytes = other->started && !other->is_waiting ? (int64_t)other->outcome.memory.bytes : 0;
    room->all_bytes += bytes;
    room->user_bytes += same_user(job, other) ? bytes : 0;
}

/* Whether starting the job would take memory that an older job is waiting for. */
static bool would_starve_another(const struct job *job)
{
    struct room room = budget_room(job->outcome.memory.account);
    for (const struct job *older = TAILQ_FIRST(&job->queue->jobs);
         job->needed_bytes > 0 && older != job; older = TAILQ_NEXT(older, link)) {
        add_if_running(&room, job, older);
        int64_t both = (int64_t)(job->needed_bytes + older->needed_bytes);
        if (!older->started && !older->blocked_ns &&
            (both > room.all_bytes || (same_user(job, older) && both > room.user_bytes)))
            return true;
    }
    return false;
}

/* For a job that the budget has no room for. Its error already says why. */
static int wait_or_refuse(struct job *job)
{
    struct room room = budget_room(job->outcome.memory.account);
    const struct job *other;
    TAILQ_FOREACH(other, &job->queue->jobs, link)
        add_if_running(&room, job, other);
    if (fits(room, job->needed_bytes))
        job->blocked_ns = 0;
    else if (!job->blocked_ns)
        job->blocked_ns = monotonic_ns();
    bool gives_up = job->blocked_ns && monotonic_ns() - job->blocked_ns > BLOCKED_NS_MAX;
    return gives_up ? -EBUSY : JOB_WAITS;
}

static int start(struct job *job)
{
    job->start_ns = monotonic_ns();
    __atomic_store_n(&job->started, true, __ATOMIC_RELAXED);
    struct job_env env = env_of(job);
    int r = job->result.type ? result_buffer_allocate(&job->result, &job->outcome.err) : 0;
    if (r == 0 && !job->kind->start(job->work, &env))
        r = refuse_for_memory(job);
    return r < 0 ? r : JOB_GOES_ON;
}

static int admit(struct job *job)
{
    /* Parsing is slow, so it is tried again only when that has a chance. */
    if (!job->work && job->needed_bytes > 0 &&
        !fits(budget_room(job->outcome.memory.account), job->needed_bytes))
        return wait_or_refuse(job);
    int r = job->work ? 0 : validate(job);
    struct reservation *memory = &job->outcome.memory;
    size_t bytes = memory->bytes + job->needed_bytes;
    if (r == 0)
        r = budget_check_limits(memory->account.budget, bytes, "the job", &job->outcome.err);
    if (r == 0 && would_starve_another(job))
        return JOB_WAITS;
    if (r == 0)
        r = reservation_resize_exactly(memory, bytes, "the job", &job->outcome.err);
    return r == 0 ? start(job) : r == -EBUSY ? wait_or_refuse(job) : r;
}

/* Running */

/* The end is estimated from the pace of the present stage alone, since stages differ widely. */
static void publish_progress(struct job *job, double progress)
{
    struct job_status status =
        job->kind->status ? job->kind->status(job->work) : (struct job_status){ 0 };
    int64_t now_ns = monotonic_ns(), end_ns = 0;
    if (status.stage != job->status.stage || progress <= job->stage_start_progress ||
        !job->stage_start_ns) {
        job->stage_start_ns = now_ns;
        job->stage_start_progress = progress;
    }
    if (now_ns - job->stage_start_ns >= ESTIMATE_AFTER_NS) {
        double left_ns = (double)(now_ns - job->stage_start_ns) * (1 - progress) /
                         (progress - job->stage_start_progress);
        end_ns = now_ns + (int64_t)MIN(left_ns, (double)(INT64_MAX / 2));
    }
    __atomic_store(&job->progress, &progress, __ATOMIC_RELAXED);
    __atomic_store_n(&job->status.stage, status.stage, __ATOMIC_RELAXED);
    __atomic_store_n(&job->status.iterations, status.iterations, __ATOMIC_RELAXED);
    __atomic_store_n(&job->expected_end_ns, end_ns, __ATOMIC_RELAXED);
}

static int advance(struct job *job)
{
    int64_t deadline_ns = monotonic_ns() + TURN_NS;
    double progress;
    do {
        progress = job->kind->advance(job->work);
        job->is_waiting = job->kind->is_waiting && job->kind->is_waiting(job->work);
    } while (progress >= 0 && progress < 1 && !job->is_waiting && monotonic_ns() < deadline_ns);
    if (progress < 0)
        return refuse_for_memory(job);
    publish_progress(job, progress);
    if (progress < 1)
        return job->is_waiting ? JOB_WAITS : JOB_GOES_ON;
    if (backend_check_memory(job->queue->backend, &job->outcome.err) < 0)
        return -EIO;
    int r = job->kind->check ? job->kind->check(job->work, &job->outcome.err) : 0;
    if (r < 0)
        return r;

    double seconds = seconds_since(job->start_ns);
    job->outcome.reply = job->kind->report(job->work);
    if (json_object_set_new(job->outcome.reply, "seconds", json_real(seconds)) < 0)
        return refuse_for_memory(job);
    return JOB_ENDED;
}

static int take_turn(struct job *job)
{
    if (__atomic_load_n(&job->cancelled, __ATOMIC_RELAXED))
        return FAIL(&job->outcome.err, -ECANCELED, "the job was cancelled");
    int r = job->started ? JOB_GOES_ON : admit(job);
    return r == JOB_GOES_ON ? advance(job) : r;
}

static void end(struct job *job, int result)
{
    struct outcome *outcome = &job->outcome;
    finish_work(job);
    reservation_shrink(&outcome->memory, result_buffer_bytes(&job->result));
    if (result == 0 && !job->screen.width)
        result = result_buffer_attach(&job->result, job->in_line, outcome);
    if (result < 0) {
        result_buffer_finish(&job->result);
        outcome_discard(outcome);
    }
    outcome->result = result;
    TAILQ_REMOVE(&job->queue->jobs, job, link);
    work_queue_post(job->queue->loop, &job->done);
}

static int64_t run_round(struct worker *worker)
{
    struct job_queue *jobs = CONTAINER_OF(worker, struct job_queue, worker);
    work_queue_run_all(&worker->tasks);
    bool all_wait = true;
    for (struct job *job = TAILQ_FIRST(&jobs->jobs), *next; job; job = next) {
        next = TAILQ_NEXT(job, link);
        int r = take_turn(job);
        all_wait &= r == JOB_WAITS;
        if (r <= JOB_ENDED)
            end(job, r);
    }
    if (worker->stopping || !all_wait)
        return 0;
    return TAILQ_EMPTY(&jobs->jobs) ? NO_DEADLINE : monotonic_ns() + RETRY_NS;
}

static void add_job(struct task *task)
{
    struct job *job = CONTAINER_OF(task, struct job, submitted);
    TAILQ_INSERT_TAIL(&job->queue->jobs, job, link);
}

void job_queue_submit(struct job_queue *jobs, struct job *job)
{
    job->queue = jobs;
    job->submitted.run = add_job;
    work_queue_post(&jobs->worker.tasks, &job->submitted);
}

void job_cancel(struct job *job)
{
    __atomic_store_n(&job->cancelled, true, __ATOMIC_RELAXED);
}

/* The queue's life */

/* This runs on the thread itself, because it lowers the caller's priority. */
static void open_queue(void *argument)
{
    struct job_queue *jobs = argument;
    jobs->queue = queue_create(jobs->backend, QUEUE_JOBS);
}

int job_queue_start(struct job_queue *jobs, struct backend *backend, struct work_queue *loop,
                    struct error *err)
{
    jobs->backend = backend;
    jobs->loop = loop;
    TAILQ_INIT(&jobs->jobs);
    int r = worker_start(&jobs->worker, "jobs", run_round, err);
    if (r < 0)
        return r;
    work_queue_call(&jobs->worker.tasks, open_queue, jobs);
    return jobs->queue ? 0 : FAIL_MEMORY(err);
}

void job_queue_stop(struct job_queue *jobs)
{
    worker_stop(&jobs->worker);
    for (struct job *job = TAILQ_FIRST(&jobs->jobs), *next; job; job = next) {
        next = TAILQ_NEXT(job, link);
        end(job, FAIL(&job->outcome.err, -ECANCELED, "the daemon is stopping"));
    }
    queue_destroy(jobs->queue);
}
