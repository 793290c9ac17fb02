/* A job is a request that takes time and then ends. To add a kind, write a file in this folder and
 * give it a method. */
#pragma once

#include <sys/queue.h>

#include "daemon/base/result_buffer.h"
#include "daemon/base/work_queue.h"
#include "daemon/scenes/scene.h"

/* What a running job is doing, for those who wait for it. */
struct job_status {
    const char *stage;  /* a string literal such as "reference orbit", or NULL */
    int64_t iterations; /* the iteration limit, or the one being tried; 0 if there is none */
};

/* What a kind of job is given to work with. start() may keep a copy for advance() to use. */
struct job_env {
    const json_t *given; /* the call's parameters */
    struct size screen;  /* of the stream that will show the result; 0 x 0 if none will */
    struct queue *queue;
    const struct backend *backend;
    struct result_buffer *result;
    struct job *job;
    json_t *stream_keys; /* of the stream that the call names; or NULL */
};

/* Reserves more memory than validate() asked for, until the job ends. Call it from start() or
 * advance(), before allocating. If the budget refuses, this returns a negative errno; the caller
 * then fails as if memory had run out, and the job ends with the budget's message. */
int job_reserve(const struct job_env *env, size_t more_bytes);

/* For a job that hands over its result in pieces. The first sends an interim reply with a copy of a
 * descriptor, and takes over `fields`; call it once. The second says how many pieces are ready. */
int job_announce(const struct job_env *env, json_t *fields, int fd, struct error *err);
void job_deliver(const struct job_env *env, int64_t ready);

/* `work` is the kind's own structure. It starts as zeros, and the parameters are then read into it.
 * All these functions run on the job queue's thread. */
struct job_kind {
    const char *name;
    size_t work_bytes;
    const struct param *params;
    const struct param *shared_params; /* or NULL; their fields come first in `work` */
    const struct param *own_params;    /* or NULL; validate() reads these itself */
    bool has_data;                     /* the reply can carry a grid of results */
    bool needs_more;                   /* it hands over its result in interim replies */
    bool reads_stream; /* it is given the keys of the stream in the field "stream", if any */
    const struct scene *shown_by; /* or NULL, if a stream cannot show the result */

    /* May be NULL. Works out defaults, refuses what cannot be done, sets the shape of any result,
     * and says how much memory the job needs besides that result. */
    int (*validate)(void *work, const struct job_env *env, size_t *memory_bytes, struct error *err);
    /* May be NULL. The memory that the parsed parameters hold. The job queue meters parsing, so
     * only a kind whose parameters may be shared with others, and so not parsed at all, needs this.
     */
    size_t (*parsed_bytes)(const void *work);
    /* Called once the result has been allocated. Returns false if memory runs out. */
    bool (*start)(void *work, const struct job_env *env);
    /* Does one slice. Returns the progress, which is 1 only at the end, or a negative number if
     * memory has run out. */
    double (*advance)(void *work);
    /* May be NULL. Called after each turn of slices. */
    struct job_status (*status)(const void *work);
    /* May be NULL. Whether the latest slice found nothing to do until someone else has acted. */
    bool (*is_waiting)(const void *work);
    /* May be NULL. Called at the end, to fail a job that has found no answer. */
    int (*check)(const void *work, struct error *err);
    /* Returns a new object with the reply's own fields. */
    json_t *(*report)(const void *work);
    /* Frees what the work owns, whether or not it started. */
    void (*finish)(void *work);
};

extern const struct job_kind fractal_job, minibrot_job, pi_job, life_job, record_job;

struct job {
    /* The submitter fills these in. */
    const struct job_kind *kind;
    const json_t *given;
    json_t *stream_keys;
    struct size screen;
    bool in_line;
    struct outcome outcome; /* its account pays for the job */
    struct task done;       /* runs on the event loop when the outcome is complete */
    struct task news; /* runs there after job_announce() and job_deliver(), and before `done` */

    /* Atomic, for the event loop to watch and set. */
    double progress;
    struct job_status status; /* each member on its own */
    int64_t expected_end_ns;  /* 0 while there is no estimate */
    bool started, cancelled;
    json_t *announcement; /* the event loop takes it over, and with it `announced_fd` */
    int announced_fd;
    int64_t ready;
    bool has_news; /* the task has been posted; it clears this before it looks */

    /* If a stream is to show the result, it is left here, and not attached to the outcome. */
    struct result_buffer result;

    /* For the job queue alone. */
    struct job_queue *queue;
    struct task submitted;
    TAILQ_ENTRY(job) link;
    void *work;          /* NULL until there has been room to read the parameters */
    size_t needed_bytes; /* beyond what it holds: to start or, with no work, at least to parse */
    bool is_waiting;     /* as its kind has said */
    int refusal;         /* from job_reserve() */
    int64_t start_ns;
    int64_t stage_start_ns;
    double stage_start_progress;
    int64_t blocked_ns; /* since when the end of running jobs could not make room for it; or 0 */
};
