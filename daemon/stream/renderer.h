/* Everything that a stream needs in order to draw under one config. A change of settings builds a
 * new renderer beside the running one, and the frame thread then swaps the two. */
#pragma once

#include "daemon/scenes/scene_instance.h"
#include "daemon/signage/signage.h"
#include "daemon/stream/ring.h"
#include "daemon/stream/stream_config.h"

/* What all the streams of a daemon share. */
struct stream_env {
    const char *instance;
    gid_t ring_group;
    struct backend *backend;
    struct queue *queue; /* the stream manager's, on which renderers are built and destroyed */
    struct work_queue *manager;
};

struct renderer {
    struct stream_config *config;
    json_t *values; /* every key with its value, as Get reports them */
    struct scene_instance scene;
    struct compositor compositor;
    struct signage signage;

    /* A renderer of the same size as the running one borrows these until it replaces it. */
    struct ring *ring;
    struct target *target;
    bool owns_ring;
};

struct renderer_options {
    bool restart;                     /* the scene does not carry on from the running one */
    const struct shown_result *shown; /* for the scene to show, or NULL */
    struct account account;           /* pays for that result */
};

/* About how much memory a renderer takes, its ring included. */
size_t renderer_memory_bytes(const struct stream_config *config);

/* Takes ownership of `config`, even on failure. `running` is NULL for a new stream, and is not
 * changed. A new ring is not announced. */
int renderer_create(const struct stream_env *env, struct stream_config *config,
                    const struct renderer *running, struct renderer_options options,
                    struct renderer **out, struct error *err);

/* Accepts NULL. */
void renderer_destroy(struct renderer *renderer);
