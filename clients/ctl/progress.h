/* A job's progress bar, on standard error if that is a terminal. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

#include "common/error.h"

/* Starts as all zeros. */
struct progress {
    int64_t start_ns;
    double next_seconds; /* before which the bar is not drawn again */
    unsigned updates;
    bool shown;
};

enum { ACTIVITY_SIZE = 96, TIME_LEFT_SIZE = 24 };

/* These take a progress message or an entry of Jobs. Each writes and returns a phrase, such as
 * "pixels, limit 4000" or "3 min", which is empty if the daemon has not said. */
const char *progress_activity(const json_t *job, char text[ACTIVITY_SIZE]);
const char *progress_time_left(const json_t *job, char text[TIME_LEFT_SIZE]);

/* A call's on_interim function, whose context is a struct progress. It always returns 0. */
int progress_show(void *context, json_t *fields, struct error *err);
void progress_clear(struct progress *progress);
