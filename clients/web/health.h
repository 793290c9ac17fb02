/* How the streams are doing, as far as their rings tell, in the three forms that are served. */
#pragma once

#include <stdio.h>

#include "clients/web/channel.h"
#include "shimmer.h"

struct stream_health {
    struct shimmer_stream stream; /* SHIMMER_RETIRED if its heartbeat has stopped */
    struct shimmer_frame frame;   /* the newest, without its pixels */
};

struct health {
    const struct station *station;
    struct stream_health streams[SHIMMER_STREAMS_MAX];
    int count;
    struct error trouble; /* empty if all is well */
};

void health_take(struct health *health, const struct station *station);

void health_print_verdict(const struct health *health, FILE *file);
void health_print_json(const struct health *health, FILE *file);
void health_print_metrics(const struct health *health, FILE *file);
