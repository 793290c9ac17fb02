/* Brings the running streams into line with a configuration. Starting the daemon is the same as
 * reloading it, from no streams. */
#pragma once

#include "daemon/stream/stream.h"
#include "shimmer.h"

struct reconfiguration {
    /* The streams that are to run. Each config that is needed is replaced by NULL. */
    size_t count;
    struct stream_config *streams[SHIMMER_STREAMS_MAX];

    const json_t *handover; /* what an earlier process left, or NULL */
    bool drops_set;         /* even a stream whose config is unchanged loses what commands did */

    /* If not NULL, this is called once all else is ready, and may still refuse the change. */
    int (*before_commit)(void *context, struct error *err);
    void *context;
};

/* Starts, changes and ends all the streams that need it or, on failure, none.
 *
 * Returns 1, with an error, if the configuration is in force but a new ring has no public name. */
int reconfigure(struct stream_list *list, struct reconfiguration *wanted, struct error *err);
