#include "daemon/base/work_queue.h"

#include <poll.h>
#include <semaphore.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "common/clock.h"

int work_queue_init(struct work_queue *queue, struct error *err)
{
    *queue = (struct work_queue){ .wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK) };
    return queue->wake_fd < 0 ? FAIL_ERRNO(err, "cannot create a work queue") : 0;
}

void work_queue_finish(struct work_queue *queue)
{
    if (queue->wake_fd >= 0)
        close(queue->wake_fd);
    queue->wake_fd = -1;
}

void work_queue_post(struct work_queue *queue, struct task *task)
{
    task->next = __atomic_load_n(&queue->posted, __ATOMIC_RELAXED);
    /* Release: the thread that takes the task also sees all that was written for it. */
    while (!__atomic_compare_exchange_n(&queue->posted, &task->next, task, true, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED))
        continue;
    work_queue_wake(queue);
}

void work_queue_wake(struct work_queue *queue)
{
    eventfd_write(queue->wake_fd, 1);
}

struct blocking_call {
    struct task task;
    void (*function)(void *argument);
    void *argument;
    sem_t returned;
};

static void run_blocking_call(struct task *task)
{
    struct blocking_call *call = CONTAINER_OF(task, struct blocking_call, task);
    call->function(call->argument);
    sem_post(&call->returned);
}

void work_queue_call(struct work_queue *queue, void (*function)(void *argument), void *argument)
{
    struct blocking_call call = { { .run = run_blocking_call }, function, .argument = argument };
    sem_init(&call.returned, 0, 0);
    work_queue_post(queue, &call.task);
    while (sem_wait(&call.returned) < 0)
        continue;
    sem_destroy(&call.returned);
}

/* Refills `taken` if it is empty, and returns the oldest task. */
static struct task *oldest_task(struct work_queue *queue)
{
    if (queue->taken)
        return queue->taken;
    struct task *task = __atomic_exchange_n(&queue->posted, NULL, __ATOMIC_ACQUIRE);
    for (struct task *older; task; task = older) {
        older = task->next;
        task->next = queue->taken;
        queue->taken = task;
    }
    return queue->taken;
}

bool work_queue_run_one(struct work_queue *queue)
{
    struct task *task = oldest_task(queue);
    if (!task)
        return false;
    queue->taken = task->next;
    task->run(task);
    return true;
}

void work_queue_run_all(struct work_queue *queue)
{
    while (work_queue_run_one(queue))
        continue;
}

void work_queue_wait(struct work_queue *queue, int64_t deadline_ns)
{
    int64_t left_ns = deadline_ns - monotonic_ns();
    if (left_ns <= 0 || oldest_task(queue))
        return;
    struct timespec timeout = timespec_from_ns(left_ns);
    struct pollfd wake = { .fd = queue->wake_fd, .events = POLLIN };
    eventfd_t posts;
    if (ppoll(&wake, 1, deadline_ns == NO_DEADLINE ? NULL : &timeout, NULL) > 0)
        eventfd_read(queue->wake_fd, &posts);
}
