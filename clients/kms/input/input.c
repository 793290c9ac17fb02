#include "clients/kms/input/input.h"

#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

struct input {
    int wake_fd, stop_fd;
    pthread_t thread;

    pthread_mutex_t lock; /* guards `router`; held for one event at a time, and never to paint */
    struct router router;
};

static void handle_event(struct input *input, const struct device_event *event)
{
    pthread_mutex_lock(&input->lock);
    bool pointer_moved = router_handle_event(&input->router, event);
    pthread_mutex_unlock(&input->lock);
    if (pointer_moved)
        eventfd_write(input->wake_fd, 1);
}

static void *run(void *argument)
{
    struct input *input = argument;
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    struct error err;
    struct input_source *source;
    if (input_source_create(&source, &err) < 0) {
        cli_say("going without touch screens and mice: %s", err.text);
        return NULL;
    }
    struct pollfd waits[] = { { input->stop_fd, POLLIN, 0 },
                              { input_source_fd(source), POLLIN, 0 } };
    while (!waits[0].revents) {
        for (struct device_event event; input_source_next(source, &event);)
            handle_event(input, &event);
        poll(waits, COUNT_OF(waits), -1);
    }
    input_source_destroy(source);
    return NULL;
}

struct input *input_create(const struct kms_config *config, int wake_fd)
{
    struct input *input = calloc(1, sizeof *input);
    if (!input)
        return NULL;
    pthread_mutex_init(&input->lock, NULL);
    input->router.config = config;
    input->wake_fd = wake_fd;
    input->stop_fd = eventfd(0, EFD_CLOEXEC);
    if (input->stop_fd >= 0 && pthread_create(&input->thread, NULL, run, input) == 0)
        return input;
    if (input->stop_fd >= 0)
        close(input->stop_fd);
    free(input);
    return NULL;
}

void input_destroy(struct input *input)
{
    if (!input)
        return;
    eventfd_write(input->stop_fd, 1);
    pthread_join(input->thread, NULL);
    router_finish(&input->router);
    close(input->stop_fd);
    free(input);
}

/* Only this function writes the router's targets, so it may read them without the lock. */
void input_set_targets(struct input *input, const struct input_targets *targets)
{
    if (memcmp(targets, &input->router.targets, sizeof *targets) == 0)
        return;
    pthread_mutex_lock(&input->lock);
    router_set_targets(&input->router, targets);
    pthread_mutex_unlock(&input->lock);
}

struct pointer input_pointer(struct input *input)
{
    pthread_mutex_lock(&input->lock);
    struct pointer pointer = input->router.pointer;
    pthread_mutex_unlock(&input->lock);
    return pointer;
}
