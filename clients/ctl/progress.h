/* A job's progress bar, on standard error if that is a terminal. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Starts as all zeros. */
struct progress {
    int64_t start_ns;
    bool shown;
};

void progress_show(struct progress *progress, long long job, double share);
void progress_clear(struct progress *progress);
