#include "clients/kms/bell.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/eventfd.h>

#include "common/clock.h"
#include "shimmer.h"

enum { PATIENCE_MS = 250 };

struct bell {
    struct shimmer_reader *reader;
    int fd;
    pthread_t thread;
    atomic_bool stopping;
};

static void *run(void *argument)
{
    struct bell *bell = argument;
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    while (!bell->stopping) {
        struct shimmer_frame frame;
        int r = shimmer_wait(bell->reader, &frame, PATIENCE_MS);
        if (r == 0)
            eventfd_write(bell->fd, 1);
        else if (r != -ETIMEDOUT)
            sleep_until(monotonic_ns() + PATIENCE_MS * NS_PER_MS);
    }
    return NULL;
}

struct bell *bell_create(const char *instance, const char *stream, int fd)
{
    struct bell *bell = calloc(1, sizeof *bell);
    if (!bell)
        return NULL;
    bell->fd = fd;
    if (shimmer_open(instance, stream, &bell->reader) == 0 &&
        pthread_create(&bell->thread, NULL, run, bell) == 0)
        return bell;
    shimmer_close(bell->reader);
    free(bell);
    return NULL;
}

void bell_destroy(struct bell *bell)
{
    if (!bell)
        return;
    bell->stopping = true;
    pthread_join(bell->thread, NULL);
    shimmer_close(bell->reader);
    free(bell);
}
