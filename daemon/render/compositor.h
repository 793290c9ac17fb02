/* Draws a stack of layers into one frame. It serves every blend: a playlist's cross-fade, and a
 * result that is shown over a scene. */
#pragma once

#include "gpu/backend.h"

struct scene_instance;
struct zoom_frame;

struct compositor_layer {
    /* Draws the layer into a frame, and returns its step. */
    double (*draw)(void *state, const struct frame *frame);
    void *state;
    const char *scene;
    double opacity; /* from 0 to 1; the bottom layer is taken as opaque */
    const struct zoom_frame *(*describe_frame)(void *state); /* or NULL */
    void (*skip)(void *state, struct queue *queue);          /* or NULL */
    const struct scene_instance *instance;                   /* that it shows */
};

/* What is recorded of a frame. It comes from the most visible layer. */
struct frame_label {
    const char *scene;
    double step;
    const struct zoom_frame *zoom; /* or NULL; valid until the layer is drawn again */
};

/* Starts as zeros. */
struct compositor {
    struct texture *textures[LAYERS_MAX];
};

/* A single layer is drawn straight into the frame, and takes no memory. */
size_t compositor_memory_bytes(struct size size, int layers_max);

/* The compositor must be finished whether or not this succeeds. */
int compositor_init(struct compositor *compositor, struct queue *queue, struct size size,
                    int layers_max, struct error *err);
void compositor_finish(struct compositor *compositor);

/* Layers come bottom first. One that is transparent, or under an opaque one, is not drawn. */
struct frame_label compositor_draw(const struct compositor *compositor,
                                   const struct compositor_layer *layers, int count,
                                   const struct frame *frame);

/* In place of compositor_draw(): calls skip() for each layer that would have been drawn. */
void compositor_skip(const struct compositor_layer *layers, int count, struct queue *queue);
