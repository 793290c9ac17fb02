/* Counts the daemon's streams, including those whose rings have been removed from /dev/shm.
 *
 * Each ring holds its stream's index, so the last stream gives the count. The counter keeps that
 * ring mapped, and can therefore still tell that it is being written after its name has gone. */
#pragma once

#include <pthread.h>

#include "shimmer.h"

/* The caller initialises `lock`, and zeroes the rest. */
struct stream_counter {
    pthread_mutex_t lock;
    struct shimmer_reader *last; /* NULL while no stream is live */
};

/* Returns the count, from any thread. Call it several times a second: the memory of a retired ring
 * is freed only once the counter has noticed and unmapped it. */
int stream_counter_update(struct stream_counter *counter, const char *instance);

void stream_counter_finish(struct stream_counter *counter);
