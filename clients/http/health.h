/* The health of the streams as their rings show it, and of the screens as shimmer-kms reports it,
 * printed for /healthz, /streams.json and /metrics. */
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "clients/http/server.h"
#include "clients/shared/screen_report.h"
#include "common/error.h"
#include "shimmer.h"

struct stream_health {
    struct shimmer_stream stream; /* SHIMMER_RETIRED if its heartbeat has stopped */
    struct shimmer_frame frame;   /* the newest, without its pixels */
};

struct health {
    const struct server *server;
    struct stream_health streams[SHIMMER_STREAMS_MAX];
    int count;
    struct error trouble; /* with the streams; empty if all is well */
    struct screen_report screens;
    const char *screen_trouble; /* the first in `screens`, or NULL */
};

/* Examines the rings and the screens as they are at this moment. Any thread may call it. */
void health_check(struct health *health, struct server *server);

/* The trouble with the streams, or else with the screens, or else NULL. */
const char *health_trouble(const struct health *health);

/* Returns a new object, with what /streams.json holds. */
json_t *health_to_json(const struct health *health);

void health_print_summary(const struct health *health, FILE *file);
void health_print_json(const struct health *health, FILE *file);
void health_print_metrics(const struct health *health, FILE *file);
