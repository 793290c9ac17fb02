/* Fetching from other machines, with a limit on time and on size. No redirect is followed, and no
 * proxy is used. */
#pragma once

#include "common/bytes.h"

enum { FETCH_URL_SIZE = 384, FETCH_TIMEOUT_MS = 3000 };

/* The caller fills in the first two fields, zeroes the rest, and finishes `body` afterwards. */
struct fetch {
    char url[FETCH_URL_SIZE];
    size_t bytes_max;

    struct bytes body;
    struct error failure; /* empty if the answer had status 200 and came whole */
    void *transfer;
};

/* Call it before any thread starts. Fails if the build lacks libcurl. */
int fetch_init(struct error *err);

/* Fetches all of them side by side, and returns when each has ended. */
void fetch_all(struct fetch *fetches, int count);
