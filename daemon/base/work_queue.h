/* The one way in which the daemon's threads hand work to each other. Any thread may post a task,
 * and the one thread that serves the queue runs the tasks in order. Posting takes no lock and
 * allocates nothing, so a frame thread may post to a thread of the lowest priority. */
#pragma once

#include <stdbool.h>

#include "common/error.h"

#define NO_DEADLINE INT64_MAX

/* A member of a larger structure, which `run` finds with CONTAINER_OF. A task is in one queue at a
 * time; `run` may free it or post it again. */
struct task {
    void (*run)(struct task *task);
    struct task *next;
};

struct work_queue {
    struct task *posted; /* atomic; the newest first */
    struct task *taken;  /* used by the serving thread only; the oldest first */
    int wake_fd;         /* an eventfd that each post makes readable */
};

/* The queue must be finished whether or not this succeeds. */
int work_queue_init(struct work_queue *queue, struct error *err);

/* Tasks that are still waiting are not run. */
void work_queue_finish(struct work_queue *queue);

void work_queue_post(struct work_queue *queue, struct task *task);

/* Ends the owner's wait, with no task for it. */
void work_queue_wake(struct work_queue *queue);

/* Has the serving thread call `function`, and blocks until it has returned. */
void work_queue_call(struct work_queue *queue, void (*function)(void *argument), void *argument);

/* The rest is for the serving thread. */

/* Runs the oldest task. Returns false if there is none. */
bool work_queue_run_one(struct work_queue *queue);
void work_queue_run_all(struct work_queue *queue);

/* Sleeps until a task is waiting or the monotonic clock reaches the deadline. May return sooner. */
void work_queue_wait(struct work_queue *queue, int64_t deadline_ns);
